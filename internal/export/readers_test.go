package export

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/testenv"
)

// These tests hand the exports to other people's readers: Raptor's rapper, the Oxigraph store and DuckDB.

// read runs a program in a folder where the file "facts" holds an export, and decodes the JSON that it prints.
func read(t *testing.T, format string, facts []fact.Fact, into any, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, program), args...)
	cmd.Dir = t.TempDir()
	content, _ := exported(format, facts, Options{})
	must(0, os.WriteFile(filepath.Join(cmd.Dir, "facts"), []byte(content), 0o600))
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s refused the %s: %v\n%s", program, format, err, &complaints)
	}
	if err := json.Unmarshal(out, into); err != nil {
		t.Fatalf("%v in\n%s", err, out)
	}
}

func TestRaptorReadsTheRDF(t *testing.T) {
	// Raptor's JSON writer escapes astral characters in a way that JSON does not have.
	facts, text := sampleFacts(), strings.TrimSuffix(awkward, "😀")
	facts[2].SubjectLabel, facts[2].Evidence[0] = text, fact.Evidence{Document: text, URL: facts[2].Evidence[0].URL, Source: text, Sentence: text}
	for format, want := range map[string]struct{ statements, quoted int }{"ntriples": {5, 1}, "nquads": {28, 4}} {
		var parsed struct {
			Triples []struct{ Object struct{ Value string } }
		}
		read(t, format, facts, &parsed, "rapper", "--quiet", "--feature", "noNet", "--input", format, "--output", "json-triples", "facts")
		quoted := 0
		for _, triple := range parsed.Triples {
			if triple.Object.Value == text {
				quoted++
			}
		}
		if len(parsed.Triples) != want.statements || quoted != want.quoted {
			t.Errorf("%s: read %d statements, %d with the text intact; want %+v", format, len(parsed.Triples), quoted, want)
		}
	}
}

// Oxigraph checks every IRI against RFC 3987, which Raptor does not, and refuses the file for one.
func TestOxigraphLoadsTheRDF(t *testing.T) {
	const script = `
import json, sys, pyoxigraph as ox
store = ox.Store()
store.load(path="facts", format=ox.RdfFormat.from_extension(sys.argv[1]))
print(json.dumps([row[0].value for row in store.query(sys.argv[2], use_default_graph_as_union=True)]))`
	python := testenv.PythonWith(t, "pyoxigraph")
	facts := sampleFacts()
	for seed := range 200 {
		text := anyText().Example(seed)
		for _, address := range []string{"https://example.org/" + text, "http://[2001:db8::1]/?" + text, "https://example.org/a#" + text} {
			facts = append(facts, fact.Fact{Subject: fact.ID(address), Property: text, ObjectKey: text, ObjectLabel: text, Evidence: []fact.Evidence{{URL: address}}})
		}
	}
	for _, c := range []struct{ format, extension, query, want string }{
		{"ntriples", "nt", `SELECT (YEAR(?died) AS ?year) { ?s <http://www.wikidata.org/prop/direct/P570> ?died }`, "-43"},
		{"nquads", "nq", `SELECT ?sentence { GRAPH ?g { ?s ?p <http://www.wikidata.org/entity/Q84> }
			?g <urn:factmill:vocabulary:confidence> ?c; <` + prov + `wasDerivedFrom>/<` + prov + `value> ?sentence FILTER (?c > 0.9) }`, "Ada was born in London."},
	} {
		var got []string
		read(t, c.format, facts, &got, python, "-c", script, c.extension, c.query)
		if !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s: got %q, want %q", c.format, got, c.want)
		}
	}
}

func TestDuckDBReadsTheParquet(t *testing.T) {
	const query = `SELECT * REPLACE ([{
			document: e.document, url: e.url, source: e.source, retrieved: e.retrieved, sentence: e.sentence, object_span: [e.object_span.start, e.object_span.end]
		} FOR e IN evidence]::JSON AS evidence) FROM read_parquet('facts')`
	var got []fact.Fact
	read(t, "parquet", sampleFacts(), &got, "duckdb", "-list", "-noheader", "-c", "SELECT to_json(list(f)) FROM ("+query+") f")
	for i, want := range sampleFacts() {
		if want.Evidence == nil {
			want.Evidence = []fact.Evidence{}
		}
		if i >= len(got) || !reflect.DeepEqual(got[i], want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	}
	var counts []struct{ Facts, Linked int }
	for n, facts := range [][]fact.Fact{nil, sampleFacts()[2:3]} {
		read(t, "parquet", facts, &counts, "duckdb", "-json", "-c", "SELECT count(*) AS facts, count(subject) AS linked FROM read_parquet('facts')")
		if counts[0].Facts != n || counts[0].Linked != 0 {
			t.Errorf("got %+v for %d unlinked facts", counts, n)
		}
	}
}

func TestDuckDBReadsTheTables(t *testing.T) {
	for format, c := range map[string]struct{ options, sentence string }{
		"csv": {"", "'" + awkward},
		"tsv": {", delim = '\t', quote = ''", "'=cmd|\"a\\b\" <c> . -Q1 P31 Q5  é😀"},
	} {
		var rows []struct {
			Object, Sentence string
			Confidence       float64
		}
		read(t, format, sampleFacts(), &rows, "duckdb", "-json", "-c", "FROM read_csv('facts'"+c.options+")")
		if len(rows) != 4 || rows[0].Confidence != 0.97 || rows[1].Object != "-0044-03-15" || rows[2].Sentence != c.sentence {
			t.Errorf("%s: got %+v", format, rows)
		}
	}
}
