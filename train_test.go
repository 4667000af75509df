package factmill

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/kb"
)

type triple = [3]string

func exampleTriples(name string) (triples []triple) {
	for _, row := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile("examples/" + name)))).ReadAll())[1:] {
		triples = append(triples, triple(row))
	}
	return triples
}

func exampleKB(t testing.TB) *kb.KB {
	return kbtest.Open(t, string(must(os.ReadFile("examples/kb.csv"))))
}

var exampleModel = sync.OnceValue(func() *Model {
	k := must(kb.Open(context.Background(), []string{"examples/kb.csv"}, kb.Options{}))
	m, err := Train(context.Background(), parallel.Values(examplePages()), TrainConfig{KB: k, Threads: 1})
	return must(m, errors.Join(err, k.Close()))
})

func enriched(ctx context.Context, docs []Document, c TrainConfig) (model []byte, facts []Fact, err error) {
	m, stream, err := Enrich(ctx, parallel.Values(docs), c, nil)
	if err != nil {
		return nil, nil, err
	}
	facts, err = parallel.Collect(stream)
	return encoded(m), facts, err
}

func encoded(m *Model) []byte {
	var file bytes.Buffer
	must(m.WriteTo(&file))
	return file.Bytes()
}

// checkMissingFacts checks that the new facts are mostly those that the example KB lacks, and are most of those.
func checkMissingFacts(t *testing.T, facts []Fact) {
	t.Helper()
	missing, right := exampleTriples("missing.csv"), 0
	var wrong []triple
	for _, f := range facts {
		switch found := (triple{f.SubjectLabel, f.PropertyLabel, f.ObjectLabel}); {
		case f.Status != fact.New:
		case slices.Contains(missing, found):
			right++
		default:
			wrong = append(wrong, found)
		}
	}
	if 3*right < 2*len(missing) || 3*len(wrong) > right {
		t.Errorf("found %d of %d, and %d wrong ones: %q", right, len(missing), len(wrong), wrong)
	}
}

func TestEnrichFindsWhatTheKBLacks(t *testing.T) {
	docs := examplePages()
	_, facts, err := enriched(t.Context(), docs, TrainConfig{KB: exampleKB(t)})
	checkMissingFacts(t, must(facts, err))
	for i, f := range facts {
		if f.Status == fact.Known || i > 0 && f.Confidence > facts[i-1].Confidence {
			t.Errorf("fact %d is known or out of order: %+v", i, f)
		}
	}
}

func TestEnrichNeedsNoTitles(t *testing.T) {
	docs := examplePages()
	for i := range docs {
		docs[i].Title = ""
	}
	_, facts, err := enriched(t.Context(), docs, TrainConfig{KB: exampleKB(t)})
	checkMissingFacts(t, must(facts, err))
}

func TestEnrichNeedsNoParticularIDs(t *testing.T) {
	statements, names, ids := "subject,property,object\n", "id,label\n", map[string]string{}
	rename := func(name string) string {
		if name[0] <= '9' {
			return name // A date.
		}
		if ids[name] == "" {
			ids[name] = fmt.Sprintf("x_%x", kb.NameKey(name))
			names += ids[name] + "," + name + "\n"
		}
		return ids[name]
	}
	for _, row := range exampleTriples("kb.csv") {
		statements += rename(row[0]) + "," + rename(row[1]) + "," + rename(row[2]) + "\n"
	}
	_, facts, err := enriched(t.Context(), examplePages(), TrainConfig{KB: kbtest.Open(t, statements, names)})
	checkMissingFacts(t, must(facts, err))
}

func TestEnrichReadsWhatTheSampleLeavesOut(t *testing.T) {
	m, facts, err := Enrich(t.Context(), parallel.Values(examplePages()), TrainConfig{KB: exampleKB(t), SampleBytes: 20_000}, &fact.Filter{})
	seen := map[string]bool{}
	for _, f := range must(parallel.Collect(must(facts, err))) {
		seen[f.Evidence[0].Document] = true
	}
	if trained, all := m.Report().Pages, len(examplePages()); trained > all*3/4 || len(seen) < all*9/10 {
		t.Errorf("of %d pages, trained on %d and found facts in %d", all, trained, len(seen))
	}
}

func TestTheModelDependsOnTheSeedButNotOnThreadsOrOrder(t *testing.T) {
	k, docs := exampleKB(t), biographies(100_000) // Several batches, so that threads share them.
	train := func(c TrainConfig) []byte {
		c.KB, c.Folds = k, 1
		return encoded(must(Train(t.Context(), parallel.Values(docs), c)))
	}
	want := train(TrainConfig{Threads: 1})
	if slices.Reverse(docs); !bytes.Equal(train(TrainConfig{Threads: 3}), want) {
		t.Error("three threads, reading backwards, gave another model")
	}
	if bytes.Equal(train(TrainConfig{Seed: 1}), want) {
		t.Error("another seed gave the same model")
	}
}

func TestEachClassifierLearnsAndIsReadBack(t *testing.T) {
	k, docs, known := exampleKB(t), examplePages(), len(exampleTriples("kb.csv"))
	for _, c := range []TrainConfig{
		{Classifier: "network"}, {Classifier: "maxent"}, {Classifier: "hypenet"},
		{Classifier: "fasttext"}, {Classifier: "fasttext", Loss: "softmax"}, {Classifier: "fasttext", Loss: "hs"},
	} {
		t.Run(c.Classifier+c.Loss, func(t *testing.T) {
			c.KB, c.Folds = k, 1
			filter := &fact.Filter{MinConfidence: 0.5, Statuses: []fact.Status{fact.Known}}
			m, stream, err := Enrich(t.Context(), parallel.Values(docs), c, filter)
			want := must(parallel.Collect(must(stream, err)))
			if len(want) < known/2 {
				t.Errorf("found %d of the KB's %d statements", len(want), known)
			}
			loaded := must(LoadModel(testenv.File(t, "m.model", string(encoded(m)))))
			if got := must(must(NewExtractor(Config{KB: k, Model: loaded, Filter: filter})).Extract(t.Context(), docs...)); !reflect.DeepEqual(got, want) {
				t.Errorf("the saved model gives %d facts, which differ from the first %d", len(got), len(want))
			}
		})
	}
}

func TestEachLabellerTeachesAModelOfItsOwn(t *testing.T) {
	k, dir, known := exampleKB(t), t.TempDir(), len(exampleTriples("kb.csv"))
	var models []string
	for _, c := range []TrainConfig{{Labeller: "linker"}, {Labeller: "gazetteer"}, {Labeller: "gazetteer", Hops: 2}, {Labeller: "noun-phrases"}} {
		c.KB, c.Folds, c.WorkDir = k, 1, dir // One folder, so that a checkpoint must tell them apart.
		m, stream, err := Enrich(t.Context(), parallel.Values(examplePages()), c, &fact.Filter{MinConfidence: 0.5, Statuses: []fact.Status{fact.Known}})
		if found := len(must(parallel.Collect(must(stream, err)))); found < known/4 || slices.Contains(models, string(encoded(m))) {
			t.Errorf("%s, %d hops: the model is an earlier one, or found only %d of the KB's %d statements", c.Labeller, c.Hops, found, known)
		}
		models = append(models, string(encoded(m)))
	}
	if _, err := Train(t.Context(), parallel.Values(examplePages()), TrainConfig{KB: k, Labeller: "oracle"}); err == nil {
		t.Error("an unknown labeller was taken")
	}
}

// goldFile labels who taught whom, among sentences that say something else of the same people.
func goldFile(t *testing.T) string {
	var people []string
	for _, row := range exampleTriples("kb.csv") {
		if row[1] == "founder" {
			people = append(people, row[2])
		}
	}
	var lines []byte
	patterns := []string{"%s was taught by %s.", "%s met %s.", "%s was a pupil of %s.", "%s wrote to %s."}
	for i := range 160 {
		pupil, teacher := people[i%len(people)], people[(i+1+i/len(people))%len(people)]
		text := fmt.Sprintf(patterns[(i+i/len(people))%len(patterns)], pupil, teacher)
		doc := map[string]any{"text": text, "checked": []string{"student of"}}
		if at := strings.Index(text, teacher); strings.Contains(text, " was ") {
			doc["facts"] = []any{map[string]any{"property": "student of", "subject": []fact.Span{{0, len(pupil)}}, "object": []fact.Span{{at, at + len(teacher)}}}}
		}
		lines = append(append(lines, must(json.Marshal(doc))...), '\n')
	}
	return testenv.File(t, "gold.jsonl", string(lines))
}

func TestPeoplesLabelsTeachAProperty(t *testing.T) {
	gold := []string{goldFile(t)}
	for name, c := range map[string]struct {
		config TrainConfig
		docs   []Document
		want   triple
	}{
		"alone":                       {TrainConfig{Gold: gold, Encoder: FastName}, nil, triple{"Susan Moore", "student of", "James Ward"}},
		"renamed and swapped":         {TrainConfig{Gold: gold, Encoder: FastName, Rename: map[string]string{"student of": "^taught"}}, nil, triple{"James Ward", "taught", "Susan Moore"}},
		"by the built-in encoder":     {TrainConfig{Gold: gold}, nil, triple{"Susan Moore", "student of", "James Ward"}},
		"added to the built-in model": {TrainConfig{Gold: gold, From: must(LoadModel("")), Rename: map[string]string{"student of": "pupil"}}, nil, triple{"Susan Moore", "pupil", "James Ward"}},
		"with distant labels":         {TrainConfig{Gold: gold, KB: exampleKB(t), Portable: true}, examplePages(), triple{"Susan Moore", "student of", "James Ward"}},
	} {
		t.Run(name, func(t *testing.T) {
			docs := parallel.Values(c.docs)
			if c.docs == nil {
				docs = nil
			}
			e := must(NewExtractor(Config{Model: must(Train(t.Context(), docs, c.config)), Filter: &fact.Filter{MinConfidence: 0.5, Properties: c.want[1:2]}}))
			facts := must(e.Extract(t.Context(), Document{Text: "Susan Moore was taught by James Ward."}, Document{Text: "Karen Price met Mark Lewis."}))
			if len(facts) != 1 || (triple{facts[0].SubjectLabel, facts[0].Property, facts[0].ObjectLabel}) != c.want {
				t.Errorf("got %+v, want %q", facts, c.want)
			}
		})
	}
}

func TestAStoppedRunResumesToTheSameBytes(t *testing.T) {
	docs, c := examplePages(), TrainConfig{KB: exampleKB(t), Folds: 1}
	wantModel, want, err := enriched(t.Context(), docs, c)
	must(want, err)
	for _, stopAt := range []string{"parsing", "training", "extracting"} {
		ctx, cancel := context.WithCancel(t.Context())
		c.WorkDir, c.Progress = t.TempDir(), func(stage, _ string, _, _ int64) {
			if stage == stopAt {
				cancel()
			}
		}
		if _, _, err := enriched(ctx, docs, c); !errors.Is(err, context.Canceled) {
			t.Fatalf("stopped while %s: got the error %v", stopAt, err)
		}
		cancel()
		trainedAgain := false
		c.Progress = func(stage, _ string, _, _ int64) { trainedAgain = trainedAgain || stage == "training" }
		model, got, err := enriched(t.Context(), docs, c)
		if err != nil || !bytes.Equal(model, wantModel) || !reflect.DeepEqual(got, want) || trainedAgain == (stopAt == "extracting") {
			t.Errorf("resumed after %s: %d facts of %d, error %v, trained again: %v", stopAt, len(got), len(want), err, trainedAgain)
		}
	}
}

func TestCheckpointsOfOtherInputsAreNotUsed(t *testing.T) {
	dir, docs, c := t.TempDir(), examplePages(), TrainConfig{KB: exampleKB(t), Folds: 1}
	for _, step := range []struct {
		name   string
		change func()
	}{
		{"nothing", func() {}},
		{"the texts", func() {
			for i := range docs {
				docs[i].Text = strings.ReplaceAll(docs[i].Text, "1923", "1924")
			}
		}},
		{"the URLs", func() {
			for i := range docs {
				docs[i].URL = "https://example.org/"
			}
		}},
		{"the seed", func() { c.Seed++ }},
		{"the classifier", func() { c.Classifier = "fasttext" }},
		{"the KB", func() {
			c.KB = kbtest.Open(t, string(must(os.ReadFile("examples/kb.csv"))), string(must(os.ReadFile("examples/missing.csv"))))
		}},
	} {
		step.change()
		c.WorkDir = ""
		wantModel, want, err := enriched(t.Context(), docs, c)
		must(want, err)
		c.WorkDir = dir
		if model, got, err := enriched(t.Context(), docs, c); err != nil || !bytes.Equal(model, wantModel) || !reflect.DeepEqual(got, want) {
			t.Errorf("after changing %s: %d facts of %d, and error %v", step.name, len(got), len(want), err)
		}
	}
}

func TestTooFewLabels(t *testing.T) {
	docs := parallel.Values([]Document{{Text: "Susan Moore met James Ward in Boston."}})
	if _, err := Train(t.Context(), docs, TrainConfig{KB: exampleKB(t)}); !errors.Is(err, ErrTooFewLabels) {
		t.Errorf("got %v", err)
	}
}
