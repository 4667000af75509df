package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/ml/brown"
)

var (
	// boundHeads keep their hyphen before a word, and boundTails after a name.
	boundHeads = strings.Fields("all anti co ex mid neo non pan post pre pro self semi then vice")
	boundTails = strings.Fields("area born bound bred built class era free held language led like listed made only run style type wide")
	// afterSuspension follow a hyphen that waits for its word: "pre- and post-war".
	afterSuspension = []string{"and", "or", "nor", "to"}
)

// IsWord reports whether English has the word, in any letter case. Common names count.
func IsWord(word string) bool { return brown.English().Find(word) != 0 }

// LastLetters returns the letters that end text.
func LastLetters(text string) string {
	return text[len(strings.TrimRightFunc(text, unicode.IsLetter)):]
}

// FirstLetters returns the letters that begin text.
func FirstLetters(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
}

// StartsUpper reports whether text begins with a capital.
func StartsUpper(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// StartsLower reports whether text begins with a lower-case letter.
func StartsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// A Vocabulary is the words of a document, in lower case.
type Vocabulary map[string]bool

// Add notes the words of some text.
func (v Vocabulary) Add(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }) {
		v[strings.ToLower(word)] = true
	}
}

// Hyphen returns what a hyphen at a line end stands for, given the text on each side of the two:
// nothing in "manu-facturer", itself in "German-born", and itself and a space in "pre- and post-war".
// It goes by the document's own spelling, and then by English.
func (v Vocabulary) Hyphen(before, after string) string {
	head, tail := LastLetters(before), FirstLetters(after)
	lowHead, lowTail := strings.ToLower(head), strings.ToLower(tail)
	inCapitals := head == strings.ToUpper(head) && tail == strings.ToUpper(tail)
	switch {
	case head == "" || tail == "" || v[lowHead+"-"+lowTail]:
		return "-"
	case v[lowHead+lowTail], head == "Mc", (!StartsUpper(tail) || inCapitals || head == "Mac") && IsWord(head+tail) && lowHead != "co":
		return ""
	case slices.Contains(afterSuspension, tail) && (!StartsUpper(head) || IsWord(head)) && strings.HasPrefix(after[len(tail):], " "):
		return "- "
	case StartsUpper(tail) && !inCapitals, IsWord(head + "-" + tail):
		return "-"
	case IsWord(head + tail), !IsWord(tail):
		return ""
	}
	inChain := strings.HasSuffix(before[:len(before)-len(head)], "-") || strings.HasPrefix(after[len(tail):], "-")
	isParticiple := len(tail) > 4 && (strings.HasSuffix(lowTail, "ed") || strings.HasSuffix(lowTail, "ing"))
	switch {
	case slices.Contains(boundTails, lowTail), slices.Contains(boundHeads, lowHead) && len(tail) > 3, inChain && IsWord(head):
		return "-"
	case StartsUpper(head) && !isParticiple: // Names are made of words: Oakhurst, Brookfield.
		return ""
	case min(len(head), len(tail)) < 3, len(head+tail) < 7, !IsWord(head) && !StartsUpper(head):
		return ""
	}
	return "-"
}

// CutHyphen takes the hyphen or dash off a line that ends inside a word or a range, which the next line completes.
// The hyphen may be a soft one, or the "¬" that OCR writes.
func CutHyphen(line, next string) (before, hyphen string, found bool) {
	mark, size := utf8.DecodeLastRuneInString(line)
	if !strings.ContainsRune("-‐‑\u00ad¬–", mark) {
		return line, "", false
	}
	before, hyphen = line[:len(line)-size], line[len(line)-size:]
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(next)
	switch head := LastLetters(before); {
	case IsListItem(next):
	case unicode.IsDigit(last), unicode.IsDigit(first):
		found = (unicode.IsDigit(last) || head != "") && (unicode.IsDigit(first) || unicode.IsLower(first))
	case unicode.IsUpper(first): // Not "was founded by-", which leads in to a list.
		found = StartsUpper(head) || slices.Contains(boundHeads, head) || strings.HasSuffix(before, "-"+head) && head != ""
	default:
		found = head != "" && unicode.IsLetter(first)
	}
	return before, hyphen, found
}
