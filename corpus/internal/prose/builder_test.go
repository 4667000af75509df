package prose

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

// build plays a script in which _ is a gap, ? a hole, / a break, * a citation, and < > enclose a link.
func build(script string) Prose {
	var b Builder
	for {
		at := strings.IndexAny(script, "_?/*<>")
		if at < 0 {
			b.Write(script)
			return b.Finish()
		}
		b.Write(script[:at])
		switch script[at] {
		case '_':
			b.Gap()
		case '?':
			b.Hole()
		case '/':
			b.Break()
		case '*':
			b.Cite(Citation{Title: "source"})
		case '<':
			b.OpenLink()
		case '>':
			b.CloseLink("Target")
		}
		script = script[at+1:]
	}
}

func TestMendsWhatGapsStrand(t *testing.T) {
	for script, want := range map[string]string{
		"Ada (_; born 1815) wrote.":                  "Ada (born 1815) wrote.",
		"Ada (_ _), a poet.":                         "Ada, a poet.",
		"Ada (French: _; 1815) wrote.":               "Ada (1815) wrote.",
		"Ada (pronounced _ or _) wrote.":             "Ada wrote.",
		"Ada (born 1815, age ?) wrote.":              "Ada (born 1815) wrote.",
		"Ada (1815; _) wrote.":                       "Ada (1815) wrote.",
		"Ada, _ (born 1815) wrote.":                  "Ada (born 1815) wrote.",
		"Ada, _, wrote _.":                           "Ada, wrote.",
		`Ada wrote "_" once.`:                        "Ada wrote once.",
		"It costs ? steps.":                          "It costs … steps.",
		"Ada (; born 1815) wrote () , once .":        "Ada (born 1815) wrote, once.",
		"Call main() in .NET at 3:15; see (a), (b).": "Call main() in .NET at 3:15; see (a), (b).",
		"Well . . . yes... no":                       "Well … yes… no",
		" a\u00a0\t b\u00adc\u200e ":                 "a bc",
		"One./ _. /12/_ – two/":                      "One.\n\ntwo",
	} {
		if got := build(script).Text; got != want {
			t.Errorf("%q gave %q, want %q", script, got, want)
		}
	}
}

func TestSpansSurviveMending(t *testing.T) {
	got := build("Zoë (<Greek>: _) met< the <big> firm, >; then *.")
	want := Prose{
		Text:      "Zoë met the big firm; then.",
		Links:     []Link{{Start: 9, End: 21, Target: "Target"}},
		Citations: []Citation{{At: 27, Title: "source"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSpansStayInsideTheText(t *testing.T) {
	parts := []string{"_", "?", "/", "*", "<é>", "<, >", "<)>", "<a/b>", "(", ")", ",", ";", ":", ".", " ", `"`, "“", "”", "é", "or"}
	testenv.Check(t, func(t *rapid.T) {
		p := build(strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 30).Draw(t, "script"), ""))
		at := 0
		for _, link := range p.Links {
			if link.Start < at || link.End <= link.Start || link.End > len(p.Text) || !utf8.ValidString(p.Text[link.Start:link.End]) {
				t.Fatalf("bad link in %+v", p)
			}
			at = link.End
		}
		for _, citation := range p.Citations {
			if citation.At > len(p.Text) || !utf8.ValidString(p.Text[:citation.At]) {
				t.Fatalf("bad citation in %+v", p)
			}
		}
		if strings.Contains(p.Text, "  ") || strings.Contains(p.Text, "(;") || strings.Contains(p.Text, " ,") {
			t.Fatalf("untidy: %q", p.Text)
		}
	})
}
