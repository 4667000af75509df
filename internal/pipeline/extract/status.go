package extract

import (
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/kb"
)

// entityStatus says how a statement between two entities stands to the KB, and whether the subject has other values for its property.
func (e *Engine) entityStatus(s kb.Entity, p *boundProperty, o kb.Entity) (status fact.Status, filled bool) {
	if !p.inKB {
		return fact.New, false
	}
	standing := e.View.KB.Standing(s, p.id, o)
	return standing.Status, standing.Filled
}

// dateStatus is entityStatus for a date.
func (e *Engine) dateStatus(s kb.Entity, p *boundProperty, d kb.Date) (status fact.Status, filled bool) {
	if !p.inKB {
		return fact.New, false
	}
	standing := e.View.KB.DateStanding(s, p.id, d)
	return standing.Status, standing.Filled
}
