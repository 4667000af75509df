package pair

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

const (
	maxPageNouns = 20
	maxNameWords = 4
	maxPlaces    = 4
)

// AnyDate and AnyAmount are the Y of an example whose object is a date or an amount, since its spelling says nothing.
const AnyDate, AnyAmount = 1, 2

// Example describes a pair by its text alone. Its supports are valid until the next call.
func (w *Writer) Example(pair *Pair) classify.Example {
	p := w.page
	subject, object := &w.sides[pair.Subject][0], &w.sides[pair.Object][1]
	if *subject == nil {
		*subject = w.keep(w.subject(pair.Subject))
	}
	if *object == nil {
		*object = w.keep(w.object(pair.Object))
	}
	if len(w.out) > 1<<16 { // Earlier examples may still be in use, but a long page must not add to them for ever.
		w.out = make([]uint32, 0, 1<<17)
	}
	w.supports = w.supports[:0]
	for i := range pair.Supports {
		w.supports = append(w.supports, w.support(&pair.Supports[i]))
	}
	head := func(r int32) uint32 {
		if p.Referents[r].Type == mention.Date {
			return AnyDate
		}
		if p.Referents[r].Type == mention.Quantity {
			return AnyAmount
		}
		return p.Words[p.Mentions[p.Referents[r].Fullest].Head].Lower
	}
	return classify.Example{Subject: *subject, Object: *object, Supports: w.supports, X: head(pair.Subject), Y: head(pair.Object)}
}

// keep copies the features of a side, which last as long as the page, from among those that do not.
func (w *Writer) keep(features []uint32) []uint32 {
	start := len(w.kept)
	w.kept = append(w.kept, features...)
	return slices.Clip(w.kept[start:])
}

func (w *Writer) subject(r int32) []uint32 {
	p, start := w.page, len(w.out)
	w.add2(subjectType, w.kind(r), w.number(w.topicality(r)))
	w.addName(r, subjectWord, subjectCluster)
	for _, noun := range p.Referents[r].Nouns {
		w.add(subjectNoun, w.lemma(noun))
		w.add(subjectNounCluster, w.cluster(noun, fine))
	}
	if w.Portable {
		w.add(subjectCount, w.number(scale(p.Referents[r].Count)))
		w.addNaming(r, 0)
	}
	if w.Terms {
		w.addTerm(r, 0)
	}
	if r == p.Topic {
		w.addPage()
	}
	return w.since(start)
}

// topicality is 2 for the topic, 1 for another referent of a page that has one, and else 0.
func (w *Writer) topicality(r int32) int {
	switch w.page.Topic {
	case r:
		return 2
	case mention.None:
		return 0
	}
	return 1
}

// addPage says what the page is about: its title's qualifier, and its first nouns and demonyms.
func (w *Writer) addPage() {
	p := w.page
	_, qualifier := pagetitle.Cut(p.Doc.Title)
	for word := range strings.FieldsSeq(qualifier) {
		w.add(titleWord, w.named(mention.HashLower(word), word))
	}
	w.addPagePlaces()
	start := len(w.out)
	for i := int32(0); int(i) < len(p.Words) && len(w.out)-start < maxPageNouns && p.Words[i].Sentence < leadSentences; i++ {
		t := &p.Words[i]
		if (t.Tag != nlp.NOUN || t.Mention != mention.None) && (t.Tag != nlp.ADJ || t.Sentence > 0) {
			continue
		}
		if t.Sentence == 0 {
			w.add(openingWord, w.lemma(i))
		} else {
			w.add(pageNoun, w.lemma(i))
		}
		if last := len(w.out) - 1; slices.Contains(w.out[start:last], w.out[last]) {
			w.out = w.out[:last]
		}
	}
}

// addPagePlaces names the first places and demonyms of the page, which say where its topic belongs.
func (w *Writer) addPagePlaces() {
	p := w.page
	w.places = w.places[:0]
	for r := range int32(min(len(p.Referents), maxApart)) {
		m := &p.Mentions[p.Referents[r].Fullest]
		if r == p.Topic || m.Form != mention.Name || p.Referents[r].Type != mention.Place && w.canBeSubject(m) {
			continue
		}
		place := w.name(r)
		if candidates := p.Candidates(r); len(candidates) > 0 && !w.Portable {
			if candidates[0].In < 50 {
				continue
			}
			place = w.entity(candidates[0].Entity)
		}
		w.add(pagePlace, place)
		if len(w.places) == maxPlaces-1 {
			break
		}
		w.places = append(w.places, place)
	}
}

func (w *Writer) name(r int32) atom {
	key := atom(w.page.Referents[r].Key)
	if w.names != nil {
		w.names[key] = w.page.Label(r)
	}
	return key
}

func (w *Writer) object(r int32) []uint32 {
	p, start := w.page, len(w.out)
	ref := &p.Referents[r]
	w.add(textOnly, nothing) // First, so that WithEntity can drop it.
	w.add2(objectType, w.join(w.kind(r), w.form(p.Form(r))), w.number(w.topicality(r)))
	w.add(objectCount, w.number(scale(ref.Count)))
	if ref.Type == mention.Date {
		w.add(objectWord, w.number(int(min(ref.Date.Month, 1)+min(ref.Date.Day, 1))))
		return w.since(start)
	}
	if ref.Type == mention.Quantity {
		w.addAmount(r)
		return w.since(start)
	}
	w.add(objectName, w.name(r))
	if w.Portable {
		w.addNaming(r, 1)
	}
	w.addName(r, objectWord, objectCluster)
	if w.Terms {
		w.addTerm(r, 1)
	}
	for _, noun := range ref.Nouns[:min(len(ref.Nouns), 2)] {
		w.add(objectNoun, w.lemma(noun))
	}
	return w.since(start)
}

// addNaming describes how a referent is introduced. With no KB, its quotes or its "(1999)" are what tell a song from a firm.
func (w *Writer) addNaming(r int32, side int) {
	p := w.page
	m := &p.Mentions[p.Referents[r].Fullest]
	sentence := p.Words[m.Head].Sentence
	left, _ := w.neighbour(m.Start-1, -1, sentence)
	right, _ := w.neighbour(m.End, 1, sentence)
	w.add2(beforeName, left, w.number(side))
	w.add2(afterName, right, w.number(side))
	w.add2(firstNamed, w.join(w.number(scale(sentence)), w.kind(r)), w.number(side))
	for i := m.Start; side == 0 && p.Referents[r].Type != mention.Person && i < min(m.End, m.Start+maxNameWords); i++ {
		if i != m.Head {
			w.add(subjectWord, w.spelling(i))
		}
	}
}

func (w *Writer) addName(r int32, word, class template) {
	m := &w.page.Mentions[w.page.Referents[r].Fullest]
	w.add(class, w.cluster(m.Head, coarse))
	w.add(class, w.cluster(m.Head, fine))
	if m.End-m.Start > 1 {
		other := m.End - 1
		if other == m.Head {
			other = m.Start
		}
		w.add2(class, w.cluster(other, fine), w.number(int(min(m.End-m.Start, maxNameWords))))
	}
	if w.page.Referents[r].Type != mention.Person || m.Form == mention.Pronoun {
		w.add(word, w.spelling(m.Head))
	}
}

// WithEntity returns the object's features for one of its candidates, given its features by text alone.
// Nothing in them depends on whether the KB relates the subject to the candidate, since that is the label.
func (w *Writer) WithEntity(object []uint32, pair *Pair, subject *link.Candidate, c *link.Candidate) []uint32 {
	start := len(w.out)
	w.out = append(w.out, object[1:]...)
	topic := w.number(w.topicality(pair.Subject))
	prior := 0
	for p := c.Prior(); p < 0.8 && prior < 9; p *= 1.7 {
		prior++
	}
	w.add2(linkPrior, w.join(w.number(prior), w.number(min(scale(c.Seen)/2, 3))), topic)
	w.add2(linkSource, w.number(int(c.Source)), w.form(w.page.Form(pair.Object)))
	w.add2(linkRank, w.number(int(c.Rank)), w.number(len(w.page.Candidates(pair.Object))))
	if pair.Subject == w.page.Topic {
		w.add2(linkCoherence, w.number(min(int(c.Coherence), 3)), w.kind(pair.Object))
		if c.In >= 20 {
			entity := w.entity(c.Entity)
			w.add2(entityAndName, entity, w.name(pair.Object))
			for _, noun := range w.page.Referents[pair.Subject].Nouns {
				w.add2(entityAndNoun, entity, w.lemma(noun))
			}
			for _, place := range w.places[:min(len(w.places), 2)] {
				w.add2(entityAndPlace, entity, place)
			}
		}
	}
	w.addProfile(subject, c)
	return w.since(start)
}

// SentenceOnly returns an example without what names or describes its two sides, but for their types.
// What a classifier makes of that is what the sentence itself says. e is as Example returned it.
func (w *Writer) SentenceOnly(e classify.Example) classify.Example {
	start := len(w.out)
	w.add(sentenceOnly, nothing)
	w.out = append(w.out, e.Object[1])
	e.Subject, e.Object, e.X = e.Subject[:1], w.since(start), 0
	if e.Y != AnyDate && e.Y != AnyAmount {
		e.Y = 0
	}
	return e
}

// Explain describes a support again, and returns the name of each feature of the example that it makes.
func (w *Writer) Explain(pair *Pair, support int, subject, c *link.Candidate) (classify.Example, map[uint32]string) {
	w.names = map[uint32]string{}
	defer func() { w.names = nil }()
	w.sides[pair.Subject][0], w.sides[pair.Object][1] = nil, nil
	e := w.Example(&Pair{pair.Subject, pair.Object, pair.Supports[support : support+1]})
	if c != nil && !w.Terms {
		e.Object = w.WithEntity(e.Object, pair, subject, c)
	}
	return e, w.names
}

// PathText spells a support's dependency path, or returns "" if its mentions have none.
func (w *Writer) PathText(s *Support) string {
	if s.Order != Forward && s.Order != Backward {
		return ""
	}
	p := w.page
	p.Trace(&p.Mentions[s.Subject], &p.Mentions[s.Object], &w.path)
	var text strings.Builder
	for i, step := range w.path.Steps {
		word, edge := p.Words[step.Word].Lemma, step.Dep.String()
		if i == 0 {
			word = "X"
		} else if i == len(w.path.Steps)-1 {
			word = "Y"
		}
		if step.Marker != mention.None {
			edge += ":" + strings.ToLower(p.Spelling(step.Marker))
		}
		switch step.Direction {
		case mention.Up:
			word += " ←" + edge + "– "
		case mention.Down:
			word = " –" + edge + "→ " + word
		}
		text.WriteString(word)
	}
	return text.String()
}
