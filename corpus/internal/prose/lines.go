package prose

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// danglingWords cannot end a sentence or a heading.
var danglingWords = []string{
	"a", "an", "and", "as", "at", "by", "for", "from", "in", "is", "of", "on", "or", "that", "the", "to", "was", "with",
	"&", "Dr.", "Mr.", "Mrs.", "Ms.", "Prof.",
}

// Dangles reports whether a line's last word shows that its sentence goes on.
func Dangles(text string) bool {
	return slices.Contains(danglingWords, text[strings.LastIndexByte(text, ' ')+1:]) || strings.HasSuffix(text, ",")
}

// EndsSentence reports whether a line ends as a sentence does.
func EndsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"'”’»)]`))
	return strings.ContainsRune(".?!:…。", last)
}

// IsListItem reports whether a line opens with a bullet, or a number such as "3." or "12)".
func IsListItem(text string) bool {
	marker, _, _ := strings.Cut(text, " ")
	switch marker {
	case "-", "*", "+", "•", "#", "\uf0b7": // The last is the bullet of Word's Symbol font.
		return true
	}
	rest := strings.TrimLeft(marker, "0123456789")
	return (rest == "." || rest == ")") && len(marker) <= len("12)")
}
