package network

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
)

var small = Options{Width: 32, MaxFeatures: 1000, Epochs: 60, Rate: 0.1, Damping: 0.01}

// puzzle gives label 0 to pairs whose subject and telling support agree, which no linear model can learn,
// and label 1 to those with feature 30. The telling support stands beside an idle one.
func puzzle(n int) []classify.Example {
	random := rand.New(rand.NewPCG(1, 2))
	examples := make([]classify.Example, n)
	for i := range examples {
		a, b, c := random.Uint32N(2), random.Uint32N(2), 30+random.Uint32N(3)
		e := classify.Example{Subject: []uint32{10 + a}, Object: []uint32{c}, Supports: []classify.Support{{Features: []uint32{99}}, {Features: []uint32{20 + b}}}}
		if a == b {
			e.Labels = append(e.Labels, 0)
		}
		if c == 30 {
			e.Labels = append(e.Labels, 1)
		}
		examples[i] = e
	}
	return examples
}

func stored(t *testing.T, examples []classify.Example, threads int) []byte {
	t.Helper()
	c, err := small.Train(t.Context(), examples, classify.Settings{Labels: 2, Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	data, err := c.AppendBinary(nil)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestOverfitSaveReload(t *testing.T) {
	examples := puzzle(3000)
	data := stored(t, examples, 1)
	if !bytes.Equal(data, stored(t, examples, 3)) {
		t.Error("one thread and three give different networks")
	}
	if _, err := Load(data[:len(data)-1]); err == nil {
		t.Error("a short network loads")
	}
	c, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	scorer := c.NewScorer()
	for _, e := range examples[:100] {
		var got []int32
		for _, p := range scorer.Score(&e, 0.5, nil) {
			if got = append(got, p.Label); p.Label == 0 && p.Support != 1 {
				t.Fatalf("the idle support is the evidence for %+v", e)
			}
		}
		if !slices.Equal(got, e.Labels) {
			t.Fatalf("%+v gets labels %v", e, got)
		}
	}
}

func TestExpectingChangesNoScore(t *testing.T) {
	examples := puzzle(300)
	for i := range examples { // More bags than a scorer remembers.
		examples[i].Supports[1].Features = append(examples[i].Supports[1].Features, uint32(100+i))
	}
	c, err := Load(stored(t, examples, 1))
	if err != nil {
		t.Fatal(err)
	}
	plain, warned := c.NewScorer(), c.NewScorer()
	for i, e := range examples {
		warned.(classify.Expecter).Expect(examples[(i+i%4)%len(examples)].Supports)
		if got, want := warned.Score(&e, 0, nil), plain.Score(&e, 0, nil); !slices.Equal(got, want) {
			t.Fatalf("example %d gets %v, want %v", i, got, want)
		}
	}
}

func TestGradientMatchesTheLoss(t *testing.T) {
	checkGradient(t, small, func(p float64) float64 { return -0.5 * math.Log(1-p) })
	primed := small
	primed.Priming = 1
	checkGradient(t, primed, func(p float64) float64 { return -math.Log(1 - 0.5*p) })
}

func checkGradient(t *testing.T, o Options, doubtfulLoss func(p float64) float64) {
	t.Helper()
	e := classify.Example{Subject: []uint32{1}, Object: []uint32{2}, Supports: []classify.Support{{Features: []uint32{3}}, {Features: []uint32{4}}},
		Labels: []int32{0}, Known: []int32{1}, Doubt: 0.5}
	random := rand.New(rand.NewPCG(3, 4))
	tr := newTrainer(o, classify.NewVocabulary([]uint32{1, 2, 3, 4}), 3, random)
	for i := range tr.rows {
		tr.rows[i] = float32(random.NormFloat64())
	}
	for label := range 3 {
		tr.labels.Row(label)[0] = 0
	}
	tr.transpose()
	var w worker
	var st step
	loss := func() float64 {
		tr.gradient(&e, &w, &st)
		p := w.best
		return -math.Log(float64(p[0])) - math.Log(float64(1-p[1])) + doubtfulLoss(float64(p[2])) - math.Log(float64(p[3]))
	}
	for row, group := range []int{2, 2, 0, 1} {
		for unit := range small.Width {
			const h = 1e-2
			weight := &tr.rows[row*small.Width+unit]
			*weight += h
			above := loss()
			*weight -= 2 * h
			below := loss()
			*weight += h
			loss()
			if got, want := float64(st.slopes.Row(group)[unit]), (above-below)/(2*h); math.Abs(got-want) > 5e-3 {
				t.Errorf("row %d, unit %d: gradient %.4f, but the loss changes by %.4f", row, unit, got, want)
			}
		}
	}
}
