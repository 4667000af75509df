// Package network is the default relation classifier: a bag of hashed features, one
// rectified hidden layer, and a sigmoid for each label.
//
// Each support is scored alone and a pair takes its best one, so that one telling
// sentence is enough and idle ones do not dilute it. An extra output, the gate, says
// whether the pair is related at all. Most are not, and they skip the label layer, so
// the cost grows far more slowly than the number of labels.
package network

import (
	"errors"
	"sync"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/hugepage"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/weights"
)

// gateFloor is the log-odds of being related below which a support gets no labels.
const gateFloor = -2.5

// Network is a trained classifier. Its rows are rounded to eight bits, so that one fills a cache line.
type Network struct {
	vocabulary *classify.Vocabulary
	rows       []int8
	scale      float32
	layer      labelLayer
	top

	moving sync.Once
	moved  []int8
}

// hugeRows returns a copy of the rows on huge pages, where a long job reads them faster. A short one must not wait for it.
func (n *Network) hugeRows() []int8 {
	n.moving.Do(func() { n.moved = append(hugepage.Make[int8](len(n.rows))[:0], n.rows...) })
	return n.moved
}

// top is what lies above the sum of the feature rows.
type top struct {
	bias       []float32
	labels     simd.Matrix // A row for each label, and then the gate's.
	projection projection
}

// activate turns a sum of rows into the hidden layer. Its first unit is always on, and carries the labels' biases.
func activate(hidden []float32) {
	simd.ReLU(hidden)
	hidden[0] = 1
}

func (t *top) gate(hidden []float32) float32 { return simd.Dot(t.labels.Row(t.labels.Rows-1), hidden) }

// header starts the stored form, which is little-endian. After it come the rows
// (int8), their features (uint32), the hidden bias, the label rows and the projection (float32).
type header struct {
	Width, Features, Labels uint32
	Scale                   float32
	Dimensions              uint32
	_                       [44]byte // Keeps the rows on cache lines.
}

// AppendBinary implements classify.Classifier.
func (n *Network) AppendBinary(b []byte) ([]byte, error) {
	h := header{Width: uint32(len(n.bias)), Features: uint32(len(n.vocabulary.Features())), Labels: uint32(n.labels.Rows), Scale: n.scale, Dimensions: uint32(n.projection.Rows)}
	return weights.Pack(b, h, n.rows, n.vocabulary.Features(), n.bias, n.labels.Data, n.projection.Data), nil
}

// Load reads what AppendBinary wrote. The result uses data in place.
func Load(data []byte) (classify.Classifier, error) {
	var h header
	rest, err := weights.Read(data, &h)
	width, features, labels := int(h.Width), int(h.Features), int(h.Labels)
	if err != nil || width == 0 || width > 1<<12 || width%4 != 0 || labels < 2 || len(rest) != features*(width+4)+4*width*(labels+1+int(h.Dimensions)) {
		return nil, errors.New("the network's size does not match its header")
	}
	n := &Network{scale: h.Scale, top: top{make([]float32, width), simd.NewMatrix(labels, width), projection{simd.NewMatrix(int(h.Dimensions), width)}}}
	n.rows = weights.Array[int8](rest[:features*width])
	hashes := make([]uint32, features)
	if _, err := weights.Read(rest[features*width:], hashes, n.bias, n.labels.Data, n.projection.Data); err != nil {
		return nil, err
	}
	n.vocabulary, n.layer = classify.NewVocabulary(hashes), newLabelLayer(n.labels)
	return n, nil
}
