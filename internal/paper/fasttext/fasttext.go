// Package fasttext is the classifier of Joulin et al. (2017): the mean of a row for each
// feature n-gram, then a linear layer. Examples go in, and a probability for each label comes out.
//
// It differs from the original in ways that cost no accuracy. Only n-grams that were seen have
// rows, in place of two million buckets. Rows are only as wide as the labels need. And where there
// are few labels, the two layers are multiplied out when training ends, so a row shrinks to a float a label.
package fasttext

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/paper/bag"
	"github.com/factmill/factmill/internal/paper/wire"
)

const (
	magic     = "factmill fasttext 1\n"
	maxNGrams = 16
)

type classifier struct {
	objective
	nGrams, width int
	features      []uint32
	input         []float32 // A row for each feature.
	output        []float32 // A row for each unit.

	vocabulary *classify.Vocabulary
}

func (c *classifier) arrays(shape *[]int32) []any {
	return []any{shape, &c.parents, &c.features, &c.input, &c.output}
}

func (c *classifier) AppendBinary(b []byte) ([]byte, error) {
	return wire.Append(b, magic, c.arrays(&[]int32{int32(c.loss), int32(c.labels), int32(c.nGrams), int32(c.width)})...), nil
}

// Load reads what AppendBinary wrote.
func Load(data []byte) (classify.Classifier, error) {
	c := new(classifier)
	var shape []int32
	if err := wire.Read(data, magic, c.arrays(&shape)...); err != nil {
		return nil, err
	}
	if len(shape) != 4 || slices.Min(shape[1:]) < 1 {
		return nil, wire.ErrDamaged
	}
	c.loss, c.labels, c.nGrams, c.width = Loss(shape[0]), int(shape[1]), int(shape[2]), int(shape[3])
	if !c.valid() || c.nGrams > maxNGrams || len(c.input) != len(c.features)*c.width || len(c.output) != c.units()*c.width {
		return nil, wire.ErrDamaged
	}
	c.vocabulary = classify.NewVocabulary(c.features)
	return c, nil
}

// hidden sets h to the mean of size rows, of which those not listed are zero.
func (c *classifier) hidden(h []float32, rows []int32, size int) {
	clear(h)
	simd.SumRows(h, c.input, rows)
	simd.Scale(h, 1/float32(size))
}

func (c *classifier) outputMatrix() simd.Matrix { return simd.View(c.output, c.units(), c.width) }

func (c *classifier) NewScorer() classify.Scorer {
	var grams []uint32
	var rows []int32
	h, output, reach := make([]float32, c.width), multilabel.NewOutput(c.outputMatrix()), make([]float32, len(c.parents)+1)
	return &multilabel.Scorer{Predict: func(e *classify.Example) []float32 {
		grams = bag.Append(grams[:0], e, c.nGrams)
		rows = c.vocabulary.AppendRows(rows[:0], grams)
		c.hidden(h, rows, len(grams))
		return c.probabilities(output.Logits(h), reach)
	}}
}

// fold multiplies the output layer into the rows, where that makes them narrower.
func (c *classifier) fold() {
	units := c.units()
	if units >= c.width {
		return
	}
	folded, output := make([]float32, len(c.features)*units), c.outputMatrix()
	for row := range c.features {
		simd.MatVec(folded[row*units:], output, c.input[row*c.width:][:c.width])
	}
	c.input, c.width, c.output = folded, units, make([]float32, units*units)
	for unit := range units {
		c.output[unit*units+unit] = 1
	}
}
