package mention

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/nlp"
)

const (
	// Reach is how many mentions back a short name or a pronoun looks. It keeps a long document linear in time.
	Reach = 120
	// firstNameReach is how many sentences back a bare first name looks.
	firstNameReach = 4
	// topicBonus is how much likelier a pronoun is to mean the page's topic, in the units of salience.
	topicBonus = 1.2
)

// resolve adds the mentions of one sentence from left to right, each to an earlier referent or a new one.
func (p *Discourse) resolve(sentence int32, names []nlp.Name, titleKey uint64) {
	s := &p.Sentences[sentence]
	for i := s.Start; i < s.End; {
		for len(names) > 0 && names[0].Start < i {
			names = names[1:]
		}
		w, end := &p.Words[i], i+1
		d, dateEnd := p.readDate(i, s.End)
		// In "In 1990 Apex Motors moved", the year is no part of the name.
		if dateEnd > i && i == s.Start+1 && p.Words[s.Start].Tag == nlp.ADP && len(names) > 0 && names[0].Start == i && dateEnd < names[0].End {
			names[0].Start = dateEnd
		}
		if dateEnd == i && (p.extras.Amounts || p.extras.News) {
			p.noteQuote(i)
			next := p.addExtra(i, names)
			if next > i {
				i = next
				continue
			}
		}
		switch named := len(names) > 0 && names[0].Start == i; {
		case dateEnd > i && (!named || dateEnd >= names[0].End && p.key(Run{i, dateEnd}) != titleKey):
			end = dateEnd
			p.addDate(Run{i, end}, d)
		case named:
			end = names[0].End
			p.addName(Run{i, end}, Type(names[0].Kind), titleKey)
		case p.filerAt(i) != None:
			p.refer(Run{i, end}, Description, p.filerAt(i))
		case w.Tag == nlp.PRON && p.is(i, lang.Pronoun) && w.Dep != nlp.Expl:
			p.addPronoun(i)
		case p.is(i, lang.Relative):
			if r := p.relativeTo(i); r != None {
				p.refer(Run{i, end}, Pronoun, r)
			}
		case p.is(i, lang.Definite) && w.Head == i+1 && p.filerAt(i+1) == None && (len(names) == 0 || names[0].Start > i+1):
			if r := p.described(i + 1); r != None {
				end++
				p.refer(Run{i, end}, Description, r)
			}
		}
		i = end
	}
	if sentence == 0 && p.Topic == None {
		p.guessTopic(s, titleKey)
	}
	p.findNouns(s)
}

func (p *Discourse) addName(run Run, kind Type, titleKey uint64) {
	key, core := p.key(run), p.core(run)
	coreKey := key
	if core != run {
		coreKey = p.key(core)
	}
	if key == 0 {
		return
	}
	isTitle, firm := key == titleKey || coreKey == titleKey, p.is(run.End-1, lang.LegalForm) && core.End < run.End
	r, ok := p.byKey[coreKey]
	// A firm that is named after a person is not that person.
	if ok && p.Referents[r].Key != key && (personAndFirm(kind, p.Referents[r].Type) && core.End-core.Start > 1 || firm && p.Referents[r].Type == Person) {
		r, ok = p.byKey[key]
		ok = ok && p.Referents[r].Type == kind
	}
	alias, kinWord := p.aliasOf(run, kind), p.kinBefore(run)
	switch {
	case isTitle && p.Topic != None:
		r = p.Topic
	case ok:
	case alias != None:
		r = alias
		if p.Referents[r].Alias == None && isLatin(p.Spelling(run.Start)) {
			p.Referents[r].Alias = int32(len(p.Mentions))
		}
	default:
		// "Acme Inc." is a whole name, and "his son Tom Lee" another person than Ben Tom Lee.
		r = p.sameName(core, kind)
		if r == None || firm || kinWord != None && (r == p.Topic || p.inSentence(r, run.Start)) {
			r = p.addReferent(kind, key)
		}
	}
	p.byKey[key], p.byKey[coreKey] = r, r
	ref := &p.Referents[r]
	if ref.Count > 0 && run.End-run.Start > p.Mentions[ref.Fullest].End-p.Mentions[ref.Fullest].Start && !p.is(run.Start, lang.Honorific) && (r != alias || isTitle) {
		ref.Fullest, ref.Key = int32(len(p.Mentions)), key
	}
	p.noteGender(r, run.Start)
	if kinWord != None && !p.is(run.Start-1, lang.Of) {
		p.noteGender(r, kinWord)
	} else if run.Start > 0 && p.is(run.Start-1, lang.Honorific) {
		p.noteGender(r, run.Start-1)
	}
	if p.Topic == None && (isTitle || len(p.Mentions) == 0 && p.sharesTitle(core)) {
		p.Topic = r
	}
	p.refer(run, Name, r)
}

func personAndFirm(a, b Type) bool {
	return a == Person && b == Organisation || a == Organisation && b == Person
}

// inSentence reports whether a referent was last mentioned in the sentence of a word.
func (p *Discourse) inSentence(r, word int32) bool {
	return p.Words[p.Mentions[p.Referents[r].last].Start].Sentence == p.Words[word].Sentence
}

// noteGender takes a person's gender from a word for them, such as "Mrs" or "son". It serves only to resolve pronouns.
func (p *Discourse) noteGender(r, word int32) {
	switch ref := &p.Referents[r]; {
	case ref.gender != 0 || ref.Type != Person:
	case p.is(word, lang.Masculine):
		ref.gender = lang.Male
	case p.is(word, lang.Feminine):
		ref.gender = lang.Female
	}
}

// sharesTitle reports whether a name holds half the words of the page's title.
func (p *Discourse) sharesTitle(run Run) bool {
	if len(p.title) == 0 || p.endsTitle(run) {
		return false
	}
	shared := 0
	for i := run.Start; i < run.End; i++ {
		if slices.Contains(p.title, p.Words[i].Key) {
			shared++
		}
	}
	return 2*shared >= len(p.title)
}

// endsTitle reports whether a name is only what follows "of" or "in" in the title. "History of Peru" is not about Peru.
func (p *Discourse) endsTitle(run Run) bool {
	at := len(p.title) - int(run.End-run.Start)
	if at < 2 || !slices.EqualFunc(p.title[at:], p.Words[run.Start:run.End], func(key uint64, w Word) bool { return key == w.Key }) {
		return false
	}
	if p.titleRoles[at-1]&lang.Definite != 0 {
		at--
	}
	return p.titleRoles[at-1]&(lang.Of|lang.In) != 0
}

// guessTopic takes the subject of the opening sentence as the topic. Under a title that
// the sentence does not spell, it must be a definition or start with a pronoun.
func (p *Discourse) guessTopic(s *Sentence, titleKey uint64) {
	for i := s.Start; i < s.End; i++ {
		root := &p.Words[i]
		if root.Head != None || root.Subject == None {
			continue
		}
		m := p.Words[root.Subject].Mention
		if m == None && root.Copular && titleKey == 0 && len(s.Mentions) > 0 && p.Mentions[s.Mentions[0]].Start <= s.Start+1 {
			m = s.Mentions[0]
		}
		switch {
		case m != None && p.Mentions[m].Form == Name && (titleKey == 0 || root.Copular && !p.endsTitle(Run{p.Mentions[m].Start, p.Mentions[m].End})):
			p.Topic = p.Mentions[m].Referent
		case m != None && p.Mentions[m].Form == Pronoun && titleKey != 0 && !p.is(root.Subject, lang.Speaker):
			p.Topic = p.Mentions[m].Referent
		case m == None && titleKey != 0 && root.Copular && slices.Contains(p.title, p.Words[root.Subject].Key):
			p.Topic = p.addReferent(Other, p.Words[root.Subject].Key)
			p.refer(Run{root.Subject, root.Subject + 1}, Name, p.Topic)
		}
	}
}

// sameName returns the earlier referent that a new spelling stands for: a surname, a short form or an acronym.
func (p *Discourse) sameName(run Run, kind Type) int32 {
	if p.Topic != None && p.abbreviates(run, kind, p.Topic) {
		return p.Topic
	}
	if run.End-run.Start > 3 {
		return None
	}
	for m := int32(len(p.Mentions)) - 1; m >= max(0, int32(len(p.Mentions))-Reach); m-- {
		if r := p.Mentions[m].Referent; p.Referents[r].last == m && p.abbreviates(run, kind, r) {
			return r
		}
	}
	return None
}

func (p *Discourse) abbreviates(short Run, kind Type, r int32) bool {
	ref := &p.Referents[r]
	m := &p.Mentions[ref.Fullest]
	if m.Form != Name || m.End-m.Start < 2 || m.End-m.Start <= short.End-short.Start {
		return false
	}
	full := p.core(Run{m.Start, m.End})
	first := p.Words[short.Start].Key == p.Words[full.Start].Key
	last := p.Words[short.End-1].Key == p.Words[full.End-1].Key
	switch single := short.End-short.Start == 1; {
	case ref.Type == Person && single:
		// Many share a first name, so it stands only for someone in view.
		inView := r == p.Topic || p.Words[short.Start].Sentence-p.Words[p.Mentions[ref.last].Start].Sentence <= firstNameReach
		return last && (kind != Place || r == p.Topic) || first && kind == Person && inView
	case ref.Type == Person:
		return kind == Person && last && p.holds(full, short.Start) || r == p.Topic && first && p.holds(full, short.End-1)
	case ref.Type == Organisation && first && kind != Place && (single || kind != Person) && p.Words[full.Start].Tag == nlp.PROPN:
		return single && p.Words[short.Start].Tag == nlp.PROPN || !single && p.key(short) == p.key(Run{full.Start, min(full.End, full.Start+short.End-short.Start)})
	default:
		return single && p.isAcronym(p.Spelling(short.Start), Run{m.Start, m.End})
	}
}

func (p *Discourse) holds(run Run, word int32) bool {
	return slices.ContainsFunc(p.Words[run.Start:run.End], func(w Word) bool { return w.Key == p.Words[word].Key })
}

// isAcronym reports whether letters are the initials of a name. Small words may be left out.
func (p *Discourse) isAcronym(letters string, name Run) bool {
	if len(letters) < 2 || letters[1]-'a' < 26 && len(letters) != 3 {
		return false
	}
	for i := name.Start; i < name.End; i++ {
		letters = strings.TrimPrefix(letters, ".")
		if letters != "" && letters[0] == p.Text[p.Words[i].Start] || letters != "" && letters[0]+'a'-'A' == p.Text[p.Words[i].Start] {
			letters = letters[1:]
		} else if p.Words[i].Capital && !p.is(i, lang.Definite|lang.LegalForm) {
			return false
		}
	}
	return letters == "" || letters == "."
}

// refer adds a mention, and notes how prominent it makes its referent.
func (p *Discourse) refer(run Run, form Form, r int32) {
	ref, weight := &p.Referents[r], float32(0.2)
	head := &p.Words[p.head(run)]
	if head.Dep == nlp.Appos || head.Dep == nlp.Flat {
		head = &p.Words[max(head.Head, 0)]
	}
	switch head.Dep {
	case nlp.Nsubj, nlp.NsubjPass, nlp.Root:
		weight = 2
	case nlp.NmodPoss:
		weight = 0.8
	case nlp.Obj, nlp.Iobj:
		weight = 0.5
	case nlp.Compound, nlp.Amod:
		weight = 0.02
	}
	if ref.Count > 0 {
		weight += p.salience(r, run.Start) / 2
	}
	ref.salience = weight
	p.addMention(run, form, r)
}

// salience halves with each sentence since the referent was last mentioned.
func (p *Discourse) salience(r, at int32) float32 {
	ref := &p.Referents[r]
	gap := p.Words[at].Sentence - p.Words[p.Mentions[ref.last].Start].Sentence
	return ref.salience / float32(int32(1)<<min(gap, 20))
}

// maxNouns bounds what is kept of a referent that is described again and again.
const maxNouns = 6

// findNouns notes the nouns that a sentence equates with a referent.
func (p *Discourse) findNouns(s *Sentence) {
	note := func(named, noun int32) {
		if named == None || p.Words[named].Mention == None || p.Words[noun].Mention != None {
			return
		}
		if ref := &p.Referents[p.Mentions[p.Words[named].Mention].Referent]; p.Words[noun].Tag == nlp.NOUN && len(ref.Nouns) < maxNouns {
			ref.Nouns = append(ref.Nouns, noun)
			p.noteGender(p.referentAt(named), noun)
		}
	}
	for i := s.Start; i < s.End; i++ {
		switch w := &p.Words[i]; {
		case w.Copular && w.Modality == Asserted:
			if w.Marker == None || p.Words[w.Marker].Dep != nlp.Case { // What is "under review" is no review.
				note(w.Subject, i)
			}
		case w.Head == None:
		case w.Dep == nlp.Conj && p.Words[w.Head].Copular && w.Modality == Asserted:
			note(p.Words[w.Head].Subject, i)
		case w.Dep == nlp.Appos:
			note(w.Head, i)
			note(i, w.Head)
		case w.Dep == nlp.Compound && p.Words[w.Head].Mention != None && p.Mentions[p.Words[w.Head].Mention].Start == i+1:
			note(w.Head, i)
		}
	}
}
