package mend

import (
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/corpus/internal/prose"
)

func isBlank(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

// lastLine and firstLine return a line of some text, without the space around it.
func lastLine(text string) string {
	return strings.TrimSpace(text[strings.LastIndexAny(text, "\n\f")+1:])
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\n\f"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSpace(text)
}

// A gap is what lies between two lines of the text proper: white space and, where a page turns, its number and heads.
type gap struct {
	start, end int
	turnsPage  bool
}

// maxFurniture is the most lines of numbers and heads between two pages.
const maxFurniture = 4

// gapAt returns the gap that holds a line end.
func (p *pass) gapAt(at int) gap {
	g := gap{start: len(strings.TrimRightFunc(p.text[:at], isBlank)), end: p.runEnd(at, isBlank)}
	g.turnsPage = strings.Contains(p.text[g.start:g.end], "\f")
	wide, standsApart := g, strings.Count(p.text[g.start:g.end], "\n") > 1
	for range maxFurniture {
		line := firstLine(p.after(wide.end))
		number := prose.PageNumber(line)
		if number == prose.NoNumber && !p.isRunningHead(line) || !strings.HasPrefix(p.text[wide.end:], line) {
			break
		}
		end := p.runEnd(wide.end+len(line), isBlank)
		space := p.text[wide.end+len(line) : end]
		wide.end, standsApart = end, standsApart && strings.Count(space, "\n") > 1
		wide.turnsPage = wide.turnsPage || strings.Contains(space, "\f") || number == prose.MarkedNumber ||
			number == prose.BareNumber && standsApart && p.isInsideSentence(wide)
		if wide.turnsPage {
			g = wide
		}
	}
	return g
}

// isInsideSentence reports whether the words on each side of a gap leave no doubt that a sentence crosses it.
func (p *pass) isInsideSentence(g gap) bool {
	line, next := lastLine(p.before(g.start)), firstLine(p.after(g.end))
	_, _, broken := prose.CutHyphen(line, next)
	return broken || next != "" && prose.RunsOn(line, next)
}

// lineEnd joins a word that a line end breaks, and a sentence that a page's end does.
func (p *pass) lineEnd(at int) {
	if at < p.seen {
		return
	}
	g := p.gapAt(at)
	p.seen = g.end
	line, next := lastLine(p.before(g.start)), firstLine(p.after(g.end))
	before, hyphen, broken := prose.CutHyphen(line, next)
	switch {
	case broken && (g.turnsPage || prose.StartsLower(next) || strings.Count(p.text[g.start:g.end], "\n") == 1):
		p.joinWord(g, before, hyphen, next)
	case !g.turnsPage:
	case next != "" && !prose.IsListItem(next) && (prose.RunsOn(line, next) || stopsShort(line)):
		p.replace(g.start, g.end, " ")
	default:
		p.replace(g.start, g.end, "\n\n")
	}
}

// stopsShort reports whether the last line of a page is an unfinished sentence, and no title or item of a list.
func stopsShort(line string) bool {
	return !prose.EndsSentence(line) && !prose.IsListItem(line) && slices.ContainsFunc(strings.Fields(line), prose.IsCommonWord)
}

func (p *pass) joinWord(g gap, before, hyphen, next string) {
	stands := hyphen
	switch hyphen {
	case "\u00ad", "¬":
		stands = ""
	case "–":
	default:
		if p.words == nil {
			p.words = prose.Vocabulary{}
			p.words.Add(p.text)
		}
		stands = p.words.Hyphen(before, next)
	}
	if stands == "" {
		p.replace(g.start-len(hyphen), g.end, "")
	} else {
		p.replace(g.start, g.end, strings.TrimLeft(stands, "-–"))
	}
}

// flattenedHyphen joins "manu- facturer", whose line end has already become a space. With less evidence, it takes a known word.
func (p *pass) flattenedHyphen(at int) {
	if !strings.HasPrefix(p.text[at:], "- ") {
		return
	}
	head, tail := prose.LastLetters(p.before(at)), prose.FirstLetters(p.after(at+len("- ")))
	if len(head) > 1 && prose.StartsLower(tail) && prose.IsWord(head+tail) && !prose.IsFunctionWord(tail) {
		p.replace(at, at+len("- "), prose.Vocabulary{}.Hyphen(head, tail))
	}
}

// isRunningHead reports whether a line comes back at the edge of the pages, but for its numbers.
func (p *pass) isRunningHead(line string) bool {
	if p.running == nil {
		p.running = runningHeads(p.text)
	}
	return len(p.running) > 0 && p.running[withoutNumbers(line)]
}

func withoutNumbers(line string) string {
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(line, unicode.IsDigit), ""))
}

// runningHeads returns the lines that open or close many of the pages between form feeds. A sentence is none.
func runningHeads(text string) map[string]bool {
	const longest = 100
	heads, breaks := map[string]bool{}, strings.Count(text, "\f")
	if breaks == 0 {
		return heads
	}
	counts, enough := map[string]int{}, min(3, max(2, breaks/2))
	for page := range strings.SplitSeq(text, "\f") {
		page = strings.TrimSpace(page)
		for _, line := range slices.Compact([]string{firstLine(page), lastLine(page)}) {
			if key := withoutNumbers(line); len(key) <= longest && strings.ContainsFunc(key, unicode.IsLetter) && !prose.EndsSentence(key) && !prose.Dangles(key) {
				counts[key]++
				heads[key] = counts[key] >= enough
			}
		}
	}
	return heads
}
