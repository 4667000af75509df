package parsenet

import (
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Word is all that the network sees of a token.
type Word struct {
	Text string
	// Glue says whether a mark touches the token before it (1) and after it
	// (2), which tells an opening quote from a closing one and a hyphen from a dash.
	Glue uint8
}

// WordAt returns the Word for token i.
func WordAt(text string, spans []token.Span, i int) Word {
	w := Word{Text: spans[i].In(text)}
	if w.Text == "" { // Another parser may have split a word into parts that the text does not show.
		return w
	}
	if c := w.Text[0]; c|0x20-'a' < 26 || c-'0' < 10 {
		return w
	}
	if r, _ := utf8.DecodeRuneInString(w.Text); unicode.IsLetter(r) {
		return w
	}
	if i > 0 && spans[i-1].End == spans[i].Start {
		w.Glue |= 1
	}
	if i+1 < len(spans) && spans[i+1].Start == spans[i].End {
		w.Glue |= 2
	}
	return w
}

// The kinds of feature, which seed their hashes.
const (
	wordFeature = iota
	writtenFeature
	shapeFeature
	prefixFeature
	suffixFeature
	wholeLemma
	suffixLemma
	casedLemma
)

// WordFeatures is how many of a word's features, at the front, stand for the whole word.
const WordFeatures = 2

// Features appends the keys of a word's features: the word in its normal form,
// the word as written, its shape, and its prefixes and suffixes.
func (w Word) Features(into []uint32) []uint32 {
	const longest = 40 // characters; only the two ends of a longer word count
	normal, shape := make([]rune, 0, longest), make([]rune, 0, longest)
	var capitals uint32
	for _, r := range w.Text {
		if len(normal) == longest {
			normal = slices.Delete(normal, longest/2, longest/2+1)
		}
		class := shapeOf(r)
		if class == 'X' {
			capitals |= 1 << min(len(normal), 2)
		}
		if n := len(shape); n < 8 && (n < 4 || class != shape[n-1] || class != shape[n-2] || class != shape[n-3]) {
			shape = append(shape, class)
		}
		normal = append(normal, normalise(r))
	}
	style := capitals<<2 | uint32(w.Glue)
	written := uint32(Absent)
	if style != 0 {
		written = key(writtenFeature|style<<8, normal)
	}
	into = append(into, key(wordFeature, normal), written, key(shapeFeature|uint32(w.Glue)<<8, shape))
	for n := 1; n <= 4 && n < len(normal); n++ {
		into = append(into, key(suffixFeature, normal[len(normal)-n:]))
		if n == 2 || n == 4 {
			into = append(into, key(prefixFeature, normal[:n]))
		}
	}
	return into
}

func shapeOf(r rune) rune {
	switch {
	case unicode.IsUpper(r):
		return 'X'
	case unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r):
		return 'x'
	}
	return normalise(r)
}

func normalise(r rune) rune {
	switch r {
	case '‘', '’', '`', '´':
		return '\''
	case '“', '”', '„', '«', '»':
		return '"'
	case '‐', '‑':
		return '-'
	}
	if unicode.IsDigit(r) {
		return '0'
	}
	return unicode.ToLower(r)
}

// Absent is the key of no feature.
const Absent = 0

func key(seed uint32, text []rune) uint32 {
	h := uint64(seed) + 1
	for _, r := range text {
		h = (bits.RotateLeft64(h, 29) ^ uint64(r)) * 0x9e3779b97f4a7c15
	}
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return max(uint32(h>>32), Absent+1)
}

// Index finds keys in a sorted list. They are hashes, so a table of where
// each value of their top bits begins leaves about one to compare.
type Index struct {
	Keys   []uint32
	starts []int32
	shift  int
}

// NewIndex indexes keys, which are in increasing order.
func NewIndex(keys []uint32) Index {
	width := max(bits.Len(uint(len(keys)))-1, 0)
	x := Index{keys, make([]int32, 1<<width+1), 32 - width}
	for _, k := range keys {
		x.starts[k>>x.shift+1]++
	}
	for i := range 1 << width {
		x.starts[i+1] += x.starts[i]
	}
	return x
}

// Find returns the position of a key, or -1.
func (x *Index) Find(key uint32) int32 {
	for i, end := x.starts[key>>x.shift], x.starts[key>>x.shift+1]; i < end; i++ {
		if x.Keys[i] == key {
			return i
		}
	}
	return -1
}

// AppendFound appends the positions of those keys that have one. It fetches each step for all of them at once.
func (x *Index) AppendFound(found []int32, keys []uint32) []int32 {
	first := len(found)
	for _, key := range keys {
		found = append(found, x.starts[key>>x.shift])
	}
	simd.Prefetch(x.Keys, 1, found[first:])
	found = found[:first]
	for _, key := range keys {
		if i := x.Find(key); i >= 0 {
			found = append(found, i)
		}
	}
	return found
}
