// Package brown learns and looks up Brown word clusters. Sentences go in, and a
// binary tree over classes of words comes out, so that a prefix of a word's path
// names a coarser class. Tables are flat hash tables that are used where they lie,
// so the built-in one costs nothing at start-up.
package brown

import (
	_ "embed"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Path is the way from the root of the tree to a cluster: a 1 bit, then a bit for each turn.
// It is zero for an unknown word.
type Path uint64

const maxDepth = 63

// Prefix returns the first n turns (at most 31) in the same form, so that prefixes of different lengths differ.
func (p Path) Prefix(n int) uint32 { return uint32(p >> max(p.depth()-n, 0)) }

func (p Path) depth() int { return bits.Len64(uint64(p)) - 1 }

// String returns the turns as a paths file writes them.
func (p Path) String() string { return strconv.FormatUint(uint64(p), 2)[1:] }

// Table gives the path of each word. It is safe to share.
//
// Its packed form, little-endian, is the magic number with the version, the CRC-32 of all
// that follows, the number of paths (uint32), the paths (uint64), and a power of two of slots.
// A slot is the high half of a word's hash (uint32) and the number of its path (uint16).
// Path 0 is empty and marks a free slot.
type Table struct {
	paths, slots []byte
}

const (
	magic    = "FMCLUST1"
	slotSize = 6
	maxPaths = 1<<16 - 1
)

//go:embed english.clusters
var english []byte

// English returns the built-in clusters of lower-case English words.
func English() *Table {
	body := english[len(magic)+crc32.Size:]
	end := 4 + 8*binary.LittleEndian.Uint32(body)
	return &Table{paths: body[4:end], slots: body[end:]}
}

// Fingerprint identifies the built-in clusters.
func Fingerprint() string { return hex.EncodeToString(english[len(magic):][:crc32.Size]) }

// Path returns the path of a word exactly as it is written.
func (t *Table) Path(word string) Path {
	n := binary.LittleEndian.Uint16(t.slot(hash(word))[4:])
	return Path(binary.LittleEndian.Uint64(t.paths[8*int(n):]))
}

// Find returns the path of a word as written, else in lower case, else with a capital,
// so that it suits both cased and lower-case tables.
func (t *Table) Find(word string) Path {
	if p := t.Path(word); p != 0 || word == "" {
		return p
	}
	word = strings.ToLower(word)
	if p := t.Path(word); p != 0 {
		return p
	}
	first, size := utf8.DecodeRuneInString(word)
	return t.Path(string(unicode.ToUpper(first)) + word[size:])
}

// slot returns the slot that holds a hash, or the free one where it belongs.
func (t *Table) slot(h uint64) []byte {
	mask := uint64(len(t.slots)/slotSize - 1)
	for i := h & mask; ; i = (i + 1) & mask {
		s := t.slots[i*slotSize:][:slotSize]
		if binary.LittleEndian.Uint32(s) == uint32(h>>32) || s[4]|s[5] == 0 {
			return s
		}
	}
}

func hash(word string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(word) {
		h = (h ^ uint64(word[i])) * 1099511628211
	}
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

// NewTable indexes words. The last entry for a word wins.
func NewTable(words []Word) (*Table, error) {
	t := &Table{paths: make([]byte, 8), slots: make([]byte, slotSize<<bits.Len(uint(2*len(words))))}
	numbers := map[Path]uint16{}
	for _, w := range words {
		if numbers[w.Path] == 0 {
			if len(numbers) == maxPaths {
				return nil, errors.New("there are more than 65,535 clusters")
			}
			numbers[w.Path] = uint16(len(numbers) + 1)
			t.paths = binary.LittleEndian.AppendUint64(t.paths, uint64(w.Path))
		}
		h := hash(w.Text)
		s := t.slot(h)
		binary.LittleEndian.PutUint32(s, uint32(h>>32))
		binary.LittleEndian.PutUint16(s[4:], numbers[w.Path])
	}
	return t, nil
}

// Pack returns the form in which the built-in table is embedded.
func (t *Table) Pack() []byte {
	body := binary.LittleEndian.AppendUint32(nil, uint32(len(t.paths)/8))
	body = append(append(body, t.paths...), t.slots...)
	return append(binary.LittleEndian.AppendUint32([]byte(magic), crc32.ChecksumIEEE(body)), body...)
}
