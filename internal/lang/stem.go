package lang

import "strings"

// minStem is the fewest letters that a stem keeps, so that short words stay apart.
const minStem = 4

// endings inflect a word or turn it into another part of speech. Of those that fit, the first is cut.
var endings = strings.Fields("ically ations ation ities ical ions ives ity ies ing ion ive ous ias ic al ia is us ed es a e y s")

// spellings makes British and American spellings of Greek and Latin words alike.
var spellings = strings.NewReplacer("ae", "e", "oe", "e", "our", "or", "ph", "f", "iz", "is", "yz", "ys")

// Stem returns what a lower-case word shares with its other forms: "erosive" with "erosions", and "haemic" with "hemic".
// It is empty for a word that the forms of a term add and drop, as in "loss of the signal" and "signal loss".
func Stem(word string) string {
	if word == "of" || word == "the" {
		return ""
	}
	word = spellings.Replace(word)
	for _, ending := range endings {
		stem, found := strings.CutSuffix(word, ending)
		if found && (len(stem) >= minStem || ending == "s" && len(stem) >= 3) {
			return stem
		}
	}
	return word
}
