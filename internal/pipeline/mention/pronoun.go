package mention

import (
	"slices"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/nlp"
)

// mostSalient returns the best earlier referent for word i. fit weighs each; 0 rules it out.
func (p *Discourse) mostSalient(i int32, fit func(r int32) float32) int32 {
	best, bestScore := int32(None), float32(0.01)
	try := func(r int32, bonus float32) {
		if score := fit(r) * (p.salience(r, i) + bonus); score > bestScore {
			best, bestScore = r, score
		}
	}
	if p.Topic != None {
		try(p.Topic, topicBonus*min(1, float32(len(p.title)+len(p.Referents[p.Topic].Nouns))))
	}
	for m := int32(len(p.Mentions)) - 1; m >= max(0, int32(len(p.Mentions))-Reach/4); m-- {
		if r := p.Mentions[m].Referent; p.Referents[r].last == m {
			try(r, 0)
		}
	}
	return best
}

// referentAt returns the referent of the mention that covers a word, or None.
func (p *Discourse) referentAt(word int32) int32 {
	if word == None || p.Words[word].Mention == None {
		return None
	}
	return p.Mentions[p.Words[word].Mention].Referent
}

// pronounFit says how well each type of referent suits a kind of pronoun.
var pronounFit = map[lang.Role][Types]float32{
	lang.Male:    {Person: 1, Other: 0.05},
	lang.Female:  {Person: 1, Other: 0.05},
	lang.Neuter:  {Organisation: 1, Place: 0.8, Other: 1},
	lang.Plural:  {Organisation: 1, Other: 0.5},
	lang.Speaker: {Person: 1, Organisation: 1},
}

func (p *Discourse) addPronoun(i int32) {
	w := &p.Words[i]
	kind := w.role & lang.Pronoun
	fits, excluded, partner := pronounFit[kind], int32(None), int32(None)
	switch {
	case w.Head == None:
	case (w.Dep == nlp.Obj || w.Dep == nlp.Obl) && !p.is(i, lang.Reflexive):
		excluded = p.referentAt(p.Words[w.Head].Subject) // In "Ann met her", she is not Ann.
	case w.Dep == nlp.NmodPoss && (p.Words[w.Head].Dep == nlp.Conj || p.Words[w.Head].Dep == nlp.Appos) && p.is(max(i-1, 0), lang.And):
		partner = p.referentAt(p.Words[w.Head].Head) // In "Tom and his wife", he is Tom.
	}
	r := p.mostSalient(i, func(r int32) float32 {
		ref := &p.Referents[r]
		switch {
		case r == excluded || (kind == lang.Speaker) != (ref.gender == lang.Speaker):
			return 0
		case ref.gender&(lang.Male|lang.Female) != 0 && ref.gender != kind:
			return 0
		case r == partner:
			return 20 * fits[ref.Type]
		case r == p.Topic && kind == lang.Neuter && ref.Type == Person && w.Dep != nlp.Obj && w.Sentence < 4:
			return 0.05 // The name finder may have taken a firm for a person.
		case ref.gender == kind:
			return 2
		case r == p.Topic && kind&(lang.Male|lang.Female) != 0 && p.describedAs(r, lang.OrganisationNoun|lang.PlaceNoun|lang.WorkNoun) && ref.Type != Person:
			return 0
		case r == p.Topic && kind&(lang.Male|lang.Female) != 0 && ref.Type == Other:
			return 0.6 // The name finder may have missed a person.
		case r == p.Topic && kind&(lang.Male|lang.Female) != 0 && ref.Type != Person && w.Dep.Base() == nlp.Nsubj:
			return 0.02 // Or mistaken one, if nobody else is named.
		}
		return fits[ref.Type]
	})
	if r == None {
		r = p.newFromPronoun(i, kind)
	}
	if kind&(lang.Male|lang.Female|lang.Speaker) != 0 {
		p.Referents[r].gender = kind
	}
	if r == p.Topic && kind&(lang.Male|lang.Female) != 0 && w.Dep.Base() == nlp.Nsubj && !p.describedAs(r, lang.OrganisationNoun|lang.PlaceNoun|lang.WorkNoun) {
		p.Referents[r].Type = Person
	}
	if kind == lang.Neuter && p.Referents[r].Type == Person && (len(p.Referents[r].Nouns) == 0 || p.describedAs(r, lang.OrganisationNoun)) {
		p.Referents[r].Type = Organisation
	}
	p.refer(Run{i, i + 1}, Pronoun, r)
}

func (p *Discourse) describedAs(r int32, kind lang.Role) bool {
	return slices.ContainsFunc(p.Referents[r].Nouns, func(noun int32) bool { return p.is(noun, kind) })
}

// newFromPronoun returns the referent of a pronoun that nothing earlier suits.
func (p *Discourse) newFromPronoun(i int32, kind lang.Role) int32 {
	if kind&(lang.Male|lang.Female) != 0 || kind == lang.Speaker && p.is(i, lang.Singular) {
		return p.addReferent(Person, 0)
	}
	if kind == lang.Speaker {
		return p.addReferent(Organisation, 0)
	}
	return p.addReferent(Other, 0)
}

// relativeTo returns the referent of the word that opens a relative clause, or None.
func (p *Discourse) relativeTo(i int32) int32 {
	if tag := p.Words[i].Tag; tag == nlp.DET || p.Words[i].Dep == nlp.Mark && p.is(i, lang.That) {
		return None
	}
	fits := func(r int32) bool {
		switch {
		case r == None || p.Referents[r].Type.IsValue():
			return false
		case p.is(i, lang.Animate):
			return p.Referents[r].Type != Place
		}
		return p.Referents[r].Type != Person || p.is(i, lang.Neutral)
	}
	if r := p.antecedent(i); fits(r) {
		return r
	}
	// A parser often hangs such a clause on the wrong word, but it mostly follows its own.
	first := p.Sentences[p.Words[i].Sentence].Start
	if r := p.nameBefore(p.skipBack(i-1, first, func(i int32) bool { return p.Words[i].Tag == nlp.ADP }), first); !p.is(i, lang.That) && fits(r) {
		return r
	}
	return None
}

// antecedent returns the referent on which the parse hangs the relative clause of word i, or None.
func (p *Discourse) antecedent(i int32) int32 {
	clause := p.Words[i].Head
	for n := 0; n < 2 && clause != None && p.Words[clause].Dep != nlp.AclRelcl; n++ {
		clause = p.Words[clause].Head
	}
	if clause == None || p.Words[clause].Dep != nlp.AclRelcl || p.Words[clause].Head > i {
		return None
	}
	// The clause may hang on a noun that describes the referent: "Ann is a poet and painter who…".
	noun := p.Words[clause].Head
	if noun != None && p.Words[noun].Mention == None && p.Words[noun].Dep == nlp.Conj {
		noun = p.Words[noun].Head
	}
	r := p.referentAt(noun)
	if r == None && noun != None && p.Words[noun].Copular && p.Words[noun].Modality == Asserted {
		r = p.referentAt(p.Words[noun].Subject)
	} else if r == None && noun != None && p.Words[noun].Dep == nlp.Appos {
		r = p.referentAt(p.Words[noun].Head)
	}
	return r
}

// described returns the referent of "the NOUN", or None.
func (p *Discourse) described(noun int32) int32 {
	w := &p.Words[noun]
	if w.Tag != nlp.NOUN || w.Lower != w.Root || w.Dep == nlp.Compound || w.Copular || w.Dep == nlp.Appos {
		return None
	}
	if next := noun + 1; next < p.Sentences[w.Sentence].End && (p.Words[next].Capital || p.is(next, lang.Of) || p.Spelling(next) == `"`) {
		return None // "the city of Paris" names its own referent.
	}
	return p.mostSalient(noun, func(r int32) float32 {
		ref := &p.Referents[r]
		m := &p.Mentions[ref.Fullest]
		switch {
		case m.Form != Name:
			return 0
		case slices.ContainsFunc(ref.Nouns, func(n int32) bool { return p.Words[n].Root == w.Root }), ref.Type != Person && p.Words[m.Head].Root == w.Root:
			return 2
		case ref.Type == Organisation && p.is(noun, lang.OrganisationNoun):
			return 0.5
		case r == p.Topic && (ref.Type == Place && p.is(noun, lang.PlaceNoun) || ref.Type == Other && p.is(noun, lang.WorkNoun) && len(ref.Nouns) == 0):
			return 0.5
		case len(ref.Nouns) > 0 || ref.gender != 0 || w.Dep.Base() != nlp.Nsubj && w.Dep != nlp.NmodPoss:
		// The name finder often mistakes a firm or a work that it has never met.
		case ref.Type == Other && p.is(noun, lang.OrganisationNoun|lang.WorkNoun), ref.Type == Place && p.is(noun, lang.PlaceNoun):
			return 0.2
		case ref.Type != Person && p.is(noun, lang.OrganisationNoun|lang.WorkNoun):
			return 0.05
		}
		return 0
	})
}
