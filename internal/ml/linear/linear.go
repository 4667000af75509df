// Package linear is a logistic regression over hashed features, trained by Adagrad with dropout.
// On some tens of thousands of labels it beats a hidden layer, and it costs one look-up a feature.
package linear

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
)

// Model has a weight for each feature. The zero Model gives nothing any weight.
type Model struct {
	Features []uint32
	Weights  []float32
}

// Row is one case to learn from.
type Row struct {
	Features []uint32
	// Optional features are now and then left out together, so that the others can do without them.
	Optional []uint32
	Start    float32 // The log-odds that the model is to correct.
	Right    bool
}

// Options say how to train.
type Options struct {
	Epochs        int
	Rate, Damping float32
	Dropout       float32 // The share of a row's features that is left out at each visit.
	Without       float32 // The share of visits with no optional features.
	MaxFeatures   int     // Those that bear most on the rows are kept.
}

// Train learns a model. The same rows give the same one.
func (o Options) Train(rows []Row) Model {
	vocabulary, numbered := classify.NewVocabulary(nil), make([][]int32, len(rows))
	for i, r := range rows {
		for _, f := range slices.Concat(r.Features, r.Optional) {
			numbered[i] = append(numbered[i], vocabulary.Add(f))
		}
	}
	n := len(vocabulary.Features())
	weights, squares := make([]float32, n), make([]float32, n)
	random := rand.New(rand.NewPCG(1, 2))
	var kept []int32
	for range o.Epochs {
		for _, i := range random.Perm(len(rows)) {
			features, sum := numbered[i], rows[i].Start
			if random.Float32() < o.Without {
				features = features[:len(rows[i].Features)]
			}
			kept = kept[:0]
			for _, f := range features {
				if random.Float32() >= o.Dropout {
					kept, sum = append(kept, f), sum+weights[f]
				}
			}
			slope := boost.Sigmoid(sum) - boost.Flag(rows[i].Right)
			for _, f := range kept {
				squares[f] += slope * slope
				weights[f] -= o.Rate * slope / float32(math.Sqrt(float64(squares[f]+o.Damping)))
			}
		}
	}
	order, bearing := make([]int, n), squares
	for f, w := range weights {
		order[f], bearing[f] = f, w*w*squares[f]
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(bearing[b], bearing[a]), a-b) })
	var m Model
	for _, f := range order[:min(n, o.MaxFeatures)] {
		m.Features, m.Weights = append(m.Features, vocabulary.Features()[f]), append(m.Weights, weights[f]*(1-o.Dropout))
	}
	return m
}
