package kb

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/factmill/factmill/internal/lang/latin"
)

// NameKey returns the key under which [KB.Named] finds a name. Keys ignore case, accents,
// punctuation and spacing. A name with no letter or digit has the key 0, which names nothing.
func NameKey(name string) uint64 { return ExtendKey(0, name) }

// ExtendKey returns the key of a name followed by word, so that a caller can try ever longer runs of
// tokens, however its tokenizer split them.
func ExtendKey(key uint64, word string) uint64 {
	for i := 0; i < len(word); {
		if c := word[i]; c < utf8.RuneSelf {
			if (c|0x20)-'a' < 26 || c-'0' < 10 {
				key = mix(key, rune(c|0x20)) // digits have that bit already
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(word[i:])
		key = extendByRune(key, r, word[i:i+size])
		i += size
	}
	return key
}

// mix is part of the file format, as is the folding.
func mix(key uint64, r rune) uint64 {
	key = (key ^ uint64(r)) * 0x9E3779B97F4A7C15
	return key ^ key>>32
}

func extendByRune(key uint64, r rune, spelled string) uint64 {
	if !inKey(r) {
		return key
	}
	if parts := norm.NFKD.PropertiesString(spelled).Decomposition(); parts != nil {
		return ExtendKey(key, string(parts))
	}
	r = unicode.ToLower(unicode.ToUpper(r)) // by way of upper case, for ς and ı
	if plain := latin.Plain(r); plain != "" {
		return ExtendKey(key, plain)
	}
	return mix(key, r)
}

// inKey reports whether r counts in a key. Marks do, as the vowels of many scripts, except accents,
// the modifiers that serve as apostrophes, and variation selectors.
func inKey(r rune) bool {
	if r >= 0x02B0 && r <= 0x036F || r >= 0xFE00 && r <= 0xFE0F {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// splitKey returns name's key, and calls prefix with the key at each place inside name where a
// tokenizer might cut it.
func splitKey(name string, prefix func(key uint64)) uint64 {
	var key uint64
	start, wasLetter, wasDigit := 0, false, false
	for i, r := range name {
		isDigit := unicode.IsNumber(r)
		isLetter := !isDigit && inKey(r)
		if isLetter && (!wasLetter || isNegation(name[i:])) || isDigit && !wasDigit {
			key, start = ExtendKey(key, name[start:i]), i
			if key != 0 {
				prefix(key)
			}
		}
		wasLetter, wasDigit = isLetter, isDigit
	}
	return ExtendKey(key, name[start:])
}

// isNegation reports whether text starts with the "n't" of "don't", or is the "not" of "cannot".
func isNegation(text string) bool {
	if text[0]|0x20 != 'n' {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[1:])
	return next == '\'' || next == '’' || len(text) >= 3 && text[1:3] == "ot" && (len(text) == 3 || text[3] == ' ')
}
