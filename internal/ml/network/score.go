package network

import (
	"math"
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
)

// gateSlack is how far a label's log-odds are taken to exceed the gate's at most.
const gateSlack = 1

// longJob is how many bags of features, those of a few hundred pages, show a job to be long.
const longJob = 50_000

// labelLayer is the label rows in eight bits, in which form a few hundred fit in the first-level cache.
type labelLayer struct {
	weights simd.Int8Matrix
	biases  []float32 // Far larger than the weights, so they would take their precision.
}

func newLabelLayer(rows simd.Matrix) labelLayer {
	labels := rows.Slice(0, rows.Rows-1)
	columns, padded := simd.NewMatrix(labels.Cols, labels.Rows), (labels.Rows+simd.Panel-1)/simd.Panel*simd.Panel
	simd.Transpose(columns, labels)
	l := labelLayer{simd.NewInt8Matrix(labels.Cols, padded), slices.Clone(columns.Row(0))}
	clear(columns.Row(0))
	l.weights.Set(columns)
	return l
}

// NewScorer implements classify.Classifier.
func (n *Network) NewScorer() classify.Scorer {
	width, columns := len(n.bias), n.layer.weights.Cols
	s := &scorer{Network: n, table: n.rows, shared: simd.Aligned[float32](width), hidden: simd.Aligned[float32](width), rounded: simd.Aligned[uint8](width),
		products: simd.NewMatrix(1, columns), zeros: simd.Aligned[float32](columns), logits: simd.Aligned[float32](columns)}
	for i := range s.recent {
		s.recent[i].sum = simd.Aligned[float32](width)
	}
	return s
}

type scorer struct {
	*Network
	table          []int8  // The network's rows.
	summed         int     // Bags, so far.
	floor, least   float32 // The last floor, and its log-odds.
	recent         [128]bag
	expected       []*bag
	shared, hidden []float32
	rounded        []uint8
	products       simd.Matrix
	zeros, logits  []float32
}

// bag is some features and the sum of their rows. The same subject and the same supports
// come again with each candidate for the object, so a scorer remembers recent ones.
type bag struct {
	features      []uint32
	rows          []int32
	sum           []float32
	found, summed bool
}

func (s *scorer) bagOf(features []uint32) *bag {
	n := len(features)
	b := &s.recent[(features[n/2]+features[n-1]*3+features[n/3]*5)%uint32(len(s.recent))]
	if !slices.Equal(b.features, features) {
		b.features, b.found, b.summed = append(b.features[:0], features...), false, false
	}
	return b
}

func (s *scorer) findRows(b *bag) {
	if !b.found {
		b.rows, b.found = s.vocabulary.AppendRows(b.rows[:0], b.features), true
	}
}

// Expect implements classify.Expecter. It fetches these supports' part of the vocabulary, and the rows of the last ones.
func (s *scorer) Expect(supports []classify.Support) {
	for _, b := range s.expected {
		s.findRows(b)
		simd.Prefetch(s.table, len(b.sum), b.rows)
	}
	s.expected = s.expected[:0]
	for i := range supports {
		if features := supports[i].Features; len(features) > 0 {
			s.expected = append(s.expected, s.bagOf(features))
			s.vocabulary.Expect(features)
		}
	}
}

// add adds the rows of some features to dst.
func (s *scorer) add(dst []float32, features []uint32) {
	if len(features) == 0 {
		return
	}
	b := s.bagOf(features)
	if !b.summed {
		s.findRows(b)
		clear(b.sum)
		s.summed++
		if s.summed == longJob {
			s.table = s.hugeRows()
		}
		simd.SumRowsInt8(b.sum, s.table, b.rows, s.scale)
		b.summed = true
	}
	simd.Axpy(dst, 1, b.sum)
}

func (s *scorer) Score(e *classify.Example, floor float32, into []classify.Prediction) []classify.Prediction {
	if floor != s.floor || floor == 0 {
		s.floor, s.least = floor, float32(math.Log(float64(floor)/float64(1-floor)))
	}
	copy(s.shared, s.bias)
	s.add(s.shared, e.Subject)
	s.add(s.shared, e.Object)
	first := len(into)
	for i := range e.Supports {
		copy(s.hidden, s.shared)
		s.add(s.hidden, e.Supports[i].Features)
		s.projection.project(s.hidden, e.Supports[i].Vectors)
		activate(s.hidden)
		if floor == 0 || s.gate(s.hidden) >= max(gateFloor, s.least-gateSlack) {
			into = s.merge(into, first, int32(i))
		}
	}
	for i := first; i < len(into); i++ {
		into[i].Probability = boost.Sigmoid(into[i].Probability)
	}
	return into
}

// merge scores the hidden layer of one support, and keeps each label's highest log-odds in found[first:], in label order.
func (s *scorer) merge(found []classify.Prediction, first int, support int32) []classify.Prediction {
	largest := s.hidden[simd.ArgMax(s.hidden)]
	simd.Scale(s.hidden, 1/largest)
	simd.Quantize(s.rounded, s.hidden)
	s.layer.weights.Mul(&s.products, s.rounded, 0, s.zeros, 0)
	copy(s.logits, s.layer.biases)
	simd.Axpy(s.logits, largest, s.products.Data)
	at := first
	for start := 0; start < len(s.layer.biases); start += 64 {
		logits := s.logits[start:min(start+64, len(s.logits))]
		for mask := simd.Reaching(logits, s.least); mask != 0; mask &= mask - 1 {
			i := bits.TrailingZeros64(mask)
			p := classify.Prediction{Label: int32(start + i), Probability: logits[i], Support: support}
			if start+i >= len(s.layer.biases) {
				break
			}
			for at < len(found) && found[at].Label < p.Label {
				at++
			}
			if at == len(found) || found[at].Label != p.Label {
				found = slices.Insert(found, at, p)
			} else if p.Probability > found[at].Probability {
				found[at] = p
			}
		}
	}
	return found
}
