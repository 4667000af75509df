package pair

import (
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/kb"
)

const (
	cachedProfiles  = 1 << 15
	maxProfileParts = 8  // Classes, properties and uses of one entity, each.
	exactCounts     = 64 // A longer run of statements is counted with any hidden ones in it.
)

// profiles caches what the KB says of entities as objects. A few thousand entities make most of the mentions.
type profiles struct {
	view  *fold.View
	slots []profile
}

type profile struct {
	entity   kb.Entity
	features []uint32
}

func (w *Writer) addProfile(subject, object *link.Candidate) {
	view, e := w.profiles.view, object.Entity
	if subject != nil && object.In <= 4*exactCounts && (object.Neighbour || subject.Entity != w.page.Entity) && view.Related(subject.Entity, e) {
		w.describeEntity(e, subject.Entity)
		return
	}
	if w.profiles.slots == nil {
		w.profiles.slots = make([]profile, min(cachedProfiles, view.KB.Entities()+1))
	}
	slot := &w.profiles.slots[int(e)%len(w.profiles.slots)]
	if slot.features != nil && slot.entity == e && w.names == nil {
		w.out = append(w.out, slot.features...)
		return
	}
	start := len(w.out)
	w.describeEntity(e, kb.None)
	slot.entity, slot.features = e, append(slot.features[:0], w.since(start)...)
}

func (w *Writer) entity(e kb.Entity) atom {
	k := w.profiles.view.KB
	if w.names != nil {
		w.names[classify.Hash(k.ID(e))] = k.Label(e)
	}
	return classify.Hash(k.ID(e))
}

func (w *Writer) property(p kb.Property) atom {
	k := w.profiles.view.KB
	return w.named(classify.Hash(k.PropertyID(p)), k.PropertyLabel(p))
}

// describeEntity adds an entity's classes, the properties that it has, and those whose value it most often is,
// as if it had no tie to the entity apart. Counts are coarse, so that one statement seldom shows in them.
func (w *Writer) describeEntity(e, apart kb.Entity) {
	view := w.profiles.view
	class, classed := view.KB.InstanceOf()
	has, used := 0, 0
	for run := range kb.ByProperty(view.KB.Out(e)) {
		p, n := run[0].Property, 0
		for _, st := range run[:min(len(run), maxProfileParts/2)] {
			if st.Entity != apart && !view.Hides(e, p, st.Entity) {
				n++
				if classed && p == class {
					w.add(entityClass, w.entity(st.Entity))
				}
			}
		}
		if n > 0 {
			has++
			if has <= maxProfileParts {
				w.add(entityProperty, w.property(p))
			}
		}
	}
	in, parts := view.KB.In(e), 0
	for run := range kb.ByProperty(in) {
		n := len(run)
		if n <= exactCounts {
			for _, st := range run {
				if st.Entity == apart || view.Hides(st.Entity, st.Property, e) {
					n--
				}
			}
		}
		used += n
		if n > 0 && 50*n >= len(in) && parts < maxProfileParts {
			parts++
			w.add2(entityUse, w.property(run[0].Property), w.number((scale(n)+1)/3))
		}
	}
	w.add2(linkedDegree, w.number(min(scale(has), 4)), w.number((scale(used)+1)/2))
	if used >= 8 {
		w.add(entityID, w.entity(e))
	}
}
