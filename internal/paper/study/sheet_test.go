package study

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

func sheetOfSix() *Study {
	s := &Study{Relations: []RelationSummary{{ID: "P", Label: "is"}}, Results: []Result{{Experiment: "labeller", Relation: "P", Variant: "gazetteer"}}}
	for i, id := range strings.Fields("ra rb rc rd re rf") {
		s.Sheet = append(s.Sheet, SheetRow{ID: id, Labeller: "gazetteer", Relation: "P", Positive: i < 3, Subject: "=1+1", Sentence: `a "b", c`})
	}
	s.Sheet[3].InKB = "occupation"
	return s
}

func TestMarksGiveErrorRates(t *testing.T) {
	const clean = "id,verdict\nra,yes\nrb,no\nrc,link\nrd,yes\nre,yes\nrf,no\nother,yes\n"
	for _, text := range []string{
		clean, strings.ReplaceAll(clean, "\n", "\r"), "\ufeffMy marks\r\n\r\n" + strings.NewReplacer(",", "; ", "\n", "\r\n").Replace(strings.ToUpper(clean)),
		"note\tVerdict\tID\n\ty\tra\n\tn\trb\n\tl\trc\n\t1\trd\n\tTRUE\tre\n\t0\trf\n\t\trg\n",
	} {
		s := sheetOfSix()
		used := s.Mark(must(ReadMarks(testenv.File(t, "sheet.csv", text))))
		if got, want := *s.Results[0].Errors, (Errors{3, 66.7, 33.3, 3, 66.7, 50}); used != 6 || got != want {
			t.Errorf("%q: used %d marks and got %+v", text, used, got)
		}
	}
}

func TestBadSheetsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"id,verdict\nra,yes\nrb,maybe\n": `sheet.csv:3: "maybe" is not a verdict`,
		"id,verdict\nra,yes\nra,no\n":    "sheet.csv:3: row ra is marked both",
		"ra,yes\n":                       "no header with the columns id and verdict",
	} {
		if _, err := ReadMarks(testenv.File(t, "sheet.csv", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAMarkedSheetIsNeverReplaced(t *testing.T) {
	s, dir := sheetOfSix(), t.TempDir()
	must(s.SaveSheet(dir))
	s.Mark(Marks{"rb": No})
	first := must(s.SaveSheet(dir))
	second := must(sheetOfSix().SaveSheet(dir))
	if filepath.Base(first) != "sheet.csv" || filepath.Base(second) != "sheet-2.csv" || must(ReadMarks(first))["rb"] != No {
		t.Errorf("wrote %s and then %s", first, second)
	}
	if text := string(must(os.ReadFile(first))); !strings.Contains(text, `rb,no,'=1+1,is,,"a ""b"", c"`) {
		t.Errorf("got %s", text)
	}
}

func TestOtherLinks(t *testing.T) {
	k := kbtest.Open(t, "subject,property,object\nAnn,instance of,poet\npoet,subclass of,writer\n"+
		"writer,subclass of,poet\nAnn,occupation,singer\nBo,instance of,cat\n")
	ann, _ := k.Lookup("Ann")
	for id, want := range map[string]string{"writer": "through a subclass", "singer": "occupation", "cat": ""} {
		object, _ := k.Lookup(id)
		if got := otherLinks(k, label.PaperRelations(k)[0], label.Pair{Subject: ann, Object: object}); got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}
