package export

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const awkward = "=cmd|\"a\\b\" <c> .\n-Q1\tP31\tQ5\r\u2028é😀"

func sampleFacts() []fact.Fact {
	wiki := []fact.Evidence{{Document: "Ada", URL: "https://en.wikipedia.org/wiki/Ada", Retrieved: "2024-02-03", Sentence: "Ada was born in London.", ObjectSpan: fact.Span{16, 22}}}
	return []fact.Fact{
		{Subject: "Q7259", SubjectLabel: "Ada", SubjectType: fact.Person, Property: "P19", PropertyLabel: "place of birth",
			Object: "Q84", ObjectLabel: "London", ObjectType: fact.Place, Confidence: 0.97, Status: fact.New, Evidence: wiki},
		{Subject: "Q1048", SubjectLabel: "Caesar", Property: "P570", PropertyLabel: "date of death",
			Object: "-0044-03-15", ObjectType: fact.Date, Confidence: 0.00001, Status: fact.Conflict},
		{SubjectKey: "k/1", SubjectLabel: awkward, Property: "works for", Object: "acme <inc>", ObjectLabel: "Acme", Confidence: 0.6, Status: fact.Unlinked,
			Evidence: []fact.Evidence{{Document: awkward, URL: "https://example.org/a b|c>\"", Source: awkward, Sentence: awkward}, wiki[0]}},
		{Subject: "Q7259", SubjectLabel: "Ada", Property: "http://dbpedia.org/ontology/genre", Object: "1984", ObjectType: fact.Other, Confidence: 1, Status: fact.Known},
	}
}

func exported(format string, facts []fact.Fact, opts Options) (string, Report) {
	var out strings.Builder
	report := must(must(Lookup(format)).Write(context.Background(), &out, parallel.Values(facts), opts))
	return out.String(), report
}

func TestNTriples(t *testing.T) {
	got, _ := exported("ntriples", sampleFacts(), Options{BaseIRI: "https://kb.example/", WikidataIDs: true})
	want := `<http://www.wikidata.org/entity/Q7259> <http://www.wikidata.org/prop/direct/P19> <http://www.wikidata.org/entity/Q84> .
<http://www.wikidata.org/entity/Q1048> <http://www.wikidata.org/prop/direct/P570> "-0043-03-15"^^<http://www.w3.org/2001/XMLSchema#date> .
<https://kb.example/unlinked/k%2F1> <https://kb.example/works%20for> <https://kb.example/acme%20%3Cinc%3E> .
<https://kb.example/unlinked/k%2F1> <http://www.w3.org/2000/01/rdf-schema#label> "=cmd|\"a\\b\" <c> .\u000A-Q1\u0009P31\u0009Q5\u000D\u2028é😀"@en .
<http://www.wikidata.org/entity/Q7259> <http://dbpedia.org/ontology/genre> <https://kb.example/1984> .
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBaseIRIMustTakeAnID(t *testing.T) {
	for _, base := range []string{"", "example.org/", "https://example.org", "https://example.org/a b/", "https://example.org/>/"} {
		if CheckBaseIRI(base) == nil {
			t.Errorf("%q was accepted", base)
		}
	}
}

func TestAnApproximateDateIsNeverAnExactOne(t *testing.T) {
	facts := []fact.Fact{{Subject: "Q1", Property: "P569", Object: "1920", ObjectType: fact.Date, Approximate: true}}
	triples, _ := exported("ntriples", facts, Options{})
	quads, _ := exported("nquads", facts, Options{})
	if triples != "" || !strings.Contains(quads, `"1920"^^<urn:factmill:vocabulary:approximateDate>`) {
		t.Errorf("got %s%s", triples, quads)
	}
}

func TestNoFormatKeepsASecret(t *testing.T) {
	for _, address := range []string{
		"https://bob:SECRET@example.org/a", "https://example.org/a?b=50%&access_token=SECRET", "https://example.org/a?X-Amz-Signature=SECRET",
		"https://example.org/a?sv=1&sig=SECRET", "https://example.org/a;jsessionid=SECRET", "https://example.org/#id_token=SECRET", "ftp://bob:SECRET@example.org/",
		"https://example.org/?q=SECRET0123456789abcdef0123456789ab", "https://example.org/go?to=https%3A%2F%2Fexample.com%2F%3FapiKey%3DSECRET",
	} {
		facts := []fact.Fact{sureFact()}
		facts[0].Evidence = []fact.Evidence{{Document: address, URL: address, Source: address}}
		for _, format := range []string{"nquads", "tsv", "csv", "jsonl"} {
			got, _ := exported(format, facts, Options{})
			if strings.Contains(got, "SECRET") || !strings.Contains(got, "example.org/") {
				t.Errorf("%s: got %s", format, got)
			}
		}
		if got, _ := exported("quickstatements", facts, Options{}); got != "" {
			t.Errorf("got %s", got)
		}
	}
}

func anyText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"=", "+", "-", "@", `"`, " ", "\t", "\n", "\r", "|", "/*", ",", `\`, ">", "%", "%2", "#", "[", "]", ":", ";"}))
	return rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "pieces"), "") })
}

func TestNoCellIsAFormula(t *testing.T) {
	formula := regexp.MustCompile(`^[\s"]*[=+\-@]`)
	testenv.Check(t, func(t *rapid.T) {
		text := anyText().Draw(t, "text")
		facts := []fact.Fact{{Subject: fact.ID(text), Property: text, ObjectLabel: text, Evidence: []fact.Evidence{{Sentence: text}}}}
		tsv, _ := exported("tsv", facts, Options{})
		commas, _ := exported("csv", facts, Options{})
		rows := must(csv.NewReader(strings.NewReader(commas)).ReadAll())
		for line := range strings.Lines(tsv) {
			rows = append(rows, strings.Split(line, "\t"))
		}
		for _, row := range rows {
			if len(rows) != 4 || len(row) != len(columns) || slices.ContainsFunc(row, formula.MatchString) {
				t.Fatalf("got %q", rows)
			}
		}
	})
}

func TestEveryFactIsWrittenOrCounted(t *testing.T) {
	states := map[string]review.State{"P19": review.BulkAccepted, "P570": review.Accepted, "works for": review.Rejected}
	opts := Options{Filter: fact.Filter{MinConfidence: 0.5}, Reviews: func(f *fact.Fact) review.State { return states[f.Property] }}
	want := Report{Written: 1, LeftOut: []Omission{{"below confidence 0.5", 1}, {"rejected", 1}, {"not reviewed", 1}}}
	for _, format := range Formats() {
		if _, got := exported(format.Name, sampleFacts(), opts); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", format.Name, got)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestErrorsAreReturned(t *testing.T) {
	broken := func(yield func(fact.Fact, error) bool) { yield(fact.Fact{}, io.ErrUnexpectedEOF) }
	for _, format := range Formats() {
		if _, err := format.Write(t.Context(), io.Discard, broken, Options{}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: a failed read gave %v", format.Name, err)
		}
		if _, err := format.Write(t.Context(), fullDisk{}, parallel.Values(sampleFacts()), Options{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: a failed write gave %v", format.Name, err)
		}
	}
}

func TestNeo4jHasEachNodeOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "graph")
	facts := sampleFacts()
	facts[2].SubjectLabel, facts[2].Evidence = "Bob, \"Rob\"\nRoy", nil
	must(WriteNeo4jFolder(t.Context(), dir, parallel.Values(facts), Options{}))
	zipped, _ := exported("neo4j", facts, Options{})
	archive := must(zip.NewReader(bytes.NewReader([]byte(zipped)), int64(len(zipped))))
	for name, want := range map[string]string{
		"nodes.csv": `id:ID,name,:LABEL,class
1984,1984,Entity,
Q1048,Caesar,Entity,
Q7259,Ada,Entity;Person,
Q84,London,Entity;Place,
acme <inc>,Acme,Entity,
date:-0044-03-15,-0044-03-15,Date,
unlinked:k/1,"Bob, ""Rob"" Roy",Entity;Unlinked,
`,
		"edges.csv": `:START_ID,:END_ID,:TYPE,property,confidence:double,status,approximate:boolean,document,url,sentence,inferred:boolean,context,page:int,retrieved,unit,start,end,time,ended:boolean,share:double,of
Q7259,Q84,PLACE_OF_BIRTH,P19,0.97,new,false,Ada,https://en.wikipedia.org/wiki/Ada,Ada was born in London.,false,,,2024-02-03,,,,,false,,
Q1048,date:-0044-03-15,DATE_OF_DEATH,P570,0.00001,conflict,false,,,,false,,,,,,,,false,,
unlinked:k/1,acme <inc>,WORKS_FOR,works for,0.6,unlinked,false,,,,false,,,,,,,,false,,
Q7259,1984,HTTP_DBPEDIA_ORG_ONTOLOGY_GENRE,http://dbpedia.org/ontology/genre,1,known,false,,,,false,,,,,,,,false,,
`,
	} {
		if got := string(must(os.ReadFile(filepath.Join(dir, name)))); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
		if got := string(must(io.ReadAll(must(archive.Open(name))))); got != want {
			t.Errorf("zipped %s: got\n%s", name, got)
		}
	}
}
