package link

import (
	"cmp"
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/ml/crf"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// Terms is what a model has learned of the user's own entities. Its fields' names are part of the model's format.
type Terms struct {
	Classes []mention.Class // The first has no name, if any has none.
	// Signatures lists, for the id of each property, the classes of subject and object that it joins.
	Signatures map[string][][2]uint8
	IDs        map[uint64]string // The entity that a LooseKey was seen to name.
	// FromKB says that the head learned from the KB's names, so that those are mentions whatever it says.
	FromKB bool
	Head   *crf.Tagger `json:"-"` // Nil until it is trained, and in a neural model.
}

// Valid reports whether the parts fit one another.
func (t *Terms) Valid() bool {
	return len(t.Classes) > 0 && len(t.Classes) <= mention.MaxClasses && (t.Head == nil || t.Head.Tags() == mention.Tags(len(t.Classes))) &&
		!slices.ContainsFunc(t.Classes, func(c mention.Class) bool { return c.Type >= mention.Types || c.Type == mention.Date })
}

// Joins reports whether a property can lead from one class to another.
func (t *Terms) Joins(property string, subject, object uint8) bool {
	signatures, known := t.Signatures[property] // A schema's relation has none.
	return !known || slices.Contains(signatures, [2]uint8{subject, object})
}

// Terms returns the model's terms, or nil if it reads names.
func (l *Linker) Terms() *Terms { return l.lexicon.Terms }

// WithTerms returns a linker like l that has other terms.
func (l *Linker) WithTerms(terms *Terms) *Linker {
	other := *l
	other.lexicon = &Lexicon{Terms: terms}
	return &other
}

// Term is a span with its entity, or kb.None.
type Term struct {
	mention.Span
	Entity kb.Entity
}

// Spans returns the spans of some terms.
func Spans(terms []Term) []mention.Span {
	spans := make([]mention.Span, len(terms))
	for i, t := range terms {
		spans[i] = t.Span
	}
	return spans
}

// Vectors returns the encoder's vector for each token.
func (r *Reader) Vectors(parse *nlp.Doc) simd.Matrix {
	if r.encoder == nil {
		r.encoder = r.Encoder.NewReader()
	}
	return r.encoder.Encode(parse)
}

// ReadTerms is Read for a model of terms, with the vectors and the terms that the caller gives.
func (r *Reader) ReadTerms(doc *corpus.Document, parse *nlp.Doc, vectors simd.Matrix, find func(*mention.Discourse) []Term) *Page {
	p := &r.page
	var terms []Term
	p.Doc, p.Entity, p.Context = doc, kb.None, 0
	p.Discourse = r.mentions.FindSpans(parse, vectors, r.Terms().Classes, func(words *mention.Discourse) []mention.Span {
		terms = find(words)
		return Spans(terms)
	})
	p.links, p.candidates = p.links[:0], p.candidates[:0]
	for _, referent := range p.Referents {
		first := int32(len(p.candidates))
		if e := terms[referent.Fullest].Entity; e != kb.None && referent.Type != mention.Date {
			p.candidates = append(p.candidates, Candidate{Entity: e, Probability: 1})
		}
		p.links = append(p.links, referentLink{first: first, end: int32(len(p.candidates))})
	}
	return p
}

// FindTerms finds the mentions among a discourse's words, and says which are the same and what they are in the KB.
func (r *Reader) FindTerms(p *mention.Discourse) []Term {
	listed := Spans(r.Listed(p))
	if r.Terms().FromKB {
		return r.Identify(p, listed, p.Tag(r.Terms().Head, &r.lattice, nil))
	}
	return r.Identify(p, p.Tag(r.Terms().Head, &r.lattice, listed))
}

// Identify turns lists of spans into terms in order. Where spans overlap, the earlier list wins.
// A short form that the text defines means what its long form does, and a term that is found once is found wherever it recurs.
func (l *Linker) Identify(p *mention.Discourse, lists ...[]mention.Span) []Term {
	c := cover{at: make([]int32, len(p.Words))}
	for _, s := range slices.Concat(lists...) {
		c.add(l.identify(p, s))
	}
	meanings := map[string]Term{}
	for _, t := range c.terms {
		if t.Probability > max(meanings[p.Written(t.Run)].Probability, 0.5) {
			meanings[p.Written(t.Run)] = t
		}
	}
	for _, a := range p.Abbreviations() {
		long, short := c.over(a.Long.End-1), c.over(a.Short.Start)
		switch {
		case long != nil && (long.Entity != kb.None || short == nil || short.Entity == kb.None):
			meanings[p.Written(a.Short)] = *long
		case short != nil && short.Run == a.Short:
			meanings[p.Written(a.Short)], meanings[p.Written(a.Long)] = *short, *short
		}
	}
	for _, t := range c.terms {
		if other := c.aside(p, t); other != nil && l.Terms().Classes[t.Class].Type != mention.Place { // "Paris (Texas)" is two places.
			meanings[p.Written(other.Run)] = t
		}
	}
	for start := range int32(len(p.Words)) {
		for end := min(start+maxNameWords, p.Sentences[p.Words[start].Sentence].End); end > start; end-- {
			run := mention.Run{Start: start, End: end}
			t, known := meanings[p.Written(run)]
			t.Run = run
			if old := c.over(start); known && old != nil && old.Run == run {
				*old = t
			} else if known {
				c.add(t)
			}
		}
	}
	slices.SortFunc(c.terms, func(a, b Term) int { return cmp.Compare(a.Start, b.Start) })
	return c.terms
}

// identify gives a span its key, and its entity if the KB has one of the same class.
func (l *Linker) identify(p *mention.Discourse, s mention.Span) Term {
	t := Term{s, kb.None}
	// A term that the KB lacks may be a kind of one that it has, which its last words name.
	for start := s.Start; start < s.End && t.Entity == kb.None && (start == s.Start || l.Terms().Classes[s.Class].Type == mention.Concept); start++ {
		t.Entity = l.entityNamed(p.Written(mention.Run{Start: start, End: s.End}))
	}
	if t.Entity != kb.None {
		if class, ok := l.classOf(t.Entity); !ok || class == s.Class {
			t.Key = kb.NameKey(l.View.KB.ID(t.Entity))
			return t
		}
	}
	t.Key, t.Entity = LooseKey(p.Written(s.Run)), kb.None
	if id, ok := l.Terms().IDs[t.Key]; ok {
		t.Key = ^kb.NameKey(id) // Unlike that of any linked term.
	}
	return t
}

// cover is terms that do not overlap.
type cover struct {
	terms []Term
	at    []int32 // For each word, one more than the index of its term.
}

func (c *cover) add(t Term) {
	words := c.at[t.Start:t.End]
	if slices.Max(words) > 0 {
		return
	}
	c.terms = append(c.terms, t)
	for i := range words {
		words[i] = int32(len(c.terms))
	}
}

// over returns the term that holds a word, or nil. It is valid until the next add.
func (c *cover) over(word int32) *Term {
	if c.at[word] == 0 {
		return nil
	}
	return &c.terms[c.at[word]-1]
}

// aside returns the term of the same class that stands alone in brackets after t, as another name for it does; or nil.
func (c *cover) aside(p *mention.Discourse, t Term) *Term {
	if int(t.End)+2 >= len(p.Words) || p.Spelling(t.End) != "(" {
		return nil
	}
	other := c.over(t.End + 1)
	if other == nil || other.Class != t.Class || other.Entity != kb.None || int(other.End) == len(p.Words) || p.Spelling(other.End) != ")" {
		return nil
	}
	return other
}
