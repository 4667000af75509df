// Package schema describes relations of your own, which a model can then find with no training step.
// [Read] and [Parse] take YAML or JSON as people type it, and name the line of a fault.
package schema

import (
	"strings"

	"github.com/factmill/factmill/fact"
)

// Schema is a list of relations.
type Schema struct {
	Relations []Relation `json:"relations" yaml:"relations"`
}

// Relation is one kind of fact.
type Relation struct {
	ID string `json:"id" yaml:"id"`
	// Description says what holds, with the subject first: "one company bought another".
	Description string `json:"description" yaml:"description"`
	// Subject and Object are each a type of the record, a class of the KB, or empty for anything.
	Subject string `json:"subject,omitempty" yaml:"subject"`
	Object  string `json:"object,omitempty" yaml:"object"`
	// Examples are texts that state it: "[Norvane](subject) bought [Keltrix](object) in 2019."
	Examples []string `json:"examples,omitempty" yaml:"examples"`
}

// spellings lists the names that people, and other tools, give each type of the record. The empty type is any.
var spellings = map[fact.Type]string{
	fact.Person:       "person persons people per human",
	fact.Organisation: "organisation organisations organization organizations org company companies",
	fact.Place:        "place places location locations loc gpe",
	fact.Date:         "date dates time year",
	fact.Quantity:     "quantity quantities amount number money",
	fact.Other:        "other misc",
	"":                "any anything entity *",
}

// TypeNamed returns the type of the record that a Subject or Object names, which is empty for anything.
// It returns false for a class of the KB.
func TypeNamed(name string) (fact.Type, bool) {
	name = strings.TrimSpace(name)
	for kind, names := range spellings {
		for spelling := range strings.FieldsSeq(names) {
			if strings.EqualFold(name, spelling) {
				return kind, true
			}
		}
	}
	return "", name == ""
}
