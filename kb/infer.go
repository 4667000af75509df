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

func (s *survey) count(e Entity) {
	if len(s.k.Out(e)) > 0 {
		s.subjects++
	}
	for run := range ByProperty(s.k.Out(e)) {
		u := &s.usages[run[0].Property]
		u.links += len(run)
		u.addSubject(len(run))
	}
	for run := range ByProperty(s.k.In(e)) {
		s.usages[run[0].Property].objects++
	}
	dates, values := s.k.Dates(e), 0
	var previous Date
	for i, d := range dates {
		if !d.Deprecated {
			if values == 0 || !previous.Covers(d.Date) { // 1967 and 1967-01-17 are one value
				values++
			}
			s.usages[d.Property].dates++
			previous = d.Date
		}
		if values > 0 && (i+1 == len(dates) || dates[i+1].Property != d.Property) {
			s.usages[d.Property].addSubject(values)
			values = 0
		}
	}
}

func (u *usage) addSubject(values int) {
	u.subjects++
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
	for run := range ByProperty(s.k.Out(e)) {
		u := &s.usages[run[0].Property]
		if len(run) > 1 && u.mostlyLone() &&
			(len(run) > 2 || !leadsTo(run[0].Entity, run[1].Entity) && !leadsTo(run[1].Entity, run[0].Entity)) {
			u.several++
		}
	}
}

// seemsSingleValued needs both many subjects and few exceptions: a sparse KB gives most books one author.
func (u *usage) seemsSingleValued() bool {
	return u.mostlyLone() && float64(u.several) <= errorShare*float64(u.subjects)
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
	singleShare = 0.975 // of subjects that must have one value
	errorShare  = 0.005 // of subjects that may have several through the KB's own mistakes
)

func (s *survey) schema(p *property) storedSchema {
	u := &s.usages[p.number]
	schema := storedSchema{count: uint64(u.links + u.dates), stated: p.traits}
	if u.dates > u.links || p.traits&kbsource.TakesDates != 0 {
		schema.findings |= dated
	}
	// A capital changes, so it has values beside its best one. A second date of birth can only be a rival claim.
	if p.traits&kbsource.SingleValued != 0 || p.traits&kbsource.SingleBest != 0 && schema.findings&dated != 0 ||
		p.traits&kbsource.Constrained == 0 && u.seemsSingleValued() {
		schema.findings |= singleValued
	}
	if p.inverse != nil {
		schema.inverse, schema.findings = p.inverse.number, schema.findings|statedInverse
	}
	return schema
}

func (b *builder) writeSchemas(ctx context.Context, w *writer, k *KB) error {
	s, err := takeSurvey(ctx, k)
	if err != nil {
		return err
	}
	w.header.InstanceOf, w.header.SubclassOf = s.classProperties()

	sorted, stored := make([]*property, len(b.properties)), make([]storedSchema, len(b.properties))
	for _, p := range b.properties {
		sorted[p.number], stored[p.number] = p, s.schema(p)
	}
	s.settleInverses(stored)
	schemas := w.reserve(schemasSection, len(sorted)*int(unsafe.Sizeof(storedSchema{})))
	classes := w.list(classesSection, 2*len(sorted), uint64(unsafe.Sizeof(None)))
	for _, p := range sorted {
		schema := stored[p.number]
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
