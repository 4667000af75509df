package pair

import (
	"cmp"
	"slices"

	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

const (
	maxSteps     = 5  // Words on the path between two names.
	maxTermSteps = 2  // Between a name that is not the topic, and a term.
	maxApart     = 24 // Mentions between two that are paired. It keeps a long list from costing its square.
	maxListApart = 4  // The same for items of one list, of which only neighbours are related, as in an address.
	// MaxSentenceWords is past any real sentence, and past where the parser cuts one. Each fact quotes its sentence, so a longer one would cost its square.
	MaxSentenceWords = 600
	// MaxSupports is the most that a pair keeps.
	MaxSupports = 5
	// leadSentences is how far into a page a sentence that does not mention the topic is still taken to be about it.
	leadSentences = 10
	nearSentences = 4 // How far a cross-sentence pair reaches for a place.
)

// Order says how the two mentions of a support stand to each other.
type Order uint8

// The orders of subject and object.
const (
	Forward Order = iota
	Backward
	Inside
	SubjectElsewhere // The support is the object's sentence.
	ObjectElsewhere  // The support is the subject's sentence.
)

// Apart reports whether the two mentions share no sentence.
func (o Order) Apart() bool { return o == SubjectElsewhere || o == ObjectElsewhere }

// Support is a sentence that may state how a pair is related.
type Support struct {
	Subject, Object int32 // Mentions.
	Order           Order
	Steps           uint8

	fellows  uint8 // For terms: how many supports its pair has.
	sentence int32
	pair     uint64
}

// Pair is two referents, with their most promising supports.
type Pair struct {
	Subject, Object int32
	Supports        []Support
}

// OnlyImplied reports whether no sentence of the pair holds its object, so that none can state a fact of it.
func (x *Pair) OnlyImplied() bool {
	return !slices.ContainsFunc(x.Supports, func(s Support) bool { return s.Order != ObjectElsewhere })
}

// Considers reports whether a candidate for the object is worth classifying.
func (x *Pair) Considers(p *link.Page, subject, object *link.Candidate) bool {
	return (subject == nil || subject.Entity != object.Entity) && (x.Subject == p.Topic || object.Rank == 0 || object.Probability >= 0.1)
}

// Pairs starts a page, and returns its pairs whose subject passes keep, which may be nil. Sentences that negate a
// pair, or only wish or ask about it, are not among its supports.
func (w *Writer) Pairs(p *link.Page, keep func(subject int32) bool) []Pair {
	if keep == nil {
		keep = func(int32) bool { return true }
	}
	w.Start(p)
	w.out, w.found, w.pairs = w.out[:0], w.found[:0], w.pairs[:0]
	if w.Terms {
		w.pairTerms(keep)
		return w.pairs
	}
	topicAt := int32(mention.None) // The topic's latest mention.
	if p.Topic != mention.None {
		topicAt = p.Referents[p.Topic].Fullest
	}
	firm := int32(mention.None)
	for i := range p.Sentences {
		if s := &p.Sentences[i]; s.End-s.Start > MaxSentenceWords {
			continue
		}
		here := false
		for _, m := range p.Sentences[i].Mentions {
			if p.Mentions[m].Referent == p.Topic && !p.Mentions[m].Form.IsTerm() {
				topicAt, here = m, true
			}
		}
		w.pairWithin(int32(i), keep)
		if w.News {
			firm = w.pairWithFirm(int32(i), firm, keep)
		}
		if !here && topicAt != mention.None && i < leadSentences {
			w.pairWithTopic(int32(i), topicAt, keep)
		}
		if w.CrossSentence && p.Topic != mention.None && i < leadSentences {
			w.pairWithPlaces(int32(i), keep)
		}
	}
	w.group()
	return w.pairs
}

// canBeSubject rules out dates, terms and adjectives such as "French".
func (w *Writer) canBeSubject(m *mention.Mention) bool {
	p := w.page
	return m.Form != mention.Time && m.Form != mention.Figure && !m.Form.IsTerm() && (m.Referent == p.Topic || m.End-m.Start > 1 || p.Words[m.Head].Tag != nlp.ADJ || w.qualifiesTitle(m))
}

func (w *Writer) canBeObject(m *mention.Mention) bool {
	if m.Form == mention.Time {
		return w.Dates
	}
	return !m.Form.IsTerm() || m.Form == mention.Title || w.profiles.view == nil || m.Form == mention.Term && w.Portable || len(w.page.Candidates(m.Referent)) > 0
}

// onlyPartOfName reports whether a mention is a common noun inside a name, as in "X-Men" and
// "National Film Award". It may say what the bearer of that name is, but nothing of anyone else.
func (w *Writer) onlyPartOfName(m *mention.Mention) bool {
	p := w.page
	if m.Form != mention.Nested || p.Words[m.Start].Mention != p.Words[m.End-1].Mention {
		return false
	}
	return !slices.ContainsFunc(p.Candidates(m.Referent), func(c link.Candidate) bool { return !c.Common })
}

func (w *Writer) note(sentence, subject, object int32, order Order, steps int) {
	if sentence < w.page.Context {
		return
	}
	mentions := w.page.Mentions
	pair := uint64(mentions[subject].Referent)<<32 | uint64(mentions[object].Referent)
	w.found = append(w.found, Support{subject, object, order, uint8(min(steps, 99)), 0, sentence, pair})
}

func (w *Writer) pairWithin(sentence int32, keep func(int32) bool) {
	p := w.page
	mentions := p.Sentences[sentence].Mentions
	for _, i := range mentions {
		a := &p.Mentions[i]
		if !w.canBeSubject(a) || !keep(a.Referent) {
			continue
		}
		topic := a.Referent == p.Topic
		for _, j := range mentions {
			b := &p.Mentions[j]
			if a.Referent == b.Referent || !w.canBeObject(b) {
				continue
			}
			if b.Start < a.End && a.Start < b.End {
				if b.Form == mention.Nested && a.Start <= b.Start && b.End <= a.End {
					w.note(sentence, i, j, Inside, 1)
				}
				continue
			}
			if w.onlyPartOfName(b) {
				continue
			}
			limit := maxSteps
			switch {
			case b.Form == mention.Title && !w.mayHold(a, b):
				continue
			case b.Form == mention.Title:
				limit = maxTitleSteps
			case topic && sentence < leadSentences, b.Form == mention.Figure && p.Words[a.Head].Dep == nlp.Nsubj && max(i-j, j-i) <= maxApart:
				limit = len(p.Words)
			case topic && (b.Form.IsTerm() || !w.canBeSubject(b) && b.Form == mention.Name):
				limit = maxTermSteps + 1
			case b.Form == mention.Nested, !b.Form.IsTerm() && max(i-j, j-i) > maxApart:
				continue
			case b.Form == mention.Term:
				limit = maxTermSteps
			case max(i-j, j-i) > maxListApart && w.onlyListBetween(a, b):
				continue
			case w.Portable:
				limit = maxSteps + 3 // People label pairs that lie further apart.
			}
			p.Trace(a, b, &w.path)
			if w.path.Asserted && len(w.path.Steps) <= limit && (w.Portable || !w.listed(a, b)) {
				w.note(sentence, i, j, orderOf(a, b), len(w.path.Steps))
			}
		}
	}
}

// listed reports whether the path just traced only makes two mentions items of one list. That states nothing,
// though a KB often relates such items, as countries that border one another.
func (w *Writer) listed(a, b *mention.Mention) bool {
	for _, s := range w.path.Steps {
		if s.Direction != mention.Top && s.Dep != nlp.Conj && s.Dep != nlp.List && (s.Dep != nlp.Appos || !w.page.InList(a) || !w.page.InList(b)) {
			return false
		}
	}
	return true
}

// onlyListBetween reports whether nothing but mentions, punctuation and conjunctions lies between two mentions.
// It goes by the words, as the parse of a long list is seldom right.
func (w *Writer) onlyListBetween(a, b *mention.Mention) bool {
	for i := min(a.End, b.End); i < max(a.Start, b.Start); i++ {
		if t := &w.page.Words[i]; t.Mention == mention.None && t.Tag != nlp.PUNCT && t.Tag != nlp.CCONJ {
			return false
		}
	}
	return true
}

func orderOf(subject, object *mention.Mention) Order {
	if subject.Start < object.Start {
		return Forward
	}
	return Backward
}

func (w *Writer) pairWithTopic(sentence, topicAt int32, keep func(int32) bool) {
	p := w.page
	for _, i := range p.Sentences[sentence].Mentions {
		m := &p.Mentions[i]
		if m.Referent == p.Topic || m.Form == mention.Title || !p.Asserts(m) {
			continue
		}
		if w.canBeObject(m) && !w.onlyPartOfName(m) && keep(p.Topic) && !w.aboutAnother(m) {
			w.note(sentence, topicAt, i, SubjectElsewhere, maxSteps+4)
		}
		if w.CrossSentence && m.Form == mention.Name && w.canBeSubject(m) && keep(m.Referent) {
			w.note(sentence, i, topicAt, ObjectElsewhere, maxSteps+4)
		}
	}
}

// aboutAnother reports whether a mention lies in a clause about another person or place than the page's own.
func (w *Writer) aboutAnother(m *mention.Mention) bool {
	p := w.page
	subject, kind := p.ClauseSubject(m), p.Referents[p.Topic].Type
	if subject == mention.None || p.Words[subject].Mention == mention.None || kind != mention.Person && kind != mention.Place {
		return false
	}
	r := p.Mentions[p.Words[subject].Mention].Referent
	return r != m.Referent && p.Referents[r].Type == kind
}

// pairWithPlaces pairs each name with the places and demonyms of the opening sentence and the last few.
// That is for a lead that defines a topic: further in, or in other text, the places have nothing to do with each other.
func (w *Writer) pairWithPlaces(sentence int32, keep func(int32) bool) {
	p := w.page
	for _, i := range p.Sentences[sentence].Mentions {
		a := &p.Mentions[i]
		// A name whose own sentence says where it is needs no place from elsewhere.
		if root := p.Words[a.Head].Head; root != mention.None && p.Words[root].Subject == a.Head && p.Words[root].Copular && p.Words[root].Mention != mention.None {
			continue
		}
		if a.Form != mention.Name || a.Referent == p.Topic || p.Referents[a.Referent].Fullest != i || !w.canBeSubject(a) || !keep(a.Referent) || !p.Asserts(a) {
			continue
		}
		for earlier := range sentence {
			if earlier > 0 && earlier < sentence-nearSentences {
				continue
			}
			mentions := p.Sentences[earlier].Mentions
			for _, j := range mentions[:min(len(mentions), maxApart)] {
				b := &p.Mentions[j]
				if b.Form == mention.Name && b.Referent != a.Referent && b.Referent != p.Topic && (p.Referents[b.Referent].Type == mention.Place || !w.canBeSubject(b)) {
					w.note(sentence, i, j, ObjectElsewhere, maxSteps+5)
				}
			}
		}
	}
}

// group keeps, for each pair, the shortest path of each sentence, and of those the shortest and earliest few.
func (w *Writer) group() {
	slices.SortFunc(w.found, func(a, b Support) int {
		if a.pair != b.pair {
			return cmp.Compare(a.pair, b.pair)
		}
		return cmp.Or(int(min(a.sentence, 1)-min(b.sentence, 1)), int(a.Steps)-int(b.Steps), int(a.sentence-b.sentence), int(a.Object-b.Object), int(b.Subject-a.Subject))
	})
	for rest := w.found; len(rest) > 0; {
		kept, n := rest[:1], 1
		for ; n < len(rest) && rest[n].pair == rest[0].pair; n++ {
			s := rest[n]
			repeats := slices.ContainsFunc(kept, func(k Support) bool {
				return k.sentence == s.sentence && (k.Object == s.Object || k.Order.Apart())
			})
			if len(kept) < MaxSupports && !repeats {
				kept = append(kept, s)
			}
		}
		w.pairs = append(w.pairs, Pair{int32(rest[0].pair >> 32), int32(rest[0].pair), kept})
		rest = rest[n:]
	}
}

// Between returns the support of two mentions that a model paired itself.
func Between(p *link.Page, subject, object int32) Support {
	a, b := &p.Mentions[subject], &p.Mentions[object]
	s := Support{Subject: subject, Object: object, Order: orderOf(a, b), sentence: p.Words[b.Head].Sentence}
	if p.Words[a.Head].Sentence != s.sentence {
		s.Order = SubjectElsewhere
	}
	return s
}
