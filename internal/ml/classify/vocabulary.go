package classify

import (
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/ml/hugepage"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Vocabulary numbers the features that a learner keeps, so that it stores only the rows that it uses.
type Vocabulary struct {
	features []uint32
	slots    []slot // Open addressing, at most half full.
	shift    uint
}

type slot struct {
	feature uint32
	row     int32 // One more than the row; 0 marks a free slot.
}

// taken is not zero when a slot holds some other feature than f.
func (s slot) taken(f uint32) uint64 { return uint64(s.feature^f) * uint64(s.row) }

// NewVocabulary gives features[i] row i. It keeps the slice.
func NewVocabulary(features []uint32) *Vocabulary {
	v := &Vocabulary{features: features}
	v.index()
	return v
}

func (v *Vocabulary) index() {
	size := bits.Len(uint(2*len(v.features) + 15))
	v.slots, v.shift = hugepage.Make[slot](1<<size), uint(32-size)
	for row, f := range v.features {
		*v.find(f) = slot{f, int32(row) + 1}
	}
}

func (v *Vocabulary) home(feature uint32) int { return int(feature * 0x9e3779b1 >> (v.shift & 31)) }

func (v *Vocabulary) find(feature uint32) *slot {
	for i := v.home(feature); ; i = (i + 1) & (len(v.slots) - 1) {
		if s := &v.slots[i]; s.feature == feature || s.row == 0 {
			return s
		}
	}
}

// Features returns the feature of each row.
func (v *Vocabulary) Features() []uint32 { return v.features }

// Add returns the row of a feature, giving it the next one if it is new.
func (v *Vocabulary) Add(feature uint32) int32 {
	s := v.find(feature)
	if s.row != 0 {
		return s.row - 1
	}
	v.features = append(v.features, feature)
	*s = slot{feature, int32(len(v.features))}
	if 2*len(v.features) > len(v.slots) {
		v.index()
	}
	return int32(len(v.features)) - 1
}

// Row returns the row of a feature, or -1.
func (v *Vocabulary) Row(feature uint32) int32 { return v.find(feature).row - 1 }

// Expect starts to fetch what AppendRows will read for some features.
func (v *Vocabulary) Expect(features []uint32) {
	var homes [64]int32
	for chunk := range slices.Chunk(features, len(homes)) {
		for i, f := range chunk {
			homes[i%len(homes)] = int32(v.home(f))
		}
		simd.Prefetch(v.slots, 1, homes[:len(chunk)])
	}
}

// AppendRows appends the rows of those features that have one.
func (v *Vocabulary) AppendRows(rows []int32, features []uint32) []int32 {
	n := len(rows)
	rows = slices.Grow(rows, len(features))[:n+len(features)]
	// The first two probes do not branch, so their cache misses overlap.
	var probed [32]slot
	for len(features) > 0 {
		chunk := features[:min(len(features), len(probed))]
		features = features[len(chunk):]
		for i, f := range chunk {
			at := v.home(f)
			at += int(-v.slots[at].taken(f) >> 63)
			probed[i%len(probed)] = v.slots[at&(len(v.slots)-1)]
		}
		for i, f := range chunk {
			s := probed[i%len(probed)]
			if s.taken(f) != 0 {
				s = *v.find(f)
			}
			rows[n] = s.row - 1
			n += int(uint32(-s.row) >> 31)
		}
	}
	return rows[:n]
}
