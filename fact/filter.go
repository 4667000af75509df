package fact

import (
	"slices"
	"strings"
)

// Filter chooses facts. The zero Filter keeps all of them.
type Filter struct {
	MinConfidence float64
	Properties    []string // Ids or labels, in any letter case; empty keeps every property.
	Statuses      []Status // Empty keeps every status.

	// The rest tell an extractor what to make, and do not bear on Keeps.

	Inferred bool // Also make the facts that are likely but not stated.
	Evidence int  // The most sentences for a fact. Zero gives ten, and a negative number all.
}

// Keeps reports whether f passes the filter.
func (c Filter) Keeps(f *Fact) bool {
	return f.Confidence >= c.MinConfidence && c.KeepsStatus(f.Status) && c.KeepsProperty(f.Property, f.PropertyLabel)
}

// KeepsStatus reports whether facts of a status can pass the filter.
func (c Filter) KeepsStatus(s Status) bool {
	return len(c.Statuses) == 0 || slices.Contains(c.Statuses, s)
}

// KeepsProperty reports whether facts of a property can pass the filter.
func (c Filter) KeepsProperty(id, label string) bool {
	return len(c.Properties) == 0 || slices.ContainsFunc(c.Properties, func(p string) bool {
		return strings.EqualFold(p, id) || strings.EqualFold(p, label)
	})
}
