package kbsource

import (
	"cmp"
	"strings"

	"github.com/factmill/factmill/internal/lang/date"
)

// ambiguousDates are a table's dates such as 01/02/1967, and what its other dates prove about them.
type ambiguousDates struct {
	held   []Record
	first  error // describes the first one
	proved [date.MonthFirst + 1]bool
}

func (a *ambiguousDates) prove(order date.Order) { a.proved[order] = true }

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
	for order, proved := range c.dates.proved {
		o.proved[order] = o.proved[order] || proved
	}
	dayFirst, monthFirst := o.proved[date.DayFirst], o.proved[date.MonthFirst]
	if o.first != nil && dayFirst && monthFirst || len(o.held) > maxHeldDates {
		return o.first
	}
	if dayFirst != monthFirst {
		order := date.DayFirst
		if monthFirst {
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
