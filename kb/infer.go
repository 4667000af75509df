package kb

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/factmill/factmill/kb/internal/kbsource"
)

// usage is how the statements use a property.
type usage struct {
	links, dates      int
	subjects, objects int // distinct
	lone              int // subjects with one value
	several           int // subjects with entities that cannot be one value; counted only if mostlyLone

	sampled   int              // links looked at from their other end
	reversals map[Property]int // how many of those each property repeats in reverse
}

// survey holds what the schema is inferred from. Nothing in it depends on how things are spelled.
type survey struct {
	k        *KB
	usages   []usage
	subjects int // entities with a link
}

const (
	inverseSample = 2000 // links a property
	maxScan       = 4096 // statements searched for the reverse of one link
)

func takeSurvey(ctx context.Context, k *KB) (*survey, error) {
	s := &survey{k: k, usages: make([]usage, k.Properties())}
	for _, pass := range []func(Entity){s.count, s.sample, s.countSeveral} {
		for e := range Entity(k.Entities()) {
			if e%reportEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			pass(e)
		}
	}
	return s, nil
}

// eachRun visits each run of statements with one property.
func eachRun[T any](statements []T, property func(T) Property, visit func(Property, []T)) {
	for len(statements) > 0 {
		p, n := property(statements[0]), 1
		for n < len(statements) && property(statements[n]) == p {
			n++
		}
		visit(p, statements[:n])
		statements = statements[n:]
	}
}

func linkProperty(s Statement) Property { return s.Property }

func (s *survey) count(e Entity) {
	if len(s.k.Out(e)) > 0 {
		s.subjects++
	}
	eachRun(s.k.Out(e), linkProperty, func(p Property, run []Statement) {
		s.usages[p].links += len(run)
		s.usages[p].addSubject(len(run))
	})
	eachRun(s.k.In(e), linkProperty, func(p Property, _ []Statement) { s.usages[p].objects++ })
	eachRun(s.k.Dates(e), func(d DateStatement) Property { return d.Property }, func(p Property, run []DateStatement) {
		values := 0
		var previous *Date
		for i, d := range run {
			if d.Deprecated {
				continue
			}
			if s.usages[p].dates++; previous == nil || !previous.Covers(d.Date) { // 1967 and 1967-01-17 are one value
				values++
			}
			previous = &run[i].Date
		}
		s.usages[p].addSubject(values)
	})
}

func (u *usage) addSubject(values int) {
	if values > 0 {
		u.subjects++
	}
	if values == 1 {
		u.lone++
	}
}

func (u *usage) mostlyLone() bool { return atLeast(u.lone, u.subjects) >= singleShare }

// countSeveral tells the exceptions that a single-valued property has from those that disprove it. Two linked
// values, such as a town and its district, may be one answer given twice. Two authors of a book are not.
func (s *survey) countSeveral(e Entity) {
	leadsTo := func(from, to Entity) bool {
		out := s.k.Out(from)
		return slices.ContainsFunc(out[:min(len(out), maxScan)], func(link Statement) bool { return link.Entity == to })
	}
	eachRun(s.k.Out(e), linkProperty, func(p Property, run []Statement) {
		if u := &s.usages[p]; len(run) > 1 && u.mostlyLone() &&
			(len(run) > 2 || !leadsTo(run[0].Entity, run[1].Entity) && !leadsTo(run[1].Entity, run[0].Entity)) {
			u.several++
		}
	})
}

// seemsSingleValued needs both many subjects and few exceptions: a sparse KB gives most books one author.
func (u *usage) seemsSingleValued() bool {
	return u.mostlyLone() && float64(u.several) <= errorShare*float64(u.subjects)
}

// sample looks for the reverse of an even share of each property's links. A link to an entity with
// no statements of its own tells nothing.
func (s *survey) sample(e Entity) {
	for _, link := range s.k.Out(e) {
		u := &s.usages[link.Property]
		if link.Entity == e || slot(mix(mix(uint64(e), 0), rune(link.Entity)), u.links) >= inverseSample {
			continue
		}
		back, want := s.k.Out(link.Entity), e
		if len(back) == 0 {
			continue
		}
		if in := s.k.In(e); len(in) < len(back) {
			back, want = in, link.Entity
		}
		if len(back) > maxScan {
			continue
		}
		u.sampled++
		for _, reverse := range back {
			if reverse.Entity == want {
				if u.reversals == nil {
					u.reversals = map[Property]int{}
				}
				u.reversals[reverse.Property]++
			}
		}
	}
}

// atLeast returns the share that hits of n trials prove with 95% confidence (Wilson's lower bound),
// so that a handful of statements proves no rule.
func atLeast(hits, n int) float64 {
	if n == 0 {
		return 0
	}
	const z = 1.645
	h, trials := float64(hits), float64(n)
	return (h + z*z/2 - z*math.Sqrt(h*(trials-h)/trials+z*z/4)) / (trials + z*z)
}

const (
	singleShare  = 0.975 // of subjects that must have one value
	errorShare   = 0.005 // of subjects that may have several through the KB's own mistakes
	inverseShare = 0.4   // of links that must be repeated in reverse, both ways
)

// likeliestInverse returns the property that most often repeats p in reverse, if it does so often enough.
func (s *survey) likeliestInverse(p Property) Property {
	u := &s.usages[p]
	best, most := noProperty, 0
	for q, count := range u.reversals {
		if count > most || count == most && q < best {
			best, most = q, count
		}
	}
	if atLeast(most, u.sampled) < inverseShare {
		return noProperty
	}
	return best
}

func (s *survey) schema(p *property, statedBy map[*property][]*property) storedSchema {
	u := &s.usages[p.number]
	schema := storedSchema{count: uint64(u.links + u.dates), stated: p.traits}
	if u.dates > u.links || p.traits&kbsource.TakesDates != 0 {
		schema.findings |= dated
	}
	if p.traits&kbsource.SingleValued != 0 || p.traits&kbsource.Constrained == 0 && u.seemsSingleValued() {
		schema.findings |= singleValued
	}
	switch q := s.likeliestInverse(p.number); {
	case p.inverse != nil:
		schema.inverse, schema.findings = p.inverse.number, schema.findings|hasInverse|statedInverse
	case len(statedBy[p]) == 1 && p.traits&kbsource.Constrained == 0:
		schema.inverse, schema.findings = statedBy[p][0].number, schema.findings|hasInverse
	case q != noProperty && s.likeliestInverse(q) == p.number:
		schema.inverse, schema.findings = q, schema.findings|hasInverse
	}
	return schema
}

func (b *builder) writeSchemas(ctx context.Context, w *writer, k *KB) error {
	s, err := takeSurvey(ctx, k)
	if err != nil {
		return err
	}
	w.header.InstanceOf, w.header.SubclassOf = s.classProperties()

	sorted := make([]*property, len(b.properties))
	statedBy := map[*property][]*property{} // who calls each property their inverse
	for _, p := range b.properties {
		if sorted[p.number] = p; p.inverse != nil {
			statedBy[p.inverse] = append(statedBy[p.inverse], p)
		}
	}
	schemas := w.reserve(schemasSection, len(sorted)*int(unsafe.Sizeof(storedSchema{})))
	classes := w.list(classesSection, 2*len(sorted), uint64(unsafe.Sizeof(None)))
	for _, p := range sorted {
		schema := s.schema(p, statedBy)
		schemas.put64(schema.count)
		schemas.put32(uint32(schema.inverse))
		schemas.put32(uint32(schema.findings)<<16 | uint32(schema.stated))
		for side, entities := range p.classes {
			slices.Sort(entities)
			for _, class := range slices.Compact(entities) {
				classes.add(2*int(p.number)+side, binary.LittleEndian.AppendUint32(nil, uint32(class)))
			}
		}
	}
	schemas.flush()
	classes.finish()
	return nil
}
