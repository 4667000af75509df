package study

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// run studies forty invented people.
func run(t *testing.T, threads int, experiments ...string) *Study {
	t.Helper()
	k := must(kb.Open(t.Context(), []string{"testdata/kb.tsv"}, kb.Options{}))
	pages := &sample.Spool{Dir: t.TempDir()}
	must(0, sample.Parsing{Pipeline: nlp.English()}.ParseInto(t.Context(), pages, corpus.Read(t.Context(), []string{"testdata/pages.jsonl"}, corpus.Options{})))
	defer func() { must(0, k.Close()); must(0, pages.Close()) }() // A study must outlive both.
	return must(Run(t.Context(), Config{
		KB: k, Pages: pages.Pages, Relations: must(label.FindRelations(k, []string{"place of birth"})), Experiments: experiments,
		Clusters: brown.English(), Examples: PaperExamples, Trials: 2, Threads: threads,
	}))
}

func TestEveryExperimentIsScoredAndReported(t *testing.T) {
	s := run(t, 2)
	f1 := map[string]float64{}
	for _, r := range s.Results {
		f1[r.Experiment+"/"+r.Model+"/"+r.Variant] = r.F1
	}
	for _, row := range tables {
		if _, ok := f1[row.experiment+"/"+modelNames[row.learner]+"/"+row.variant]; !ok {
			t.Errorf("%s has no result for %q", row.experiment, row.variant)
		}
	}
	// Towns were given out at random, so only the sentence can tell birth from death.
	if min(f1["models/fasttext/"], f1["models/maxent/"], f1["models/hypenet/"], f1["size/fasttext/100"]) < 85 || f1["features/fasttext/X/Y only"] > 60 {
		t.Errorf("got %v", f1)
	}
	s.Relations[0].Label = "<script>"
	dir := t.TempDir()
	must(0, s.Save(dir))
	page := string(must(os.ReadFile(filepath.Join(dir, "report.html"))))
	for _, want := range []string{"Table 1", "Table 2", "Table 3", "Table 4", "Table 5", "Figure 4", "Figure 5", "one hop", "split by subject", "93.05", "<polyline", `<mark class="y">`} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	for _, unwanted := range []string{"<script", "http", "NaN", "ZgotmplZ"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the report holds %q", unwanted)
		}
	}
	if !reflect.DeepEqual(must(Load(dir)), s) {
		t.Error("the study changed when it was saved and loaded")
	}
}

func TestThreadsChangeOnlyTheTimes(t *testing.T) {
	one, three := run(t, 1, "grouping", "labeller"), run(t, 3, "grouping", "labeller")
	same := func(a, b Result) bool { a.TrainSeconds = b.TrainSeconds; return a == b }
	if !slices.EqualFunc(one.Results, three.Results, same) || !slices.Equal(one.Sheet, three.Sheet) || len(one.Results) != 5 {
		t.Errorf("one thread gave %v, three gave %v", one.Results, three.Results)
	}
}

func TestEachExampleIsTestedInOneFold(t *testing.T) {
	var sizes [3]int
	for i := range PaperExamples {
		sizes[Split(i, PaperExamples)]++
	}
	if sizes != [3]int{50_000, 10_000, 10_000} {
		t.Errorf("the split is %v", sizes)
	}
	for part := range parts {
		var uses [3]int
		for fold := range parts {
			uses[use(part, fold)]++
		}
		if uses != [3]int{5, 1, 1} {
			t.Errorf("part %d has the uses %v", part, uses)
		}
	}
}

func TestASplitBySubjectKeepsEachSubjectTogether(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var examples []label.LabelledPair
		for _, subject := range rapid.SliceOfN(rapid.Uint32Max(20), 1, 100).Draw(t, "subjects") {
			examples = append(examples, label.LabelledPair{Pair: label.Pair{Subject: kb.Entity(subject)}})
		}
		r := runner{Config: Config{Clusters: brown.English()}}
		partOf := map[kb.Entity]uint8{}
		for i, part := range r.encode(setup{bySubject: true}, examples).parts {
			if earlier, ok := partOf[examples[i].Subject]; ok && earlier != part {
				t.Fatalf("subject %d is in two parts", examples[i].Subject)
			}
			partOf[examples[i].Subject] = part
		}
	})
}

func TestSummariseAveragesFoldsAndThenTrials(t *testing.T) {
	fold := func(rights ...int) (o outcome) {
		o.set = new(dataset)
		for _, right := range rights {
			o.trials = append(o.trials, trial{confusion{actual: 15, predicted: 5, right: right}, 2})
		}
		return o
	}
	r := summarise([]outcome{fold(1, 3), fold(3, 5)}) // The trials score 20 and 40.
	if r.F1 != 30 || math.Abs(r.SD-14.14) > 1e-9 || r.Precision != 60 || r.Recall != 20 || r.TrainSeconds != 2 {
		t.Errorf("got %+v", r)
	}
}
