package bert

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tokenizer cuts words into the pieces of an encoder's vocabulary. It is safe to share.
type Tokenizer struct {
	Open, Close, Unknown int32 // The pieces that start and end a sequence, and the one for what it cannot spell.
	spelling
	vocabulary
}

// spelling says how text is changed before it is looked up.
type spelling struct{ Lower, StripAccents, SplitChinese bool }

// A word of more characters than this is unknown.
const longestWord = 100

// word collects normalised characters, and keeps only the count of those past longestWord.
type word struct {
	bytes         [longestWord * utf8.UTFMax]byte
	size, letters int
}

// Append appends the pieces of text, as Hugging Face's BERT tokenizer cuts it, with no Open or Close.
// A special piece that is spelled out in text, such as "[SEP]", is ordinary text.
// Marks and punctuation that are newer than the reference's Unicode tables are marks and punctuation here.
func (t *Tokenizer) Append(pieces []int32, text string) []int32 {
	var w word
	for i, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			w.add(r)
		case r == '\t' || r == '\n' || r == '\r' || r == ' ':
			pieces = t.cut(pieces, &w)
		case ' ' < r && r <= '~':
			pieces = t.add(pieces, &w, r)
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case unicode.IsSpace(r):
			pieces = t.cut(pieces, &w)
		case t.SplitChinese && unicode.Is(chinese, r):
			pieces = t.addBare(t.cut(pieces, &w), &w, r, text[i:])
			pieces = t.cut(pieces, &w)
		default:
			pieces = t.addBare(pieces, &w, r, text[i:])
		}
	}
	return t.cut(pieces, &w)
}

// chinese is what the reference takes for Chinese, which is not all of Han.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1}, {Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1}},
}

// addBare adds r, with which text begins, without its accents if the vocabulary has none.
func (t *Tokenizer) addBare(pieces []int32, w *word, r rune, text string) []int32 {
	if !t.StripAccents {
		return t.add(pieces, w, r)
	}
	var space [4]rune
	for _, part := range decompose(space[:0], r, text) {
		if !unicode.Is(unicode.Mn, part) {
			pieces = t.add(pieces, w, part)
		}
	}
	return pieces
}

// decompose appends the NFD of r, with which text begins. The library's own would allocate.
func decompose(parts []rune, r rune, text string) []rune {
	const firstHangul, vowels, finals = 0xac00, 21, 28
	if firstHangul <= r && r <= 0xd7a3 {
		r -= firstHangul
		parts = append(parts, 0x1100+r/(vowels*finals), 0x1161+r/finals%vowels)
		if r%finals > 0 {
			parts = append(parts, 0x11a7+r%finals)
		}
		return parts
	}
	bytes := norm.NFD.PropertiesString(text).Decomposition()
	if bytes == nil {
		return append(parts, r)
	}
	for _, part := range string(bytes) {
		parts = append(parts, part)
	}
	return parts
}

// add puts r in the word, unless it is punctuation, which is a word by itself.
func (t *Tokenizer) add(pieces []int32, w *word, r rune) []int32 {
	switch {
	case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r):
		pieces = t.cut(pieces, w)
		w.add(r)
		return t.cut(pieces, w)
	case !t.Lower:
		w.add(r)
	case r == 'İ': // The one letter whose lower case is two characters.
		w.add('i')
		w.add('\u0307')
	default:
		w.add(unicode.ToLower(r))
	}
	return pieces
}

func (w *word) add(r rune) {
	w.letters++
	if w.letters <= longestWord {
		w.size += utf8.EncodeRune(w.bytes[w.size:], r)
	}
}

// cut appends the longest piece that begins the word, again and again, and empties the word.
func (t *Tokenizer) cut(pieces []int32, w *word) []int32 {
	rest, letters, before := w.bytes[:w.size], w.letters, len(pieces)
	w.size, w.letters = 0, 0
	if letters > longestWord {
		return append(pieces, t.Unknown)
	}
	for mark := ""; len(rest) > 0; mark = continuation {
		piece, size := t.longest(mark, rest)
		if size == 0 {
			return append(pieces[:before], t.Unknown)
		}
		pieces, rest = append(pieces, piece), rest[size:]
	}
	return pieces
}
