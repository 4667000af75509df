package nn

import "github.com/factmill/factmill/internal/ml/simd"

// RowAdam is Adam for a table of embeddings, of which a batch touches few rows. The others stay as they are.
type RowAdam struct {
	gradient, mean, square simd.Matrix
	touched                []int
	isTouched              []bool
}

// NewRowAdam returns the optimiser of the first so many rows of a table.
func NewRowAdam(rows, cols int) *RowAdam {
	return &RowAdam{
		gradient: simd.NewMatrix(rows, cols), mean: simd.NewMatrix(rows, cols), square: simd.NewMatrix(rows, cols),
		isTouched: make([]bool, rows),
	}
}

// Gradient returns a row's gradient, to be added to.
func (a *RowAdam) Gradient(row int) []float32 {
	if !a.isTouched[row] {
		a.isTouched[row], a.touched = true, append(a.touched, row)
	}
	return a.gradient.Row(row)
}

// Update takes a step on the rows that have a gradient, and clears it.
func (a *RowAdam) Update(table simd.Matrix, step simd.AdamStep) {
	for _, row := range a.touched {
		simd.Adam(table.Row(row), a.gradient.Row(row), a.mean.Row(row), a.square.Row(row), step)
		a.isTouched[row] = false
	}
	a.touched = a.touched[:0]
}
