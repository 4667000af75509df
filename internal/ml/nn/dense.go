package nn

import (
	"math"
	"math/rand/v2"

	"github.com/factmill/factmill/internal/ml/simd"
)

// Dense is the layer y = x·W + Bias, with one row of x for each example.
type Dense struct {
	W, Bias *Param
}

// NewDense adds a layer whose outputs begin at gain times the size of its inputs.
func (ps *Params) NewDense(r *rand.Rand, in, out int, gain float64) Dense {
	return Dense{W: ps.New(r, in, out, gain/math.Sqrt(float64(in))), Bias: ps.New(r, 1, out, 0)}
}

// Forward sizes y and fills it.
func (d Dense) Forward(y *simd.Matrix, x simd.Matrix) { d.ForwardBy(nil, y, x) }

// ForwardBy is Forward with rough products.
func (d Dense) ForwardBy(rough *simd.Rough, y *simd.Matrix, x simd.Matrix) {
	y.Resize(x.Rows, d.W.Cols)
	for i := range y.Rows {
		copy(y.Row(i), d.Bias.Data)
	}
	rough.MatMul(*y, x, d.W.Matrix)
}

// Backward adds the layer's gradients to g and, unless dx is nil, sizes dx and fills it.
func (d Dense) Backward(g Gradients, dx *simd.Matrix, x, dy simd.Matrix) {
	d.BackwardBy(nil, g, dx, x, dy)
}

// BackwardBy is Backward with rough products.
func (d Dense) BackwardBy(rough *simd.Rough, g Gradients, dx *simd.Matrix, x, dy simd.Matrix) {
	rough.MatMulTA(*g.Of(d.W), x, dy)
	for i := range dy.Rows {
		simd.Axpy(g.Of(d.Bias).Data, 1, dy.Row(i))
	}
	if dx != nil {
		dx.Resize(x.Rows, x.Cols)
		clear(dx.Data)
		rough.MatMul(*dx, dy, d.W.turned)
	}
}

// Dropout zeroes a share of the values and enlarges the rest to keep their
// mean. A mask is a window into one long random tape, so it costs one number.
type Dropout struct {
	tape []float32
}

const tapeLength = 1 << 14

// NewDropout returns masks that drop this share of the values.
func NewDropout(r *rand.Rand, share float32) *Dropout {
	d := &Dropout{tape: make([]float32, 2*tapeLength)}
	for i := range d.tape {
		if r.Float32() >= share {
			d.tape[i] = 1 / (1 - share)
		}
	}
	return d
}

// Apply masks x. The same seed gives the same mask, as the backward pass needs.
func (d *Dropout) Apply(x []float32, seed uint64) {
	var source rand.PCG
	source.Seed(seed, 0)
	for ; len(x) > 0; x = x[min(len(x), tapeLength/16):] {
		simd.Mul(x[:min(len(x), tapeLength/16)], d.tape[source.Uint64()%tapeLength:])
	}
}
