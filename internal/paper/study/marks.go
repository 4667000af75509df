package study

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/kb"
)

// SheetRow is a label for a person to judge, as in the paper's section 6.1.
type SheetRow struct {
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

const rowsOfEachKind = 200

// drawRows returns random positives and then random negatives, each with the support of its most frequent path.
// They are chosen by a hash of their ids, so that marks still apply after a small change to the data.
func drawRows(k *kb.KB, labeller string, set dataset) (rows []SheetRow) {
	type ranked struct {
		rank string
		*label.LabelledPair
	}
	var order []ranked
	for i, e := range set.examples {
		order = append(order, ranked{digest(k.ID(e.Subject), k.ID(e.Object)), &set.examples[i]})
	}
	slices.SortFunc(order, func(a, b ranked) int { return strings.Compare(a.rank, b.rank) })
	for _, positive := range []bool{true, false} {
		end := len(rows) + rowsOfEachKind
		for _, e := range order {
			if (len(e.Labels) > 0) != positive || len(rows) == end {
				continue
			}
			s := SheetRow{
				Labeller: labeller, Relation: strings.Clone(set.relation.ID), Positive: positive, Subject: distinctName(k, e.Subject), Object: distinctName(k, e.Object),
				Sentence: label.Features{}.Supports(e.LabelledPair)[0].Marked(openX, openY, closeMention),
			}
			s.ID = "r" + digest(s.Labeller, s.Relation, e.rank, s.Sentence)[:10] // The letter keeps it text in a spreadsheet.
			if !positive {
				s.InKB = otherLinks(k, set.relation, e.Pair)
			}
			rows = append(rows, s)
		}
	}
	return rows
}

func digest(fields ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(fields, "\x00"))))
}

// distinctName names an entity so that it can be told from its namesakes.
func distinctName(k *kb.KB, e kb.Entity) string {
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
	for _, row := range s.Sheet {
		switch {
		case row.Labeller != labeller || row.Relation != relation || row.Verdict == "":
		case row.Positive:
			e.MarkedPositives++
			falsePositives += count(row.Verdict != Yes)
			wrongLinks += count(row.Verdict == WrongLink)
		default:
			e.MarkedNegatives++
			falseNegatives += count(row.Verdict == Yes)
			explained += count(row.Verdict == Yes && row.InKB != "")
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
