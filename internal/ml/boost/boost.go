// Package boost learns boosted trees that correct a first guess at the log-odds of a yes-or-no outcome.
//
// The trees are oblivious: every node at one depth asks the same question. Such a tree is
// a few comparisons and one table look-up with no branch, and it resists overfitting.
// With few rows the leaves stay near zero, and the first guess stands.
package boost

import (
	"context"
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/stream/parallel"
)

const (
	depth = simd.TreeDepth
	bins  = 32
	ridge = 8 // Pulls each leaf toward zero, as so many rows of full uncertainty would.
	rate  = 0.15
)

// Trees is a trained model. With no trees it returns the first guess.
type Trees []simd.Tree

// Row is one case to learn from. Features[0] is the first guess.
type Row struct {
	Features []float32
	Right    bool
	Weight   float32
}

// Score returns the log-odds for a row's features.
func (trees Trees) Score(features []float32) float32 {
	sum := [1]float32{features[0]}
	simd.AddTrees(sum[:], features, trees)
	return sum[0]
}

// Batch gathers rows, which are scored many times faster together. Its zero value is empty.
type Batch struct {
	columns, scores []float32
	rows            int
}

// Reset makes room for some rows of so many features.
func (b *Batch) Reset(rows, features int) {
	padded := (rows + 15) &^ 15
	b.columns, b.scores, b.rows = slices.Grow(b.columns[:0], padded*features)[:padded*features], slices.Grow(b.scores[:0], padded)[:padded], 0
}

// Add adds the features of a row.
func (b *Batch) Add(features []float32) {
	for f, value := range features {
		b.columns[f*len(b.scores)+b.rows] = value
	}
	b.rows++
}

// Scores returns the log-odds of each row, which are valid until the next Reset.
func (b *Batch) Scores(trees Trees) []float32 {
	copy(b.scores, b.columns)
	simd.AddTrees(b.scores, b.columns, trees)
	return b.scores[:b.rows]
}

// Mean returns a model whose score is the mean of two others', which have as many trees. Their trees alternate.
func Mean(a, b Trees) Trees {
	var mean Trees
	for i := range a {
		for _, t := range [...]simd.Tree{a[i], b[i]} {
			for leaf := range t.Leaves {
				t.Leaves[leaf] /= 2
			}
			mean = append(mean, t)
		}
	}
	return mean
}

// Fits reports whether the trees read no feature past the first n.
func (trees Trees) Fits(n int) bool {
	return !slices.ContainsFunc(trees, func(t simd.Tree) bool { return int(slices.Max(t.Features[:])) >= n })
}

// Rename makes trees that were trained on features with the old names read those with the new ones. It fails if one is missing.
func (trees Trees) Rename(old, names []string) bool {
	places := make([]int, len(old))
	for i, name := range old {
		places[i] = slices.Index(names, name)
	}
	for t := range trees {
		for d, f := range trees[t].Features {
			if int(f) >= len(old) || places[f] < 0 {
				return false
			}
			trees[t].Features[d] = uint8(places[f])
		}
	}
	return true
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }

// Logit turns a probability into log-odds, within about ±14.
func Logit(p float32) float32 {
	return float32(math.Log((float64(p) + 1e-6) / (1 - float64(p) + 1e-6)))
}

// LogCount returns the logarithm of one more than a count, as a feature.
func LogCount[T int | int32 | uint32](n T) float32 {
	if uint(n) < uint(len(smallLogs)) {
		return smallLogs[n]
	}
	return float32(math.Log(float64(n + 1)))
}

var smallLogs = func() (logs [512]float32) {
	for n := range logs {
		logs[n] = float32(math.Log(float64(n + 1)))
	}
	return logs
}()

// Flag returns 1 or 0, as a feature.
func Flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// column is one feature, cut into bins.
type column struct {
	thresholds []float32
	bin        []uint8
}

// moment is the first and second derivative of the loss, for a row or a sum of rows.
type moment struct{ slope, curve float32 }

// Train learns n trees.
func Train(ctx context.Context, rows []Row, n, threads int) (Trees, error) {
	if len(rows) == 0 {
		return make(Trees, n), nil
	}
	columns := make([]column, len(rows[0].Features))
	parallel.For(threads, len(columns), func(_, f int) { columns[f] = cut(rows, f) })
	scores, moments, leaves := make([]float32, len(rows)), make([]moment, len(rows)), make([]uint8, len(rows))
	for i, r := range rows {
		scores[i] = r.Features[0]
	}
	trees := make(Trees, n)
	for t := range trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, r := range rows {
			p := Sigmoid(scores[i])
			moments[i] = moment{r.Weight * p, r.Weight * p * (1 - p)}
			if r.Right {
				moments[i].slope -= r.Weight
			}
		}
		clear(leaves)
		grow(&trees[t], columns, moments, leaves, t, threads)
		for i, leaf := range leaves {
			scores[i] += trees[t].Leaves[leaf]
		}
	}
	return trees, nil
}

// cut bins a feature at the quantiles of a sample of the rows.
func cut(rows []Row, feature int) column {
	var values []float32
	for i := 0; i < len(rows); i += 1 + len(rows)/8192 {
		values = append(values, rows[i].Features[feature])
	}
	slices.Sort(values)
	c := column{bin: make([]uint8, len(rows))}
	if distinct := slices.Compact(slices.Clone(values)); len(distinct) < bins {
		c.thresholds = distinct
	} else {
		for b := 1; b < bins; b++ {
			c.thresholds = append(c.thresholds, values[b*len(values)/bins])
		}
		c.thresholds = slices.Compact(c.thresholds)
	}
	for i, r := range rows {
		b, _ := slices.BinarySearch(c.thresholds, r.Features[feature])
		c.bin[i] = uint8(b)
	}
	return c
}

type split struct {
	gain float32
	bin  int
}

// grow chooses the tree's questions one depth at a time, and leaves each row's leaf in leaves.
func grow(t *simd.Tree, columns []column, moments []moment, leaves []uint8, turn, threads int) {
	splits := make([]split, len(columns))
	for d := range depth {
		parallel.For(min(parallel.Threads(threads), 1+len(moments)/4096), len(columns), func(_, f int) {
			// Each question sees a changing third of the features, which is faster and varies the trees.
			splits[f] = split{}
			if f == 0 || (uint32(f+len(columns)*(d+depth*turn))*0x9e3779b1)>>16%3 == 0 {
				splits[f] = columns[f].bestSplit(moments, leaves, 1<<d)
			}
		})
		best := 0
		for f, s := range splits {
			if s.gain > splits[best].gain {
				best = f
			}
		}
		t.Features[d], t.Thresholds[d] = uint8(best), columns[best].thresholds[splits[best].bin]
		for i, b := range columns[best].bin {
			leaves[i] = leaves[i]<<1 | uint8(uint32(splits[best].bin-int(b))>>31)
		}
	}
	var sums [1 << depth]moment
	for i, m := range moments {
		sums[leaves[i]].add(m)
	}
	for leaf, m := range sums {
		t.Leaves[leaf] = -rate * m.slope / (m.curve + ridge)
	}
}

func (m *moment) add(other moment) { m.slope, m.curve = m.slope+other.slope, m.curve+other.curve }

func (m moment) gain() float32 { return m.slope * m.slope / (m.curve + ridge) }

func (c *column) bestSplit(moments []moment, leaves []uint8, nodes int) split {
	var sums [1 << (depth - 1)][bins]moment
	for i, m := range moments {
		sums[leaves[i]%(1<<(depth-1))][c.bin[i]%bins].add(m)
	}
	var gains [bins]float32
	for _, node := range sums[:nodes] {
		var all, below moment
		for _, m := range node {
			all.add(m)
		}
		for b, m := range node {
			below.add(m)
			gains[b] += below.gain() + moment{all.slope - below.slope, max(0, all.curve-below.curve)}.gain()
		}
	}
	var best split
	for b, gain := range gains[:len(c.thresholds)] {
		if gain > best.gain {
			best = split{gain, b}
		}
	}
	return best
}
