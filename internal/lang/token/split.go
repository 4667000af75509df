// Package token cuts text into tokens as the Universal Dependencies treebanks
// do, and says where a sentence must, may or cannot end. It is rules alone, so
// that names can be indexed with no model. The parser's network decides the
// sentence ends that the rules leave open.
package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes [Start, End) in a text.
type Span struct {
	Start, End int32
}

// In returns the part of text that s covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Style holds the conventions in which treebanks differ. The zero value suits English.
type Style struct {
	KeepHyphens bool // "well-known" is one token
	KeepClitics bool // "don't" is one token
}

// Split appends the tokens of text to into. They are in order, and cover
// everything but white space and control characters.
func Split(text string, style Style, into []Span) []Span {
	s := splitter{text: text, style: style, spans: into}
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		switch kind, size := s.at(i); kind {
		case blank:
			i += size
		case sign:
			i = s.emit(i, s.signEnd(i, size))
		default:
			i = s.word(i)
		}
	}
	return s.spans
}

type splitter struct {
	text  string
	style Style
	spans []Span
}

// class is the kind of a character.
type class uint8

const (
	blank class = iota
	sign
	digit
	lower // any letter or accent that is not a capital
	upper
)

func (c class) isLetter() bool { return c == lower || c == upper }
func (c class) inWord() bool   { return c == digit || c.isLetter() }

// classify returns the class and size of the first character of s, which is blank if there is none.
func classify(s string) (class, int) {
	if s == "" {
		return blank, 0
	}
	switch c := s[0]; {
	case c-'a' < 26:
		return lower, 1
	case c-'A' < 26:
		return upper, 1
	case c-'0' < 10:
		return digit, 1
	case c <= ' ' || c == 0x7f:
		return blank, 1
	case c < utf8.RuneSelf:
		return sign, 1
	}
	const softHyphen, zeroWidthSpace, nonJoiner, joiner, byteOrderMark = 0xad, 0x200b, 0x200c, 0x200d, 0xfeff
	switch r, size := utf8.DecodeRuneInString(s); {
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r) || unicode.IsMark(r) || r == softHyphen || r == nonJoiner || r == joiner:
		return lower, size
	case unicode.IsNumber(r):
		return digit, size
	case unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == zeroWidthSpace || r == byteOrderMark:
		return blank, size
	default:
		return sign, size
	}
}

func first(s string) class {
	c, _ := classify(s)
	return c
}

func (s *splitter) at(i int) (class, int) { return classify(s.text[i:]) }

func (s *splitter) emit(start, end int) int {
	s.spans = append(s.spans, Span{int32(start), int32(end)})
	return end
}

// run returns the letters and digits that begin text.
func run(text string) string {
	i := 0
	for i < len(text) {
		if text[i]|0x20-'a' < 26 {
			i++
			continue
		}
		kind, size := classify(text[i:])
		if !kind.inWord() {
			break
		}
		i += size
	}
	return text[:i]
}

// word emits the token or tokens of the word that begins at start, and returns its end.
func (s *splitter) word(start int) int {
	piece := run(s.text[start:])
	end := start + len(piece)
	if end < len(s.text) && s.text[end] != ' ' {
		if n := addressLength(s.text[start:], len(piece)); n > 0 {
			return s.emit(start, start+n)
		}
		for {
			kind, size := s.at(end)
			next := run(s.text[end+size:])
			if kind != sign || next == "" || !s.joins(piece, s.text[end:end+size], next, s.text[end+size+len(next):]) {
				break
			}
			piece, end = next, end+size+len(next)
		}
		end += tailLength(s.text[start:end], s.text[end:])
	}
	if cut := s.cutPoint(s.text[start:end]); cut > 0 {
		start = s.emit(start, start+cut)
	}
	return s.emit(start, end)
}

// joins reports whether a mark between two runs of letters and digits leaves them one word.
func (s *splitter) joins(left, mark, right, rest string) bool {
	numeric := left[len(left)-1]-'0' < 10 && right[0]-'0' < 10
	switch mark {
	case ".":
		return numeric || first(right) == lower || areInitials(left, right, rest)
	case ",":
		return numeric && len(left) <= 3 && len(right) <= 3
	case ":", "/":
		return numeric
	case "-", "‐", "‑":
		return s.style.KeepHyphens || numeric && isCode(left, right, rest) || !numeric && lookup(left)&boundPrefix != 0
	case "'", "’", "`", "´":
		return s.style.KeepClitics || lookup(right)&clitic == 0 || right == "s" && strings.HasSuffix(left, "0")
	case "&":
		return len(left) <= 2 && len(right) <= 2
	}
	return mark == "_"
}

// areInitials reports whether left.right is part of a form like U.S, Ph.D or B.Sc.
func areInitials(left, right, rest string) bool {
	if first(left) == digit || first(right) == digit || len(left) > 3 {
		return false
	}
	dotted := strings.HasPrefix(rest, ".")
	return len(right) == 1 && (dotted || len(left) <= 2) || dotted && len(left) <= 2 && len(right) <= 4
}

// isCode reports whether two numbers are parts of a telephone number or an ISO date, and not a range.
func isCode(left, right, rest string) bool {
	more := len(rest) > 1 && rest[0] == '-' && first(rest[1:]) == digit
	return more || len(left) == 3 && len(right) == 4 || len(left) == 2 && len(right) == 2 && (left[0] == '0' || left < "13" && right <= "31")
}

// tailLength returns how much of rest belongs to word: the stop of an abbreviation, or the end of C++.
func tailLength(word, rest string) int {
	if len(word) == 1 && first(word) == upper {
		for _, tail := range [...]string{"++", "#"} {
			if strings.HasPrefix(rest, tail) {
				return len(tail)
			}
		}
	}
	if !strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "...") {
		return 0
	}
	const lookAhead = 32
	after := strings.TrimLeft(rest[1:min(len(rest), lookAhead)], " \u00a0")
	last := after == "" || after[0] == '\n' || after[0] == '\r'
	if mark, _ := utf8.DecodeRuneInString(rest[1:]); strings.ContainsRune(quotes, mark) {
		last = !strings.HasPrefix(rest[1+utf8.RuneLen(mark):], "s") // "Plan B." ends there, and "Malcolm X.'s" does not.
	}
	kinds := lookup(word)
	switch {
	case kinds&abbreviation != 0,
		kinds&beforeNumber != 0 && first(after) == digit,
		isDotted(word),
		isLetter(word) && !last && !beginsSentence(after):
		return 1
	}
	return 0
}

func isLetter(word string) bool {
	kind, size := classify(word)
	return kind.isLetter() && size == len(word)
}

// isDotted reports whether word is like U.S or Ph.D, and not like 3.5 or example.org.
func isDotted(word string) bool {
	dot := strings.IndexByte(word, '.')
	if dot < 1 || dot > 3 || first(word) == digit {
		return false
	}
	end := word[strings.LastIndexByte(word, '.')+1:]
	return isLetter(end) || first(end) == upper
}

// beginsSentence reports whether text begins with a word that has a capital only at the start of a sentence.
func beginsSentence(text string) bool {
	word := run(text)
	return first(word) == upper && lookup(word)&starter != 0 && !strings.HasPrefix(text[len(word):], ".")
}

// cutPoint returns where a word is two tokens, as in "do|n't" or "10|km", or else 0.
func (s *splitter) cutPoint(word string) int {
	if first(word) == digit {
		unit := strings.TrimLeft(word, "0123456789.,:")
		if lookup(unit)&measure != 0 {
			return len(word) - len(unit)
		}
		return 0
	}
	n := len(word)
	if s.style.KeepClitics || n < 2 {
		return 0
	}
	if word[n-1]|0x20 == 't' {
		for _, mark := range [...]string{"'", "’", "`", "´"} {
			if stem, ok := strings.CutSuffix(word[:n-1], mark); ok && stem != "" && stem[len(stem)-1]|0x20 == 'n' {
				return len(stem) - 1
			}
		}
	}
	return contractionCut(word)
}

// addressLength returns the length of the web or mail address that begins
// text, or 0. The first run of letters and digits has length head.
func addressLength(text string, head int) int {
	switch rest := text[head:]; {
	case strings.HasPrefix(rest, "://"), rest[0] == '.' && strings.EqualFold(text[:head], "www"):
	case strings.IndexByte("@.-_+", rest[0]) >= 0 && isMailbox(rest):
	default:
		return 0
	}
	end := head
	for end < len(text) && strings.IndexByte(`"<>[]`, text[end]) < 0 {
		kind, size := classify(text[end:])
		if kind == blank || kind == sign && size > 1 {
			break
		}
		end += size
	}
	trailers := ".,;:!?')"
	if strings.Contains(text[:end], "(") {
		trailers = ".,;:!?'"
	}
	return len(strings.TrimRight(text[:end], trailers))
}

// isMailbox reports whether rest reaches an @ within the 64 characters that a mailbox's name may have.
func isMailbox(rest string) bool {
	for i := range min(len(rest), 64) {
		if rest[i] == '@' {
			return first(rest[i+1:]).inWord()
		}
		if !first(rest[i:]).inWord() && strings.IndexByte(".-_+", rest[i]) < 0 {
			break
		}
	}
	return false
}

// signEnd returns the end of the token that begins with the mark at start.
func (s *splitter) signEnd(start, size int) int {
	mark, rest := s.text[start:start+size], s.text[start+size:]
	switch mark {
	case ".", "!", "?":
		return len(s.text) - len(strings.TrimLeft(rest, ".!?"))
	case "-", "*", "=", "_", "~", "+", "$", "<", ">", "#":
		return len(s.text) - len(strings.TrimLeft(rest, mark))
	case ":", ";":
		if face := strings.TrimPrefix(rest, "-"); s.isEmoticon(start, face) {
			return len(s.text) - len(face) + 1
		}
	case "'", "’", "`", "´":
		word := run(rest)
		elided := isLetter(word) && first(word) == lower && first(rest[len(word):]) == blank
		if elided || lookup(word)&clitic != 0 && !strings.HasPrefix(rest[len(word):], mark) {
			return start + size + len(word)
		}
	}
	return start + size
}

func (s *splitter) isEmoticon(start int, face string) bool {
	return start > 0 && s.text[start-1] == ' ' && face != "" && strings.IndexByte(")(DP", face[0]) >= 0 && first(face[1:]) == blank
}
