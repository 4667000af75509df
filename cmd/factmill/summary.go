package main

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/score"
)

const (
	summaryRows = 15
	// minJudged is the fewest hidden facts from which the summary gives a precision.
	minJudged = 20
)

// tally counts the pages and facts of a run, for its closing summary.
type tally struct {
	filter     fact.Filter
	began      time.Time
	pages      int
	facts      int
	inferred   int
	byStatus   map[fact.Status]int
	byProperty map[string]*propertyCounts
}

type propertyCounts struct {
	all int
	at  [len(score.Thresholds)]int
}

func newTally(filter fact.Filter) *tally {
	return &tally{filter: filter, began: time.Now(), byStatus: map[fact.Status]int{}, byProperty: map[string]*propertyCounts{}}
}

// watch calls see on each item as it passes.
func watch[T any](items iter.Seq2[T, error], see func(*T)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for item, err := range items {
			if err == nil {
				see(&item)
			}
			if !yield(item, err) {
				return
			}
		}
	}
}

func (t *tally) pagesOf(docs iter.Seq2[factmill.Document, error]) iter.Seq2[factmill.Document, error] {
	return watch(docs, func(doc *factmill.Document) {
		if doc.Redirect == "" {
			t.pages++
		}
	})
}

func (t *tally) factsOf(facts factStream) factStream {
	return watch(facts, func(f *fact.Fact) {
		counts := t.byProperty[f.Property]
		if counts == nil {
			counts = &propertyCounts{}
			t.byProperty[f.Property] = counts
		}
		t.facts++
		if f.Inferred {
			t.inferred++
		}
		t.byStatus[f.Status]++
		counts.all++
		for i, threshold := range score.Thresholds {
			if f.Confidence >= threshold {
				counts.at[i]++
			}
		}
	})
}

func plural(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ty"); n != 1 && ok {
		noun = stem + "ties"
	} else if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func printTraining(s *session, model *factmill.Model) {
	r := model.Report()
	sizes := plural(r.Words, "word")
	if r.Pairs > 0 {
		sizes += ", " + plural(r.Pairs, "pair")
	}
	s.notef("Learned %s from %s (%s, %s).", plural(len(model.Properties()), "property"), plural(r.Pages, "page"), sizes, plural(r.Labels, "label"))
	if lost := r.Losses.Lost(); lost > 0 {
		s.notef("Of %s followed through training, %d could not be used:\n%s", plural(r.Losses.Of, "label"), lost, r.Losses.Table())
	}
	if r.Coverage > 0 {
		s.notef("The KB seems to have roughly %.0f%% of the facts in these pages; the confidences allow for the rest.", 100*r.Coverage)
	}
	if !r.Calibrated {
		s.notef("Too few hidden facts could be judged to measure precision on this data; read some facts before you trust the confidences.")
	}
}

// print gives the counts by property. With agreement, it also says how such facts fared on those hidden from training.
func (t *tally) print(s *session, model *factmill.Model, agreement bool) {
	var statuses []string
	for _, status := range []fact.Status{fact.New, fact.Known, fact.Conflict, fact.Unlinked} {
		if n := t.byStatus[status]; n > 0 {
			statuses = append(statuses, fmt.Sprintf("%d %s", n, status))
		}
	}
	if t.inferred > 0 {
		statuses[len(statuses)-1] += fmt.Sprintf("; %d are inferred, not stated", t.inferred)
	}
	s.notef("Found %s in %s, in %s%s.", plural(t.facts, "fact"), plural(t.pages, "page"), time.Since(t.began).Round(time.Millisecond),
		strings.TrimSuffix(": "+strings.Join(statuses, ", "), ": "))
	if t.facts == 0 && t.filter.MinConfidence > 0.1 {
		s.notef("None reached confidence %g; --min-confidence 0.1 shows less certain ones.", t.filter.MinConfidence)
	}
	// A screenful of facts is its own summary.
	if s.quiet || t.facts == 0 || t.facts <= 2*summaryRows && !agreement {
		return
	}
	agreement = agreement && model.Report().Calibrated
	properties := slices.DeleteFunc(model.Properties(), func(p factmill.Property) bool { return t.byProperty[p.ID] == nil })
	slices.SortStableFunc(properties, func(a, b factmill.Property) int { return cmp.Compare(t.byProperty[b.ID].all, t.byProperty[a.ID].all) })
	table := "\nPROPERTY\tFACTS"
	for _, threshold := range score.Thresholds {
		table += fmt.Sprintf("\tAT %.1f", threshold)
	}
	for i := range min(len(properties), summaryRows) {
		table += t.row(propertyName(properties[i]), properties[i:i+1], agreement)
	}
	if len(properties) > 1 {
		table += t.row("all "+plural(len(properties), "property"), properties, agreement)
	}
	_ = printColumns(s.stderr, table) // There is nowhere left to report a failure.
	if agreement {
		s.notef("In brackets: how often the KB or the labels agreed with such facts about what was hidden from training; (?) if under %d could be judged.", minJudged)
		if model.ReadsEvidence() {
			s.notef("The confidence itself says whether the evidence states the fact. A KB also agrees with guesses, and lacks many stated facts.")
		}
	}
}

func (t *tally) row(name string, properties []factmill.Property, agreement bool) string {
	all := 0
	for _, p := range properties {
		all += t.byProperty[p.ID].all
	}
	row := fmt.Sprintf("\n%s\t%d", name, all)
	for i := range score.Thresholds {
		var facts, judged, right int
		for _, p := range properties {
			facts, judged, right = facts+t.byProperty[p.ID].at[i], judged+p.Agreement[i].Judged, right+p.Agreement[i].Right
		}
		row += fmt.Sprintf("\t%d", facts)
		switch {
		case !agreement || facts == 0:
		case judged < minJudged:
			row += " (?)"
		default:
			row += fmt.Sprintf(" (%.0f%%)", 100*float64(right)/float64(judged))
		}
	}
	return row
}
