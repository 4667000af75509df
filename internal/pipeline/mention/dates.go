package mention

import (
	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/nlp"
)

const maxDateWords = 5 // "3rd of March, 1921"

// readDate returns the longest date that starts at word i, and its end; or i.
func (p *Discourse) readDate(i, limit int32) (date.Date, int32) {
	end := i
	for end < min(limit, i+maxDateWords) && (p.isNumeral(end) || p.isDateName(end) || end > i && (p.is(end, lang.Of) || p.Spelling(end) == ",")) {
		end++
	}
	for ; end > i; end-- {
		if !p.isNumeral(end-1) && !p.is(end-1, lang.Era) || end == i+1 && p.isQuantity(i) {
			continue
		}
		if d, ok := date.InProse(p.Text[p.Words[i].Start:p.Words[end-1].End]); ok {
			return d, end
		}
	}
	return date.Date{}, i
}

func (p *Discourse) isNumeral(i int32) bool { return p.Text[p.Words[i].Start]-'0' <= 9 }

func (p *Discourse) isDateName(i int32) bool {
	return p.is(i, lang.Month|lang.Era) && p.Words[i].Capital
}

// isQuantity reports whether a number counts something, as in "1500 people" or "$2000".
func (p *Discourse) isQuantity(i int32) bool {
	w := &p.Words[i]
	if w.Dep != nlp.Nummod || w.Head == None {
		return false
	}
	head := &p.Words[w.Head]
	return head.Tag == nlp.SYM || w.Head == i+1 && head.Tag == nlp.NOUN && head.Lower != head.Root
}

func (p *Discourse) addDate(run Run, d date.Date) {
	key := uint64(uint32(d.Year))<<32 | uint64(d.Month)<<16 | uint64(d.Day)<<8 | 0xda // Unlike any hash of a name, all but surely.
	r, ok := p.byKey[key]
	if !ok {
		r = p.addReferent(Date, key)
		p.Referents[r].Date = d
	}
	before := run.Start - 1
	if before > 0 && p.Spelling(before) == "." {
		before--
	}
	either := func(or, other int32) bool { // "1921 or 1922"
		return other >= 0 && int(other) < len(p.Words) && p.is(or, lang.Or) && p.Words[other].Tag == nlp.NUM
	}
	if before >= 0 && p.is(before, lang.Hedge) || either(run.Start-1, run.Start-2) || either(run.End, run.End+1) {
		p.Referents[r].Approximate = true
	}
	p.addMention(run, Time, r)
}
