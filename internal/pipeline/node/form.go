package node

import (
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
	names.TrimInnerPlurals(core)
	return form(class + strings.Join(core, " "))
}

// isDescription reports whether a label is like "the Swedish firm" or "Delaware corporation".
func isDescription(label string) bool {
	first, _, _ := strings.Cut(label, " ")
	last := label[strings.LastIndexByte(label, ' ')+1:]
	if strings.ContainsFunc(last, unicode.IsUpper) || !strings.ContainsFunc(last, unicode.IsLower) {
		return false
	}
	return names.Plays(last, lang.LegalForm) && names.Plays(last, lang.OrganisationNoun) || names.Plays(strings.ToLower(first), lang.Definite|lang.Pronoun) && !isAcronym(first)
}

func withoutArticle(label string) string {
	first, rest, _ := strings.Cut(label, " ")
	if strings.EqualFold(first, lang.Article) {
		return rest
	}
	return label
}

// isAcronym reports whether a label starts with a word in capitals.
func isAcronym(label string) bool {
	first, _, _ := strings.Cut(withoutArticle(label), " ")
	return len(first) > 1 && !strings.ContainsFunc(first, unicode.IsLower)
}

// marks are what a label shows and its form does not.
type marks byte

const (
	acronym      marks = 1 << iota
	mixed              // It is an acronym and more, which is not shortened again.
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
		if strings.ContainsFunc(withoutArticle(label), unicode.IsLower) {
			m |= mixed
		}
	}
	if names.MayEndInCompany(label) {
		m |= company
	}
	return m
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
