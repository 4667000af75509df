package mend

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/factmill/factmill/corpus/internal/prose"
)

const (
	softHyphen     = '\u00ad'
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
)

// styled are letters and digits in another dress: ligatures, and the full-width and mathematical alphabets.
var styled = &unicode.RangeTable{
	R16: []unicode.Range16{{0xfb00, 0xfb06, 1}, {0xff10, 0xff19, 1}, {0xff21, 0xff3a, 1}, {0xff41, 0xff5a, 1}},
	R32: []unicode.Range32{{0x1d400, 0x1d7ff, 1}},
}

// pictures are emoji and their parts, dingbats, ® and ™. The signs of music are words, as in "B♭ major".
var pictures = &unicode.RangeTable{
	R16: []unicode.Range16{
		{0xae, 0xae, 1}, {0x20e3, 0x20e3, 1}, {0x2122, 0x2122, 1}, {0x231a, 0x231b, 1}, {0x23e9, 0x23fa, 1}, {0x2600, 0x2668, 1},
		{0x2670, 0x27bf, 1}, {0x2b05, 0x2b07, 1}, {0x2b1b, 0x2b1c, 1}, {0x2b50, 0x2b55, 5}, {0xfe0e, 0xfe0f, 1},
	},
	R32:         []unicode.Range32{{0x1f000, 0x1faff, 1}, {0xe0020, 0xe007f, 1}},
	LatinOffset: 1,
}

func isPicture(r rune) bool     { return unicode.Is(pictures, r) }
func isAccent(r rune) bool      { return '\u0300' <= r && r <= '\u036f' }
func isOddSpace(r rune) bool    { return r != ' ' && unicode.Is(unicode.Zs, r) }
func isRaisedDigit(r rune) bool { return strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹", r) }

// runEnd returns where the characters of a kind end, from a byte on.
func (p *pass) runEnd(at int, is func(rune) bool) int {
	return len(p.text) - len(strings.TrimLeftFunc(p.text[at:], is))
}

// character mends one that is not ASCII.
func (p *pass) character(at int) {
	r, size := utf8.DecodeRuneInString(p.text[at:])
	last, lastSize := utf8.DecodeLastRuneInString(p.text[:at])
	if meant, length := misdecoded(p.after(at)); length > 0 {
		p.replace(at, at+length, meant)
		return
	}
	switch end := at + size; {
	case unicode.Is(styled, r) && !norm.NFKC.IsNormalString(p.text[at:end]):
		p.replace(at, end, norm.NFKC.String(p.text[at:end]))
	case unicode.IsLetter(r):
	case isAccent(r):
		if pair := p.text[at-lastSize : end]; unicode.IsLetter(last) && utf8.RuneCountInString(norm.NFC.String(pair)) == 1 {
			p.replace(at-lastSize, end, norm.NFC.String(pair))
		}
	case strings.ContainsRune("‐‑﹣－", r):
		p.replace(at, end, "-")
	case r == '‒':
		p.replace(at, end, "–")
	case isOddSpace(r):
		p.replace(at, p.runEnd(at, isOddSpace), " ")
	case r == '\u2028' || r == '\u0085':
		p.replace(at, end, "\n")
	case unicode.IsControl(r) && charmap.Windows1252.DecodeByte(byte(r)) != utf8.RuneError: // Windows-1252 that was read as Latin-1.
		p.replace(at, end, string(charmap.Windows1252.DecodeByte(byte(r))))
	case r == softHyphen && p.endsLine(end): // It goes with the line end.
	case r == zeroWidthSpace && partsWords(prose.LastLetters(p.before(at)), prose.FirstLetters(p.after(end))):
		p.replace(at, end, " ")
	case prose.IsInvisible(r), (r == joiner || r == nonJoiner) && !needsJoiners(last):
		p.replace(at, end, "")
	case isPicture(r):
		p.drop(at, p.runEnd(at, func(r rune) bool { return isPicture(r) || r == joiner }))
	case isRaisedDigit(r) && !isRaisedDigit(last) && prose.TakesFootnote(p.before(at)):
		marks := p.text[at:p.runEnd(at, func(r rune) bool { return isRaisedDigit(r) || strings.ContainsRune(",˒⁻–", r) })]
		p.drop(at, at+len(strings.TrimRight(marks, ",–")))
	case r == '•' && last == ' ' && strings.HasPrefix(p.text[end:], " ") && lastLine(p.before(at)) != "": // A list that lost its line ends.
		p.replace(at-1, at, "\n")
	}
}

// misdecoded returns the accented letter or the punctuation that opens a text, if its UTF-8 was
// read as Windows-1252 ("Ã¶", "â€™"), and the length that it has there. That is 0 for any other text.
func misdecoded(text string) (meant string, length int) {
	if !strings.HasPrefix(text, "Ã") && !strings.HasPrefix(text, "Â") && !strings.HasPrefix(text, "â€") {
		return "", 0
	}
	var raw []byte
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok && r > unicode.MaxLatin1 || len(raw) == 1 && strings.ContainsRune("’”»", r) { // A quotation can end in Ã.
			break
		}
		if !ok {
			b = byte(r)
		}
		raw, length = append(raw, b), length+utf8.RuneLen(r)
		if utf8.FullRune(raw) {
			break
		}
	}
	if !utf8.Valid(raw) {
		return "", 0
	}
	return string(raw), length
}

// endsLine reports whether a hyphen that ends at this byte breaks a word over a line.
func (p *pass) endsLine(at int) bool {
	next := p.runEnd(at, isBlank)
	_, _, broken := prose.CutHyphen(p.before(at), p.after(next))
	return broken && strings.ContainsAny(p.text[at:next], "\n\f")
}

// partsWords reports whether a space of no width stands for a real one.
func partsWords(head, tail string) bool {
	return prose.IsWord(head) && prose.IsWord(tail) && !prose.IsWord(head+tail) && (prose.StartsLower(head) || prose.StartsUpper(tail))
}

// needsJoiners reports whether r is of a script, such as Persian, that spells with joiners.
func needsJoiners(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M) && !unicode.Is(unicode.Latin, r)
}
