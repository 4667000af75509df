package label

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/factmill/factmill/kb"
)

// untyped is the class of an entity that has none.
const untyped = kb.None

// signatures says which classes stand on each side of each relation. They are learned from the
// statements that keep the KB's own constraints, so a stated signature holds without a walk up the
// classes for each pair, and a KB that states none still gets one.
type signatures struct {
	k          *kb.KB
	instanceOf kb.Property
	typed      bool
	relations  [2]map[kb.Entity]*bitset.BitSet // For each side and class.
	classes    [2][]kb.Entity                  // Scratch.
}

func newSignatures(k *kb.KB) *signatures {
	s := &signatures{k: k, relations: [2]map[kb.Entity]*bitset.BitSet{{}, {}}}
	s.instanceOf, s.typed = k.InstanceOf()
	return s
}

func (s *signatures) findClasses(p Pair) {
	for side, e := range [2]kb.Entity{p.Subject, p.Object} {
		classes := s.classes[side][:0]
		if s.typed {
			for _, statement := range kb.WithProperty(s.k.Out(e), s.instanceOf) {
				classes = append(classes, statement.Entity)
			}
		}
		if len(classes) == 0 {
			classes = append(classes, untyped)
		}
		s.classes[side] = classes
	}
}

func (s *signatures) learn(p Pair, relation int32) {
	s.findClasses(p)
	for side, classes := range s.classes {
		for _, class := range classes {
			if s.relations[side][class] == nil {
				s.relations[side][class] = new(bitset.BitSet)
			}
			s.relations[side][class].Set(uint(relation))
		}
	}
}

// fits reports whether some relation takes a class of the subject and a class of the object.
func (s *signatures) fits(p Pair) bool {
	s.findClasses(p)
	for _, subject := range s.classes[0] {
		left := s.relations[0][subject]
		if left == nil {
			continue
		}
		for _, object := range s.classes[1] {
			if right := s.relations[1][object]; right != nil && left.IntersectionCardinality(right) > 0 {
				return true
			}
		}
	}
	return false
}
