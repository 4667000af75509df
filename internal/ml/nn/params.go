// Package nn holds network layers with hand-written gradients, and their optimizer.
//
// A layer owns weights and nothing else, so threads share it. Activations and
// Gradients belong to the caller, one set for each shard of a batch. Shards are
// summed in a fixed order, which makes training the same at any thread count.
package nn

import (
	"math"
	"math/rand/v2"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// Param is a matrix of learned weights.
type Param struct {
	simd.Matrix
	id           int
	turned       simd.Matrix // the transpose, for the backward pass
	mean, square []float32
}

// Params is all the weights of a network.
type Params struct {
	All []*Param
}

// New adds a matrix of weights drawn uniformly with this standard deviation.
func (ps *Params) New(r *rand.Rand, rows, cols int, deviation float64) *Param {
	p := &Param{Matrix: Random(r, rows, cols, deviation)}
	ps.Add(p)
	return p
}

// Random returns a matrix drawn uniformly with this standard deviation.
func Random(r *rand.Rand, rows, cols int, deviation float64) simd.Matrix {
	m := simd.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32((2*r.Float64() - 1) * deviation * math.Sqrt(3))
	}
	return m
}

// Add makes weights learnable. Updates change them where they lie, which must be without gaps.
func (ps *Params) Add(p *Param) {
	p.id, p.turned = len(ps.All), simd.NewMatrix(p.Cols, p.Rows)
	p.mean, p.square = simd.Aligned[float32](p.Rows*p.Cols), simd.Aligned[float32](p.Rows*p.Cols)
	simd.Transpose(p.turned, p.Matrix)
	ps.All = append(ps.All, p)
}

// AppendState appends the weights and the optimizer's moments.
func (ps *Params) AppendState(b []byte) []byte {
	for _, p := range ps.All {
		b = weights.Pack(b, p.Data, p.mean, p.square)
	}
	return b
}

// ReadState restores what AppendState wrote, and returns the data that is left.
func (ps *Params) ReadState(data []byte) (_ []byte, err error) {
	for _, p := range ps.All {
		if data, err = weights.Read(data, p.Data, p.mean, p.square); err != nil {
			return nil, err
		}
		simd.Transpose(p.turned, p.Matrix)
	}
	return data, nil
}

// Gradients holds one shard's gradient for each Param.
type Gradients []simd.Matrix

// NewGradients returns zero gradients for the weights made so far.
func (ps *Params) NewGradients() Gradients {
	g := make(Gradients, len(ps.All))
	for i, p := range ps.All {
		g[i] = simd.NewMatrix(p.Rows, p.Cols)
	}
	return g
}

// Of returns the gradient of p.
func (g Gradients) Of(p *Param) *simd.Matrix { return &g[p.id] }

// Update sums the shards' gradients, shortens the sum to at most maxNorm, takes
// a step of Adam and clears the gradients.
func (ps *Params) Update(threads int, shards []Gradients, step simd.AdamStep, maxNorm float32) {
	sum, squares := shards[0], make([]float32, len(ps.All))
	parallel.For(threads, len(ps.All), func(_, i int) {
		for _, shard := range shards[1:] {
			simd.Axpy(sum[i].Data, 1, shard[i].Data)
			clear(shard[i].Data)
		}
		squares[i] = simd.Dot(sum[i].Data, sum[i].Data)
	})
	var total float64
	for _, s := range squares {
		total += float64(s)
	}
	norm := float32(math.Sqrt(total))
	parallel.For(threads, len(ps.All), func(_, i int) {
		p := ps.All[i]
		if norm > maxNorm {
			simd.Scale(sum[i].Data, maxNorm/norm)
		}
		simd.Adam(p.Data, sum[i].Data, p.mean, p.square, step)
		simd.Transpose(p.turned, p.Matrix)
	})
}

// CrossEntropy replaces scores by the gradient of their softmax's loss, given
// the right class, and returns that loss.
func CrossEntropy(scores []float32, right int) float64 {
	simd.Softmax(scores)
	loss := -math.Log(float64(scores[right]) + 1e-30)
	scores[right]--
	return loss
}
