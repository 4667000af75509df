// Package fact is the record that factmill returns: a triple with its evidence and
// confidence. It reads, writes and filters facts as JSON Lines, and imports none of
// the pipeline, so that a program that only consumes facts stays small.
package fact

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Status says how a fact stands to the KB.
type Status string

// The statuses of a fact.
const (
	New      Status = "new"      // Both sides are in the KB, and the statement is not.
	Known    Status = "known"    // The KB has it.
	Conflict Status = "conflict" // The KB has another value for a single-valued property, or has deprecated this one.
	Unlinked Status = "unlinked" // A side is not in the KB.
)

// NotKnown returns the statuses of the facts that a KB lacks.
func NotKnown() []Status { return []Status{New, Conflict, Unlinked} }

// Type is the kind of thing that one side of a fact is.
type Type string

// The types of a side.
const (
	Person       Type = "person"
	Organisation Type = "organisation"
	Place        Type = "place"
	Date         Type = "date"
	Quantity     Type = "quantity"
	Other        Type = "other"
)

// ID is a KB's id for an entity, a date in ISO 8601, or an amount in decimal. It is empty, and null in JSON, for a side that is not in the KB.
type ID string

// Span is a range [start, end) of Unicode code points in a document's text.
type Span [2]int

// Fact is one statement that the text makes.
type Fact struct {
	Subject       ID         `json:"subject"`
	SubjectLabel  string     `json:"subject_label"`
	SubjectType   Type       `json:"subject_type"`
	SubjectClass  string     `json:"subject_class,omitempty"` // The user's own type, where the model has learned any.
	SubjectKey    string     `json:"subject_key,omitempty"`   // Names an unlinked subject, the same in every run.
	SubjectNode   string     `json:"subject_node,omitempty"`  // Names its entity within one run or merge. A pronoun has none.
	Property      string     `json:"property"`
	PropertyLabel string     `json:"property_label"`
	Object        ID         `json:"object"`
	ObjectLabel   string     `json:"object_label"`
	ObjectType    Type       `json:"object_type"`
	ObjectClass   string     `json:"object_class,omitempty"`
	ObjectKey     string     `json:"object_key,omitempty"` // Names an unlinked object, the same in every run.
	ObjectNode    string     `json:"object_node,omitempty"`
	Unit          string     `json:"unit,omitempty"` // Of an amount that is no count: an ISO 4217 code, "%", "km2".
	Qualifiers    Qualifiers `json:"qualifiers,omitzero"`
	Approximate   bool       `json:"approximate,omitempty"` // The text hedges the date: "around 1850".
	// OtherForm says that the KB has the fact in reverse, with a narrower class, or with its date at another precision.
	OtherForm bool `json:"other_form,omitempty"`

	// Confidence is the probability that the evidence states the fact, and that its sides are linked rightly.
	Confidence float64 `json:"confidence"`
	// Inferred marks a fact that is likely but not stated. Its Confidence is the probability that it is true.
	Inferred bool       `json:"inferred,omitempty"`
	Status   Status     `json:"status"`
	Evidence []Evidence `json:"evidence"` // The most telling sentence first.
}

// Qualifiers are what the text says of a fact. They are no part of its Key.
type Qualifiers struct {
	// Dates in ISO 8601. Time is that of an event, or the period of a figure.
	Start string `json:"start,omitempty"`
	End   string `json:"end,omitempty"`
	Time  string `json:"time,omitempty"`

	Ended bool    `json:"ended,omitempty"` // The fact no longer holds.
	Share float64 `json:"share,omitempty"` // 0.3 for a stake of 30%.
	Of    string  `json:"of,omitempty"`    // The organisation or place in which a position is held.
}

// String is for people to read: "Acme, 30%, 2015–2019".
func (q Qualifiers) String() string {
	parts := []string{q.Of, q.Time}
	if q.Share != 0 {
		parts = append(parts, strconv.FormatFloat(100*q.Share, 'g', 6, 64)+"%")
	}
	if q.Start+q.End != "" {
		parts = append(parts, q.Start+"–"+q.End)
	}
	if q.Ended && q.End == "" {
		parts = append(parts, "ended")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// Or fills in what q lacks from other.
func (q Qualifiers) Or(other Qualifiers) Qualifiers {
	return Qualifiers{
		cmp.Or(q.Start, other.Start), cmp.Or(q.End, other.End), cmp.Or(q.Time, other.Time),
		q.Ended || other.Ended, cmp.Or(q.Share, other.Share), cmp.Or(q.Of, other.Of),
	}
}

// Evidence is a sentence that states a fact.
type Evidence struct {
	Document string `json:"document"`
	Title    string `json:"title,omitempty"` // The document's, where that is not its id.
	Page     int    `json:"page,omitempty"`  // Of a PDF, from 1: the one that the object is on.
	URL      string `json:"url,omitempty"`
	Source   string `json:"source,omitempty"` // The URL, or else the title, of the source that the sentence cites.
	// The days on which URL and Source were read, in ISO 8601, where they are known.
	Retrieved       string `json:"retrieved,omitempty"`
	SourceRetrieved string `json:"source_retrieved,omitempty"`
	Disambiguation  bool   `json:"disambiguation,omitempty"` // The document only lists namesakes.

	Sentence     string `json:"sentence"`
	SentenceSpan Span   `json:"sentence_span"`
	SubjectSpan  Span   `json:"subject_span"` // May lie in another sentence.
	ObjectSpan   Span   `json:"object_span"`
	// Context is the other sentences that the fact needs.
	Context []Passage `json:"context,omitempty"`

	// Path and Reasons are set only when an explanation is asked for.
	Path    string   `json:"path,omitempty"` // The dependency path from subject to object.
	Reasons []Reason `json:"reasons,omitempty"`
}

// Passage is a sentence of a document.
type Passage struct {
	Text string `json:"sentence"`
	Span Span   `json:"sentence_span"`
}

// Reason is a feature of a sentence that speaks for a fact, or a word that a pretrained encoder attended to.
type Reason struct {
	Feature string  `json:"feature"`
	Weight  float64 `json:"weight"` // How far the log-odds fall without the feature, or the word's share of the attention.
}

// Check reports what a fact from another source lacks.
func (f *Fact) Check() error {
	switch {
	case f.Property == "" || f.Subject == "" && f.SubjectLabel == "" || f.Object == "" && f.ObjectLabel == "":
		return errors.New("not a fact: it needs a subject, a property and an object, as `factmill extract` writes them")
	case f.Confidence < 0 || f.Confidence > 1:
		return errors.New("the confidence must lie between 0 and 1")
	}
	return nil
}

// Key identifies a fact across runs: its sides' ids or keys, and its property.
func (f *Fact) Key() string {
	return string(f.Subject) + f.SubjectKey + "\t" + f.Property + "\t" + string(f.Object) + f.ObjectKey + f.Unit
}
