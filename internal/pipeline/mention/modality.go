package mention

import (
	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/nlp"
)

// Modality says whether the text vouches for what a word predicates.
type Modality uint8

// The modalities, from the surest.
const (
	Asserted Modality = iota
	Negated           // "was not born", "neither … nor", "instead of"
	Irrealis          // Wished for, planned, supposed, doubted, conditional or questioned.

	unmarked Modality = 0xff
)

// markModality sets the modality of each word of a sentence. A word takes it from its own function
// words, or from the predicate that it completes. Appositions and relative clauses stand on their own.
func (p *Discourse) markModality(s *Sentence) {
	var present lang.Role
	for i := s.Start; i < s.End; i++ {
		present |= p.Words[i].role
	}
	s.respective = present&lang.Respective != 0
	question := p.isQuestion(s)
	if present&(lang.Negation|lang.Modal|lang.Condition|lang.Doubt|lang.NonFactive|lang.Hearsay|lang.Replaced) == 0 && !question {
		return
	}
	for i := s.Start; i < s.End; i++ {
		p.Words[i].Modality = unmarked
		if head := p.Words[i].Head; head != None {
			p.Words[head].children |= p.cue(i, s)
		}
		// Of a question, only relative clauses and appositions are taken for granted.
		if w := &p.Words[i]; question && (w.Head == None || w.Tag == nlp.VERB && w.Dep != nlp.AclRelcl && w.Dep != nlp.Acl) {
			w.children |= lang.Doubt
		}
	}
	p.doubtContents(s)
	for i := s.Start; i < s.End; i++ {
		p.modality(i)
	}
}

// doubtContents marks the clause in "the myth that…" and in "Reports that… are false". It goes by the
// order of the words, because a parser often takes such a clause for a relative one, which would stand.
func (p *Discourse) doubtContents(s *Sentence) {
	last := s.End - 1
	for last > s.Start && p.Words[last].Key == 0 {
		last--
	}
	refuted := p.is(last, lang.NonFactive) && p.Words[last].Tag != nlp.NOUN && !p.Words[last].Capital
	for i := s.Start + 1; i < s.End; i++ {
		if !p.is(i, lang.That) || p.Words[i-1].Tag != nlp.NOUN || !p.is(i-1, lang.NonFactive) && (!refuted || i > s.Start+4) {
			continue
		}
		for i < s.End && p.Words[i].Tag != nlp.VERB && !p.Words[i].Copular {
			i++
		}
		if i < s.End {
			p.Words[i].children |= lang.Doubt
		}
	}
}

func (p *Discourse) isQuestion(s *Sentence) bool {
	last := s.End - 1
	for last > s.Start && p.Words[last].Key == 0 && p.Spelling(last) != "?" {
		last--
	}
	if last < s.Start || p.Spelling(last) != "?" {
		return false
	}
	// A statement may end in a title such as "Who Framed Roger Rabbit?". A question has nothing before a quoted ending.
	return last == s.End-1 || p.Words[s.Start].Key == 0 || p.Words[s.Start].Tag == nlp.AUX
}

// cue returns the roles with which a function word marks its head.
func (p *Discourse) cue(i int32, s *Sentence) lang.Role {
	w := &p.Words[i]
	if w.Capital && i > s.Start+1 {
		return 0 // Part of a title: "Never Say Never Again".
	}
	switch w.Dep {
	case nlp.Aux, nlp.AuxPass, nlp.Cop:
		if head := &p.Words[w.Head]; head.Dep == nlp.Advcl && head.Subject > i {
			return lang.Condition // "Had she married him, …"
		}
		return w.role & lang.Modal
	case nlp.Advmod, nlp.Det, nlp.Cc, nlp.CcPreconj, nlp.Mark, nlp.Case:
		if i+1 < s.End && p.is(i, lang.Negation) && p.is(i+1, lang.OnlyWord|lang.Longer) {
			return 0
		}
		roles := w.role & (lang.Negation | lang.Later | lang.Condition | lang.Doubt | lang.Contrast)
		if head := &p.Words[w.Head]; head.Tag != nlp.VERB && !head.Copular || i > w.Head {
			roles &^= lang.Doubt // "nearly 40 films"
		}
		if p.is(i, lang.Replaced) && (w.Dep != nlp.Advmod || i+1 < s.End && p.is(i+1, lang.Of|lang.Than)) {
			roles |= lang.Negation
		}
		return roles
	}
	return 0
}

func (p *Discourse) modality(i int32) Modality {
	w := &p.Words[i]
	if w.Modality != unmarked {
		return w.Modality
	}
	w.Modality = Asserted // Set first, so that a cycle ends.
	subjectNegated := w.Subject != None && (p.Words[w.Subject].children&lang.Negation != 0 || p.is(w.Subject, lang.Negation))
	switch {
	case w.children&(lang.Condition|lang.Doubt) != 0, w.children&lang.Modal != 0 && w.children&lang.Later == 0 && !p.goesOn(i):
		w.Modality = Irrealis
	case w.children&lang.Negation != 0 || subjectNegated:
		w.Modality = Negated
	case w.Head != None:
		w.Modality = p.inherited(w)
	}
	return w.Modality
}

// goesOn reports whether a verb opens "go on to", which tells of the past even after "would".
func (p *Discourse) goesOn(i int32) bool {
	return p.is(i, lang.Go) && int(i+1) < len(p.Words) && p.is(i+1, lang.On)
}

func (p *Discourse) inherited(w *Word) Modality {
	head := &p.Words[w.Head]
	marked := w.Marker != None
	switch w.Dep {
	case nlp.Xcomp, nlp.Ccomp, nlp.Csubj:
	case nlp.Acl:
		if !marked {
			return Asserted // "a company founded by …"
		}
	case nlp.Advcl:
		if marked && !p.is(w.Marker, lang.Goal) || !marked && (!p.is(w.Head, lang.NonFactive) || w.Subject == None) {
			return Asserted
		}
	case nlp.Conj:
		if w.children&lang.Contrast != 0 && (w.Tag == nlp.VERB || w.Copular || p.modality(w.Head) == Negated) || w.Subject != None && head.children&(lang.Condition|lang.Doubt) == 0 && head.Dep != nlp.Ccomp {
			return Asserted
		}
		return p.modality(w.Head)
	default:
		return Asserted
	}
	if p.is(w.Head, lang.NonFactive) || w.Dep == nlp.Xcomp && p.is(w.Head, lang.Hearsay) {
		return Irrealis
	}
	return p.modality(w.Head)
}
