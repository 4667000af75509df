// Package fold is a view of a KB with the statements of some subjects hidden. Whatever is learned
// through the view knows nothing of them, so they can measure it honestly.
//
// Half the held subjects go blank, as a new entity would be: no statement leads from them or to them.
// The rest, and every hub, lose half their properties, as an entity that the KB knows in part.
package fold

import (
	"cmp"
	"slices"

	"github.com/factmill/factmill/kb"
)

// maxIncoming is the most statements that may lead to a blank entity. Blanking a hub would gut the rest of the KB.
const maxIncoming = 20

// Fold is one of Parts equal shares of things, chosen by hash. The zero Fold holds nothing.
type Fold struct {
	Part, Parts uint32
	Seed        uint64
}

func (f Fold) hash(id uint64) uint64 {
	h := (id + 1 + f.Seed*0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

// Has reports whether the thing with this id is in the fold.
func (f Fold) Has(id uint64) bool {
	return f.Parts > 0 && uint32(f.hash(id)>>32*uint64(f.Parts)>>32) == f.Part
}

// View is a KB without the hidden statements of a fold.
type View struct {
	KB *kb.KB
	Fold
}

// Holds reports whether e is a subject of the fold.
func (v *View) Holds(e kb.Entity) bool { return e != kb.None && v.Has(uint64(e)) }

// Blank reports whether e has lost every statement.
func (v *View) Blank(e kb.Entity) bool {
	return v.Holds(e) && v.hash(uint64(e))&1 == 0 && len(v.KB.In(e)) <= maxIncoming
}

// HidesSlot reports whether every value of s for p is hidden.
func (v *View) HidesSlot(s kb.Entity, p kb.Property) bool {
	return v.Holds(s) && (v.Blank(s) || v.hash(uint64(s)<<32|uint64(p))&1 == 0)
}

// Hides reports whether a statement is hidden. One that runs back along a hidden statement is too, as it would give it away.
func (v *View) Hides(s kb.Entity, p kb.Property, o kb.Entity) bool {
	if v.HidesSlot(s, p) || v.Blank(o) {
		return true
	}
	if v.Holds(o) {
		for run := range kb.ByProperty(v.KB.Out(o)) {
			if v.HidesSlot(o, run[0].Property) && contains(run, s) {
				return true
			}
		}
	}
	return false
}

// AppendRelations appends the visible properties that lead from s to o.
func (v *View) AppendRelations(properties []kb.Property, s, o kb.Entity) []kb.Property {
	statements, other := v.KB.Out(s), o
	if in := v.KB.In(o); len(in) < len(statements) {
		statements, other = in, s
	}
	if len(statements) <= 128 {
		for _, st := range statements {
			if st.Entity == other && !v.Hides(s, st.Property, o) {
				properties = append(properties, st.Property)
			}
		}
		return properties
	}
	for run := range kb.ByProperty(statements) {
		if contains(run, other) && !v.Hides(s, run[0].Property, o) {
			properties = append(properties, run[0].Property)
		}
	}
	return properties
}

// Related reports whether a visible statement joins a and b, either way.
func (v *View) Related(a, b kb.Entity) bool {
	var room [8]kb.Property
	return len(v.AppendRelations(room[:0], a, b)) > 0 || len(v.AppendRelations(room[:0], b, a)) > 0
}

// Degrees counts the visible statements from e and to e. Large counts include hidden ones, which cannot matter there.
func (v *View) Degrees(e kb.Entity) (out, in int) {
	outgoing, incoming := v.KB.Out(e), v.KB.In(e)
	out, in = len(outgoing), len(incoming)
	if v.Parts == 0 {
		return out, in
	}
	if v.Blank(e) {
		return 0, 0
	}
	for _, st := range outgoing[:min(out, 2*maxIncoming)] {
		if v.Hides(e, st.Property, st.Entity) {
			out--
		}
	}
	if in <= 2*maxIncoming {
		for _, st := range incoming {
			if v.Hides(st.Entity, st.Property, e) {
				in--
			}
		}
	}
	return out, in
}

func contains(run []kb.Statement, e kb.Entity) bool {
	_, found := slices.BinarySearchFunc(run, e, func(st kb.Statement, e kb.Entity) int { return cmp.Compare(st.Entity, e) })
	return found
}
