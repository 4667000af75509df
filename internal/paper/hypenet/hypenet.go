// Package hypenet is the network of Shwartz et al. (2016) with the paper's two changes: the
// lemma embeddings are trained, and the LSTM is bidirectional. Dependency paths and the two names
// go in; each path is read by the LSTM, the readings are averaged, and a linear layer over
// [X, paths, Y] gives a probability for each label.
//
// A batch's paths are sorted by length and packed by time step, so that all the work is matrix products.
package hypenet

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/paper/wire"
)

const magic = "factmill hypenet 1\n"

// The widths are the original's, except that its 60 units are rounded up to whole vectors.
const (
	defaultLemmaWidth = 50
	tagWidth          = 4
	depWidth          = 5
	directionWidth    = 1
	units             = 64
	gateWidth         = 4 * units
)

// shape gives the sizes that vary.
type shape struct{ labels, lemmaWidth int }

// inputWidth has room for a node's four embeddings and a constant 1, which gives the gates their bias.
func (s shape) inputWidth() int {
	return (s.lemmaWidth + tagWidth + depWidth + directionWidth + 1 + 15) / 16 * 16
}

// pairWidth has room for both directions' last states, X, Y and a constant 1.
func (s shape) pairWidth() int { return 2*units + 2*s.lemmaWidth + 1 }

// layers are views of every weight but the lemmas', or of their gradients.
type layers struct {
	all                    []float32
	gates                  [2]simd.Matrix // By direction; the rows are the input's and then the state's.
	tags, deps, directions simd.Matrix
	output                 simd.Matrix // A row for each label.
}

func (s shape) size() int {
	return 2*(s.inputWidth()+units)*gateWidth + 256*(tagWidth+depWidth+directionWidth) + s.labels*s.pairWidth()
}

func (s shape) layers(all []float32) layers {
	rest := all
	take := func(rows, cols int) simd.Matrix {
		m := simd.View(rest, rows, cols)
		rest = rest[rows*cols:]
		return m
	}
	return layers{
		all: all, gates: [2]simd.Matrix{take(s.inputWidth()+units, gateWidth), take(s.inputWidth()+units, gateWidth)},
		tags: take(256, tagWidth), deps: take(256, depWidth), directions: take(256, directionWidth), output: take(s.labels, s.pairWidth()),
	}
}

type network struct {
	shape
	layers
	vocabulary *classify.Vocabulary
	lemmas     []float32 // Row 0 is the unknown word; the vocabulary's rows follow.
}

func (n *network) row(word uint32) int32 { return n.vocabulary.Row(word) + 1 }

func (n *network) lemma(row int32) []float32 { return n.lemmas[int(row)*n.lemmaWidth:][:n.lemmaWidth] }

func (n *network) AppendBinary(b []byte) ([]byte, error) {
	sizes, words := []int32{int32(n.labels), int32(n.lemmaWidth)}, n.vocabulary.Features()
	return wire.Append(b, magic, &sizes, &words, &n.lemmas, &n.all), nil
}

// Load reads what AppendBinary wrote.
func Load(data []byte) (classify.Classifier, error) {
	n := new(network)
	var sizes []int32
	var words []uint32
	if err := wire.Read(data, magic, &sizes, &words, &n.lemmas, &n.all); err != nil {
		return nil, err
	}
	if len(sizes) != 2 || slices.Min(sizes) < 1 {
		return nil, wire.ErrDamaged
	}
	n.shape = shape{int(sizes[0]), int(sizes[1])}
	if len(n.all) != n.size() || len(n.lemmas) != (len(words)+1)*n.lemmaWidth {
		return nil, wire.ErrDamaged
	}
	n.layers, n.vocabulary = n.shape.layers(n.all), classify.NewVocabulary(words)
	return n, nil
}
