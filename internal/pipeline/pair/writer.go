// Package pair turns a linked page into pairs of referents and describes each pair
// as hashed features: the dependency path and the words around each support, what the
// page says of the two sides, and what the KB knows of the object.
//
// A stored model holds these hashes, so a template never changes its meaning: a new meaning gets a new template.
// Features are integers. They are spelled out only when a person asks to see them.
package pair

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// Writer describes the pairs of one page at a time. What it returns is valid until the next page.
type Writer struct {
	pipeline.Profile

	page      *link.Page
	clusters  *brown.Table
	wordPath  []brown.Path // Of each word; 0 until looked up.
	stems     []atom       // The same.
	path      mention.Path
	pairs     []Pair
	found     []Support
	sides     [][2][]uint32 // Each referent's features as a subject and as an object.
	kept      []uint32      // The memory of sides.
	places    []atom        // The first that the page names.
	out       []uint32
	nodes     []classify.Node
	supports  []classify.Support
	profiles  profiles
	related   *classPairs // This and standings are for terms.
	standings []standing
	names     map[uint32]string // Nil unless explaining.
}

// NewWriter returns a writer for the pages of one linker.
func NewWriter(l *link.Linker) *Writer {
	w := &Writer{Profile: l.Profile, clusters: brown.English(), profiles: profiles{view: l.View}}
	if w.Terms {
		w.related = relatedClasses(l.Terms())
	}
	return w
}

// Start starts a page whose pairs another writer found.
func (w *Writer) Start(p *link.Page) {
	w.page, w.kept = p, w.kept[:0]
	w.wordPath = slices.Grow(w.wordPath[:0], len(p.Words))[:len(p.Words)]
	w.sides = slices.Grow(w.sides[:0], len(p.Referents))[:len(p.Referents)]
	w.stems = slices.Grow(w.stems[:0], len(p.Words))[:len(p.Words)]
	clear(w.wordPath)
	clear(w.stems)
	clear(w.sides)
}

// atom is a part of a feature.
type atom = uint32

func (w *Writer) named(a atom, name string) atom {
	if w.names != nil {
		w.names[a] = name
	}
	return a
}

// join returns the atom for two in a row.
func (w *Writer) join(a, b atom) atom {
	h := classify.Join(a, b)
	if w.names != nil {
		w.names[h] = strings.TrimSpace(w.names[a] + " " + w.names[b])
	}
	return h
}

func (w *Writer) add(t template, a atom) {
	h := classify.Join(uint32(t), a)
	if w.names != nil {
		w.names[h] = templateNames[t] + ": " + w.names[a]
	}
	w.out = append(w.out, h)
}

func (w *Writer) add2(t template, a, b atom) { w.add(t, w.join(a, b)) }

// since returns the features added from position start on.
func (w *Writer) since(start int) []uint32 { return w.out[start:len(w.out):len(w.out)] }

// Small sets of atoms are numbered from these bases. A word's hash may equal one, but as rarely as it equals another word's.
const (
	nothing atom = iota << 16
	numbers
	types
	forms
	deps
	tags
	orders
	turns
	parties
	classes
)

func (w *Writer) number(n int) atom {
	if w.names != nil {
		w.names[numbers+atom(n)] = strconv.Itoa(n)
	}
	return numbers + atom(n)
}

var (
	typeNames  = [mention.Types]string{"PERSON", "ORGANISATION", "PLACE", "NAME", "DATE", "TERM", "AMOUNT"}
	formNames  = [...]string{"name", "pronoun", "description", "date", "term", "nested name", "title", "amount"}
	orderNames = [...]string{"X before Y", "Y before X", "Y inside X", "X in another sentence", "Y in another sentence"}
	turnNames  = [...]string{mention.Up: "→", mention.Top: "", mention.Down: "←"}
)

func (w *Writer) kind(r int32) atom {
	if w.Terms {
		return w.named(classes+atom(w.page.Referents[r].Class), w.page.ClassName(r))
	}
	t := w.page.Referents[r].Type
	return w.named(types+atom(t), typeNames[t])
}

func (w *Writer) form(f mention.Form) atom { return w.named(forms+atom(f), formNames[f]) }

func (w *Writer) dep(d nlp.Dep) atom { return w.named(deps+atom(d), d.String()) }

func (w *Writer) tag(word int32) atom {
	t := w.page.Words[word].Tag
	return w.named(tags+atom(t), t.String())
}

func (w *Writer) lemma(word int32) atom {
	if word == mention.None {
		return nothing
	}
	return w.named(w.page.Words[word].Root, w.page.Words[word].Lemma)
}

func (w *Writer) spelling(word int32) atom {
	if w.names != nil {
		w.names[w.page.Words[word].Lower] = strings.ToLower(w.page.Spelling(word))
	}
	return w.page.Words[word].Lower
}

// stem is the opening of a word, which "founder", "founding" and "co-founded" share.
func (w *Writer) stem(word int32) atom {
	lemma := w.page.Words[word].Lemma
	if w.names != nil {
		w.names[stemOf(lemma)] = strings.ToValidUTF8(opening(lemma), "") + "…"
	}
	if w.stems[word] == 0 {
		w.stems[word] = stemOf(lemma)
	}
	return w.stems[word]
}

func opening(word string) string {
	word = strings.TrimPrefix(word, lang.Joint)
	return word[:min(len(word), 5)]
}

func stemOf(word string) atom { return mention.HashLower(opening(word)) }

// general is a word's lemma, or its referent's type if it is part of a mention.
func (w *Writer) general(word int32) atom {
	switch t := &w.page.Words[word]; {
	case t.Mention != mention.None && w.page.Mentions[t.Mention].Form != mention.Pronoun:
		return w.kind(w.page.Mentions[t.Mention].Referent)
	case t.Tag == nlp.NUM:
		return w.tag(word)
	}
	return w.lemma(word)
}

// Word clusters are used at two depths of their tree.
const (
	coarse = 8
	fine   = 31
)

func (w *Writer) cluster(word int32, bits int) atom {
	const unknown = brown.Path(1) << 63
	if w.wordPath[word] == 0 {
		w.wordPath[word] = cmp.Or(w.clusters.Path(strings.ToLower(w.page.Spelling(word))), unknown)
	}
	a := atom(bits) * 0x9e3779b1
	if w.wordPath[word] != unknown {
		a ^= w.wordPath[word].Prefix(bits)
	}
	if w.names != nil {
		w.names[a] = "words like “" + w.page.Spelling(word) + "”"
	}
	return a
}

// scale returns about the base-2 logarithm of a count: 0, 1, 2, 3 for 3 or 4, 4 for 5 to 8, and so on.
func scale[T int | int32 | uint32](n T) int {
	s := int(min(n, 2))
	for limit := T(2); n > limit && s < 24; limit *= 2 {
		s++
	}
	return s
}
