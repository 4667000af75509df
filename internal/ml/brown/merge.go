package brown

import (
	"context"
	"math"
	"slices"
)

// tree merges the pair of classes that loses least likelihood until one is left, and
// returns the path of each class. It uses up the counts.
func (c *classes) tree(ctx context.Context) ([]Path, error) {
	live, loss := make([]int, c.k), make([][]float64, c.k) // loss[a][b] is kept for b < a.
	for a := range live {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		live[a], loss[a] = a, make([]float64, a)
		for b := range a {
			loss[a][b] = c.loss(a, b)
		}
	}
	var merges [][2]int
	for len(live) > 1 {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		gone, kept := cheapest(live, loss)
		merges = append(merges, [2]int{kept, gone})
		live = slices.DeleteFunc(live, func(a int) bool { return a == gone })
		c.adjust(loss, live, c.after[kept], c.after[gone])
		c.adjust(loss, live, c.before[kept], c.before[gone])
		c.merge(kept, gone)
		for _, a := range live {
			if a != kept {
				loss[max(a, kept)][min(a, kept)] = c.loss(a, kept)
			}
		}
	}
	paths := make([]Path, c.k)
	paths[0] = 1
	for _, m := range slices.Backward(merges) {
		paths[m[0]], paths[m[1]] = paths[m[0]].turn(0), paths[m[0]].turn(1)
	}
	return paths, nil
}

func cheapest(live []int, loss [][]float64) (high, low int) {
	least := math.Inf(1)
	for i, a := range live {
		for _, b := range live[:i] {
			if loss[a][b] < least {
				least, high, low = loss[a][b], a, b
			}
		}
	}
	return high, low
}

// loss returns the log-likelihood that merging two classes would lose.
func (c *classes) loss(a, b int) float64 {
	afterA, afterB, beforeA, beforeB := c.after[a], c.after[b], c.before[a], c.before[b]
	gain := c.pooled(afterA[a], afterA[b]) + c.pooled(afterB[a], afterB[b]) + c.pooled(afterA[a]+afterA[b], afterB[a]+afterB[b])
	for other := range afterA {
		if other != a && other != b {
			gain += c.pooled(afterA[other], afterB[other]) + c.pooled(beforeA[other], beforeB[other])
		}
	}
	return 2*c.pooled(c.size[a], c.size[b]) - gain
}

// adjust updates every other pair's loss for two rows of counts that are about to become one.
func (c *classes) adjust(loss [][]float64, live []int, x, y []int64) {
	touched := slices.DeleteFunc(slices.Clone(live), func(a int) bool { return x[a]+y[a] == 0 })
	for i, a := range touched {
		for _, b := range touched[:i] {
			loss[a][b] += c.pooled(x[a], x[b]) + c.pooled(y[a], y[b]) - c.pooled(x[a]+y[a], x[b]+y[b])
		}
	}
}

func (c *classes) merge(kept, gone int) {
	for other, n := range c.after[gone] {
		c.add(kept, other, n)
		c.add(gone, other, -n)
	}
	for other, n := range c.before[gone] {
		c.add(other, kept, n)
		c.add(other, gone, -n)
	}
	c.size[kept] += c.size[gone]
	c.size[gone] = 0
}
