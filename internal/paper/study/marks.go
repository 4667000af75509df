package study

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/kb"
)

// Sample is a label for a person to judge, as in the paper's section 6.1.
type Sample struct {
	ID       string  `json:"id"`
	Labeller string  `json:"labeller"`
	Relation string  `json:"relation"`
	Positive bool    `json:"positive"`
	Subject  string  `json:"subject"`
	Object   string  `json:"object"`
	Sentence string  `json:"sentence"` // With the mentions in the marks below.
	InKB     string  `json:"in_kb"`    // What else the KB says of the pair.
	Verdict  Verdict `json:"verdict,omitempty"`
}

const openX, openY, closeMention = "⟦X ", "⟦Y ", "⟧"

// Verdict answers: does the sentence say that the relation holds from this subject to this object?
type Verdict string

// The verdicts.
const (
	Yes       Verdict = "yes"
	No        Verdict = "no"
	WrongLink Verdict = "link" // No, and a marked phrase does not even mean its entity.
)

const samplesOfEachKind = 200

// drawSamples returns random positives and then random negatives, each with the support of its most frequent path.
// They are chosen by a hash of their ids, so that marks still apply after a small change to the data.
func drawSamples(k *kb.KB, labeller string, set dataset) (samples []Sample) {
	type ranked struct {
		rank string
		*label.Example
	}
	var order []ranked
	for i, e := range set.examples {
		order = append(order, ranked{digest(k.ID(e.Subject), k.ID(e.Object)), &set.examples[i]})
	}
	slices.SortFunc(order, func(a, b ranked) int { return strings.Compare(a.rank, b.rank) })
	for _, positive := range []bool{true, false} {
		end := len(samples) + samplesOfEachKind
		for _, e := range order {
			if (len(e.Labels) > 0) != positive || len(samples) == end {
				continue
			}
			s := Sample{
				Labeller: labeller, Relation: strings.Clone(set.relation.ID), Positive: positive, Subject: describe(k, e.Subject), Object: describe(k, e.Object),
				Sentence: label.Features{}.Supports(e.Example)[0].Marked(openX, openY, closeMention),
			}
			if s.ID = "r" + digest(s.Labeller, s.Relation, e.rank, s.Sentence)[:10]; !positive { // The letter keeps it text in a spreadsheet.
				s.InKB = otherLinks(k, set.relation, e.Pair)
			}
			samples = append(samples, s)
		}
	}
	return samples
}

func digest(fields ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(fields, "\x00"))))
}

// describe names an entity so that it can be told from its namesakes.
func describe(k *kb.KB, e kb.Entity) string {
	name := label.Name(k, e)
	if title := k.Title(e); title != "" && !strings.EqualFold(title, name) {
		return name + " [" + title + "]"
	}
	return strings.Clone(name)
}

// otherLinks names the properties from the subject to the object and, for instance-of, a chain of subclasses.
func otherLinks(k *kb.KB, relation label.Relation, p label.Pair) string {
	var links []string
	instanceOf, _ := k.InstanceOf()
	subclassOf, _ := k.SubclassOf()
	var classes []kb.Entity
	for _, s := range k.Out(p.Subject) {
		if s.Entity == p.Object {
			links = append(links, k.PropertyLabel(s.Property))
		} else if s.Property == instanceOf || s.Property == subclassOf {
			classes = append(classes, s.Entity)
		}
	}
	const maxClasses = 200
	for i := 0; i < min(len(classes), maxClasses) && slices.Contains(relation.Properties, instanceOf); i++ {
		for _, s := range k.Out(classes[i]) {
			if s.Property == subclassOf && !slices.Contains(classes, s.Entity) {
				classes = append(classes, s.Entity)
			}
		}
	}
	if slices.Contains(classes, p.Object) {
		links = append(links, "through a subclass")
	}
	return strings.Clone(strings.Join(links, "; "))
}

// Errors are a labeller's error rates in percent, from the marked rows of the sheet.
type Errors struct {
	MarkedPositives int     `json:"marked_positives"`
	FalsePositives  float64 `json:"false_positives"` // Of the marked positives, those that the sentence does not state,
	WrongLinks      float64 `json:"wrong_links"`     // and those with a wrong entity.
	MarkedNegatives int     `json:"marked_negatives"`
	FalseNegatives  float64 `json:"false_negatives"` // Of the marked negatives, those that the sentence states.
	Explained       float64 `json:"explained"`       // Of the false negatives, those that the KB has by a subclass or another property.
}

func (s *Study) errors(labeller, relation string) *Errors {
	var e Errors
	var falsePositives, wrongLinks, falseNegatives, explained int
	for _, sample := range s.Sheet {
		switch {
		case sample.Labeller != labeller || sample.Relation != relation || sample.Verdict == "":
		case sample.Positive:
			e.MarkedPositives++
			falsePositives += count(sample.Verdict != Yes)
			wrongLinks += count(sample.Verdict == WrongLink)
		default:
			e.MarkedNegatives++
			falseNegatives += count(sample.Verdict == Yes)
			explained += count(sample.Verdict == Yes && sample.InKB != "")
		}
	}
	if e == (Errors{}) {
		return nil
	}
	e.FalsePositives, e.WrongLinks = round(percent(falsePositives, e.MarkedPositives), 1), round(percent(wrongLinks, e.MarkedPositives), 1)
	e.FalseNegatives, e.Explained = round(percent(falseNegatives, e.MarkedNegatives), 1), round(percent(explained, falseNegatives), 1)
	return &e
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
