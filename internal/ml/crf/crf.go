// Package crf tags sequences with a linear-chain conditional random field. An item's hashed features and
// its vector go in, and the probability of each tag comes out. It is linear, so a few hundred sentences
// are enough to train it, and it is cheap enough to train once for each fold.
package crf

import (
	"errors"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/weights"
)

// Sequence is a run of items.
type Sequence struct {
	Features [][]uint32
	Vectors  simd.Matrix // A row for each item.
	Tags     []int       // The right ones, for training.
}

// Tagger is a trained field. It is safe to share. Its rows have a column for each tag, padded to whole vectors.
type Tagger struct {
	tags       int
	vocabulary *classify.Vocabulary
	rows       []float32   // One for each feature.
	dense      simd.Matrix // One for each value of a vector.
	moves      simd.Matrix // One for each tag before.
}

func newTagger(tags, dimensions int, vocabulary *classify.Vocabulary) *Tagger {
	width := (tags + 15) &^ 15
	return &Tagger{tags, vocabulary, simd.Aligned[float32](len(vocabulary.Features()) * width), simd.NewMatrix(dimensions, width), simd.NewMatrix(width, width)}
}

// Tags returns the number of tags.
func (t *Tagger) Tags() int { return t.tags }

// Lattice is one goroutine's scratch memory. Its zero value is ready.
type Lattice struct {
	// A row for each item. All are scaled so that no product underflows.
	local, forward, backward simd.Matrix
	ahead                    simd.Matrix // local times backward, over the item's share of the normaliser.
	moves, turned            simd.Matrix
	rows                     []int32
}

// Probabilities returns a row for each item, with the probability of each tag. It is valid until l is used again.
func (t *Tagger) Probabilities(l *Lattice, s *Sequence) simd.Matrix {
	t.start(l, s.Vectors)
	for i, features := range s.Features {
		l.rows = t.vocabulary.AppendRows(l.rows[:0], features)
		simd.SumRows(l.local.Row(i), t.rows, l.rows)
	}
	t.sweep(l)
	return l.backward.Columns(0, t.tags)
}

// start scores the items by their vectors.
func (t *Tagger) start(l *Lattice, vectors simd.Matrix) {
	for _, x := range []*simd.Matrix{&l.local, &l.forward, &l.backward, &l.ahead} {
		x.Resize(vectors.Rows, t.moves.Cols)
		clear(x.Data)
	}
	simd.MatMul(l.local, vectors, t.dense)
}

// sweep is the forward-backward algorithm. It turns the scores in l.local into probabilities in l.backward.
func (t *Tagger) sweep(l *Lattice) {
	width, n := t.moves.Cols, l.local.Rows
	l.moves.Resize(width, width)
	l.turned.Resize(width, width)
	copy(l.moves.Data, t.moves.Data)
	simd.Exp(l.moves.Data)
	simd.Transpose(l.turned, l.moves)
	for i := range n {
		local, forward := l.local.Row(i), l.forward.Row(i)
		simd.Softmax(local[:t.tags])
		clear(local[t.tags:])
		if i == 0 {
			copy(forward, local)
			continue
		}
		simd.VecMat(forward, l.forward.Row(i-1), l.moves)
		simd.Mul(forward, local)
		total := float32(0)
		for _, p := range forward[:t.tags] {
			total += p
		}
		simd.Scale(forward, 1/total)
		simd.Scale(local, 1/total)
	}
	for i := n - 1; i >= 0; i-- {
		backward := l.backward.Row(i)
		if i < n-1 {
			simd.VecMat(backward, l.ahead.Row(i+1), l.turned)
		} else {
			for tag := range backward {
				backward[tag] = 1
			}
		}
		copy(l.ahead.Row(i), backward)
		simd.Mul(l.ahead.Row(i), l.local.Row(i))
		simd.Mul(backward, l.forward.Row(i))
	}
}

// header starts the stored form, which is little-endian. After it come the features, and then the rows of the three tables.
type header struct{ Tags, Dimensions, Features uint32 }

// MarshalBinary returns the form that Load reads.
func (t *Tagger) MarshalBinary() ([]byte, error) {
	features := t.vocabulary.Features()
	return weights.Pack(nil, header{uint32(t.tags), uint32(t.dense.Rows), uint32(len(features))}, features, t.rows, t.dense.Data, t.moves.Data), nil
}

// Load reads what MarshalBinary wrote.
func Load(data []byte) (*Tagger, error) {
	var h header
	rest, err := weights.Read(data, &h)
	features, width := int(h.Features), (int(h.Tags)+15)&^15
	if err != nil || width == 0 || width > 1<<10 || len(rest) != 4*(features+width*(features+int(h.Dimensions)+width)) {
		return nil, errors.New("the tagger's size does not match its header")
	}
	t := newTagger(int(h.Tags), int(h.Dimensions), classify.NewVocabulary(weights.Array[uint32](rest[:4*features])))
	_, err = weights.Read(rest[4*features:], t.rows, t.dense.Data, t.moves.Data)
	return t, err
}
