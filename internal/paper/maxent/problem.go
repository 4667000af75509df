package maxent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/paper/bag"
)

const (
	precision     = 0.5 // Of the prior. A weight stands for the difference between those of two classes, each of variance 1.
	corrections   = 4
	tolerance     = 1e-5 // Of the loss, relative.
	maxIterations = 500
	negligible    = 1e-3 // Smaller weights are not stored.

	// Hundreds of rare labels cannot each afford every negative. They get a sample, weighted up to stand for all,
	// weigh only the features of their positives and those that minCases of the sample have, and stop sooner.
	negativesPerPositive = 16
	minNegatives         = 4000
	minCases             = 20
	sampledTolerance     = 1e-3
)

// problem is one label's logistic regression, over only the features of its own examples.
type problem struct {
	label     int32
	features  []uint32
	cases     []instance
	tolerance float64
	slopes    []float64 // Scratch.
}

type instance struct {
	rows           []int32
	target, weight float64
}

func newProblem(examples []classify.Example, set *bag.Set, label int32, seed uint64) *problem {
	p := &problem{label: label, tolerance: tolerance}
	var positives, negatives float64
	for i := range examples {
		target, weight := multilabel.Target(&examples[i], label)
		positives += float64(target)
		negatives += float64((1 - target) * weight)
	}
	share := max(negativesPerPositive*positives, minNegatives) / negatives
	random := rand.New(rand.NewPCG(seed, uint64(label)))
	for i := range examples {
		target, weight := multilabel.Target(&examples[i], label)
		chance := 1.0
		if target == 0 {
			chance = min(1, share*float64(weight))
		}
		if weight > 0 && random.Float64() < chance {
			p.cases = append(p.cases, instance{set.Rows[i], float64(target), float64(weight) / chance})
		}
	}
	least := int32(1)
	if share < 1 {
		least, p.tolerance = minCases, sampledTolerance
	}
	p.renumber(set.Features, least)
	return p
}

// renumber turns the cases' rows of the whole set into rows of the problem. A feature needs a positive, or least cases.
func (p *problem) renumber(features []uint32, least int32) {
	counts, size := make([]int32, len(features)), 0
	for _, c := range p.cases {
		for _, row := range c.rows {
			counts[row] = min(counts[row]+1+int32(c.target)*least, least)
		}
		size += len(c.rows)
	}
	numbers, rows := counts, make([]int32, 0, size)
	for row, count := range counts {
		numbers[row] = -1
		if count == least {
			numbers[row], p.features = int32(len(p.features)), append(p.features, features[row])
		}
	}
	for i, c := range p.cases {
		first := len(rows)
		for _, row := range c.rows {
			if numbers[row] >= 0 {
				rows = append(rows, numbers[row])
			}
		}
		p.cases[i].rows = rows[first:]
	}
}

// evaluate returns the negative log posterior and writes its gradient.
func (p *problem) evaluate(w, gradient []float64) float64 {
	floats.ScaleTo(gradient, precision, w)
	loss := floats.Dot(gradient, w) / 2
	// In three passes, so that the slow exponentials do not wait for memory.
	p.slopes = p.slopes[:0]
	for _, c := range p.cases {
		p.slopes = append(p.slopes, sum(w, c.rows))
	}
	for i, c := range p.cases {
		logit := p.slopes[i]
		odds := math.Exp(-math.Abs(logit))
		probability := 1 / (1 + odds)
		if logit < 0 {
			probability *= odds
		}
		loss += c.weight * (max(logit, 0) + math.Log1p(odds) - c.target*logit)
		p.slopes[i] = c.weight * (probability - c.target)
	}
	for i, slope := range p.slopes {
		for _, row := range p.cases[i].rows {
			gradient[row] += slope
		}
	}
	return loss
}

// sum keeps four sums, so that no addition waits for the last.
func sum(w []float64, rows []int32) float64 {
	var a, b, c, d float64
	for ; len(rows) >= 4; rows = rows[4:] {
		a, b, c, d = a+w[rows[0]], b+w[rows[1]], c+w[rows[2]], d+w[rows[3]]
	}
	for _, row := range rows {
		a += w[row]
	}
	return a + b + c + d
}

// solve steps the optimiser itself: optimize.Minimize would work on other goroutines, and ask for the loss and the gradient in two passes.
func (p *problem) solve(ctx context.Context) []weight {
	n := len(p.features)
	if n == 0 {
		return nil
	}
	at := &optimize.Location{X: make([]float64, n), Gradient: make([]float64, n)}
	at.F = p.evaluate(at.X, at.Gradient)
	method := optimize.LinesearchMethod{NextDirectioner: &optimize.LBFGS{Store: corrections}, Linesearcher: &optimize.MoreThuente{}}
	best, loss, iterations := slices.Clone(at.X), at.F, 0
	// An error means that the line search can go no further, which leaves the best point.
	for op, err := method.Init(at); err == nil && ctx.Err() == nil && iterations < maxIterations; op, err = method.Iterate(at) {
		if op != optimize.MajorIteration {
			at.F = p.evaluate(at.X, at.Gradient)
			continue
		}
		copy(best, at.X)
		if loss-at.F <= p.tolerance*loss {
			break
		}
		loss, iterations = at.F, iterations+1
	}
	var weights []weight
	for row, value := range best {
		if math.Abs(value) >= negligible {
			weights = append(weights, weight{p.features[row], p.label, float32(value)})
		}
	}
	return weights
}
