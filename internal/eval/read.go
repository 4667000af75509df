package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/input"
)

// Verdict says whether the sentences that somebody read state a fact.
type Verdict struct {
	Subject  string `json:"subject"` // An id, or the key of an unlinked side.
	Property string `json:"property"`
	Object   string `json:"object"`
	Label    string `json:"label"` // "stated", or any other word for a fact that is not.
	// Sentences are the ones that were read. With none, the verdict holds for any evidence.
	Sentences []Place `json:"read"`
}

const stated = "stated"

// Place is a span of a document. In JSON it is [document, start, end].
type Place struct {
	Document string
	Span     fact.Span
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Place) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&p.Document, &p.Span[0], &p.Span[1]})
}

// Verdicts streams a file of JSON Lines.
func Verdicts(path string) iter.Seq2[Verdict, error] {
	return input.Records(path, func(v *Verdict) error {
		if v.Subject == "" || v.Property == "" || v.Object == "" || v.Label == "" {
			return errors.New(`a read fact needs a "subject", a "property", an "object" and a "label"`)
		}
		return nil
	})
}

// VerdictOn returns a review of a fact as a verdict.
func VerdictOn(f *fact.Fact, accepted bool) Verdict {
	key := tripleOf(f)
	v := Verdict{Subject: key.subject, Property: key.property, Object: key.object, Label: "wrong"}
	if accepted {
		v.Label = stated
	}
	for _, e := range f.Evidence {
		v.Sentences = append(v.Sentences, Place{e.Document, e.SentenceSpan})
	}
	return v
}

func tripleOf(f *fact.Fact) triple {
	return triple{string(f.Subject) + f.SubjectKey, f.Property, string(f.Object) + f.ObjectKey}
}

// covers reports whether the verdict holds for a fact's present evidence. One sentence that states a fact is enough,
// but one that does not says nothing of a fact that now leads with another.
func (v *Verdict) covers(evidence []fact.Evidence) bool {
	if !strings.EqualFold(v.Label, stated) {
		evidence = evidence[:min(len(evidence), 1)]
	}
	return len(v.Sentences) == 0 || slices.ContainsFunc(evidence, func(e fact.Evidence) bool {
		return slices.ContainsFunc(v.Sentences, func(p Place) bool {
			return p.Document == e.Document && e.SentenceSpan[0] < p.Span[1] && p.Span[0] < e.SentenceSpan[1]
		})
	})
}

// Read scores facts against verdicts on whether their evidence states them. Other facts, and inferred ones, are ignored.
func Read(verdicts []Verdict, facts iter.Seq2[fact.Fact, error], opts Options) (*Report, error) {
	l, read, best := newLedger(), map[triple]*Verdict{}, map[triple]*outcome{}
	for i, v := range verdicts {
		read[triple{v.Subject, v.Property, v.Object}] = &verdicts[i]
	}
	for f, err := range facts {
		if err != nil {
			return nil, err
		}
		key := tripleOf(&f)
		l.labels[f.Property] = f.PropertyLabel
		if read[key] == nil || f.Inferred || !opts.Filter.Keeps(&f) || best[key] != nil && best[key].confidence >= f.Confidence {
			continue
		}
		o := &outcome{confidence: f.Confidence, tie: tieOf(key.subject, key.property, key.object), property: f.Property, judged: read[key].covers(f.Evidence)}
		o.right = o.judged && strings.EqualFold(read[key].Label, stated)
		if o.right {
			o.found = 1
		} else if o.judged {
			o.wrong, o.mistake = 1, mistakeOf(&f, f.Evidence)
		}
		best[key] = o
	}
	l.outcomes = slices.SortedFunc(maps.Values(best), (*outcome).compare)
	for i, v := range verdicts {
		key := triple{v.Subject, v.Property, v.Object}
		if read[key] != &verdicts[i] || !strings.EqualFold(v.Label, stated) || !opts.Filter.KeepsProperty(v.Property, l.labels[v.Property]) {
			continue
		}
		l.expected[v.Property]++
		if best[key] == nil || !best[key].right {
			l.missed[v.Property] = append(l.missed[v.Property], Mistake{Subject: v.Subject, Property: cmp.Or(l.labels[v.Property], v.Property), Object: v.Object})
		}
	}
	l.question = "the evidence states it, as read"
	return l.report(opts.Errors), nil
}
