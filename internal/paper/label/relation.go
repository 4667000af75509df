package label

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/kb"
)

// Relation is what a label says of a pair: that it has one of the properties, or its reverse has one of the inverted ones.
type Relation struct {
	ID, Label            string
	Properties, Inverted []kb.Property
}

// PartWhole is the name of the paper's third relation: Wikidata's "has part", with "part of" inverted.
const PartWhole = "part"

// FindRelations returns the relations with these names, once each. A name is a property's id or label, or PartWhole.
func FindRelations(k *kb.KB, names []string) ([]Relation, error) {
	var relations []Relation
	for _, name := range names {
		r, ok := findRelation(k, name)
		if !ok {
			return nil, fmt.Errorf("the KB has no property %q that links two entities; factmill kb stats lists its properties", name)
		}
		if !slices.ContainsFunc(relations, func(other Relation) bool { return other.ID == r.ID }) {
			relations = append(relations, r)
		}
	}
	return relations, nil
}

func findRelation(k *kb.KB, name string) (Relation, bool) {
	if found := firstProperty(k, name); found != nil {
		return relationOf(k, found[0]), true
	}
	r := Relation{PartWhole, "part-whole", firstProperty(k, "P527", "has part", "has part(s)"), firstProperty(k, "P361", "part of")}
	return r, strings.EqualFold(name, PartWhole) && len(r.Properties)+len(r.Inverted) > 0
}

// firstProperty returns the first of these that the KB uses between entities, or nothing.
func firstProperty(k *kb.KB, names ...string) []kb.Property {
	for _, name := range names {
		if p, ok := k.LookupProperty(name); ok && linksEntities(k, p) {
			return []kb.Property{p}
		}
	}
	return nil
}

func linksEntities(k *kb.KB, p kb.Property) bool { return k.Schema(p).Count > 0 && !k.Schema(p).Dated }

func relationOf(k *kb.KB, p kb.Property) Relation {
	return Relation{ID: k.PropertyID(p), Label: k.PropertyLabel(p), Properties: []kb.Property{p}}
}

// AllRelations returns a relation for each property that links entities, the most used first.
func AllRelations(k *kb.KB) []Relation {
	var relations []Relation
	for p := range kb.Property(k.Properties()) {
		if linksEntities(k, p) {
			relations = append(relations, relationOf(k, p))
		}
	}
	count := func(r Relation) int { return k.Schema(r.Properties[0]).Count }
	slices.SortStableFunc(relations, func(a, b Relation) int { return cmp.Compare(count(b), count(a)) })
	return relations
}

// PaperRelations returns those of the paper's three that the KB has or, if it has none, its three most used.
func PaperRelations(k *kb.KB) []Relation {
	var relations []Relation
	for _, p := range slices.Concat(firstProperty(k, "P31", "instance of"), firstProperty(k, "P19", "place of birth")) {
		relations = append(relations, relationOf(k, p))
	}
	if r, ok := findRelation(k, PartWhole); ok {
		relations = append(relations, r)
	}
	if len(relations) == 0 {
		relations = AllRelations(k)
	}
	return relations[:min(len(relations), 3)]
}
