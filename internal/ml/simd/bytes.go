package simd

import (
	"math"
	"runtime"
)

// This file multiplies bytes that have a range for each row, as a transformer's activations need.
// Int8Matrix is for those that lie within ±1. Every width here is a positive multiple of 16.

// Range says that a byte u stands for Low + Step*u.
type Range struct{ Low, Step float32 }

// ByteRows is a view of rows rounded to bytes. Row i begins at Data[i*Stride].
type ByteRows struct {
	Data               []uint8
	Ranges             []Range
	Rows, Cols, Stride int
}

// Resize gives b this shape, reusing its memory where it can. The values are left undefined.
func (b *ByteRows) Resize(rows, cols int) {
	*b = ByteRows{resize(b.Data, rows*cols), b.Ranges[:cap(b.Ranges)], rows, cols, cols}
	if len(b.Ranges) < rows {
		b.Ranges = make([]Range, rows*5/4)
	}
}

func resize[T int8 | uint8 | float32](s []T, n int) []T {
	if cap(s) < n {
		s = Aligned[T](n * 5 / 4)
	}
	return s[:n]
}

// Part returns a view of some rows and columns.
func (b *ByteRows) Part(row, rows, column, columns int) ByteRows {
	return ByteRows{b.Data[row*b.Stride+column:], b.Ranges[row:], rows, columns, b.Stride}
}

func (b *ByteRows) check(rows, cols int) {
	if b.Rows != rows || b.Cols != cols || b.Stride < 0 || rows <= 0 {
		panic("simd: the shapes of the matrices do not agree")
	}
	needBlocks(cols)
	need(len(b.Data), (rows-1)*b.Stride+cols)
	need(len(b.Ranges), rows)
}

func needBlocks(n int) {
	if n <= 0 || n%block != 0 {
		panic("simd: a width is not a multiple of 16")
	}
}

// saturates reports whether products are summed in pairs in 16 bits, so that one side must give up a bit.
func saturates() bool { return runtime.GOARCH == "amd64" && level == narrow }

// leastRange keeps a row or column of equal values from dividing by zero.
const leastRange = 1e-20

// Round stores x as row i.
func (b *ByteRows) Round(i int, x []float32) {
	needBlocks(b.Cols)
	need(len(x), b.Cols)
	row, steps := b.Data[i*b.Stride:][:b.Cols], float32(255)
	if saturates() {
		steps = 127
	}
	if level != plain {
		roundVec(&row[0], &x[0], len(row), &b.Ranges[i], steps)
		return
	}
	low, high := x[0], x[0]
	for _, v := range x[:len(row)] {
		low, high = min(low, v), max(high, v)
	}
	width := max(high-low, leastRange)
	b.Ranges[i] = Range{low, width / steps}
	for j := range row {
		row[j] = uint8(nearest((x[j] - low) * (steps / width)))
	}
}

func nearest(x float32) int32 { return int32(math.RoundToEven(float64(x))) }

// Softmax stores the softmax of sharpness times each row of scores, which is positive.
// Only a matrix from SetValues may multiply the result.
func (b *ByteRows) Softmax(scores Matrix, sharpness float32) {
	b.check(scores.Rows, scores.Cols)
	scores.check(b.Rows, b.Cols)
	if level != plain {
		softmaxVec(&b.Data[0], &scores.Data[0], &b.Ranges[0], b.Rows, b.Cols, b.Stride, scores.Stride, sharpness*math.Log2E)
		return
	}
	for i := range b.Rows {
		row := scores.Row(i)
		top, sum := row[ArgMax(row)], int32(0)
		for j, score := range row {
			share := nearest(255 * exp((score-top)*sharpness))
			b.Data[i*b.Stride+j] = uint8(share)
			sum += share
		}
		b.Ranges[i] = Range{0, 1 / float32(sum)}
	}
}

// ByteMatrix is a matrix rounded to signed bytes, with a scale for each column.
type ByteMatrix struct {
	Rows, Cols int
	// Weights holds strips of 16 columns. Within one, each four rows are stored
	// column by column, which is the order that dot-product instructions read.
	Weights    []int8
	Scale, Sum []float32 // Sum is that of a column's bytes.
}

func (q *ByteMatrix) index(row, column int) int {
	return column&^(block-1)*q.Rows + row&^3*block + column%block*4 + row%4
}

// At returns a weight.
func (q *ByteMatrix) At(row, column int) float32 {
	return float32(q.Weights[q.index(row, column)]) * q.Scale[column]
}

// Set rounds m into q, reusing its memory where it can. The result is the same on every processor.
func (q *ByteMatrix) Set(m Matrix) { q.set(m, 127) }

// SetValues is Set for a matrix that multiplies a Softmax, which needs all of its own eight bits.
func (q *ByteMatrix) SetValues(m Matrix) {
	if saturates() {
		q.set(m, 63)
	} else {
		q.Set(m)
	}
}

func (q *ByteMatrix) set(m Matrix, steps float32) {
	needBlocks(m.Rows)
	needBlocks(m.Cols)
	m.check(m.Rows, m.Cols)
	*q = ByteMatrix{m.Rows, m.Cols, resize(q.Weights, m.Rows*m.Cols), resize(q.Scale, m.Cols), resize(q.Sum, m.Cols)}
	if level != plain {
		for j := 0; j < m.Cols; j += block {
			packStripVec(&q.Weights[j*m.Rows], &q.Scale[j], &q.Sum[j], &m.Data[j], m.Rows, m.Stride, steps)
		}
		return
	}
	for j := range m.Cols {
		top, sum := float32(leastRange), int32(0)
		for k := range m.Rows {
			top = max(top, m.Data[k*m.Stride+j], -m.Data[k*m.Stride+j])
		}
		for k := range m.Rows {
			w := nearest(m.Data[k*m.Stride+j] * (steps / top))
			q.Weights[q.index(k, j)] = int8(w)
			sum += w
		}
		q.Scale[j], q.Sum[j] = top/steps, float32(sum)
	}
}

// Mul sets each row of c to that of a·q, plus bias. A row of the result does not depend on the other rows of a.
func (q *ByteMatrix) Mul(c Matrix, a ByteRows, bias []float32) {
	needBlocks(q.Cols)
	a.check(c.Rows, q.Rows)
	c.check(a.Rows, q.Cols)
	need(len(q.Weights), q.Rows*q.Cols)
	need(min(len(q.Scale), len(q.Sum), len(bias)), q.Cols)
	for j, strips := 0, 0; j < q.Cols; j += strips * block {
		strips = stripsAtOnce(q.Cols - j)
		if level == plain {
			q.mulStrip(c, a, bias, j)
			continue
		}
		byteTilesVec(&c.Data[j], &a.Data[0], &a.Ranges[0], &q.Weights[j*q.Rows], &q.Scale[j], &q.Sum[j], &bias[j],
			c.Rows, strips, q.Rows, c.Stride, a.Stride)
	}
}

func stripsAtOnce(columns int) int {
	switch {
	case level != wide || columns < 2*block:
		return 1
	case columns < 4*block:
		return 2
	}
	return 4
}

func (q *ByteMatrix) mulStrip(c Matrix, a ByteRows, bias []float32, column int) {
	for i, r := range a.Ranges[:c.Rows] {
		var sums [block]int32
		for k := 0; k < q.Rows; k += 4 {
			w, u := (*[4 * block]int8)(q.Weights[q.index(k, column):]), (*[4]uint8)(a.Data[i*a.Stride+k:])
			u0, u1, u2, u3 := int32(u[0]), int32(u[1]), int32(u[2]), int32(u[3])
			for j := range sums {
				sums[j] += u0*int32(w[4*j]) + u1*int32(w[4*j+1]) + u2*int32(w[4*j+2]) + u3*int32(w[4*j+3])
			}
		}
		for j, sum := range sums {
			j += column
			c.Data[i*c.Stride+j] = (float32(sum)*r.Step+r.Low*q.Sum[j])*q.Scale[j] + bias[j]
		}
	}
}
