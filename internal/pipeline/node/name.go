package node

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/names"
)

// A form is a name with all taken out that does not tell it from another: a byte for its class, and its words split by spaces.
type form string

// The classes of form.
const (
	plain     = "p"
	firm      = "f" // It had a legal form, which tells the Walt Disney Company from Walt Disney.
	surname   = "s" // One word for a person.
	wellKnown = "w"
	generic   = "g" // "The Company": each document means its own.
	described = "d" // No name at all, so that only its key says who is meant.
)

// maxWords is the most words of a name that has variants.
const maxWords = 16

func (f form) class() string   { return string(f[:1]) }
func (f form) words() []string { return strings.Fields(string(f[1:])) }

// compact is what spellings with other spaces and hyphens share.
func (f form) compact() string { return strings.ReplaceAll(string(f), " ", "") }

func formOf(label string, kind fact.Type) form {
	words := names.Words(label)
	if len(words) == 0 || len(words) > maxWords || !strings.ContainsFunc(label, unicode.IsUpper) || isDescription(label) {
		return described
	}
	usual := names.WellKnown(words)
	switch {
	case kind == fact.Person && len(words) == 1 && names.Is(words[0], names.Personal):
		return described
	case usual != "":
		return form(wellKnown + usual)
	}
	class, core := plain, names.TrimLegalForm(words)
	switch {
	case len(words) == 1 && kind != fact.Other && (names.Is(words[0], names.Body) || names.Plays(words[0], lang.OrganisationNoun|lang.PlaceNoun|lang.LegalForm)):
		class = generic
	case len(core) < len(words):
		class = firm
	case kind == fact.Person:
		for len(core) > 1 && (names.Is(core[0], names.Title) || names.Plays(core[0], lang.Honorific)) {
			core = core[1:]
		}
		if len(core) == 1 && len(words) > 1 && names.Plays(words[0], lang.Feminine) {
			return described // Mrs Clinton is not the one Clinton that the run names in full.
		}
		if len(core) == 1 {
			class = surname
		}
		return form(class + strings.Join(core, " "))
	}
	// Inside a long name, writers add and drop an s: "Revolutionary Guards Corps".
	for i := 1; i < len(core)-1; i++ {
		if len(core[i]) > len("news") && !names.Is(core[i+1], names.Trade) {
			core[i] = strings.TrimSuffix(core[i], "s")
		}
	}
	return form(class + strings.Join(core, " "))
}

// isDescription reports whether a label is like "the Swedish company".
func isDescription(label string) bool {
	first, _, _ := strings.Cut(label, " ")
	last := label[strings.LastIndexByte(label, ' ')+1:]
	return names.Plays(strings.ToLower(first), lang.Definite|lang.Pronoun) && !isAcronym(first) && !strings.ContainsFunc(last, unicode.IsUpper) &&
		strings.ContainsFunc(last, unicode.IsLower)
}

// isAcronym reports whether a label starts with a word in capitals.
func isAcronym(label string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(label, "the "), "The "), " ")
	return len(first) > 1 && !strings.ContainsFunc(first, unicode.IsLower)
}

// marks are what a label shows and its form does not.
type marks byte

const (
	acronym      marks = 1 << iota
	company            // Its last word starts with C, as "Company" and "Corporation" do.
	organisation       // It was given that type.
	namesake           // Of a name: several entities have it.
)

func marksOf(label string, kind fact.Type) (m marks) {
	if kind == fact.Organisation {
		m |= organisation
	}
	if isAcronym(label) {
		m |= acronym
	}
	if strings.HasPrefix(label[strings.LastIndexByte(label, ' ')+1:], "C") {
		m |= company
	}
	return m
}

// name is all that a run says of one form.
type name struct {
	form    form
	words   []string
	kind    fact.Type // The type that it was given most often.
	marks   marks
	profile profile
}

func (n *name) isPerson() bool { return n.kind == fact.Person && n.form.class() != firm }

// wants returns the key under which the name's fuller forms offer themselves.
func (n *name) wants() string {
	if !n.isPerson() || len(n.words) == 1 {
		return strings.Join(n.words, "")
	}
	given, family := n.split()
	return family + " " + given[0]
}

// offers returns what the names that could shorten this one want.
func (n *name) offers() []string {
	var keys []string
	if n.isPerson() && len(n.words) > 1 {
		given, family := n.split()
		keys = append(keys, family, given[0], family+" "+given[0], family+" "+initial(given[0]))
		for _, nickname := range names.Nicknames(given[0]) {
			keys = append(keys, family+" "+nickname)
		}
	} else if !n.isPerson() {
		keys = append(n.initials(), n.stems()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// split parts a person's name of two words or more. "Jr." goes with the family name.
func (n *name) split() (given []string, family string) {
	last := len(n.words) - 1
	if last > 1 && names.Is(n.words[last], names.Generation) {
		last--
	}
	return n.words[:last], strings.Join(n.words[last:], "")
}

func initial(word string) string {
	for i := range word {
		if i > 0 {
			return word[:i]
		}
	}
	return word
}

// stems returns the name without spaces, and then without each further word of trade at its end.
func (n *name) stems() []string {
	stems := []string{strings.Join(n.words, "")}
	for end := len(n.words) - 1; end > 0 && names.Is(n.words[end], names.Trade); end-- {
		stems = append(stems, strings.Join(n.words[:end], ""))
	}
	return stems
}

// initials returns the acronyms of a name: with its joining words, and without; for a company, also with its C.
func (n *name) initials() []string {
	var all, major string
	for _, word := range n.words {
		all += initial(word)
		if !names.Is(word, names.Joining) {
			major += initial(word)
		}
	}
	switch {
	case len(n.words) < 2:
		return nil
	case n.form.class() == firm && n.marks&company != 0:
		return []string{all, major, major + "c"}
	}
	return []string{all, major}
}

// shortens reports whether n can be a shorter way to write long.
func (n *name) shortens(long *name) bool {
	switch {
	case n.form == long.form || n.profile.disagrees(long.profile):
		return false
	case n.isPerson() && long.isPerson():
		return n.shortensPerson(long)
	case long.isPerson():
		return false
	}
	short := strings.Join(n.words, "")
	stem := slices.Index(long.stems(), short)
	switch {
	case stem == 0 && n.form.class() == surname: // Its type was guessed wrongly.
		return true
	case n.isPerson():
		return false
	case stem == 0:
		return long.form.class() == firm && n.form.class() != firm
	case stem > 0:
		return n.marks&organisation != 0 && n.kind != fact.Place
	}
	// Many names have any two or three initials, so the fewer there are, the more the types must agree.
	const telling = 4
	alike := n.kind == long.kind && (n.kind == fact.Organisation || len(short) > 2) || len(short) >= telling ||
		long.kind == fact.Organisation && n.kind == fact.Other
	return n.marks&acronym != 0 && alike && slices.Contains(long.initials(), short)
}

// shortensPerson holds when the family names and first names agree, and n's other names are some of long's, in order.
func (n *name) shortensPerson(long *name) bool {
	if len(long.words) == 1 {
		return false
	}
	others, longFamily := long.split()
	if len(n.words) == 1 {
		return n.words[0] == longFamily
	}
	given, family := n.split()
	for i, word := range given {
		at := slices.IndexFunc(others, func(full string) bool {
			return word == full || word == initial(full) || slices.Contains(names.Nicknames(full), word)
		})
		if at < 0 || i == 0 && at > 0 {
			return false
		}
		others = others[at+1:]
	}
	return family == longFamily
}

// fullest returns the one of some names that n and all its other long forms shorten, or nil if they name several entities or none.
func (n *name) fullest(offered []name) *name {
	var best *name
	for i := range offered {
		if long := &offered[i]; n.shortens(long) && (best == nil || best.shortens(long)) {
			best = long
		}
	}
	for i := range offered {
		long := &offered[i]
		givenName := n.form.class() == surname && long.isPerson() && n.words[0] == long.words[0]
		if givenName || n.shortens(long) && (long.marks&namesake != 0 || long != best && !long.shortens(best)) {
			return nil
		}
	}
	if best != nil && best.wants() == n.wants() { // It may have a long form that n could not have by itself.
		return cmp.Or(best.fullest(offered), best)
	}
	return best
}

// Preference ranks the labels of one node. A country's usual name is highest, and else the longest of those with a telling type.
func Preference(s fact.Side) int {
	const step = 1 << 24
	words := names.Words(s.Label)
	letters := min(len(strings.Join(words, "")), 1<<10)
	rank := letters<<10 - min(len(s.Label), 1<<9) // Of two with the same words, the one with no article.
	if s.Type != fact.Other && s.Type != "" {
		rank += step
	}
	if names.WellKnown(words) == strings.Join(words, " ") {
		rank += 2 * step
	}
	return rank
}
