package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/eval/marked"
	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/train/finetune"
	"github.com/factmill/factmill/nlp"
)

// sets reads the labelled sets. Until number, a property's number is its place in ids.
type sets struct {
	ids    []string
	parser *nlp.Parser
	finder mention.Finder
	held   []*finetune.Text // Not trained on.
}

func newSets() *sets { return &sets{parser: nlp.English().NewParser()} }

func (s *sets) property(id string) int32 {
	if id == "same" {
		return finetune.Same
	}
	if !slices.Contains(s.ids, id) {
		s.ids = append(s.ids, id)
	}
	return int32(slices.Index(s.ids, id))
}

// classes gives the class of each set's types of entity. Dates and amounts have none, as rules find them.
var classes = map[string]uint8{
	"PER": uint8(mention.Person), "ORG": uint8(mention.Organisation), "LOC": uint8(mention.Place), "MISC": uint8(mention.Other),
	"person": uint8(mention.Person), "organisation": uint8(mention.Organisation), "place": uint8(mention.Place), "other": uint8(mention.Other),
	"term": neural.TermClass,
}

func inBytes(text string, spans ...fact.Span) (out []nlp.Span) {
	points := codepoint.NewIndex(text)
	for _, s := range spans {
		out = append(out, nlp.Span{Start: int32(points.Bytes(s[0])), End: int32(points.Bytes(s[1]))})
	}
	return out
}

func (s *sets) text(d *gold.Document) *finetune.Text {
	t := &finetune.Text{Text: d.Text, Date: d.Date, Marks: finetune.Marks{Names: len(d.Entities) > 0, Sameness: len(d.Entities) > 0}}
	for _, e := range d.Entities {
		if class, ok := classes[e.Type]; ok {
			t.Entities = append(t.Entities, finetune.Entity{Class: class, Spans: inBytes(d.Text, e.Spans...), References: inBytes(d.Text, e.References...)})
		}
	}
	for _, name := range d.Checked {
		if id, _ := renamed(name); id != "" {
			t.Checked = append(t.Checked, s.property(id))
		}
	}
	for i, f := range slices.Concat(d.Facts, d.Negatives) {
		id, swapped := renamed(f.Property)
		if swapped {
			f.Subject, f.Object = f.Object, f.Subject
		}
		if id != "" {
			t.Facts = append(t.Facts, finetune.Fact{Property: s.property(id), Subject: inBytes(d.Text, f.Subject...), Object: inBytes(d.Text, f.Object...), False: i >= len(d.Facts)})
		}
	}
	return t
}

func records[T any](name string) (all []T) {
	for record, err := range input.Records(filepath.Join(*data, name), func(*T) error { return nil }) {
		all = append(all, must(record, err))
	}
	return all
}

func (s *sets) gold(name string) (texts []*finetune.Text) {
	for _, d := range records[gold.Document](name) {
		if t := s.text(&d); len(t.Facts)+len(t.Checked) > 0 {
			texts = append(texts, t)
		}
	}
	return texts
}

// marked reads a file of our own labels, with the documents whose passages it labels.
func (s *sets) marked(name string, documents ...string) (texts []*finetune.Text) {
	sources := map[string]marked.Text{}
	for _, path := range documents {
		for doc, err := range corpus.Read(context.Background(), []string{filepath.Join(*data, path+".jsonl.gz")}, corpus.Options{}) {
			sources[must(doc, err).ID] = marked.Text{Text: doc.Text, Date: doc.Date}
		}
	}
	source := must(os.ReadFile(filepath.Join(*models, "labels", name+".txt")))
	for line := range bytes.Lines(must(marked.GoldWith(string(source), sources))) {
		var d gold.Document
		must(0, json.Unmarshal(line, &d))
		t := s.text(&d)
		if bytes.Contains(source, []byte("= guide: general")) {
			t.Marks = finetune.Marks{Names: true, Others: true, Sameness: true}
			t.Phrases = len(texts)%5 == 0
		}
		texts = append(texts, t)
	}
	return texts
}

// holdSome keeps some texts back to calibrate on, and returns the rest.
func (s *sets) holdSome(texts []*finetune.Text) (rest []*finetune.Text) {
	const every = 16
	for i, t := range texts {
		if i%every == 0 {
			s.held = append(s.held, t)
		} else {
			rest = append(rest, t)
		}
	}
	return rest
}

// open reads the texts of relations that have only a description. Each was written for one relation.
func (s *sets) open() []*finetune.Text {
	texts := s.marked("open")
	for i, t := range texts {
		t.Checked, t.Phrases = []int32{t.Facts[0].Property}, i%2 == 0
	}
	return texts
}

func (s *sets) byRules(t *finetune.Text) *mention.Discourse {
	return s.finder.FindExtras(s.parser.Parse(t.Text), "", nil, mention.Extras{Amounts: true, News: true, Today: date.OfWriting(t.Date, t.Text)})
}

// fill adds the mentions that a set leaves unmarked, as the fast model's rules find them.
func (s *sets) fill(texts []*finetune.Text) []*finetune.Text {
	for _, t := range texts {
		t.Fill(s.byRules(t), false)
	}
	return texts
}

// sides marks only the sides of the facts.
func (s *sets) sides(texts []*finetune.Text) []*finetune.Text {
	for _, t := range texts {
		t.AddSides(nil, uint8(mention.Other))
	}
	return texts
}

// few keeps a few hundred texts of each property from sets that label one pair a text, and adds the inverse of each fact.
func (s *sets) few(texts []*finetune.Text) []*finetune.Text {
	const most = 260
	counts := map[int32]int{}
	return slices.DeleteFunc(texts, func(t *finetune.Text) bool {
		counts[t.Facts[0].Property]++
		for _, f := range t.Facts {
			if inverse := marked.Inverse(s.ids[f.Property]); inverse != "" {
				t.Facts = append(t.Facts, finetune.Fact{Property: s.property(inverse), Subject: f.Object, Object: f.Subject})
			}
		}
		return counts[t.Facts[0].Property] > most
	})
}

// readings are facts that were read beside their sentence. One that is wrong may only be linked wrongly, unless its names are the text's.
func (s *sets) readings() (texts []*finetune.Text) {
	for _, r := range records[struct {
		Sentence, Subject, Property, Object, Label string
		SubjectSpan                                *fact.Span `json:"subject_span"`
		ObjectSpan                                 fact.Span  `json:"object_span"`
	}]("stated/train.jsonl.gz") {
		id, _ := renamed(r.Property)
		if id == "" || r.SubjectSpan == nil || r.SubjectSpan[0] < r.ObjectSpan[1] && r.ObjectSpan[0] < r.SubjectSpan[1] {
			continue
		}
		f := finetune.Fact{Property: s.property(id), Subject: inBytes(r.Sentence, *r.SubjectSpan), Object: inBytes(r.Sentence, r.ObjectSpan), False: r.Label != "stated"}
		if r.Label != "wrong" || strings.EqualFold(f.Object[0].In(r.Sentence), r.Object) && strings.Contains(r.Subject, f.Subject[0].In(r.Sentence)) {
			texts = append(texts, &finetune.Text{Text: r.Sentence, Facts: []finetune.Fact{f}})
		}
	}
	return texts
}

func (s *sets) gap() (texts []*finetune.Text) {
	for _, r := range records[struct {
		Text       string
		Pronoun    fact.Span
		Candidates []struct {
			Span  fact.Span
			Coref bool
		}
	}]("gold/gap-train.jsonl.gz") {
		t := &finetune.Text{Text: r.Text}
		for _, c := range r.Candidates {
			t.Facts = append(t.Facts, finetune.Fact{Property: finetune.Same, Subject: inBytes(r.Text, c.Span), Object: inBytes(r.Text, r.Pronoun), False: !c.Coref})
		}
		texts = append(texts, t)
	}
	return texts
}

// chains reads a set that links whole noun phrases, and keeps the names and pronouns that head them.
func (s *sets) chains(name string) (texts []*finetune.Text) {
	for _, d := range records[gold.Document]("gold/" + name + "-train.jsonl.gz") {
		t := &finetune.Text{Text: d.Text, Marks: finetune.Marks{Sameness: true}}
		p := s.byRules(t)
		for _, chain := range d.Entities {
			var e finetune.Entity
			for _, span := range inBytes(d.Text, chain.Spans...) {
				run, ok := finetune.RunAt(p, span)
				if !ok {
					continue
				}
				head := slices.MinFunc(p.Words[run.Start:run.End], func(a, b mention.Word) int { return cmp.Compare(a.Depth, b.Depth) })
				if head.Mention != mention.None && (p.Mentions[head.Mention].Form == mention.Name || p.Mentions[head.Mention].Form == mention.Pronoun && run.End-run.Start == 1) {
					e.Spans = append(e.Spans, p.Bytes(&p.Mentions[head.Mention]))
				}
			}
			if e.Spans != nil {
				t.Entities = append(t.Entities, e)
			}
		}
		texts = append(texts, t)
	}
	return texts
}
