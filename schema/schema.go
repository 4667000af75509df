// Package schema describes relations of your own, which a model can then find with no training step.
package schema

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
