package bert

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

func drawnModel(r *rand.Rand, s Shape) *Model {
	linear := func(in, out int) Linear {
		return Linear{nn.Random(r, in, out, 1/math.Sqrt(float64(in))), nn.Random(r, 1, out, 0.1).Data}
	}
	norm := func() Norm {
		n := Norm{nn.Random(r, 1, s.Width, 0.1).Data, nn.Random(r, 1, s.Width, 0.1).Data}
		simd.Shift(n.Gain, 1)
		return n
	}
	m := &Model{Shape: s, Pieces: nn.Random(r, 50, s.Width, 1), Places: nn.Random(r, 512, s.Width, 1), Kinds: nn.Random(r, 2, s.Width, 1), Norm: norm()}
	for range s.Layers {
		m.Stack = append(m.Stack, Layer{linear(s.Width, 3*s.Width), linear(s.Width, s.Width), norm(), linear(s.Width, s.Inner), linear(s.Inner, s.Width), norm()})
	}
	return m
}

func drawnInput(r *rand.Rand, ends ...int) Input {
	in := Input{Ends: ends}
	for range ends[len(ends)-1] {
		in.Pieces, in.Kinds = append(in.Pieces, r.Int32N(50)), append(in.Kinds, r.Int32N(2))
	}
	return in
}

func TestGradientsAgreeWithDifferences(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tuner := NewTuner(drawnModel(r, Shape{Layers: 2, Heads: 2, Width: 32, Inner: 48, Epsilon: 1e-12}), r, 0.1)
	in, along, pass, g := drawnInput(r, 9, 14), nn.Random(r, 14, 32, 1), tuner.NewPass(), tuner.Params.NewGradients()
	loss := func() float32 { return simd.Dot(pass.Forward(in, 7).Data, along.Data) }
	loss()
	d := simd.NewMatrix(14, 32)
	copy(d.Data, along.Data)
	pass.Backward(g, d)
	for i, p := range tuner.Params.All {
		const step = 0.01
		slope := g.Of(p).Data
		length := float32(math.Sqrt(float64(simd.Dot(slope, slope))))
		simd.Axpy(p.Data, step/length, slope)
		up := loss()
		simd.Axpy(p.Data, -2*step/length, slope)
		down := loss()
		simd.Axpy(p.Data, step/length, slope)
		if got := (up - down) / (2 * step); !(math.Abs(float64(got/length-1)) < 0.02) {
			t.Errorf("weights %d: the loss rises by %v along a gradient of length %v", i, got, length)
		}
	}
}

func BenchmarkTuning(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	tuner := NewTuner(drawnModel(r, Shape{Layers: 6, Heads: 12, Width: 384, Inner: 1536, Epsilon: 1e-12}), r, 0.1)
	in, pass, g := drawnInput(r, 260, 400, 520), tuner.NewPass(), tuner.Params.NewGradients()
	for b.Loop() {
		pass.Backward(g, pass.Forward(in, 1))
	}
	b.ReportMetric(float64(b.N*len(in.Pieces))/b.Elapsed().Seconds(), "tokens/s")
}
