package corpus

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/nlp"
)

// Provenance starts the evidence for a fact that a sentence states, with all that says where it is from. The
// fact's object ends at the byte objectEnd. A footnote backs the words before it, so the source is the first
// that follows the object within the sentence, unless an editor has marked it as failed.
func (d *Document) Provenance(sentence nlp.Span, objectEnd int32) fact.Evidence {
	e := fact.Evidence{Document: d.ID, URL: d.URL, Retrieved: d.Retrieved, Disambiguation: d.listsNamesakes()}
	e.Page = sort.SearchInts(d.PageStarts, int(objectEnd)) // The pages that start before the object ends.
	if d.Title != d.ID {
		e.Title = d.Title
	}
	from := int(max(sentence.Start+1, objectEnd))
	following := d.Citations[sort.Search(len(d.Citations), func(i int) bool { return d.Citations[i].At >= from }):]
	for _, c := range following {
		switch {
		case c.At > min(following[0].At, int(sentence.End)):
			return e
		case c.Failed:
		case c.URL != "":
			e.Source, e.SourceRetrieved = c.URL, c.Retrieved
			return e
		default:
			e.Source = cmp.Or(e.Source, c.Title)
		}
	}
	return e
}

// namesakeLeadIns end the opening words of a disambiguation page, which is all that marks one in plain text.
var namesakeLeadIns = []string{" refer to:", " refers to:", " stand for:", " may mean:", " may be:", "name include:"}

func (d *Document) listsNamesakes() bool {
	const opening = 300
	head := d.Text[:min(len(d.Text), opening)]
	head = head[:strings.IndexByte(head, ':')+1]
	return d.Disambiguation || strings.HasSuffix(d.Title, "(disambiguation)") ||
		slices.ContainsFunc(namesakeLeadIns, func(words string) bool { return strings.HasSuffix(head, words) })
}
