package token

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func words(text string, style Style) string {
	var list []string
	for _, s := range Split(text, style, nil) {
		list = append(list, s.In(text))
	}
	return strings.Join(list, " ")
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"":                                         "",
		"Hello, world!":                            "Hello , world !",
		"She doesn't; he can’t, I cannot.":         "She does n't ; he ca n’t , I can not .",
		"O'Brien's dogs' 1990's":                   "O'Brien 's dogs ' 1990's",
		"the U.S.'s 'm' key":                       "the U.S. 's ' m ' key",
		"a well-known co-founder":                  "a well - known co-founder",
		"1914-1918, 1939–45, 2001-09-11":           "1914 - 1918 , 1939 – 45 , 2001-09-11",
		"$1,200.50 at 10:30pm, 5km, 3rd, 1/2":      "$ 1,200.50 at 10:30 pm , 5 km , 3rd , 1/2",
		"May 5,2001":                               "May 5 , 2001",
		"Dr. J.R.Smith, Ph.D., of AT&T Inc.":       "Dr. J.R. Smith , Ph.D. , of AT&T Inc.",
		"No. 4 said no. Then":                      "No. 4 said no . Then",
		"World War I. He":                          "World War I . He",
		"Henry V.":                                 "Henry V .",
		"it ended.Then":                            "it ended . Then",
		"(see https://example.org/a?b=1).":         "( see https://example.org/a?b=1 ) .",
		"ann.lee-x@mail.example.org, example.org.": "ann.lee-x@mail.example.org , example.org .",
		"Well... what?! -- C++ :-)":                "Well ... what ?! -- C++ :-)",
		"\ufeffZürich\u00a0e\u0301te\u0301\x00km²": "Zürich e\u0301te\u0301 km²",
	} {
		if got := words(text, Style{}); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	const joined = "'n Suid-Afrikaanse metro's don't"
	if got := words(joined, Style{KeepHyphens: true, KeepClitics: true}); got != joined {
		t.Errorf("with both styles, got %q", got)
	}
}

// Each text has | before a token that always begins a sentence, and ~ before one that follows a stop and may.
func TestGaps(t *testing.T) {
	for _, marked := range []string{
		"|It fell. |Nobody came.",
		"|A title\n|and a line\r\n|more",
		"|Lt. Col. A. B. Thrale met Mme. Oull on Mt. Vessary.",
		"|She lives on Main St. |He does not.",
		"|He left the U.K. |The U.K. Navy stayed.",
		"|Some, e.g. The Ferry, cf. Renn et al. (2004), agree.",
		"|Renn (b. 1901, fl. 1930) wrote vol. 2, pp. 3–9.",
		"|She founded Holm Ltd. ~Profits rose.",
		`|He said, "Go." |(She went.) |"Why?" asked Ann.`,
		"|“It stands.” |‘Good.’",
		`|He said, "Go." |Holm stayed. |"We need Plan B." |Renn agreed.`,
		`|"It is in the U.S." ~Holm left. |"Boats, nets etc." |The list ends. |"Really?!" |She laughed.`,
		"|“It fell.”|Holm left. |“It rose. ” |Renn came. |„Es fiel.“ |Holm ging.",
		`|"Why?" ~Ann asked about Malcolm X.'s life.`,
		"|It was built in 1871.[2][note] |Storms came.",
		"|It is old. [citation needed] |Storms came.",
		"|Oull (Norse: Ull, lit. The Wool) is a town. |(It is small. |It has a pier.)",
		"|It won Pier of the Year. |Holm built it.",
		"|They saw Panic! ~At the Disco.",
		"|1. ~Open the box.",
		"|it broke. ~we left",
	} {
		text := strings.NewReplacer("|", "", "~", "").Replace(marked)
		spans, got, end := Split(text, Style{}, nil), "", int32(0)
		for i, gap := range Gaps(text, spans, nil) {
			got += text[end:spans[i].Start] + [...]string{Maybe: "~", Always: "|"}[gap] + spans[i].In(text)
			end = spans[i].End
		}
		if got != marked {
			t.Errorf("got  %q\nwant %q", got, marked)
		}
	}
}

func TestLongSentenceIsCutAtASemicolon(t *testing.T) {
	text := strings.Repeat("word ", 200) + "; next, " + strings.Repeat("word ", 100)
	spans := Split(text, Style{}, nil)
	if at := 1 + slices.Index(Gaps(text, spans, nil)[1:], Always); spans[at].In(text) != "next" {
		t.Errorf("cut before token %d", at)
	}
}

func checkInvariants(t rapid.TB, text string, style Style) {
	spans := Split(text, style, nil)
	gaps, end, segment := Gaps(text, spans, nil), int32(0), 0
	for i, s := range append(spans, Span{int32(len(text)), int32(len(text)) + 1}) {
		if s.Start < end || s.End <= s.Start {
			t.Fatalf("%q: token %d is %v, after %d", text, i, s, end)
		}
		for j := range text[end:s.Start] {
			if first(text[int(end)+j:]) != blank {
				t.Fatalf("%q: byte %d is in no token", text, int(end)+j)
			}
		}
		if end = s.End; i == len(spans) {
			return
		}
		if word := s.In(text); strings.ContainsAny(word, " \t\r\n") || utf8.ValidString(text) && !utf8.ValidString(word) {
			t.Fatalf("%q has the token %q", text, word)
		}
		if segment++; gaps[i] == Always {
			segment = 1
		}
		if segment > MaxSegment || gaps[0] != Always {
			t.Fatalf("%q: token %d is in no segment of a lawful length", text, i)
		}
	}
}

func TestTokensCoverAnyText(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("a|Dr|U|S|n|t|s|10|km|www|É|.|.|'|’|-|@|://|,|:|(|)|[|]|\"| | |\n|\xff", "|"))
	testenv.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		checkInvariants(t, strings.Repeat(text, rapid.IntRange(1, 80).Draw(t, "times")), rapid.Make[Style]().Draw(t, "style"))
	})
}

func FuzzSplit(f *testing.F) {
	f.Add(`Dr. O'Neil (b. 1901) didn't pay $3.50, see www.example.org.[1] "Why?" a@b.c 5km`, false, false)
	f.Fuzz(func(t *testing.T, text string, hyphens, clitics bool) {
		checkInvariants(t, text, Style{hyphens, clitics})
	})
}

// Time must grow no faster than the text, also where the rules look ahead.
func BenchmarkSplit(b *testing.B) {
	for _, piece := range []string{"The pier, built in 1871, fell. ", "a-", "a.", "a@", "'", "www.", ".)", "1:", "a://("} {
		text := strings.Repeat(piece, 1<<20/len(piece))
		b.Run(piece, func(b *testing.B) {
			var spans []Span
			var gaps []Gap
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				spans = Split(text, Style{}, spans[:0])
				gaps = Gaps(text, spans, gaps[:0])
			}
		})
	}
}
