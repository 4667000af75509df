package simd

import "math"

// Activations within ±1 are stored in seven bits, as quantZero + quantSteps*x.
// With eight, AVX2's 16-bit sums of two products could saturate.
const (
	quantZero  = 64
	quantSteps = 63
)

// Quantize stores x, whose values lie within ±1, as the input of an Int8Matrix.
func Quantize(dst []uint8, x []float32) {
	need(len(dst), len(x))
	n := blocks(len(x))
	if n > 0 {
		quantizeVec(&dst[0], &x[0], n)
	}
	for i := n; i < len(x); i++ {
		dst[i] = uint8(float32(x[i]*quantSteps) + (quantZero + 0.5))
	}
}

// Panel is the number of columns of an Int8Matrix that are multiplied at once.
const Panel = 96

// Int8Matrix is a matrix of weights rounded to eight bits, with a scale for
// each column. Rows is a multiple of 4 and Cols a multiple of Panel.
type Int8Matrix struct {
	Rows, Cols int
	// Weights holds panel after panel. Within one, each four rows are stored
	// column by column, which is the order that dot-product instructions read.
	Weights []int8
	Scale   []float32
	Start   []int32 // takes the inputs' zero point out of each column's sum
}

// NewInt8Matrix returns a matrix of zeros.
func NewInt8Matrix(rows, cols int) Int8Matrix {
	return Int8Matrix{rows, cols, Aligned[int8](rows * cols), Aligned[float32](cols), Aligned[int32](cols)}
}

// Set rounds m, which has no more rows or columns than q, into q.
func (q *Int8Matrix) Set(m Matrix) {
	for j := range m.Cols {
		top := float32(1e-12)
		for k := range m.Rows {
			top = max(top, m.Data[k*m.Stride+j], -m.Data[k*m.Stride+j])
		}
		q.Scale[j], q.Start[j] = top/127/quantSteps, 0
		for k := range m.Rows {
			w := int8(math.Round(float64(m.Data[k*m.Stride+j] / top * 127)))
			q.Weights[(j/Panel*q.Rows+k&^3)*Panel+j%Panel*4+k%4] = w
			q.Start[j] -= quantZero * int32(w)
		}
	}
}

// Mul sets c to a·q + add, where row i of a is quantized at a[i*aRow:] and
// row i of add lies at add[i*addRow:]. So an addRow of 0 adds a bias, and add
// may be c's own data.
func (q *Int8Matrix) Mul(c *Matrix, a []uint8, aRow int, add []float32, addRow int) {
	if c.Rows == 0 {
		return
	}
	if q.Rows <= 0 || q.Rows%4 != 0 || q.Cols%Panel != 0 || aRow < 0 || addRow < 0 {
		panic("simd: an 8-bit matrix has a shape that cannot be multiplied")
	}
	c.check(c.Rows, q.Cols)
	need(len(a), (c.Rows-1)*aRow+q.Rows)
	need(len(add), (c.Rows-1)*addRow+q.Cols)
	need(len(q.Weights), q.Rows*q.Cols)
	need(min(len(q.Scale), len(q.Start)), q.Cols)
	for j := 0; j < q.Cols; j += Panel {
		if level == plain {
			for i := range c.Rows {
				q.mulPanel(c.Row(i), a[i*aRow:], add[i*addRow:], j)
			}
			continue
		}
		for i := 0; i < c.Rows; i += 4 {
			int8TileVec(&c.Data[i*c.Stride+j], &add[i*addRow+j], &a[i*aRow], &q.Weights[j*q.Rows], &q.Start[j], &q.Scale[j],
				min(4, c.Rows-i), q.Rows, c.Stride, addRow, aRow)
		}
	}
}

// mulPanel is Mul for one row and the panel that begins at a column.
func (q *Int8Matrix) mulPanel(c []float32, a []uint8, add []float32, column int) {
	sums := [Panel]int32(q.Start[column:])
	for k := 0; k < q.Rows; k += 4 {
		w := (*[4 * Panel]int8)(q.Weights[column*q.Rows+k*Panel:])
		a0, a1, a2, a3 := int32(a[k]), int32(a[k+1]), int32(a[k+2]), int32(a[k+3])
		for j := range sums {
			sums[j] += a0*int32(w[4*j]) + a1*int32(w[4*j+1]) + a2*int32(w[4*j+2]) + a3*int32(w[4*j+3])
		}
	}
	for j, sum := range sums {
		c[column+j] = float32(sum)*q.Scale[column+j] + add[column+j]
	}
}

// Dequantize restores what Quantize stored, as far as its rounding allows.
func Dequantize(dst []float32, x []uint8) {
	for i := range dst {
		dst[i] = float32(int(x[i])-quantZero) / quantSteps
	}
}
