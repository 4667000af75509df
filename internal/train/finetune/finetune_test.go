package finetune

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/bert/berttest"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/nlp"
)

var (
	people = strings.Fields("Ada Ben Cleo Dan Eve Finn")
	words  = strings.Fields("ada ben cleo dan eve finn hired met never was by")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func spanOf(text, word string) []nlp.Span {
	at := int32(strings.Index(text, word))
	return []nlp.Span{{Start: at, End: at + int32(len(word))}}
}

// patterns say whether the first name hired the second (1), the second the first (-1), or neither.
var patterns = []struct {
	format string
	hired  int
}{{"%s hired %s.", 1}, {"%s was hired by %s.", -1}, {"%s never hired %s.", 0}, {"%s met %s.", 0}}

// toyJob has every two people in each pattern, but for the first and the last.
func toyJob(t *testing.T, passes float64) *Job {
	t.Helper()
	var texts []*Text
	for _, a := range people {
		for _, b := range people {
			for i := 0; a != b && a+b != "AdaFinn" && i < len(patterns); i++ {
				text := fmt.Sprintf(patterns[i].format, a, b)
				x := &Text{Text: text, Checked: []int32{0}, Marks: Marks{true, true, true}, Entities: []Entity{{Spans: spanOf(text, a)}, {Spans: spanOf(text, b)}}}
				if hired := patterns[i].hired; hired != 0 {
					x.Facts = []Fact{{Subject: x.Entities[(1-hired)/2].Spans, Object: x.Entities[(1+hired)/2].Spans}}
				}
				texts = append(texts, x)
			}
		}
	}
	return &Job{Encoder: must(bert.Load(berttest.Folder(t, words...))), Parser: nlp.English(), Reading: Reading{Classes: neural.NameClasses},
		Properties: 1, Descriptions: map[int32][]Description{0: {{Text: "hired"}, {Text: "was hired by", Turned: true}}},
		Sources: []Source{{Texts: texts, Passes: passes, Described: 1}}, Rate: 1e-3, BatchTokens: 24, Progress: func(int, int, Losses) {}}
}

func stored(m *neural.Model) []byte { return weights.Append(nil, "", 1, must(m.Sections())...) }

func TestTuningLearnsSpansDirectionAndDenial(t *testing.T) {
	tuned := must(toyJob(t, 14).Run(t.Context()))
	reader := must(neural.Open(must(weights.Open(stored(tuned), "")), 1)).NewReader()
	for _, pattern := range patterns {
		p := new(mention.Finder).Words(nlp.English().NewParser().Parse(fmt.Sprintf(pattern.format, "Ada", "Finn")), noVectors)
		reader.Encode(p)
		p.Mark(slices.DeleteFunc(reader.Spans(), func(s mention.Span) bool { return s.Probability < 0.5 }), reader.Classes, mention.Extras{})
		relations, _ := reader.Relate(false)
		got := 0
		for _, x := range relations {
			if x.Stated > 0 {
				got += int(x.Object - x.Subject)
			}
		}
		if len(p.Mentions) != 2 || got != pattern.hired {
			t.Errorf("%s: got %d mentions and direction %d, want 2 and %d", p.Text, len(p.Mentions), got, pattern.hired)
		}
	}
}

func TestAStoppedRunResumesAndGivesTheSameBytesOnAnyThreads(t *testing.T) {
	whole := toyJob(t, 1)
	whole.Threads = 1
	want, store := stored(must(whole.Run(t.Context()))), must(checkpoint.Open(t.TempDir()))

	const stopAt = 4
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stopped := toyJob(t, 1)
	stopped.Threads, stopped.Store, stopped.Progress = 2, store, func(step, _ int, _ Losses) {
		if step == stopAt {
			stop()
		}
	}
	if _, err := stopped.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the run to stop", err)
	}

	var steps []int
	resumed := toyJob(t, 1)
	resumed.Threads, resumed.Store, resumed.Progress = 3, store, func(step, _ int, _ Losses) { steps = append(steps, step) }
	if got := stored(must(resumed.Run(t.Context()))); !bytes.Equal(got, want) || steps[0] != stopAt+1 {
		t.Errorf("took steps %v, and the model is the same: %v", steps, bytes.Equal(got, want))
	}
}

func TestFillKeepsTheLabelledSidesAndAddsTheRest(t *testing.T) {
	const text = "Ada Obi joined Acme Inc. in 1990. She lives in Leeds."
	x := &Text{Text: text, Facts: []Fact{{Subject: spanOf(text, "Ada Obi"), Object: spanOf(text, "Acme")}, {Subject: spanOf(text, "Ada Obi"), Object: spanOf(text, "1990")}}}
	x.Fill(new(mention.Finder).Find(nlp.English().NewParser().Parse(text), "", nil), false)
	var got []string
	for _, e := range x.Entities {
		for _, s := range slices.Concat(e.Spans, e.Guesses) {
			got = append(got, fmt.Sprint(s.In(text), ":", e.Class))
		}
	}
	if want := []string{"Ada Obi:0", "She:0", "Acme:1", "Leeds:2"}; !slices.Equal(got, want) || x.Marks.Names {
		t.Errorf("got %q and %+v, want %q and no claim to be complete", got, x.Marks, want)
	}
}

func TestRecasingKeepsSpans(t *testing.T) {
	for way, want := range []string{"Émile of acme", "ÉMILE OF ACME", "Émile Of ACME"} {
		if got := recased("Émile of ACME", way); got != want {
			t.Errorf("way %d: got %q, want %q", way, got, want)
		}
	}
}
