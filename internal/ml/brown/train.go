package brown

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// MaxClusters bounds Options.Clusters, because building the tree takes cubic time.
const MaxClusters = 5000

// Options say which words to cluster, and how finely.
type Options struct {
	Clusters int // At most; there are never more clusters than words.
	Words    int // Only so many of the most frequent words are kept.
	MinCount int64
	Progress func(done, total int64) // May be nil.
}

// Check refuses sizes that cannot be met, so that a caller can fail before it counts anything.
func (o Options) Check() error {
	if o.Clusters < 2 || o.Clusters > MaxClusters || o.Words < 2 {
		return fmt.Errorf("ask for 2 to %d clusters, over at least 2 words", MaxClusters)
	}
	return nil
}

const passes = 8

// Train clusters the counted words, and returns them in order of path, then of frequency.
//
// It maximises Brown's objective, the likelihood of a class bigram model. Brown's own
// algorithm pays clusters² for every word, so the flat classes come from the exchange
// algorithm of Kneser and Ney instead, and only those are merged greedily into the tree.
func Train(ctx context.Context, counts *Counts, o Options) ([]Word, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	g := counts.graph(o.Words, o.MinCount)
	if len(g.words) < 2 {
		return nil, fmt.Errorf("fewer than two words occur %d times; give more text, or lower the minimum count", o.MinCount)
	}
	e := newExchange(g, min(o.Clusters, len(g.words)))
	for pass := range passes {
		moved, err := e.pass(ctx)
		if err != nil {
			return nil, err
		}
		if o.Progress != nil {
			o.Progress(int64(pass+1), passes+1)
		}
		if moved == 0 {
			break
		}
	}
	paths, err := e.tree(ctx)
	if err != nil {
		return nil, err
	}
	for i := range g.words {
		g.words[i].Path = paths[e.class[i]]
	}
	slices.SortStableFunc(g.words, func(a, b Word) int { return cmp.Compare(a.Path.String(), b.Path.String()) })
	return g.words, nil
}

// classes holds the bigram counts between k classes and the two fixed ones that follow them.
// The log-likelihood is the sum of n log n over the pairs, less twice that over the sizes.
type classes struct {
	k             int
	after, before [][]int64 // after[a][b] == before[b][a] counts b following a.
	size          []int64
	nLogNs        []float64
}

func newClasses(k int) classes {
	c := classes{k: k, size: make([]int64, k+2), nLogNs: make([]float64, 1<<16)}
	for range k + 2 {
		c.after, c.before = append(c.after, make([]int64, k+2)), append(c.before, make([]int64, k+2))
	}
	for n := 1; n < len(c.nLogNs); n++ {
		c.nLogNs[n] = nLogN(int64(n))
	}
	return c
}

//go:noinline
func nLogN(n int64) float64 { return float64(n) * math.Log(float64(n)) }

func (c *classes) nLogN(n int64) float64 {
	if uint64(n) < uint64(len(c.nLogNs)) {
		return c.nLogNs[n]
	}
	return nLogN(n)
}

// pooled is the gain in n log n from adding two counts together.
func (c *classes) pooled(a, b int64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return c.nLogN(a+b) - c.nLogN(a) - c.nLogN(b)
}

func (c *classes) add(a, b int, n int64) {
	c.after[a][b] += n
	c.before[b][a] += n
}
