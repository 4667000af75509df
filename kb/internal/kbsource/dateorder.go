package kbsource

import (
	"cmp"
	"strings"

	"github.com/factmill/factmill/internal/lang/date"
)

// ambiguousDates are a table's dates such as 01/02/1967, and what its other dates prove about them.
type ambiguousDates struct {
	held                 []Record
	first                error // describes the first one
	dayFirst, monthFirst bool
}

func (a *ambiguousDates) prove(order date.Order) {
	a.dayFirst = a.dayFirst || order == date.DayFirst
	a.monthFirst = a.monthFirst || order == date.MonthFirst
}

func (a *ambiguousDates) hold(r Record, fault error) {
	r.Subject, r.Property, r.Object = strings.Clone(r.Subject), strings.Clone(r.Property), strings.Clone(r.Object)
	a.held, a.first = append(a.held, r), cmp.Or(a.first, fault)
}

// maxHeldDates bounds the wait for a date that settles the order: real dates do so within a few rows.
const maxHeldDates = 100_000

// dateOrder passes a table's records on, holding back ambiguous dates until the table has proved
// that it puts the day first or the month first.
type dateOrder struct {
	ambiguousDates
	emit Emit
}

func (o *dateOrder) use(c *chunk) error {
	o.held, o.first = append(o.held, c.dates.held...), cmp.Or(o.first, c.dates.first)
	o.dayFirst, o.monthFirst = o.dayFirst || c.dates.dayFirst, o.monthFirst || c.dates.monthFirst
	if o.first != nil && o.dayFirst && o.monthFirst || len(o.held) > maxHeldDates {
		return o.first
	}
	if o.dayFirst != o.monthFirst {
		order := date.DayFirst
		if o.monthFirst {
			order = date.MonthFirst
		}
		for _, r := range o.held {
			var err error
			if r.Date, _, err = date.ParseIn(r.Object, order); err != nil {
				return err
			}
			r.Kind = DatedFact
			c.add(r)
		}
		o.held = o.held[:0]
	}
	return o.emit(c.records)
}

func (o *dateOrder) finish() error {
	if len(o.held) > 0 {
		return o.first
	}
	return nil
}
