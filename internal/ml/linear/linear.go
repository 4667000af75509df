// Package linear is a logistic regression over hashed features, trained by Adagrad with dropout.
// On some tens of thousands of labels it beats a hidden layer, and it costs one look-up a feature.
package linear

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/hugepage"
)

// Model has a weight for each feature. The zero Model gives nothing any weight.
type Model struct {
	Features []uint32
	Weights  []float32
}

// Index is a Model made ready for look-ups. It is safe to share.
type Index struct {
	// present has a bit for each feature. It fits in the second-level cache, and most features are absent.
	present []uint64
	slots   []slot // Open addressing, at most half full.
	shift   uint
}

type slot struct {
	feature uint32
	weight  float32 // Zero marks a free slot.
}

// bitsEachSlot is the log of how many bits of present go with a slot.
const bitsEachSlot = 2

// Index returns the model's index.
func (m *Model) Index() Index {
	size := bits.Len(uint(2*len(m.Features) + 15))
	x := Index{make([]uint64, 1<<(size+bitsEachSlot)/64), hugepage.Make[slot](1 << size), uint(32 - size - bitsEachSlot)}
	for i, f := range m.Features {
		x.present[x.bit(f)/64] |= 1 << (x.bit(f) % 64)
		*x.find(f) = slot{f, m.Weights[i]}
	}
	return x
}

func (x *Index) bit(feature uint32) uint32 { return feature * 0x9e3779b1 >> (x.shift & 31) }

func (x *Index) find(feature uint32) *slot {
	for i := int(x.bit(feature) >> bitsEachSlot); ; i = (i + 1) & (len(x.slots) - 1) {
		if s := &x.slots[i]; s.feature == feature || s.weight == 0 {
			return s
		}
	}
}

// Sum adds up the weights of some features.
func (x Index) Sum(features []uint32) (sum float32) {
	var kept [64]uint32
	var first [len(kept)]slot
	for chunk := range slices.Chunk(features, len(kept)) {
		n := 0
		for _, f := range chunk {
			kept[n%len(kept)] = f
			n += int(x.present[x.bit(f)/64] >> (x.bit(f) % 64) & 1)
		}
		// These reads do not branch, so their cache misses overlap.
		for i, f := range kept[:n] {
			first[i] = x.slots[x.bit(f)>>bitsEachSlot]
		}
		for i, f := range kept[:n] {
			if first[i].feature != f {
				first[i] = *x.find(f)
			}
			sum += first[i].weight
		}
	}
	return sum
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
