package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// danglingWords cannot end a sentence or a heading.
var danglingWords = []string{
	"a", "an", "and", "as", "at", "by", "for", "from", "in", "is", "of", "on", "or", "that", "the", "to", "was", "with",
	"are", "been", "between", "but", "during", "had", "has", "have", "his", "into", "its", "near", "than", "their", "were", "whose",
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

// IsFunctionWord reports whether a word only ties others together.
func IsFunctionWord(word string) bool { return slices.Contains(danglingWords, word) }

// IsCommonWord reports whether a word is one that a name or a title would not leave in lower case.
func IsCommonWord(word string) bool {
	return StartsLower(word) && (len(word) > 3 && !IsFunctionWord(word) || slices.Contains([]string{"is", "was", "are", "were", "has", "had"}, word))
}

// RunsOn reports whether the words around a line end show that a sentence crosses it.
func RunsOn(line, next string) bool {
	switch {
	case !strings.Contains(line, " "): // a list of words, or "Sincerely,"
		return false
	case Dangles(line):
		return true
	case EndsSentence(line):
		return false
	case StartsLower(next):
		return strings.ToLower(line) != line
	}
	return !IsListItem(line) && isTail(next) && slices.ContainsFunc(strings.Fields(line), IsCommonWord)
}

// isTail reports whether a line opens with the end of a sentence that could not be a whole one: "York in 1931."
func isTail(line string) bool {
	for word := range strings.FieldsSeq(line) {
		bare := strings.TrimRight(word, ".,")
		if StartsLower(word) && (!IsFunctionWord(bare) || IsCommonWord(bare)) || strings.HasSuffix(word, ":") {
			return false
		}
		if strings.HasSuffix(word, ".") && len(bare) > 3 && !strings.Contains(bare, ".") { // Any shorter may be an abbreviation.
			return strings.ToUpper(line) != line || !StartsUpper(line)
		}
	}
	return false
}

// bullets open an item even with no space after them. The last is that of Word's Symbol font.
const bullets = "•◦▪▫‣●○■□►▶➢➤✓✔·\uf0b7"

var itemPattern = regexp.MustCompile(`^(?:[-*+#]|\d{0,2}[.)]|\(\d{1,2}\)|\(?(?:[a-h]|[ivx]{1,4})\))(?:\s|$)`)

// IsListItem reports whether a line opens with a bullet, or a number such as "3.", "12)" or "(b)".
func IsListItem(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(bullets, first) || !StartsUpper(text) && itemPattern.MatchString(text[:min(len(text), len("(viii) "))])
}

// A Number says how surely a line is a page's number.
type Number uint8

// The answers.
const (
	NoNumber     Number = iota
	BareNumber          // 12, xii
	MarkedNumber        // Page 12 of 30, - 12 -
)

var numberPattern = regexp.MustCompile(`^(?:(\d{1,3}(?: ?/ ?\d{1,3})?|[ivx]{1,6}|\[\d{1,3}\])|[-–—] ?\d{1,4} ?[-–—]|[-–—\[ ]*(?i:page) \d{1,4}(?: ?(?:of|/) ?\d{1,4})?[-–—\] ]*)$`)

// PageNumber says whether a line, without the space around it, could be a page's number.
func PageNumber(line string) Number {
	if len(line) > len("—— Page 1000 of 1000 ——") {
		return NoNumber
	}
	switch found := numberPattern.FindStringSubmatch(line); {
	case found == nil:
		return NoNumber
	case found[1] != "":
		return BareNumber
	}
	return MarkedNumber
}
