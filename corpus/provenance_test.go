package corpus

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/nlp"
)

// provenanceOfEsk reads a page, passes it through JSON as `factmill text` does, and asks about the word Esk in its first sentence.
func provenanceOfEsk(t *testing.T, name, content string) fact.Evidence {
	t.Helper()
	inFolder(t, name, content)
	docs, _, err := readAll(Options{}, name)
	if err != nil {
		t.Fatal(err)
	}
	var doc Document
	if data, err := json.Marshal(docs[0]); err != nil || json.Unmarshal(data, &doc) != nil {
		t.Fatalf("%s: %v", data, err)
	}
	return doc.Provenance(nlp.Span{End: int32(strings.Index(doc.Text, ".") + 1)}, int32(strings.Index(doc.Text, "Esk")+len("Esk")))
}

func TestAFootnoteIsCitedOnlyForTheWordsThatItBacks(t *testing.T) {
	expand := strings.NewReplacer("@a", "<ref>[https://example.org/a A]</ref>", "@b", "<ref>[https://example.org/b B]</ref>", "//", "https://example.org/")
	for page, want := range map[string]string{
		"Born in Esk.@a Died.@b":                         "//a",
		"Born in Esk. Died.@b":                           "",
		"Born in 1901@a in Esk.@b":                       "//b",
		"Born in 1901@a in Esk.":                         "",
		"Born in Esk,@a she died.@b":                     "//a",
		"Born in Esk{{cn}} and died.@b":                  "",
		"Born {{cns|in Esk}} and died.@b":                "",
		"Born in 1901{{cn}} in Esk.@b":                   "//b",
		"Born in Esk.@a@b{{Failed verification|date=1}}": "",
		"Born in Esk@a.{{unreliable_source?}}":           "",
		"Born in Esk.@a Died.{{fv}}":                     "//a",
		"Born in Esk.<ref>Roll</ref>":                    "Roll",
		"Born in Esk.<ref>Roll</ref>@b":                  "//b",

		"Born in Esk.<ref>{{cite web|url=//a}} {{dead link}}</ref>@b":                  "//b",
		"Born in Esk.<ref>{{cite web|url=//a|title=A|url-status=usurped}}</ref>":       "A",
		"Born in Esk.<ref>{{#invoke:cite web||url=//a|access-date=5 June 2019}}</ref>": "//a2019-06-05",
	} {
		e := provenanceOfEsk(t, "a.wiki", expand.Replace(page))
		if e.Source+e.SourceRetrieved != expand.Replace(want) {
			t.Errorf("%s: got %+v, want %q", page, e, want)
		}
	}
}

func TestDisambiguationPagesAreKnown(t *testing.T) {
	for page, want := range map[[2]string]bool{
		{"a.wiki", "Esk, a town.\n==See also==\n* X\n{{Place name disambiguation}}"}:      true,
		{"a.wiki", "Esk, a town. {{hndis|Esk}}"}:                                          true,
		{"a.wiki", "{{Italic disambiguation}}Esk{{disambiguation needed}} is a town."}:    false,
		{"a.txt", "Esk may refer to:\nEsk, a town."}:                                      true,
		{"a.txt", "Esk is a town. Locals refer to it so: Esk."}:                           false,
		{"a.jsonl", `{"title":"Esk (disambiguation)","text":"Esk, a town on the Oull."}`}: true,
	} {
		if provenanceOfEsk(t, page[0], page[1]).Disambiguation != want {
			t.Errorf("%q: want %v", page[1], want)
		}
	}
}

func TestEvidenceLeadsBackToItsDocument(t *testing.T) {
	if e := provenanceOfEsk(t, "filings/1.html", "<title>8-K</title><p>In Esk."); e.Document != "filings/1.html" {
		t.Errorf("got %+v", e)
	}
	if e := provenanceOfEsk(t, "a.jsonl", `{"url":"u","retrieved":"2024-02-03T10:00:00Z","text":"In Esk."}`); e.URL != "u" || e.Retrieved != "2024-02-03" {
		t.Errorf("got %+v", e)
	}
}
