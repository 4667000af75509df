package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/prose"
)

func layOut(pages [][]line) Document {
	dropRunningHeads(pages)
	lines := slices.Concat(pages...)
	words, leading := wordsOf(lines), leadingOf(lines)
	var text []byte
	starts := make([]int, len(lines)+1)
	for i, l := range lines {
		switch {
		case i == 0:
		case !runsOn(lines, i, leading):
			text = append(text, "\n\n"...)
		case endsInDash(lines[i-1].text, "–"):
		case !endsInDash(lines[i-1].text, "-"):
			text = append(text, ' ')
		default:
			text = append(text[:len(text)-1], words.Hyphen(strings.TrimSuffix(lines[i-1].text, "-"), l.text)...)
		}
		starts[i], text = len(text), append(text, l.text...)
	}
	starts[len(lines)] = len(text)
	doc, first := Document{Text: string(text)}, 0
	for _, page := range pages {
		doc.PageStarts, first = append(doc.PageStarts, starts[first]), first+len(page)
	}
	return doc
}

// leadingOf returns the usual step from a line to the next, in heights of the font.
func leadingOf(lines []line) float32 {
	steps := []float32{}
	for i := 1; i < len(lines); i++ {
		step := lines[i-1].bottom - lines[i].bottom
		if step > 0 && lines[i].height > 0 && !prose.EndsSentence(lines[i-1].text) {
			steps = append(steps, step/lines[i].height)
		}
	}
	if len(steps) == 0 {
		return 1
	}
	slices.Sort(steps)
	return steps[len(steps)/3]
}

// runsOn reports whether line i goes on with the paragraph of the one before, in its column or from the last.
func runsOn(lines []line, i int, leading float32) bool {
	last, l := lines[i-1], lines[i]
	step, ended := last.bottom-l.bottom, prose.EndsSentence(last.text)
	first, _ := utf8.DecodeRuneInString(l.text)
	switch {
	case abs(last.height-l.height) > 0.15*l.height:
		return false
	case prose.IsListItem(l.text): // or a sentence that ends "aged 25."
		return unicode.IsDigit(first) && !ended && isFull(lines, i-1)
	case !ended && (unicode.IsLower(first) || endsInDash(last.text, "-")):
		return true
	case step > 1.25*leading*l.height, step < l.height/2 && ended:
		return false
	}
	return isFull(lines, i-1) || prose.Dangles(last.text)
}

// isFull reports whether the next line's first word would hardly have fitted after line i, by the lines around it.
func isFull(lines []line, i int) bool {
	const (
		around   = 4
		minWidth = 8 // in heights of the font; an address or a table's cells are narrower
	)
	l, margin := lines[i], lines[i].right
	for _, other := range lines[max(i-around, 0):min(i+around+1, len(lines))] {
		if abs(other.left-l.left) < 3*l.height && abs(other.height-l.height) < 0.15*l.height {
			margin = max(margin, other.right)
		}
	}
	return l.right-l.left > minWidth*l.height && l.right+lines[i+1].firstWord+l.height > margin-(margin-l.left)/10
}

// endsInDash reports whether a line ends in a word with the dash attached.
func endsInDash(text, dash string) bool {
	return strings.HasSuffix(text, dash) && !strings.HasSuffix(text, " "+dash)
}

func wordsOf(lines []line) prose.Vocabulary {
	words := prose.Vocabulary{}
	for _, l := range lines {
		words.Add(l.text)
	}
	return words
}
