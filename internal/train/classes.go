package train

import (
	"cmp"
	"maps"
	"slices"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/nlp"
)

// A property joins two classes if at least one in rarestSignature of its labels does.
const rarestSignature = 100

// chooseClasses returns the commonest classes of the labelled entities, after one with no name for all the rest.
func chooseClasses(texts []*Labelled) []mention.Class {
	counts := map[string]int{}
	for _, g := range texts {
		for _, e := range g.Entities {
			counts[e.Class]++
		}
	}
	delete(counts, "")
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	classes := []mention.Class{{Type: mention.Concept}}
	for _, name := range names[:min(len(names), mention.MaxClasses-1)] {
		classes = append(classes, mention.Class{Name: name, Type: mention.Concept})
	}
	return classes
}

func classNamed(classes []mention.Class, name string) uint8 {
	return uint8(max(0, slices.IndexFunc(classes, func(c mention.Class) bool { return c.Name == name })))
}

// commonType returns the type of name that the parser gives to most of a class's mentions, or Concept.
func commonType(votes [mention.Types]float32) mention.Type {
	best, total := simd.ArgMax(votes[:]), float32(0)
	for _, n := range votes {
		total += n
	}
	if 2*votes[best] <= total {
		return mention.Concept
	}
	return mention.Type(best)
}

// signatures returns the classes that each property joins in the labels.
func (j *Job) signatures() map[string][][2]uint8 {
	counts, totals := map[string]map[[2]uint8]int{}, map[string]int{}
	for _, g := range j.Gold {
		classAt := func(side nlp.Span) (uint8, bool) {
			at := slices.IndexFunc(g.Entities, func(e Entity) bool { return slices.Contains(e.Spans, side) })
			if at < 0 {
				at = slices.IndexFunc(g.Entities, func(e Entity) bool { return touches(e.Spans, side) })
			}
			if at < 0 {
				return 0, false
			}
			return classNamed(j.terms.Classes, g.Entities[at].Class), true
		}
		for _, f := range g.Facts {
			id := j.labels.properties[f.label].ID
			if counts[id] == nil {
				counts[id] = map[[2]uint8]int{}
			}
			subject, hasSubject := classAt(f.Subject[0])
			object, hasObject := classAt(f.Object[0])
			if !f.False && hasSubject && hasObject {
				counts[id][[2]uint8{subject, object}]++
				totals[id]++
			}
		}
	}
	signatures := map[string][][2]uint8{}
	for id, joined := range counts {
		maps.DeleteFunc(joined, func(_ [2]uint8, n int) bool { return n*rarestSignature < totals[id] })
		signatures[id] = slices.SortedFunc(maps.Keys(joined), func(a, b [2]uint8) int { return slices.Compare(a[:], b[:]) })
	}
	return signatures
}
