package eval

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/kb"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// save writes a file, compressed if its name says so.
func save(dir, name, content string) string {
	path := filepath.Join(dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o777))
	must(0, output.Write(path, nil, func(w io.Writer) error { _, err := io.WriteString(w, content); return err }))
	return path
}

func jsonLines[T any](records []T) string {
	var b strings.Builder
	for _, r := range records {
		must(0, json.NewEncoder(&b).Encode(r))
	}
	return b.String()
}

func open(t *testing.T, paths ...string) *kb.KB {
	k := must(kb.Open(t.Context(), paths, kb.Options{}))
	t.Cleanup(func() { _ = k.Close() })
	return k
}

func TestHiddenJudgesOnlyTheSlotsItKnows(t *testing.T) {
	hidden := open(t, save(t.TempDir(), "hidden.tsv", "subject\tproperty\tobject\nann\tborn\t1967-01-17\nann\tlives\trome\nbob\tlives\toslo\nbob\tborn\t1950\n"))
	facts := []fact.Fact{
		{Subject: "ann", Property: "born", Object: "1967", Confidence: 0.9},       // Right, though coarser.
		{Subject: "ann", Property: "born", Object: "1967-01-17", Confidence: 0.6}, // The same truth again.
		{Subject: "ann", Property: "likes", Object: "bob", Confidence: 0.85},      // No hidden value: not judged.
		{Subject: "cy", Property: "lives", Object: "rome", Confidence: 0.99},      // Not a hidden subject.
		{Subject: "bob", Property: "lives", Object: "oslo", Confidence: 0.8},
		{Subject: "ann", Property: "lives", Object: "oslo", Confidence: 0.7},
	}
	r := must(Hidden(hidden, nil, parallel.Values(facts), Options{Errors: 5}))
	want := Scores{
		Expected: 4, Emitted: 4, Judged: 3, Right: 2, Wrong: 1, Precision: 0.6667, Recall: 0.5, F1: 0.5714, AveragePrecision: 0.5, BestF1: 0.6667, ConfidenceAtBest: 0.8,
		RightAtP80: 2, EmittedAtP80: 3, ConfidenceAtP80: 0.8, RightAtP90: 2, EmittedAtP90: 3, ConfidenceAtP90: 0.8, Confident: 3, CalibrationError: 0.3333, curve: r.curve,
	}
	if !reflect.DeepEqual(r.Scores, want) {
		t.Errorf("got  %+v\nwant %+v", r.Scores, want)
	}
	if want := []Mistake{{Confidence: 0.7, Subject: "ann", Property: "lives", Object: "oslo", Expected: []string{"rome"}}}; !reflect.DeepEqual(r.Worst, want) {
		t.Errorf("worst: got %+v", r.Worst)
	}
	if want := []Mistake{{Subject: "bob", Property: "born", Object: "1950"}, {Subject: "ann", Property: "lives", Object: "rome"}}; !reflect.DeepEqual(r.Missed, want) {
		t.Errorf("missed: got %+v", r.Missed)
	}
}

// randomGold makes documents, and facts whose evidence is right, nearly right or wrong.
func randomGold(dir string, seed uint64, n int) (path string, facts []fact.Fact) {
	r := rand.New(rand.NewPCG(seed, 0))
	span := func() fact.Span { at := 6 * r.IntN(6); return fact.Span{at, at + 1 + r.IntN(8)} }
	docs := make([]gold.Document, n)
	for i := range docs {
		docs[i] = gold.Document{ID: fmt.Sprint("d", i), Text: strings.Repeat("Zoë 😀 Ann Bo, Cy Di. ", 9), Checked: []string{"a<", "b"}}
		for range 1 + r.IntN(4) {
			docs[i].Facts = append(docs[i].Facts, gold.Fact{Property: []string{"a<", "b", "c"}[r.IntN(3)], Subject: []fact.Span{span(), span()}, Object: []fact.Span{span()}})
		}
	}
	for i := range 6 * n {
		f := fact.Fact{SubjectKey: fmt.Sprint(i), SubjectLabel: []string{"Zoë", "x"}[r.IntN(2)], ObjectLabel: "Ann", Confidence: float64(r.IntN(21)) / 20}
		doc := docs[r.IntN(n)]
		for range 1 + r.IntN(6) {
			if r.IntN(6) == 0 {
				doc = docs[r.IntN(n)]
			}
			truth := doc.Facts[r.IntN(len(doc.Facts))]
			f.Property = truth.Property
			f.Evidence = append(f.Evidence, fact.Evidence{
				Document: doc.ID, SubjectSpan: []fact.Span{truth.Subject[1], span(), {0, 160}}[r.IntN(3)], ObjectSpan: []fact.Span{truth.Object[0], span()}[r.IntN(2)],
			})
		}
		facts = append(facts, f)
	}
	return save(dir, "gold.jsonl", jsonLines(docs)), facts
}

func TestEveryViewOfAReportAgrees(t *testing.T) {
	dir := t.TempDir()
	testenv.Check(t, func(t *rapid.T) {
		path, facts := randomGold(dir, rapid.Uint64().Draw(t, "seed"), 4)
		docs := must(parallel.Collect(gold.Read(path)))
		scored := func(facts []fact.Fact, filter fact.Filter) *Report {
			return must(Gold(docs, parallel.Values(facts), Options{Filter: filter, Errors: 3}))
		}
		all := scored(facts, fact.Filter{})
		if shuffled := scored(rapid.Permutation(facts).Draw(t, "order"), fact.Filter{}); !reflect.DeepEqual(all, shuffled) {
			t.Fatalf("the order of the file matters:\n%+v\n%+v", all, shuffled)
		}
		for _, p := range all.Thresholds {
			if cut := scored(facts, fact.Filter{MinConfidence: p.Confidence}); cut.Right != p.Right || cut.Wrong != p.Wrong || cut.F1 != p.F1 {
				t.Fatalf("the table says %+v, but the filter gives %+v", p, cut.Scores)
			}
		}
		first := all.Properties[0]
		if alone := scored(facts, fact.Filter{Properties: []string{first.Property}}); !reflect.DeepEqual(alone.Scores, first.Scores) {
			t.Fatalf("the table says %+v, but the filter gives %+v", first, alone.Scores)
		}
		var plot strings.Builder
		must(0, all.WritePlot(&plot))
		var picture struct {
			Curves []struct{} `xml:"polyline"`
		}
		if err := xml.Unmarshal([]byte(plot.String()), &picture); err != nil || len(picture.Curves) != 1+len(all.Properties) {
			t.Fatalf("%d curves, %v", len(picture.Curves), err)
		}
	})
}
