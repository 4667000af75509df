package corpus

import "github.com/factmill/factmill/internal/lang/codepoint"

// toCodePoints turns each offset from bytes of text into code points.
func toCodePoints(text string, offsets []*int) {
	if len(offsets) == 0 {
		return
	}
	index := codepoint.NewIndex(text)
	for _, offset := range offsets {
		*offset = index.Points(*offset)
	}
}

// toBytes is the inverse of toCodePoints. It reports whether every offset lay in the text.
func toBytes(text string, offsets []*int) bool {
	if len(offsets) == 0 {
		return true
	}
	index := codepoint.NewIndex(text)
	for _, offset := range offsets {
		if *offset < 0 || *offset > index.Len() {
			return false
		}
		*offset = index.Bytes(*offset)
	}
	return true
}

// offsets points to every position that the document's links, citations and pages hold.
func (d *Document) offsets() []*int {
	offsets := make([]*int, 0, 2*len(d.Links)+len(d.Citations))
	for i := range d.Links {
		offsets = append(offsets, &d.Links[i].Start, &d.Links[i].End)
	}
	for i := range d.Citations {
		offsets = append(offsets, &d.Citations[i].At)
	}
	for i := range d.PageStarts {
		offsets = append(offsets, &d.PageStarts[i])
	}
	return offsets
}
