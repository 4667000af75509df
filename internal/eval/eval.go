// Package eval scores facts against gold documents, hidden triples or facts that were read,
// and makes the split that hides them.
//
// Each kind of truth has its own rule for judging a fact. All turn the facts into outcomes, most
// confident first, and every figure of a Report is a running sum over those.
package eval

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"fmt"
	"maps"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline"
)

// Options limit what is scored.
type Options struct {
	Filter fact.Filter // Its properties also limit the truth.
	Errors int         // How many wrong facts, and how many missed ones, to list.
}

// Report is the result of scoring.
type Report struct {
	Scores
	RightMeans string           `json:"right_means"` // What a right fact is.
	Properties []PropertyScores `json:"properties"`  // Most expected facts first.
	Thresholds []Point          `json:"thresholds"`  // At each tenth of confidence.
	Bins       []Bin            `json:"calibration"` // Of the judged facts, by tenths of confidence.
	Worst      []Mistake        `json:"worst"`       // The most confident wrong facts.
	Missed     []Mistake        `json:"missed"`      // Taken in turn from the properties that miss most.
	Losses     pipeline.Losses  `json:"losses"`      // Where the missed facts were lost.

	Qualifiers []QualifierScores `json:"qualifiers,omitempty"` // Those that the gold facts have.
}

// PropertyScores are the Scores of one property.
type PropertyScores struct {
	Property string `json:"property"`
	Label    string `json:"property_label"`
	Scores
}

// Mistake is a wrong or a missed fact, in words.
type Mistake struct {
	Confidence float64  `json:"confidence,omitempty"`
	Subject    string   `json:"subject"`
	Property   string   `json:"property"`
	Object     string   `json:"object"`
	Expected   []string `json:"expected,omitempty"` // The subject's true values for the property.
	Document   string   `json:"document,omitempty"`
	Sentence   string   `json:"sentence,omitempty"`
}

// outcome is the judgement of one fact.
type outcome struct {
	confidence float64
	tie        [md5.Size]byte // Orders equal confidences, so that the order of the file cannot matter.
	property   string
	judged     bool // The truth says whether it is right.
	right      bool
	named      bool     // Its evidence spells a name of the object.
	found      int      // The truths that it finds and no more confident fact does.
	wrong      int      // What it counts against precision.
	mistake    *Mistake // Set when it is judged and not right.
}

func tieOf(subject, property, object string) [md5.Size]byte {
	return md5.Sum(fmt.Appendf(nil, "('%s', '%s', '%s')", subject, property, object))
}

func (a *outcome) compare(b *outcome) int {
	if a.confidence != b.confidence {
		return cmp.Compare(b.confidence, a.confidence)
	}
	return bytes.Compare(a.tie[:], b.tie[:])
}

// ledger is what judging leaves for the report.
type ledger struct {
	outcomes []*outcome // Most confident first.
	expected map[string]int
	missed   map[string][]Mistake // By property.
	labels   map[string]string
	losses   pipeline.Losses
	hasNames bool
	question string
}

func newLedger() *ledger {
	return &ledger{expected: map[string]int{}, missed: map[string][]Mistake{}, labels: map[string]string{}, question: "the labels have it"}
}

func (l *ledger) report(errors int) *Report {
	r := &Report{RightMeans: l.question, Worst: []Mistake{}, Missed: l.someMissed(errors), Bins: bins(l.outcomes)}
	total, byProperty := 0, map[string][]*outcome{}
	for property, n := range l.expected {
		total, byProperty[property] = total+n, nil
	}
	for _, o := range l.outcomes {
		byProperty[o.property] = append(byProperty[o.property], o)
		if o.mistake != nil && len(r.Worst) < errors {
			r.Worst = append(r.Worst, *o.mistake)
		}
	}
	r.Losses = pipeline.Losses{Of: total, Stages: l.losses.Stages}
	r.Scores = score(l.outcomes, total, l.hasNames)
	r.Thresholds = r.atTenths()
	for property, outcomes := range byProperty {
		if s := score(outcomes, l.expected[property], l.hasNames); s.Expected+s.Judged > 0 {
			r.Properties = append(r.Properties, PropertyScores{property, l.labels[property], s})
		}
	}
	slices.SortFunc(r.Properties, func(a, b PropertyScores) int {
		return cmp.Or(b.Expected-a.Expected, cmp.Compare(a.Property, b.Property))
	})
	return r
}

func (l *ledger) someMissed(n int) []Mistake {
	properties := slices.SortedFunc(maps.Keys(l.missed), func(a, b string) int {
		return cmp.Or(len(l.missed[b])-len(l.missed[a]), cmp.Compare(a, b))
	})
	chosen := []Mistake{}
	for turn := 0; len(properties) > 0 && turn < len(l.missed[properties[0]]); turn++ {
		for _, p := range properties {
			if len(chosen) >= n {
				return chosen
			}
			if turn < len(l.missed[p]) {
				chosen = append(chosen, l.missed[p][turn])
			}
		}
	}
	return chosen
}

func mistakeOf(f *fact.Fact, evidence []fact.Evidence) *Mistake {
	m := &Mistake{
		Confidence: f.Confidence,
		Subject:    cmp.Or(f.SubjectLabel, string(f.Subject)), Property: cmp.Or(f.PropertyLabel, f.Property), Object: cmp.Or(f.ObjectLabel, string(f.Object)),
	}
	if len(evidence) > 0 {
		m.Document, m.Sentence = evidence[0].Document, evidence[0].Sentence
	}
	return m
}
