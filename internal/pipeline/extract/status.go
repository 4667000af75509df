package extract

import (
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/kb"
)

// maxClassDepth is how many steps of "subclass of" are followed.
const maxClassDepth = 3

// entityStatus says how a statement between two entities stands to the KB, and whether the subject has other values for its property.
func (e *Engine) entityStatus(s kb.Entity, p *boundProperty, o kb.Entity) (status fact.Status, filled bool) {
	if !p.inKB {
		return fact.New, false
	}
	k := e.View.KB
	values := fold.Slot(k.Out(s), p.id)
	switch {
	case k.Has(s, p.id, o), p.HasInverse && k.Has(o, p.Inverse, s):
		return fact.Known, true
	case k.Deprecated(s, p.id, o):
		return fact.Conflict, true
	}
	values = values[:min(len(values), 16)]
	if subclass, ok := k.SubclassOf(); ok && slices.ContainsFunc(values, func(v kb.Statement) bool { return narrower(k, subclass, v.Entity, o, maxClassDepth) }) {
		return fact.Known, true // A drama film is a film.
	}
	// A town and its district can both be where someone was born.
	if p.SingleValued && len(values) > 0 && !slices.ContainsFunc(values, func(v kb.Statement) bool { return nests(k, v.Entity, o) || nests(k, o, v.Entity) }) {
		return fact.Conflict, true
	}
	return fact.New, len(values) > 0
}

func narrower(k *kb.KB, subclass kb.Property, narrow, wide kb.Entity, depth int) bool {
	parents := fold.Slot(k.Out(narrow), subclass)
	return depth > 0 && slices.ContainsFunc(parents[:min(len(parents), 6)], func(parent kb.Statement) bool {
		return parent.Entity == wide || narrower(k, subclass, parent.Entity, wide, depth-1)
	})
}

// nests reports whether a statement leads from inner to outer by a property that is not symmetric, as "located in" does and "twinned with" does not.
func nests(k *kb.KB, inner, outer kb.Entity) bool {
	out := k.Out(inner)
	return slices.ContainsFunc(out[:min(len(out), 256)], func(st kb.Statement) bool {
		if st.Entity != outer {
			return false
		}
		schema := k.Schema(st.Property)
		return !schema.HasInverse || schema.Inverse != st.Property
	})
}

// dateStatus is entityStatus for a date. One that is coarser than the KB's is known, and one that is finer is new.
func (e *Engine) dateStatus(s kb.Entity, p *boundProperty, d date.Date) (status fact.Status, filled bool) {
	refines, deprecated := false, false
	for _, st := range e.View.KB.Dates(s) {
		switch {
		case !p.inKB || st.Property != p.id:
		case st.Deprecated:
			deprecated = deprecated || st.Date == d
		case d.Covers(st.Date):
			return fact.Known, true
		case st.Date.Covers(d):
			refines = true
		default:
			filled = true
		}
	}
	if deprecated || filled && !refines && p.SingleValued {
		return fact.Conflict, true
	}
	return fact.New, filled && !refines
}
