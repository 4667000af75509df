package kb

import (
	"slices"
)

// Description is an entity with its names and statements. Its strings point into the KB.
type Description struct {
	ID         string   `json:"id"`
	Label      string   `json:"label"`
	Aliases    []string `json:"aliases"`
	Title      string   `json:"title"`
	Loaded     bool     `json:"loaded" doc:"False when the KB's sources only refer to the entity."`
	Incoming   int      `json:"incoming" doc:"The statements that have it as their object."`
	Statements []Claim  `json:"statements"`
}

// Claim is a statement that is not deprecated, with its names spelled out.
type Claim struct {
	Property      string `json:"property"`
	PropertyLabel string `json:"property_label"`
	Object        string `json:"object"`
	ObjectLabel   string `json:"object_label"`
}

// Describe returns the record of an entity that people see.
func (k *KB) Describe(e Entity) Description {
	described := Description{
		ID: k.ID(e), Label: k.Label(e), Aliases: slices.AppendSeq([]string{}, k.Aliases(e)), Title: k.Title(e),
		Loaded: k.Loaded(e), Incoming: len(k.In(e)), Statements: []Claim{},
	}
	add := func(p Property, object, label string) {
		described.Statements = append(described.Statements, Claim{k.PropertyID(p), k.PropertyLabel(p), object, label})
	}
	for _, s := range k.Out(e) {
		add(s.Property, k.ID(s.Entity), k.Label(s.Entity))
	}
	for _, s := range k.Dates(e) {
		if !s.Deprecated {
			add(s.Property, s.Date.String(), s.Date.String())
		}
	}
	return described
}
