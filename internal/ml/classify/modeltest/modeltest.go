// Package modeltest is the suite that each of the paper's learners must pass.
package modeltest

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
)

// Labels is the number of labels in the examples.
const Labels = 3

// Examples returns pairs whose last support holds a word that gives the label away. A quarter have no label.
func Examples(n int) []classify.Example {
	random := rand.New(rand.NewPCG(1, 1))
	support := func(cue uint32) (s classify.Support) {
		s.Features = []uint32{10 + random.Uint32N(3), cue, 20 + random.Uint32N(3)}[:2+random.IntN(2)]
		for i, word := range s.Features {
			s.Path = append(s.Path, classify.Node{Lemma: word, Tag: uint8(word % 2), Dep: uint8(i), Direction: uint8(i % 2)})
		}
		return s
	}
	examples := make([]classify.Example, n)
	for i := range examples {
		e := &examples[i]
		e.X, e.Y = 30+random.Uint32N(3), 40+random.Uint32N(3)
		e.Subject, e.Object = []uint32{e.X}, []uint32{e.Y}
		if random.IntN(2) == 0 {
			e.Supports = append(e.Supports, support(Labels))
		}
		label := uint32(i % (Labels + 1))
		e.Supports = append(e.Supports, support(label))
		if label < Labels {
			e.Labels = []int32{int32(label)}
		}
	}
	return examples
}

// Loader is a learner's Load function.
type Loader func([]byte) (classify.Classifier, error)

// Run checks that a learner overfits, saves, reloads, and gives the same bytes at any thread count.
func Run(t *testing.T, train classify.Trainer, load Loader) {
	t.Helper()
	examples := Examples(200)
	trained, saved := fit(t, train, examples, 1)
	if _, again := fit(t, train, examples, 3); !bytes.Equal(saved, again) {
		t.Error("the model depends on the number of threads")
	}
	reloaded, err := load(saved)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(checkFit(t, trained), checkFit(t, reloaded)) {
		t.Error("the reloaded model predicts differently")
	}
	if got := reloaded.NewScorer().Score(&classify.Example{}, 0, nil); len(got) != Labels {
		t.Errorf("an empty example gave %v", got)
	}
	saved[len(saved)/2]++
	for _, damaged := range [][]byte{saved, saved[:len(saved)/2], nil} {
		if _, err := load(damaged); err == nil {
			t.Errorf("a damaged model of %d bytes was loaded", len(damaged))
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := train(ctx, examples, classify.Settings{Labels: Labels}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled training gave %v", err)
	}
}

// RunDoubt checks that an example can have two labels, and that doubted absences teach nothing.
func RunDoubt(t *testing.T, train classify.Trainer) {
	t.Helper()
	examples := Examples(400)
	for i := range examples {
		if e := &examples[i]; i%16 == 0 {
			e.Labels = []int32{0, 1}
		} else if i%4 == 0 {
			e.Doubt, e.Known = 1, []int32{2}
		}
	}
	trained, _ := fit(t, train, examples, 1)
	if got := trained.NewScorer().Score(&examples[4], 0.5, nil); len(got) != 2 || got[1].Label != 1 {
		t.Errorf("got %v, want labels 0 and 1", got)
	}
}

// RunStored checks that testdata/v1.model, which was trained on Examples, still works.
func RunStored(t *testing.T, load Loader) {
	t.Helper()
	data, err := os.ReadFile("testdata/v1.model")
	if err != nil {
		t.Fatal(err)
	}
	stored, err := load(data)
	if err != nil {
		t.Fatal(err)
	}
	checkFit(t, stored)
}

func fit(t *testing.T, train classify.Trainer, examples []classify.Example, threads int) (classify.Classifier, []byte) {
	t.Helper()
	trained, err := train(t.Context(), examples, classify.Settings{Labels: Labels, Seed: 1, Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	saved, err := trained.AppendBinary(nil)
	if err != nil {
		t.Fatal(err)
	}
	return trained, saved
}

func checkFit(t *testing.T, c classify.Classifier) (all []classify.Prediction) {
	t.Helper()
	scorer := c.NewScorer()
	for i, e := range Examples(200) {
		got := scorer.Score(&e, 0.5, nil)
		if !slices.EqualFunc(got, e.Labels, func(p classify.Prediction, label int32) bool {
			return p.Label == label && int(p.Support) == len(e.Supports)-1
		}) {
			t.Fatalf("example %d: got %v, want %v from the last of %d supports", i, got, e.Labels, len(e.Supports))
		}
		all = append(all, got...)
	}
	return all
}
