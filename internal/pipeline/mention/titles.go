package mention

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/nlp"
)

const maxTitleWords = 5

// titleRole returns Office or Trade for a word that can head a job title, as "vice-president" can.
func (p *Discourse) titleRole(i int32) lang.Role {
	w, text := &p.Words[i], p.Spelling(i)
	if w.Tag != nlp.NOUN && w.Tag != nlp.PROPN && !w.Capital && w.Dep != nlp.Amod {
		return 0
	}
	role := w.role
	if strings.HasSuffix(w.Lemma, lang.Expert) {
		role |= lang.Trade
	}
	if strings.Contains(text, "-") {
		role |= lang.RoleOf(HashLower(text[strings.LastIndexByte(text, '-')+1:]))
	}
	return role & (lang.Office | lang.Trade)
}

// withoutTitles cuts the job title from a name such as "President Ada Obi" or "Acme CEO", and drops a name that is only a title, a filer or a heading such as "Revenue".
func (p *Discourse) withoutTitles(names []nlp.Name) []nlp.Name {
	var kept []nlp.Name
	for _, n := range names {
		head := n.End - 1
		for head >= n.Start && p.titleRole(head) == 0 {
			head--
		}
		switch {
		case n.End-n.Start == 1 && (p.isFilerNoun(n.Start) || p.is(n.Start, lang.Gain|lang.Loss)):
		case head < n.Start, p.isSurname(n, head):
			kept = append(kept, n)
		default:
			kept = p.appendAround(kept, n, head)
		}
	}
	return kept
}

// withBodies adds the names that the name finder passed over before a title: "WHO director", "Green MP".
func (p *Discourse) withBodies(s *Sentence, names []nlp.Name) []nlp.Name {
	for i := s.Start; i+1 < s.End; i++ {
		w, title := &p.Words[i], i+1
		for title+1 < s.End && p.titleRole(title) == 0 && p.is(title, lang.TitlePart) {
			title++
		}
		if !w.Capital || p.titleRole(title) == 0 || p.titleRole(i) != 0 || p.is(i, lang.News|lang.OrganisationNoun|lang.Honorific) {
			continue
		}
		initials := w.End-w.Start > 1 && p.Spelling(i) == strings.ToUpper(p.Spelling(i))
		standsOut := w.Tag == nlp.ADJ && (i > s.Start || p.titleRole(title) == lang.Office) || w.Tag == nlp.PROPN && !p.Words[i+1].Capital
		at := slices.IndexFunc(append(names, nlp.Name{Start: s.End, End: s.End}), func(n nlp.Name) bool { return n.End > i })
		if (initials || standsOut) && (at == len(names) || names[at].Start > i) {
			names = slices.Insert(names, at, nlp.Name{Start: i, End: i + 1, Kind: nlp.Organisation})
		}
	}
	return names
}

// describesPerson reports whether a common noun says what the person beside it is, as a trade that no list has may.
func (p *Discourse) describesPerson(i int32, s *Sentence) bool {
	isPerson := func(word int32) bool {
		r := p.referentAt(word)
		return r != None && p.Referents[r].Type == Person && p.Mentions[p.Words[word].Mention].Form == Name
	}
	w := &p.Words[i]
	if w.Tag != nlp.NOUN || w.Lower != w.Root || p.is(i, lang.Kin) {
		return false
	}
	return w.Dep == nlp.Appos && isPerson(w.Head) || i+1 < s.End && isPerson(i+1) && (w.Head > i || p.Words[i+1].Head == i)
}

// isSurname tells "Stephen King" from "King Harald".
func (p *Discourse) isSurname(n nlp.Name, word int32) bool {
	opensName := int(n.End) < len(p.Words) && p.Words[n.End].Tag == nlp.PROPN
	return n.Kind == nlp.Person && word == n.End-1 && !opensName && !p.is(max(word-1, n.Start), lang.TitlePart) && !p.is(word, lang.Honorific)
}

// appendAround appends the parts of a name on either side of a title, or the whole name if it only holds such a word, as "General Motors" does.
func (p *Discourse) appendAround(names []nlp.Name, n nlp.Name, head int32) []nlp.Name {
	start, end := head, p.titleEnd(head, n.End)
	for start > n.Start && (p.is(start-1, lang.TitlePart|lang.Portfolio|lang.Tenure) || p.titleRole(start-1) != 0 || p.is(start-1, lang.Of) || start < head && p.Words[start-1].Key == 0) {
		start--
	}
	if start == head && start-2 >= n.Start && p.is(start-2, lang.TitlePart) { // "Chief Information Officer"
		start -= 2
	}
	rest := nlp.Name{Start: end, End: n.End, Kind: n.Kind}
	switch {
	case end == n.End, n.Kind == nlp.Person:
	case p.is(end, lang.Of) && end+1 < n.End:
		rest.Start++
	default:
		return append(names, n)
	}
	if start > n.Start {
		before := nlp.Name{Start: n.Start, End: start, Kind: n.Kind}
		if n.Kind == nlp.Person {
			before.Kind = nlp.Other
		}
		names = append(names, before)
	}
	if rest.Start < rest.End {
		names = append(names, rest)
	}
	return names
}

// titleEnd returns the end of the title with a given head: "secretary of state", "director general".
func (p *Discourse) titleEnd(head, limit int32) int32 {
	end := head + 1
	if end+1 < limit && p.Spelling(end) == "-" && p.is(end+1, lang.General) {
		return end + 2
	}
	if end+1 < limit && p.is(end, lang.Of|lang.For) && p.is(head, lang.Office) {
		for i := end + 1; i < limit && p.is(i, lang.Portfolio); i++ {
			end = i + 1
		}
	}
	return end
}

// addTitles marks the job titles of a sentence whose names are marked, from right to left.
// A trade that is one of the terms keeps that term's words, so that it can be linked.
func (p *Discourse) addTitles(s *Sentence, terms []Spot) {
	for i := s.End - 1; i >= s.Start; i-- {
		role := p.titleRole(i)
		if role == 0 && p.describesPerson(i, s) {
			role = lang.Trade
		}
		modifies := i+1 < s.End && p.Words[i+1].Tag == nlp.NOUN && !p.Words[i+1].Capital && p.Words[i].Head == i+1 // "general election"
		if role == 0 || p.Words[i].Key == 0 || p.Words[i].Mention != None || modifies {
			continue
		}
		run := Run{i, p.titleEnd(i, s.End)}
		for run.Start > max(s.Start, i-maxTitleWords) && p.extendsTitle(run.Start-1) {
			run.Start--
		}
		for p.Words[run.Start].Key == 0 {
			run.Start++
		}
		title := Spot{run, p.key(run)}
		term, isTerm := slices.BinarySearchFunc(terms, i+1, func(t Spot, end int32) int { return int(t.End - end) })
		if isTerm && role == lang.Trade {
			title = terms[term]
		}
		r, ok := p.byKey[title.Key]
		if !ok || p.Form(r) != Title {
			r = p.addReferent(Concept, title.Key)
		}
		p.Referents[r].Office = role != lang.Trade
		p.addMention(title.Run, Title, r)
		p.Mentions[len(p.Mentions)-1].Head = p.titleHead(title.Run, i)
		i = title.Start
	}
}

// titleHead keeps to the word that names the job, unless the parser hangs that on another word of the title.
func (p *Discourse) titleHead(run Run, word int32) int32 {
	if p.Words[word].Head >= run.Start && p.Words[word].Head < run.End {
		return p.head(run)
	}
	return word
}

func (p *Discourse) extendsTitle(i int32) bool {
	w := &p.Words[i]
	switch {
	case w.Mention != None, p.is(i, lang.Tenure|lang.OrganisationNoun|lang.Kin):
		return false
	case p.Spelling(i) == "-":
		return i > 0 && p.Words[i-1].End == w.Start
	}
	return p.is(i, lang.TitlePart|lang.Portfolio) || (w.Tag == nlp.NOUN || w.Tag == nlp.PROPN) && w.Dep == nlp.Compound
}

// Bearer returns the person whose name directly follows a title, or None.
func (p *Discourse) Bearer(title *Mention) int32 {
	if title.End == p.Sentences[p.Words[title.Head].Sentence].End {
		return None
	}
	r := p.referentAt(title.End)
	if r == None || p.Referents[r].Type != Person || p.Mentions[p.Words[title.End].Mention].Form != Name {
		return None
	}
	return r
}

// TitleAt returns the title that holds a word, or None.
func (p *Discourse) TitleAt(word int32) int32 {
	if !p.extras.News || word < 0 || int(word) >= len(p.Words) {
		return None
	}
	for _, m := range p.Sentences[p.Words[word].Sentence].Mentions {
		if t := &p.Mentions[m]; t.Form == Title && t.Start <= word && word < t.End {
			return m
		}
	}
	return None
}
