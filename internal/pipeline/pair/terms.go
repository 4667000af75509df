package pair

import (
	"cmp"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

const (
	// Across sentences a term is paired with those of the last nearMentions, and with the few that the document is about.
	nearMentions, mainTerms = 32, 8
	// describedMentions is how many of a term's mentions describe it.
	describedMentions = 6
)

// classPairs says whether any property leads from one class to another.
type classPairs [mention.MaxClasses][mention.MaxClasses]bool

func relatedClasses(terms *link.Terms) *classPairs {
	related := new(classPairs)
	for _, signatures := range terms.Signatures {
		for _, s := range signatures {
			related[s[0]%mention.MaxClasses][s[1]%mention.MaxClasses] = true
		}
	}
	return related
}

// standing is how much a document makes of a term.
type standing struct {
	mentions      []int32
	rank, rivals  int  // Among the terms of its class, by their mentions.
	kin           int  // Mentions of other terms of its class that end in the same word.
	general       bool // One of those is longer, as "acute pain" is than "pain".
	opens, closes bool // It is in the first sentence, which is often a title; or in the last two.
}

func (w *Writer) measureStandings() (ranked []int32) {
	p := w.page
	w.standings = make([]standing, len(p.Referents))
	for i, m := range p.Mentions {
		s, sentence := &w.standings[m.Referent], int(p.Words[m.Head].Sentence)
		if s.mentions == nil {
			ranked = append(ranked, m.Referent)
		}
		s.mentions, s.opens, s.closes = append(s.mentions, int32(i)), s.opens || sentence == 0, sentence >= len(p.Sentences)-2
	}
	slices.SortStableFunc(ranked, func(a, b int32) int { return cmp.Compare(p.Referents[b].Count, p.Referents[a].Count) })
	var counts [mention.MaxClasses]int
	for _, r := range ranked {
		w.standings[r].rank = counts[p.Referents[r].Class]
		counts[p.Referents[r].Class]++
	}
	for _, r := range ranked {
		w.standings[r].rivals = counts[p.Referents[r].Class] - 1
	}
	w.measureKin(ranked)
	return ranked
}

func (w *Writer) measureKin(terms []int32) {
	type family struct{ mentions, longest int32 }
	p, families := w.page, map[atom]family{}
	of := func(r int32) (key atom, length int32) {
		m := &p.Mentions[p.Referents[r].Fullest]
		return classify.Join(p.Words[m.End-1].Root, atom(p.Referents[r].Class)), m.End - m.Start
	}
	for _, r := range terms {
		key, length := of(r)
		families[key] = family{families[key].mentions + p.Referents[r].Count, max(families[key].longest, length)}
	}
	for _, r := range terms {
		key, length := of(r)
		w.standings[r].kin, w.standings[r].general = int(families[key].mentions-p.Referents[r].Count), families[key].longest > length
	}
}

// pairTerms pairs each mention with a bounded number of others, so that the time is linear in the document's length.
// No rule drops a denied or hedged pair: the classifier is told of it, and the user's labels say what that means.
func (w *Writer) pairTerms(keep func(int32) bool) {
	p := w.page
	ranked := w.measureStandings()
	for i := range int32(len(p.Mentions)) {
		for j := max(0, i-nearMentions); j < i; j++ {
			w.noteTerms(i, j, keep)
			w.noteTerms(j, i, keep)
		}
		for _, r := range ranked[:min(len(ranked), mainTerms)] {
			mentions := w.standings[r].mentions
			at, _ := slices.BinarySearch(mentions, i)
			if j := mentions[max(0, at-1)]; max(i-j, j-i) > nearMentions {
				w.noteTerms(i, j, keep)
				w.noteTerms(j, i, keep)
			}
		}
	}
	w.groupTerms()
}

func (w *Writer) noteTerms(subject, object int32, keep func(int32) bool) {
	p := w.page
	a, b := &p.Mentions[subject], &p.Mentions[object]
	if a.Referent == b.Referent || a.Form == mention.Time || !w.related[p.Referents[a.Referent].Class][p.Referents[b.Referent].Class] || !keep(a.Referent) {
		return
	}
	from, sentence := p.Words[a.Head].Sentence, p.Words[b.Head].Sentence
	switch s := &p.Sentences[sentence]; {
	case max(s.End-s.Start, p.Sentences[from].End-p.Sentences[from].Start) > MaxSentenceWords:
	case from == sentence:
		p.Trace(a, b, &w.path)
		w.note(sentence, subject, object, orderOf(a, b), min(len(w.path.Steps), apartSteps-1))
	case w.CrossSentence:
		w.note(sentence, subject, object, SubjectElsewhere, apartSteps+int(max(from-sentence, sentence-from)))
	}
}

// apartSteps is what the end of a sentence counts for, as steps of a path.
const apartSteps = 30

// apartSupports is how many supports a pair keeps whose sides share no sentence.
const apartSupports = 2

// groupTerms keeps, for each pair, the shortest path of each sentence that has both sides; or else the nearest mentions.
func (w *Writer) groupTerms() {
	slices.SortFunc(w.found, func(a, b Support) int {
		return cmp.Or(cmp.Compare(a.pair, b.pair), cmp.Compare(a.Steps, b.Steps), cmp.Compare(a.Object, b.Object), cmp.Compare(b.Subject, a.Subject))
	})
	for rest := w.found; len(rest) > 0; {
		kept, n := rest[:1], 1
		for ; n < len(rest) && rest[n].pair == rest[0].pair; n++ {
			s := rest[n]
			room := !s.Order.Apart() && len(kept) < MaxSupports || kept[0].Order.Apart() && len(kept) < apartSupports
			if room && !slices.ContainsFunc(kept, func(k Support) bool { return k.sentence == s.sentence }) {
				kept = append(kept, s)
			}
		}
		for i := range kept {
			kept[i].fellows = uint8(len(kept))
		}
		w.pairs = append(w.pairs, Pair{int32(rest[0].pair >> 32), int32(rest[0].pair), kept})
		rest = rest[n:]
	}
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// role is a term's class and its side of the pair.
func (w *Writer) role(r int32, side int) atom { return w.join(w.kind(r), w.number(side)) }

// prominence says in a few values how much the document makes of a term.
func (w *Writer) prominence(r int32) atom {
	s := &w.standings[r]
	return w.join(w.number(flag(s.opens)), w.number(min(s.rank, 2)))
}

// addTerm describes one side of a pair by all of its mentions.
func (w *Writer) addTerm(r int32, side int) {
	p, s, role := w.page, &w.standings[r], w.role(r, side)
	fullest := &p.Mentions[p.Referents[r].Fullest]
	w.add2(termHead, w.lemma(fullest.Head), w.number(side))
	w.add2(termEnding, w.ending(fullest.End-1), role)
	w.add2(termLength, w.number(scale(fullest.End-fullest.Start)), role)
	for i := fullest.Start; i < min(fullest.End, fullest.Start+maxNameWords); i++ {
		w.add2(termWord, w.stem(i), w.number(side))
	}
	if !w.CrossSentence {
		return
	}
	w.add2(termProminence, w.prominence(r), role)
	w.add2(termCloses, w.number(flag(s.closes)), role)
	w.add2(termCount, w.number(scale(len(s.mentions))), role)
	w.add2(termRivals, w.number(scale(s.rivals)), role)
	w.add2(termKin, w.join(w.number(min(scale(s.kin), 3)), w.number(flag(s.general))), role)
	start := len(w.out)
	for _, i := range s.mentions[:min(len(s.mentions), describedMentions)] {
		m := &p.Mentions[i]
		sentence := p.Words[m.Head].Sentence
		left, _ := w.neighbour(m.Start-1, -1, sentence)
		right, next := w.neighbour(m.End, 1, sentence)
		if m.End < p.Sentences[sentence].End && p.Words[m.End].Key == 0 {
			farRight, _ := w.neighbour(next, 1, sentence)
			right = w.join(right, farRight)
		}
		w.add2(anyBefore, left, role)
		w.add2(anyAfter, right, role)
		if head, tie := w.governor(m.Head); head != mention.None {
			w.add2(anyGovernor, w.join(w.general(head), tie), role)
		}
	}
	slices.Sort(w.out[start:])
	w.out = w.out[:start+len(slices.Compact(w.out[start:]))]
}

func (w *Writer) ending(word int32) atom {
	text := w.page.Spelling(word)
	text = text[max(0, len(text)-3):]
	return w.named(mention.HashLower(text), text)
}

// addTermSupport describes what a support's own sentence does not: where it stands, and how the document treats the two sides.
func (w *Writer) addTermSupport(s *Support, kinds atom) {
	p := w.page
	a, b := &p.Mentions[s.Subject], &p.Mentions[s.Object]
	apart := w.number(flag(s.Order.Apart()))
	if s.Order.Apart() {
		w.add2(sentencesApart, w.number(scale(int(s.Steps)-apartSteps)), w.number(flag(a.Start < b.Start)))
		w.addClause(a, w.role(a.Referent, 0))
	} else {
		w.add2(denied, w.number(flag(!w.path.Asserted)), nothing)
		w.addAttachmentOfSubject(a)
	}
	if !w.CrossSentence {
		return
	}
	place := w.number(flag(s.sentence > 0) + flag(int(s.sentence) >= len(p.Sentences)-2))
	w.add2(sentencePlace, place, apart)
	w.add2(sharedSentences, w.join(w.number(int(s.fellows)), apart), kinds)
	w.add2(bothProminent, w.join(w.prominence(a.Referent), w.prominence(b.Referent)), apart)
	w.add2(bothClose, w.number(2*flag(w.standings[a.Referent].closes)+flag(w.standings[b.Referent].closes)), apart)
	w.add2(bothCounted, w.join(w.number(scale(p.Referents[a.Referent].Count)/2), w.number(scale(p.Referents[b.Referent].Count)/2)), w.join(kinds, apart))
	w.addSentenceWords(b, apart)
}

func (w *Writer) addAttachmentOfSubject(a *mention.Mention) {
	if head, tie := w.governor(a.Head); head != mention.None {
		w.add2(subjectGovernor, w.general(head), tie)
	}
}

// addSentenceWords adds the stems of the nouns, verbs and adjectives near a mention, which tell a finding from its background.
func (w *Writer) addSentenceWords(m *mention.Mention, variant atom) {
	p := w.page
	s := &p.Sentences[p.Words[m.Head].Sentence]
	for i := max(s.Start, m.Start-maxBetween); i < min(s.End, m.End+maxBetween); i++ {
		if t := &p.Words[i]; t.Mention == mention.None && (t.Tag == nlp.NOUN || t.Tag == nlp.VERB || t.Tag == nlp.ADJ) {
			w.add2(nearWord, w.stem(i), variant)
		}
	}
}

// vectors returns those of a support's two heads, and of the word that joins them: the top of the path just traced, or the object's governor.
func (w *Writer) vectors(s *Support) *classify.Vectors {
	p := w.page
	a, b := p.Mentions[s.Subject].Head, p.Mentions[s.Object].Head
	joint, _ := w.governor(b)
	if !s.Order.Apart() {
		joint = w.path.Steps[slices.IndexFunc(w.path.Steps, func(s mention.Step) bool { return s.Direction == mention.Top })].Word
	}
	if joint == mention.None {
		joint = b
	}
	return &classify.Vectors{p.Vectors.Row(int(a)), p.Vectors.Row(int(b)), p.Vectors.Row(int(joint))}
}
