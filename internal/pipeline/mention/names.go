package mention

import (
	"slices"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// readTitle notes the words of a title without its "(…)" part, and returns their key.
func (p *Discourse) readTitle(title string) uint64 {
	title, _ = pagetitle.Cut(title)
	p.title, p.titleRoles = p.title[:0], p.titleRoles[:0]
	p.tokens = nlp.Tokenize(title, p.tokens[:0])
	for _, t := range p.tokens {
		if key := kb.NameKey(title[t.Start:t.End]); key != 0 {
			p.title, p.titleRoles = append(p.title, key), append(p.titleRoles, lang.RoleOf(HashLower(t.In(title))))
		}
	}
	return kb.NameKey(title)
}

// findNames returns a sentence's names in order. Where two overlap, the page's title wins
// over a run that is known to be whole, and that over the parser's name.
func (p *Discourse) findNames(sentence int32, titleKey uint64, whole []Run) []nlp.Name {
	s := &p.Sentences[sentence]
	p.names = p.names[:0]
	for _, n := range p.parse.Sentences[sentence].Names {
		p.names = append(p.names, nlp.Name{Start: n.Start + s.Start, End: n.End + s.Start, Kind: n.Kind})
	}
	for _, run := range whole {
		p.overrule(run)
	}
	for i := s.Start; i < s.End; i++ {
		if end := p.matchTitle(i, s.End, titleKey); end != None {
			p.overrule(Run{i, end})
			i = end - 1
		}
	}
	p.addProperNouns(s)
	slices.SortFunc(p.names, func(a, b nlp.Name) int { return int(a.Start - b.Start) })
	if p.extras.News {
		body := p.afterDateline(s)
		return p.withBodies(s, p.withoutTitles(slices.DeleteFunc(p.names, func(n nlp.Name) bool { return n.End <= body })))
	}
	return p.names
}

// matchTitle returns the end of the title if it is spelled from word i on, or None.
func (p *Discourse) matchTitle(i, limit int32, titleKey uint64) int32 {
	if len(p.title) == 0 || p.Words[i].Key == 0 {
		return None
	}
	if w := &p.Words[i]; len(p.title) == 1 && w.Key != titleKey && w.Tag == nlp.NOUN && w.Sentence == 0 && kb.NameKey(w.Lemma) == titleKey {
		return i + 1 // "Owls are birds."
	}
	if p.Words[i].Key != p.title[0] || len(p.title) == 1 && !p.Words[i].Capital && p.Words[i].Tag != nlp.NOUN {
		return None
	}
	key := uint64(0)
	for end := i; end < min(limit, i+int32(len(p.tokens))+2); end++ {
		key = kb.ExtendKey(key, p.Spelling(end))
		if key == titleKey {
			return end + 1
		}
	}
	return None
}

// overrule makes a run a name, unless it lies inside one. It takes the kind of the name at its head, if that fills most of it.
func (p *Discourse) overrule(run Run) {
	kind, head := nlp.Other, p.head(run)
	for _, n := range p.names {
		if n.Start <= run.Start && run.End <= n.End {
			return
		}
		if n.Start <= head && head < n.End && 2*(n.End-n.Start) > run.End-run.Start {
			kind = n.Kind
		}
	}
	switch {
	case kind != nlp.Other:
	case p.is(head, lang.OrganisationNoun):
		kind = nlp.Organisation
	case p.is(head, lang.PlaceNoun):
		kind = nlp.Place
	}
	p.names = slices.DeleteFunc(p.names, func(n nlp.Name) bool { return n.Start < run.End && run.Start < n.End })
	p.names = append(p.names, nlp.Name{Start: run.Start, End: run.End, Kind: kind})
}

// addProperNouns adds the runs of proper nouns that the name finder passed over.
func (p *Discourse) addProperNouns(s *Sentence) {
	free := func(i int32) bool {
		return i < s.End && p.Words[i].Tag == nlp.PROPN && p.Words[i].Capital && !p.is(i, lang.Month|lang.Era|lang.Honorific) &&
			!slices.ContainsFunc(p.names, func(n nlp.Name) bool { return n.Start <= i && i < n.End })
	}
	for i := s.Start; i < s.End; i++ {
		end := i
		for free(end) {
			end++
		}
		if end == i {
			continue
		}
		// One that modifies a name, or takes "of", is mostly an office: "Governor of Ohio".
		head := &p.Words[p.head(Run{i, end})]
		if head.Dep == nlp.Nsubj || head.Dep == nlp.NsubjPass || head.Dep != nlp.Compound && (end == s.End || !p.is(end, lang.Of)) {
			p.names = append(p.names, nlp.Name{Start: i, End: end, Kind: nlp.Other})
		}
		i = end
	}
}

// core trims what does not tell one name from another: "The", "Dr." and "Inc.".
func (p *Discourse) core(run Run) Run {
	for run.End-run.Start > 1 && (p.is(run.Start, lang.Definite|lang.Honorific) || p.Words[run.Start].Key == 0) {
		run.Start++
	}
	for run.End-run.Start > 1 && (p.is(run.End-1, lang.LegalForm) || p.Words[run.End-1].Key == 0) {
		run.End--
	}
	return run
}
