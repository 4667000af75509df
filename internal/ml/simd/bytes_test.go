package simd

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// atEachLevel runs a seeded trial at every level, with widths that take each path of the kernels.
func atEachLevel(t *testing.T, trial func(t *testing.T, r *rand.Rand, n int)) {
	for _, l := range detect() {
		t.Run(levelNames[l], func(t *testing.T) {
			atLevel(t, l)
			for seed := range 36 {
				trial(t, rand.New(rand.NewPCG(4, uint64(seed))), []int{16, 32, 48, 112, 128, 272}[seed%6])
			}
		})
	}
}

func (b *ByteRows) at(i, j int) float32 {
	return b.Ranges[i].Low + b.Ranges[i].Step*float32(b.Data[i*b.Stride+j])
}

func TestRoundKeepsEachValueWithinHalfAStep(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand, n int) {
		var b ByteRows
		b.Resize(3, n)
		for i, x := range [][]float32{random(r, n, 50), random(r, n, 1e-3), slices.Repeat([]float32{-3}, n)} {
			b.Round(i, x)
			half := (slices.Max(x) - slices.Min(x)) / 255 * 0.501
			if saturates() {
				half *= 255. / 127
			}
			for j, want := range x {
				if got := b.at(i, j); !(max(got-want, want-got) <= half) {
					t.Fatalf("row %d, value %d of %d is %v, want %v", i, j, n, got, want)
				}
			}
		}
	})
}

func TestByteSoftmaxMatchesTheFloatOne(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand, n int) {
		var b ByteRows
		scores := gappy(r, 1+r.IntN(5), n)
		scores.Data[r.IntN(n)] = -1e30
		b.Resize(scores.Rows, n)
		b.Softmax(scores, 4)
		for i := range scores.Rows {
			want, sum := scores.Row(i), float32(0)
			Scale(want, 4)
			Softmax(want)
			for j := range want {
				sum += b.at(i, j)
				if got := float32(b.Data[i*n+j]); math.Abs(float64(got-255*want[j]/slices.Max(want))) > 0.53 {
					t.Fatalf("row %d, value %d of %d is %v for %v", i, j, n, got, want[j])
				}
			}
			if !near(sum, 1, 1e-5) {
				t.Fatalf("row %d sums to %v", i, sum)
			}
		}
	})
}

func TestByteMatrixIsTheSameAtEveryLevel(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand, n int) {
		m, gain := gappy(r, 16*(1+r.IntN(3)), n), random(r, n, 2)
		var made [2]ByteMatrix
		for i, l := range []uint8{plain, level} {
			atLevel(t, l)
			spread := NewMatrix(m.Rows, n)
			for k := range m.Rows {
				Spread(spread.Row(k), m.Row(k), gain)
				spread.Row(k)[0] = 0
			}
			made[i].Set(spread)
			for cell, want := range spread.Data {
				if got := made[i].At(cell/n, cell%n); !near(got, want, made[i].Scale[cell%n]*0.501) {
					t.Fatalf("cell %d is %v, want %v", cell, got, want)
				}
			}
		}
		if !reflect.DeepEqual(made[0], made[1]) {
			t.Fatalf("width %d differs from plain Go", n)
		}
	})
}

func TestByteProductsMatchTheirDefinition(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand, n int) {
		rows, depth := 1+r.IntN(20), 16*(1+r.IntN(4))
		x, w, bias := gappy(r, rows, depth), gappy(r, depth, n), random(r, n, 1)
		for k := range depth { // The largest products, which would show a sum that saturates.
			x.Row(0)[k], w.Row(k)[0], w.Row(k)[1] = float32(k/4%2*9), 1, -1
		}
		var a ByteRows
		var q ByteMatrix
		a.Resize(rows, depth)
		if r.IntN(2) == 0 {
			a.Softmax(x, 1)
			q.SetValues(w)
		} else {
			for i := range rows {
				a.Round(i, x.Row(i))
			}
			q.Set(w)
		}
		c := gappy(r, rows+1, n)
		want := slices.Clone(c.Data)
		q.Mul(c.Slice(0, rows), a, bias)
		for cell := range rows * n {
			i, j := cell/n, cell%n
			want[i*c.Stride+j] = bias[j]
			for k := range depth {
				want[i*c.Stride+j] += a.at(i, k) * q.At(k, j)
			}
		}
		for cell, got := range c.Data {
			if !near(got, want[cell], 1e-4) {
				t.Fatalf("%d by %d by %d: cell %d is %v, want %v", rows, depth, n, cell, got, want[cell])
			}
		}
	})
}

func TestTokenKernelsMatchTheirDefinition(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand, n int) {
		x, y, gain, bias := random(r, n, 9), random(r, n, 1), random(r, n, 2), random(r, n, 1)
		gelu, normed, twice := slices.Clone(x), slices.Clone(x), make([]float32, n)
		NearGELU(gelu)
		AddNorm(normed, y, gain, bias, 0.5)
		Spread(twice, x, gain)
		Spread(twice, twice, slices.Repeat([]float32{1. / SpreadParts}, n))
		var mean, square float64
		for i := range x {
			sum := float64(x[i] + y[i])
			mean, square = mean+sum/float64(n), square+sum*sum/float64(n)
		}
		for i, v := range x {
			wantGELU := float64(v) * (1 + math.Erf(float64(v)/math.Sqrt2)) / 2
			wantNormed := float32((float64(v+y[i])-mean)/math.Sqrt(square-mean*mean+0.5))*gain[i] + bias[i]
			if math.Abs(float64(gelu[i])-wantGELU) > 3e-4 || !near(normed[i], wantNormed, 1e-5) || !near(twice[i], v*gain[i], 1e-5) {
				t.Fatalf("value %d of %d: got %v, %v and %v, want %v, %v and %v", i, n, gelu[i], normed[i], twice[i], wantGELU, wantNormed, v*gain[i])
			}
		}
	})
}
