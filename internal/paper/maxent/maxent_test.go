package maxent

import (
	"math"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/classify/modeltest"
	"github.com/factmill/factmill/internal/paper/bag"
)

func TestSuite(t *testing.T) {
	modeltest.Run(t, Train, Load)
	modeltest.RunDoubt(t, Train)
	modeltest.RunStored(t, Load)
}

func TestGradient(t *testing.T) {
	examples := modeltest.Examples(20)
	examples[3].Doubt = 0.7
	set, err := bag.NewSet(t.Context(), examples, 1, 1, 1000)
	if err != nil {
		t.Fatal(err)
	}
	p := newProblem(examples, set, 1, 0)
	n := len(p.features)
	w, gradient, unused := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range w {
		w[i] = math.Sin(float64(i))
	}
	loss := p.evaluate(w, gradient)
	for i := range w {
		const step = 1e-6
		w[i] += step
		if slope := (p.evaluate(w, unused) - loss) / step; math.Abs(slope-gradient[i]) > 1e-4 {
			t.Errorf("weight %d: gradient %v, slope %v", i, gradient[i], slope)
		}
		w[i] -= step
	}
}

func TestOnlyASampleOfNegativesLosesItsRareFeatures(t *testing.T) {
	const ofPositive, ofMany = 1, 2
	for negatives, want := range map[int]int{100: 103, 2 * minNegatives: 3} { // The third is the bias.
		examples := []classify.Example{{Subject: []uint32{ofPositive}, Labels: []int32{0}}}
		for i := range negatives {
			examples = append(examples, classify.Example{Subject: []uint32{ofMany, uint32(10 + i)}})
		}
		set, err := bag.NewSet(t.Context(), examples, 1, 1, math.MaxInt32)
		if err != nil {
			t.Fatal(err)
		}
		if got := newProblem(examples, set, 0, 0).features; len(got) != want || got[0] != ofPositive {
			t.Errorf("%d negatives: %d features, want %d", negatives, len(got), want)
		}
	}
}

func TestSamplingNegativesKeepsTheBaseRate(t *testing.T) {
	examples := make([]classify.Example, 20000)
	for i := range 200 {
		examples[i].Labels = []int32{0}
	}
	c, err := Train(t.Context(), examples, classify.Settings{Labels: 1})
	if err != nil {
		t.Fatal(err)
	}
	if p := c.NewScorer().Score(&examples[0], 0, nil)[0].Probability; p < 0.009 || p > 0.011 {
		t.Errorf("got %v, want 0.01", p)
	}
}
