package bert

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// continuation begins the spelling of a piece that does not begin a word.
const continuation = "##"

// vocabulary is a hash table of pieces in flat arrays, so that a file's bytes serve as they lie.
type vocabulary struct {
	letters []byte
	starts  []uint32 // Piece i is letters[starts[i]:starts[i+1]].
	slots   []int32  // A piece or -1, probed in order. Their number is a power of two.
}

func newVocabulary(pieces []string) vocabulary {
	v := vocabulary{starts: []uint32{0}, slots: make([]int32, 2<<bits.Len(uint(len(pieces))))}
	for i := range v.slots {
		v.slots[i] = -1
	}
	for i, piece := range pieces {
		v.letters = append(v.letters, piece...)
		v.starts = append(v.starts, uint32(len(v.letters)))
		*v.slot(hash(hashStart, piece), "", []byte(piece)) = int32(i)
	}
	return v
}

func (v *vocabulary) size() int { return len(v.starts) - 1 }

// The hash is FNV-1a, whose steps can be undone, so a shorter prefix costs one step.
const hashStart, hashPrime, hashPrimeInverse = 2166136261, 16777619, 0x359c449b

func hash[T string | []byte](h uint32, text T) uint32 {
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * hashPrime
	}
	return h
}

// slot returns the slot that holds the piece spelled mark+text, whose hash is h, or else the empty one where it belongs.
func (v *vocabulary) slot(h uint32, mark string, text []byte) *int32 {
	for h ^= h >> 16; ; h++ {
		slot := &v.slots[h&uint32(len(v.slots)-1)]
		if *slot < 0 {
			return slot
		}
		piece := v.letters[v.starts[*slot]:v.starts[*slot+1]]
		if len(piece) == len(mark)+len(text) && string(piece[:len(mark)]) == mark && string(piece[len(mark):]) == string(text) {
			return slot
		}
	}
}

// longest returns the longest piece that is mark and then the first size bytes of text. With none, size is 0.
func (v *vocabulary) longest(mark string, text []byte) (piece int32, size int) {
	h := hash(hash(hashStart, mark), text)
	for size = len(text); size > 0; size-- {
		if size == len(text) || utf8.RuneStart(text[size]) {
			piece = *v.slot(h, mark, text[:size])
			if piece >= 0 {
				break
			}
		}
		h = h*hashPrimeInverse ^ uint32(text[size-1])
	}
	return piece, size
}

// sound reports whether every search stays within the arrays, and ends.
func (v *vocabulary) sound() bool {
	return bits.OnesCount(uint(len(v.slots))) == 1 && slices.Contains(v.slots, -1) && int(slices.Max(v.slots)) < v.size() &&
		slices.IsSorted(v.starts) && int(v.starts[v.size()]) == len(v.letters)
}
