// Package kbsource reads the files that a knowledge base is built from: TSV and CSV tables, Wikidata
// JSON, N-Triples, Turtle and OBO.
//
// A file goes in and batches of Records come out, in file order. One goroutine cuts the file into
// blocks of whole rows and the others decode them. Everything that depends on a format or a
// vocabulary, Wikidata's ids included, ends here: a Record says only what is stated.
package kbsource

import (
	"strings"

	"github.com/factmill/factmill/internal/lang/date"
)

// Kind says which fields of a Record are set.
type Kind uint8

// The kinds of Record. The four kinds of name are in order of precedence.
const (
	Label         Kind = iota // Subject is called Object
	FallbackLabel             // the same, unless Subject has a Label
	Title                     // Subject's page has the title Object
	Alias                     // Subject is also called Object
	Mention                   // Subject exists
	Fact                      // Subject, Property, Object
	DatedFact                 // Subject, Property, Date
	DoubtfulFact              // a table's Subject, Property, Object, where Object may be an id or a date: see CoarseDate
	Declaration               // Property exists and has Traits
	Inverse                   // the property Object is said to be Property's reverse; see InverseRequired
	SubjectClass              // Property's subjects may be of the class Object
	ObjectClass               // Property's objects may be of the class Object
	Absent                    // Wikidata was asked for the id or title Object and has no such entity
	VagueFact                 // Subject, Property, Years
	Redirect                  // the item Subject was merged into Object
	DetailedFact              // Subject, Property, Detail, and the Object of a Fact if it is no amount
)

// IsName reports whether a record of this kind gives its subject a name.
func (k Kind) IsName() bool { return k == Label || k == FallbackLabel || k == Title || k == Alias }

// OnlyNames reports whether a record of this kind could come from a table of names.
func (k Kind) OnlyNames() bool { return k.IsName() || k == Mention }

// The properties of the class statements that a format makes by its layout. A KB knows them by these names.
const (
	instanceOf = "instance of"
	subclassOf = "subclass of"
)

// Years are those that a value lies in, both included.
type Years struct{ First, Last int32 }

// noValue is Wikidata's statement that a subject has no value.
var noValue = Years{First: 1}

// Empty reports whether the subject is stated to have no value at all.
func (y Years) Empty() bool { return y == noValue }

// Marks say what the sources can tell about an entity. They are stored in KB files.
type Marks uint8

// The marks of an entity.
const (
	Partial Marks = 1 << iota // met in Wikidata, where an entity can appear without its statements
	Held                      // its statements were read
	OwnName                   // its id may serve as its name
)

// Traits are what a source states about a property. They are stored in KB files.
type Traits uint16

// The traits of a property.
const (
	Declared        Traits = 1 << iota // its own description was read
	TakesDates                         // its values are dates
	Constrained                        // its constraints were read, so a trait not stated is not there
	SingleValued                       // a subject has one value
	SubjectInstance                    // subjects are instances of its subject classes
	SubjectSubclass                    // subjects are subclasses of them
	ObjectInstance                     // objects are instances of its object classes
	ObjectSubclass                     // objects are subclasses of them
	SingleBest                         // a subject has one preferred value, and may have others
	InverseRequired                    // a constraint says that the Inverse holds wherever the property does
	SeveralInverses                    // it has more than one Inverse, so none of them follows from it
	TakesAmounts                       // some of its values are amounts
)

// Record is one thing that a source states. Its strings hold no control characters.
type Record struct {
	Subject, Property, Object string
	Date                      date.Date
	Years                     Years
	Detail                    *Detail
	Kind                      Kind
	Marks                     Marks // of Subject
	Traits                    Traits
	Deprecated                bool
}

// ObjectMarks returns the marks that a statement's object takes from its subject's: those that
// describe the source.
func (r *Record) ObjectMarks() Marks { return r.Marks & (Partial | OwnName) }

// clean turns control characters into spaces and trims the text, so that it fits a TSV cell.
func clean(text string) string {
	for i := range len(text) {
		if text[i] < ' ' {
			return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " ")
		}
	}
	return strings.TrimSpace(text)
}

// clip shortens text for a message.
func clip(text string) string {
	const limit = 80
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
