package neural

import (
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

// gradients are those of a Pairer's matrices of the same names.
type gradients struct {
	mentions, words, pooled, input, weights, vectors simd.Matrix
	pointing                                         [2]simd.Matrix
}

// Backward adds the heads' gradients to g, given d, that of the last Vectors, which it overwrites.
// It returns the gradient of the window's words, which is valid until the next call.
func (r *Pairer) Backward(g nn.Gradients, d simd.Matrix) simd.Matrix {
	b := &r.backward
	nn.Zeros(&b.mentions, r.mentions.Rows, mentionWidth)
	nn.Zeros(&b.words, r.words.Rows, wordWidth)
	simd.Mul(d.Data, r.slope.Data)
	r.eachRow(func(row, subject, object int) {
		simd.Axpy(b.mentions.Row(subject)[atSubject:][:PairWidth], 1, d.Row(row))
		simd.Axpy(b.mentions.Row(object)[atObject:][:PairWidth], 1, d.Row(row))
	})
	r.Pair.BackwardBy(&r.Rough, g, &b.input, r.input, simd.View(d.Data, len(r.pairs), 2*PairWidth))
	var product [productWidth]float32
	for i, x := range r.pairs {
		first, second := r.sides(x)
		sides, row := [2]int{first, second}, b.input.Row(i)
		for role, m := range sides {
			copy(product[:], row[atProduct:])
			simd.Mul(product[:], factor(&r.mentions, sides[1-role], 1-role))
			simd.Axpy(factor(&b.mentions, m, role), 1, product[:])
		}
		for _, feature := range r.rows[i] {
			simd.Axpy(g.Of(r.Features).Row(int(feature)), 1, row[atFeatures:])
		}
	}
	for glance := range glances {
		r.glanceBackward(g, glance)
	}
	r.Word.BackwardBy(&r.Rough, g, &b.vectors, r.window.Vectors, b.words)
	r.Mention.BackwardBy(&r.Rough, g, &b.pooled, r.pooled, b.mentions)
	for m := r.first; m < r.end; m++ {
		row, width := b.pooled.Row(int(m-r.first)), b.vectors.Cols
		start, end := r.span(m)
		for i := start; i < end; i++ {
			simd.Axpy(b.vectors.Row(i), 1/float32(end-start), row)
		}
		simd.Axpy(b.vectors.Row(start), 1, row[width:])
		simd.Axpy(b.vectors.Row(end-1), 1, row[2*width:])
	}
	return b.vectors
}

func (r *Pairer) glanceBackward(g nn.Gradients, glance int) {
	b, weights, count := &r.backward, &r.weights[glance], r.words.Rows
	out, valueAt := b.input.Columns(glance*valueWidth, valueWidth), atValues+glance*valueWidth
	simd.MatMulTA(b.words.Columns(valueAt, valueWidth), weights.Columns(0, count), out)
	simd.MatMul(nn.Zeros(&b.weights, weights.Rows, weights.Cols), out, nn.Turned(&r.turned, r.words.Columns(valueAt, valueWidth)))
	earlier, later := nn.Zeros(&b.pointing[0], r.mentions.Rows, weights.Cols), nn.Zeros(&b.pointing[1], r.mentions.Rows, weights.Cols)
	for i, x := range r.pairs {
		first, second := r.sides(x)
		nn.SoftmaxBackward(b.weights.Row(i), weights.Row(i))
		simd.Axpy(earlier.Row(first), 1, b.weights.Row(i))
		simd.Axpy(later.Row(second), 1, b.weights.Row(i))
	}
	for role, padded := range b.pointing {
		scores, table := padded.Columns(0, count), g.Of(r.Nearness).Data[role*glances+glance:]
		for m := range scores.Rows {
			for i, d := range scores.Row(m) {
				table[int(r.nearness[m*count+i])*2*glances] += nearnessScale * d
			}
		}
		simd.Scale(padded.Data, keyScale)
		simd.MatMul(b.mentions.Columns(queryAt(role, glance), keyWidth), scores, r.words.Columns(glance*keyWidth, keyWidth))
		simd.MatMulTA(b.words.Columns(glance*keyWidth, keyWidth), scores, r.mentions.Columns(queryAt(role, glance), keyWidth))
	}
}
