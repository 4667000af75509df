package gold

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

// spelled gives each document's checked properties and facts, or else the error. It checks that `extract` would give the same ids.
func spelled(t *testing.T, content string) string {
	t.Helper()
	path := testenv.File(t, "labels", content)
	docs, err := readAll(path)
	if err != nil {
		return err.Error()
	}
	plain, err := parallel.Collect(corpus.Read(t.Context(), []string{path}, corpus.Options{}))
	var out strings.Builder
	for _, d := range docs {
		if !slices.ContainsFunc(plain, func(p corpus.Document) bool { return p.ID == d.ID && len(p.Text) == len(d.Text) }) {
			t.Errorf("%s is not among the documents %+v (%v)", d.ID, plain, err)
		}
		fmt.Fprint(&out, d.Checked)
		for _, f := range d.Facts {
			fmt.Fprintf(&out, " %s>%s>%s", d.Mention(f.Subject[0]), f.Property, d.Mention(f.Object[0]))
		}
		out.WriteString(";")
	}
	return out.String()
}

func expectSpelled(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := spelled(t, c[0]); got != c[1] && (strings.HasSuffix(c[1], ";") || !strings.Contains(got, c[1])) {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestASchemasExamplesAreLabels(t *testing.T) {
	const runs = "- id: runs\n  description: d\n  examples:\n  - 🦉 [Zoë](subject) runs [Acme](object).\n  - Then [Bo](subject) ran [it](object).\n"
	expectSpelled(t, [][2]string{
		{runs + "- {id: led by, description: d, examples: '🦉 [Zoë](object) runs [Acme](subject).'}", "[led by runs] Zoë>runs>Acme Acme>led by>Zoë;[led by runs] Bo>runs>it;"},
		{runs + "  - Bo ran it.", "labels:6: relation"},
	})
	if _, err := readAll(testenv.File(t, "s.yaml", "- {id: a, description: d}")); err == nil || !strings.Contains(err.Error(), "no examples") {
		t.Errorf("got %v", err)
	}
}

func TestLabelStudiosExport(t *testing.T) {
	// results are those of "🦉 Zoë runs Acme.", with offsets that are some way off its code points.
	results := func(off int, arrow string) string {
		return fmt.Sprintf(`"result": [{"type": "relation", "from_id": "a", "to_id": "b", %s}, {"type": "choices", "value": {"choices": ["x"]}},
			{"id": "a", "type": "labels", "value": {"start": %d, "end": %d, "text": "Zoë ", "labels": ["PER"]}},
			{"id": "b", "type": "labels", "value": {"start": %d, "end": %d, "text": "Acme", "labels": ["ORG"]}}]`, arrow, 2+off, 6+off, 11+off, 15+off)
	}
	task := func(annotations ...string) string {
		return `{"id": 7, "annotations": [{` + strings.Join(annotations, "}, {") + `}], "predictions": [], "data": {"source": "web", "body": "🦉 Zoë runs Acme."}}`
	}
	export := func(tasks ...string) string { return "[" + strings.Join(tasks, ",") + "]" }
	runs, owns := results(0, `"direction": "right", "labels": ["runs"]`), results(0, `"labels": ["owns"]`)
	const cancelled, untouched = `"was_cancelled": true, "result": []`, `{"id": 8, "annotations": [], "data": {"text": "Later."}}`
	expectSpelled(t, [][2]string{
		{export(task(runs), untouched, `{"id": 9, "annotations": [{"result": []}], "data": {"text": "No.", "note": "A longer one."}}`), "[runs] Zoë>runs>Acme;[runs];"},
		{task(results(0, `"direction": "left", "labels": ["led by", "of"]`)), "[led by of] Acme>led by>Zoë Acme>of>Zoë;"},
		{export(task(results(0, `"direction": "bi", "labels": []`))), "[related] Zoë>related>Acme Acme>related>Zoë;"},
		{export(task(results(1, `"labels": ["in UTF-16"]`))), "[in UTF-16] Zoë>in UTF-16>Acme;"},
		{strings.Replace(export(task(runs)), "runs Acme", `runs\r\nAcme`, 1), "[runs] Zoë>runs>Acme;"},
		{export(task(runs, owns, cancelled)), "[owns] Zoë>owns>Acme;"},
		{export(task(runs+`, "ground_truth": true`, owns)), "[runs] Zoë>runs>Acme;"},
		{export(task(cancelled), untouched), "no task has an annotation"},
		{export(task(results(-1, `"labels": ["runs"]`))), `record 1: task 7: the text does not have "Acme" from 10 to 14`},
		{export(task(strings.Replace(runs, `"to_id": "b"`, `"to_id": "c"`, 1))), `joins "a" and "c"`},
		{`[{"id": 1, "text": "Zoë.", "label": [], "annotation_id": 1}]`, "JSON-MIN"},
	})
}

func TestDoccanosExport(t *testing.T) {
	line := func(off, to int) string {
		return fmt.Sprintf(`{"id":1,"text":"🦉 Zoë runs Acme.","entities":[{"id":4,"label":"PER","start_offset":%d,"end_offset":%d},`+
			`{"id":5,"label":"ORG","start_offset":%d,"end_offset":%d}],"relations":[{"id":1,"from_id":4,"to_id":%d,"type":"runs"}],"Comments":[]}`+"\n", 2+off, 5+off, 11+off, 15+off, to)
	}
	const bare = `{"id":2,"text":"No.","entities":[],"relations":[]}` + "\n"
	expectSpelled(t, [][2]string{
		{bare + line(1, 5), "[runs];[runs] Zoë>runs>Acme;"},
		{line(0, 5), "[runs] Zoë>runs>Acme;"},
		{bare + line(1, 6), `labels:2: the relation "runs"`},
		{line(9, 5), "labels:1: entity 5"},
	})
}
