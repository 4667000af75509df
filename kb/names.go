package kb

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// NameKind says which of an entity's names matched.
type NameKind uint8

// The kinds of name, from the most to the least reliable.
const (
	Label NameKind = iota
	Title          // a page's title without its "(…)" part
	Alias
)

// Naming is an entity that has a name.
type Naming struct {
	Entity Entity
	Kind   NameKind
}

// Named returns the entities with a name whose [NameKey] is key, the most linked first. Each comes
// once, with its most reliable kind of name.
func (k *KB) Named(key uint64) []Naming {
	if !k.mayHold(key, wholeName) {
		return nil
	}
	return k.names.find(k.file, key)
}

// Expect starts to fetch what [KB.Named] and [KB.Continues] will read for some keys. Side by side, that takes a fraction of the time.
func (k *KB) Expect(keys []uint64) {
	var room [64]int32
	for chunk := range slices.Chunk(keys, len(room)) {
		at := room[:len(chunk)]
		for i, key := range chunk {
			at[i] = int32(slot(key, len(k.filter)))
		}
		simd.Prefetch(k.filter, 1, at)
		at = at[:0]
		for _, key := range chunk {
			if k.mayHold(key, wholeName) {
				at = append(at, int32(slot(key, max(len(k.names.slots)-1, 0))))
			}
		}
		simd.Prefetch(k.names.slots, 1, at)
		for i := range at {
			at[i] = int32(itemAt(k.file, k.names.slots, int(at[i])))
		}
		simd.Prefetch(k.names.keys, 1, at)
		simd.Prefetch(k.names.namings, 1, at)
	}
}

// Continues reports whether some longer name starts with the words whose key this is. It is never
// wrongly false, and wrongly true for a few keys in a hundred.
func (k *KB) Continues(key uint64) bool { return k.mayHold(key, namePrefix) }

// ByTitle returns the entity whose page has a title, or None and false. As in MediaWiki, underscores
// are spaces and the case of the first letter is free.
func (k *KB) ByTitle(title string) (Entity, bool) {
	found := k.titles.find(k.file, titleKey(title))
	if len(found) == 0 {
		if stored := kbsource.StoredForm(title); stored != title {
			found = k.titles.find(k.file, titleKey(stored))
		}
	}
	if len(found) > 0 {
		return found[0].Entity, true
	}
	return None, false
}

func titleKey(title string) uint64 {
	title = strings.Trim(title, " _")
	first, size := utf8.DecodeRuneInString(title)
	key := mix(0, unicode.ToUpper(first))
	for _, r := range title[size:] {
		if r == '_' {
			r = ' '
		}
		key = mix(key, r)
	}
	return key
}

// The filter is a Bloom filter that keeps all the bits of a key in one word. Names and prefixes
// share it, so the two questions that a linker asks about a run of words cost one cache miss.
const (
	wholeName  = 0
	namePrefix = 18 // the low bits of a key that choose its bits in the word start here
)

func filterBits(key uint64, use uint) uint64 {
	key >>= use
	return 1<<(key&63) | 1<<(key>>6&63) | 1<<(key>>12&63)
}

// slot maps keys evenly onto n slots, keeping their order.
func slot(key uint64, n int) int {
	high, _ := bits.Mul64(key, uint64(n))
	return int(high)
}

func (k *KB) mayHold(key uint64, use uint) bool {
	want := filterBits(key, use)
	return itemAt(k.file, k.filter, slot(key, len(k.filter)))&want == want
}

// index maps keys to entities. Its keys are sorted, and so in the order of their slots, which lets
// it be written in one pass over a sort on disk.
type index struct {
	slots   []uint32 // where each slot starts in keys, and where the last ends
	keys    []uint64
	namings []Naming // one for each key
}

func indexAt(f *file, s section) index {
	return index{arrayAt[uint32](f, s), arrayAt[uint64](f, s+1), arrayAt[Naming](f, s+2)}
}

func (x *index) find(f *file, key uint64) []Naming {
	i := uint64(slot(key, max(len(x.slots)-1, 0)))
	bounds := part(f, x.slots, i, i+2)
	if len(bounds) == 0 {
		return nil
	}
	keys := part(f, x.keys, uint64(bounds[0]), uint64(bounds[1]))
	start, found := slices.BinarySearch(keys, key)
	if !found {
		return nil
	}
	end := len(keys)
	if keys[end-1] != key {
		end, _ = slices.BinarySearch(keys, key+1)
	}
	return part(f, x.namings, uint64(bounds[0])+uint64(start), uint64(bounds[0])+uint64(end))
}
