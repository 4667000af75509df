// Package prose collects the words that a markup reader finds, and returns clean
// paragraphs with the places of their links and citations.
//
// A reader leaves much out: footnotes, pictures, pronunciations. That strands
// punctuation, as in "Ada (; born 1815)". A Builder mends it while it writes, so
// that no later pass has to move the offsets of the links.
package prose

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Link is a hyperlink over Text[Start:End].
type Link struct {
	Start, End int
	Target     string
}

// A Citation is a footnote whose mark stood at Text[At].
type Citation struct {
	At        int    `json:"at"`
	URL       string `json:"url,omitempty"`
	Title     string `json:"title,omitempty"`
	Retrieved string `json:"retrieved,omitempty"`
	Failed    bool   `json:"failed,omitempty"`
}

// Prose is paragraphs with a blank line between them.
type Prose struct {
	Text      string
	Links     []Link
	Citations []Citation
}

// A Builder makes Prose. The zero value is ready to use.
type Builder struct {
	text      []byte
	links     []Link
	citations []Citation

	paragraph int  // where the current paragraph starts
	gap       bool // something was left out since the last word
	hole      int  // where the last Hole ends; 0 for none
	linkStart int  // of the open link
	linkDepth int
}

// Write adds words. Any run of white space in them becomes one space.
func (b *Builder) Write(s string) {
	for len(s) > 0 {
		if n := plainPrefix(s); n > 0 {
			b.text, b.gap, s = append(b.text, s[:n]...), false, s[n:]
			continue
		}
		r, size := utf8.DecodeRuneInString(s)
		if dots := dotsPrefix(s); dots > 0 {
			r, size = '…', dots
		}
		s = s[size:]
		b.writeRune(r, s)
	}
}

// plainPrefix measures the start of s that needs no tidying: ASCII words and the single spaces between them.
func plainPrefix(s string) int {
	for i := 0; i < len(s); i++ {
		if !plainByte[s[i]] && (s[i] != ' ' || i == 0 || i+1 == len(s) || !plainByte[s[i+1]]) {
			return i
		}
	}
	return len(s)
}

// dotsPrefix measures an ellipsis that was typed as stops, each of which could pass for a sentence's end.
func dotsPrefix(s string) int {
	switch {
	case strings.HasPrefix(s, "..."):
		return len(s) - len(strings.TrimLeft(s, "."))
	case strings.HasPrefix(s, ". . ."):
		return len(". . .")
	}
	return 0
}

var plainByte = func() (table [256]bool) {
	for c := '0'; c <= '9'; c++ {
		table[c] = true
	}
	for c := 'a'; c <= 'z'; c++ {
		table[c], table[c-'a'+'A'] = true, true
	}
	return table
}()

func (b *Builder) writeRune(r rune, rest string) {
	switch {
	case unicode.IsSpace(r):
		if last := b.last(); last != 0 && last != ' ' && last != '(' && last != '\n' {
			b.text = append(b.text, ' ')
		}
	case IsInvisible(r):
	case b.mend(r, rest):
		b.text, b.gap = utf8.AppendRune(b.text, r), false
	}
}

// IsInvisible reports whether r would only split a word. The joiners are not
// among these, since Persian and emoji need them.
func IsInvisible(r rune) bool {
	switch r {
	case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff':
		return true
	}
	return unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e'
}

// Gap notes that something which is no part of the sentence was left out here.
func (b *Builder) Gap() { b.gap = true }

// Hole notes that words of the sentence cannot be known. An ellipsis stands for
// them, unless they are in an aside between brackets, which goes.
func (b *Builder) Hole() {
	b.Write("…")
	b.hole = len(b.text)
}

// Break ends the paragraph. One with no letter in it is dropped.
func (b *Builder) Break() {
	b.trimRight(" \n")
	if bytes.ContainsFunc(b.text[b.paragraph:], unicode.IsLetter) {
		b.text = append(b.text, "\n\n"...)
	} else {
		b.truncate(b.paragraph)
	}
	b.paragraph, b.linkStart, b.gap, b.hole = len(b.text), len(b.text), false, 0
}

// EndLine writes a line end, which may or may not end a sentence. Two of them end the paragraph.
func (b *Builder) EndLine() {
	b.trimRight(" ")
	if b.last() == '\n' || b.AtParagraphStart() {
		b.Break()
	} else {
		b.text = append(b.text, '\n')
	}
}

// AtParagraphStart reports whether the current paragraph is still empty.
func (b *Builder) AtParagraphStart() bool { return len(b.text) == b.paragraph }

// LastWord returns the short word that was just written with a space after it, or "".
func (b *Builder) LastWord() string {
	const longest = 8
	recent, spaced := bytes.CutSuffix(b.text[max(b.paragraph, len(b.text)-longest):], []byte(" "))
	if start := bytes.LastIndexByte(recent, ' '); spaced && start >= 0 {
		return string(recent[start+1:])
	}
	return ""
}

// OpenLink starts the words of a link. Of nested links, the outer one is kept.
func (b *Builder) OpenLink() {
	b.linkDepth++
	if b.linkDepth == 1 {
		b.linkStart = len(b.text)
	}
}

// CloseLink ends the words of a link. With no words or no target, there is no link.
func (b *Builder) CloseLink(target string) {
	b.linkDepth--
	if b.linkDepth > 0 || target == "" {
		return
	}
	start, end := b.linkStart, b.wordEnd()
	if start < end && (b.text[start] == ' ' || b.text[start] == '\n') {
		start++
	}
	if start < end {
		b.links = append(b.links, Link{Start: start, End: end, Target: target})
	}
}

// Cite puts a footnote after the last word of the paragraph.
func (b *Builder) Cite(c Citation) {
	b.Gap()
	if c != (Citation{}) && !b.AtParagraphStart() {
		c.At = b.wordEnd()
		b.citations = append(b.citations, c)
	}
}

// Doubt marks the footnotes after the last word as failed. With none it leaves an empty one, so
// that no later footnote seems to back these words.
func (b *Builder) Doubt() {
	const maxFootnotes, maxMarks = 32, 8 // in a row; bytes of punctuation between them and their tag
	b.Gap()
	marked := false
	for i := max(0, len(b.citations)-maxFootnotes); i < len(b.citations); i++ {
		after := b.text[b.citations[i].At:]
		if len(after) <= maxMarks && len(bytes.Trim(after, ` .,;:!?")”`)) == 0 {
			b.citations[i].Failed, marked = true, true
		}
	}
	if !marked {
		b.Cite(Citation{Failed: true})
	}
}

// Finish returns what was written, and empties the Builder for the next use.
func (b *Builder) Finish() Prose {
	b.Break()
	p := Prose{Text: string(bytes.TrimRight(b.text, "\n")), Links: append([]Link(nil), b.links...), Citations: append([]Citation(nil), b.citations...)}
	b.reset()
	return p
}

// FinishLine is Finish for a few words that are wanted as a bare string, such as a title.
func (b *Builder) FinishLine() string {
	line := strings.ReplaceAll(strings.ReplaceAll(string(bytes.TrimRight(b.text, " \n")), "\n\n", " "), "\n", " ")
	b.reset()
	return line
}

func (b *Builder) reset() {
	*b = Builder{text: b.text[:0], links: b.links[:0], citations: b.citations[:0]}
}

// last is the last byte of the paragraph, or 0.
func (b *Builder) last() byte {
	if b.AtParagraphStart() {
		return 0
	}
	return b.text[len(b.text)-1]
}

func (b *Builder) wordEnd() int {
	if b.last() == ' ' || b.last() == '\n' {
		return len(b.text) - 1
	}
	return len(b.text)
}

// trimRight takes any of the given characters from the end of the paragraph.
func (b *Builder) trimRight(cutset string) {
	b.truncate(b.paragraph + len(bytes.TrimRight(b.text[b.paragraph:], cutset)))
}

// truncate takes back the text from n on, with whatever points into it.
func (b *Builder) truncate(n int) {
	if n == len(b.text) {
		return
	}
	b.text, b.linkStart = b.text[:n], min(b.linkStart, n)
	if b.hole > n {
		b.hole = 0
	}
	for len(b.links) > 0 && b.links[len(b.links)-1].Start >= n {
		b.links = b.links[:len(b.links)-1]
	}
	if last := len(b.links) - 1; last >= 0 {
		b.links[last].End = min(b.links[last].End, n)
	}
	for len(b.citations) > 0 && b.citations[len(b.citations)-1].At > n {
		b.citations = b.citations[:len(b.citations)-1]
	}
}
