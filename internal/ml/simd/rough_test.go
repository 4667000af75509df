package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRoughProductsAreNearExactOnes(t *testing.T) {
	r, rough := rand.New(rand.NewPCG(1, 2)), new(Rough)
	draw := func(rows, cols int) Matrix {
		m := NewMatrix(rows, cols)
		for i := range m.Data {
			m.Data[i] = float32(r.NormFloat64())
		}
		return m
	}
	for range 60 {
		rows, depth, cols := 1+r.IntN(70), 16*(1+r.IntN(20)), 16*(1+r.IntN(9))
		a, b, d := draw(rows, depth), draw(depth, cols), draw(rows, cols)
		got, want := [2]Matrix{NewMatrix(rows, cols), NewMatrix(depth, cols)}, [2]Matrix{NewMatrix(rows, cols), NewMatrix(depth, cols)}
		rough.MatMul(got[0], a, b)
		MatMul(want[0], a, b)
		rough.MatMulTA(got[1], a, d)
		MatMulTA(want[1], a, d)
		for k, terms := range []int{depth, rows} {
			for i, v := range want[k].Data {
				if math.Abs(float64(v-got[k].Data[i])) > 0.02*math.Sqrt(float64(terms))+0.01*math.Abs(float64(v)) {
					t.Fatalf("product %d of %d×%d×%d: cell %d is %v, want %v", k, rows, depth, cols, i, got[k].Data[i], v)
				}
			}
		}
		turned := NewMatrix(depth, rows)
		Transpose(turned, a)
		for i, v := range a.Data {
			if turned.Row(i % depth)[i/depth] != v {
				t.Fatalf("the transpose of %d×%d misplaces cell %d", rows, depth, i)
			}
		}
	}
}
