package nn

import (
	"math"

	"github.com/factmill/factmill/internal/ml/simd"
)

// GELU is x·σ(geluLinear·x + geluCubic·x³) to within 0.0005.
const geluLinear, geluCubic = 1.5957691, 0.0713548

// GELU applies that function to x. Unless slope is nil, it gets the derivative at each value.
func GELU(x, slope []float32) {
	const piece = 512
	var gates, rests [piece]float32
	for at := 0; at < len(x); at += piece {
		v := x[at:min(at+piece, len(x))]
		gate, rest := gates[:len(v)], rests[:len(v)]
		quadratic(gate, v, geluLinear, geluCubic)
		simd.Mul(gate, v)
		simd.Sigmoid(gate)
		if slope != nil {
			s := slope[at:][:len(v)]
			quadratic(s, v, geluLinear, 3*geluCubic)
			copy(rest, gate)
			simd.Shift(rest, -1)
			simd.Mul(s, rest)
			simd.Mul(s, v)
			simd.Scale(s, -1)
			simd.Shift(s, 1)
			simd.Mul(s, gate)
		}
		simd.Mul(v, gate)
	}
}

// quadratic sets dst to a + b·x².
func quadratic(dst, x []float32, a, b float32) {
	clear(dst)
	simd.Axpy(dst, b, x)
	simd.Mul(dst, x)
	simd.Shift(dst, a)
}

// SoftmaxBackward turns the gradient of some probabilities into that of their scores.
func SoftmaxBackward(gradient, probabilities []float32) {
	simd.Shift(gradient, -simd.Dot(gradient, probabilities))
	simd.Mul(gradient, probabilities)
}

// Excluded is a score to which Softmax gives no weight.
const Excluded = -1e9

// Norm is a layer norm.
type Norm struct {
	Gain, Bias *Param
	Epsilon    float32
}

// Normed is what a Norm remembers for its backward pass.
type Normed struct {
	standard simd.Matrix
	scales   []float32
}

// Forward normalises each row of x where it lies.
func (n Norm) Forward(kept *Normed, x simd.Matrix) {
	kept.standard.Resize(x.Rows, x.Cols)
	kept.scales = kept.scales[:0]
	for i := range x.Rows {
		row, width := x.Row(i), float32(x.Cols)
		simd.Shift(row, -simd.Sum(row)/width)
		scale := float32(1 / math.Sqrt(float64(simd.Dot(row, row)/width+n.Epsilon)))
		simd.Scale(row, scale)
		copy(kept.standard.Row(i), row)
		kept.scales = append(kept.scales, scale)
		simd.Mul(row, n.Gain.Data)
		simd.Axpy(row, 1, n.Bias.Data)
	}
}

// Backward adds the layer's gradients to g, and turns the gradient of its output into that of its input. It uses kept up.
func (n Norm) Backward(g Gradients, kept *Normed, d simd.Matrix) {
	product := make([]float32, d.Cols)
	for i := range d.Rows {
		row, standard, width := d.Row(i), kept.standard.Row(i), float32(d.Cols)
		copy(product, row)
		simd.Mul(product, standard)
		simd.Axpy(g.Of(n.Gain).Data, 1, product)
		simd.Axpy(g.Of(n.Bias).Data, 1, row)
		simd.Mul(row, n.Gain.Data)
		along := simd.Dot(row, standard) / width
		simd.Shift(row, -simd.Sum(row)/width)
		simd.Axpy(row, -along, standard)
		simd.Scale(row, kept.scales[i])
	}
}
