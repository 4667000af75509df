package export

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

// These tests hold the exports to the grammars of two readers that need a server to run.

func anyFacts(t *rapid.T) []fact.Fact {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) fact.Fact {
		f, text := sureFact(), anyText().Draw(t, "text")
		switch rapid.IntRange(0, 3).Draw(t, "kind") {
		case 0:
			f = datedFact(rapid.SampledFrom([]string{"-0044-03-15", "0800", "1967-05", "2001-02-03"}).Draw(t, "date"))
		case 1:
			f.Subject, f.SubjectLabel, f.Property, f.Object = "", text, text, fact.ID(text)
		}
		f.ObjectLabel, f.PropertyLabel = text, text
		f.Evidence = append([]fact.Evidence{{
			Document: text, URL: "https://en.wikipedia.org/?" + text, Source: "https://example.org/" + text, Sentence: text,
			SourceRetrieved: rapid.SampledFrom([]string{text, "2019-06-05"}).Draw(t, "retrieved"),
		}}, f.Evidence...)
		return f
	}), 1, 5).Draw(t, "facts")
}

// The grammar is that of importDataFromV1 and parseValueV1 in QuickStatements' source. There "||" and "|" stand for a line
// end and a tab, "/*" starts an edit summary, and a value that matches no pattern is an error.
func TestQuickStatementsGrammar(t *testing.T) {
	const value = `(Q\d+|"[!#-)+-{}~]+"|[+-]\d{4}-\d\d-\d\dT00:00:00Z/(9|10|11)(/J)?)`
	command := regexp.MustCompile(`^Q\d+\tP\d+\t` + value + `(\tS\d+\t` + value + `)+\n$`)
	testenv.Check(t, func(t *rapid.T) {
		got, report := exported("quickstatements", append(anyFacts(t), sureFact()), Options{})
		if report.Written == 0 || strings.Count(got, "\n") != report.Written {
			t.Fatalf("%d facts gave %q", report.Written, got)
		}
		for line := range strings.Lines(got) {
			if !command.MatchString(line) {
				t.Fatalf("got %q", line)
			}
		}
	})
}

// The rules are those of `neo4j-admin database import` at its defaults: a header of name:type fields, no field over
// several lines, unique node ids, and edges that have a type and lead between nodes.
func TestNeo4jGrammar(t *testing.T) {
	header := regexp.MustCompile(`^(\w*:(ID|LABEL|START_ID|END_ID|TYPE)|\w+(:(double|boolean|int))?)$`)
	field := regexp.MustCompile(`^("(?:[^"\r\n]|"")*"|[^",\r\n]*)(?:,|\n$)`)
	values := map[string]*regexp.Regexp{
		"ID": regexp.MustCompile(`.`), "LABEL": regexp.MustCompile(`^\w+(;\w+)*$`), "TYPE": regexp.MustCompile(`^[\pL\pN_]+$`),
		"int": regexp.MustCompile(`^\d*$`), "double": regexp.MustCompile(`^(\d+(\.\d+)?)?$`), "boolean": regexp.MustCompile(`^(true|false)$`),
	}
	dir := t.TempDir()
	testenv.Check(t, func(r *rapid.T) {
		must(WriteNeo4jFolder(t.Context(), dir, parallel.Values(anyFacts(r)), Options{}))
		nodes := map[string]bool{}
		for _, name := range []string{"nodes.csv", "edges.csv"} {
			first, rows, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(dir, name)))), "\n")
			for row := range strings.Lines(rows) {
				for column := range strings.SplitSeq(first, ",") {
					_, kind, _ := strings.Cut(column, ":")
					cell := field.FindStringSubmatch(row)
					switch {
					case cell == nil || !header.MatchString(column) || values[kind] != nil && !values[kind].MatchString(cell[1]):
						r.Fatalf("%s: %q cannot be %s", name, row, column)
					case kind == "ID" && nodes[cell[1]], strings.HasSuffix(kind, "_ID") && !nodes[cell[1]]:
						r.Fatalf("%s: the node %s is repeated or missing", name, cell[1])
					case kind == "ID":
						nodes[cell[1]] = true
					}
					row = row[len(cell[0]):]
				}
				if row != "" {
					r.Fatalf("%s: %q is under no column", name, row)
				}
			}
		}
	})
}
