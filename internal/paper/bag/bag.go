// Package bag reads an example as a bag of feature n-grams. Examples go in and rows of a
// vocabulary come out, looked up once, so that no epoch of a linear learner hashes anything.
package bag

import (
	"context"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
)

// endOfLine closes every example, as in fastText. It also serves as the bias.
const endOfLine = 0x3c2f733e

// Append appends the features of X, of each support and of Y, then every run of 2 to n of them.
func Append(grams []uint32, e *classify.Example, n int) []uint32 {
	first := len(grams)
	grams = append(grams, e.Subject...)
	for i := range e.Supports {
		grams = append(grams, e.Supports[i].Features...)
	}
	grams = append(append(grams, e.Object...), endOfLine)
	words := grams[first:]
	for i, gram := range words {
		for _, next := range words[i+1 : min(i+max(n, 1), len(words))] {
			gram = classify.Join(gram, next)
			grams = append(grams, gram)
		}
	}
	return grams
}

// Set is a training set.
type Set struct {
	Features []uint32  // The feature of each row.
	Rows     [][]int32 // The rows of each example.
	Sizes    []int32   // The n-grams of each example, with those that have no row.
}

// NewSet numbers the n-grams of the examples. Those seen fewer than minCount times get no row,
// nor do the rarest where there are more than maxRows.
func NewSet(ctx context.Context, examples []classify.Example, n, minCount, maxRows int) (*Set, error) {
	s := &Set{Rows: make([][]int32, len(examples)), Sizes: make([]int32, len(examples))}
	vocabulary := classify.NewVocabulary(nil)
	var grams []uint32
	for i := range examples {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		grams = Append(grams[:0], &examples[i], n)
		rows := make([]int32, len(grams))
		for j, gram := range grams {
			rows[j] = vocabulary.Add(gram)
		}
		s.Rows[i], s.Sizes[i] = rows, int32(len(rows))
	}
	s.Features = vocabulary.Features()
	if len(s.Features) > maxRows || minCount > 1 {
		s.keepFrequent(minCount, maxRows)
	}
	return s, nil
}

func (s *Set) keepFrequent(minCount, maxRows int) {
	counts := make([]int32, len(s.Features))
	for _, rows := range s.Rows {
		for _, row := range rows {
			counts[row]++
		}
	}
	tooRare := int32(minCount - 1)
	if len(counts) > maxRows {
		tooRare = max(tooRare, slices.Sorted(slices.Values(counts))[len(counts)-maxRows-1])
	}
	var kept []uint32
	renumbered := make([]int32, len(counts))
	for row, count := range counts {
		renumbered[row] = -1
		if count > tooRare {
			renumbered[row] = int32(len(kept))
			kept = append(kept, s.Features[row])
		}
	}
	s.Features = kept
	for i, rows := range s.Rows {
		for j, row := range rows {
			rows[j] = renumbered[row]
		}
		s.Rows[i] = slices.DeleteFunc(rows, func(row int32) bool { return row < 0 })
	}
}
