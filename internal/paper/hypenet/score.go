package hypenet

import (
	"encoding/binary"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/ml/simd"
)

// maxReadings bounds a scorer's memory of paths at about 10 MB.
const maxReadings = 1 << 14

// scorer remembers what the LSTM made of each path. Paths recur, and extraction scores one pair many times.
type scorer struct {
	batch
	turned   *multilabel.Output
	readings map[string][]float32
	key      []byte
	pair     []float32
}

func (n *network) NewScorer() classify.Scorer {
	s := &scorer{batch: batch{network: n, threads: 1}, turned: multilabel.NewOutput(n.output), readings: map[string][]float32{}, pair: make([]float32, n.pairWidth())}
	return &multilabel.Scorer{Predict: s.predict}
}

func (s *scorer) predict(e *classify.Example) []float32 {
	paths := s.pair[:2*units]
	clear(paths)
	for i := range e.Supports {
		simd.Axpy(paths, 1/float32(len(e.Supports)), s.reading(&e.Supports[i]))
	}
	s.addEnds(s.pair, s.row(e.X), s.row(e.Y))
	scores := s.turned.Logits(s.pair)
	simd.Sigmoid(scores)
	return scores
}

// reading returns both directions' last states.
func (s *scorer) reading(support *classify.Support) []float32 {
	s.key = s.key[:0]
	for _, n := range support.Path {
		s.key = append(binary.LittleEndian.AppendUint32(s.key, uint32(s.row(n.Lemma))), n.Tag, n.Dep, n.Direction)
	}
	reading, ok := s.readings[string(s.key)]
	if !ok {
		if len(s.readings) == maxReadings {
			clear(s.readings)
		}
		s.read([]*classify.Example{{Supports: []classify.Support{*support}}}, s.row)
		reading = slices.Clone(s.pairs.Row(0)[:2*units])
		s.readings[string(s.key)] = reading
	}
	return reading
}
