package pair

import (
	"math"

	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

const (
	maxTitleSteps = 6
	titleReach    = 8  // Words between a person and a title that may be theirs.
	firmSentences = 12 // How long a firm stays the one that a text is speaking of.
	maxMeasures   = 5  // Nouns and verbs before an amount that may say what it measures.
)

// qualifiesTitle reports whether an adjective says whose office follows: "French President".
func (w *Writer) qualifiesTitle(m *mention.Mention) bool {
	return m.Form == mention.Name && w.page.TitleAt(m.End) != mention.None
}

// mayHold rules out the pairs of a title with anything but a person, and with anyone but the one that it stands before.
// The name finder takes some people for other things.
func (w *Writer) mayHold(holder, title *mention.Mention) bool {
	bearer, head := w.page.Bearer(title), &w.page.Words[title.Head]
	if bearer != mention.None && head.Lower == head.Root {
		return bearer == holder.Referent
	}
	return w.page.Referents[holder.Referent].Type == mention.Person || holder.Referent == w.page.Topic ||
		holder.Form == mention.Name && (holder.Start == title.End || holder.End+1 == title.Start || w.page.Words[title.Head].Subject == holder.Head)
}

// pairWithFirm pairs the amounts and the office holders of a sentence with the firm that the text was last speaking of:
// "Sales rose to $5m", "said chief executive Ada Obi". It returns the firm's mention for the next sentence.
func (w *Writer) pairWithFirm(sentence, firm int32, keep func(int32) bool) int32 {
	p, next, here := w.page, firm, false
	for _, i := range p.Sentences[sentence].Mentions {
		m := &p.Mentions[i]
		here = here || firm != mention.None && m.Referent == p.Mentions[firm].Referent
		if next == firm && w.takesFloor(m, firm) {
			next = i
		}
	}
	if firm == mention.None || here || sentence-p.Words[p.Mentions[firm].Head].Sentence > firmSentences || !keep(p.Mentions[firm].Referent) {
		return next
	}
	for _, i := range p.Sentences[sentence].Mentions {
		m := &p.Mentions[i]
		officer := m.Form == mention.Name && p.Referents[m.Referent].Type == mention.Person && w.titleOf(m) != nil
		if (officer || m.Form == mention.Figure) && p.Asserts(m) {
			w.note(sentence, firm, i, SubjectElsewhere, maxSteps+4)
		}
		if officer && keep(m.Referent) && p.Asserts(m) {
			w.note(p.Words[p.Mentions[firm].Head].Sentence, i, firm, SubjectElsewhere, maxSteps+4)
		}
	}
	return next
}

// takesFloor reports whether a text speaks of a mention's firm from there on, having spoken of another or of none.
func (w *Writer) takesFloor(m *mention.Mention, firm int32) bool {
	p := w.page
	kind, word := p.Referents[m.Referent].Type, &p.Words[m.Head]
	acts := word.Dep == nlp.Nsubj && !p.Words[word.Head].Copular
	switch {
	case firm != mention.None && m.Referent == p.Mentions[firm].Referent:
		return true
	case m.Form != mention.Name:
		return false
	case firm == mention.None: // The name finder takes many a firm for something else, but a text seldom opens with a bare surname.
		opens := word.Sentence == 0 && (word.Dep == nlp.Nsubj || word.Dep == nlp.Nmod && p.Words[word.Head].Dep == nlp.Nsubj)
		return kind == mention.Organisation || opens && (kind != mention.Person || p.SharedKey(m.Referent) == 0)
	}
	return acts && kind == mention.Organisation
}

// addRivalFirms counts the other organisations and places of a mention's sentence, which have a better claim than one elsewhere.
func (w *Writer) addRivalFirms(m *mention.Mention, kinds atom) {
	p, rivals := w.page, 0
	for _, i := range p.Sentences[p.Words[m.Head].Sentence].Mentions {
		other := &p.Mentions[i]
		rivals += flag(other.Form == mention.Name && p.Referents[other.Referent].Type != mention.Person)
	}
	w.add2(rivalFirms, w.number(min(rivals, 2)), kinds)
}

// titleOf returns the title nearest to a mention, or nil.
func (w *Writer) titleOf(m *mention.Mention) (nearest *mention.Mention) {
	p, least := w.page, int32(titleReach)
	for _, i := range p.Sentences[p.Words[m.Head].Sentence].Mentions {
		t := &p.Mentions[i]
		gap := max(t.Start-m.End, m.Start-t.End)
		if t.Form == mention.Title && gap >= 0 && gap < least && (p.Bearer(t) == mention.None || p.Bearer(t) == m.Referent) {
			nearest, least = t, gap
		}
	}
	return nearest
}

// addTitles describes the title of a side that is a person, and where the other side stands to it. These hold where the parse is wrong.
func (w *Writer) addTitles(a, b *mention.Mention, kinds, order atom) {
	p := w.page
	if b.Form == mention.Title {
		w.add2(titleGap, w.join(w.gap(a, b), w.number(flag(w.titleOf(a) == b))), w.number(flag(p.Referents[b.Referent].Office)))
		w.add2(titleRivals, w.number(w.namesBetween(a, b)), order)
		return
	}
	for side, pair := range [...][2]*mention.Mention{{a, b}, {b, a}} {
		person, other := pair[0], pair[1]
		if p.Referents[person.Referent].Type != mention.Person {
			continue
		}
		title := w.titleOf(person)
		if title == nil {
			continue
		}
		place := w.join(w.join(w.gap(title, other), w.number(side)), w.kind(other.Referent))
		if p.Words[a.Head].Sentence != p.Words[b.Head].Sentence {
			w.addRivalFirms(person, kinds)
		} else {
			w.add2(titleRivals, w.join(w.number(w.namesBetween(title, other)), w.number(w.namesBetween(title, person))), kinds)
		}
		w.add2(titleGap, w.join(place, w.gap(person, title)), order)
		w.add2(titleAndPlace, w.name(title.Referent), place)
		w.add2(titleAndPlace, w.lemma(title.End-1), place)
		w.add2(titleAndPlace, w.number(flag(p.Referents[title.Referent].Office)), place)
		w.add2(titleAndTypes, w.name(title.Referent), kinds)
		w.add2(titleAndTypes, w.lemma(title.Start), kinds)
		if other.Form == mention.Name {
			w.add2(titleAndName, w.join(w.name(title.Referent), w.number(side)), w.spelling(other.End-1))
		}
	}
}

// namesBetween counts, up to two, the names between two mentions of a sentence.
func (w *Writer) namesBetween(a, b *mention.Mention) (n int) {
	p := w.page
	for _, i := range p.Sentences[p.Words[a.Head].Sentence].Mentions {
		m := &p.Mentions[i]
		n += flag(m.Form == mention.Name && m.Start >= min(a.End, b.End) && m.End <= max(a.Start, b.Start))
	}
	return min(n, 2)
}

// gap is the side of a on which b stands, with the first word between them if they are close.
func (w *Writer) gap(a, b *mention.Mention) atom {
	from, to := min(a.End, b.End), max(a.Start, b.Start)
	side := w.number(flag(a.Start < b.Start))
	switch {
	case w.page.Words[a.Head].Sentence != w.page.Words[b.Head].Sentence:
		return nothing
	case to <= from:
		return side
	case to-from <= 2:
		return w.join(side, w.general(from))
	}
	return w.join(side, w.number(min(scale(to-from), 5)))
}

// unit is that of an amount, with all currencies alike.
func (w *Writer) unit(r int32) atom {
	a := w.page.Referents[r].Amount
	if a.IsMoney() {
		a.Unit = "$"
	}
	return w.named(mention.HashLower(a.Unit), a.Unit)
}

// addAmount describes an amount by its unit and size, since its digits say nothing.
func (w *Writer) addAmount(r int32) {
	w.add(amountUnit, w.unit(r))
	w.add2(amountUnit, w.unit(r), w.number(int(math.Log10(1+math.Abs(w.page.Referents[r].Amount.Value)))/2))
}

// nounsBetween counts the common nouns from a word to an amount, of which the amount may rather be.
func (w *Writer) nounsBetween(word int32, m *mention.Mention) (n int) {
	for i := word + 1; i < m.Start; i++ {
		n += flag(w.page.Words[i].Tag == nlp.NOUN && w.page.Words[i].Mention == mention.None)
	}
	return n
}

// addMeasure describes the words that may say what an amount measures.
func (w *Writer) addMeasure(m *mention.Mention, order atom) {
	p, unit := w.page, w.unit(m.Referent)
	s := &p.Sentences[p.Words[m.Head].Sentence]
	before, _ := w.neighbour(m.Start-1, -1, p.Words[m.Head].Sentence)
	w.addRivalFirms(m, order)
	w.add2(beforeAmount, before, unit)
	for i := m.End; i < min(s.End, m.End+3) && p.Words[i].Key != 0; i++ {
		w.add2(afterAmount, w.general(i), unit)
	}
	found, amounts := 0, 0
	for i := m.Start - 1; i >= max(s.Start, m.Start-maxCueWords) && found < maxMeasures; i-- {
		t := &p.Words[i]
		if t.Mention != mention.None && p.Mentions[t.Mention].Form == mention.Figure {
			amounts += flag(w.unit(p.Mentions[t.Mention].Referent) == unit)
			i = p.Mentions[t.Mention].Start
		} else if t.Tag == nlp.NOUN || t.Tag == nlp.VERB || t.Tag == nlp.ADJ {
			w.add2(measureWord, w.lemma(i), w.join(unit, w.number(min(amounts, 1))))
			found += flag(t.Tag == nlp.NOUN)
		}
	}
	noun := p.Measure(m.Run())
	if noun != mention.None {
		left, _ := w.neighbour(noun-1, -1, p.Words[noun].Sentence)
		way := w.join(w.number(flag(noun < m.Start)), w.number(min(w.nounsBetween(noun, m), 2)))
		w.add2(measure, w.join(w.lemma(noun), left), unit)
		w.add2(measure, w.join(w.lemma(noun), way), unit)
		w.add2(measure, w.join(way, before), unit)
		w.add2(measureKind, left, unit)
		w.add2(measureKind, w.lemma(p.Words[noun].Modifier), unit)
		head, tie := w.governor(noun)
		w.add2(measureKind, w.lemma(head), tie)
	}
	subject := p.ClauseSubject(m)
	if subject != mention.None {
		w.add2(measureSubject, w.general(subject), w.join(unit, before))
		w.add2(measureSubject, w.join(w.lemma(p.Words[subject].Modifier), w.general(subject)), unit)
	}
}
