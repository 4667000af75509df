package corpus

import (
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/english"
)

// The foreign words that it takes to leave out a whole document, and one paragraph among English ones.
const (
	foreignInDocument  = 3
	foreignInParagraph = 6
)

// KeepEnglish blanks the paragraphs that are in another language, without moving any offset, and counts them.
// If the whole document is in another language it changes nothing, and ok is false. In doubt, text is kept.
func (d *Document) KeepEnglish() (blanked int, ok bool) {
	var whole english.Tally
	var edited []byte
	at, hasEnglish := 0, false
	for paragraph := range strings.Lines(d.Text) {
		tally := english.Count(paragraph)
		whole.Add(tally)
		hasEnglish = hasEnglish || tally.IsClearlyEnglish()
		if tally.IsForeign(foreignInParagraph) {
			if edited == nil {
				edited = []byte(d.Text)
			}
			copy(edited[at:], strings.Map(blank, paragraph))
			blanked++
		}
		at += len(paragraph)
	}
	if !hasEnglish && whole.IsForeign(foreignInDocument) {
		return 0, false
	}
	if blanked > 0 {
		d.Text = string(edited)
	}
	return blanked, true
}

// blank returns a space of as many bytes as r, so that offsets hold both in bytes and in code points. No space has four.
func blank(r rune) rune {
	if r == '\n' {
		return r
	}
	return [...]rune{' ', '\u00a0', '\u2003', r}[utf8.RuneLen(r)-1]
}
