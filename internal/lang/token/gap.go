package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Gap says whether a sentence begins at a token.
type Gap uint8

// The answers.
const (
	Never    Gap = iota
	Unmarked     // only if the writer left out a stop
	Maybe        // there is a stop, but it can stand inside a sentence
	Always
)

// MaxSegment is the most tokens from one Always to the next. It bounds the
// quadratic cost of choosing heads.
const MaxSegment = 256

// Gaps appends the Gap before each token to into.
func Gaps(text string, spans []Span, into []Gap) []Gap {
	base, start, closer := len(into), 0, 0
	for i := range spans {
		gap := Never
		switch {
		case i == 0 || hasLineBreak(text[spans[i-1].End:spans[i].Start]):
			gap, closer = Always, 0
		case i > closer:
			gap = gapBefore(text, spans, i)
			if text[spans[i].Start] == '(' && (gap == Never || gap == Unmarked) {
				closer = closerOf(text, spans, i)
			}
		}
		into = append(into, gap)
		if gap == Always {
			start = i
		} else if i-start == MaxSegment {
			start = bestCut(text, spans, into[base:], i)
			into[base+start] = Always
		}
	}
	return into
}

func hasLineBreak(space string) bool {
	return space != "" && space != " " && strings.ContainsAny(space, "\n\r\v\f\u0085\u2028\u2029")
}

// closerOf returns the token that closes a short remark in brackets, or else
// open. No sentence begins within one, whatever stops it holds.
func closerOf(text string, spans []Span, open int) int {
	const longest = 40
	for i, depth := open, 0; i < min(len(spans), open+longest); i++ {
		if i > open && hasLineBreak(text[spans[i-1].End:spans[i].Start]) {
			break
		}
		switch text[spans[i].Start] {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return open
}

// bestCut returns the likeliest start of a sentence in the half segment up to token last.
func bestCut(text string, spans []Span, gaps []Gap, last int) int {
	best, top := last, 0
	for i := last; i > last-MaxSegment/2; i-- {
		rank := strings.Index(",;", spans[i-1].In(text)) + 1
		if gaps[i] == Maybe {
			rank = 3
		}
		if rank > top {
			best, top = i, rank
		}
	}
	return best
}

// gapBefore judges the gap before token i, which is not the first of its line.
func gapBefore(text string, spans []Span, i int) Gap {
	space, next := text[spans[i-1].End:spans[i].Start], text[spans[i].Start:]
	last := lastBeforeClosers(text, spans, i-1)
	word := spans[last].In(text)
	stopped := isStop(word) || word[len(word)-1] == '.'
	quoted := stopped && last < i-1 && strings.ContainsAny(text[spans[last].End:spans[i-1].End], quotes)
	switch {
	case strings.IndexByte(",;:)]}", next[0]) >= 0, space == "" && (first(next) != upper || !quoted && (last < i-1 || !isStop(word))):
		return Never
	case isFootnote(next), strings.HasPrefix(next, "”"):
		return Never
	case quoted && first(skipOpeners(next)) == upper:
		return gapAfterQuotation(word, skipOpeners(next))
	case isStop(word):
		return gapAfterStop(text, spans, last, i)
	case word[len(word)-1] == '.':
		return gapAfterAbbreviation(word[:len(word)-1], skipOpeners(next))
	}
	return Unmarked
}

// quotes are the marks that can close a quotation, in English or as other languages use them.
const quotes = `"'”’»›“‘«`

// gapAfterQuotation judges the gap between a quotation that ends with a stop, which may be an
// abbreviation's, and a capital. No abbreviation reaches past the quotation mark to a name.
func gapAfterQuotation(word, next string) Gap {
	if word == "." || beginsSentence(next) {
		return Always
	}
	return Maybe // "Who?" Ann asked. The "U.S." Navy
}

// gapAfterStop judges the gap before token i, where token stop is a mark that can end a sentence.
func gapAfterStop(text string, spans []Span, stop, i int) Gap {
	next, closed := skipOpeners(text[spans[i].Start:]), stop < i-1
	mark := spans[stop].In(text)
	switch {
	case first(next) == lower && closed: // "Who?" asked the mayor.
		return Never
	case first(next) != upper, mark != "." && !beginsSentence(next), len(mark) > 1:
		return Maybe
	case mark != "." && !closed: // Panic! At the Disco
		return Maybe
	case stop > 0 && !beginsSentence(next) && (spans[i-1].End == spans[i].Start || mayAbbreviate(spans[stop-1].In(text))):
		return Maybe
	case stop == 1 && first(text[spans[0].Start:]) == digit: // the number of a list item
		return Maybe
	}
	return Always
}

func gapAfterAbbreviation(word, next string) Gap {
	kinds := lookup(word)
	switch {
	case kinds&inner != 0 || first(next) != upper:
		return Never
	case beginsSentence(next):
		return Always
	case kinds&title != 0 || isLetter(word):
		return Never
	case first(word) == upper && isDotted(word): // U.S. Navy, J.R. Smith
		return Unmarked
	}
	return Maybe
}

// mayAbbreviate reports whether a word could be an abbreviation that the lists lack.
func mayAbbreviate(word string) bool {
	return first(word).isLetter() && (len(word) <= 3 && first(word) == upper || !strings.ContainsAny(word, "aeiouyAEIOUY"))
}

func isStop(word string) bool {
	return word[0] == '.' || word[0] == '!' || word[0] == '?' || word[0] >= utf8.RuneSelf && strings.Contains("…。！？؟।", word)
}

// isFootnote reports whether text begins with a mark such as [2] or [citation needed].
func isFootnote(text string) bool {
	const longest = 24
	if text[0] != '[' {
		return false
	}
	inside, _, closed := strings.Cut(text[1:min(len(text), longest)], "]")
	return closed && first(inside) != upper && !strings.ContainsAny(inside, ".[")
}

// lastBeforeClosers steps back from token i over footnote marks, and over the
// quotes and brackets that are written up against what they follow.
func lastBeforeClosers(text string, spans []Span, i int) int {
	for steps := 0; steps < 8 && i > 0; steps++ {
		r, size := utf8.DecodeRuneInString(spans[i].In(text))
		if spans[i-1].End != spans[i].Start && r != '”' || size != int(spans[i].End-spans[i].Start) || !strings.ContainsRune(quotes+")]", r) {
			break
		}
		before := i - 1
		for open := i - 2; r == ']' && open > max(i-5, 0); open-- {
			if isFootnote(text[spans[open].Start:]) {
				before = open - 1
				break
			}
		}
		i = before
	}
	return i
}

func skipOpeners(text string) string {
	for range 3 {
		r, size := utf8.DecodeRuneInString(text)
		if r != '"' && r != '\'' && (unicode.IsLetter(r) || !unicode.In(r, unicode.Ps, unicode.Pi)) {
			break
		}
		text = text[size:]
	}
	return text
}
