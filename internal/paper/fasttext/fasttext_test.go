package fasttext

import (
	"math"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/classify/modeltest"
)

var losses = map[string]Loss{"one-vs-all": OneVsAll, "softmax": Softmax, "hierarchical": HierarchicalSoftmax}

func TestSuite(t *testing.T) {
	for name, loss := range losses {
		t.Run(name, func(t *testing.T) { modeltest.Run(t, Trainer(Options{Loss: loss, Epochs: 40}), Load) })
	}
	t.Run("too narrow to fold", func(t *testing.T) { modeltest.Run(t, Trainer(Options{Width: 3, Epochs: 40}), Load) })
	modeltest.RunDoubt(t, Trainer(Options{}))
	modeltest.RunStored(t, Load)
}

// A step at rate 1 moves each weight by minus its gradient.
func TestGradient(t *testing.T) {
	for name, loss := range losses {
		examples := modeltest.Examples(8)
		tr, err := newTrainer(t.Context(), Options{Loss: loss, NGrams: 2}, examples, classify.Settings{Labels: modeltest.Labels})
		if err != nil {
			t.Fatal(err)
		}
		for i := range tr.output {
			tr.output[i] = float32(math.Sin(float64(i * i)))
		}
		tr.vocabulary = classify.NewVocabulary(tr.features)
		logLoss := func() (sum float64) {
			for _, p := range tr.NewScorer().Score(&examples[1], 0, nil) {
				if p.Label == 1 {
					sum -= math.Log(float64(p.Probability))
				} else if loss == OneVsAll {
					sum -= math.Log(1 - float64(p.Probability))
				}
			}
			return sum
		}
		var want []float32
		for _, weights := range [][]float32{tr.input, tr.output} {
			for i, w := range weights {
				const step = 0.01
				weights[i] = w + step
				above := logLoss()
				weights[i] = w - step
				want = append(want, w-float32(above-logLoss())/(2*step))
				weights[i] = w
			}
		}
		tr.turned.Copy(tr.outputMatrix())
		tr.step(&examples[1], tr.set.Rows[1], int(tr.set.Sizes[1]), 1)
		for i, got := range slices.Concat(tr.input, tr.output) {
			if math.Abs(float64(got-want[i])) > 2e-4 {
				t.Fatalf("%s: weight %d moved to %v, want %v", name, i, got, want[i])
			}
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	examples := modeltest.Examples(10000)
	for b.Loop() {
		if _, err := Trainer(Options{})(b.Context(), examples, classify.Settings{Labels: modeltest.Labels}); err != nil {
			b.Fatal(err)
		}
	}
}
