package finetune

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// item is one window of a text.
type item struct {
	*example
	window int
}

func (i item) tokens() int {
	w := i.windows[i.window]
	return i.pieces.Count(w.Start, w.End) + 2
}

// batch is what one shard learns from in one step. Its windows are of one source.
type batch struct {
	*Source
	items []item
	when  float64
	seed  uint64
}

// schedule cuts each source into batches of about so many tokens, and spreads them evenly over its part of the run.
func schedule(sources []Source, examples [][]*example, tokens int, random *rand.Rand) (all []batch) {
	for i := range sources {
		source := &sources[i]
		var items []item
		for _, x := range examples[i] {
			for w := range x.windows {
				items = append(items, item{x, w})
			}
		}
		first, size := len(all), tokens
		for n := range int(source.Passes*float64(len(items)) + 0.5) {
			if n%len(items) == 0 {
				random.Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
			}
			next := items[n%len(items)]
			if size+next.tokens()/2 > tokens {
				all, size = append(all, batch{Source: source, seed: random.Uint64()}), 0
			}
			last := &all[len(all)-1]
			last.items, size = append(last.items, next), size+next.tokens()
		}
		for n := first; n < len(all); n++ {
			all[n].when = cmp.Or(source.Until, 1) * (float64(n-first) + random.Float64()) / float64(len(all)-first)
		}
	}
	slices.SortStableFunc(all, func(a, b batch) int { return cmp.Compare(a.when, b.when) })
	return all
}
