package date

import (
	"strings"
	"testing"
)

func TestRelativeDatesAreToldFromTheDayOfWriting(t *testing.T) {
	wednesday := Date{2021, 3, 31}
	for text, want := range map[string]string{
		"Saturday at noon": "2021-03-27", "Wednesday": "2021-03-31", "last Wednesday": "2021-03-24", "Yesterday ,": "2021-03-30",
		"last month": "2021-02", "last year": "2020", "two years ago": "2019", "June": "2020-06", "last March": "2020-03",
		"April 5 ,": "2021-04-05", "25 December": "2020-12-25", "Feb . 2": "2021-02-02",
		"may rise": "", "last week": "", "next year": "", "30 February": "", "many years ago": "",
	} {
		d, n := Relative(strings.Fields(text), wednesday)
		if (n == 0) != (want == "") || n > 0 && d.String() != want {
			t.Errorf("%q: got %v in %d words, want %q", text, d, n, want)
		}
	}
	_, n := Relative([]string{"today"}, Date{Year: 2021})
	if n != 0 {
		t.Error("a year alone told which day it is")
	}
}

func TestTheDayOfWritingComesFromADatelineOnly(t *testing.T) {
	for text, want := range map[string]Date{
		"Mayor quits\n\nThursday, April 11, 2019 \n\nThe mayor quit.": {2019, 4, 11},
		"LONDON, 3 March 2020 (Reuters) - Shares fell.":               {2020, 3, 3},
		"DAYTON, Ohio, Feb. 2, 2021 /PRNewswire/ -- Acme grew.":       {2021, 2, 2},
		"Ada Obi (born 3 May 1990) is a singer.":                      {},
		"She was born in Leeds, 3 May 1990":                           {},
		"On March 3, 2020, Acme bought Apex.":                         {},
	} {
		if OfWriting("", text) != want || OfWriting("2001-02-03", text) != (Date{2001, 2, 3}) {
			t.Errorf("%q: got %v", text, OfWriting("", text))
		}
	}
}
