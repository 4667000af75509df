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
	wiki := []fact.Evidence{{Document: "Ada", URL: "https://en.wikipedia.org/wiki/Ada", Sentence: "Ada was born in London.", ObjectSpan: fact.Span{16, 22}}}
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
	got, _ := exported("ntriples", sampleFacts(), Options{BaseIRI: "https://kb.example/"})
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

func TestQuickStatementsTakesOnlySafeEdits(t *testing.T) {
	const plain = "Q1\tP2\t"
	dated := func(iso, sentence string) func(*fact.Fact) {
		return func(f *fact.Fact) {
			f.Object, f.ObjectType, f.Evidence = fact.ID(iso), fact.Date, []fact.Evidence{{Sentence: sentence}}
		}
	}
	from := func(evidence ...fact.Evidence) func(*fact.Fact) { return func(f *fact.Fact) { f.Evidence = evidence } }
	for _, c := range []struct {
		change func(*fact.Fact)
		state  review.State
		want   string // The line, or the reason that there is none.
	}{
		{dated("1967-01-17", ""), "", plain + "+1967-01-17T00:00:00Z/11"},
		{dated("1753-01", ""), "", plain + "+1753-01-00T00:00:00Z/10"},
		{dated("1583", ""), "", plain + "+1583-00-00T00:00:00Z/9"},
		{dated("1582", ""), "", "with a date that may be Julian"},
		{dated("-0044", ""), review.Accepted, "with a date that may be Julian"},
		{dated("1642-12-25", ""), "", "with a date that may be Julian"},
		{dated("1870-04-10", "born 22 April [O.S. 10 April] 1870"), "", "with a date that may be Julian"},
		{func(f *fact.Fact) { dated("1850", "")(f); f.Approximate = true }, review.Accepted, "with an approximate date"},
		{func(f *fact.Fact) { f.Status = fact.Conflict }, "", "neither new nor accepted"},
		{func(f *fact.Fact) { f.Status = fact.Conflict }, review.Accepted, plain + "Q3"},
		{func(f *fact.Fact) { f.Object, f.ObjectKey = "", "Q3" }, review.Accepted, "without Wikidata ids"},
		{func(f *fact.Fact) { f.Subject = "-Q1" }, "", "without Wikidata ids"},
		{func(f *fact.Fact) { f.Object = "Q3\tS1\tQ4" }, "", "without Wikidata ids"},
		{from(), review.Rejected, "rejected"},
		{from(fact.Evidence{URL: "https://me:secret@example.org/", Source: "http://10.0.0.7/a"}, fact.Evidence{URL: "http://wiki/a", Source: "https://hr.acme.internal/a"}), "", plain + "Q3"},
		{from(fact.Evidence{URL: "file:///a"}, fact.Evidence{URL: "https://example.org/a"}), "", plain + "Q3\tS854\t\"https://example.org/a\""},
		{from(fact.Evidence{URL: "https://en.wikipedia.org/wiki/A", Source: "https://example.org/b"}), "",
			plain + "Q3\tS143\tQ328\tS4656\t\"https://en.wikipedia.org/wiki/A\"\tS854\t\"https://example.org/b\""},
	} {
		f := fact.Fact{Subject: "Q1", Property: "P2", Object: "Q3", Status: fact.New}
		c.change(&f)
		got, report := exported("quickstatements", []fact.Fact{f}, Options{Unreviewed: true, Reviews: func(*fact.Fact) review.State { return c.state }})
		if report.Written == 0 {
			got += report.LeftOut[0].Reason + "\n"
		}
		if got != c.want+"\n" {
			t.Errorf("%+v: got %q, want %q", f, got, c.want)
		}
	}
}

func anyText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"=", "+", "-", "@", `"`, " ", "\t", "\n", "\r", "|", "/*", ",", `\`, ">"}))
	return rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "pieces"), "") })
}

func TestNoURLEscapesItsQuickStatement(t *testing.T) {
	command := regexp.MustCompile(`^Q1\tP2\tQ3(\tS854\t"[^"|*\s]+")?\n$`)
	testenv.Check(t, func(t *rapid.T) {
		e := fact.Evidence{URL: "https://example.org/?" + anyText().Draw(t, "query")}
		if got, _ := exported("quickstatements", []fact.Fact{{Subject: "Q1", Property: "P2", Object: "Q3", Status: fact.New, Evidence: []fact.Evidence{e}}}, Options{}); !command.MatchString(got) {
			t.Fatalf("got %q", got)
		}
	})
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
		"nodes.csv": `id:ID,name,:LABEL
1984,1984,Entity
Q1048,Caesar,Entity
Q7259,Ada,Entity;Person
Q84,London,Entity;Place
acme <inc>,Acme,Entity
date:-0044-03-15,-0044-03-15,Date
unlinked:k/1,"Bob, ""Rob"" Roy",Entity;Unlinked
`,
		"edges.csv": `:START_ID,:END_ID,:TYPE,property,confidence:double,status,approximate:boolean,document,url,sentence
Q7259,Q84,PLACE_OF_BIRTH,P19,0.97,new,false,Ada,https://en.wikipedia.org/wiki/Ada,Ada was born in London.
Q1048,date:-0044-03-15,DATE_OF_DEATH,P570,0.00001,conflict,false,,,
unlinked:k/1,acme <inc>,WORKS_FOR,works for,0.6,unlinked,false,,,
Q7259,1984,HTTP_DBPEDIA_ORG_ONTOLOGY_GENRE,http://dbpedia.org/ontology/genre,1,known,false,,,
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
