package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/nlp"
)

// SpelledExample is a labelled pair, spelled out for people and other programs.
type SpelledExample struct {
	Subject      string   `json:"subject"`
	SubjectLabel string   `json:"subject_label"`
	Object       string   `json:"object"` // Empty for a name that is not in the KB.
	ObjectLabel  string   `json:"object_label"`
	Labels       []string `json:"labels"`   // The ids of the properties that hold.
	Features     string   `json:"features"` // Split by spaces.
	SupportCount int      `json:"support_count"`
	Supports     []Shown  `json:"supports"`

	Names  []string `json:"-"` // The label of each of Labels.
	Groups []string `json:"-"` // Features in parts: the subject's, each support's, the object's.
}

// Shown is one sentence of a SpelledExample.
type Shown struct {
	Document    string `json:"document"`
	Sentence    string `json:"sentence"`
	SubjectText string `json:"subject_text"`
	ObjectText  string `json:"object_text"`
	Features    string `json:"features"`
	Marked      string `json:"-"` // The sentence with brackets around the two.
}

// Keep drops the labels that a filter does not keep.
func (e *SpelledExample) Keep(filter fact.Filter) {
	for i, id := range slices.Backward(e.Labels) {
		if !filter.KeepsProperty(id, e.Names[i]) {
			e.Labels, e.Names = slices.Delete(e.Labels, i, i+1), slices.Delete(e.Names, i, i+1)
		}
	}
}

// Mark returns a sentence with marks around two mentions. An empty x is left out.
func Mark(sentence string, x, y nlp.Span, openX, openY, end string) string {
	type mark struct {
		at   int32
		text string
	}
	marks := []mark{{y.End, end}, {y.Start, openY}}
	if x.Start < x.End {
		marks = []mark{{y.End, end}, {x.End, end}, {x.Start, openX}, {y.Start, openY}}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(a.at, b.at) })
	for _, m := range slices.Backward(marks) {
		sentence = sentence[:m.at] + m.text + sentence[m.at:]
	}
	return sentence
}

// WriteFastText writes a line of fastText's training text: the labels and each group of features, split by tabs.
// The labels are 1 and 0 if binary is set, and else their ids or "none".
func (e *SpelledExample) WriteFastText(out io.Writer, binary bool) error {
	labels := slices.Clone(e.Labels)
	switch {
	case binary:
		labels = []string{fmt.Sprint(len(labels))}
	case len(labels) == 0:
		labels = []string{"none"}
	}
	for i, label := range labels {
		labels[i] = "__label__" + oneWord(label)
	}
	_, err := fmt.Fprintf(out, "%s\t%s\n", strings.Join(labels, " "), strings.Join(e.Groups, "\t"))
	return err
}

func oneWord(text string) string { return strings.Join(strings.Fields(text), "_") }

// WriteJSON writes a line of JSON.
func (e *SpelledExample) WriteJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(e)
}

// WriteText writes a few lines for a person to read.
func (e *SpelledExample) WriteText(out io.Writer) error {
	lines := []string{fmt.Sprintf("%s (%s, %s)", cmp.Or(strings.Join(e.Names, ", "), "no relation"), e.SubjectLabel, e.ObjectLabel)}
	for _, s := range e.Supports {
		lines = append(lines, "    "+s.Marked, "        "+s.Features)
	}
	for i, line := range lines {
		lines[i] = output.OneLine(line) // A document must not drive the terminal.
	}
	_, err := fmt.Fprintf(out, "%s\n\n", strings.Join(lines, "\n"))
	return err
}

// Examples yields the distant labels that a round with nothing hidden learns from, in the order of the sample.
func (j *Job) Examples(ctx context.Context) iter.Seq2[SpelledExample, error] {
	return func(yield func(SpelledExample, error) bool) {
		var r *round
		job, err := j.prepared(ctx)
		if err == nil {
			r, err = job.newRound(ctx, fold.Fold{})
		}
		if err != nil {
			yield(SpelledExample{}, err)
			return
		}
		r.spells = true
		batches := r.distant(ctx)
		if r.Profile.Terms {
			batches = r.labelled(ctx)
		}
		for b, err := range batches {
			if err != nil {
				yield(SpelledExample{}, err)
				return
			}
			for _, e := range b.spelled {
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}

// spell spells an example that was kept. object is nil for one by text alone.
func (r *round) spell(speller *pair.Writer, p *link.Page, x *pair.Pair, subject, object *link.Candidate, labels []int32) SpelledExample {
	k, supports := r.KB, x.Supports[:min(len(x.Supports), trainingSupports)]
	e := SpelledExample{Subject: k.ID(subject.Entity), SubjectLabel: k.Label(subject.Entity), ObjectLabel: p.Label(x.Object), Labels: []string{}, SupportCount: len(x.Supports)}
	if object != nil {
		e.Object, e.ObjectLabel = k.ID(object.Entity), k.Label(object.Entity)
	} else if referent := &p.Referents[x.Object]; referent.Type == mention.Date {
		e.Object = referent.Date.String()
	} else if referent.Type == mention.Quantity {
		e.Object = referent.Amount.String()
	}
	for _, label := range labels {
		property := &r.labels.properties[label]
		e.Labels, e.Names = append(e.Labels, property.ID), append(e.Names, property.Label)
	}
	for i := range supports {
		features, names := speller.Explain(x, i, subject, object)
		spelled := func(features []uint32) string {
			var words []string
			for _, f := range features {
				words = append(words, oneWord(names[f]))
			}
			return strings.Join(words, " ")
		}
		s := show(p, &supports[i])
		s.Features = spelled(features.Supports[0].Features)
		if i == 0 {
			e.Groups = []string{spelled(features.Subject), spelled(features.Object)}
		}
		e.Supports, e.Groups = append(e.Supports, s), slices.Insert(e.Groups, i+1, s.Features)
	}
	e.Features = strings.Join(e.Groups, " ")
	return e
}

func show(p *link.Page, s *pair.Support) Shown {
	x, y := p.Bytes(&p.Mentions[s.Subject]), p.Bytes(&p.Mentions[s.Object])
	sentence := p.Sentences[p.Words[p.Mentions[s.Object].Head].Sentence].Bytes
	within := func(s nlp.Span) nlp.Span {
		if s.Start < sentence.Start || s.End > sentence.End {
			return nlp.Span{}
		}
		return nlp.Span{Start: s.Start - sentence.Start, End: s.End - sentence.Start}
	}
	return Shown{Document: p.Doc.ID, Sentence: sentence.In(p.Text), SubjectText: x.In(p.Text), ObjectText: y.In(p.Text),
		Marked: Mark(sentence.In(p.Text), within(x), within(y), "[X ", "[Y ", "]")}
}
