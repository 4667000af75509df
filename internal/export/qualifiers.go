package export

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/amount"
	"github.com/factmill/factmill/internal/lang/date"
)

const rdfSyntax = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"

var decimalNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// isAmount also checks the digits, which some formats write unquoted.
func (s side) isAmount() bool {
	return s.Type == fact.Quantity && decimalNumber.MatchString(string(s.ID))
}

// qualifierCells gives a table's cells for the unit, start, end, time, ended, share and of.
func qualifierCells(f *fact.Fact) []string {
	q, share := &f.Qualifiers, ""
	if q.Share != 0 {
		share = decimal(q.Share)
	}
	return []string{f.Unit, q.Start, q.End, q.Time, strconv.FormatBool(q.Ended), share, q.Of}
}

// datedQualifier is one of a fact's dates, under its name in the record and its property in Wikidata.
type datedQualifier struct {
	name, property string
	date           date.Date
}

func datesOf(q *fact.Qualifiers) (dates []datedQualifier) {
	for _, given := range [...]struct{ name, property, value string }{{"start", "P580", q.Start}, {"end", "P582", q.End}, {"time", "P585", q.Time}} {
		d, ok := date.ISO(given.value)
		if ok && d.Valid() {
			dates = append(dates, datedQualifier{given.name, given.property, d})
		}
	}
	return dates
}

// wikidataQualifiers returns a command's cells for the qualifiers, each after a tab. "of" is a label, which Wikidata cannot take.
func wikidataQualifiers(f *fact.Fact) (cells string) {
	for _, q := range datesOf(&f.Qualifiers) {
		cells += "\t" + q.property + "\t" + wikidataTime(q.date)
	}
	if f.Qualifiers.Share != 0 {
		cells += "\tP1107\t" + decimal(f.Qualifiers.Share)
	}
	return cells
}

// wikidataValue returns an item's id, or an amount with the number of its unit's item: 5000U4917.
func wikidataValue(f *fact.Fact) string {
	return string(f.Object) + strings.Replace(amount.ItemOfUnit(f.Unit), "Q", "U", 1)
}

// qualify states a fact's unit and qualifiers of the node that stands for it.
func (r *rdfWriter) qualify(about string, f *fact.Fact) {
	r.note(about, "unit", f.Unit)
	for _, q := range datesOf(&f.Qualifiers) {
		r.statement(about, "<"+vocabulary+q.name+">", dateLiteral(q.date))
	}
	if f.Qualifiers.Ended {
		r.statement(about, "<"+vocabulary+"ended>", typed("true", "boolean"))
	}
	if f.Qualifiers.Share != 0 {
		r.statement(about, "<"+vocabulary+"share>", typed(decimal(f.Qualifiers.Share), "decimal"))
	}
	r.note(about, "of", f.Qualifiers.Of)
}

// reify gives a triple a node to bear its unit and qualifiers, if it has any.
func (r *rdfWriter) reify(f *fact.Fact) {
	if f.Unit == "" && f.Qualifiers == (fact.Qualifiers{}) {
		return
	}
	about := iri(r.nameOf(f))
	r.statement(about, "<"+rdfSyntax+"subject>", r.term(subjectOf(f)))
	r.statement(about, "<"+rdfSyntax+"predicate>", r.predicate(f.Property))
	r.statement(about, "<"+rdfSyntax+"object>", r.term(objectOf(f)))
	r.qualify(about, f)
}
