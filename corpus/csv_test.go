package corpus

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/lang/date"
)

func TestCSV(t *testing.T) {
	want := []Document{{ID: "7", Date: "2019-05-02", Text: `A "port", and more.`}, {ID: "a.csv:5", Date: "2019-05-21", Text: "B."}}
	expect(t, "a.csv", "Cuttings\nID;Text;Date\n7;\"A \"\"port\"\", and more.\";02/05/2019\n;;\n;B.;21/05/2019\n", Options{}, want...)
	expect(t, "a.csv", "text\r\"A.\nB.\"\r", Options{}, Document{ID: "a.csv:2", Text: "A.\nB."})
	expectError(t, "a.csv", "subject,property,object\na,b,c\n", "give it with --kb")
	expectError(t, "a.csv", "id,text\n1,\"A\nB.\"\n2,C, D.\n", "a.csv: line 4: the row has more cells")
	expectError(t, "a.csv", "id,text\n1,\"A.\n2,B.\n", "a.csv: line 2: a cell opens a quote")
}

func TestUnreadDatesAreNamedOnce(t *testing.T) {
	inFolder(t, "a.csv", "text,date\nA.,01/02/2019\nB.,03/04/2019\n", "b.jsonl", `{"text":"C.","date":"soon"}`)
	var warnings []string
	docs, _, err := readAll(Options{Warn: func(err error) { warnings = append(warnings, err.Error()) }}, "a.csv", "b.jsonl")
	if err != nil || len(docs) != 3 || docs[0].Date != "" || len(warnings) != 2 ||
		!strings.HasPrefix(warnings[0], `a.csv: row 2: the date "01/02/2019"`) || !strings.HasPrefix(warnings[1], `b.jsonl: the date "soon"`) {
		t.Errorf("got %+v, %q, %v", docs, warnings, err)
	}
}

func TestSpellingsOfADate(t *testing.T) {
	for _, text := range []string{"2019-05-21T23:00:00-07:00", "May 21, 2019", "Tue, 21 May 2019 23:00:00 -0700", "20190521", "1558396800", "1558396800000"} {
		if got, _, err := readDate(text, date.Unknown); got != "2019-05-21" {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}

func TestCellsKeepTheirText(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`A[é ,;"\n.b]{0,12}`), 1, 5).Draw(r, "texts")
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(",;")).Draw(r, "separator")
		rows, want := [][]string{{"text", "id"}}, []Document{}
		for i, text := range texts {
			rows, want = append(rows, []string{text, fmt.Sprint(i)}), append(want, Document{ID: fmt.Sprint(i), Text: unwrap(text)})
		}
		if err := w.WriteAll(rows); err != nil {
			r.Fatal(err)
		}
		expect(t, "a.csv", file.String(), Options{}, want...)
	})
}
