package mention

import (
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/nlp"
)

const maxDateWords = 15 // "twenty-first day of June, in the year of our Lord 1804"

// readDate returns the longest date that starts at word i, and its end; or i.
func (p *Discourse) readDate(i, limit int32) (date.Date, int32) {
	if !p.isNumeral(i) && !p.isDateName(i) && !p.isSpelledDay(i, limit) {
		return date.Date{}, i
	}
	last := i + 1
	for last < min(limit, i+maxDateWords) && p.continuesDate(last, limit) {
		last++
	}
	for end := last; end > i; end-- {
		if !p.isNumeral(end-1) && !p.is(end-1, lang.Era) {
			continue
		}
		text := p.Text[p.Words[i].Start:p.Words[end-1].End]
		if d, ok := p.inSharedEra(Run{i, end}, limit, text); ok {
			return d, end
		}
		if end == i+1 && p.isQuantity(i) || strings.Contains(text, " ") && p.joinsRange(Run{i, end}) {
			continue
		}
		if d, ok := date.InProse(text); ok {
			return d, end
		}
	}
	return date.Date{}, i
}

func (p *Discourse) isNumeral(i int32) bool { return p.Text[p.Words[i].Start]-'0' <= 9 }

// isDateName reports whether a word is a month or an era. In lower case, "may" and "march" can be verbs, and "ad" a noun.
func (p *Discourse) isDateName(i int32) bool {
	switch w := &p.Words[i]; {
	case !p.is(i, lang.Month|lang.Era), w.Capital:
		return p.is(i, lang.Month|lang.Era)
	case p.is(i, lang.Era):
		return p.Spelling(i) != "ad"
	default:
		return w.Tag != nlp.VERB && w.Tag != nlp.AUX || i > 0 && (p.isNumeral(i-1) || p.Words[i-1].Tag == nlp.ADP || p.Spelling(i-1) == "-")
	}
}

// isSpelledDay reports whether a date can open at a word such as "second".
func (p *Discourse) isSpelledDay(i, limit int32) bool {
	return i+1 < limit && (p.is(i+1, lang.Of) || p.Spelling(i+1) == "day" || p.Spelling(i+1) == "-") && date.Day(p.Spelling(i)) > 0
}

func (p *Discourse) continuesDate(i, limit int32) bool {
	word := p.Spelling(i)
	if word == "-" || word == "/" || word == "." { // 12-Dec-1974
		return i+1 < limit && p.Words[i-1].End+1 == p.Words[i+1].Start
	}
	return p.isNumeral(i) || p.isDateName(i) || word == "," || date.IsLink(word) || date.Day(word) > 0
}

// joinsRange reports whether a hyphen parts two dates, as in "May 5-June 1990". That of "twenty-first" does not.
func (p *Discourse) joinsRange(r Run) bool {
	for i := r.Start + 1; i < r.End; i++ {
		if strings.Contains("-/", p.Spelling(i)) && date.Day(p.Spelling(i-1)) == 0 {
			return true
		}
	}
	return false
}

// rangeWords stand between the two ends of a range.
var rangeWords = []string{"–", "-", "—", "−", "/", "to", "and", "or", "until"}

// inSharedEra reads one end of a range whose other end has the era: "412–350 BC", "AD 23–79". The ends must then be in order.
func (p *Discourse) inSharedEra(r Run, limit int32, text string) (date.Date, bool) {
	parts := func(i int32) bool { return i < limit && slices.Contains(rangeWords, p.Spelling(i)) }
	if before := r.Start - 1; before >= 2 && parts(before) && p.is(before-2, lang.Era) && p.isDateName(before-2) && p.isNumeral(before-1) {
		from, ok := date.InProse(p.Text[p.Words[before-2].Start:p.Words[before-1].End])
		d, read := date.InProse(p.Spelling(before-2) + " " + text)
		return d, ok && read && from.Year <= d.Year && d.Month == 0 && !p.isQuantity(r.Start)
	}
	if !parts(r.End) {
		return date.Date{}, false
	}
	start := r.End + 1
	for start < limit && (p.is(start, lang.Hedge) || p.Spelling(start) == ".") {
		start++
	}
	for end := start; end < min(limit, start+maxDateWords) && p.continuesDate(end, limit); end++ {
		if p.is(end, lang.Era) || strings.HasSuffix(p.Spelling(end), "BC") {
			to, ok := date.InProse(p.Text[p.Words[start].Start:p.Words[end].End])
			d, read := date.InProse(text + " " + strings.TrimLeft(p.Spelling(end), "0123456789"))
			// The 4 of "4–6 May 44 BC" is a day.
			return d, ok && read && d.Year <= to.Year && (d.Month != 0 || to.Day == 0 || max(d.Year, -d.Year) > 31)
		}
	}
	return date.Date{}, false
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
