package mention

import (
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/nlp"
)

// Class is one of the user's own types of entity.
type Class struct {
	Name string // Empty where the labels give none.
	Type Type   // The nearest of the built-in types.
	Form Form   `json:",omitempty"` // Of its mentions.
}

// MaxClasses is the most that a model tells apart.
const MaxClasses = 31

// Span is a mention that was learned, or looked up, and not found by the rules for names.
type Span struct {
	Run
	Class       uint8   // In the model's table.
	Key         uint64  // Spans with the same key share a referent.
	Probability float32 // That it is a mention.
}

// FindSpans is Find for a model that has learned its mentions. find is given a discourse that has only its words,
// their vectors and its sentences. It returns spans in order that do not overlap, and each becomes the mention of its index.
func (f *Finder) FindSpans(doc *nlp.Doc, vectors simd.Matrix, classes []Class, find func(*Discourse) []Span) *Discourse {
	p := f.Words(doc, vectors)
	p.AddSpans(find(p), classes)
	return p
}

// AddSpans adds the mentions of a user's own entities to a discourse that has only its words. A span with no key stands alone.
func (p *Discourse) AddSpans(spans []Span, classes []Class) {
	p.Classes = classes
	for i := range p.Sentences {
		p.markModality(&p.Sentences[i])
	}
	for _, s := range spans {
		p.addSpan(s)
	}
}

// Words returns a discourse with no mentions. It is valid until the next call.
func (f *Finder) Words(doc *nlp.Doc, vectors simd.Matrix) *Discourse {
	f.found.load(doc)
	f.found.Vectors = vectors
	return &f.found
}

func (p *Discourse) addSpan(s Span) {
	m := int32(len(p.Mentions))
	day, end := p.readDate(s.Start, s.End)
	if end == s.End {
		p.addDate(s.Run, day)
	} else {
		r, known := p.byKey[s.Key]
		if !known {
			r = p.addReferent(p.Classes[s.Class].Type, s.Key)
		}
		p.addMention(s.Run, Name, r)
	}
	referent := &p.Referents[p.Mentions[m].Referent]
	if s.Probability > referent.Probability {
		referent.Class, referent.Probability = s.Class, s.Probability
	}
	if len(p.Written(s.Run)) > len(p.Written(p.Mentions[referent.Fullest].Run())) {
		referent.Fullest = m
	}
}

// Run returns the words of a mention.
func (m *Mention) Run() Run { return Run{m.Start, m.End} }

// Written returns a run as the text has it.
func (p *Discourse) Written(run Run) string {
	return p.Text[p.Words[run.Start].Start:p.Words[run.End-1].End]
}

// ClassName returns the user's own type of a referent, or "".
func (p *Discourse) ClassName(r int32) string {
	if p.Classes == nil {
		return ""
	}
	return p.Classes[p.Referents[r].Class].Name
}

// NameTypes returns, for each word, the type of the parser's name that holds it, or Concept.
func (p *Discourse) NameTypes() []Type {
	kinds := make([]Type, len(p.Words))
	for i := range kinds {
		kinds[i] = Concept
	}
	for i, s := range p.parse.Sentences {
		for _, name := range s.Names {
			for word := name.Start; word < name.End; word++ {
				kinds[p.Sentences[i].Start+word] = Type(name.Kind)
			}
		}
	}
	return kinds
}
