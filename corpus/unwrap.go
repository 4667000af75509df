package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// Editors and mail programs wrap at a width in this range.
const (
	minWrapWidth = 40
	maxWrapWidth = 135
)

// A line is a stretch of text between line ends.
type line struct {
	text  string // without the space around it
	width int    // in code points, with the indent; capped just above maxWrapWidth
	end   int    // where its line end starts
	next  int    // where the next line starts
}

// unwrap turns each line end that only wraps a paragraph into a space, and
// every other line end into "\n". Each byte keeps its place.
//
// A line end is ambiguous: text with a paragraph or a sentence on each line is
// as common as wrapped text. So it takes evidence to join two lines.
//
// A join can be the evidence for another. It makes them all, so that a text that
// is written out and read again, as a cluster's sample is, stays the same.
func unwrap(text string) string {
	for {
		joined := unwrapOnce(text)
		if joined == text {
			return text
		}
		text = joined
	}
}

func unwrapOnce(text string) string {
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') < 0 {
		return text
	}
	e := editor{text: text, paged: strings.Contains(text, "\f")}
	paragraph := make([]line, 0, 16)
	for at := 0; at < len(text); {
		l := lineAt(text, at)
		at = l.next
		e.setLineEnd(l, '\n')
		if l.text != "" {
			paragraph = append(paragraph, l)
		}
		if l.text == "" || at == len(text) {
			e.joinWrapped(paragraph)
			paragraph = paragraph[:0]
		}
	}
	if e.edited == nil {
		return text
	}
	return string(e.edited)
}

func lineAt(text string, start int) line {
	end := start
	for end < len(text) && text[end] != '\n' && text[end] != '\r' {
		end++
	}
	l := line{text: strings.TrimSpace(text[start:end]), width: maxWrapWidth + 1, end: end, next: min(end+1, len(text))}
	if strings.HasPrefix(text[end:], "\r\n") {
		l.next++
	}
	if len(l.text) <= 2*maxWrapWidth {
		l.width = utf8.RuneCountInString(strings.TrimRightFunc(text[start:end], unicode.IsSpace))
	}
	return l
}

// An editor overwrites bytes of a text, and copies it only at the first change.
type editor struct {
	text   string
	edited []byte
	paged  bool // The text has form feeds.
}

// setLineEnd makes c the last byte of the line's end, and a CR before it a space.
func (e *editor) setLineEnd(l line, c byte) {
	if e.edited == nil {
		if l.end == l.next || e.text[l.end] == c {
			return
		}
		e.edited = []byte(e.text)
	}
	if l.end < l.next {
		e.edited[l.end] = ' '
		e.edited[l.next-1] = c
	}
}

// joinWrapped joins the wrapped lines of a run of lines with no blank one.
func (e *editor) joinWrapped(lines []line) {
	if len(lines) < 2 {
		return
	}
	width, wrapped := measureWrap(lines)
	for i, l := range lines[:len(lines)-1] {
		next := lines[i+1]
		if l.width > maxWrapWidth || isItem(lines, i+1) || isRule(next.text) || isRule(l.text) || e.isLeftToMend(l, next) {
			continue
		}
		if runsOn(l, next) || wrapped && isFull(l, next, width) {
			e.setLineEnd(l, ' ')
			// A lone word is no evidence until it is joined. Waiting for the next pass would take one for each word of a list.
			if !wrapped && l.width+next.width < maxWrapWidth && !strings.Contains(next.text, " ") {
				lines[i+1].text, lines[i+1].width = l.text+" "+next.text, l.width+1+next.width
			}
		}
	}
}

// measureWrap returns the width of the longest line, and whether the lines look
// wrapped at it: a full line stops in mid-sentence, and the sentence ends later.
// A list of names or headlines never ends a sentence.
func measureWrap(lines []line) (width int, wrapped bool) {
	for _, l := range lines {
		width = max(width, l.width)
	}
	if width < minWrapWidth || width > maxWrapWidth {
		return width, false
	}
	for i, l := range lines[:len(lines)-1] {
		next := lines[i+1]
		if !prose.EndsSentence(l.text) && isFull(l, next, width) && (runsOn(l, next) || strings.ContainsAny(next.text, ".?!")) {
			return width, true
		}
	}
	return width, false
}

// isFull reports whether the next line's first word would hardly have fitted on
// this one. The slack is for lines that were balanced, or broken by hand.
func isFull(l, next line, width int) bool {
	word, _, _ := strings.Cut(next.text, " ")
	return l.width+1+utf8.RuneCountInString(word) > width-width/6
}

func runsOn(l, next line) bool { return prose.RunsOn(l.text, next.text) }

// isLeftToMend reports whether a line end breaks a word or stands by a page's number. [Document.Mend] needs to see those.
func (e *editor) isLeftToMend(l, next line) bool {
	isNumber := func(text string) bool {
		number := prose.PageNumber(strings.TrimSpace(text))
		return number == prose.MarkedNumber || number == prose.BareNumber && e.paged
	}
	_, _, broken := prose.CutHyphen(l.text, next.text)
	foot, _, _ := strings.Cut(next.text, "\f")
	return broken || isNumber(l.text[strings.LastIndexByte(l.text, '\f')+1:]) || isNumber(foot)
}

// isItem reports whether a line is an item of a list. A dash opens one only beside another or after a colon, as it can also be wrapped prose.
func isItem(lines []line, i int) bool {
	hasDash := func(i int) bool {
		return i < len(lines) && (strings.HasPrefix(lines[i].text, "– ") || strings.HasPrefix(lines[i].text, "— "))
	}
	return prose.IsListItem(lines[i].text) || hasDash(i) && (hasDash(i-1) || hasDash(i+1) || strings.HasSuffix(lines[i-1].text, ":"))
}

// isRule reports whether a line only underlines a heading or parts two sections.
func isRule(text string) bool { return strings.Trim(text, "-=_*~ ") == "" }
