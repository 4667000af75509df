package wikitext

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// writeDate writes a template whose first arguments are a year, a month and a day.
func (t call) writeDate() {
	t.out.Write(t.date(t.flag("df") || t.raw("format") == "dmy"))
}

// writeTypedDate writes {{date|2001-05-04|mdy}}, whose second argument is a format, not a month.
func (t call) writeTypedDate() {
	t.out.Write(formatDate(t.plain(t.arg("1")), "", "", !strings.EqualFold(t.raw("2"), "mdy")))
}

func (t call) date(dayFirst bool) string {
	return formatDate(t.plain(t.arg("1", "year")), t.plain(t.arg("2", "month")), t.plain(t.arg("3", "day")), dayFirst)
}

// formatDate spells a date. The year may be a whole date, in ISO form or already in words.
func formatDate(year, month, day string, dayFirst bool) string {
	if parts := strings.Split(year, "-"); len(parts) == 3 && len(parts[0]) == 4 {
		year, month, day = parts[0], parts[1], parts[2]
	}
	if number, err := strconv.Atoi(month); err == nil {
		month = ""
		if 1 <= number && number <= 12 {
			month = time.Month(number).String()
		}
	}
	number, _ := strconv.Atoi(day)
	switch {
	case month == "":
		return year
	case number < 1 || number > 31:
		return month + " " + year
	case dayFirst:
		return fmt.Sprintf("%d %s %s", number, month, year)
	}
	return fmt.Sprintf("%s %d, %s", month, number, year)
}

// writeYearFromAge writes the two years in which someone of an age in a year can have been born.
func (t call) writeYearFromAge() {
	age, ageErr := strconv.Atoi(t.raw("1"))
	year, yearErr := strconv.Atoi(t.raw("2"))
	if ageErr != nil || yearErr != nil {
		t.out.Hole()
		return
	}
	t.out.Write(fmt.Sprintf("%d or %d", year-age-1, year-age))
}

// writeOldStyleDate writes the date by today's calendar, and leaves out the Julian one.
func (t call) writeOldStyleDate() {
	if isNumber(t.raw("1")) {
		t.write("{1} {2}|{1}")
	} else {
		t.write("{1}, {2}|{1}")
	}
}

func (t call) writeAsOf() {
	if alt := t.arg("alt"); !alt.empty() {
		t.render(alt)
		return
	}
	lead := "As of "
	if t.flag("since") {
		lead = "Since "
	}
	if t.raw("lc") != "" {
		lead = strings.ToLower(lead)
	}
	if !t.flag("bare") {
		t.out.Write(lead)
	}
	t.write("{pre} |")
	t.out.Write(t.date(!strings.EqualFold(t.raw("df"), "us")))
	t.write("{post}|")
}

// rangeWords join the numbers of a measure.
var rangeWords = codeTable("- –,– –,to  to ,to(-)  to ,and  and ,and(-)  and ,&  and ,or  or ,by  by ,x  × ,×  × ,* ×,+/-  ± ,±  ± ,+  + ")

// units spells the codes of {{convert}} that are not the usual symbol. An "s" in
// brackets is for the plural.
var units = codeTable("C °C,F °F,C-change °C,F-change °F,km2 km²,sqkm km²,m2 m²,sqm m²,cm2 cm²,m3 m³,km3 km³,cm3 cm³,m3/s m³/s," +
	"mi mile(s),nmi nautical mile(s),sqmi square mile(s),mi2 square mile(s),sqft sq ft,ft2 sq ft,cuft cu ft,ft3 cu ft," +
	"cuft/s cu ft/s,in inch(es),yd yard(s),acre acre(s),acres acre(s),ha hectare(s),t tonne(s),MT tonne(s),LT long ton(s)," +
	"ST short ton(s),kn knot(s),USgal US gallon(s),impgal imperial gallon(s),oilbbl barrel(s),koilbbl thousand barrels," +
	"Moilbbl million barrels,Goilbbl billion barrels,oilbbl/d barrels a day,koilbbl/d thousand barrels a day," +
	"Moilbbl/d million barrels a day,PD/sqmi per square mile,PD/km2 per km²,PD/sqkm per km²,/sqmi per square mile," +
	"/km2 per km²,ly light-year(s)")

// multiples are the prefixes that scale any unit, as in e6acre.
var multiples = codeTable("e3 thousand,e6 million,e9 billion,e12 trillion")

// writeMeasure writes {{convert}} as its source gave it; the conversion says nothing more.
// The arguments are a number, any range words with their numbers, and a unit,
// and then again for each smaller unit, as in 6|ft|2|in.
func (t call) writeMeasure() {
	const mostArguments = 12
	var words []string
	for _, a := range t.positional() {
		if len(words) < mostArguments {
			words = append(words, t.plain(a))
		}
	}
	adjective := t.raw("adj") != "" || t.flag("sing")
	for first := true; len(words) >= 2 && (first || isNumber(words[0]) && !isNumber(words[1])); first = false {
		amount := groupDigits(words[0])
		for ; len(words) >= 4 && rangeWords()[words[1]] != ""; words = words[2:] {
			amount += rangeWords()[words[1]] + groupDigits(words[2])
		}
		unit, joiner := spellUnit(words[1], adjective || amount == "1"), " "
		if adjective && !t.flag("abbr") {
			joiner = "-"
		}
		if !first {
			t.out.Write(" ")
		}
		t.out.Write(amount + joiner + unit)
		words = words[2:]
	}
	if last := len(words) - 1; t.raw("adj") == "mid" && last >= 0 && strings.HasPrefix(words[last], "-") && !isNumber(words[last]) {
		t.out.Write(words[last]) // a 10-mile-long road
	}
}

func spellUnit(code string, singular bool) string {
	scale := ""
	if rest := strings.TrimLeft(strings.TrimPrefix(code, "e"), "0123456789"); multiples()[code[:len(code)-len(rest)]] != "" {
		scale, code, singular = multiples()[code[:len(code)-len(rest)]]+" ", rest, false
	}
	name, plural, _ := strings.Cut(cmp.Or(units()[code], code), "(")
	if singular {
		return scale + name
	}
	return scale + name + strings.TrimSuffix(plural, ")")
}

func isNumber(s string) bool {
	s = strings.TrimLeft(s, "-−+.")
	return s != "" && isDigit(s[0])
}

// groupDigits puts commas in a plain number of four digits or more.
func groupDigits(number string) string {
	digits := strings.TrimLeft(number, "-−+")
	whole, _, _ := strings.Cut(digits, ".")
	if len(whole) < 4 || strings.Trim(whole, "0123456789") != "" {
		return number
	}
	grouped := []byte(number[:len(number)-len(digits)])
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			grouped = append(grouped, ',')
		}
		grouped = append(grouped, whole[i])
	}
	return string(grouped) + digits[len(whole):]
}

func (t call) writeNumber() {
	if number := t.plain(t.arg("1")); number == "…" {
		t.out.Hole()
	} else {
		t.out.Write(groupDigits(number))
	}
}

func (t call) writeValue() {
	t.write("{1} ± {2}|{1}")
	if exponent := t.plain(t.arg("e")); exponent != "" {
		t.out.Write("×10")
		t.out.WriteRaised(exponent)
	}
	t.write(" {u}/{up}| {u}| {ul}|")
}

func (t call) writeOrdinal() {
	number, suffix := t.plain(t.arg("1")), "th"
	if n, err := strconv.ParseUint(number, 10, 64); err == nil && n%100/10 != 1 && n%10 < 4 {
		suffix = [...]string{"th", "st", "nd", "rd"}[n%10]
	}
	t.out.Write(number + suffix)
}

// writeCoordinates writes a place's coordinates, unless they are only shown beside the page's title.
func (t call) writeCoordinates() {
	if display := t.raw("display"); display == "title" || display == "t" || t.out.AtParagraphStart() {
		t.out.Gap()
		return
	}
	marks, written := []string{"°", "′", "″"}, 0
	values := t.positional()
	for _, value := range values {
		switch word := t.text(value); {
		case word == "N", word == "S", word == "E", word == "W":
			t.out.Write(word)
			written = -len(marks)
		case isNumber(word) && written < len(marks):
			if written < 0 || written == 1 && len(values) < 4 { // the longitude starts
				t.out.Write(" ")
				written = 0
			}
			t.out.Write(word + marks[written])
			written++
		}
	}
}
