package kb

import (
	"slices"

	"github.com/factmill/factmill/fact"
)

// Standing is how a statement stands to the KB.
type Standing struct {
	Status fact.Status
	// Filled says that the subject has a value for the property, or is stated to have none. A date that this one refines does not count.
	Filled bool
	// OtherForm says that the KB has the statement only in reverse, with a narrower class, or with its date at another precision.
	OtherForm bool
	// Rivalled says that the conflict is only with another value, so that a statement which has ended is new.
	Rivalled bool
}

// Bounds on the work for one statement.
const (
	maxValues     = 16
	maxClassDepth = 3
	maxParents    = 6
	maxNestings   = 256
)

// Standing compares a statement between two entities with what the KB holds.
func (k *KB) Standing(subject Entity, p Property, object Entity) Standing {
	values := WithProperty(k.Out(subject), p)
	values = values[:min(len(values), maxValues)]
	reverses := func(q Property) bool { return k.Has(object, q, subject) }
	narrows := func(v Statement) bool { return k.narrower(v.Entity, object, maxClassDepth) }           // A drama film is a film.
	nested := func(v Statement) bool { return k.nests(v.Entity, object) || k.nests(object, v.Entity) } // A town and its district are one answer.
	holds := func(v Statement) bool { return !k.hasEnded(subject, v) }
	none := func(v vagueStatement) bool { return v.property == p && v.years.Empty() }
	switch {
	case k.Has(subject, p, object):
		return Standing{Status: fact.Known, Filled: true}
	case slices.ContainsFunc(k.implying()[p], reverses):
		return Standing{Status: fact.Known, Filled: true, OtherForm: true}
	case k.Deprecated(subject, p, object):
		return Standing{Status: fact.Conflict, Filled: true}
	case slices.ContainsFunc(values, narrows):
		return Standing{Status: fact.Known, Filled: true, OtherForm: true}
	case len(values) == 0 && slices.ContainsFunc(k.vague.row(k.file, int(subject)), none),
		k.Schema(p).SingleValued && slices.ContainsFunc(values, holds) && !slices.ContainsFunc(values, nested):
		return Standing{Status: fact.Conflict, Filled: true, Rivalled: len(values) > 0}
	}
	return Standing{Status: fact.New, Filled: len(values) > 0}
}

func (k *KB) narrower(narrow, wide Entity, depth int) bool {
	parents := WithProperty(k.Out(narrow), k.header.SubclassOf)
	return depth > 0 && slices.ContainsFunc(parents[:min(len(parents), maxParents)], func(parent Statement) bool {
		return parent.Entity == wide || k.narrower(parent.Entity, wide, depth-1)
	})
}

// nests reports whether a statement leads from inner to outer by a property that is not symmetric, as "located in" does and "twinned with" does not.
func (k *KB) nests(inner, outer Entity) bool {
	out := k.Out(inner)
	return slices.ContainsFunc(out[:min(len(out), maxNestings)], func(s Statement) bool {
		return s.Entity == outer && !slices.Contains(k.implying()[s.Property], s.Property)
	})
}

// DateStanding is [KB.Standing] for a date. One that is coarser than the KB's is known, and one that is finer is new.
func (k *KB) DateStanding(subject Entity, p Property, d Date) Standing {
	var coarser, finer, differs, deprecated, none bool
	for _, s := range k.Dates(subject) {
		switch {
		case s.Property != p:
		case s.Deprecated:
			deprecated = deprecated || s.Date == d
		case s.Date == d:
			return Standing{Status: fact.Known, Filled: true}
		case d.Covers(s.Date):
			coarser = true
		case s.Date.Covers(d):
			finer = true
		default:
			differs = true
		}
	}
	for _, s := range k.vague.row(k.file, int(subject)) {
		switch {
		case s.property != p:
		case s.years.Empty():
			none = true
		case s.years.First <= d.Year && d.Year <= s.years.Last:
			finer = true
		default:
			differs = true
		}
	}
	switch {
	case coarser:
		return Standing{Status: fact.Known, Filled: true, OtherForm: true}
	case finer && !deprecated:
		return Standing{Status: fact.New, OtherForm: true}
	case deprecated, none && !differs, differs && k.Schema(p).SingleValued:
		return Standing{Status: fact.Conflict, Filled: true, OtherForm: finer}
	}
	return Standing{Status: fact.New, Filled: differs}
}
