// Package piece reads a long document a piece at a time, so that memory does not grow with its length.
//
// A piece is an ordinary page over the document's whole text, so its offsets and keys need no mending. It holds only
// some of the sentences: first its context, and then its own. The context is the document's opening, which gives
// the topic; the sentences that introduced its first names, its latest, and those that recur in the piece; and the
// last few, for pronouns. Whatever reads the page then resolves a name as it did before, with no state of its own.
package piece

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/nlp"
)

// Bytes is the usual size of a piece. It holds all but the longest Wikipedia articles whole.
const Bytes = 128 << 10

const (
	openingSentences = 10 // Rules and features tell these from the rest.
	lastSentences    = 5
)

// Reader reads documents on one goroutine.
type Reader struct {
	Bytes int // The most text of a piece's own.
	Parse func(text string) *nlp.Doc
	Link  func(*corpus.Document, *nlp.Doc) *link.Page
}

// Pages yields a short document as one page, and a long one as several. Each is valid until the next.
// parse is the document's, or nil.
func (r Reader) Pages(doc *corpus.Document, parse *nlp.Doc) iter.Seq[*link.Page] {
	return func(yield func(*link.Page) bool) {
		if len(doc.Text) <= r.Bytes {
			if parse == nil {
				parse = r.Parse(doc.Text)
			}
			yield(r.Link(doc, parse))
			return
		}
		runs := r.parsed(doc.Text)
		if parse != nil {
			runs = r.cut(parse.Sentences)
		}
		var opening, last []nlp.Sentence
		var names memory
		for own := range runs {
			context := slices.Concat(opening, names.recall(doc.Text, own), last)
			slices.SortFunc(context, func(a, b nlp.Sentence) int { return cmp.Compare(a.Start, b.Start) })
			context = slices.CompactFunc(context, func(a, b nlp.Sentence) bool { return a.Start == b.Start })
			sentences, part := slices.Concat(context, own), *doc
			part.Links = linksIn(doc.Links, sentences)
			page := r.Link(&part, &nlp.Doc{Text: doc.Text, Sentences: sentences})
			page.Context = int32(len(context))
			names.remember(page, sentences)
			if !yield(page) {
				return
			}
			opening, last = sentences[:min(len(sentences), openingSentences)], sentences[max(0, len(sentences)-lastSentences):]
		}
	}
}

// parsed yields the sentences of each piece of a text.
func (r Reader) parsed(text string) iter.Seq[[]nlp.Sentence] {
	return func(yield func([]nlp.Sentence) bool) {
		for start, end := 0, 0; start < len(text); start = end {
			end = min(start+r.Bytes, len(text))
			for end < len(text) && !utf8.RuneStart(text[end]) {
				end++
			}
			sentences := r.Parse(text[start:end]).Sentences
			if n := len(sentences) - 1; end < len(text) && n > 0 { // The last may be cut short, so it opens the next piece.
				sentences, end = sentences[:n], start+int(sentences[n].Start)
			}
			for i := range sentences {
				shift(&sentences[i], int32(start))
			}
			if len(sentences) > 0 && !yield(sentences) {
				return
			}
		}
	}
}

func shift(s *nlp.Sentence, by int32) {
	s.Start, s.End = s.Start+by, s.End+by
	for i := range s.Tokens {
		s.Tokens[i].Start += by
		s.Tokens[i].End += by
	}
}

// cut is parsed for a text that came with its parse.
func (r Reader) cut(sentences []nlp.Sentence) iter.Seq[[]nlp.Sentence] {
	return func(yield func([]nlp.Sentence) bool) {
		for rest := sentences; len(rest) > 0; {
			n := max(1, sort.Search(len(rest), func(i int) bool { return int(rest[i].End-rest[0].Start) > r.Bytes }))
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// linksIn returns the hyperlinks that start in some sentences.
func linksIn(links []corpus.Link, sentences []nlp.Sentence) (in []corpus.Link) {
	from := func(at int32) int {
		return sort.Search(len(links), func(i int) bool { return links[i].Start >= int(at) })
	}
	for _, s := range sentences {
		in = append(in, links[from(s.Start):max(from(s.Start), from(s.End))]...)
	}
	return in
}
