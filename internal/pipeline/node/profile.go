package node

import (
	"cmp"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/kb"
)

// profile is what tells an entity from its namesakes. A field is 0 where it is not known.
type profile struct {
	title       uint64 // Of a page about it.
	began, died int32  // Years.
}

// slack is how many years sources may differ by, as when one works out a birth from an age.
const slack = 1

// maxNamesakes is the most entities that one name is parted into. Any further ones share a node.
const maxNamesakes = 1000

// datesOf returns what a fact says of when its subject began or died.
func datesOf(f *fact.Fact) (p profile) {
	if f.ObjectType != fact.Date || f.Approximate || f.Inferred || f.Confidence < 0.5 {
		return p
	}
	d, _ := date.ISO(string(f.Object))
	switch f.Property {
	case "P569", "P571": // date of birth, inception
		p.began = d.Year
	case "P570": // date of death
		p.died = d.Year
	}
	return p
}

// titleOf returns the name that a page is about, and a key for the whole title.
func titleOf(e *fact.Evidence) (name string, key uint64) {
	title := cmp.Or(e.Title, e.Document)
	name, qualifier := pagetitle.Cut(title)
	if qualifier == "" {
		name, qualifier, _ = strings.Cut(title, ", ")
	}
	return name, kb.ExtendKey(1, qualifier)
}

func apart(a, b int32) bool { return a != 0 && b != 0 && max(a-b, b-a) > slack }

func diedBefore(a, b profile) bool { return a.died != 0 && b.began != 0 && a.died < b.began }

// disagrees reports whether two profiles cannot be of one entity. Two wikis may title one differently, so equal years outweigh titles.
func (p profile) disagrees(q profile) bool {
	if p.title != 0 && p.title == q.title {
		return false
	}
	return apart(p.began, q.began) || apart(p.died, q.died) || diedBefore(p, q) || diedBefore(q, p) ||
		p.title != 0 && q.title != 0 && (p.began == 0 || q.began == 0)
}

func (p profile) with(q profile) profile {
	return profile{cmp.Or(p.title, q.title), cmp.Or(p.began, q.began), cmp.Or(p.died, q.died)}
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
