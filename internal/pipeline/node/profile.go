package node

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/kb"
)

// profile is what tells an entity from its namesakes. A field is 0 where it is not known.
type profile struct {
	title               uint64 // Of a page about it.
	born, died, founded int32  // Years.
}

// How many years sources may differ by: one works out a birth from an age, or counts a firm from its incorporation.
const lifeSlack, foundingSlack = 1, 10

// maxNamesakes is the most entities that one name is parted into. Any further ones share a node.
const maxNamesakes = 1000

// datesOf returns what a fact says of when its subject began or died.
func datesOf(f *fact.Fact) (p profile) {
	if f.ObjectType != fact.Date || f.Approximate || f.Inferred || f.Confidence < 0.5 {
		return p
	}
	d, _ := date.ISO(string(f.Object))
	switch f.Property {
	case "P571": // inception
		p.founded = d.Year
	case "P569": // date of birth
		p.born = d.Year
	case "P570": // date of death
		p.died = d.Year
	}
	return p
}

// titleOf returns the name that a page is about, and a key for the whole title, or 0 if that tells no namesakes apart.
func titleOf(e *fact.Evidence, kind fact.Type) (name string, key uint64) {
	title := cmp.Or(e.Title, e.Document)
	name, qualifier := pagetitle.Cut(title)
	if qualifier != "" && !strings.ContainsFunc(qualifier, unicode.IsLower) { // A ticker, a year or the number of a copy.
		return name, 0
	}
	// "Paris, Texas" names a page, and "Paris, Rome sign a pact" does not.
	if place, region, _ := strings.Cut(title, ", "); qualifier == "" && kind == fact.Place && strings.Count(region, " ") < 2 {
		name, qualifier = place, region
	}
	return name, kb.ExtendKey(1, qualifier)
}

func apart(a, b, slack int32) bool { return a != 0 && b != 0 && max(a-b, b-a) > slack }

func diedBefore(a, b profile) bool { return a.died != 0 && b.born != 0 && a.died < b.born }

// disagrees reports whether two profiles cannot be of one entity. Two wikis may title one differently, so a year of birth outweighs titles.
func (p profile) disagrees(q profile) bool {
	if p.title != 0 && p.title == q.title {
		return false
	}
	return apart(p.born, q.born, lifeSlack) || apart(p.died, q.died, lifeSlack) || apart(p.founded, q.founded, foundingSlack) ||
		diedBefore(p, q) || diedBefore(q, p) || p.title != 0 && q.title != 0 && (p.born == 0 || q.born == 0)
}

func (p profile) with(q profile) profile {
	return profile{cmp.Or(p.title, q.title), cmp.Or(p.born, q.born), cmp.Or(p.died, q.died), cmp.Or(p.founded, q.founded)}
}

// namesakes are the entities that share a name.
type namesakes []profile

// add takes in what one document says. If several fit, it says nothing of any.
func (n *namesakes) add(p profile) {
	switch i, fitting := n.find(p); {
	case fitting == 1:
		(*n)[i] = (*n)[i].with(p)
	case fitting == 0 && len(*n) < maxNamesakes:
		*n = append(*n, p)
	}
}

// find counts the entities that a document may mean, and returns one of them.
func (n namesakes) find(p profile) (found, fitting int) {
	if i := slices.IndexFunc(n, func(q profile) bool { return p.title != 0 && p.title == q.title }); i >= 0 {
		return i, 1
	}
	for i, q := range n {
		if !q.disagrees(p) {
			found, fitting = i, fitting+1
		}
	}
	return found, fitting
}
