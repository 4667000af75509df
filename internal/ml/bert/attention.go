package bert

import (
	"math"

	"github.com/factmill/factmill/internal/ml/simd"
)

// attention runs the heads of a layer in bytes, and holds the memory for it.
// The kernels take multiples of 16, so zeros pad both a head's width and the number of keys.
type attention struct {
	heads, width     int
	queries, shares  simd.ByteRows
	keys, values     simd.ByteMatrix
	padded, turned   simd.Matrix
	scores, gathered simd.Matrix
	mask, zeros      []float32
}

// queriesAtOnce keeps the scores in the first-level cache.
const queriesAtOnce = 24

func pad(n int) int { return (n + 15) &^ 15 }

// attend replaces the queries of one sequence by what they gather.
func (a *attention) attend(qkv simd.Matrix) {
	tokens, size := qkv.Rows, a.width/a.heads
	if tokens == 0 {
		return
	}
	// A padded head reads past the last query, into keys that it multiplies by zero.
	a.queries.Resize(tokens, pad(a.width-size+pad(size)))
	for i := range tokens {
		a.queries.Round(i, qkv.Row(i))
	}
	a.prepare(tokens, size)
	sharpness := float32(1 / math.Sqrt(float64(size)))
	for column := 0; column < a.width; column += size {
		copyRows(a.padded, qkv.Columns(a.width+column, size))
		simd.Transpose(a.turned, a.padded)
		a.keys.Set(a.turned)
		copyRows(a.padded, qkv.Columns(2*a.width+column, size))
		a.values.SetValues(a.padded)
		head := qkv.Columns(column, size)
		for row := 0; row < tokens; row += queriesAtOnce {
			rows := min(queriesAtOnce, tokens-row)
			a.scores.Resize(rows, pad(tokens))
			a.shares.Resize(rows, pad(tokens))
			a.keys.Mul(a.scores, a.queries.Part(row, rows, column, pad(size)), a.mask)
			a.shares.Softmax(a.scores, sharpness)
			a.gather(head.Slice(row, rows))
		}
	}
}

func (a *attention) prepare(tokens, size int) {
	a.padded.Resize(pad(tokens), pad(size))
	clear(a.padded.Data)
	a.turned.Resize(pad(size), pad(tokens))
	a.zeros = append(a.zeros[:0], make([]float32, pad(size))...)
	a.mask = append(a.mask[:0], make([]float32, tokens)...)
	for len(a.mask) < pad(tokens) {
		a.mask = append(a.mask, -1e30)
	}
}

// gather sets dst to the values, weighed by the shares.
func (a *attention) gather(dst simd.Matrix) {
	if dst.Cols == a.values.Cols {
		a.values.Mul(dst, a.shares, a.zeros)
		return
	}
	a.gathered.Resize(dst.Rows, a.values.Cols)
	a.values.Mul(a.gathered, a.shares, a.zeros)
	copyRows(dst, a.gathered)
}

// copyRows copies src into the corner of dst, as far as its rows fit.
func copyRows(dst, src simd.Matrix) {
	for i := range src.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}
