package linear

import (
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/ml/hugepage"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Index is a Model made ready for look-ups. It is safe to share.
type Index struct {
	// present has a bit for each feature. It is far smaller than the slots, and many features are absent.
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
	var places [len(kept)]int32
	for chunk := range slices.Chunk(features, len(kept)) {
		x.fetchBits(chunk, places[:])
		present := x.keepPresent(kept[:copy(kept[:], chunk)])
		x.fetchSlots(present, places[:])
		sum += x.add(present)
	}
	return sum
}

// fetchBits starts to fetch what keepPresent will read. places is scratch memory.
func (x *Index) fetchBits(features []uint32, places []int32) {
	places = places[:len(features)]
	for i, f := range features {
		places[i] = int32(x.bit(f) / 64)
	}
	simd.Prefetch(x.present, 1, places)
}

// keepPresent drops, in place, most of the features that have no weight.
func (x *Index) keepPresent(features []uint32) []uint32 {
	n := 0
	for _, f := range features {
		features[n] = f
		n += int(x.present[x.bit(f)/64] >> (x.bit(f) % 64) & 1)
	}
	return features[:n]
}

// fetchSlots starts to fetch what add will read.
func (x *Index) fetchSlots(features []uint32, places []int32) {
	places = places[:len(features)]
	for i, f := range features {
		places[i] = int32(x.bit(f) >> bitsEachSlot)
	}
	simd.Prefetch(x.slots, 1, places)
}

func (x *Index) add(features []uint32) (sum float32) {
	for _, f := range features {
		// Two probes without a branch find nearly all.
		at := x.bit(f) >> bitsEachSlot
		at += uint32(-uint64(x.slots[at].feature^f) >> 63)
		s := &x.slots[int(at)&(len(x.slots)-1)]
		if s.feature != f {
			s = x.find(f)
		}
		sum += s.weight
	}
	return sum
}

// Queue sums one list of features after another, on one goroutine. Nearly every look-up misses the cache,
// so it fetches for the latest lists while its caller makes the next. The zero value is ready.
type Queue struct {
	index   *Index
	waiting [3][]uint32 // The latest list first.
	added   int
	places  []int32
	sums    []float32
}

// Reset empties the queue, and sets the index whose weights it sums.
func (q *Queue) Reset(x *Index) {
	q.index, q.added, q.sums = x, 0, q.sums[:0]
}

// Add copies a list of features, given in parts, to the queue.
func (q *Queue) Add(parts ...[]uint32) {
	latest := q.waiting[2][:0]
	for _, part := range parts {
		latest = append(latest, part...)
	}
	q.waiting, q.added = [...][]uint32{latest, q.waiting[0], q.waiting[1]}, q.added+1
	if q.added > 2 {
		q.sums = append(q.sums, q.index.add(q.waiting[2]))
	}
	q.places = slices.Grow(q.places[:0], max(len(latest), len(q.waiting[1])))
	if q.added > 1 {
		q.waiting[1] = q.index.keepPresent(q.waiting[1])
		q.index.fetchSlots(q.waiting[1], q.places)
	}
	q.index.fetchBits(latest, q.places)
}

// Sums ends the queue, and returns the sum of each list. They are valid until the next Reset.
func (q *Queue) Sums() []float32 {
	q.Add()
	q.Add()
	return q.sums
}
