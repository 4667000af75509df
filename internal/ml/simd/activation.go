package simd

import "math"

// ReLU replaces the negative values of x by zero.
func ReLU(x []float32) {
	n := blocks(len(x))
	if n > 0 {
		reluVec(&x[0], n)
	}
	for i := n; i < len(x); i++ {
		x[i] = max(x[i], 0)
	}
}

// Exp replaces each x[i] by e**x[i]. It clamps x to ±87, so results are finite and positive.
func Exp(x []float32) {
	n := blocks(len(x))
	if n > 0 {
		expVec(&x[0], n)
	}
	for i := n; i < len(x); i++ {
		x[i] = exp(x[i])
	}
}

func exp(x float32) float32 { return float32(math.Exp(float64(min(max(x, -87), 87)))) }

// Sigmoid replaces each x[i] by 1/(1+e**-x[i]).
func Sigmoid(x []float32) { logistic(x, -1, 1, 0) }

// Tanh replaces each x[i] by its hyperbolic tangent.
func Tanh(x []float32) { logistic(x, -2, 2, -1) }

func logistic(x []float32, slope, height, shift float32) {
	n := blocks(len(x))
	if n > 0 {
		logisticVec(&x[0], n, slope, height, shift)
	}
	for i := n; i < len(x); i++ {
		x[i] = height/(1+exp(slope*x[i])) + shift
	}
}

// Softmax turns the scores x, of which there is at least one, into probabilities.
func Softmax(x []float32) {
	Shift(x, -x[ArgMax(x)])
	Exp(x)
	Scale(x, 1/Sum(x))
}

// ArgMax returns the first index of the largest value of x, which is not empty.
func ArgMax(x []float32) int {
	if blocks(len(x)) > 0 {
		return argMaxVec(&x[0], len(x))
	}
	best, top := 0, x[0]
	for i, v := range x {
		if v > top {
			best, top = i, v
		}
	}
	return best
}

// Reaching returns a word whose bit i says that x[i] is at least least. x has at most 64 values.
func Reaching(x []float32, least float32) (mask uint64) {
	need(64, len(x))
	n := blocks(len(x))
	if n > 0 {
		mask = reachingVec(&x[0], n, least)
	}
	for i := n; i < len(x); i++ {
		if x[i] >= least {
			mask |= 1 << i
		}
	}
	return mask
}

// Cell is one step of an LSTM whose input gate is one minus its forget gate.
// The inputs of keep, show and value lie one after another in gates, each as
// long as out, and are replaced by their activations. Then
//
//	state = keep*before + (1-keep)*value
//	out = show*state
//
// so both stay within ±1. The slices state and before may be the same.
func Cell(gates, before, state, out []float32) {
	n := len(out)
	need(len(gates), 3*n)
	need(min(len(before), len(state)), n)
	if n > 0 && blocks(n) == n {
		cellVec(&gates[0], &before[0], &state[0], &out[0], n)
		return
	}
	for i := range out {
		keep, show, value := 0.5+0.5*pade(gates[i]/2), 0.5+0.5*pade(gates[n+i]/2), pade(gates[2*n+i])
		gates[i], gates[n+i], gates[2*n+i] = keep, show, value
		state[i] = value + keep*(before[i]-value)
		out[i] = show * state[i]
	}
}

// pade is tanh to within 0.0001, at half the cost.
func pade(x float32) float32 {
	x = min(max(x, -4.97), 4.97)
	s := x * x
	return x * (135135 + s*(17325+s*(378+s))) / (135135 + s*(62370+s*(3150+s*28)))
}
