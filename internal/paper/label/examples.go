package label

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strings"

	"github.com/factmill/factmill/kb"
)

// NegativesPerPositive is the paper's ratio.
const NegativesPerPositive = 4

// LabelledPair is a pair with its labels, of which a negative has none. Its names do not outlive the KB.
type LabelledPair struct {
	Pair
	SubjectLabel, ObjectLabel string
	Labels                    []int32
	Supports                  []Support // In the order of the pages.
}

// Sampling says how to draw examples.
type Sampling struct {
	Limit int  // On the examples, with room kept for the negatives; 0 for none.
	Typed bool // Take only negatives that fit a class signature, which are harder.
	Seed  uint64
}

// Set is the examples of some relations.
type Set struct {
	Examples  []LabelledPair
	Pairs     []Pair // All that the labeller found,
	Positives int    // and how many of those have one of the relations.
	Lookup    *Lookup
}

// Draw labels the pages' pairs once for each list of relations, and samples the examples of each.
func (l *Labeller) Draw(ctx context.Context, s Sampling, lists ...[]Relation) ([]Set, error) {
	pairs, err := l.pairs(ctx, s.Seed)
	if err != nil {
		return nil, err
	}
	var sets []Set
	var drawn [][]LabelledPair
	for _, relations := range lists {
		lookup, err := newLookup(ctx, l.k, relations)
		if err != nil {
			return nil, err
		}
		examples, positives := lookup.draw(pairs, s)
		sets, drawn = append(sets, Set{examples, pairs, positives, lookup}), append(drawn, examples)
	}
	return sets, l.gather(ctx, drawn...)
}

// draw returns the first positives among the pairs, and four negatives for each if there are so many,
// in a random order. It also returns how many positives there were.
func (l *Lookup) draw(pairs []Pair, s Sampling) (examples []LabelledPair, positives int) {
	add := func(p Pair, labels []int32) {
		examples = append(examples, LabelledPair{Pair: p, SubjectLabel: Name(l.k, p.Subject), ObjectLabel: Name(l.k, p.Object), Labels: labels})
	}
	for _, p := range pairs {
		if labels := l.Labels(p); len(labels) > 0 {
			positives++
			if s.Limit == 0 || positives <= max(s.Limit/(NegativesPerPositive+1), 1) {
				add(p, labels)
			}
		}
	}
	total := len(examples) * (NegativesPerPositive + 1)
	for _, p := range pairs {
		if len(examples) == total {
			break
		}
		// A statement that breaks a constraint is not trusted either way.
		if !l.Stated(p) && (!s.Typed || l.signatures.fits(p)) {
			add(p, nil)
		}
	}
	rand.New(rand.NewPCG(s.Seed, 0)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	return examples, positives
}

// Name returns what to call an entity.
func Name(k *kb.KB, e kb.Entity) string {
	return cmp.Or(strings.TrimSpace(k.Label(e)), k.Title(e), k.ID(e))
}
