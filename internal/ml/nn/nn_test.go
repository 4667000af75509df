package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/testenv"
)

// tagger is a BiLSTM and a dense layer that must give row i the class i%4.
type tagger struct {
	Params
	lstm    BiLSTM
	top     Dense
	packing Packing
	x, dx   simd.Matrix
}

func newTagger() *tagger {
	r, n := rand.New(rand.NewPCG(1, 1)), &tagger{}
	n.lstm, n.top = n.NewBiLSTM(r, 5, 16), n.NewDense(r, 32, 4, 2)
	n.packing.Reset([]int{5, 3, 3, 1})
	n.x = new(Params).New(r, n.packing.Rows(), 5, 1).Matrix
	return n
}

func (n *tagger) loss(g Gradients) (loss float64) {
	var trace BiTrace
	var y, dOut simd.Matrix
	n.lstm.Forward(&trace, &n.packing, n.x)
	n.top.Forward(&y, trace.Out)
	for i := range y.Rows {
		loss += CrossEntropy(y.Row(i), i%4)
	}
	n.top.Backward(g, &dOut, trace.Out, y)
	n.lstm.Backward(g, &trace, &n.packing, &n.dx, n.x, dOut)
	return loss
}

func TestGradients(t *testing.T) {
	n := newTagger()
	g, spare := n.NewGradients(), n.NewGradients()
	n.loss(g)
	check := func(what int, values, gradient []float32) {
		const h = 0.01
		for i := 0; i < len(values); i += 7 {
			v := values[i]
			values[i] = v + h
			up := n.loss(spare)
			values[i] = v - h
			want := (up - n.loss(spare)) / (2 * h)
			values[i] = v
			if math.Abs(want-float64(gradient[i])) > 1e-3*max(1, math.Abs(want)) {
				t.Errorf("matrix %d, cell %d: gradient %v, measured %v", what, i, gradient[i], want)
			}
		}
	}
	check(-1, n.x.Data, slices.Clone(n.dx.Data))
	for i, p := range n.All {
		check(i, p.Data, g.Of(p).Data)
	}
}

func TestUpdateLearns(t *testing.T) {
	n := newTagger()
	shards := []Gradients{n.NewGradients(), n.NewGradients()}
	var loss float64
	for i := range 100 {
		loss = n.loss(shards[i%2])
		n.Update(2, shards, simd.AdamStep{Rate: 0.02, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8}.Corrected(i+1), 5)
	}
	if loss > 0.1 {
		t.Errorf("loss is still %v", loss)
	}
}

func TestPackingLinksEachItemToItsNeighbour(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.IntRange(1, 9), 0, 6).Draw(t, "lengths")
		slices.SortFunc(lengths, func(a, b int) int { return b - a })
		var p Packing
		p.Reset(lengths)
		for d, back := range map[Direction]int{Rightward: -1, Leftward: 1} {
			before := map[int]int{}
			for s := range p.Steps(d) {
				for i := range s.Continuing {
					before[s.First+i] = s.Before + i
				}
			}
			for sequence, n := range lengths {
				for i := range n {
					got, linked := before[p.Row(sequence, i)]
					if inside := i+back >= 0 && i+back < n; linked != inside || inside && got != p.Row(sequence, i+back) {
						t.Fatalf("direction %d, sequence %d, item %d is wrongly linked", d, sequence, i)
					}
				}
			}
		}
	})
}

func TestDropoutKeepsTheMeanAndRepeats(t *testing.T) {
	d := NewDropout(rand.New(rand.NewPCG(1, 1)), 0.25)
	a, b := slices.Repeat([]float32{1}, 20000), slices.Repeat([]float32{1}, 20000)
	d.Apply(a, 7)
	if mean := simd.Dot(a, b) / 20000; mean < 0.97 || mean > 1.03 || !slices.Contains(a, 0) {
		t.Errorf("mean %v", mean)
	}
	if d.Apply(b, 7); !slices.Equal(a, b) {
		t.Error("one seed gave two masks")
	}
}
