package mention

import (
	"strconv"
	"strings"
	"time"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/nlp"
)

// datePatterns spells dates a letter a word, longest first: Day, Month, Year,
// Short year (1 to 4 digits), Era, ISO date, and the words "of" and ",".
var datePatterns = []string{"DoM,Y", "DMSE", "MD,SE", "DoMY", "DM,Y", "MD,Y", "DMY", "MDY", "M,Y", "MoY", "MY", "SE", "ES", "I", "Y"}

// readDate returns the date that starts at word i, and its end; or i.
func (p *Page) readDate(i, limit int32) (date.Date, int32) {
	if c := p.Text[p.Words[i].Start]; c-'0' > 9 && !p.is(i, month|era) {
		return date.Date{}, i
	}
patterns:
	for _, pattern := range datePatterns {
		end := i + int32(len(pattern))
		if end > limit || len(pattern) == 1 && p.isQuantity(i) {
			continue
		}
		var d date.Date
		for at, part := range []byte(pattern) {
			if !p.readDatePart(i+int32(at), part, &d) {
				continue patterns
			}
		}
		if d.Day == 0 || time.Date(int(d.Year), time.Month(d.Month), int(d.Day), 0, 0, 0, 0, time.UTC).Day() == int(d.Day) {
			return d, end
		}
	}
	return date.Date{}, i
}

func (p *Page) readDatePart(word int32, part byte, d *date.Date) bool {
	text := p.Spelling(word)
	switch part {
	case 'D':
		n := digits(strings.TrimRight(text, "stndrh"), 2)
		d.Day = uint8(n)
		return n >= 1 && n <= 31
	case 'M':
		if p.is(word, month) {
			d.Month = uint8(strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", strings.ToLower(text[:min(3, len(text))]))/4 + 1)
		}
		return p.is(word, month) && p.Words[word].Capital
	case 'Y', 'S':
		d.Year = int32(digits(text, 4))
		return d.Year > 0 && d.Year < 2200 && (part == 'S' || d.Year >= 1000 || d.Day != 0 && d.Year >= 100)
	case 'E':
		if text[0] == 'B' {
			d.Year = -d.Year
		}
		return p.is(word, era) && p.Words[word].Capital && (text[0] != 'B' || d.Year != 0)
	case 'I':
		if len(text) < len("1/1/1967") || !strings.ContainsAny(text, "-/.") || digits(text[len(text)-4:], 4) > 0 && digits(text[:4], 4) > 0 {
			return false
		}
		var err error
		*d, err = date.Parse(text)
		return err == nil && d.Day != 0
	case 'o':
		return text == "of"
	}
	return text == ","
}

// digits returns the value of up to limit digits, or 0.
func digits(text string, limit int) int {
	if len(text) > limit || text == "" || text[0]-'0' > 9 || text[len(text)-1]-'0' > 9 {
		return 0
	}
	n, _ := strconv.Atoi(text) // 0 on failure.
	return n
}

// isQuantity reports whether a number counts something, as in "1500 people" or "$2000".
func (p *Page) isQuantity(i int32) bool {
	w := &p.Words[i]
	if w.Dep != nlp.Nummod || w.Head == None {
		return false
	}
	head := &p.Words[w.Head]
	return head.Tag == nlp.SYM || w.Head == i+1 && head.Tag == nlp.NOUN && head.Lower != head.Root
}

func (p *Page) addDate(run Run, d date.Date) {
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
		return other >= 0 && int(other) < len(p.Words) && p.Spelling(or) == "or" && p.Words[other].Tag == nlp.NUM
	}
	if before >= 0 && p.is(before, hedge) || either(run.Start-1, run.Start-2) || either(run.End, run.End+1) {
		p.Referents[r].Approximate = true
	}
	p.addMention(run, Time, r)
}
