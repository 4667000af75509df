package bert

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/simd"
)

// Reader runs an encoder, and holds the memory for it. Each goroutine needs its own.
type Reader struct {
	q *Quantized
	attention
	result             simd.Matrix
	qkv, inner, change simd.Matrix
	bytes              simd.ByteRows
	spread             []float32
}

// NewReader returns a Reader, whose memory grows as it is needed.
func (q *Quantized) NewReader() *Reader {
	return &Reader{q: q, attention: attention{heads: q.Heads, width: q.Width}, spread: simd.Aligned[float32](max(q.Width, q.Inner))}
}

// Short sequences go through the layers together, up to groupTokens, so that they share the cost of fetching
// the weights. Outside attention, chunkTokens go at a time, so that their vectors stay in the cache.
const groupTokens, chunkTokens = 128, 48

// Encode returns the last layer's vector for each token, valid until the next call.
// A sequence's vectors do not depend on the other sequences.
func (r *Reader) Encode(in Input) simd.Matrix {
	r.result.Resize(len(in.Pieces), r.q.Width)
	for start, ends := 0, in.Ends; len(ends) > 0; {
		count := 1
		for count < len(ends) && ends[count]-start <= groupTokens {
			count++
		}
		r.encodeGroup(in, start, ends[:count])
		start, ends = ends[count-1], ends[count:]
	}
	return r.result
}

// encodeGroup encodes the sequences that lie from start to the last of ends.
func (r *Reader) encodeGroup(in Input, start int, ends []int) {
	x, first := r.result.Slice(start, ends[len(ends)-1]-start), start
	for _, end := range ends {
		for i := first; i < end; i++ {
			r.q.embed(r.result.Row(i), in.Pieces[i], in.Kinds[i], i-first)
		}
		first = end
	}
	r.qkv.Resize(x.Rows, 3*x.Cols)
	for i := range r.q.stack {
		l := &r.q.stack[i]
		inChunks(x.Rows, func(row, rows int) { r.apply(&l.qkv, r.qkv.Slice(row, rows), x.Slice(row, rows), nil) })
		first = start
		for _, end := range ends {
			r.attend(r.qkv.Slice(first-start, end-first))
			first = end
		}
		mixed := r.qkv.Columns(0, x.Cols)
		inChunks(x.Rows, func(row, rows int) { r.finishLayer(l, x.Slice(row, rows), mixed.Slice(row, rows)) })
	}
}

// inChunks visits rows in chunks. The last takes in what would be too few to be worth fetching the weights for.
func inChunks(rows int, visit func(row, rows int)) {
	for row, count := 0, chunkTokens; row < rows; row += count {
		if rows-row < chunkTokens*3/2 {
			count = rows - row
		}
		visit(row, count)
	}
}

func (q *Quantized) embed(x []float32, piece, kind int32, place int) {
	row := func(table []float32, i int) []float32 { return slices.Clip(table)[i*q.Width:][:q.Width] }
	copy(x, row(q.places, place))
	q.addPiece(x, piece)
	simd.AddNorm(x, row(q.kinds, int(kind)), q.norm.Gain, q.norm.Bias, q.Epsilon)
}

// finishLayer takes x through the rest of a layer, given what its heads gathered.
func (r *Reader) finishLayer(l *byteLayer, x, mixed simd.Matrix) {
	r.change.Resize(x.Rows, x.Cols)
	r.inner.Resize(x.Rows, r.q.Inner)
	r.apply(&l.mix, r.change, mixed, nil)
	r.addChange(x, l.mixNorm)
	r.apply(&l.up, r.inner, x, nil)
	r.apply(&l.down, r.change, r.inner, simd.NearGELU)
	r.addChange(x, l.downNorm)
}

func (r *Reader) addChange(x simd.Matrix, n Norm) {
	for i := range x.Rows {
		simd.AddNorm(x.Row(i), r.change.Row(i), n.Gain, n.Bias, r.q.Epsilon)
	}
}

// apply sets y to l of x. If there is an activation, it first changes each row of x, while that is in the cache.
func (r *Reader) apply(l *byteLinear, y, x simd.Matrix, activation func([]float32)) {
	r.bytes.Resize(x.Rows, x.Cols)
	for i := range x.Rows {
		if activation != nil {
			activation(x.Row(i))
		}
		simd.Spread(r.spread[:x.Cols], x.Row(i), l.balance)
		r.bytes.Round(i, r.spread)
	}
	l.w.Mul(y, r.bytes, l.bias)
}
