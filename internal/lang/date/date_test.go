package date

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

var spellings = map[string][]string{
	"1967-01-17": {
		"1967-01-17", " 1967-1-17 ", "+1967-01-17T00:00:00Z", "+00000001967-01-17T00:00:00Z/11", "1967-01-17 00:00:00",
		"1967-01-17+02:00", "1967/01/17", "1967.01.17", "17.01.1967", "17. 1. 1967", "17/1/1967", "1/17/1967", "17-01-1967",
		"1/17/1967 12:00:00 AM", "17 January 1967", "Jan. 17th, 1967", "17-JAN-1967", "the 17th of January 1967",
		"Tuesday, January 17, 1967", "1967 Jan 17", "17jan1967", "1967–01–17", "1967年1月17日", "1/17/1967 12:00\u202fAM",
	},
	"1967-02-01":  {"01.02.1967"},
	"1967-02-02":  {"2/2/1967"},
	"1967-09":     {"1967-09", "1967-09-00", "Sept 1967", "September, 1967", "09/1967", "+1967-09-01T00:00:00Z/10"},
	"1967":        {"1967", "+1967-00-00T00:00:00Z", "1967Z", "1967-05:00", "+1967-01-01T00:00:00Z/9", "1967年"},
	"-0044":       {"-0044", "44 BC", "44 BCE", "44 B.C.", "−0044"},
	"-0044-03-15": {"-0044-03-15", "15 March 44 BC"},
	"0079":        {"AD 79", "0079"},
	"1700-02-29":  {"29 February 1700"},
}

func TestSpellings(t *testing.T) {
	for want, texts := range spellings {
		for _, text := range texts {
			if d, err := Parse(text); err != nil || d.String() != want {
				t.Errorf("Parse(%q) = %v, %v; want %s", text, d, err, want)
			}
		}
	}
}

func TestNotDates(t *testing.T) {
	for _, text := range []string{
		"", "May", "Q1967", "12", "12345", "1967-68", "1.2.3", "10.0.0.1", "555-12-1234", "1967 in film", "May 17",
		"60dece504", "12dec9071", "AD-79", "99 May 1967", "MAR1234", "AD79", "1967-01-17 incident", "3:16", "1,2,1967", "Route 66", "2011–12", "2011/12", "13/1967",
	} {
		if d, err := Parse(text); !errors.Is(err, ErrNotDate) {
			t.Errorf("Parse(%q) = %v, %v", text, d, err)
		}
	}
}

func TestFaultyDates(t *testing.T) {
	for text, want := range map[string]string{
		"01/02/1967": "day first or month first", "1/17/67": "two-digit year", "17-Jan-67": "two-digit year",
		"17.01.67": "two-digit year", "1967-02-30": "not in the calendar", "31 April 1967": "not in the calendar",
		"0000-00-00": "not in the calendar",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): got %v, want %q", text, err, want)
		}
	}
}

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		text          string
		given, proved Order
		want          string
	}{
		{"01/02/1967", DayFirst, Unknown, "1967-02-01"},
		{"01/02/1967", MonthFirst, Unknown, "1967-01-02"},
		{"13/02/1967", MonthFirst, DayFirst, "1967-02-13"},
		{"02/13/1967", Unknown, MonthFirst, "1967-02-13"},
	} {
		if d, proved, err := ParseIn(c.text, c.given); err != nil || proved != c.proved || d.String() != c.want {
			t.Errorf("%+v: got %v, %v, %v", c, d, proved, err)
		}
	}
}

func TestStringParsesBackAndCoarserCovers(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		day := Date{rapid.Int32Range(-9999, 9999).Draw(t, "year"), rapid.Uint8Range(1, 12).Draw(t, "month"), rapid.Uint8Range(1, 28).Draw(t, "day")}
		finerFirst := []Date{day, {day.Year, day.Month, 0}, {Year: day.Year}}
		for i, d := range finerFirst {
			if back, err := Parse(d.String()); err != nil || back != d {
				t.Fatalf("%v came back as %v, %v", d, back, err)
			}
			for j, other := range finerFirst {
				if d.Covers(other) != (i >= j) {
					t.Fatalf("%v.Covers(%v) is wrong", d, other)
				}
			}
			if d.Covers(Date{day.Year + 1, day.Month, day.Day}) {
				t.Fatalf("%v covers the next year", d)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, texts := range spellings {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text)
		if err != nil || d.Year > 9999 || d.Year < -9999 {
			return
		}
		if back, err := Parse(d.String()); err != nil || back != d {
			t.Errorf("%q gave %v, which came back as %v, %v", text, d, back, err)
		}
	})
}
