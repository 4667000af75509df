// Package maxent is the paper's maximum entropy classifier, with MALLET's defaults: L-BFGS
// with four corrections and a Gaussian prior of variance 1. Examples go in as bags of single
// features. Each label gets a two-class model of its own, so that a pair can have several.
package maxent

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/paper/bag"
	"github.com/factmill/factmill/internal/paper/wire"
)

const magic = "factmill maxent 1\n"

// classifier is a sparse matrix: row r has the weights[starts[r]:starts[r+1]] of those labels, in order.
type classifier struct {
	shape    []int32 // The number of labels.
	features []uint32
	starts   []int32
	labels   []int32
	weights  []float32

	vocabulary *classify.Vocabulary
}

func (c *classifier) arrays() []any {
	return []any{&c.shape, &c.features, &c.starts, &c.labels, &c.weights}
}

func (c *classifier) AppendBinary(b []byte) ([]byte, error) {
	return wire.Append(b, magic, c.arrays()...), nil
}

// Load reads what AppendBinary wrote.
func Load(data []byte) (classify.Classifier, error) {
	c := new(classifier)
	if err := wire.Read(data, magic, c.arrays()...); err != nil {
		return nil, err
	}
	if len(c.shape) != 1 || c.shape[0] < 1 || len(c.starts) != len(c.features)+1 || len(c.labels) != len(c.weights) ||
		c.starts[0] != 0 || !slices.IsSorted(c.starts) || int(c.starts[len(c.features)]) != len(c.labels) ||
		slices.ContainsFunc(c.labels, func(label int32) bool { return label < 0 || label >= c.shape[0] }) {
		return nil, wire.ErrDamaged
	}
	c.vocabulary = classify.NewVocabulary(c.features)
	return c, nil
}

func (c *classifier) NewScorer() classify.Scorer {
	var features []uint32
	var rows []int32
	scores := make([]float32, c.shape[0])
	return &multilabel.Scorer{Predict: func(e *classify.Example) []float32 {
		features = bag.Append(features[:0], e, 1)
		rows = c.vocabulary.AppendRows(rows[:0], features)
		clear(scores)
		for _, row := range rows {
			labels, weights := c.labels[c.starts[row]:c.starts[row+1]], c.weights[c.starts[row]:c.starts[row+1]]
			if len(labels) == len(scores) {
				simd.Axpy(scores, 1, weights)
				continue
			}
			for i, label := range labels {
				scores[label] += weights[i]
			}
		}
		simd.Sigmoid(scores)
		return scores
	}}
}
