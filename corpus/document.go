package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/mend"
	"github.com/factmill/factmill/corpus/internal/prose"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/nlp"
)

// MaxTextBytes is the most text that one document may hold. It is several
// times the complete works of Shakespeare.
const MaxTextBytes = 32 << 20

var errTooLong = fmt.Errorf("the document is over the limit of %d MiB; split it into smaller documents", MaxTextBytes>>20)

var errPageStarts = errors.New("the starts of the pages must lie in the text, in order")

// A Document is one text with what its source says about it. Offsets are bytes
// of Text; the JSON form counts code points.
type Document struct {
	ID     string // names the document in evidence; need not be unique
	Title  string
	URL    string // for a wiki page, the permanent link of its revision
	Entity string // the KB id of the page's subject, if the source gives one
	Date   string // the day on which it was written, in ISO 8601, if the source gives one

	Retrieved      string // the day on which URL was read, in ISO 8601, if the source gives one
	Disambiguation bool   // the page's markup says that it only lists namesakes

	// Text is valid UTF-8, and a newline in it ends a sentence, unless Mend finds a broken word or a page's end there.
	Text      string
	Links     []Link     // in order of Start
	Citations []Citation // in order of At

	// PageStarts says where in Text each page of a PDF starts.
	PageStarts []int

	// Redirect is the title that a redirect page points to. Such a page has no Text.
	Redirect string

	// Parse is the analysis of Text that CoNLL-U input came with, or nil.
	Parse *nlp.Doc

	mending *mend.Map // Nil unless Mend has changed Text.
}

// A Link is a hyperlink over Text[Start:End] to the page with the title Target.
type Link = prose.Link

// A Citation is a footnote whose mark stood at Text[At], so it backs the words before At. Its URL, its Title and
// the ISO date on which it was Retrieved may each be empty. Failed says that an editor found no support for those words.
type Citation = prose.Citation

// SetDefaultID gives a document with no ID its title or, with no title, a hash of its text.
func (d *Document) SetDefaultID() {
	switch {
	case d.ID != "":
	case d.Title != "":
		d.ID = d.Title
	default:
		sum := sha256.Sum256([]byte(d.Text))
		d.ID = hex.EncodeToString(sum[:8])
	}
}

// Prepare makes a document that was built in code look like one from [Read]. It
// sets the default ID, and joins hard-wrapped lines without moving any offset.
// It refuses a text that is too long or not UTF-8, and a span outside the text.
func (d *Document) Prepare() error {
	if err := d.check(); err != nil {
		return err
	}
	if d.Parse == nil {
		d.Text = unwrap(d.Text)
	}
	d.SetDefaultID()
	return nil
}

func (d *Document) check() error {
	if len(d.Text) > MaxTextBytes {
		return errTooLong
	}
	if !utf8.ValidString(d.Text) {
		return input.ErrNotUTF8
	}
	for _, link := range d.Links {
		if link.Start < 0 || link.End < link.Start || link.End > len(d.Text) {
			return fmt.Errorf("the link to %q lies outside the text", link.Target)
		}
	}
	if !slices.IsSorted(d.PageStarts) || slices.ContainsFunc(d.PageStarts, func(at int) bool { return at < 0 || at > len(d.Text) }) {
		return errPageStarts
	}
	for _, citation := range d.Citations {
		if citation.At < 0 || citation.At > len(d.Text) {
			return fmt.Errorf("the citation at byte %d lies outside the text", citation.At)
		}
	}
	return nil
}

func (d *Document) isBlank() bool { return strings.TrimSpace(d.Text) == "" }

// Prepared calls [Document.Prepare] on each document that is not a redirect, and stops at an error.
func Prepared(docs iter.Seq2[Document, error]) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		for doc, err := range docs {
			if err == nil && doc.Redirect == "" {
				err = doc.Prepare()
			}
			if !yield(doc, err) || err != nil {
				return
			}
		}
	}
}
