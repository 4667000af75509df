// Package amount reads money, counts, measures and percentages as English prose writes them.
package amount

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Percent is the unit of a percentage.
const Percent = "%"

// Amount is a number with its unit: an ISO 4217 code, the symbol of a measure, Percent, or none for a count.
type Amount struct {
	Value float64
	Unit  string
}

// Decimal returns the value with no exponent.
func (a Amount) Decimal() string { return strconv.FormatFloat(a.Value, 'f', -1, 64) }

// String returns the value and, after a space, any unit.
func (a Amount) String() string { return strings.TrimSpace(a.Decimal() + " " + a.Unit) }

// IsMoney reports whether the unit is a currency.
func (a Amount) IsMoney() bool { return len(a.Unit) == len("USD") && a.Unit == strings.ToUpper(a.Unit) }

// Share returns a percentage as a part of one. It moves the point, as dividing would leave 0.7 a hair off.
func (a Amount) Share() float64 {
	share, _ := strconv.ParseFloat(a.Decimal()+"e-2", 64)
	return share
}

type grammar struct {
	pattern      *regexp.Regexp
	signs, names map[string]string // Give the unit for a spelling before or after the number.
}

var english = sync.OnceValue(func() grammar {
	g := grammar{signs: map[string]string{}, names: map[string]string{}}
	for _, u := range units {
		for sign := range strings.FieldsSeq(u.signs) {
			g.signs[sign] = u.unit
		}
		for name := range strings.SplitSeq(u.names, ",") {
			g.names[name] = u.unit
		}
		g.names[u.unit] = u.unit
		if (Amount{Unit: u.unit}).IsMoney() {
			g.signs[u.unit] = u.unit
		}
	}
	const gap = `[ \n\x{a0}-]?`
	g.pattern = regexp.MustCompile(`^(?:(` + anyOf(g.signs) + `)[ \x{a0}]?)?(\d{1,3}(?:,\d{2,3})*,\d{3}|\d+)(\.\d+)?` +
		`(?:` + gap + `((?i:` + anyOf(powers) + `))\b)?(?:` + gap + `(` + anyOf(g.names) + `))?(?:$|[^\pL\d])`)
	return g
})

// anyOf matches the longest of a table's keys.
func anyOf[T any](table map[string]T) string {
	keys := slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for i, key := range keys {
		keys[i] = regexp.QuoteMeta(key)
	}
	return strings.Join(keys, "|")
}

// maxLength is above the longest spelling.
const maxLength = 64

// Read returns the amount that text starts with and its length in bytes, which is 0 if there is none.
func Read(text string) (a Amount, length int) {
	const sign, whole, fraction, power, name = 1, 2, 3, 4, 5
	text = text[:min(len(text), maxLength)]
	digit := strings.IndexFunc(text[:min(len(text), len("US$ 1"))], func(r rune) bool { return r >= '0' && r <= '9' })
	if digit < 0 {
		return a, 0
	}
	g := english()
	if digit > 0 && g.signs[strings.TrimSpace(text[:digit])] == "" { // The pattern is slow, and most of these are like "in 1990".
		return a, 0
	}
	at := g.pattern.FindStringSubmatchIndex(text)
	if at == nil {
		return a, 0
	}
	part := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
	a.Unit = cmp.Or(g.signs[part(sign)], g.names[part(name)])
	exponent := powers[strings.ToLower(part(power))]
	if a.Unit == "" && part(power) == metre { // Only money is counted in "m".
		a.Unit, exponent = metre, 0
	}
	a.Value, _ = strconv.ParseFloat(strings.ReplaceAll(part(whole), ",", "")+part(fraction)+"e"+strconv.Itoa(exponent), 64)
	return a, slices.Max(at[2:])
}

// UnitOfItem returns the unit that a Wikidata item stands for. One that is not in the table keeps its id.
func UnitOfItem(item string) string {
	for _, u := range units {
		if u.item == item {
			return u.unit
		}
	}
	return item
}

// ItemOfUnit returns the Wikidata item of a unit, or "".
func ItemOfUnit(unit string) string {
	for _, u := range units {
		if u.unit == unit {
			return u.item
		}
	}
	return ""
}

// maxRounding is the share by which a round number may be off: 20,000 does not stand for 24,000.
const maxRounding = 0.05

// Rounds reports whether a may be exact, rounded to the digits that a has.
func (a Amount) Rounds(exact Amount) bool {
	digits, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(a.Value), 'e', -1, 64), "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote it.
	place := math.Pow10(exponent - max(len(digits)-len("1."), 0))
	return a.Unit == exact.Unit && math.Abs(a.Value-exact.Value) <= min(place/2, maxRounding*math.Abs(a.Value))
}
