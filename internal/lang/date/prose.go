package date

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// InProse is Parse for words of a sentence, where numbers have other uses. There a spelled date ends in its
// year or era, "1921-22" is a span of years, and a number is a year only where one is likely.
// It also reads the long forms, such as "second day of June, in the year 1804".
func InProse(text string) (Date, bool) {
	const firstYear, firstDayYear, lastYear = 1000, 100, 2199
	text = shortened(text)
	d, err := Parse(text)
	switch last := text[strings.LastIndexByte(text, ' ')+1:]; {
	case err != nil || d.Year == 0 || d.Year > lastYear:
		return d, false
	case last == text: // Of two numbers, neither is known to be a month.
		return d, d.Year >= firstYear && (d.Day != 0 || len(text) == len("1967") || digits(text) == 0)
	case digits(last) == 0 || d.Month == 0:
		return d, true // It has an era.
	default:
		return d, last == strconv.Itoa(int(d.Year)) && (d.Year >= firstYear || d.Day != 0 && d.Year >= firstDayYear)
	}
}

var (
	ordinals = strings.Fields(`first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
		thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`)
	// links are the words that the long forms have between a day, a month and a year.
	links = strings.Fields("day of the in year our lord")

	tightEra = regexp.MustCompile(`^(\d+)(BCE?|AD|CE)$`)
)

// Day returns the number of a word that is, or opens, a day spelled out: "second", "twenty", "thirty-first". Any other gives 0.
func Day(word string) int {
	for i, tens := range [...]string{"twenty", "thirty"} {
		if len(word) >= len(tens) && strings.EqualFold(word[:len(tens)], tens) {
			return 20 + 10*i + Day(strings.TrimPrefix(word[len(tens):], "-"))
		}
	}
	if strings.EqualFold(word, "thirtieth") {
		return 30
	}
	return 1 + slices.IndexFunc(ordinals, func(name string) bool { return strings.EqualFold(word, name) })
}

// IsLink reports whether a word can stand between the parts of a long form.
func IsLink(word string) bool {
	return slices.ContainsFunc(links, func(link string) bool { return strings.EqualFold(word, link) })
}

// longForms are the links that may stand before a month or a year, from the longest. "3 in May 1950" is no date.
var longForms = [...]string{"in the year of our lord", "in the year of", "in the year", "of the year", "day of", "of"}

// shortened writes a long form as one that Parse reads.
func shortened(text string) string {
	if !strings.Contains(text, " ") {
		if digits(text) < len(text) {
			return tightEra.ReplaceAllString(text, "$1 $2")
		}
		return text
	}
	var short []string
	for words := strings.Fields(text); len(words) > 0; words = words[1:] {
		words = words[linkLength(words):]
		word := strings.TrimSuffix(words[0], ",")
		if day := Day(word); day > 0 && !strings.HasSuffix(strings.ToLower(word), "ty") {
			short = append(short, strconv.Itoa(day))
		} else {
			short = append(short, tightEra.ReplaceAllString(words[0], "$1 $2"))
		}
	}
	return strings.Join(short, " ")
}

// linkLength counts the words of the long form's link that words start with, if more follow it.
func linkLength(words []string) int {
	for _, form := range longForms {
		n := strings.Count(form, " ") + 1
		if IsLink(words[0]) && n < len(words) && strings.EqualFold(strings.Join(words[:n], " "), form) {
			return n
		}
	}
	return 0
}
