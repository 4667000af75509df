package mention

import (
	"math"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/lang/amount"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/nlp"
)

// Extras are the mentions that only some models were taught with.
type Extras struct {
	Amounts bool
	// News finds job titles, the author of a filing, and dates that are told from Today.
	News  bool
	Today date.Date
}

// measureReach is how many words before a sum its Measure may stand.
const measureReach = 30

// RelativeDate returns the date that starts at word i and needs the day of writing, and its end; or i.
func (p *Discourse) RelativeDate(i int32, today date.Date) (date.Date, int32) {
	w := &p.Words[i]
	if today.Day == 0 || w.Tag == nlp.AUX || w.Tag == nlp.VERB || w.Tag == nlp.PUNCT || w.Tag == nlp.ADP {
		return date.Date{}, i
	}
	words := make([]string, 0, date.MaxRelativeWords)
	for k := i; k < min(i+date.MaxRelativeWords, p.Sentences[w.Sentence].End); k++ {
		words = append(words, p.Spelling(k))
	}
	d, n := date.Relative(words, today)
	return d, i + int32(n)
}

// ReadAmount returns the amount that starts at word i, and its end; or i.
func (p *Discourse) ReadAmount(i int32) (amount.Amount, int32) {
	s, start := &p.Sentences[p.Words[i].Sentence], p.Words[i].Start
	a, length := amount.Read(p.Text[start:s.Bytes.End])
	end := i
	for end < s.End && int(p.Words[end].Start-start) < length {
		end++
	}
	return a, end
}

// addExtra adds the amount or relative date that starts at word i, and returns its end; or i. A longer name wins.
func (p *Discourse) addExtra(i int32, names []nlp.Name) int32 {
	wins := func(end int32) bool { return end > i && (len(names) == 0 || names[0].Start > i || end >= names[0].End) }
	d, end := p.RelativeDate(i, p.extras.Today)
	if wins(end) {
		p.addDate(Run{i, end}, d)
		return end
	}
	if !p.extras.Amounts {
		return i
	}
	a, end := p.ReadAmount(i)
	isDay := a.Unit == "" && (i > 0 && p.isDateName(i-1) || int(end) < len(p.Words) && p.isDateName(end))
	if !wins(end) || isDay {
		return i
	}
	measure := p.Measure(Run{i, end})
	if a.IsMoney() && measure != None && p.is(measure, lang.Loss) {
		a.Value = -a.Value
	}
	p.addAmount(Run{i, end}, a)
	return end
}

func (p *Discourse) addAmount(run Run, a amount.Amount) {
	key := math.Float64bits(a.Value)*0x9e3779b97f4a7c15 ^ math.Float64bits(a.Value)>>32 ^ uint64(HashLower(a.Unit))
	r, ok := p.byKey[key]
	if !ok {
		r = p.addReferent(Quantity, key)
		p.Referents[r].Amount = a
	}
	p.addMention(run, Figure, r)
}

// Measure returns the word for a gain or a loss that a sum is of, or None: "a $5m net loss", "$5m in sales", "a loss for the year of $5m".
func (p *Discourse) Measure(sum Run) int32 {
	s := &p.Sentences[p.Words[sum.Start].Sentence]
	for i := sum.End; i < s.End && (p.Words[i].Tag == nlp.NOUN || p.Words[i].Tag == nlp.ADJ || i == sum.End && p.is(i, lang.In|lang.Of)); i++ {
		if p.is(i, lang.Loss|lang.Gain) {
			return i
		}
	}
	for i := sum.Start - 1; i >= max(s.Start, sum.Start-measureReach); i-- {
		if p.is(i, lang.Loss|lang.Gain) {
			return i
		}
	}
	return None
}

// afterDateline returns the word of a sentence that follows an opening such as "SAN FRANCISCO (AP) —", or else its first.
// Where a report was filed, and by whom, is no part of what it tells.
func (p *Discourse) afterDateline(s *Sentence) int32 {
	const maxWords, minLetters = 16, 3
	first := p.Spelling(s.Start)
	if len(first) < minLetters || !p.Words[s.Start].Capital || first != strings.ToUpper(first) {
		return s.Start
	}
	for i := s.Start + 1; i < min(s.End, s.Start+maxWords); i++ {
		w, text := &p.Words[i], p.Spelling(i)
		if strings.Trim(text, "-–—") == "" && (text != "-" || w.Start > p.Words[i-1].End) {
			return i + 1
		}
		if w.Key != 0 && !w.Capital && !p.isNumeral(i) {
			break
		}
	}
	return s.Start
}

// filerAt returns the firm that word i stands for in a filing, as "we" or "the Company" does, or None.
// That is the first organisation that the text names. Within quotes, "we" is whoever is quoted.
func (p *Discourse) filerAt(i int32) int32 {
	w := &p.Words[i]
	we := p.is(i, lang.Speaker) && !p.is(i, lang.Singular) && w.Tag == nlp.PRON && !p.quoted
	if !p.extras.News || !we && !p.isFilerNoun(i) {
		return None
	}
	first := p.Referents[:min(len(p.Referents), Reach)]
	r := slices.IndexFunc(first, func(ref Referent) bool {
		m := &p.Mentions[ref.Fullest]
		return m.Form == Name && (p.is(m.End-1, lang.LegalForm) || !we && ref.Type == Organisation)
	})
	return int32(r)
}

func (p *Discourse) isFilerNoun(i int32) bool {
	return i > 0 && p.is(i, lang.Filer) && p.Words[i].Capital && (p.is(i-1, lang.Definite) || p.Words[i-1].Key == 0 && p.Words[i-1].End == p.Words[i].Start)
}

// noteQuote keeps track of whether the words from i on are quoted.
func (p *Discourse) noteQuote(i int32) {
	switch p.Spelling(i) {
	case "“":
		p.quoted = true
	case "”":
		p.quoted = false
	case `"`:
		p.quoted = int(i+1) < len(p.Words) && p.Words[i+1].Start == p.Words[i].End && p.Words[i+1].Key != 0
	}
}
