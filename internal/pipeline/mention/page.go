// Package mention finds what a parsed document talks about. It marks names, dates,
// pronouns and phrases such as "the film", groups them by the thing that they refer
// to, and says which clauses the text asserts. It knows no KB: package link adds that.
//
// A Page is reused from document to document, so reading one allocates almost nothing.
package mention

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/nlp"
)

// None is the index of nothing.
const None = -1

// Type is the kind of a referent.
type Type uint8

// The first four types are those of nlp.NameKind.
const (
	Person Type = iota
	Organisation
	Place
	Other
	Date
	Concept // What a common noun names: "singer", "film".
	Types   // The number of types.
)

var publicTypes = [Types]fact.Type{fact.Person, fact.Organisation, fact.Place, fact.Other, fact.Date, fact.Other}

// Public returns the type as a fact gives it.
func (t Type) Public() fact.Type { return publicTypes[t] }

// Form is the way in which a mention refers.
type Form uint8

// The forms of a mention.
const (
	Name        Form = iota
	Pronoun          // "she", "its"
	Description      // "the film"
	Time             // "17 January 1967"
	Term             // Common words that a KB has an entity for.
	Nested           // A name that overlaps another: "Texas" in "University of Texas".
)

// Mention is a run of words [Start, End) of one sentence.
type Mention struct {
	Start, End, Head int32
	Referent         int32
	Form             Form
}

// Referent is one thing that a page mentions.
type Referent struct {
	Type        Type
	Fullest     int32  // The mention that names it best.
	Key         uint64 // The name key of that mention.
	Alias       int32  // A mention that the text gives as another name for it, or None.
	Count       int32  // The number of its mentions.
	Date        date.Date
	Approximate bool
	Nouns       []int32 // The words that say what it is: "film" in "Alien is a film".

	last     int32 // The latest mention.
	salience float32
	gender   role
}

// Sentence is a run of words [Start, End) and their mentions.
type Sentence struct {
	Start, End int32
	Bytes      nlp.Span
	Mentions   []int32

	respective bool // It pairs the items of its lists in order.
}

// Page is a document as words, mentions and referents. All indexes count from the start of the page.
type Page struct {
	Text      string
	Words     []Word
	Sentences []Sentence
	Mentions  []Mention
	Referents []Referent
	// Topic is the referent that the page is about, or None. It has at least one mention.
	Topic int32

	parse  *nlp.Doc
	title  []uint64 // The key of each word of the title.
	byKey  map[uint64]int32
	names  []nlp.Name
	tokens []nlp.Span
}

// Reset loads the words of a document. Find then finds its mentions.
func (p *Page) Reset(doc *nlp.Doc) {
	p.Text, p.parse, p.Topic = doc.Text, doc, None
	p.Words, p.Sentences, p.Mentions, p.Referents = p.Words[:0], p.Sentences[:0], p.Mentions[:0], p.Referents[:0]
	if p.byKey == nil || len(p.byKey) > 512 { // Clearing a map costs as much as its largest size.
		p.byKey = map[uint64]int32{}
	}
	clear(p.byKey)
	words := 0
	for i := range doc.Sentences {
		words += len(doc.Sentences[i].Tokens)
	}
	p.Words = slices.Grow(p.Words, words)
	for i := range doc.Sentences {
		p.addSentence(&doc.Sentences[i])
	}
}

// Run is a run of words [Start, End) of one sentence.
type Run struct{ Start, End int32 }

// Find marks the mentions and resolves them. title may be empty. whole lists, in order,
// runs that are known to be one name, such as hyperlinks; they overrule the parser's names.
func (p *Page) Find(title string, whole []Run) {
	titleKey := p.readTitle(title)
	for i := range p.Sentences {
		s := &p.Sentences[i]
		n := 0
		for n < len(whole) && whole[n].Start < s.End {
			n++
		}
		p.markMoods(s)
		p.resolve(int32(i), p.findNames(int32(i), titleKey, whole[:n]), titleKey)
		whole = whole[n:]
	}
	if title == "" && p.Topic != None && len(p.Referents[p.Topic].Nouns) == 0 && p.Referents[p.Topic].Count < 3 {
		p.Topic = None // The text only happens to open with this name.
	}
}

// AddTerm adds a mention that only a KB knows to be one. Terms with the same key share a referent.
func (p *Page) AddTerm(run Run, key uint64, form Form) int32 {
	r, ok := p.byKey[key]
	if !ok {
		kind := Concept
		if form == Nested {
			kind = Other
		}
		r = p.addReferent(kind, key)
	}
	p.addMention(run, form, r)
	return r
}

func (p *Page) addReferent(kind Type, key uint64) int32 {
	r := int32(len(p.Referents))
	p.Referents = extend(p.Referents)
	p.Referents[r] = Referent{Type: kind, Key: key, Alias: None, Fullest: int32(len(p.Mentions)), Nouns: p.Referents[r].Nouns[:0]}
	if key != 0 {
		p.byKey[key] = r
	}
	return r
}

func (p *Page) addMention(run Run, form Form, r int32) {
	m := int32(len(p.Mentions))
	p.Mentions = append(p.Mentions, Mention{run.Start, run.End, p.head(run), r, form})
	s := &p.Sentences[p.Words[run.Start].Sentence]
	s.Mentions = append(s.Mentions, m)
	p.Referents[r].Count++
	p.Referents[r].last = m
	if form < Term {
		for i := run.Start; i < run.End; i++ {
			p.Words[i].Mention = m
		}
	}
}

// extend adds an element and keeps what it held before, so that its slices can be reused.
func extend[T any](s []T) []T {
	if len(s) < cap(s) {
		return s[:len(s)+1]
	}
	var zero T
	return append(s, zero)
}

// head returns the word of a run that is nearest the root.
func (p *Page) head(run Run) int32 {
	best := run.Start
	for i := run.Start + 1; i < run.End; i++ {
		if w := &p.Words[i]; w.Tag != nlp.PUNCT && (w.Depth < p.Words[best].Depth || p.Words[best].Tag == nlp.PUNCT) {
			best = i
		}
	}
	return best
}

// Bytes returns where a mention stands in the text.
func (p *Page) Bytes(m *Mention) nlp.Span {
	return nlp.Span{Start: p.Words[m.Start].Start, End: p.Words[m.End-1].End}
}

// Spelling returns a word as it is written.
func (p *Page) Spelling(word int32) string { return p.Text[p.Words[word].Start:p.Words[word].End] }

// Label returns a referent's fullest name, with each run of white space as one space.
func (p *Page) Label(r int32) string {
	span := p.Bytes(&p.Mentions[p.Referents[r].Fullest])
	return strings.Join(strings.Fields(p.Text[span.Start:span.End]), " ")
}

// Form returns the form of a referent's fullest mention.
func (p *Page) Form(r int32) Form { return p.Mentions[p.Referents[r].Fullest].Form }

// SharedKey returns a key under which other documents name the same referent,
// or 0 when its name, a pronoun or a bare surname, means nothing outside this one.
func (p *Page) SharedKey(r int32) uint64 {
	ref := &p.Referents[r]
	m := &p.Mentions[ref.Fullest]
	if m.Form == Pronoun || m.Form == Description || ref.Type == Person && m.End-m.Start == 1 {
		return 0
	}
	if m.Form != Name {
		return ref.Key
	}
	return p.key(p.core(Run{m.Start, m.End}))
}

// AliasKey returns the key of a referent's Alias, or 0.
func (p *Page) AliasKey(r int32) uint64 {
	if m := p.Referents[r].Alias; m != None {
		return p.key(Run{p.Mentions[m].Start, p.Mentions[m].End})
	}
	return 0
}

// SentenceKey identifies the sentence of a mention by its words, whatever its spacing, case and punctuation.
func (p *Page) SentenceKey(m *Mention) (key uint64) {
	s := &p.Sentences[p.Words[m.Head].Sentence]
	for i := s.Start; i < s.End; i++ {
		if word := p.Words[i].Key; word != 0 {
			key = (key<<7|key>>57)*0x9e3779b97f4a7c15 + word
		}
	}
	return key
}

// InList reports whether a mention is an item of a list that "and" or "or" closes.
func (p *Page) InList(m *Mention) bool {
	for i := m.End; i < p.Sentences[p.Words[m.Head].Sentence].End; i++ {
		if p.Words[i].Dep == nlp.Conj && p.Words[i].Head == m.Head {
			return true
		}
	}
	return p.Words[m.Head].Dep == nlp.Conj
}
