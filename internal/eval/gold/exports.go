package gold

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
)

// start gives the document the text and the id that `extract` finds in a labelling tool's record.
func (d *Document) start(record []byte) error {
	var named corpus.Document
	err := named.UnmarshalJSON(record)
	text := named.Text
	err = cmp.Or(err, named.Prepare())
	*d = Document{ID: named.ID, Title: named.Title, Date: named.Date, Text: text, Facts: []Fact{}}
	return err
}

// addFact adds a fact, unless the document has it.
func (d *Document) addFact(property string, subject, object []fact.Span) {
	property = strings.TrimSpace(property)
	if !slices.ContainsFunc(d.Facts, func(f Fact) bool {
		return f.Property == property && slices.Equal(f.Subject, subject) && slices.Equal(f.Object, object)
	}) {
		d.Facts = append(d.Facts, Fact{Property: property, Subject: subject, Object: object})
	}
}

// unit says how much a tool counts for the character at some place in a text.
type unit func(text []rune, at int) int

func codePoints([]rune, int) int { return 1 }

func utf16Units(text []rune, at int) int { return utf16.RuneLen(text[at]) }

// shownPoints counts CR LF as one, as a browser shows it.
func shownPoints(text []rune, at int) int {
	if text[at] == '\n' && at > 0 && text[at-1] == '\r' {
		return 0
	}
	return 1
}

// ruler holds, for each code point of a text and for its end, the offset that a tool gives it.
type ruler struct {
	text    []rune
	offsets []int
}

func newRuler(text []rune, width unit) ruler {
	offsets := make([]int, len(text)+1)
	for i := range text {
		offsets[i+1] = offsets[i] + width(text, i)
	}
	return ruler{text, offsets}
}

// span returns the code points between two of the tool's offsets, less the space that a drag of the mouse takes in.
func (r ruler) span(from, to int) (_ fact.Span, ok bool) {
	start, startFits := slices.BinarySearch(r.offsets, from)
	end, endFits := slices.BinarySearch(r.offsets, to)
	if !startFits || !endFits {
		return fact.Span{}, false
	}
	for start < end && unicode.IsSpace(r.text[start]) {
		start++
	}
	for start < end && unicode.IsSpace(r.text[end-1]) {
		end--
	}
	return fact.Span{start, end}, start < end
}
