package hypenet

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Options are the settings of a training run. Zero fields take the defaults.
type Options struct {
	Vectors *Vectors // Where the lemma embeddings start; random ones if nil.
	Epochs  int      // DefaultEpochs.
	Rate    float32  // Adam's at the start; it falls linearly to zero. 0.004.
}

const (
	batchSize = 64
	dropout   = 0.1 // The chance that a word is read as the unknown one, which is how that one gets trained.
)

// DefaultEpochs is two, after which the network starts to memorise, or more where a small set needs them to make enough steps.
func DefaultEpochs(examples int) int { return min(max(2, 15_000/examples), 25) }

// Trainer returns the learner.
func Trainer(o Options) classify.Trainer {
	return func(ctx context.Context, examples []classify.Example, s classify.Settings) (classify.Classifier, error) {
		if err := multilabel.Check(examples, s); err != nil {
			return nil, err
		}
		t := newTrainer(o, examples, s)
		order := make([]*classify.Example, len(examples))
		for i := range examples {
			order[i] = &examples[i]
		}
		epochs, rate := cmp.Or(o.Epochs, DefaultEpochs(len(examples))), cmp.Or(o.Rate, 0.004)
		step, steps := 0, epochs*((len(order)+batchSize-1)/batchSize)
		for range epochs {
			t.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			for chunk := range slices.Chunk(order, batchSize) {
				if ctx.Err() != nil {
					return nil, ctx.Err()
				}
				t.differentiate(chunk, t.rowOrUnknown)
				adam := simd.AdamStep{Rate: rate * float32(steps-step) / float32(steps), Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8}.Corrected(step + 1)
				simd.Adam(t.all, t.gradient.all, t.mean, t.square, adam)
				t.gradient.lemmas.Update(simd.View(t.lemmas, len(t.lemmas)/t.lemmaWidth, t.lemmaWidth), adam)
				step++
				if s.Progress != nil {
					s.Progress(int64(step), int64(steps))
				}
			}
		}
		return t.network, nil
	}
}

// gradient is dense for the layers, and sparse for the lemmas.
type gradient struct {
	layers
	lemmas *nn.RowAdam
}

type trainer struct {
	batch
	random       *rand.Rand
	turned       *multilabel.Output
	gradient     gradient
	mean, square []float32
}

func newTrainer(o Options, examples []classify.Example, s classify.Settings) *trainer {
	n := &network{shape: shape{s.Labels, defaultLemmaWidth}, vocabulary: classify.NewVocabulary(nil)}
	for i := range examples {
		n.vocabulary.Add(examples[i].X)
		n.vocabulary.Add(examples[i].Y)
		for _, support := range examples[i].Supports {
			for _, node := range support.Path {
				n.vocabulary.Add(node.Lemma)
			}
		}
	}
	trained := len(n.vocabulary.Features()) + 1
	t := &trainer{batch: batch{network: n, threads: s.Threads}, random: rand.New(rand.NewPCG(s.Seed, 0))}
	t.startLemmas(o.Vectors)
	t.startLayers()
	t.turned = multilabel.NewOutput(t.output)
	t.gradient = gradient{layers: n.shape.layers(simd.Aligned[float32](n.size())), lemmas: nn.NewRowAdam(trained, n.lemmaWidth)}
	t.mean, t.square = simd.Aligned[float32](n.size()), simd.Aligned[float32](n.size())
	return t
}

// startLemmas keeps even the vectors of words that training never meets, because new text will have them.
func (t *trainer) startLemmas(v *Vectors) {
	if v == nil {
		v = &Vectors{width: defaultLemmaWidth}
	}
	for _, word := range v.words {
		t.vocabulary.Add(word)
	}
	t.lemmaWidth = v.width
	t.lemmas = make([]float32, (len(t.vocabulary.Features())+1)*v.width)
	t.randomise(t.lemmas, 0.02)
	for i, word := range slices.Backward(v.words) { // The first, and so most frequent, spelling wins.
		copy(t.lemma(t.row(word)), v.values[i*v.width:])
	}
}

func (t *trainer) startLayers() {
	t.layers = t.shape.layers(simd.Aligned[float32](t.size()))
	t.randomise(t.all, float32(1/math.Sqrt(units)))
	for _, embedding := range []simd.Matrix{t.tags, t.deps, t.directions} {
		t.randomise(embedding.Data, 1)
	}
}

func (t *trainer) randomise(weights []float32, bound float32) {
	for i := range weights {
		weights[i] = bound * (2*t.random.Float32() - 1)
	}
}

func (t *trainer) rowOrUnknown(word uint32) int32 {
	if t.random.Float32() < dropout {
		return 0
	}
	return t.row(word)
}

// differentiate adds the gradient of the examples' summed log loss.
func (t *trainer) differentiate(examples []*classify.Example, row func(uint32) int32) {
	t.read(examples, row)
	t.turned.Copy(t.output)
	t.scores.Resize(len(examples), t.labels)
	for i, e := range examples {
		scores := t.scores.Row(i)
		copy(scores, t.turned.Logits(t.pairs.Row(i)))
		simd.Sigmoid(scores)
		multilabel.Errors(e, scores)
	}
	t.backward(&t.gradient)
}
