package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func random(r *rand.Rand, n int, spread float32) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = (2*r.Float32() - 1) * spread
	}
	return x
}

// gappy returns a random matrix whose rows are not adjacent, so that a stray write shows.
func gappy(r *rand.Rand, rows, cols int) Matrix {
	stride := cols + r.IntN(4)
	return Matrix{random(r, rows*stride, 1), rows, cols, stride}
}

func someRows(r *rand.Rand, limit int) []int32 {
	rows := make([]int32, r.IntN(30))
	for i := range rows {
		rows[i] = r.Int32N(int32(limit))
	}
	return rows
}

func inPlace(kernel func([]float32), spread float32) func(*rand.Rand, int) []float32 {
	return func(r *rand.Rand, n int) []float32 {
		x := random(r, n+1, spread)
		kernel(x[:n])
		return x
	}
}

// trials runs each kernel on random operands of size n and returns all that it could have written.
var trials = map[string]func(r *rand.Rand, n int) []float32{
	"Dot":     func(r *rand.Rand, n int) []float32 { return []float32{Dot(random(r, n, 1), random(r, n, 1))} },
	"Scale":   inPlace(func(x []float32) { Scale(x, -0.3) }, 1),
	"ReLU":    inPlace(ReLU, 1),
	"Exp":     inPlace(Exp, 100),
	"Sigmoid": inPlace(Sigmoid, 20),
	"Tanh":    inPlace(Tanh, 5),
	"ArgMax": func(r *rand.Rand, n int) (places []float32) {
		for range 40 {
			x := make([]float32, n+1)
			for i := range x {
				x[i] = -float32(r.IntN(n + 1)) // with ties
			}
			places = append(places, float32(ArgMax(x)))
		}
		return places
	},
	"Reaching": func(r *rand.Rand, n int) (set []float32) {
		x := random(r, min(n, 64), 1)
		for _, least := range append([]float32{-2, 0, 2}, x...) {
			for i, mask := 0, Reaching(x, least); i < 64; i++ {
				set = append(set, float32(mask>>i&1))
			}
		}
		return set
	},
	"AddTrees": func(r *rand.Rand, n int) []float32 {
		features, trees := random(r, 7*n+1, 1), make([]Tree, 20)
		for t := range trees {
			copy(trees[t].Leaves[:], random(r, len(trees[t].Leaves), 1))
			for d := range TreeDepth {
				trees[t].Features[d], trees[t].Thresholds[d] = uint8(r.IntN(7)), features[r.IntN(len(features))] // with ties
			}
		}
		return inPlace(func(x []float32) { AddTrees(x, features, trees) }, 1)(r, n)
	},
	"Axpy": func(r *rand.Rand, n int) []float32 {
		return inPlace(func(x []float32) { Axpy(x, 0.7, random(r, n, 1)) }, 1)(r, n)
	},
	"Mul": func(r *rand.Rand, n int) []float32 {
		return inPlace(func(x []float32) { Mul(x, random(r, n, 1)) }, 1)(r, n)
	},
	"Adam": func(r *rand.Rand, n int) []float32 {
		x := random(r, 4*n, 1)
		Exp(x[3*n:])
		Adam(x[:n], x[n:], x[2*n:], x[3*n:], AdamStep{0.1, 0.9, 0.8, 0.01, 0.2})
		return x
	},
	"Cell": func(r *rand.Rand, n int) []float32 {
		x := random(r, 6*n, 12)
		Cell(x, x[3*n:], x[4*n:], x[5*n:])
		return x
	},
	"SumRows": func(r *rand.Rand, n int) []float32 {
		return inPlace(func(x []float32) { SumRows(x, random(r, 9*n, 1), someRows(r, 9)) }, 1)(r, n)
	},
	"SumRowsInt8": func(r *rand.Rand, n int) []float32 {
		table := make([]int8, 9*n)
		for i := range table {
			table[i] = int8(r.Int())
		}
		return inPlace(func(x []float32) { SumRowsInt8(x, table, someRows(r, 9), 0.01) }, 1)(r, n)
	},
	"AddToRows": func(r *rand.Rand, n int) []float32 {
		table := random(r, 9*n, 1)
		AddToRows(table, someRows(r, 9), random(r, 30, 1), random(r, n, 1))
		return table
	},
	"MatMul": func(r *rand.Rand, n int) []float32 {
		rows, depth := r.IntN(70), r.IntN(150)
		c := gappy(r, rows, n)
		MatMul(c, gappy(r, rows, depth), gappy(r, depth, n))
		return c.Data
	},
	"MatMulTA": func(r *rand.Rand, n int) []float32 {
		rows, depth := r.IntN(70), r.IntN(150)
		c := gappy(r, rows, n)
		MatMulTA(c, gappy(r, depth, rows), gappy(r, depth, n))
		return c.Data
	},
	"Int8Matrix": func(r *rand.Rand, n int) []float32 {
		rows, depth, cols := r.IntN(10), 4+n&^3, Panel*(1+r.IntN(2))
		q, a, c := NewInt8Matrix(depth, cols), make([]uint8, rows*depth), gappy(r, rows, cols)
		q.Set(gappy(r, depth, cols))
		Quantize(a, random(r, len(a), 1))
		q.Mul(&c, a, depth, c.Data, c.Stride)
		return c.Data
	},
}

func atLevel(t testing.TB, l uint8) {
	before := level
	level = l
	t.Cleanup(func() { level = before })
}

func near(a, b, tolerance float32) bool {
	return math.Abs(float64(a-b)) <= float64(tolerance)*max(1, math.Abs(float64(b)))
}

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	if len(detect()) == 1 {
		t.Skip("this processor has no assembly kernels")
	}
	for name, trial := range trials {
		for _, l := range detect()[1:] {
			atLevel(t, l)
			t.Run(name+"/"+levelNames[level], func(t *testing.T) {
				for seed := range 60 {
					n := []int{0, 1, 15, 16, 17, 32, 48, 64, 100, 144}[seed%10]
					atLevel(t, plain)
					want := trial(rand.New(rand.NewPCG(1, uint64(seed))), n)
					atLevel(t, l)
					for i, got := range trial(rand.New(rand.NewPCG(1, uint64(seed))), n) {
						if !near(got, want[i], 2e-5) {
							t.Fatalf("size %d, seed %d: value %d is %v, want %v", n, seed, i, got, want[i])
						}
					}
				}
			})
		}
	}
}

func TestProductsMatchTheirDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	const rows, depth, cols = 7, 24, Panel
	a, b, turned := View(random(r, rows*depth, 1), rows, depth), gappy(r, depth, cols), NewMatrix(depth, rows)
	direct, viaTurned, rounded := NewMatrix(rows, cols), NewMatrix(rows, cols), NewMatrix(rows, cols)
	MatMul(direct, a, b)
	Transpose(turned, a)
	MatMulTA(viaTurned, turned, b)
	q, bytes := NewInt8Matrix(depth, cols), make([]uint8, rows*depth)
	q.Set(b)
	Quantize(bytes, a.Data)
	q.Mul(&rounded, bytes, depth, make([]float32, cols), 0)
	for i := range rows * cols {
		var want float32
		for k := range depth {
			want += a.Row(i / cols)[k] * b.Row(k)[i%cols]
		}
		if !near(direct.Data[i], want, 1e-5) || !near(viaTurned.Data[i], want, 1e-5) || !near(rounded.Data[i], want, 0.06) {
			t.Fatalf("cell %d: got %v, %v and %v, want %v", i, direct.Data[i], viaTurned.Data[i], rounded.Data[i], want)
		}
	}
}

func TestActivationsMatchTheirDefinition(t *testing.T) {
	x := random(rand.New(rand.NewPCG(3, 3)), 200, 9)
	got := append([]float32(nil), x...)
	Tanh(got)
	for i, v := range x {
		if want := float32(math.Tanh(float64(v))); !near(got[i], want, 1e-6) || !near(pade(v), want, 1e-4) {
			t.Errorf("tanh(%v) = %v or %v, want %v", v, got[i], pade(v), want)
		}
	}
	p := []float32{1000, 1000 + math.Ln2, 1000}
	if Softmax(p); !near(p[0], 0.25, 1e-4) || !near(p[1], 0.5, 1e-4) {
		t.Errorf("softmax = %v", p)
	}
}

func TestShortOperandsPanic(t *testing.T) {
	x := make([]float32, 32)
	for name, call := range map[string]func(){
		"short vector": func() { Axpy(x, 1, x[:16]) },
		"row too high": func() { SumRows(x[:16], x, []int32{2}) },
		"negative row": func() { SumRows(x[:16], x, []int32{-1}) },
		"wrong shape":  func() { MatMul(View(x, 2, 16), View(x, 2, 3), View(x, 2, 16)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestCapLevel(t *testing.T) {
	levels := detect()
	for _, l := range levels {
		if name := strings.ToUpper(levelNames[l]); capLevel(levels, name) != l || capLevel(levels[:1], name) != plain {
			t.Errorf("%s must lower the level and never raise it", name)
		}
	}
	if capLevel(levels, "") != levels[len(levels)-1] {
		t.Error("the default must be the best level")
	}
}

func BenchmarkProducts(b *testing.B) {
	for _, shape := range [][3]int{{1, 96, 288}, {4, 96, 288}, {12, 192, 576}, {256, 384, 576}} {
		rows, depth, cols := shape[0], shape[1], shape[2]
		c, x, w := NewMatrix(rows, cols), NewMatrix(rows, depth), NewMatrix(depth, cols)
		q, bytes := NewInt8Matrix(depth, cols), Aligned[uint8](rows*depth)
		run := func(name string, product func()) {
			b.Run(fmt.Sprint(name, shape), func(b *testing.B) {
				for b.Loop() {
					product()
				}
				b.ReportMetric(float64(b.N*rows*depth*cols)/float64(b.Elapsed()), "GMAC/s")
			})
		}
		run("float", func() { MatMul(c, x, w) })
		run("floatTA", func() { MatMulTA(w, x, c) })
		run("int8", func() { q.Mul(&c, bytes, depth, c.Data, cols) })
	}
}
