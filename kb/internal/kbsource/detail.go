package kbsource

import (
	"math"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/internal/lang/amount"
	"github.com/factmill/factmill/internal/lang/date"
)

// MaxUnit is the most bytes that a unit may have.
const MaxUnit = 11

// Period is when a statement held. A date that is not given is zero.
type Period struct {
	Start, End, Time date.Date
	Ended            bool
}

// Detail is a statement's period and, if it has no object, its amount.
type Detail struct {
	Period
	Amount amount.Amount
}

// Wikidata's qualifiers of time.
const startTime, endTime, pointInTime = "P580", "P582", "P585"

func periodOf(statement *fastjson.Value) Period {
	qualifiers := statement.Get("qualifiers")
	if qualifiers == nil {
		return Period{}
	}
	dateOf := func(property string) date.Date {
		var r Record
		r.setValue(qualifiers.Get(property, "0"))
		return r.Date
	}
	end := qualifiers.Get(endTime, "0")
	return Period{dateOf(startTime), dateOf(endTime), dateOf(pointInTime), end != nil && !isString(end, "snaktype", "novalue")}
}

// addDetail adds what a Wikibase statement has beyond its record: an amount, or the period of an item.
func (r *entityReader) addDetail(record Record, key []byte, statement *fastjson.Value) {
	value := statement.Get("mainsnak", "datavalue", "value")
	if record.Kind != Fact && !value.Exists("amount") || isString(statement, "rank", "deprecated") {
		return
	}
	detail, ok := Detail{Period: periodOf(statement)}, true
	if record.Kind != Fact {
		unit := stringAt(value, "unit")
		if unit == "1" {
			unit = ""
		}
		detail.Amount, ok = parseAmount(stringAt(value, "amount"), amount.UnitOfItem(unit[strings.LastIndexByte(unit, '/')+1:]))
	}
	if ok {
		record.Property = clean(strings.ToValidUTF8(string(key), "\uFFFD"))
		r.addDetailed(record, detail)
	}
}

func (c *chunk) addDetailed(r Record, detail Detail) {
	if r.Object == "" || detail.Period != (Period{}) {
		r.Kind, r.Detail = DetailedFact, new(detail)
		c.add(r)
	}
}

func parseAmount(number, unit string) (amount.Amount, bool) {
	value, err := strconv.ParseFloat(number, 64)
	return amount.Amount{Value: value, Unit: unit}, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) && len(unit) <= MaxUnit
}

// period reads a row's qualifiers. A cell that is no date is passed over, as such headers have other uses.
func (l *layout) period(cells []string) Period {
	dateIn := func(r role) date.Date {
		d, _ := date.Parse(withoutFraction(l.cell(cells, r))) // Zero if it fails.
		return d
	}
	p := Period{Start: dateIn(startRole), End: dateIn(endRole), Time: dateIn(timeRole)}
	p.Ended = p.End != date.Date{} || strings.EqualFold(l.cell(cells, endedRole), "true")
	return p
}

// amount reads a row's object as one if the row has a unit, or gives the object the type of a quantity.
func (l *layout) amount(cells []string) (amount.Amount, bool) {
	unit := l.cell(cells, unitRole)
	if unit == "" && l.cell(cells, objectTypeRole) != "quantity" {
		return amount.Amount{}, false
	}
	return parseAmount(l.cell(cells, objectRole), unit)
}
