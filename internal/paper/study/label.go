package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/paper/supervise"
)

// dataset is one relation's examples from one source.
type dataset struct {
	relation         supervise.Relation
	examples         []supervise.Example
	pairs, positives int
}

// Lookup is what the class signature and the Bloom filter saved.
type Lookup struct {
	supervise.LookupCounts
	FilteredNanos float64 `json:"filtered_ns"` // For each pair, by signature, filter and KB.
	DirectNanos   float64 `json:"direct_ns"`   // For each pair, by the KB alone.
}

// label returns a dataset for each relation that has enough positives.
func (r *runner) label(ctx context.Context, from source) ([]dataset, error) {
	labeller, err := supervise.New(ctx, r.KB, r.Pages, supervise.Options{NounPhrases: from == nounPhrases, TwoHops: from == twoHops, NamesOnly: from == namesOnly}, r.Threads)
	if err != nil {
		return nil, err
	}
	pairs, err := labeller.Pairs(ctx, r.Seed)
	if err != nil {
		return nil, err
	}
	var sets []dataset
	var drawn [][]supervise.Example
	for _, relation := range r.Relations {
		lookup, err := supervise.NewLookup(ctx, r.KB, []supervise.Relation{relation})
		if err != nil {
			return nil, err
		}
		examples, positives := lookup.Draw(pairs, supervise.Sampling{Limit: r.Examples, Typed: from == typedNegatives, Seed: r.Seed})
		if positives < minPositives {
			r.study.Notes = append(r.study.Notes, fmt.Sprintf("%s has %d positive pairs (%s), and needs %d.", relation.Label, positives, sourceNames[from], minPositives))
			r.advance(len(r.setups(from)))
			continue
		}
		sets, drawn = append(sets, dataset{relation, examples, len(pairs), positives}), append(drawn, examples)
		if from == oneHop {
			r.study.Relations = append(r.study.Relations, Relation{
				ID: strings.Clone(relation.ID), Label: strings.Clone(relation.Label), Examples: len(examples), Lookup: timeLookup(lookup, pairs),
			})
		}
	}
	if err := labeller.Gather(ctx, drawn...); err != nil {
		return nil, err
	}
	return sets, r.record(from, sets)
}

// record notes what the report shows of the examples themselves.
func (r *runner) record(from source, sets []dataset) error {
	if (from == oneHop || from == nounPhrases) && slices.ContainsFunc(r.rows, func(r row) bool { return r.experiment == "labeller" }) {
		for _, set := range sets {
			r.study.Sheet = append(r.study.Sheet, drawSamples(r.KB, sourceNames[from], set)...)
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

func timeLookup(lookup *supervise.Lookup, pairs []supervise.Pair) Lookup {
	counts := lookup.Counts
	pairs = pairs[:min(len(pairs), 500_000)]
	nanos := func(ask func(supervise.Pair)) float64 {
		return round(1e9*cpuSeconds(func() {
			for _, p := range pairs {
				ask(p)
			}
		})/float64(len(pairs)), 0)
	}
	return Lookup{counts, nanos(func(p supervise.Pair) { lookup.Labels(p) }), nanos(func(p supervise.Pair) { lookup.Stated(p) })}
}
