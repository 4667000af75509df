package fact

import "cmp"

// Side is the subject or the object of a fact.
type Side struct {
	ID               ID
	Label            string
	Type             Type
	Class, Key, Node string
	Unit             string
}

// Sides returns the subject and the object.
func (f *Fact) Sides() [2]Side {
	return [2]Side{
		{f.Subject, f.SubjectLabel, f.SubjectType, f.SubjectClass, f.SubjectKey, f.SubjectNode, ""},
		{f.Object, f.ObjectLabel, f.ObjectType, f.ObjectClass, f.ObjectKey, f.ObjectNode, f.Unit},
	}
}

// Stable identifies the side across runs: its id or key, or in another program's facts, which may have neither, its label.
func (s Side) Stable() string { return cmp.Or(string(s.ID), s.Key, s.Label) }
