package pair

import (
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// The templates of a reading. They are never spelled out.
const (
	nameAndEntity template = 1000 + iota
	labelFit
	unsaidWord
	sideEntity
	sideClass
	sideLink
	sideEdges
	sideHead
	sideShape
	insideLonger
	antecedent
	sentenceWord
	sentenceSize
	propertyNamed
	bothClasses
	kindAndName
	calledAndClass
)

const (
	calledWithin     = 3 // Words on each side of a name.
	maxLabelWords    = 8
	maxSentenceWords = 40 // Around the object, of which each is a feature.
)

// Reader describes what bears on whether one sentence states a fact: the path, the words, and how well each side fits its entity.
// Nothing in it comes from the page's other sentences but who its sides are.
type Reader struct {
	w       *Writer
	support *Support // The last one described, whose features open out.
	text    int
	stems   []atom // Of the words of its sentence.
	labels  map[kb.Entity][]atom
}

// NewReader returns a reader for the pages of one linker.
func NewReader(l *link.Linker) *Reader {
	w := NewWriter(l)
	w.Profile = pipeline.Profile{Portable: true} // For its further features of the words.
	return &Reader{w: w, labels: map[kb.Entity][]atom{}}
}

// Start starts a page.
func (r *Reader) Start(p *link.Page) {
	r.w.Start(p)
	r.support = nil
}

// Stems returns the stems of a property's label, for Features.
func Stems(label string) (stems []uint32) {
	for word := range strings.FieldsFuncSeq(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if hash := mention.HashLower(word); lang.RoleOf(hash)&(lang.Of|lang.In|lang.Goal|lang.Or|lang.And|lang.Definite) == 0 && len(stems) < maxLabelWords {
			stems = append(stems, stemOf(word))
		}
	}
	return stems
}

// Features describes a support, given the entities that its sides are taken for, either of which may be nil,
// and the stems of the property's label. The result is valid until the next call.
func (r *Reader) Features(s *Support, subject, object *link.Candidate, property []uint32) []uint32 {
	w, p := r.w, r.w.page
	if r.support != s {
		r.addText(s)
	}
	w.out = w.out[:r.text]
	w.add2(bothClasses, r.addLink(&p.Mentions[s.Subject], subject, 0), r.addLink(&p.Mentions[s.Object], object, 1))
	w.add(propertyNamed, r.named(property))
	return w.out
}

func (r *Reader) addText(s *Support) {
	w, p := r.w, r.w.page
	w.out = w.out[:0]
	w.support(s)
	a, b := &p.Mentions[s.Subject], &p.Mentions[s.Object]
	sentence := &p.Sentences[p.Words[b.Head].Sentence]
	r.stems = r.stems[:0]
	for i := sentence.Start; i < sentence.End; i++ {
		r.stems = append(r.stems, w.stem(i))
		t := &p.Words[i]
		if apart := max(i-b.Head, b.Head-i); apart <= maxSentenceWords/2 && t.Mention == mention.None && (t.Tag == nlp.NOUN || t.Tag == nlp.VERB) && (i < b.Start || i >= b.End) {
			w.add2(sentenceWord, r.stems[len(r.stems)-1], whether(i < b.Start))
		}
	}
	w.add(sentenceSize, w.number(scale(sentence.End-sentence.Start)))
	r.addMention(a, 0)
	r.addMention(b, 1)
	w.add2(kindAndName, w.kind(a.Referent), w.name(b.Referent))
	w.add(objectName, w.name(b.Referent))
	r.support, r.text = s, len(w.out)
}

func whether(b bool) atom { return numbers + atom(flag(b)) }

// addMention describes one side as it is written, and how its referent came by its name.
func (r *Reader) addMention(m *mention.Mention, side int) {
	w, p := r.w, r.w.page
	ref, which := &p.Referents[m.Referent], w.number(side)
	fullest := &p.Mentions[ref.Fullest]
	w.add2(sideHead, w.join(w.kind(m.Referent), w.number(w.topicality(m.Referent))), which)
	w.add2(sideHead, w.spelling(m.Head), which)
	w.add2(sideHead, w.spelling(fullest.Head), w.number(side+2))
	w.add2(sideHead, w.cluster(fullest.Head, fine), which)
	w.add2(sideShape, w.join(w.join(w.tag(m.Head), whether(p.Words[m.Head].Capital)), w.join(w.form(m.Form), w.number(int(min(m.End-m.Start, 4))))), which)
	for _, noun := range ref.Nouns[:min(len(ref.Nouns), 3)] {
		w.add2(sideClass, w.lemma(noun), which)
	}
	// A name that runs on into a capital, or ends in a small word, was likely cut wrongly.
	sentence := &p.Sentences[p.Words[fullest.Head].Sentence]
	edge := func(i int32) atom {
		if i < sentence.Start || i >= sentence.End {
			return nothing
		}
		return w.join(w.tag(i), whether(p.Words[i].Capital))
	}
	w.add2(sideEdges, w.join(edge(fullest.Start-1), edge(fullest.Start)), which)
	w.add2(sideEdges, w.join(edge(fullest.End-1), edge(fullest.End)), w.number(side+2))
	w.add2(sideEdges, w.join(w.form(fullest.Form), w.number(int(min(fullest.End-fullest.Start, 6)))), w.join(w.kind(m.Referent), which))
	if m != fullest {
		back := p.Words[m.Head].Sentence - p.Words[fullest.Head].Sentence
		w.add2(antecedent, w.join(w.form(m.Form), w.number(scale(max(back, 0)))), w.join(w.number(w.topicality(m.Referent)), which))
		w.add2(antecedent, w.join(w.form(m.Form), w.dep(p.Words[m.Head].Dep)), w.join(w.kind(m.Referent), w.join(w.number(w.topicality(m.Referent)), which)))
	}
	for _, i := range p.Sentences[p.Words[m.Head].Sentence].Mentions {
		if other := &p.Mentions[i]; other != m && other.Start <= m.Start && m.End <= other.End {
			w.add2(insideLonger, w.join(w.join(w.form(m.Form), w.form(other.Form)), w.join(whether(other.End == m.End), whether(len(p.Candidates(other.Referent)) > 0))), which)
		}
	}
}

// addLink returns the first class of the entity, or else the type of the mention.
func (r *Reader) addLink(m *mention.Mention, c *link.Candidate, side int) (first atom) {
	w, p := r.w, r.w.page
	which, form := w.number(side), w.form(p.Form(m.Referent))
	first = w.kind(m.Referent)
	if c == nil {
		w.add2(sideLink, w.join(form, whether(len(p.Candidates(m.Referent)) > 0)), which)
		return first
	}
	view := w.profiles.view
	source := w.join(w.number(int(c.Source)), form)
	w.add2(sideLink, w.join(source, w.number(int(5*c.Probability))), which)
	w.add2(sideLink, w.join(w.number(int(c.Rank)), w.number(len(p.Candidates(m.Referent)))), w.join(form, which))
	if c.Source != link.Given {
		w.add2(nameAndEntity, w.name(m.Referent), w.entity(c.Entity))
		w.add2(sideEntity, w.entity(c.Entity), which)
		w.add2(sideLink, w.join(w.number(scale(c.In)/2), w.number(min(int(c.Coherence), 2))), w.join(form, which))
		r.addLabelFit(&p.Mentions[p.Referents[m.Referent].Fullest], c.Entity, w.join(source, which))
	}
	if class, ok := view.KB.InstanceOf(); ok {
		classes := kb.WithProperty(view.KB.Out(c.Entity), class)
		for _, st := range slices.Backward(classes[:min(len(classes), 3)]) {
			if !view.Hides(c.Entity, class, st.Entity) {
				first = w.entity(st.Entity)
				w.add2(sideClass, first, which)
				w.add2(sideClass, first, w.join(w.kind(m.Referent), form))
			}
		}
	}
	if c.Source != link.Given && !p.Form(m.Referent).IsTerm() {
		r.addCalled(m, first, c.Entity)
	}
	return first
}

// addCalled sets what the text calls a name beside what the KB does: "the novel Rebecca" is not "Rebecca (film)".
func (r *Reader) addCalled(m *mention.Mention, class atom, e kb.Entity) {
	w, p := r.w, r.w.page
	stems, sentence := r.labelStems(e), &p.Sentences[p.Words[m.Head].Sentence]
	add := func(noun int32) {
		w.add2(calledAndClass, w.stem(noun), class)
		w.add2(calledAndClass, w.stem(noun), stems[len(stems)-1])
	}
	for _, noun := range p.Referents[m.Referent].Nouns {
		add(noun)
	}
	for i := max(sentence.Start, m.Start-calledWithin); i < min(sentence.End, m.End+calledWithin); i++ {
		if t := &p.Words[i]; t.Tag == nlp.NOUN && t.Mention == mention.None {
			add(i)
		}
	}
}

// addLabelFit compares an entity's label and title with the words: "actor" does not say "television actor".
func (r *Reader) addLabelFit(m *mention.Mention, e kb.Entity, variant atom) {
	w := r.w
	said, near, unsaid, qualifier := 0, 0, 0, nothing
	stems := r.labelStems(e)
	for i, stem := range stems {
		inMention := false
		for word := m.Start; word < m.End && !inMention; word++ {
			inMention = w.stem(word) == stem
		}
		switch inSentence := slices.Contains(r.stems, stem); {
		case i == len(stems)-1:
			qualifier = w.join(whether(stem != nothing), whether(inSentence))
		case inMention:
			said++
		case inSentence:
			near++
		default:
			unsaid++
			w.add(unsaidWord, stem)
		}
	}
	fit := w.join(w.join(w.number(min(said, 2)), w.number(min(near, 1))), w.join(w.number(min(unsaid, 2)), whether(int(m.End-m.Start) > said)))
	w.add2(labelFit, fit, variant)
	w.add2(labelFit, fit, w.tag(m.Head))
	w.add2(labelFit, qualifier, variant)
}

// labelStems returns the stems of an entity's label, and last that of its title's qualifier or nothing.
func (r *Reader) labelStems(e kb.Entity) []atom {
	stems, ok := r.labels[e]
	if !ok {
		if len(r.labels) > cachedProfiles {
			clear(r.labels)
		}
		k := r.w.profiles.view.KB
		qualifier := append([]atom{nothing}, Stems(pagetitle.Qualifier(k.Title(e)))...)
		stems = append(Stems(k.Label(e)), qualifier[len(qualifier)-1])
		r.labels[e] = stems
	}
	return stems
}

// named says how much of a property's label the last support's sentence spells, and how near the object.
func (r *Reader) named(stems []uint32) uint32 {
	p := r.w.page
	object := &p.Mentions[r.support.Object]
	at, nearest, found := int(object.Head-p.Sentences[p.Words[object.Head].Sentence].Start), MaxSentenceWords, 0
	for i, stem := range r.stems {
		if slices.Contains(stems, stem) {
			found++
			if max(i-at, at-i) < max(nearest, -nearest) {
				nearest = at - i
			}
		}
	}
	place := r.w.join(r.w.number(min(scale(max(nearest, -nearest)), 6)), whether(nearest > 0))
	return r.w.join(place, whether(found >= len(stems)))
}
