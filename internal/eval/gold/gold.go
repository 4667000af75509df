// Package gold reads documents that people have labelled with facts: one JSON object a line, a schema's examples,
// PubTator, BioC, or an export of Label Studio or Doccano. Training and scoring share it, so that both accept the same files.
package gold

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/codepoint"
)

// Document is a text with its labels. Spans count code points, as in the file.
type Document struct {
	ID       string   `json:"id"` // Defaults to the title, then to a hash of the text.
	Title    string   `json:"title"`
	Date     string   `json:"date,omitempty"`
	Text     string   `json:"text"`
	Checked  []string `json:"checked"` // The properties of which every fact in the text is labelled.
	Facts    []Fact   `json:"facts"`
	Entities []Entity `json:"entities"`
	// Negatives are facts that the text does not state, for properties that are not Checked.
	Negatives []Fact `json:"negatives,omitempty"`

	offsets codepoint.Index
}

// Fact is a labelled statement. Any one span of a side stands for it.
type Fact struct {
	Property string      `json:"property"`
	Subject  []fact.Span `json:"subject"`
	Object   []fact.Span `json:"object"`
	// Value, if given, is what the object must come to: an ISO date, or a number in Unit.
	Value any    `json:"value,omitempty"`
	Unit  string `json:"unit,omitempty"`
	// A qualifier is labelled by its value, or by its words.
	Qualifiers     fact.Qualifiers `json:"qualifiers,omitzero"`
	QualifierSpans []QualifierSpan `json:"qualifier_spans,omitempty"`
}

// QualifierSpan is the words that give a qualifier.
type QualifierSpan struct {
	Property string      `json:"property"` // Wikidata's.
	Value    []fact.Span `json:"value"`
}

// QualifierProperties gives Wikidata's property for each qualifier that has words.
var QualifierProperties = map[string]string{"start": "P580", "end": "P582", "time": "P585", "share": "P1107", "of": "P642"}

// Entity is one thing with its mentions.
type Entity struct {
	ID    string      `json:"id,omitempty"` // Shared by its mentions in other documents.
	Type  string      `json:"type"`
	Spans []fact.Span `json:"spans"`
	// References are the pronouns and descriptions that stand for it.
	References []fact.Span `json:"references,omitempty"`
}

// Read streams the documents of a file, which may be compressed. Every span lies within its text.
func Read(path string) iter.Seq2[Document, error] {
	return readFile(path)
}

// UnmarshalJSON gives the document the id that it gets when `extract` reads the same line.
func (d *Document) UnmarshalJSON(data []byte) error {
	var labels struct {
		Text      string
		Checked   []string
		Facts     []Fact
		Entities  []Entity
		Negatives []Fact
	}
	if err := json.Unmarshal(data, &labels); err != nil || labels.Text == "" {
		return cmp.Or(err, errors.New(`a gold document needs a "text"`))
	}
	var named corpus.Document
	if err := cmp.Or(named.UnmarshalJSON(data), named.Prepare()); err != nil {
		return err
	}
	*d = Document{ID: named.ID, Title: named.Title, Date: named.Date, Text: labels.Text, Checked: labels.Checked, Facts: labels.Facts, Entities: labels.Entities, Negatives: labels.Negatives}
	return nil
}

// Bytes returns the bytes of Text that a span covers, in a document that Read returned.
func (d *Document) Bytes(span fact.Span) (start, end int) {
	return d.offsets.Bytes(span[0]), d.offsets.Bytes(span[1])
}

// Mention returns the words that a span covers.
func (d *Document) Mention(span fact.Span) string {
	start, end := d.Bytes(span)
	return d.Text[start:end]
}

// Checks reports whether every fact of a property is labelled, so that an unlabelled one is false.
func (d *Document) Checks(property string) bool {
	return slices.Contains(d.Checked, property)
}

func (d *Document) prepare() error {
	if d.Facts == nil && d.Entities == nil && d.Checked == nil {
		return errors.New(`this document has no labels: a gold document needs "facts" and "checked"`)
	}
	d.tidyProperties()
	d.offsets = codepoint.NewIndex(d.Text)
	for i, f := range slices.Concat(d.Facts, d.Negatives) {
		if f.Property == "" || len(f.Subject) == 0 || len(f.Object) == 0 {
			return fmt.Errorf(`fact %d needs a "property", and a "subject" and an "object" that list [start, end] spans`, i+1)
		}
		if err := checkSpans(slices.Concat(f.Subject, f.Object), d.offsets.Len()); err != nil {
			return fmt.Errorf("fact %d: %w", i+1, err)
		}
	}
	for i, e := range d.Entities {
		if err := checkSpans(slices.Concat(e.Spans, e.References), d.offsets.Len()); err != nil {
			return fmt.Errorf("entity %d: %w", i+1, err)
		}
	}
	return nil
}

// tidyProperties gives a fact's property the spelling that it has in Checked. Otherwise a slip of
// case or a stray space would turn a labelled fact into a false one.
func (d *Document) tidyProperties() {
	for i, property := range d.Checked {
		d.Checked[i] = strings.TrimSpace(property)
	}
	for i, f := range d.Facts {
		property := strings.TrimSpace(f.Property)
		if !d.Checks(property) {
			if at := slices.IndexFunc(d.Checked, func(checked string) bool { return strings.EqualFold(checked, property) }); at >= 0 {
				property = d.Checked[at]
			}
		}
		d.Facts[i].Property = property
	}
}

func checkSpans(spans []fact.Span, length int) error {
	for _, s := range spans {
		if s[0] < 0 || s[0] >= s[1] || s[1] > length {
			return fmt.Errorf("[%d, %d] is not a span of the text, which has %d characters; spans are [start, end) in Unicode code points, not bytes", s[0], s[1], length)
		}
	}
	return nil
}
