package simd

import "math"

// This file holds what a transformer does to one token's vector between products. Its length is a positive multiple of 16.

// SpreadParts is the number of values among which Spread shares each one.
const SpreadParts = 8

// Spread sets dst to x*gain, with its eight parts mixed by a Hadamard matrix of ±1, so that no value stands far out.
// Mixing twice multiplies by SpreadParts. The result is the same on every processor, and dst may be x.
func Spread(dst, x, gain []float32) {
	needBlocks(len(dst))
	need(min(len(x), len(gain)), len(dst))
	part := len(dst) / SpreadParts
	n := blocks(part)
	if n > 0 {
		spreadVec(&dst[0], &x[0], &gain[0], n, part)
	}
	for i := n; i < part; i++ {
		var v [SpreadParts]float32
		for j := range v {
			v[j] = float32(x[j*part+i] * gain[j*part+i]) // The conversion forbids a fused multiply and add.
		}
		for gap := 1; gap < len(v); gap *= 2 {
			for j := range v {
				if j&gap == 0 {
					v[j], v[j+gap] = v[j]+v[j+gap], v[j]-v[j+gap]
				}
			}
		}
		for j := range v {
			dst[j*part+i] = v[j]
		}
	}
}

// AddNorm sets x to the layer norm of x+y.
func AddNorm(x, y, gain, bias []float32, epsilon float32) {
	needBlocks(len(x))
	need(min(len(y), len(gain), len(bias)), len(x))
	if level != plain {
		addNormVec(&x[0], &y[0], &gain[0], &bias[0], len(x), 1/float32(len(x)), epsilon)
		return
	}
	var mean, variance float32
	for i := range x {
		x[i] += y[i]
		mean += x[i]
	}
	mean /= float32(len(x))
	for _, v := range x {
		variance += (v - mean) * (v - mean)
	}
	scale := float32(1 / math.Sqrt(float64(variance/float32(len(x))+epsilon)))
	for i := range x {
		x[i] = (x[i]-mean)*scale*gain[i] + bias[i]
	}
}

// normalCurve holds a limit, and then the terms, highest first, of a polynomial p. Within the limit,
// 1/2 + x·p(x²) is close to the normal distribution function, and at the limit it is 1.
var normalCurve = [8]float32{3.9, 2.844143946e-08, -1.889209425e-06, 5.380446344e-05, -8.722545142e-4, 9.069064312e-3, -6.528538095e-2, 0.3984853828}

// NearGELU replaces each x[i] by its GELU, to within 0.0003, with no division or exponential.
func NearGELU(x []float32) {
	needBlocks(len(x))
	if level != plain {
		nearGELUVec(&x[0], len(x), &normalCurve)
		return
	}
	for i, v := range x {
		within, sum := min(max(v, -normalCurve[0]), normalCurve[0]), float32(0)
		for _, term := range normalCurve[1:] {
			sum = sum*(within*within) + term
		}
		x[i] = v * (0.5 + within*sum)
	}
}
