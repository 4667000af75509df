package parsetrain

import (
	"context"
	"iter"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

// Confusion holds how many items were found, wanted, and both.
type Confusion struct {
	Right, Found, Wanted int
}

func (t *Confusion) add(other Confusion) {
	t.Right, t.Found, t.Wanted = t.Right+other.Right, t.Found+other.Found, t.Wanted+other.Wanted
}

// Precision is the share of what was found that is right.
func (t Confusion) Precision() float64 { return float64(t.Right) / float64(max(t.Found, 1)) }

// Recall is the share of what was wanted that was found.
func (t Confusion) Recall() float64 { return float64(t.Right) / float64(max(t.Wanted, 1)) }

// F1 is the harmonic mean of precision and recall.
func (t Confusion) F1() float64 { return 2 * float64(t.Right) / float64(max(t.Found+t.Wanted, 1)) }

// compare tallies two lists, neither of which repeats an item.
func compare[T comparable](wanted, found []T) Confusion {
	set := make(map[T]bool, len(wanted))
	for _, x := range wanted {
		set[x] = true
	}
	t := Confusion{Found: len(found), Wanted: len(wanted)}
	for _, x := range found {
		if set[x] {
			t.Right++
		}
	}
	return t
}

// Scores compares parses of raw text with what people labelled, as the CoNLL
// 2018 shared task did: a word must have the right span for anything about it
// to be right, punctuation counts, and the subtypes of relations do not.
type Scores struct {
	Tokens, Sentences, Tags, Lemmas Confusion
	UAS, LAS                        Confusion // heads, and heads with their relations
	NameSpans, Names                Confusion // without and with their kinds
}

// Score parses the text of a treebank and of some documents of names, and compares the parses with their labels.
func Score(ctx context.Context, pipeline *nlp.Pipeline, treebank []*nlp.Doc, named []gold.Document, threads int) (*Scores, error) {
	var texts []corpus.Document
	for _, doc := range treebank {
		texts = append(texts, corpus.Document{Text: doc.Text})
	}
	for _, doc := range named {
		texts = append(texts, corpus.Document{Text: doc.Text})
	}
	s, i := new(Scores), 0
	err := parseEach(ctx, pipeline, parallel.Values(texts), threads, func(parse *nlp.Doc) {
		if i < len(treebank) {
			s.addTrees(treebank[i], parse)
		} else {
			s.addNames(&named[i-len(treebank)], parse)
		}
		i++
	})
	return s, err
}

// parseEach parses documents on every thread, and calls use on each parse in their order.
func parseEach(ctx context.Context, pipeline *nlp.Pipeline, docs iter.Seq2[corpus.Document, error], threads int, use func(*nlp.Doc)) error {
	newWorker := func() func(corpus.Document) (*nlp.Doc, error) {
		parser := pipeline.NewParser()
		return func(doc corpus.Document) (*nlp.Doc, error) { return parser.Parse(doc.Text), nil }
	}
	for parse, err := range parallel.Map(ctx, threads, docs, newWorker) {
		if err != nil {
			return err
		}
		use(parse)
	}
	return nil
}

// claim is one thing that a parse says about a span.
type claim struct {
	span, head token.Span
	label      uint8
	lemma      string
}

// claims lists what a document says, for each tally of Scores.trees.
func claims(doc *nlp.Doc) (lists [6][]claim) {
	for _, s := range doc.Sentences {
		lists[0] = append(lists[0], claim{span: token.Span{Start: s.Start, End: s.End}})
		for _, t := range s.Tokens {
			span, head := token.Span{Start: t.Start, End: t.End}, token.Span{}
			if t.Head >= 0 {
				head = token.Span{Start: s.Tokens[t.Head].Start, End: s.Tokens[t.Head].End}
			}
			for i, c := range [...]claim{{}, {label: uint8(t.Tag)}, {lemma: t.Lemma}, {head: head}, {head: head, label: uint8(t.Dep.Base())}} {
				c.span = span
				lists[i+1] = append(lists[i+1], c)
			}
		}
	}
	return lists
}

func (s *Scores) trees() [6]*Confusion {
	return [...]*Confusion{&s.Sentences, &s.Tokens, &s.Tags, &s.Lemmas, &s.UAS, &s.LAS}
}

// addTrees scores a parse of the text of a treebank's document.
func (s *Scores) addTrees(wanted, found *nlp.Doc) {
	want, got := claims(wanted), claims(found)
	for i, tally := range s.trees() {
		tally.add(compare(want[i], got[i]))
	}
}

// addNames scores the names in a parse of a labelled document's text.
func (s *Scores) addNames(wanted *gold.Document, found *nlp.Doc) {
	want, got := mentions(wanted), []mention(nil)
	for _, sentence := range found.Sentences {
		for _, n := range sentence.Names {
			got = append(got, mention{token.Span{Start: sentence.Tokens[n.Start].Start, End: sentence.Tokens[n.End-1].End}, n.Kind})
		}
	}
	s.Names.add(compare(want, got))
	for _, list := range [][]mention{want, got} {
		for i := range list {
			list[i].kind = nlp.Other
		}
	}
	s.NameSpans.add(compare(want, got))
}
