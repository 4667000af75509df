package simd

import "math"

// Dot returns the sum of x[i]*y[i] over the length of x.
func Dot(x, y []float32) float32 {
	need(len(y), len(x))
	var sum float32
	n := blocks(len(x))
	if n > 0 {
		sum = dotVec(&x[0], &y[0], n)
	}
	for i := n; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// Axpy adds a*x to dst.
func Axpy(dst []float32, a float32, x []float32) {
	need(len(x), len(dst))
	n := blocks(len(dst))
	if n > 0 {
		axpyVec(&dst[0], &x[0], n, a)
	}
	for i := n; i < len(dst); i++ {
		dst[i] += a * x[i]
	}
}

// Scale multiplies dst by a.
func Scale(dst []float32, a float32) {
	n := blocks(len(dst))
	if n > 0 {
		scaleVec(&dst[0], n, a)
	}
	for i := n; i < len(dst); i++ {
		dst[i] *= a
	}
}

// Mul multiplies each dst[i] by x[i].
func Mul(dst, x []float32) {
	need(len(x), len(dst))
	n := blocks(len(dst))
	if n > 0 {
		mulVec(&dst[0], &x[0], n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] *= x[i]
	}
}

// AdamStep holds the settings of one update by Adam.
type AdamStep struct {
	Rate, Beta1, Beta2, Epsilon float32
	Decay                       float32 // decoupled weight decay, per unit of Rate
}

// Corrected returns the settings for update number t, counted from 1, with the
// bias of the young moments folded into the rate.
func (s AdamStep) Corrected(t int) AdamStep {
	factor := float32(math.Sqrt(1-math.Pow(float64(s.Beta2), float64(t))) / (1 - math.Pow(float64(s.Beta1), float64(t))))
	s.Rate *= factor
	s.Decay /= factor
	return s
}

// Adam moves w against grad, updates the two moments, and clears grad.
func Adam(w, grad, mean, square []float32, s AdamStep) {
	need(min(len(grad), len(mean), len(square)), len(w))
	keep := 1 - s.Rate*s.Decay
	n := blocks(len(w))
	if n > 0 {
		step := [...]float32{s.Beta1, 1 - s.Beta1, s.Beta2, 1 - s.Beta2, s.Epsilon, s.Rate, keep}
		adamVec(&w[0], &grad[0], &mean[0], &square[0], n, &step)
	}
	for i := n; i < len(w); i++ {
		g := grad[i]
		grad[i] = 0
		mean[i] = s.Beta1*mean[i] + (1-s.Beta1)*g
		square[i] = s.Beta2*square[i] + (1-s.Beta2)*g*g
		w[i] = keep*w[i] - s.Rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+s.Epsilon)
	}
}

var ones = func() (x [1024]float32) {
	for i := range x {
		x[i] = 1
	}
	return x
}()

// Sum returns the sum of x.
func Sum(x []float32) (sum float32) {
	for ; len(x) > len(ones); x = x[len(ones):] {
		sum += Dot(ones[:], x)
	}
	return sum + Dot(x, ones[:])
}

// Shift adds a to each value of dst.
func Shift(dst []float32, a float32) {
	for ; len(dst) > len(ones); dst = dst[len(ones):] {
		Axpy(dst[:len(ones)], a, ones[:])
	}
	Axpy(dst, a, ones[:])
}
