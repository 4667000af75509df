// Package mention finds what a parsed document talks about. It marks names, dates,
// pronouns and phrases such as "the film", groups them by the thing that they refer
// to, and says which clauses the text asserts. It knows no KB: a Gazetteer tells it
// which names are known.
package mention

import (
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/amount"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/ml/simd"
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
	Quantity
	Types // The number of types.
)

var publicTypes = [Types]fact.Type{fact.Person, fact.Organisation, fact.Place, fact.Other, fact.Date, fact.Other, fact.Quantity}

// Public returns the type as a fact gives it.
func (t Type) Public() fact.Type { return publicTypes[t] }

// IsNamed reports whether things of this type have names.
func (t Type) IsNamed() bool { return t < Date }

// IsValue reports whether things of this type are their own ids.
func (t Type) IsValue() bool { return t == Date || t == Quantity }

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
	Title            // "finance director", "singer"
	Figure           // "$17.6 billion"
)

// IsTerm reports whether only a gazetteer or a word list knows such words to be a mention.
func (f Form) IsTerm() bool { return f == Term || f == Nested || f == Title }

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
	Amount      amount.Amount
	Approximate bool
	Office      bool    // A Title that is no trade.
	Class       uint8   // Among the discourse's Classes, if it has any.
	Probability float32 // That of its surest Span.
	Nouns       []int32 // The words that say what it is: "film" in "Alien is a film".

	last     int32 // The latest mention.
	salience float32
	gender   lang.Role
}

// Sentence is a run of words [Start, End) and their mentions.
type Sentence struct {
	Start, End int32
	Bytes      nlp.Span
	Mentions   []int32

	respective bool // It pairs the items of its lists in order.
}

// Discourse is a document as words, mentions and referents. All indexes count from its start.
type Discourse struct {
	Text      string
	Words     []Word
	Sentences []Sentence
	Mentions  []Mention
	Referents []Referent
	// Topic is the referent that the page is about, or None. It has at least one mention.
	Topic int32
	// Only a model that has learned its mentions has classes, and a vector for each word.
	Classes []Class
	Vectors simd.Matrix

	extras     Extras
	quoted     bool // The word being resolved lies within quotes.
	parse      *nlp.Doc
	title      []uint64 // The key of each word of the title.
	titleRoles []lang.Role
	byKey      map[uint64]int32
	names      []nlp.Name
	tokens     []nlp.Span
}

func (p *Discourse) addReferent(kind Type, key uint64) int32 {
	r := int32(len(p.Referents))
	p.Referents = extend(p.Referents)
	p.Referents[r] = Referent{Type: kind, Key: key, Alias: None, Fullest: int32(len(p.Mentions)), Nouns: p.Referents[r].Nouns[:0]}
	if key != 0 {
		p.byKey[key] = r
	}
	return r
}

func (p *Discourse) addMention(run Run, form Form, r int32) {
	m := int32(len(p.Mentions))
	p.Mentions = append(p.Mentions, Mention{run.Start, run.End, p.head(run), r, form})
	s := &p.Sentences[p.Words[run.Start].Sentence]
	s.Mentions = append(s.Mentions, m)
	p.Referents[r].Count++
	p.Referents[r].last = m
	if !form.IsTerm() {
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
func (p *Discourse) head(run Run) int32 {
	best := run.Start
	for i := run.Start + 1; i < run.End; i++ {
		if w := &p.Words[i]; w.Tag != nlp.PUNCT && (w.Depth < p.Words[best].Depth || p.Words[best].Tag == nlp.PUNCT) {
			best = i
		}
	}
	return best
}

// Bytes returns where a mention stands in the text.
func (p *Discourse) Bytes(m *Mention) nlp.Span {
	return nlp.Span{Start: p.Words[m.Start].Start, End: p.Words[m.End-1].End}
}

// Spelling returns a word as it is written.
func (p *Discourse) Spelling(word int32) string { return p.Text[p.Words[word].Start:p.Words[word].End] }

// Label returns a referent's fullest name, with each run of white space as one space.
func (p *Discourse) Label(r int32) string {
	span := p.Bytes(&p.Mentions[p.Referents[r].Fullest])
	return strings.Join(strings.Fields(p.Text[span.Start:span.End]), " ")
}

// Form returns the form of a referent's fullest mention.
func (p *Discourse) Form(r int32) Form { return p.Mentions[p.Referents[r].Fullest].Form }

// SharedKey returns a key under which other documents name the same referent,
// or 0 when its name, a pronoun or a bare surname, means nothing outside this one.
func (p *Discourse) SharedKey(r int32) uint64 {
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
func (p *Discourse) AliasKey(r int32) uint64 {
	if m := p.Referents[r].Alias; m != None {
		return p.key(Run{p.Mentions[m].Start, p.Mentions[m].End})
	}
	return 0
}

// SentenceKey identifies the sentence of a mention by its words, whatever its spacing, case and punctuation.
func (p *Discourse) SentenceKey(m *Mention) (key uint64) {
	s := &p.Sentences[p.Words[m.Head].Sentence]
	for i := s.Start; i < s.End; i++ {
		if word := p.Words[i].Key; word != 0 {
			key = (key<<7|key>>57)*0x9e3779b97f4a7c15 + word
		}
	}
	return key
}

// InList reports whether a mention is an item of a list that "and" or "or" closes.
func (p *Discourse) InList(m *Mention) bool {
	for i := m.End; i < p.Sentences[p.Words[m.Head].Sentence].End; i++ {
		if p.Words[i].Dep == nlp.Conj && p.Words[i].Head == m.Head {
			return true
		}
	}
	return p.Words[m.Head].Dep == nlp.Conj
}
