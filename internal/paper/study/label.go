package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/paper/label"
)

// dataset is one relation's examples from one source.
type dataset struct {
	relation         label.Relation
	examples         []label.LabelledPair
	pairs, positives int
}

// LookupCost is what the class signature and the Bloom filter saved.
type LookupCost struct {
	label.LookupCounts
	FilteredNanos float64 `json:"filtered_ns"` // For each pair, by signature, filter and KB.
	DirectNanos   float64 `json:"direct_ns"`   // For each pair, by the KB alone.
}

// datasets returns a dataset for each relation that has enough positives.
func (r *runner) datasets(ctx context.Context, from source) ([]dataset, error) {
	labeller, err := label.New(ctx, r.KB, r.Pages, label.Options{NounPhrases: from == nounPhrases, TwoHops: from == twoHops, NamesOnly: from == namesOnly}, r.Threads)
	if err != nil {
		return nil, err
	}
	var lists [][]label.Relation
	for _, relation := range r.Relations {
		lists = append(lists, []label.Relation{relation})
	}
	drawn, err := labeller.Draw(ctx, label.Sampling{Limit: r.Examples, Typed: from == typedNegatives, Seed: r.Seed}, lists...)
	if err != nil {
		return nil, err
	}
	var sets []dataset
	for i, set := range drawn {
		relation := r.Relations[i]
		if set.Positives < minPositives {
			r.study.Notes = append(r.study.Notes, fmt.Sprintf("%s has %d positive pairs (%s), and needs %d.", relation.Label, set.Positives, sourceNames[from], minPositives))
			r.advance(len(r.setups(from)))
			continue
		}
		sets = append(sets, dataset{relation, set.Examples, len(set.Pairs), set.Positives})
		if from == oneHop {
			r.study.Relations = append(r.study.Relations, RelationSummary{
				ID: strings.Clone(relation.ID), Label: strings.Clone(relation.Label), Examples: len(set.Examples), Lookup: timeLookup(set.Lookup, set.Pairs),
			})
		}
	}
	return sets, r.record(from, sets)
}

// record notes what the report shows of the examples themselves.
func (r *runner) record(from source, sets []dataset) error {
	if (from == oneHop || from == nounPhrases) && slices.ContainsFunc(r.rows, func(r row) bool { return r.experiment == "labeller" }) {
		for _, set := range sets {
			r.study.Sheet = append(r.study.Sheet, drawRows(r.KB, sourceNames[from], set)...)
		}
	}
	if from != oneHop {
		return nil
	}
	r.Relations = nil // A relation that is too rare here is not tried with other labellers.
	for i, set := range sets {
		r.Relations = append(r.Relations, set.relation)
		for _, e := range set.examples {
			r.study.Relations[i].Supports += len(e.Supports)
		}
		if r.Labelled != nil {
			if err := r.Labelled(set.relation, set.examples); err != nil {
				return err
			}
		}
	}
	return nil
}

func timeLookup(lookup *label.Lookup, pairs []label.Pair) LookupCost {
	counts := lookup.Counts
	pairs = pairs[:min(len(pairs), 500_000)]
	nanos := func(ask func(label.Pair)) float64 {
		return round(1e9*cpuSeconds(func() {
			for _, p := range pairs {
				ask(p)
			}
		})/float64(len(pairs)), 0)
	}
	return LookupCost{counts, nanos(func(p label.Pair) { lookup.Labels(p) }), nanos(func(p label.Pair) { lookup.Stated(p) })}
}
