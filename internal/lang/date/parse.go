package date

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Errors of Parse, for errors.Is. Any other error means that the text is a date, but a faulty one.
var (
	ErrNotDate   = errors.New("not a date")
	ErrAmbiguous = errors.New("could be day first or month first")
)

// Order says how to read a date such as 01/02/1967.
type Order uint8

// The orders of day and month.
const (
	Unknown Order = iota
	DayFirst
	MonthFirst
)

// maxLength is above the longest spelling, and keeps Parse quick on text that is no date.
const maxLength = 48

// Parse reads ISO 8601 at any precision, with or without a time, and the usual spellings:
// 17 January 1967, Jan. 17th, 1967, January 1967, 1967/1/17, 17.01.1967, 1/17/1967, 44 BC.
func Parse(text string) (Date, error) {
	d, _, err := ParseIn(text, Unknown)
	return d, err
}

// ParseIn is Parse with an order for dates that could be read both ways. It also returns the order
// that the text itself proves, as 17/01/1967 does.
func ParseIn(text string, order Order) (Date, Order, error) {
	text = strings.TrimSpace(text)
	if len(text) > maxLength || !strings.ContainsAny(text, "0123456789") {
		return Date{}, Unknown, ErrNotDate
	}
	plain := inASCII(text)
	d, ok := ISO(plain)
	var proved Order
	var err error
	if !ok {
		d, proved, err = parseSpelled(cutTime(plain), order)
	}
	switch {
	case errors.Is(err, ErrNotDate):
		return Date{}, Unknown, err
	case err != nil:
		return Date{}, Unknown, fmt.Errorf("the date %q %w; write it as YYYY-MM-DD", text, err)
	case !d.Valid() || strings.HasPrefix(plain, "0000-00"): // MySQL's missing date
		return Date{}, Unknown, fmt.Errorf("the date %q is not in the calendar", text)
	}
	return d, proved, nil
}

// otherSigns are what word processors and other scripts put in a date.
var otherSigns = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("−", "-", "‐", "-", "年", "-", "月", "-", "日", "")
})

// inASCII also evens out narrow spaces. One en dash is left, as it marks a season: 2011–12.
func inASCII(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	if strings.Count(text, "–") == 2 && digits(text[strings.LastIndex(text, "–")+len("–"):]) > 0 {
		text = strings.ReplaceAll(text, "–", "-")
	}
	return strings.TrimSuffix(otherSigns().Replace(norm.NFKC.String(text)), "-")
}

// ISO reads [±]YYYY[-MM[-DD]] and ignores a time or a zone after it. Month and day may be 00, as in
// Wikidata. The result need not be Valid.
func ISO(text string) (Date, bool) {
	unsigned := text
	if text != "" && (text[0] == '+' || text[0] == '-') {
		unsigned = text[1:]
	}
	width := digits(unsigned)
	// A long year needs a sign and a month, or any number would be a date.
	if width < 4 || width > 4 && (unsigned == text || width == len(unsigned)) {
		return Date{}, false
	}
	rest := unsigned[width:]
	year, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 32)
	if err != nil {
		return Date{}, false
	}
	var parts [2]uint8
	n := 0
	for ; n < 2 && rest != "" && rest[0] == '-' && digits(rest[1:]) == 2 && !isZone(rest); n++ {
		parts[n], rest = (rest[1]-'0')*10+rest[2]-'0', rest[3:]
	}
	timed := n == 2 && cutTime(rest) == ""
	if rest != "" && !timed && !isZone(rest) || parts[0] > 12 || parts[1] > 31 {
		return Date{}, false
	}
	if strings.HasSuffix(rest, "Z/9") { // QuickStatements' precision of a year
		parts[0] = 0
	}
	if parts[0] == 0 || strings.HasSuffix(rest, "Z/10") {
		parts[1] = 0
	}
	return Date{int32(year), parts[0], parts[1]}, true
}

func isZone(s string) bool {
	return s == "Z" || len(s) == len("+01:00") && (s[0] == '+' || s[0] == '-') && s[3] == ':'
}

// cutTime removes a time of day from the end of a date.
func cutTime(text string) string {
	before, after, found := strings.Cut(text, ":")
	day := strings.TrimRight(before, "0123456789")
	if hour := len(before) - len(day); !found || hour < 1 || hour > 2 || digits(after) != 2 ||
		strings.Trim(after, "0123456789:.+-/ ZAPMapmUTCG") != "" {
		return text
	}
	return strings.TrimRight(day, "T ,")
}

// digits counts the digits that s starts with.
func digits(s string) int {
	n := 0
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return n
}

var errShortYear = errors.New("has a two-digit year")

// number is a run of digits in a spelled date.
type number struct{ value, width int }

// spelling is what a date is made of, in any order.
type spelling struct {
	numbers [3]number
	count   int
	month   int // from a month's name
	era     int // 1 or -1 when stated
}

var (
	months   = [...]string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"}
	fillers  = [...]string{"st", "nd", "rd", "th", "of", "the"}
	weekdays = [...]string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
	eras     = [...]struct {
		name string
		sign int
	}{{"bc", -1}, {"bce", -1}, {"ad", 1}, {"ce", 1}}
)

// abbreviates reports whether word is three or more of name's first letters.
func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func (s *spelling) addWord(word string) bool {
	if len(word) < 2 {
		return false
	}
	for i, name := range months {
		if abbreviates(word, name) && s.month == 0 {
			s.month = i + 1
			return true
		}
	}
	for _, era := range eras {
		if strings.EqualFold(word, era.name) && s.era == 0 {
			s.era = era.sign
			return true
		}
	}
	for _, name := range weekdays {
		if abbreviates(word, name) {
			return s.count == 0
		}
	}
	for _, filler := range fillers {
		if strings.EqualFold(word, filler) {
			return s.count == 1 || filler == "the"
		}
	}
	return false
}

func (s *spelling) read(text string) bool {
	for text != "" {
		n := digits(text)
		switch {
		case n > 4 || n > 0 && s.count == len(s.numbers):
			return false
		case n > 0:
			value, _ := strconv.Atoi(text[:n]) // at most four digits
			s.numbers[s.count] = number{value, n}
			s.count++
		case strings.IndexByte(" ,./-", text[0]) >= 0:
			n = 1
		default:
			for n < len(text) && (text[n]|0x20)-'a' < 26 {
				n++
			}
			if !s.addWord(text[:n]) {
				return false
			}
		}
		text = text[n:]
	}
	return true
}

func parseSpelled(text string, order Order) (Date, Order, error) {
	var s spelling
	if !s.read(withoutStops(text)) {
		return Date{}, Unknown, ErrNotDate
	}
	a, b := s.numbers[0], s.numbers[1]
	isYear := func(n number) bool { return n.width >= 3 || s.era != 0 }
	var year, day int
	switch {
	case s.month == 0 && s.era == 0 && s.count == 3:
		return parseNumeric(text, s.numbers, order)
	case s.month == 0 && s.count == 2 && b.width == 4 && a.value >= 1 && a.value <= 12 && len(text) == a.width+len("/1967") && text[a.width] == '/':
		return Date{Year: int32(b.value), Month: uint8(a.value)}, Unknown, nil
	case !strings.Contains(text, " ") && !isCompact(text, &s):
		return Date{}, Unknown, ErrNotDate
	case s.count == 1 && isYear(a) && (s.month != 0 || s.era != 0):
		year = a.value
	case s.month == 0 || s.count != 2:
		return Date{}, Unknown, ErrNotDate
	case a.width <= 2 && isYear(b):
		day, year = a.value, b.value
	case a.width == 4 && b.width <= 2:
		year, day = a.value, b.value
	case a.width <= 2 && b.width == 2 && strings.Count(text, "-") == 2:
		return Date{}, Unknown, errShortYear
	default:
		return Date{}, Unknown, ErrNotDate
	}
	if s.count == 2 && (day < 1 || day > 31) {
		return Date{}, Unknown, ErrNotDate
	}
	if s.era < 0 {
		year = -year
	}
	return Date{int32(year), uint8(s.month), uint8(day)}, Unknown, nil
}

// withoutStops writes an era such as B.C. as one word.
func withoutStops(text string) string {
	for _, era := range [...]string{"B.C.E.", "B.C.", "A.D.", "C.E."} {
		if before, after, found := strings.Cut(text, era); found {
			return before + strings.ReplaceAll(era, ".", "") + after
		}
	}
	return text
}

// isCompact tells dates with no spaces, such as 17-Jan-1967, Jan/1967 and Stata's 17jan1967, from
// codes such as 60dec504 and AD-79.
func isCompact(text string, s *spelling) bool {
	day, year := s.numbers[0], s.numbers[1]
	separators := strings.Count(text, "-") + strings.Count(text, "/") + strings.Count(text, ".")
	return s.era == 0 && (separators >= s.count ||
		len(text) == len("17jan1967") && digits(text) == 2 && day.value <= 31 && year.value >= 1500 && year.value <= 2100)
}

// parseNumeric reads three numbers with one kind of separator.
func parseNumeric(text string, n [3]number, order Order) (Date, Order, error) {
	if digits(text) == 0 || n[1].width > 2 {
		return Date{}, Unknown, ErrNotDate
	}
	separator := text[n[0].width:][:1]
	if !strings.Contains("./-", separator) || strings.Count(text, separator) < 2 {
		return Date{}, Unknown, ErrNotDate
	}
	year, month, day := n[2].value, n[1].value, n[0].value
	proved := Unknown
	switch {
	case n[0].width == 4 && n[2].width <= 2:
		year, day = day, year
	case n[0].width > 2 || min(day, month) > 12 || max(day, month) > 31:
		return Date{}, Unknown, ErrNotDate
	case n[2].width == 2 && (separator == "/" || n[0].width == 2 && n[1].width == 2):
		return Date{}, Unknown, errShortYear
	case n[2].width != 4:
		return Date{}, Unknown, ErrNotDate
	case month > 12:
		month, day, proved = day, month, MonthFirst
	case day > 12:
		proved = DayFirst
	case order == MonthFirst:
		month, day = day, month
	case order == Unknown && day != month && separator != ".": // dots put the day first
		return Date{}, Unknown, ErrAmbiguous
	}
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return Date{}, Unknown, ErrNotDate
	}
	return Date{int32(year), uint8(month), uint8(day)}, proved, nil
}
