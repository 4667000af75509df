package kb

import (
	"slices"

	"github.com/factmill/factmill/fact"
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
	Amounts    []Claim  `json:"amounts,omitempty"`
}

// Claim is a statement that is not deprecated, with its names spelled out.
type Claim struct {
	Property      string `json:"property"`
	PropertyLabel string `json:"property_label"`
	Object        string `json:"object"`
	ObjectLabel   string `json:"object_label"`
	Unit          string `json:"unit,omitempty"`
	// Qualifiers are those of one of its periods.
	Qualifiers fact.Qualifiers `json:"qualifiers,omitzero"`
}

// Describe returns the record of an entity that people see.
func (k *KB) Describe(e Entity) Description {
	described := Description{
		ID: k.ID(e), Label: k.Label(e), Aliases: slices.AppendSeq([]string{}, k.Aliases(e)), Title: k.Title(e),
		Loaded: k.Loaded(e), Incoming: len(k.In(e)), Statements: []Claim{},
	}
	claim := func(p Property, object, label string, period Period) Claim {
		return Claim{Property: k.PropertyID(p), PropertyLabel: k.PropertyLabel(p), Object: object, ObjectLabel: label, Qualifiers: qualifiersOf(period)}
	}
	periods := map[Statement]Period{}
	for d := range k.Details(e) {
		periods[Statement{d.Property, d.Entity}] = d.Period
		if d.Entity == None {
			c := claim(d.Property, d.Amount.Decimal(), d.Amount.String(), d.Period)
			c.Unit = d.Amount.Unit
			described.Amounts = append(described.Amounts, c)
		}
	}
	for _, s := range k.Out(e) {
		described.Statements = append(described.Statements, claim(s.Property, k.ID(s.Entity), k.Label(s.Entity), periods[s]))
	}
	for _, s := range k.Dates(e) {
		if !s.Deprecated {
			described.Statements = append(described.Statements, claim(s.Property, s.Date.String(), s.Date.String(), Period{}))
		}
	}
	return described
}

func qualifiersOf(p Period) fact.Qualifiers {
	spell := func(d Date) string {
		if d == (Date{}) {
			return ""
		}
		return d.String()
	}
	return fact.Qualifiers{Start: spell(p.Start), End: spell(p.End), Time: spell(p.Time), Ended: p.Ended}
}
