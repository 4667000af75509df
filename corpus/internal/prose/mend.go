package prose

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxAside is how far back an open bracket is looked for. It keeps writing linear.
const maxAside = 300

// leadIns are words that say nothing once what followed them is left out.
var leadIns = []string{
	"also", "and", "or", "from", "see", "cf.", "e.g.", "i.e.", "lit.", "uk", "us", "ipa", "english", "listen",
	"locally", "named", "commonly", "sometimes", "often", "pron.", "pronounced", "as", "pronunciation",
}

// mend tidies the end of the text for the character r, which rest follows, and
// reports whether r is still to be written.
func (b *Builder) mend(r rune, rest string) bool {
	switch r {
	case ',', ';':
		return b.mendSeparator(r)
	case ')':
		return b.mendClosingBracket()
	case '.', '!', '?', ':':
		if b.gap || b.last() == ' ' && (rest == "" || rest[0] == ' ') {
			b.trimRight(" ,;")
			return b.last() != 0 && b.last() != '(' && (!b.gap || b.last() != byte(r))
		}
	case '(':
		if b.gap && bytes.HasSuffix(b.text[b.paragraph:], []byte(", ")) { // Ada Thrale, {{honours}} (born 1961)
			b.trimRight(", ")
			b.Write(" ")
		}
	case '–', '—', '-':
		return !b.gap || !b.AtParagraphStart()
	case '"':
		return !b.gap || !b.dropOpener(`"`)
	case '”':
		return !b.gap || !b.dropOpener("“")
	case ']':
		return !b.gap || !b.dropOpener("[")
	}
	return true
}

func (b *Builder) mendSeparator(r rune) bool {
	b.trimRight(" ")
	b.dropEmptyClause()
	switch last := b.last(); {
	case last == 0, last == '(', last == ';', last == ',' && r == ',':
		return false
	case last == ',':
		b.trimRight(",")
	}
	return true
}

func (b *Builder) mendClosingBracket() bool {
	b.trimRight(" ")
	for b.dropEmptyClause() {
		b.trimRight(" ,;")
	}
	b.trimRight(" ,;")
	if b.last() != '(' {
		return true
	}
	if !b.gap && !bytes.HasSuffix(b.text, []byte(" (")) {
		return true // main()
	}
	b.truncate(len(b.text) - 1)
	b.gap = true
	return false
}

// dropOpener takes back an opening mark whose contents were all left out.
func (b *Builder) dropOpener(mark string) bool {
	before, found := bytes.CutSuffix(b.text[b.paragraph:], []byte(mark))
	if !found || len(before) > 0 && before[len(before)-1] != ' ' && before[len(before)-1] != '(' {
		return false
	}
	b.truncate(len(b.text) - len(mark))
	return true
}

// dropEmptyClause takes back the last clause of an aside, if it has a hole or
// only leads up to what was left out, as "French:" and "pronounced" do.
func (b *Builder) dropEmptyClause() bool {
	if !b.gap && b.last() != ':' && b.hole == 0 {
		return false
	}
	start := b.clauseStart()
	if start < 0 || start == len(b.text) {
		return false
	}
	clause := strings.ToLower(string(bytes.TrimSpace(b.text[start:])))
	isLabel := strings.HasSuffix(clause, ":") && strings.Count(clause, " ") < 4
	if b.hole <= start && !isLabel && (!b.gap || !isLeadIn(clause)) {
		return false
	}
	b.truncate(start)
	b.gap = true
	return true
}

func isLeadIn(clause string) bool {
	for word := range strings.FieldsSeq(clause) {
		if !slices.Contains(leadIns, word) {
			return false
		}
	}
	return true
}

// clauseStart is where the last clause of the open aside starts, or -1 outside one.
func (b *Builder) clauseStart() int {
	from := max(b.paragraph, len(b.text)-maxAside)
	recent := b.text[from:]
	open := bytes.LastIndexByte(recent, '(')
	if open < 0 || bytes.IndexByte(recent[open:], ')') >= 0 {
		return -1
	}
	return from + 1 + max(open, bytes.LastIndexByte(recent, ';'), bytes.LastIndex(recent, []byte(", ")))
}

// InAside reports whether a round bracket is open.
func (b *Builder) InAside() bool { return b.clauseStart() >= 0 }

// WriteRaised writes a superscript as [Raised] spells it.
func (b *Builder) WriteRaised(s string) {
	spelled := Raised(string(b.text[max(len(b.text)-maxRaisedBase, 0):]), s)
	if spelled == "" && s != "" {
		b.Gap()
	}
	b.Write(spelled)
}

// maxRaisedBase is as much of the text before a superscript as decides what it is.
const maxRaisedBase = 16

// Raised spells a superscript. Digits are raised, or 10⁶ would read as 106. A footnote's mark gives "": that is one in
// square brackets, or a number where [TakesFootnote] holds.
func Raised(before, s string) string {
	const digits = "0123456789"
	switch {
	case strings.HasPrefix(s, "["), TakesFootnote(before) && strings.Trim(s, digits+",–") == "":
		return ""
	case strings.Trim(s, digits+"+-−") == "":
		raised := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
		return strings.Map(func(r rune) rune { return raised[strings.IndexRune(digits+"+-−", r)] }, s)
	}
	return s
}

// TakesFootnote reports whether a raised number after some text is a footnote's mark, as it is after a word,
// a name, a year or a sentence. An exponent follows a short symbol or number.
func TakesFootnote(before string) bool {
	before = before[max(len(before)-maxRaisedBase, 0):]
	base := before[len(strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })):]
	length := utf8.RuneCountInString(base)
	return length > 3 || length == 3 && StartsUpper(base) || base == "" && strings.TrimRight(before, ".,;:!?”\"") != before
}
