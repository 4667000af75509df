package kb

import (
	"slices"

	"github.com/factmill/factmill/kb/internal/kbsource"
)

// Schema is what the sources state about a property or, where they are silent, what its statements suggest.
type Schema struct {
	Count        int  // of statements that are not deprecated
	Dated        bool // its values are dates
	SingleValued bool // a subject has one value, so a second is a conflict

	Counted bool // some of its values are amounts, which Count leaves out

	// Inverse holds, with subject and object swapped, wherever this property does. That is one-way:
	// "child" is the inverse of "father", and has none itself. A symmetric property is its own.
	Inverse    Property
	HasInverse bool

	// The classes that a stated constraint allows; any one is enough. See [KB.Allows].
	SubjectClasses, ObjectClasses []Entity
}

type storedSchema struct {
	count    uint64
	inverse  Property
	stated   kbsource.Traits
	findings findings
}

type findings uint16

const (
	dated findings = 1 << iota
	singleValued
	hasInverse
	statedInverse
)

func (k *KB) readSchemas() []storedSchema {
	stored := arrayAt[storedSchema](k.file, schemasSection)
	schemas := slices.Clone(part(k.file, stored, 0, uint64(len(stored))))
	if k.header.Version == 1 {
		k.resettleInverses(schemas)
	}
	return schemas
}

func (k *KB) storedSchema(p Property) storedSchema {
	if int(p) >= len(k.schemas()) {
		return storedSchema{}
	}
	return k.schemas()[p]
}

// Schema describes p.
func (k *KB) Schema(p Property) Schema {
	s := k.storedSchema(p)
	schema := Schema{
		Count: int(s.count), Dated: s.findings&dated != 0, Counted: s.stated&kbsource.TakesAmounts != 0, SingleValued: s.findings&singleValued != 0,
		SubjectClasses: k.classes.row(k.file, 2*int(p)), ObjectClasses: k.classes.row(k.file, 2*int(p)+1),
	}
	if s.findings&hasInverse != 0 {
		schema.Inverse, schema.HasInverse = s.inverse, true
	}
	return schema
}

// InstanceOf returns the property that gives an entity's class, if the KB seems to have one.
func (k *KB) InstanceOf() (Property, bool) {
	return k.header.InstanceOf, k.header.InstanceOf < Property(k.Properties())
}

// SubclassOf returns the property that gives a class's wider class, if the KB seems to have one.
func (k *KB) SubclassOf() (Property, bool) {
	return k.header.SubclassOf, k.header.SubclassOf < Property(k.Properties())
}

// Allows reports whether a statement could keep p's stated class constraints. It is false only when
// the KB proves otherwise, so a side that is None, has no class, or has a class that is not loaded, passes.
func (k *KB) Allows(subject Entity, p Property, object Entity) bool {
	schema, stated := k.Schema(p), k.storedSchema(p).stated
	return k.mayBeIn(subject, schema.SubjectClasses, stated&kbsource.SubjectInstance != 0, stated&kbsource.SubjectSubclass != 0) &&
		k.mayBeIn(object, schema.ObjectClasses, stated&kbsource.ObjectInstance != 0, stated&kbsource.ObjectSubclass != 0)
}

// maxClasses bounds the walk up the classes. Wikidata's deepest have a few hundred above them.
const maxClasses = 1024

func (k *KB) mayBeIn(e Entity, allowed []Entity, asInstance, asSubclass bool) bool {
	if len(allowed) == 0 {
		return true
	}
	classes := make([]Entity, 0, 64)
	climb := func(from Entity, p Property) {
		for _, s := range WithProperty(k.Out(from), p) {
			if len(classes) < maxClasses && !slices.Contains(classes, s.Entity) { // the graph has cycles
				classes = append(classes, s.Entity)
			}
		}
	}
	if asInstance || !asSubclass {
		climb(e, k.header.InstanceOf)
	}
	if asSubclass && len(k.Out(e)) > 0 {
		classes = append(classes, e)
	}
	for i := 0; i < len(classes); i++ {
		if slices.Contains(allowed, classes[i]) || !k.Loaded(classes[i]) {
			return true
		}
		climb(classes[i], k.header.SubclassOf)
	}
	return len(classes) == 0 || len(classes) >= maxClasses
}
