package eval

import "slices"

// The stages at which a true fact was missed, from the nearest miss to the farthest. Only the facts are at hand,
// so a side that the pipeline found and related to nothing counts as not found.
const (
	filteredOut   = "found, but under the least confidence or of another status"
	otherProperty = "the sides were related by another property"
	reversed      = "the sides were related the other way round"
	notRelated    = "each side is in some fact, but they were not related"
	noObject      = "the object is in no fact"
	noSubject     = "the subject is in no fact"
	noSide        = "neither side is in any fact"
)

// likeness says which sides of a true fact the two sides of a found one are.
type likeness struct{ subject, object, subjectAsObject, objectAsSubject, property bool }

// missedAt returns the stage at which a true fact was missed, given how each found fact is like it.
func missedAt(found []likeness) string {
	some := func(like func(likeness) bool) bool { return slices.ContainsFunc(found, like) }
	subject := some(func(l likeness) bool { return l.subject || l.subjectAsObject })
	object := some(func(l likeness) bool { return l.object || l.objectAsSubject })
	switch {
	case some(func(l likeness) bool { return l.subject && l.object && l.property }):
		return filteredOut
	case some(func(l likeness) bool { return l.subject && l.object }):
		return otherProperty
	case some(func(l likeness) bool { return l.subjectAsObject && l.objectAsSubject }):
		return reversed
	case subject && object:
		return notRelated
	case subject:
		return noObject
	case object:
		return noSubject
	}
	return noSide
}

// miss notes a true fact that was not found.
func (l *ledger) miss(property string, m Mistake, found []likeness) {
	l.missed[property] = append(l.missed[property], m)
	l.losses.Add(missedAt(found), m.Subject, m.Property, m.Object)
}
