package bert

import (
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

// attender is the scratch memory of attention in floats.
type attender struct{ turned, scores simd.Matrix }

// head is one head's share of one sequence.
type head struct {
	start, length, column, size int
	weights                     simd.Matrix // How much each token attends to each, Padded.
}

// of returns the head's part of the queries (0), keys (1) or values (2), or of a matrix that has only one of them.
func (h *head) of(m simd.Matrix, part, width int) simd.Matrix {
	rows := m.Slice(h.start, h.length)
	return rows.Columns(part*width+h.column, h.size)
}

func (h *head) scale() float32 { return float32(1 / math.Sqrt(float64(h.size))) }

// eachHead visits each head of each sequence, and finds room for its weights.
func (l *layerPass) eachHead(ends []int, heads int, visit func(*head)) {
	h, used := head{size: l.in.Cols / heads}, 0
	for _, end := range ends {
		h.length = end - h.start
		cells := h.length * nn.Padded(h.length)
		l.attention = slices.Grow(l.attention[:used:cap(l.attention)], heads*cells)[:used+heads*cells]
		for i := range heads {
			h.column, h.weights = i*h.size, simd.View(l.attention[used:], h.length, nn.Padded(h.length))
			visit(&h)
			used += cells
		}
		h.start = end
	}
}

func (a *attender) forward(l *layerPass, ends []int, heads int) {
	width := l.in.Cols
	nn.Zeros(&l.attended, l.in.Rows, width)
	l.eachHead(ends, heads, func(h *head) {
		keys := nn.Turned(&a.turned, h.of(l.qkv, 1, width))
		simd.Scale(keys.Data, h.scale())
		clear(h.weights.Data)
		simd.MatMul(h.weights, h.of(l.qkv, 0, width), keys)
		nn.SoftmaxRows(h.weights, h.length)
		simd.MatMul(h.of(l.attended, 0, width), h.weights.Columns(0, h.length), h.of(l.qkv, 2, width))
	})
}

// backward sets d to the gradient of the queries, keys and values, given that of what was attended to.
func (a *attender) backward(d *simd.Matrix, l *layerPass, attended simd.Matrix, ends []int, heads int) {
	width := l.in.Cols
	nn.Zeros(d, l.in.Rows, 3*width)
	l.eachHead(ends, heads, func(h *head) {
		out, padded := h.of(attended, 0, width), nn.Zeros(&a.scores, h.length, h.weights.Cols)
		simd.MatMulTA(h.of(*d, 2, width), h.weights.Columns(0, h.length), out)
		values := nn.Turned(&a.turned, h.of(l.qkv, 2, width))
		simd.Scale(values.Data, h.scale())
		simd.MatMul(padded, out, values)
		for i := range h.length {
			nn.SoftmaxBackward(padded.Row(i), h.weights.Row(i))
		}
		scores := padded.Columns(0, h.length)
		simd.MatMul(h.of(*d, 0, width), scores, h.of(l.qkv, 1, width))
		simd.MatMulTA(h.of(*d, 1, width), scores, h.of(l.qkv, 0, width))
	})
}
