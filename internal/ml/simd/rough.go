package simd

// Rough multiplies matrices with their values rounded to bfloat16, which is twice as fast, where the processor can.
// Sums stay exact. It holds scratch memory, so it is for one goroutine. A nil Rough never rounds.
type Rough struct {
	a, b Matrix // In cells of two values, which follow one another in the sum.
}

// roughRows is how many rows it takes to pay for rounding the other matrix.
const roughRows = 16

// MatMul adds a·b to c.
func (r *Rough) MatMul(c, a, b Matrix) {
	if r == nil || !hasHalves() || c.Rows < roughRows || c.Cols%block != 0 || a.Cols%block != 0 || a.Cols == 0 {
		MatMul(c, a, b)
		return
	}
	a.check(c.Rows, b.Rows)
	r.a.resizeSkewed(a.Rows, a.Cols/2)
	for i := range a.Rows {
		pairColumnsVec(&r.a.Row(i)[0], &a.Row(i)[0], a.Cols)
	}
	r.multiply(&c, &b, r.a.Stride, 1)
}

// MatMulTA adds aᵀ·b to c.
func (r *Rough) MatMulTA(c, a, b Matrix) {
	if r == nil || !hasHalves() || a.Rows == 0 || c.Rows == 0 || c.Cols%block != 0 || a.Cols%block != 0 {
		MatMulTA(c, a, b)
		return
	}
	a.check(b.Rows, c.Rows)
	r.a.resizeSkewed((a.Rows+1)/2, a.Cols)
	for i := range r.a.Rows {
		pairRows(r.a.Row(i), &a, 2*i, 0)
	}
	r.multiply(&c, &b, 1, r.a.Stride)
}

// resizeSkewed is Resize with a stride that spreads the rows over the whole cache.
func (m *Matrix) resizeSkewed(rows, cols int) {
	m.Resize(rows, (cols+block-1)&^(block-1)|block)
	m.Cols = cols
}

// pairRows fills cells from two rows of m, from a column on. A last row that has no partner gets zeros.
func pairRows(cells []float32, m *Matrix, row, column int) {
	first := m.Row(row)[column:][:len(cells)]
	if row+1 < m.Rows {
		pairRowsVec(&cells[0], &first[0], &m.Row(row + 1)[column], len(cells))
		return
	}
	clear(cells)
	pairRowsVec(&cells[0], &first[0], &cells[0], len(cells))
}

// multiply adds the product of r.a and b to c, where r.a.Data[i*aRow+k*aColumn] is cell k of row i.
func (r *Rough) multiply(c, b *Matrix, aRow, aColumn int) {
	c.check(c.Rows, b.Cols)
	b.check(b.Rows, c.Cols)
	r.b.Resize(stripDepth, stripWidth)
	for k := 0; 2*k < b.Rows; k += stripDepth {
		depth := min(stripDepth, (b.Rows+1)/2-k)
		for j := 0; j < c.Cols; j += tileWidth(c.Cols - j) {
			width := tileWidth(c.Cols - j)
			for d := range depth {
				pairRows(r.b.Data[d*width:][:width], b, 2*(k+d), j)
			}
			for i := 0; i < c.Rows; i += tileRows {
				roughTileVec(&c.Data[i*c.Stride+j], &r.a.Data[i*aRow+k*aColumn], &r.b.Data[0],
					min(tileRows, c.Rows-i), width, depth, c.Stride, aRow, aColumn, width)
			}
		}
	}
}
