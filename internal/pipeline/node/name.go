package node

import (
	"cmp"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/names"
)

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
	return family + " " + names.Sound(given[0])
}

// offers returns what the names that could shorten this one want.
func (n *name) offers() []string {
	var keys []string
	if n.isPerson() && len(n.words) > 1 {
		given, family := n.split()
		keys = append(keys, family, given[0], family+" "+names.Sound(given[0]), family+" "+initial(given[0]))
		for _, nickname := range names.Nicknames(given[0]) {
			keys = append(keys, family+" "+names.Sound(nickname))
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

// spells reports whether a given name is another spelling of usual. Of two spellings, only one is the usual one.
func spells(given, usual string) bool {
	return names.Sound(given) == names.Sound(usual) && names.Nicknames(given) == nil &&
		(names.Nicknames(usual) != nil || cmp.Or(len(given)-len(usual), cmp.Compare(given, usual)) < 0)
}

// stems returns the name without spaces, and then without each further word of trade at its end.
func (n *name) stems() []string {
	stems := []string{strings.Join(n.words, "")}
	for end := len(n.words) - 1; end > 0 && names.Is(n.words[end], names.Trade); end-- {
		stems = append(stems, strings.Join(n.words[:end], ""))
	}
	return stems
}

// initials returns the acronyms of a name: with its joining words, and without; also without a last word of trade, or with the C of a company.
func (n *name) initials() []string {
	if len(n.words) < 2 || n.marks&mixed != 0 {
		return nil
	}
	var all, major string
	for _, word := range n.words {
		all += initial(word)
		if !names.Is(word, names.Joining) {
			major += initial(word)
		}
	}
	switch last := len(n.words) - 1; {
	case last > 2 && names.Is(n.words[last], names.Trade):
		return []string{all, major, strings.TrimSuffix(major, initial(n.words[last]))}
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
	alike := len(short) > 3 || len(short) == 3 && n.kind == long.kind || long.kind == fact.Organisation && n.kind != fact.Place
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
			return word == full || word == initial(full) || spells(word, full) || slices.Contains(names.Nicknames(full), word)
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
