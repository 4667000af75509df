package train

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// newLabelled mends the document, so spans of its labels go through MendedSpan.
func newLabelled(doc corpus.Document) *Labelled {
	doc.Mend()
	return &Labelled{Member: sample.Member{Document: doc, Hash: sample.Hash(doc.Text)}}
}

// AppendGold appends the documents of a gold file. rename gives properties new names:
// one that starts with "^" swaps subject and object, and an empty one drops the property.
func AppendGold(all []*Labelled, path string, weak bool, rename map[string]string) ([]*Labelled, error) {
	name := func(property string) string {
		if renamed, ok := rename[property]; ok {
			return strings.TrimPrefix(renamed, "^")
		}
		return property
	}
	facts := 0
	for doc, err := range gold.Read(path) {
		if err != nil {
			return nil, err
		}
		g := newLabelled(corpus.Document{ID: doc.ID, Title: doc.Title, Date: doc.Date, Text: doc.Text})
		spans := func(in []fact.Span) (out []nlp.Span) {
			for _, s := range in {
				start, end := doc.Bytes(s)
				out = append(out, g.MendedSpan(nlp.Span{Start: int32(start), End: int32(end)}))
			}
			return out
		}
		g.Weak, facts = weak, facts+len(doc.Facts)
		for _, e := range doc.Entities {
			g.Entities = append(g.Entities, Entity{ID: e.ID, Class: e.Type, Spans: spans(e.Spans)})
		}
		for _, property := range doc.Checked {
			if name(property) != "" {
				g.Checked = append(g.Checked, name(property))
			}
		}
		for i, f := range slices.Concat(doc.Facts, doc.Negatives) {
			if strings.HasPrefix(rename[f.Property], "^") {
				f.Subject, f.Object = f.Object, f.Subject
			}
			if name(f.Property) != "" {
				g.Facts = append(g.Facts, Label{Property: name(f.Property), Subject: spans(f.Subject), Object: spans(f.Object), False: i >= len(doc.Facts)})
			}
		}
		if len(g.Facts)+len(g.Checked) > 0 {
			all = append(all, g)
		}
	}
	if facts == 0 {
		return nil, fmt.Errorf(`%s: no document has any "facts" to learn from`, path)
	}
	return all, nil
}

// reviewed is a statement between two of the KB's entities that a person has judged.
type reviewed struct {
	property kb.Property
	accepted bool
}

// AddReview teaches the job a verdict. It labels the fact's best sentence, for the head or else the classifier,
// and overrules the KB wherever the pages name the same two entities.
func (j *Job) AddReview(f *fact.Fact, accepted bool) {
	if j.KB != nil {
		s, okS := j.KB.Lookup(string(f.Subject))
		p, okP := j.KB.LookupProperty(f.Property)
		if o, okO := j.KB.Lookup(string(f.Object)); okS && okP && okO {
			if j.reviews == nil {
				j.reviews = map[[2]kb.Entity][]reviewed{}
			}
			j.reviews[[2]kb.Entity{s, o}] = append(j.reviews[[2]kb.Entity{s, o}], reviewed{p, accepted})
		}
	}
	if len(f.Evidence) == 0 {
		return
	}
	e := &f.Evidence[0]
	doc := corpus.Document{Text: e.Sentence}
	subject, inside := within(e, e.SubjectSpan)
	object, ok := within(e, e.ObjectSpan)
	if !ok {
		return
	}
	if !inside { // The subject stood in an earlier sentence, as a page's topic does.
		doc.Title = cmp.Or(f.SubjectLabel, string(f.Subject))
		doc.Text, subject = doc.Title+"\n"+doc.Text, nlp.Span{End: int32(len(doc.Title))}
		object.Start, object.End = object.Start+subject.End+1, object.End+subject.End+1
	}
	doc.ID = fmt.Sprint("review ", len(j.readings)+1)
	g := newLabelled(doc)
	g.review, subject, object = true, g.MendedSpan(subject), g.MendedSpan(object)
	g.Facts = []Label{{Property: f.Property, Subject: []nlp.Span{subject}, Object: []nlp.Span{object}, False: !accepted}}
	j.Gold = append(j.Gold, g)
	points := codepoint.NewIndex(g.Text)
	j.readings = append(j.readings, reviewedSentence{
		Reading{e.Document, e.ObjectSpan, cmp.Or(string(f.Subject), f.SubjectLabel), f.Property, cmp.Or(string(f.Object), f.ObjectLabel), accepted},
		&g.Member, fact.Span{points.Points(int(object.Start)), points.Points(int(object.End))},
	})
}

// reviewedSentence is a verdict for the head, with a page of its sentence alone and the object's span there.
type reviewedSentence struct {
	Reading
	sentence *sample.Member
	within   fact.Span
}

// within returns a span as bytes of the evidence's sentence, if it lies there.
func within(e *fact.Evidence, span fact.Span) (nlp.Span, bool) {
	start, end := span[0]-e.SentenceSpan[0], span[1]-e.SentenceSpan[0]
	points := codepoint.NewIndex(e.Sentence)
	if start < 0 || start >= end || end > points.Len() {
		return nlp.Span{}, false
	}
	return nlp.Span{Start: int32(points.Bytes(start)), End: int32(points.Bytes(end))}, true
}

// overrule applies the verdicts on a pair to its labels, and returns them with the properties whose absence is sure.
func overrule(verdicts []reviewed, labels, known []int32) (_, _ []int32) {
	known = slices.Clone(known)
	for _, v := range verdicts {
		labels = slices.DeleteFunc(labels, func(label int32) bool { return label == int32(v.property) })
		known = append(known, int32(v.property))
		if v.accepted {
			labels = append(labels, int32(v.property))
		}
	}
	slices.Sort(labels)
	slices.Sort(known)
	return labels, slices.Compact(known)
}

// Example returns a text that was written to show one fact. Other pairs in it may have the same property, unlabelled.
func Example(text string, label Label) *Labelled {
	g := newLabelled(corpus.Document{Text: text})
	for _, side := range [...][]nlp.Span{label.Subject, label.Object} {
		for i, span := range side {
			side[i] = g.MendedSpan(span)
		}
	}
	g.Facts = []Label{label}
	return g
}
