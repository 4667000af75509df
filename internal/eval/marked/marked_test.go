package marked

import (
	"strings"
	"testing"
)

func TestFactsComeWithWhatTheyImplyAndSpansCountCodePoints(t *testing.T) {
	out, err := Gold("# A comment.\n\n[a Bogotá] is the capital of [b Colombia]. | a P1376 b\n")
	const start, end = `{"id":"sentence-3","text":"Bogotá is the capital of Colombia.","checked":["P19",`, `"facts":[` +
		`{"property":"P131","subject":[[0,6]],"object":[[25,33]]},{"property":"P1376","subject":[[0,6]],"object":[[25,33]]},` +
		`{"property":"P150","subject":[[25,33]],"object":[[0,6]]},{"property":"P36","subject":[[25,33]],"object":[[0,6]]}]}` + "\n"
	if got := string(out); err != nil || !strings.HasPrefix(got, start) || !strings.HasSuffix(got, end) {
		t.Errorf("got %s and error %v", got, err)
	}
}

func TestAMalformedLineIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"[a Ann met Bob.":                      "written as [a Name]",
		"[a Ann] met [b Bob]. | a P26":         "expected subjects",
		"[a Ann] met [b Bob]. | a P0 b":        "unknown property P0",
		"[a Ann] met [b Bob]. | a P26 c":       "two different marked",
		"[a Ann] met [b Bob]. | ab P26 b":      "two different marked",
		"[a Ann], [b Bob], [c Cy]. | a P26 b ": "entity c is marked",
	} {
		_, err := Gold("It rained.\n" + line)
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestPatternsAndPassagesGiveQualifiedFacts(t *testing.T) {
	const source = "= guide: news\n= p: Ann Lee\n[p] {left/quit} [o Acme] in [x 2019]. [p-] is well. | p P108 o end=x\n" +
		"@ wire 3-19 o:0-4 m:13-16 | o P2139 m is=5e6,USD time=2020\n"
	out, err := GoldWith(source, map[string]Text{"wire": {Text: "é. Acme took in $5m. More.", Date: "2021-01-02"}})
	for _, want := range []string{
		`"text":"Ann Lee left Acme in 2019. Lee is well."`, `"text":"Ann Lee quit Acme`,
		`"subject":[[0,7],[27,30]],"object":[[13,17]],"qualifiers":{"ended":true},"qualifier_spans":[{"property":"P582","value":[[21,25]]}]`,
		`"date":"2021-01-02","text":"Acme took in $5m"`, `"value":5000000,"unit":"USD","qualifiers":{"time":"2020"}`,
	} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Errorf("got %s and error %v, want %s", out, err, want)
		}
	}
	_, err = Gold(source)
	if err == nil {
		t.Error("a passage was read with no text")
	}
}
