package simd

import "unsafe"

// Matrix is a view of floats in row order. Row i begins at Data[i*Stride].
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return View(Aligned[float32](rows*cols), rows, cols) }

// View returns the start of data as a matrix with no gaps between its rows.
func View(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// Aligned returns n zeros that begin on a cache line, where vector loads are fastest.
func Aligned[T int8 | uint8 | int32 | float32](n int) []T {
	return align(make([]T, n+cacheLine))[:n:n]
}

const cacheLine = 64

func align[T any](s []T) []T {
	return s[-uintptr(unsafe.Pointer(&s[0]))%cacheLine/unsafe.Sizeof(s[0]):]
}

// Resize gives m this shape, with no gaps, reusing its memory where it can.
// The values are left undefined.
func (m *Matrix) Resize(rows, cols int) {
	if cap(m.Data) < rows*cols {
		m.Data = Aligned[float32](rows * cols * 5 / 4)
	}
	*m = View(m.Data, rows, cols)
}

// Row returns row i.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice returns a view of count rows, from row first on.
func (m *Matrix) Slice(first, count int) Matrix {
	return Matrix{Data: m.Data[min(first*m.Stride, len(m.Data)):], Rows: count, Cols: m.Cols, Stride: m.Stride}
}

// Columns returns a view of count columns, from column first on.
func (m *Matrix) Columns(first, count int) Matrix {
	return Matrix{Data: m.Data[min(first, len(m.Data)):], Rows: m.Rows, Cols: count, Stride: m.Stride}
}

// check panics unless m has this shape and lies within its data.
func (m *Matrix) check(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || m.Stride < 0 {
		panic("simd: the shapes of the matrices do not agree")
	}
	if rows > 0 && cols > 0 {
		need(len(m.Data), (rows-1)*m.Stride+cols)
	}
}

// Transpose sets dst to the transpose of m.
func Transpose(dst, m Matrix) {
	dst.check(m.Cols, m.Rows)
	m.check(m.Rows, m.Cols)
	i := 0
	for ; hasTranspose() && m.Cols > 0 && m.Cols%8 == 0 && i+8 <= m.Rows; i += 8 {
		transposeVec(&dst.Data[i], &m.Data[i*m.Stride], m.Cols, dst.Stride, m.Stride)
	}
	for ; i+4 <= m.Rows; i += 4 {
		r0 := m.Row(i)
		r1, r2, r3 := m.Row(i + 1)[:len(r0)], m.Row(i + 2)[:len(r0)], m.Row(i + 3)[:len(r0)]
		for j := range r0 {
			out := (*[4]float32)(dst.Data[j*dst.Stride+i:])
			out[0], out[1], out[2], out[3] = r0[j], r1[j], r2[j], r3[j]
		}
	}
	for ; i < m.Rows; i++ {
		for j, v := range m.Row(i) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}

// MatVec adds m·x to dst.
func MatVec(dst []float32, m Matrix, x []float32) {
	for i := range m.Rows {
		dst[i] += Dot(m.Row(i), x)
	}
}

// VecMat adds x·m to dst. It is faster than MatVec.
func VecMat(dst, x []float32, m Matrix) { MatMul(View(dst, 1, m.Cols), View(x, 1, m.Rows), m) }

// MatMul adds a·b to c. A row of the result does not depend on the other rows
// of a. For a·bᵀ, Transpose b first.
func MatMul(c, a, b Matrix) {
	a.check(c.Rows, b.Rows)
	multiply(&c, &b, a.Data, a.Stride, 1)
}

// MatMulTA adds aᵀ·b to c.
func MatMulTA(c, a, b Matrix) {
	a.check(b.Rows, c.Rows)
	multiply(&c, &b, a.Data, 1, a.Stride)
}

// The shape of the part of b that is kept in the first-level cache, and the
// rows of c that are summed in registers at once.
const (
	stripDepth = 128
	stripWidth = 64
	tileRows   = 6
)

// multiply adds a·b to c, where a[i*aRow+k*aColumn] is row i, column k of a.
func multiply(c, b *Matrix, a []float32, aRow, aColumn int) {
	c.check(c.Rows, b.Cols)
	b.check(b.Rows, c.Cols)
	if c.Rows == 0 || b.Rows == 0 {
		return
	}
	n := blocks(c.Cols)
	if c.Rows > 8*tileRows && n > 0 {
		multiplyPacked(c, b, a, aRow, aColumn, n)
	} else {
		for j := 0; j < n; j += tileWidth(n - j) {
			multiplyStrip(c, j, tileWidth(n-j), b.Data[j:], b.Stride, b.Rows, a, aRow, aColumn)
		}
	}
	for i := 0; i < c.Rows && n < c.Cols; i++ {
		out := c.Row(i)[n:]
		for k := range b.Rows {
			x := a[i*aRow+k*aColumn]
			for j, w := range b.Row(k)[n:][:len(out)] {
				out[j] += x * w
			}
		}
	}
}

// multiplyPacked copies each strip of b to one place first, which pays when many rows use it.
func multiplyPacked(c, b *Matrix, a []float32, aRow, aColumn, n int) {
	var space [stripDepth*stripWidth + cacheLine]float32
	strip := align(space[:])
	for k := 0; k < b.Rows; k += stripDepth {
		depth := min(stripDepth, b.Rows-k)
		for j := 0; j < n; j += tileWidth(n - j) {
			width := tileWidth(n - j)
			for d := range depth {
				copy(strip[d*width:][:width], b.Data[(k+d)*b.Stride+j:])
			}
			multiplyStrip(c, j, width, strip, width, depth, a[k*aColumn:], aRow, aColumn)
		}
	}
}

func multiplyStrip(c *Matrix, column, width int, strip []float32, stripRow, depth int, a []float32, aRow, aColumn int) {
	for i := 0; i < c.Rows; i += tileRows {
		floatTileVec(&c.Data[i*c.Stride+column], &a[i*aRow], &strip[0],
			min(tileRows, c.Rows-i), width, depth, c.Stride, aRow, aColumn, stripRow)
	}
}

func tileWidth(left int) int {
	if level == wide {
		return min(left, stripWidth)
	}
	return block
}
