package corpus

import (
	"slices"

	"github.com/factmill/factmill/corpus/internal/mend"
	"github.com/factmill/factmill/nlp"
)

// Mend rewrites Text as it is meant to be read: with broken words joined, and without page numbers, escapes, tags,
// emoji, footnote marks and invisible characters. Links, Citations and PageStarts move with it, and [Document.Written]
// keeps what was there. Extraction and training call it themselves. A document that has a Parse is left as it is.
func (d *Document) Mend() {
	if d.Parse != nil || d.mending != nil {
		return
	}
	d.Text, d.mending = mend.Text(d.Text, unwrap)
	if d.mending == nil {
		return
	}
	move := func(start, end int) (int, int) {
		from, to := d.mending.ToMended(int32(start), int32(end))
		return int(from), int(to)
	}
	d.Links, d.Citations, d.PageStarts = slices.Clone(d.Links), slices.Clone(d.Citations), slices.Clone(d.PageStarts)
	for i, link := range d.Links {
		d.Links[i].Start, d.Links[i].End = move(link.Start, link.End)
	}
	for i, citation := range d.Citations {
		d.Citations[i].At, _ = move(citation.At, citation.At)
	}
	for i, at := range d.PageStarts {
		d.PageStarts[i], _ = move(at, at)
	}
}

// Written returns Text as it was before [Document.Mend]. Evidence quotes it, and spans point into it.
func (d *Document) Written() string {
	if d.mending == nil {
		return d.Text
	}
	return d.mending.Written
}

// WrittenSpan returns the bytes of [Document.Written] that some bytes of Text stand for.
func (d *Document) WrittenSpan(s nlp.Span) nlp.Span {
	if d.mending != nil {
		s.Start, s.End = d.mending.ToWritten(s.Start, s.End)
	}
	return s
}

// MendedSpan is the inverse of [Document.WrittenSpan]. It is empty for words that were dropped.
func (d *Document) MendedSpan(s nlp.Span) nlp.Span {
	if d.mending != nil {
		s.Start, s.End = d.mending.ToMended(s.Start, s.End)
	}
	return s
}
