// Package multilabel holds what the paper's three learners need to serve many properties
// at once: an example's labels become weighted targets, and probabilities become predictions.
package multilabel

import (
	"errors"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Check refuses a training set that nothing can be learned from.
func Check(examples []classify.Example, s classify.Settings) error {
	if len(examples) == 0 || s.Labels < 1 {
		return errors.New("there are no labelled examples to learn from")
	}
	return nil
}

// Target returns 1 if a label holds and 0 if not, and how much that answer weighs.
func Target(e *classify.Example, label int32) (target, weight float32) {
	switch {
	case slices.Contains(e.Labels, label):
		return 1, 1
	case slices.Contains(e.Known, label):
		return 0, 1
	}
	return 0, 1 - e.Doubt
}

// Errors turns each label's probability into the gradient of its weighted log loss with respect to its logit.
func Errors(e *classify.Example, probabilities []float32) {
	sure := make([]float32, 0, 64)
	for _, label := range e.Known {
		sure = append(sure, probabilities[label])
	}
	for _, label := range e.Labels {
		sure = append(sure, probabilities[label]-1)
	}
	simd.Scale(probabilities, 1-e.Doubt)
	for i, label := range e.Known {
		probabilities[label] = sure[i]
	}
	for i, label := range e.Labels {
		probabilities[label] = sure[len(e.Known)+i]
	}
}

// Output is a copy of an output layer, turned so that one product gives the logits of hundreds of labels.
type Output struct {
	columns simd.Matrix // Padded to whole vectors.
	logits  []float32
}

// NewOutput copies a layer that has a row for each logit.
func NewOutput(rows simd.Matrix) *Output {
	padded := (rows.Rows + 15) / 16 * 16
	o := &Output{simd.NewMatrix(rows.Cols, padded), simd.Aligned[float32](padded)[:rows.Rows]}
	o.Copy(rows)
	return o
}

// Copy brings every row up to date.
func (o *Output) Copy(rows simd.Matrix) { simd.Transpose(o.columns.Columns(0, rows.Rows), rows) }

// CopyRow brings one row up to date.
func (o *Output) CopyRow(i int, row []float32) {
	for j, w := range row {
		o.columns.Data[j*o.columns.Stride+i] = w
	}
}

// Logits returns the layer times x, in memory that the next call reuses.
func (o *Output) Logits(x []float32) []float32 {
	padded := o.logits[:o.columns.Cols]
	clear(padded)
	simd.VecMat(padded, x, o.columns)
	return o.logits
}

// Scorer is a classify.Scorer over a function that gives each label's probability, in memory that it may reuse.
// The support that speaks most for a label is the one that scores highest alone.
type Scorer struct {
	Predict func(*classify.Example) []float32

	alone classify.Example
	best  []float32
}

// Score implements classify.Scorer.
func (s *Scorer) Score(e *classify.Example, floor float32, into []classify.Prediction) []classify.Prediction {
	first := len(into)
	s.best = s.best[:0]
	for label, p := range s.Predict(e) {
		if p >= floor {
			into = append(into, classify.Prediction{Label: int32(label), Probability: p})
			s.best = append(s.best, 0)
		}
	}
	found := into[first:]
	if len(found) == 0 || len(e.Supports) < 2 {
		return into
	}
	s.alone = *e
	for i := range e.Supports {
		s.alone.Supports = e.Supports[i : i+1]
		probabilities := s.Predict(&s.alone)
		for j := range found {
			if p := probabilities[found[j].Label]; p > s.best[j] {
				s.best[j], found[j].Support = p, int32(i)
			}
		}
	}
	return into
}
