package finetune

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/nlp"
)

// Text is a text with its labels. Spans count bytes.
type Text struct {
	Text, Date string
	Entities   []Entity
	Facts      []Fact
	Checked    []int32 // The properties of which every fact is labelled,
	Doubt      float32 // or all but so many of them.
	Marks      Marks
	Phrases    bool // Its other common nouns are mentions too, as they are for a model with that Profile.
}

// Marks says what a text's Entities are complete for.
type Marks struct {
	Names    bool
	Others   bool // Terms and descriptions.
	Sameness bool // Mentions of different Entities refer to different things.
}

// Entity is one thing that a text mentions.
type Entity struct {
	Class      uint8
	Spans      []nlp.Span
	References []nlp.Span // Pronouns and descriptions.
	Guesses    []nlp.Span // The same, where only a rule or a model says so.
}

// Fact is a verdict on a property between two sides. Any one span of a side stands for it.
type Fact struct {
	Property        int32
	Subject, Object []nlp.Span
	False           bool
}

// Same is the property of two mentions that refer to one thing.
const Same = neural.Same - 1

func touches(spans []nlp.Span, at nlp.Span) bool {
	return slices.ContainsFunc(spans, func(s nlp.Span) bool { return s.Start < at.End && at.Start < s.End })
}

func (e *Entity) touches(at nlp.Span) bool {
	return touches(e.Spans, at) || touches(e.References, at) || touches(e.Guesses, at)
}

func (t *Text) entityAt(at nlp.Span) int {
	return slices.IndexFunc(t.Entities, func(e Entity) bool { return e.touches(at) })
}

// Fill adds what the labellers did not mark from another reading of the text, p, with the NameClasses.
// The sides of the facts keep their spans. trusted makes labels of the additions, and not just rivals for the labelled pairs.
func (t *Text) Fill(p *mention.Discourse, trusted bool) {
	marked := t.Marks.Names
	if !marked {
		t.AddSides(p, uint8(mention.Other))
	}
	entities := map[int32]int{}
	for i := range p.Mentions {
		m := &p.Mentions[i]
		_, known := entities[m.Referent]
		if e := t.entityAt(p.Bytes(m)); e >= 0 && !known && !m.Form.IsTerm() {
			entities[m.Referent] = e
		}
	}
	for i := range p.Mentions {
		m := &p.Mentions[i]
		at, kind := p.Bytes(m), p.Referents[m.Referent].Type
		e, known := entities[m.Referent]
		switch {
		case t.entityAt(at) >= 0, kind.IsValue(), m.Form.IsTerm() && !trusted, marked && (m.Form == mention.Name || !known):
			continue
		case !known:
			e, entities[m.Referent], t.Entities = len(t.Entities), len(t.Entities), append(t.Entities, Entity{Class: classOf(p, m)})
		}
		last := &p.Words[m.End-1]
		switch entity := &t.Entities[e]; {
		case !m.Form.Refers():
			entity.Spans = append(entity.Spans, at)
		case trusted:
			entity.References = append(entity.References, nlp.Span{Start: last.Start, End: last.End})
		default:
			entity.Guesses = append(entity.Guesses, nlp.Span{Start: last.Start, End: last.End})
		}
	}
	if trusted {
		t.Marks = Marks{true, true, true}
	}
}

// AddSides makes an entity of each side of a fact that is none yet. p, which may be nil, is another reading
// of the text. It gives each a class in place of the usual one, and tells which are dates or amounts, which need no marking.
func (t *Text) AddSides(p *mention.Discourse, usual uint8) {
	for _, f := range t.Facts {
		for _, side := range [...][]nlp.Span{f.Subject, f.Object} {
			class, form := kindAt(p, side[0], usual)
			switch {
			case slices.ContainsFunc(side, func(s nlp.Span) bool { return t.entityAt(s) >= 0 }), form == mention.Time, form == mention.Figure:
			case form.Refers() && len(side) == 1:
				t.Entities = append(t.Entities, Entity{Class: class, References: side})
			default:
				t.Entities = append(t.Entities, Entity{Class: class, Spans: side})
			}
		}
	}
}

func kindAt(p *mention.Discourse, at nlp.Span, usual uint8) (uint8, mention.Form) {
	for i := 0; p != nil && i < len(p.Mentions); i++ {
		if m := &p.Mentions[i]; touches([]nlp.Span{at}, p.Bytes(m)) {
			return classOf(p, m), m.Form
		}
	}
	return usual, mention.Name
}

func classOf(p *mention.Discourse, m *mention.Mention) uint8 {
	switch referent := &p.Referents[m.Referent]; {
	case p.Classes != nil:
		return referent.Class
	case m.Form.IsTerm():
		return neural.TermClass
	default:
		return uint8(min(referent.Type, mention.Other))
	}
}

// RunAt returns the words that some bytes touch, as far as they lie in one sentence.
func RunAt(p *mention.Discourse, s nlp.Span) (mention.Run, bool) {
	start := int32(sort.Search(len(p.Words), func(i int) bool { return p.Words[i].End > s.Start }))
	end := int32(sort.Search(len(p.Words), func(i int) bool { return p.Words[i].Start >= s.End }))
	if start >= end {
		return mention.Run{}, false
	}
	return mention.Run{Start: start, End: min(end, p.Sentences[p.Words[start].Sentence].End)}, true
}

// Spans returns the labelled mentions as runs of p's words. Of those that overlap it keeps the first and longest.
func Spans(p *mention.Discourse, entities []Entity) []mention.Span {
	var all, kept []mention.Span
	add := func(spans []nlp.Span, class uint8) {
		for _, s := range spans {
			if run, ok := RunAt(p, s); ok {
				all = append(all, mention.Span{Run: run, Class: class, Probability: 1})
			}
		}
	}
	for _, e := range entities {
		add(e.Spans, e.Class)
		add(slices.Concat(e.References, e.Guesses), neural.DescriptionClass)
	}
	slices.SortStableFunc(all, func(a, b mention.Span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	for _, s := range all {
		if len(kept) == 0 || kept[len(kept)-1].End <= s.Start {
			kept = append(kept, s)
		}
	}
	return kept
}

// Report counts what some sources hold.
func Report(sources []Source) (r score.Report) {
	for _, s := range sources {
		for _, t := range s.Texts {
			r.Pages, r.Words, r.Labels = r.Pages+1, r.Words+len(strings.Fields(t.Text)), r.Labels+len(t.Facts)
		}
	}
	return r
}
