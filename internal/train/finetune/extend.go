package finetune

import (
	"context"
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/nlp"
)

// Relation is one that a model is to find besides its own.
type Relation struct {
	Description string // May be empty.
	OneWay      bool   // A fact speaks against its reverse.
	// Fits reports whether it can hold between two mentions of an example.
	Fits func(p *mention.Discourse, subject, object int32) bool
}

// Extension learns further relations from descriptions and examples. It changes nothing that the model has:
// each relation is a new column over the same vectors of pairs. So it takes a second, and the model keeps all that it knew.
type Extension struct {
	Reading
	Model     *neural.Model
	Relations []Relation // Texts number them by their place here.
	Texts     []*Text

	leads []int // For each relation, how far its facts across sentences exceed their usual share.
}

const (
	// A description alone is too sure of itself, and finds too little, as users mean more by it than its plainest wording.
	aloneSlope, aloneShift = 0.6, 1
	// Examples show that further meaning, so beside them it counts for less.
	priorSlope, priorShift = 0.4, -0.5
	// The regression draws each weight toward the description's by ridge, and the bias by less.
	ridge, biasRidge = 15, 0.1
	// An example was written to show one fact, so its other pairs are seldom sure to be false.
	silentWeight = 0.05
	fitSteps     = 200
)

// cases are the pairs of the examples.
type cases struct {
	vectors []float32   // A row for each, which ends in a 1 for the bias.
	weights []float32   // For each and each relation: how much it says that it has no label.
	bags    [][][]int32 // For each relation and each of its facts: the rows of its pairs.
}

var caseWidth = nn.Padded(neural.PairWidth + 1)

// Columns returns the weights of each relation as a column, with the bias in the last row.
func (e *Extension) Columns(ctx context.Context, parser *nlp.Parser) (simd.Matrix, error) {
	reader, width := e.Model.NewReader(), nn.Padded(len(e.Relations))
	e.leads = make([]int, len(e.Relations))
	all := cases{bags: make([][][]int32, len(e.Relations))}
	for _, t := range e.Texts {
		if err := ctx.Err(); err != nil {
			return simd.Matrix{}, err
		}
		x := e.prepare(t, t.Text, parser)
		reader.Encode(x.page)
		e.addCases(&all, x, reader, width)
	}
	columns := all.fit(e.described(reader, &all, width))
	return columns.Slice(0, neural.PairWidth+1), nil
}

// described returns the columns as the descriptions give them.
func (e *Extension) described(reader *neural.Reader, all *cases, width int) simd.Matrix {
	columns := simd.NewMatrix(caseWidth, width)
	for c, r := range e.Relations {
		columns.Row(neural.PairWidth)[c] = neural.Prior
		if r.Description == "" {
			continue
		}
		slope, shift := float32(aloneSlope), float32(aloneShift)
		if all.bags[c] != nil {
			slope, shift = priorSlope, priorShift
		}
		for i, weight := range reader.Describe(r.Description) {
			columns.Row(i)[c] = weight * slope
		}
		columns.Row(neural.PairWidth)[c] += shift
	}
	return columns
}

const oneApartIn = 4

// Local reports, after Columns, whether a relation's examples nearly all have both sides in one sentence.
func (e *Extension) Local(relation int) bool { return e.leads[relation] <= 0 }

func (e *Extension) addCases(all *cases, x *example, reader *neural.Reader, width int) {
	rows := make([][]int32, len(x.bags))
	reader.EachPair(func(pairs []neural.Pair, vectors simd.Matrix) {
		for i := range vectors.Rows {
			subject, object := neural.Sides(pairs, i)
			weights, used := make([]float32, width), false
			for c, r := range e.Relations {
				if r.Fits(x.page, subject, object) {
					weights[c] = silentWeight
				}
				if weights[c] > 0 && slices.Contains(x.Checked, int32(c)) {
					weights[c] = 1 - x.Doubt
				}
			}
			for k := range x.bags {
				if b := &x.bags[k]; e.Relations[b.Property].OneWay && !b.False && b.has(object, subject) && weights[b.Property] > 0 {
					weights[b.Property] = 1
				}
			}
			for k := range x.bags {
				b := &x.bags[k]
				if !b.has(subject, object) {
					continue
				}
				weights[b.Property] = boost.Flag(b.False)
				if !b.False && (!b.together || x.together(subject, object)) {
					rows[k], used = append(rows[k], int32(len(all.weights)/width)), true
				}
			}
			if used || slices.Max(weights) > 0 {
				all.vectors = append(append(append(all.vectors, vectors.Row(i)...), 1), make([]float32, caseWidth-neural.PairWidth-1)...)
				all.weights = append(all.weights, weights...)
			}
		}
	})
	for k, b := range x.bags {
		if rows[k] != nil {
			e.leads[b.Property] += oneApartIn*int(boost.Flag(!b.together)) - 1
			all.bags[b.Property] = append(all.bags[b.Property], rows[k])
		}
	}
}

// fit is a logistic regression for each relation that has examples, which is drawn toward what its description says.
func (c *cases) fit(prior simd.Matrix) simd.Matrix {
	count, cells := len(c.vectors)/caseWidth, len(prior.Data)
	columns, gradient := simd.NewMatrix(prior.Rows, prior.Cols), simd.NewMatrix(prior.Rows, prior.Cols)
	copy(columns.Data, prior.Data)
	vectors, scores, errors := simd.View(c.vectors, count, caseWidth), simd.NewMatrix(count, prior.Cols), simd.NewMatrix(count, prior.Cols)
	mean, square := make([]float32, cells), make([]float32, cells)
	for step := 1; step <= fitSteps && count > 0; step++ {
		clear(scores.Data)
		simd.MatMul(scores, vectors, columns)
		copy(errors.Data, scores.Data)
		simd.Sigmoid(errors.Data)
		simd.Mul(errors.Data, c.weights)
		for relation, bags := range c.bags {
			for _, rows := range bags {
				raise(errors, scores, rows, relation)
			}
		}
		copy(gradient.Data, columns.Data)
		simd.Axpy(gradient.Data, -1, prior.Data)
		simd.Scale(gradient.Data, ridge)
		simd.Scale(gradient.Row(neural.PairWidth), biasRidge)
		simd.MatMulTA(gradient, vectors, errors)
		rate := 0.05 * float32(fitSteps+1-step) / fitSteps
		simd.Adam(columns.Data, gradient.Data, mean, square, simd.AdamStep{Rate: rate, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-6}.Corrected(step))
	}
	return columns
}

// raise adds the gradient that raises the odds that any of some rows has a column's property, which are the sum of theirs. It returns the loss.
func raise(errors, scores simd.Matrix, rows []int32, column int) float64 {
	var odds float64
	for _, row := range rows {
		odds += math.Exp(float64(scores.Row(int(row))[column]))
	}
	for _, row := range rows {
		errors.Row(int(row))[column] -= float32(math.Exp(float64(scores.Row(int(row))[column])) / odds / (1 + odds))
	}
	return math.Log1p(1 / odds)
}
