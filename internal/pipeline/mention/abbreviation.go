package mention

import (
	"strings"
	"unicode"
)

const (
	maxShortWords, maxShortLetters = 4, 10
	spareWords                     = 5 // How many more words a long form may have than its short form has letters.
)

// Abbreviation is a short form that the text defines, as in "loss of signal (LOS)".
type Abbreviation struct{ Long, Short Run }

// Abbreviations finds them as Schwartz and Hearst (2003) do: the letters in the brackets must
// follow in order in the words before them, and the first must start a word.
func (p *Discourse) Abbreviations() []Abbreviation {
	var found []Abbreviation
	for _, s := range p.Sentences {
		for open := s.Start + 1; open < s.End; open++ {
			if p.Spelling(open) != "(" {
				continue
			}
			end := open + 1
			for end < min(s.End, open+1+maxShortWords) && !strings.Contains("),;", p.Spelling(end)) {
				end++
			}
			if end == open+1 || end == s.End || !strings.Contains("),;", p.Spelling(end)) {
				continue
			}
			short := Run{open + 1, end}
			if start := p.longForm(p.Written(short), s.Start, open); start != None {
				found = append(found, Abbreviation{Run{start, open}, short})
			}
		}
	}
	return found
}

// longForm returns the word, from first on, at which the long form that ends before word end starts; or None.
func (p *Discourse) longForm(short string, first, end int32) int32 {
	letters := []rune(strings.ToLower(strings.Join(strings.FieldsFunc(short, isSeparator), "")))
	if len(letters) < 2 || len(letters) > maxShortLetters || strings.Count(short, " ") > 1 || !strings.ContainsFunc(short, unicode.IsLetter) {
		return None
	}
	left := len(letters)
	for i := end - 1; i >= max(first, end-int32(len(letters)+spareWords)); i-- {
		word := []rune(strings.ToLower(p.Spelling(i)))
		for at := len(word) - 1; at >= 0; at-- {
			if word[at] == letters[left-1] && (left > 1 || at == 0) {
				left--
			}
		}
		if left == 0 && len(p.Written(Run{i, end})) > len(short)+1 {
			return i
		} else if left == 0 {
			break
		}
	}
	return None
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
