package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/nlp"
)

// document describes the JSON form of a corpus.Document, which decodes itself.
type document struct {
	_      struct{} `additionalProperties:"true"`
	Text   string   `json:"text" example:"Ada Lovelace was born in London."`
	ID     string   `json:"id,omitempty" doc:"Names the document in evidence. Defaults to the title, then to a hash of the text."`
	Title  string   `json:"title,omitempty"`
	URL    string   `json:"url,omitempty"`
	Entity string   `json:"entity,omitempty" doc:"The KB id of the document's subject."`
	Links  []link   `json:"links,omitempty"`
}

type link struct {
	Span   fact.Span `json:"span"`
	Target string    `json:"target" doc:"The title of the linked page."`
}

type batch struct {
	Documents []corpus.Document `json:"documents"`
}

type extractRequest struct {
	FactFilter
	MinConfidence float64 `query:"min_confidence" default:"0.5" minimum:"0" maximum:"1"`
	Explain       bool    `query:"explain" doc:"Give each piece of evidence its dependency path, and the words or features that speak for it."`
	Inferred      bool    `query:"inferred" doc:"Add the facts that are likely but not stated."`
	Evidence      int     `query:"evidence" default:"10" minimum:"0" doc:"Keep this many sentences for a fact; 0 keeps all."`
	RawBody       []byte
}

type factList struct {
	Facts []fact.Fact `json:"facts"`
}

type parseRequest struct{ RawBody []byte }

type parse struct {
	Sentences []sentence `json:"sentences"`
}

type sentence struct {
	Span   fact.Span `json:"span"`
	Tokens []token   `json:"tokens"`
	Names  []name    `json:"names"`
}

type token struct {
	Text  string    `json:"text"`
	Span  fact.Span `json:"span"`
	Lemma string    `json:"lemma"`
	Tag   string    `json:"tag" doc:"The universal part of speech."`
	Dep   string    `json:"dep" doc:"The Universal Dependencies relation to the head."`
	Head  int32     `json:"head" doc:"The head's index among the sentence's tokens; -1 for the root."`
}

type name struct {
	Text string    `json:"text"`
	Span fact.Span `json:"span"`
	Type string    `json:"type"`
}

func (s *Server) addExtraction(a api) {
	handleDocuments[withSchema[document]](a, operation(http.MethodPost, "/v1/extract", "extract", "Facts from one document"),
		func(ctx context.Context, in *extractRequest) (factList, error) {
			doc, err := decodeDocument(in.RawBody)
			if err != nil {
				return factList{}, huma.Error400BadRequest(err.Error())
			}
			return s.extract(ctx, in, []corpus.Document{doc})
		})
	handleDocuments[withSchema[batch]](a, operation(http.MethodPost, "/v1/extract/batch", "extract-batch", "Facts from several documents, with their evidence merged"),
		func(ctx context.Context, in *extractRequest) (factList, error) {
			docs, err := decodeBatch(in.RawBody)
			if err != nil {
				return factList{}, huma.Error400BadRequest(err.Error())
			}
			return s.extract(ctx, in, docs)
		})
	parsers := &sync.Pool{New: func() any { return s.config.Parser.NewParser() }}
	handleDocuments[document](a, operation(http.MethodPost, "/v1/parse", "parse", "Sentences, tokens, names and dependency trees"),
		func(ctx context.Context, in *parseRequest) (parse, error) {
			doc, err := decodeDocument(in.RawBody)
			if err != nil {
				return parse{}, huma.Error400BadRequest(err.Error())
			}
			if err := s.working.Acquire(ctx, 1); err != nil {
				return parse{}, err
			}
			defer s.working.Release(1)
			parser := parsers.Get().(*nlp.Parser)
			defer parsers.Put(parser)
			doc.Mend()
			return describeParse(&doc, parser.Parse(doc.Text)), nil
		})
}

// handleDocuments adds an operation that decodes its own body, by the rules that files of documents follow. Body describes it.
func handleDocuments[Body, In, Out any](a api, op huma.Operation, do func(context.Context, *In) (Out, error)) {
	op.SkipValidateBody = true
	handle(a, op, do)
	schema := a.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Body](), true, "")
	a.OpenAPI().Paths[op.Path].Post.RequestBody.Content = map[string]*huma.MediaType{"application/json": {Schema: schema}}
}

func decodeDocument(data []byte) (doc corpus.Document, err error) {
	if err = doc.UnmarshalJSON(data); err == nil {
		err = doc.Prepare()
	}
	return doc, err
}

func decodeBatch(data []byte) ([]corpus.Document, error) {
	const shape = `the body must be {"documents": [{"text": "…"}, …]}`
	var body struct{ Documents []json.RawMessage }
	err := json.Unmarshal(data, &body)
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return nil, fmt.Errorf("%s: %w", shape, err)
	}
	if err != nil || body.Documents == nil {
		return nil, errors.New(shape)
	}
	var docs []corpus.Document
	for i, raw := range body.Documents {
		doc, err := decodeDocument(raw)
		if err != nil {
			return nil, fmt.Errorf("documents[%d]: %w", i, err)
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

func (s *Server) extract(ctx context.Context, in *extractRequest, docs []corpus.Document) (factList, error) {
	filter := in.atLeast(in.MinConfidence)
	filter.Inferred, filter.Evidence = in.Inferred, cmp.Or(in.Evidence, -1)
	extractor, err := s.extractorFor(ctx, in.RawBody)
	if err != nil {
		return factList{}, err
	}
	if err := extractor.CheckFilter(filter); err != nil {
		return factList{}, huma.Error400BadRequest(err.Error() + ", as does GET /v1/info")
	}
	if err := s.working.Acquire(ctx, 1); err != nil {
		return factList{}, err
	}
	defer s.working.Release(1)
	facts, err := extractor.Extract(ctx, docs, filter, in.Explain)
	s.metrics.GetOrCreateCounter("factmill_documents_total").Add(len(docs))
	s.metrics.GetOrCreateCounter("factmill_facts_extracted_total").Add(len(facts))
	return factList{orEmpty(facts)}, err
}

func describeParse(source *corpus.Document, doc *nlp.Doc) parse {
	points := codepoint.NewIndex(source.Written())
	span := func(start, end int32) fact.Span {
		written := source.WrittenSpan(nlp.Span{Start: start, End: end})
		return fact.Span{points.Points(int(written.Start)), points.Points(int(written.End))}
	}
	sentences := make([]sentence, len(doc.Sentences))
	for i, in := range doc.Sentences {
		out := sentence{Span: span(in.Start, in.End), Tokens: make([]token, len(in.Tokens)), Names: make([]name, len(in.Names))}
		for j, t := range in.Tokens {
			out.Tokens[j] = token{doc.Word(t), span(t.Start, t.End), t.Lemma, t.Tag.String(), t.Dep.String(), t.Head}
		}
		for j, n := range in.Names {
			text := doc.Text[in.Tokens[n.Start].Start:in.Tokens[n.End-1].End]
			out.Names[j] = name{text, fact.Span{out.Tokens[n.Start].Span[0], out.Tokens[n.End-1].Span[1]}, n.Kind.String()}
		}
		sentences[i] = out
	}
	return parse{sentences}
}
