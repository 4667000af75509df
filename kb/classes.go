package kb

import "slices"

// Names of the two class properties in common vocabularies, the surest first.
var (
	instanceOfNames = [...]string{"instance of", "is instance of", "rdf:type", "is a", "is an", "type", "has type", "entity type", "class"}
	subclassOfNames = [...]string{"subclass of", "is subclass of", "rdfs:subClassOf", "subtype of", "kind of", "is a kind of", "hypernym", "broader"}
)

// classProperties finds the instance-of and subclass-of properties by name or, failing that, by shape.
func (s *survey) classProperties() (instanceOf, subclassOf Property) {
	instanceOf, subclassOf = s.named(instanceOfNames[:]), s.named(subclassOfNames[:])
	if instanceOf == noProperty {
		instanceOf = s.shapedLikeInstanceOf(subclassOf)
	}
	if subclassOf == noProperty && instanceOf != noProperty {
		subclassOf = s.shapedLikeSubclassOf(instanceOf)
	}
	return instanceOf, subclassOf
}

// named returns the most used property that has one of the names.
func (s *survey) named(names []string) Property {
	var keys []uint64
	for _, name := range names {
		keys = append(keys, NameKey(name))
	}
	best, most := noProperty, 0
	for p := range Property(len(s.usages)) {
		if links := s.usages[p].links; links > most && slices.Contains(keys, NameKey(s.k.PropertyLabel(p))) {
			best, most = p, links
		}
	}
	return best
}

const (
	minClassedShare   = 0.5  // of subjects that have a class
	minClassedObjects = 0.25 // and of objects
	minInstances      = 4    // of the average class
	minClassLinks     = 5    // of subclass-of, between classes that have instances
)

// shapedLikeInstanceOf returns the property that sorts the most entities into far fewer groups,
// provided that it sorts most subjects, and some objects too, which "born in" does not.
func (s *survey) shapedLikeInstanceOf(subclassOf Property) Property {
	best, most := noProperty, 0
	for p, u := range s.usages {
		if Property(p) != subclassOf && u.links > u.dates && u.subjects > most && u.objects >= 2 &&
			u.subjects >= minInstances*u.objects && atLeast(u.subjects, max(s.subjects, u.subjects)) >= minClassedShare {
			best, most = Property(p), u.subjects
		}
	}
	if best == noProperty {
		return best
	}
	objects, classed := 0, 0
	for e := range Entity(s.k.Entities()) {
		if in := s.k.In(e); len(in) > 0 && len(WithProperty(in, best)) == 0 {
			objects++
			classed += min(len(WithProperty(s.k.Out(e), best)), 1)
		}
	}
	if atLeast(classed, objects) < minClassedObjects {
		return noProperty
	}
	return best
}

// shapedLikeSubclassOf returns the property that most often leads from one class to another, and
// seldom back.
func (s *survey) shapedLikeSubclassOf(instanceOf Property) Property {
	isClass := func(e Entity) bool { return len(WithProperty(s.k.In(e), instanceOf)) > 0 }
	between := make([]int, len(s.usages))
	for e := range Entity(s.k.Entities()) {
		if !isClass(e) {
			continue
		}
		for _, link := range s.k.Out(e) {
			if link.Property != instanceOf && isClass(link.Entity) && !s.k.Has(link.Entity, link.Property, e) {
				between[link.Property]++
			}
		}
	}
	if most := slices.Max(between); most >= minClassLinks {
		return Property(slices.Index(between, most))
	}
	return noProperty
}
