package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// A box is in points from the page's lower left corner. Its height is that of the font, not of the ink.
type box struct{ left, right, bottom, height float32 }

type glyph struct {
	r   rune
	box // zero for a space, and inside a word
}

type line struct {
	text      string
	box               // with the bottom and height of a typical glyph
	firstWord float32 // its width
}

// lineEndHyphen is what PDFium puts for a hyphen and the line end after it.
const lineEndHyphen = '\x02'

func linesOf(glyphs []glyph) (lines []line) {
	start := 0
	for i, g := range glyphs {
		if g.r == lineEndHyphen || g.r == '\u00ad' && i+1 < len(glyphs) && glyphs[i+1].r == '\r' {
			glyphs[i].r = '-'
		}
		if g.r == lineEndHyphen || i+1 == len(glyphs) || g.r == '\n' && !isBeside(glyphs[start:i], glyphs[i+1]) {
			lines, start = append(lines, lineOf(glyphs[start:i+1])), i+1
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool { return l.text == "" })
}

// isBeside reports whether a glyph follows on in the same line. PDFium can take a raised mark for a new one.
func isBeside(before []glyph, g glyph) bool {
	for _, last := range slices.Backward(before) {
		if last.height > 0 {
			height := max(last.height, g.height)
			return g.height > 0 && abs(g.bottom-last.bottom) < 0.7*height && abs(g.left-last.right) < height
		}
	}
	return false
}

func lineOf(glyphs []glyph) line {
	inked := slices.DeleteFunc(slices.Clone(glyphs), func(g glyph) bool { return g.box == box{} })
	if len(inked) == 0 {
		return line{}
	}
	left, right := inked[0].left, inked[len(inked)-1].right
	slices.SortStableFunc(inked, func(a, b glyph) int { return cmp.Compare(a.height, b.height) })
	typical := inked[len(inked)/4] // Ink can make a box taller than its font, and a raised mark is rare.
	l := line{box: box{left, right, typical.bottom, typical.height}}
	var text, raised strings.Builder
	for _, g := range append(slices.Clip(glyphs), glyph{r: ' '}) {
		if unicode.IsDigit(g.r) && g.height < 0.85*l.height && g.bottom > l.bottom+0.2*l.height {
			raised.WriteRune(g.r)
			continue
		}
		if raised.Len() > 0 {
			text.WriteString(prose.Raised(text.String(), raised.String()))
			raised.Reset()
		}
		switch {
		case g.r == '\r', g.r == '\n', g.r == '\u00ad':
		case unicode.IsSpace(g.r), unicode.IsControl(g.r):
			text.WriteByte(' ')
		default:
			text.WriteRune(g.r)
			if !strings.Contains(text.String()[:min(text.Len(), 40)], " ") {
				l.firstWord = g.right - left
			}
		}
	}
	l.text = strings.Join(strings.Fields(text.String()), " ")
	return l
}

// A runningKey is the same for a head or a foot on every page.
type runningKey struct {
	words  string
	height int
}

func keyOf(l line) runningKey {
	const maxNumbers = 3 // A line with more is a table's row.
	words := l.text
	if !prose.EndsSentence(words) && len(strings.FieldsFunc(words, func(r rune) bool { return !unicode.IsDigit(r) })) <= maxNumbers {
		words = strings.Join(strings.FieldsFunc(words, unicode.IsDigit), "")
	}
	return runningKey{words, int(math.Round(float64(l.bottom) / 4))}
}

// outermost returns the places of the lines that may be a page's head or foot: the three highest and lowest.
func outermost(page []line) []int {
	const each = 3
	order := make([]int, len(page))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(page[a].bottom, page[b].bottom) })
	return slices.Delete(order, min(each, len(order)), max(len(order)-each, min(each, len(order))))
}

// dropRunningHeads removes page numbers, and lines that come back at one place near the edge, since they
// would cut a sentence that crosses a page. A whole sentence is kept the first time, as it may state a fact.
func dropRunningHeads(pages [][]line) {
	counts, seen := map[runningKey]int{}, map[runningKey]bool{}
	for _, page := range pages {
		for _, at := range outermost(page) {
			counts[keyOf(page[at])]++
		}
	}
	enough := min(3, max(2, len(pages)/2))
	for i, page := range pages {
		edge := outermost(page)
		for rank, at := range edge {
			key := keyOf(page[at])
			isNumber := strings.Trim(key.words, " -–") == "" && (rank == 0 || rank == len(edge)-1)
			if isNumber || counts[key] >= enough && (seen[key] || !prose.EndsSentence(key.words)) {
				page[at].text = ""
			}
			seen[key] = true
		}
		pages[i] = slices.DeleteFunc(page, func(l line) bool { return l.text == "" })
	}
}

func abs(x float32) float32 { return max(x, -x) }
