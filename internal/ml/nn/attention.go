package nn

import "github.com/factmill/factmill/internal/ml/simd"

// Padded rounds a number of columns up to what the kernels take whole.
func Padded(n int) int { return (n + 15) &^ 15 }

// Zeros gives m a shape, and clears it.
func Zeros(m *simd.Matrix, rows, cols int) simd.Matrix {
	m.Resize(rows, cols)
	clear(m.Data)
	return *m
}

// Turned returns the transpose of m in scratch, with columns of zeros up to a Padded number.
func Turned(scratch *simd.Matrix, m simd.Matrix) simd.Matrix {
	turned := Zeros(scratch, m.Cols, Padded(m.Rows))
	simd.Transpose(turned.Columns(0, m.Rows), m)
	return turned
}

// SoftmaxRows turns the first n scores of each row into probabilities, and gives next to none to the padding after them.
func SoftmaxRows(scores simd.Matrix, n int) {
	for i := range scores.Rows {
		row := scores.Row(i)
		for j := n; j < len(row); j++ {
			row[j] = Excluded
		}
		simd.Softmax(row)
		simd.Shift(row, floor)
	}
}

// floor keeps products of probabilities clear of subnormal numbers, which are slow.
const floor = 1e-12
