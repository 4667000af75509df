package hypenet

import (
	"math"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/classify/modeltest"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/testenv"
)

func TestSuite(t *testing.T) {
	train := Trainer(Options{Epochs: 40, Rate: 0.01})
	modeltest.Run(t, train, Load)
	modeltest.RunDoubt(t, train)
	modeltest.RunStored(t, Load)
}

func TestGradient(t *testing.T) {
	examples := modeltest.Examples(4)
	examples[0].Doubt = 0.5
	chunk := []*classify.Example{&examples[0], &examples[1], &examples[2], &examples[3]}
	tr := newTrainer(Options{}, examples, classify.Settings{Labels: modeltest.Labels, Threads: 1})
	tr.randomise(tr.all, 0.4)
	tr.randomise(tr.lemmas, 0.5)
	tr.differentiate(chunk, tr.row)
	loss := func() (sum float64) { // One example at a time, so that the packing is checked too.
		scorer := tr.NewScorer()
		for _, e := range chunk {
			for _, p := range scorer.Score(e, 0, nil) {
				target, weight := multilabel.Target(e, p.Label)
				sum -= float64(weight) * math.Log(float64(target*p.Probability+(1-target)*(1-p.Probability)))
			}
		}
		return sum
	}
	g, lemmas := &tr.gradient, []float32(nil)
	for row := range len(tr.lemmas) / tr.lemmaWidth {
		lemmas = append(lemmas, g.lemmas.Gradient(row)...)
	}
	for name, pair := range map[string][2][]float32{
		"forward gates": {tr.gates[0].Data, g.gates[0].Data}, "backward gates": {tr.gates[1].Data, g.gates[1].Data},
		"tags": {tr.tags.Data[:8], g.tags.Data}, "deps": {tr.deps.Data[:15], g.deps.Data}, "directions": {tr.directions.Data[:2], g.directions.Data},
		"output": {tr.output.Data, g.output.Data}, "lemmas": {tr.lemmas, lemmas},
	} {
		weights, largest := pair[0], 0.0
		for i := 0; i < len(weights); i += 1 + len(weights)/150 {
			const step = 0.01
			w := weights[i]
			weights[i] = w + step
			above := loss()
			weights[i] = w - step
			slope := (above - loss()) / (2 * step)
			if weights[i], largest = w, max(largest, math.Abs(slope)); math.Abs(slope-float64(pair[1][i])) > 1e-3 {
				t.Fatalf("%s %d: gradient %v, slope %v", name, i, pair[1][i], slope)
			}
		}
		if largest < 0.01 {
			t.Errorf("%s: every slope is too small to check", name)
		}
	}
}

func TestVectorsStartTheLemmas(t *testing.T) {
	v, err := ReadVectors(testenv.File(t, "vectors", "City 0 -2\ncity 1 0\n"))
	if err != nil {
		t.Fatal(err)
	}
	tr := newTrainer(Options{Vectors: v}, modeltest.Examples(4), classify.Settings{Labels: modeltest.Labels})
	if got := tr.lemma(tr.row(classify.Hash("city"))); !slices.Equal(got, []float32{0, -1}) {
		t.Errorf("city starts at %v", got)
	}
}

func BenchmarkEpoch(b *testing.B) {
	examples := modeltest.Examples(10000)
	for b.Loop() {
		if _, err := Trainer(Options{Epochs: 1})(b.Context(), examples, classify.Settings{Labels: modeltest.Labels, Threads: 1}); err != nil {
			b.Fatal(err)
		}
	}
}
