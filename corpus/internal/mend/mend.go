// Package mend undoes what typesetting, scraping and copying do to plain text: broken words, page numbers,
// invisible characters, escapes, tags, emoji and footnote marks. It returns the mended text with a Map
// that leads back to the written one.
//
// A rule is tried only at the few bytes that can open a flaw, so clean text costs one scan and no copy.
// Mending one flaw can lay bare another, as in "&lt;p&gt;", so the scan is repeated until it finds nothing.
package mend

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// maxPasses keeps the cost linear for a text that nests its flaws without end.
const maxPasses = 10

// Text mends a text. The Map is nil if there was nothing to mend. unwrap joins
// wrapped lines without moving an offset; it is for the line ends that mending brings out.
func Text(written string, unwrap func(string) string) (string, *Map) {
	text, passes := written, [][]edit(nil)
	for len(passes) < maxPasses {
		p := pass{text: text}
		p.scan()
		if p.edits != nil {
			text, passes = string(append(p.out, text[p.done:]...)), append(passes, p.edits)
			continue
		}
		if passes == nil {
			return written, nil
		}
		joined := unwrap(text)
		if joined == text {
			break
		}
		text = joined
	}
	return text, &Map{Written: written, passes: passes}
}

// A pass is one scan of a text.
type pass struct {
	text  string
	done  int    // The text before this is in out.
	out   []byte // The mended text so far.
	edits []edit
	seen  int // The line ends before this have been judged.

	words    prose.Vocabulary // Nil until it is needed, as are the next two.
	running  map[string]bool  // The pages' heads and feet.
	unclosed map[string]bool  // Closing marks that the rest of the text lacks.
}

// rules gives the rule for each byte that can open a flaw.
var rules = func() (table [256]func(*pass, int)) {
	for c := 0xc2; c < len(table); c++ {
		table[c] = (*pass).character
	}
	table['&'], table['\\'], table['<'], table['*'] = (*pass).entity, (*pass).escape, (*pass).tag, (*pass).emphasis
	table['['], table['-'], table['\x1b'] = (*pass).bracket, (*pass).flattenedHyphen, (*pass).colour
	table['.'], table['?'], table['!'] = (*pass).stop, (*pass).stop, (*pass).stop
	table['\n'], table['\f'] = (*pass).lineEnd, (*pass).lineEnd
	return table
}()

func (p *pass) scan() {
	for at := 0; at < len(p.text); at++ {
		if rule := rules[p.text[at]]; rule != nil {
			rule(p, at)
			at = max(at, p.done-1)
		}
	}
}

// replace puts something else for text[start:end]. If that overlaps the last edit, it is left for the next pass.
func (p *pass) replace(start, end int, with string) {
	if start < p.done {
		return
	}
	p.out = append(p.out, p.text[p.done:start]...)
	p.edits = append(p.edits, edit{{int32(start), int32(end)}, {int32(len(p.out)), int32(len(p.out) + len(with))}})
	p.out, p.done = append(p.out, with...), end
}

// drop takes out something that stands between words. It leaves them one space apart, and none before punctuation.
func (p *pass) drop(start, end int) {
	last, _ := utf8.DecodeLastRuneInString(p.text[:start])
	next, _ := utf8.DecodeRuneInString(p.text[end:])
	switch {
	case last == ' ' && start > p.done && (end == len(p.text) || strings.ContainsRune(" \n.,;:!?)", next)):
		p.replace(start-1, end, "")
	case isAlphanumeric(next) && (isAlphanumeric(last) || strings.ContainsRune(".,;:!?)”", last)):
		p.replace(start, end, " ")
	default:
		p.replace(start, end, "")
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// sight is how far a rule looks to each side. It keeps a pass linear.
const sight = 200

func (p *pass) before(at int) string { return p.text[max(at-sight, 0):at] }
func (p *pass) after(at int) string  { return p.text[at:min(at+sight, len(p.text))] }

// chunk returns what lies around a byte, from white space to white space.
func (p *pass) chunk(at int) string {
	before, after := p.before(at), p.after(at)
	return p.text[at-len(before)+strings.LastIndexAny(before, " \t\n")+1 : at+strings.IndexAny(after+" ", " \t\n")]
}
