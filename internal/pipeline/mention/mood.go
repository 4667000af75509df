package mention

import "github.com/factmill/factmill/nlp"

// Mood says whether the text vouches for what a word predicates.
type Mood uint8

// The moods, from the surest.
const (
	Asserted Mood = iota
	Denied        // "was not born", "neither … nor", "instead of"
	Unreal        // Wished for, planned, supposed, doubted, conditional or questioned.

	unmarked Mood = 0xff
)

// markMoods sets the mood of each word of a sentence. A word takes it from its own function
// words, or from the predicate that it completes. Appositions and relative clauses stand on their own.
func (p *Page) markMoods(s *Sentence) {
	var present role
	for i := s.Start; i < s.End; i++ {
		present |= p.Words[i].role
	}
	s.respective = present&respective != 0
	question := p.isQuestion(s)
	if present&(negation|modal|condition|doubt|nonFactive|hearsay|replaced) == 0 && !question {
		return
	}
	for i := s.Start; i < s.End; i++ {
		p.Words[i].Mood = unmarked
		if head := p.Words[i].Head; head != None {
			p.Words[head].children |= p.cue(i, s)
		}
		// Of a question, only relative clauses and appositions are taken for granted.
		if w := &p.Words[i]; question && (w.Head == None || w.Tag == nlp.VERB && w.Dep != nlp.AclRelcl && w.Dep != nlp.Acl) {
			w.children |= doubt
		}
	}
	p.doubtContents(s)
	for i := s.Start; i < s.End; i++ {
		p.mood(i)
	}
}

// doubtContents marks the clause in "the myth that…" and in "Reports that… are false". It goes by the
// order of the words, because a parser often takes such a clause for a relative one, which would stand.
func (p *Page) doubtContents(s *Sentence) {
	last := s.End - 1
	for last > s.Start && p.Words[last].Key == 0 {
		last--
	}
	refuted := p.is(last, nonFactive) && p.Words[last].Tag != nlp.NOUN && !p.Words[last].Capital
	for i := s.Start + 1; i < s.End; i++ {
		if p.Spelling(i) != "that" || p.Words[i-1].Tag != nlp.NOUN || !p.is(i-1, nonFactive) && (!refuted || i > s.Start+4) {
			continue
		}
		for i < s.End && p.Words[i].Tag != nlp.VERB && !p.Words[i].Copular {
			i++
		}
		if i < s.End {
			p.Words[i].children |= doubt
		}
	}
}

func (p *Page) isQuestion(s *Sentence) bool {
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
func (p *Page) cue(i int32, s *Sentence) role {
	w := &p.Words[i]
	if w.Capital && i > s.Start+1 {
		return 0 // Part of a title: "Never Say Never Again".
	}
	switch w.Dep {
	case nlp.Aux, nlp.AuxPass, nlp.Cop:
		if head := &p.Words[w.Head]; head.Dep == nlp.Advcl && head.Subject > i {
			return condition // "Had she married him, …"
		}
		return w.role & modal
	case nlp.Advmod, nlp.Det, nlp.Cc, nlp.CcPreconj, nlp.Mark, nlp.Case:
		if i+1 < s.End && p.is(i, negation) && (p.is(i+1, onlyWord) || p.Spelling(i+1) == "longer") {
			return 0
		}
		roles := w.role & (negation | later | condition | doubt | contrast)
		if head := &p.Words[w.Head]; head.Tag != nlp.VERB && !head.Copular || i > w.Head {
			roles &^= doubt // "nearly 40 films"
		}
		if p.is(i, replaced) && (w.Dep != nlp.Advmod || i+1 < s.End && (p.Spelling(i+1) == "of" || p.Spelling(i+1) == "than")) {
			roles |= negation
		}
		return roles
	}
	return 0
}

func (p *Page) mood(i int32) Mood {
	w := &p.Words[i]
	if w.Mood != unmarked {
		return w.Mood
	}
	w.Mood = Asserted // Set first, so that a cycle ends.
	subjectDenied := w.Subject != None && (p.Words[w.Subject].children&negation != 0 || p.is(w.Subject, negation))
	switch {
	case w.children&(condition|doubt) != 0, w.children&modal != 0 && w.children&later == 0 && !p.goesOn(i):
		w.Mood = Unreal
	case w.children&negation != 0 || subjectDenied:
		w.Mood = Denied
	case w.Head != None:
		w.Mood = p.inherited(w)
	}
	return w.Mood
}

// goesOn reports whether a verb opens "go on to", which tells of the past even after "would".
func (p *Page) goesOn(i int32) bool {
	return p.Words[i].Lemma == "go" && int(i+1) < len(p.Words) && p.Spelling(i+1) == "on"
}

func (p *Page) inherited(w *Word) Mood {
	head := &p.Words[w.Head]
	marker := ""
	if w.Marker != None {
		marker = p.Words[w.Marker].Lemma
	}
	switch w.Dep {
	case nlp.Xcomp, nlp.Ccomp, nlp.Csubj:
	case nlp.Acl:
		if marker == "" {
			return Asserted // "a company founded by …"
		}
	case nlp.Advcl:
		if marker != "to" && marker != "of" && marker != "about" && marker != "from" && (marker != "" || !p.is(w.Head, nonFactive) || w.Subject == None) {
			return Asserted
		}
	case nlp.Conj:
		if w.children&contrast != 0 && (w.Tag == nlp.VERB || w.Copular || p.mood(w.Head) == Denied) || w.Subject != None && head.children&(condition|doubt) == 0 && head.Dep != nlp.Ccomp {
			return Asserted
		}
		return p.mood(w.Head)
	default:
		return Asserted
	}
	if p.is(w.Head, nonFactive) || w.Dep == nlp.Xcomp && p.is(w.Head, hearsay) {
		return Unreal
	}
	return p.mood(w.Head)
}
