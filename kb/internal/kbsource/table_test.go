package kbsource

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

var savedTables = map[string]string{
	"clean":       "subject\tproperty\tobject\nMara\tborn in\tEsk\nMara\tborn on\t1931-04-23\n",
	"spreadsheet": "\uFEFFSubject,Property,Object\r\nMara,born in,Esk\r\nMara,born on,4/23/1931\r\n",
	"old Mac":     "subject,property,object\rMara,born in,Esk\rMara,born on,23 April 1931",
	"semicolons":  "sep=;\nOBJECT;note;subject;predicate\nEsk;a, b;Mara;born in\n23.04.1931;;Mara;born on\n",
	"title":       "[Draft] People, places,,\n,,\n\nsubject,property,object\n,,\nMara,born in,Esk,,\n\n \nMara,born on,1931/04/23\n,,",
	"typed":       "# people\nsubject, property, object\nMara, \"born in\", Esk \n# dates\n Mara, born on, \"April 23, 1931\"\n",
	"quoted TSV":  "\"subject\"\t\"property\"\t\"object\"\n\"Mara\"\t\"born\nin\"\t\"Esk\"\n\"Mara\"\t\"born on\"\t1931-04-23 00:00:00\n",
	"pasted":      "```csv\nsubject,property,object\nMara,born\u00A0in,Esk\nMara,born on,1931-04-23\n```\n",
	"joined":      "subject|property|object\nMara|born in|Esk\n\uFEFFsubject|property|object\nMara|born on|23-Apr-1931\n",
	"Excel TSV":   "subject\tproperty\tobject\tnote\r\nMara\tborn in\tEsk\t\"two\nlines\"\r\nMara\tborn on\t\"April 23, 1931\"\t\r\n",
	"Markdown":    "| subject | property | object |\n|---|:--|---|\n| Mara | born in | Esk |\n| Mara | born on | 1931-04-23 |\n",
	"psql":        " subject | property | object\n---------+----------+-------\n Mara | born in | Esk\n Mara | born on | 1931-04-23\n",
	"export":      "subject,subject_label,property,object,object_label,confidence\n,Mara,born in,Esk,Esk,0.9\nMara,,born on,,1931-04-23,1\n",
}

func TestTablesAsSaved(t *testing.T) {
	want := []string{"fact|Mara|born in|Esk", "dated|Mara|born on|1931-04-23"}
	for name, text := range savedTables {
		if got, err := readAll("in.csv", strings.NewReader(text), Options{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestQuoteMarks(t *testing.T) {
	wantRecords(t, "id\tlabel\taliases\ttitle\na\t\"Red\" Mara\t\"R\"| M ||\tMara (cook)\nb\t\"Open\nc\t\"Heroes\"\nd\t\"A \"\"B\"\"\"\ne\n", Options{},
		`label|a|"Red" Mara`, "title|a|Mara (cook)", `alias|a|"R"`, "alias|a|M", `label|b|"Open`, `label|c|"Heroes"`, `label|d|A "B"`, "mention|e")
	wantRecords(t, "id,label\na,12\" single\nb,\"Red\" Mara\nc,\"x, \"\"y\"\"\"\n", Options{},
		`label|a|12" single`, `label|b|"Red" Mara`, `label|c|x, "y"`)
}

func TestWrappedCellsOfTSVAcrossChunks(t *testing.T) {
	text, want := "id\tlabel\n", []string(nil)
	for i := range 3000 {
		text += fmt.Sprintf("a%d\t\"x\ny\n\nz\"\nb\t\"Open\nc\t12\"\n", i)
		want = append(want, fmt.Sprintf("label|a%d|x y z", i), `label|b|"Open`, `label|c|12"`)
	}
	for pad := range 30 { // moves the cut through every place in the rows
		wantRecords(t, strings.Replace(text, "a0", strings.Repeat(" ", pad)+"a0", 1), Options{}, want...)
	}
}

func TestResultsOfSPARQL(t *testing.T) {
	for _, text := range []string{
		"item,itemLabel,p,value\nwd:Q1,Mara,wdt:P5,wd:Q2\nwd:Q1,Q1,wdt:P6,1931-01-01T00:00:00Z\nwd:Q1,,wdt:P6,-0043-03-15T00:00:00Z\n" +
			"wd:Q1,,wdt:P5,http://www.wikidata.org/.well-known/genid/ab\n",
		"?item\t?itemLabel\t?p\t?value\n<wd:Q1>\t\"Mara\"@en\t<wdt:P5>\t<wd:Q2>\n<wd:Q1>\t\"Q1\"\t<wdt:P6>\t\"1931-01-01T00:00:00Z\"^^<" + xsd + "dateTime>\n" +
			"<wd:Q1>\t\t<wdt:P6>\t\"-0043-03-15T00:00:00Z\"\n<wd:Q1>\t\t<wdt:P5>\t<http://www.wikidata.org/.well-known/genid/ab>\n",
	} {
		wantRecords(t, strings.NewReplacer("wd:", wikidataEntity, "wdt:", wikidataDirect).Replace(text), Options{Columns: Columns{"item", "p", "value"}},
			"fallback|Q1|Mara", "fact|Q1|P5|Q2", "dated|Q1|P6|1931", "dated|Q1|P6|-0044-03-15", "mention|Q1|held")
	}
	wantRecords(t, "id,label,title\n"+wikidataEntity+"Q1,Mara,https://en.wikipedia.org/wiki/M%C3%A4ra_(cook)\n", Options{}, "label|Q1|Mara", "title|Q1|Mära (cook)")
}

func TestWhatProgramsWriteForValues(t *testing.T) {
	wantRecords(t, "id,label,aliases,title\na,Mara,NA,NULL\nb,\\N,#N/A,\nc,NaN,[],NaN\nd,,\"['Red, M', \"\"O'M\"\"]\",\ne,,[x]|y,\n", Options{},
		"label|a|Mara", "mention|b", "label|c|NaN", "title|c|NaN", "alias|d|Red, M", "alias|d|O'M", "alias|e|[x]", "alias|e|y")
	wantRecords(t, "subject,property,object\na,on,1931.0\na,runs,2.0\na,in,NA\nb,in,NULL\n", Options{},
		"doubtful|a|on|1931", "fact|a|runs|2.0", "fact|a|in|NA", "fact|b|in|NULL", `in: each of 2 statements, starting with "a in NA", was `+placeholder)
	wantError(t, "subject,property,object\na,in,#N/A\n", "in:2: the row has no object")
}

func TestCellsThatLookAlikeAreAlike(t *testing.T) {
	wantRecords(t, "subject,property,object\nZu\u0308rich,depends on,11436\n'@home,in,'t Zand\na,on,'1931-04-23\n", Options{},
		"fact|Zürich|depends on|11436", "fact|@home|in|'t Zand", "dated|a|on|1931-04-23")
}

func TestExportedLabelsAreKept(t *testing.T) {
	wantRecords(t, "subject,subject_label,property,property_label,object,object_label\nk1,Mara,P1,born on,1931-04-23,23 April 1931\nk1,,P2,,Q2,Esk\n", Options{},
		"fallback|k1|Mara", "fallback|P1|born on", "dated|k1|P1|1931-04-23", "fallback|Q2|Esk", "fact|k1|P2|Q2")
}

func TestColumns(t *testing.T) {
	for text, mapping := range map[string]map[string]string{
		"To,From,Link\nEsk,Mara,born in\n":            {"subject": "from", "Property": "LINK", "object": "to"},
		"object,property,subject\nMara,born in,Esk\n": {"subject": "object", "object": "subject"},
		"subject,property,object\nMara,born in,Esk\n": {"subject": "from"},
		"Mara, Esk, born in\n":                        {"subject": "1", "property": "3", "object": "2"},
	} {
		columns, err := ParseColumns(mapping)
		if err != nil {
			t.Fatal(err)
		}
		wantRecords(t, text, Options{Columns: columns}, "fact|Mara|born in|Esk")
	}
	if _, err := ParseColumns(map[string]string{"head": "a"}); err == nil {
		t.Error("an unknown role was accepted")
	}
}

func TestOtherDatesSettleTheOrder(t *testing.T) {
	const start = "subject,property,object\na,on,01/02/1931\n"
	wantRecords(t, start+"b,on,23/04/1931\n", Options{}, "dated|b|on|1931-04-23", "dated|a|on|1931-02-01")
	wantRecords(t, start+"b,on,04/23/1931\n", Options{}, "dated|b|on|1931-04-23", "dated|a|on|1931-01-02")
	wantError(t, start, `in:2: the date "01/02/1931" could be day first or month first`)
	wantError(t, start+"b,on,23/04/1931\nb,on,04/23/1931\n", "in:2: the date")
}

func TestFaultyTables(t *testing.T) {
	const header = "subject,property,object\n"
	for text, want := range map[string]string{
		"fruit,price\napple,3\n":                             "subject, property and object",
		"subject,property,object,Object\n":                   `in:1: two columns are called "object"`,
		header + "a,\"b\nb\",c\na,,c\n":                      "in:4: the row has no property",
		header + "a,b,Globex, Inc.\n":                        "in:2: the row has 4 cells",
		header + "a,b,\"c\nd,e,f\n":                          "in:2: a cell opens a quote",
		header + "a,b,\"c\nd,\"e\",f\n":                      "in:2: a cell opens a quote",
		header + "a,b,Z\xfcrich\n":                           "in:2: the text is not UTF-8",
		header + "a,b,1931-02-30\n":                          "in:2: the date",
		header + strings.Repeat("a,b,c\n", 50_000) + "a,b\n": "in:50002: the row has no object",
		header + "a,Birth_Date,11436\n":                      "in:2: the date 11436 is written as one number",
		"id,label\n,Mara\n":                                  "in:2: the row has no id",
	} {
		wantError(t, text, want)
	}
}

// Whatever encoding/csv writes is read back, wherever the chunks are cut.
func TestReadsWhatCSVWrites(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab \",;\né")), 0, 12, -1), 1, 10).Draw(t, "labels")
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		rows, want := [][]string{{"id", "label"}}, []string(nil)
		for i := range rapid.SampledFrom([]int{10, 10, 8000}).Draw(t, "rows") {
			label := "x" + labels[i%len(labels)]
			rows, want = append(rows, []string{fmt.Sprint("e", i), label}), append(want, fmt.Sprintf("label|e%d|%s", i, clean(label)))
		}
		if err := w.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got, err := readAll("in", strings.NewReader(text.String()), Options{Threads: 3}); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %d of %d records, %v", len(got), len(want), err)
		}
	})
}

func FuzzTable(f *testing.F) {
	seeds := append(slices.Collect(maps.Values(savedTables)), "id,label,aliases,title\na,\"b\"\"\",c|d,e\n", "subject,property,object\na,b,1/2/1931\na,b,13/2/1931\na,b,44 BC")
	fuzzReader(f, seeds, func(text string, emit Emit) error {
		return readTable(context.Background(), bufio.NewReader(strings.NewReader(text)), text, "in", Options{Threads: 1, Warn: func(error) {}}, emit)
	})
}

func TestTypeColumn(t *testing.T) {
	wantRecords(t, "id,label,Type\nD1,aspirin,Chemical | Drug\nD2,fever,NA\n", Options{},
		"label|D1|aspirin", "fact|D1|instance of|Chemical", "fact|D1|instance of|Drug", "label|D2|fever")
}

func TestTwoColumnsHoldOneProperty(t *testing.T) {
	wantRecords(t, "object,subject\nb,a\n", Options{}, "fact|a|in|b")
	wantRecords(t, "Drug\tEffect\na\tb\n", Options{Columns: Columns{"Drug", "P7", "effect"}}, "fact|a|P7|b")
	wantRecords(t, "a,b\n", Options{Columns: Columns{"1", "Induces", "2"}}, "fact|a|Induces|b")
	wantError(t, "subject,link,object\na,p,b\n", "no header found")
}
