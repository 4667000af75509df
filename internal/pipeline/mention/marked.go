package mention

import (
	"slices"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/nlp"
)

// Mark adds the mentions that a model found to a discourse that has only its words. spans are in order and do not overlap.
// Dates, amounts and pronouns are closed kinds, and are added by rule. Every other mention has a referent of its own until Join.
func (p *Discourse) Mark(spans []Span, classes []Class, extras Extras) {
	p.extras = extras
	for i := range p.Sentences {
		s := &p.Sentences[i]
		p.markModality(s)
		for at := s.Start; at < s.End; {
			for len(spans) > 0 && spans[0].End <= at {
				spans = spans[1:]
			}
			p.names = p.names[:0]
			if len(spans) > 0 && spans[0].Start <= at {
				p.names = append(p.names, nlp.Name{Start: at, End: spans[0].End})
			}
			end := p.addValue(at, s.End, p.names)
			switch w := &p.Words[at]; {
			case end > at:
			case w.Tag == nlp.PRON && p.is(at, lang.Pronoun) && w.Dep != nlp.Expl && (len(p.names) == 0 || spans[0].End == at+1):
				end = at + 1
				p.addMention(Run{at, end}, Pronoun, p.addReferent(p.pronounType(at), 0))
			case len(p.names) > 0:
				end = spans[0].End
				p.addMarked(Run{at, end}, classes[spans[0].Class])
			}
			at = max(end, at+1)
		}
	}
}

// addValue adds the date or amount that starts at word i, unless a longer name does, and returns its end; or i.
func (p *Discourse) addValue(i, limit int32, names []nlp.Name) int32 {
	d, end := p.readDate(i, limit)
	switch {
	case end == i && (p.extras.Amounts || p.extras.News):
		return p.addExtra(i, names)
	case end == i || len(names) > 0 && end < names[0].End:
		return i
	}
	p.addDate(Run{i, end}, d)
	return end
}

func (p *Discourse) pronounType(i int32) Type {
	if p.is(i, lang.Male|lang.Female) || p.is(i, lang.Speaker) && p.is(i, lang.Singular) {
		return Person
	}
	return Other
}

func (p *Discourse) addMarked(run Run, class Class) {
	form, key := class.Form, p.key(run)
	if key == 0 {
		return
	}
	for i := run.Start; form == Term && i < run.End; i++ {
		if p.titleRole(i) != 0 {
			form = Title
		}
	}
	r, known := p.byKey[key]
	if !known || !form.IsTerm() {
		r = p.addReferent(class.Type, 0)
		p.Referents[r].Key = key
	}
	if form.IsTerm() {
		p.byKey[key] = r
	}
	p.addMention(run, form, r)
}

// Refers reports whether a mention of this form stands for something that is named elsewhere.
func (f Form) Refers() bool { return f == Pronoun || f == Description }

// Shortens reports whether a name is a surname, a short form or an acronym of another.
func (p *Discourse) Shortens(short, full *Mention) bool {
	return p.abbreviates(p.core(short.Run()), p.Referents[short.Referent].Type, full.Referent)
}

// Core returns the key of a name without its article, honorific or legal form.
func (p *Discourse) Core(m *Mention) uint64 { return p.key(p.core(m.Run())) }

// Join merges the referents of marked mentions, and finds the page's topic.
// heads gives, for each mention, the one that stands for all that refer to the same thing.
func (p *Discourse) Join(heads []int32, title string) {
	apart, joined := slices.Clone(p.Referents), make([]int32, len(p.Referents))
	for r := range joined {
		joined[r] = None
	}
	was := make([]int32, len(p.Mentions))
	for i := range p.Mentions {
		was[i] = p.Mentions[i].Referent
	}
	p.Referents = p.Referents[:0]
	votes := make([][Types]float32, len(apart))
	for i := range p.Mentions {
		m, own, head := &p.Mentions[i], &apart[was[i]], was[heads[i]]
		if joined[head] == None {
			joined[head] = int32(len(p.Referents))
			p.Referents = append(p.Referents, *own)
			p.Referents[joined[head]].Count, p.Referents[joined[head]].Nouns = 0, nil
		}
		m.Referent = joined[head]
		ref := &p.Referents[m.Referent]
		ref.Count, ref.last = ref.Count+1, int32(i)
		if m.Form != Name {
			continue
		}
		if fullest := &p.Mentions[ref.Fullest]; fullest.Form != Name || m.End-m.Start > fullest.End-fullest.Start || p.Words[fullest.Head].Tag == nlp.ADJ && p.Words[m.Head].Tag != nlp.ADJ {
			ref.Fullest, ref.Key = int32(i), own.Key
		}
		vote := &votes[m.Referent]
		vote[own.Type] += float32(m.End - m.Start)
		if ref.Type == Concept || vote[own.Type] > vote[ref.Type] {
			ref.Type = own.Type
		}
	}
	p.findTopic(title)
	for i := range p.Sentences {
		p.findNouns(&p.Sentences[i])
	}
}

// findTopic takes the referent that the title names, or else that the text opens with.
func (p *Discourse) findTopic(title string) {
	titleKey := p.readTitle(title)
	if titleKey == 0 || len(p.Sentences) == 0 {
		return
	}
	for i := range p.Mentions {
		m := &p.Mentions[i]
		if m.Form == Name && (p.key(m.Run()) == titleKey || p.Core(m) == titleKey || i == 0 && p.sharesTitle(p.core(m.Run()))) {
			p.Topic = m.Referent
			return
		}
	}
	p.guessTopic(&p.Sentences[0], titleKey)
}

// WithPhrases adds a span of some class for each common noun, with the nouns and adjectives before it, that no span holds. spans are in order.
func (p *Discourse) WithPhrases(spans []Span, class uint8) []Span {
	taken := make([]bool, len(p.Words))
	for _, s := range spans {
		for i := s.Start; i < s.End; i++ {
			taken[i] = true
		}
	}
	for end := int32(len(p.Words)); end > 0; end-- {
		if w := &p.Words[end-1]; taken[end-1] || w.Tag != nlp.NOUN && w.Tag != nlp.PROPN {
			continue
		}
		start := end - 1
		for start > 0 && !taken[start-1] && p.Words[start-1].Head >= start && p.Words[start-1].Head < end && (p.Words[start-1].Dep == nlp.Compound || p.Words[start-1].Dep == nlp.Amod) {
			start--
		}
		spans, end = append(spans, Span{Run: Run{start, end}, Class: class, Probability: 1}), start+1
	}
	slices.SortFunc(spans, func(a, b Span) int { return int(a.Start - b.Start) })
	return spans
}

// Spelling is how the words of two names stand to each other.
type Spelling uint8

// The ways.
const (
	Unlike Spelling = iota
	Alike           // One may be a shorter form of the other.
	Rivals          // They share a word, and each has one that the other lacks: "Tarn Foods" and "Tarn Holdings".
)

// Compare says how two names are spelled. People who share a surname are Alike, as a first name has many forms.
func (p *Discourse) Compare(a, b *Mention) Spelling {
	const stem = 4 // "Ital" of Italy and Italian.
	x, y := p.core(a.Run()), p.core(b.Run())
	matches := func(from, in Run) (n int32) {
		for i := from.Start; i < from.End; i++ {
			word := p.Spelling(i)
			if p.Words[i].Key == 0 || slices.ContainsFunc(p.Words[in.Start:in.End], func(w Word) bool {
				other := p.Text[w.Start:w.End]
				return w.Key == p.Words[i].Key || (w.Tag == nlp.ADJ || p.Words[i].Tag == nlp.ADJ || w.Root != w.Lower) && min(len(word), len(other)) >= stem && word[:stem-1] == other[:stem-1]
			}) {
				n++
			}
		}
		return n
	}
	people := p.Referents[a.Referent].Type == Person && p.Referents[b.Referent].Type == Person
	shared := matches(x, y)
	switch {
	case shared == x.End-x.Start, matches(y, x) == y.End-y.Start, people && p.Words[x.End-1].Key == p.Words[y.End-1].Key:
		return Alike
	case x.End-x.Start == 1 && shortens(p.Written(x), p.Written(b.Run())), y.End-y.Start == 1 && shortens(p.Written(y), p.Written(a.Run())):
		return Alike
	case shared > 0:
		return Rivals
	}
	return Unlike
}
