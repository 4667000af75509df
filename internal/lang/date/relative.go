package date

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// MaxRelativeWords is the length of the longest date that Relative reads.
const MaxRelativeWords = 3

// daysAhead is how far after the day of writing a day with no year may lie. Further on, it is last year's.
const daysAhead = 45

// step is a way back from the day of writing, to a day, a month or a year.
type step struct {
	years, months, days int
	precision           int // How many of the month and the day are known.
}

var (
	phrases = map[string]step{
		"today": {precision: 2}, "tonight": {precision: 2}, "this morning": {precision: 2}, "yesterday": {days: 1, precision: 2}, "last night": {days: 1, precision: 2},
		"this month": {precision: 1}, "last month": {months: 1, precision: 1},
		"this year": {}, "last year": {years: 1}, "a year earlier": {years: 1},
	}
	spans   = map[string]step{"day": {days: 1, precision: 2}, "month": {months: 1, precision: 1}, "year": {years: 1}}
	numbers = []string{"a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}
)

// Relative reads a date that words start with and that needs the day of writing: "Saturday", "last year", "3 March".
// It returns how many words that took, or 0. A weekday or a month is the latest one, as news tells of the past.
func Relative(words []string, today Date) (Date, int) {
	if today.Day == 0 || len(words) == 0 || !opensDate(words[0]) {
		return Date{}, 0
	}
	for n := min(len(words), MaxRelativeWords); n > 0; n-- {
		d, ok := today.resolve(words[:n])
		if ok {
			return d, n
		}
	}
	return Date{}, 0
}

var openers = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, phrase := range slices.Concat(slices.Collect(maps.Keys(phrases)), numbers, weekdays[:], months[:]) {
		first, _, _ := strings.Cut(phrase, " ")
		words[first[:min(len(first), openerLetters)]] = true
	}
	return words
})

const openerLetters = 3

// opensDate spares most words the work of resolve.
func opensDate(word string) bool {
	return digits(word) > 0 || openers()[strings.ToLower(word[:min(len(word), openerLetters)])]
}

func (d Date) resolve(words []string) (Date, bool) {
	phrase := strings.ToLower(strings.Join(words, " "))
	s, isPhrase := phrases[phrase]
	name, isLast := strings.CutPrefix(phrase, "last ")
	weekday, month := slices.Index(weekdays[:], name), slices.Index(months[:], name)
	switch {
	case isPhrase:
		return d.back(s, 1), true
	case len(words) == 3 && words[2] == "ago":
		count, _ := strconv.Atoi(words[0])
		count = max(count, 1+slices.Index(numbers, strings.ToLower(words[0])))
		span, ok := spans[strings.TrimSuffix(words[1], "s")]
		return d.back(span, count), ok && count > 0 && count < 100
	case weekday >= 0:
		return d.back(spans["day"], since(int(d.time().Weekday()), weekday+1, len(weekdays), isLast)), true
	case strings.Join(words, " ") == phrase: // "may" and "march" are verbs.
		return Date{}, false
	case month >= 0:
		return d.back(spans["month"], since(int(d.Month), month+1, len(months), isLast)), true
	}
	day, err := Parse(strings.ReplaceAll(phrase, " .", ".") + " " + strconv.Itoa(int(d.Year)))
	if day.time().After(d.time().AddDate(0, 0, daysAhead)) {
		day.Year--
	}
	return day, err == nil && day.Day != 0 && day.Valid() && !strings.HasSuffix(phrase, ",") && !strings.HasSuffix(phrase, ".")
}

// since counts back from one place in a cycle to another. "Last Monday" is never today.
func since(now, then, cycle int, isLast bool) int {
	n := (now - then + cycle) % cycle
	if n == 0 && isLast {
		return cycle
	}
	return n
}

func (d Date) time() time.Time {
	return time.Date(int(d.Year), time.Month(d.Month), int(d.Day), 0, 0, 0, 0, time.UTC)
}

func (d Date) back(s step, times int) Date {
	if s.precision < 2 {
		d.Day = 1 // A month before 31 March is not 3 March.
	}
	t := d.time().AddDate(-s.years*times, -s.months*times, -s.days*times)
	parts := [2]uint8{uint8(t.Month()), uint8(t.Day())}
	clear(parts[s.precision:])
	return Date{int32(t.Year()), parts[0], parts[1]}
}

// datelineBytes is how far into a text its dateline may lie, after a headline or two.
const datelineBytes = 400

// A dateline opens a line, perhaps with a place or a weekday, and ends in a dash, an agency or the end of the line.
var dateline = regexp.MustCompile(`^(?:[^\n(]{0,50}?[,:–—-] ?)??(\d{1,2} \pL+\.? \d{4}|\pL+\.? \d{1,2}, \d{4}|\d{4}-\d\d-\d\d)[ \r]*(?:$|[(/–—-])`)

// OfWriting returns the day on which a text was written: the ISO date given for it, or else its dateline's, or none.
func OfWriting(given, text string) Date {
	d, ok := ISO(given)
	if ok && d.Valid() {
		return d
	}
	var found []string
	for line := range strings.SplitSeq(text[:min(len(text), datelineBytes)], "\n") {
		if found == nil && strings.ContainsFunc(line, unicode.IsDigit) {
			found = dateline.FindStringSubmatch(line)
		}
	}
	if found == nil || slices.ContainsFunc(strings.Fields(found[0]), func(word string) bool { return unicode.IsLower([]rune(word)[0]) }) {
		return Date{}
	}
	d, _ = Parse(found[1]) // None if it fails.
	return d
}
