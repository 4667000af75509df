package linear

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

var options = Options{Epochs: 8, Rate: 0.3, Damping: 1, Dropout: 0.1, MaxFeatures: 100}

// rows are right when they have feature 1, and each has some noise.
func rows(start float32) (rows []Row) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		rows = append(rows, Row{Features: []uint32{uint32(1 + i%2), 10 + random.Uint32N(500)}, Start: start, Right: i%2 == 0})
	}
	return rows
}

func sum(m Model, features ...uint32) float32 { return m.Index().Sum(features) }

func TestTheTellingFeaturesAreLearnedAndKept(t *testing.T) {
	m := options.Train(rows(0))
	if len(m.Features) != options.MaxFeatures || sum(m, 1, 9999) < 3 || sum(m, 2) > -3 || sum(m, 9999) != 0 {
		t.Errorf("%d features; the weights are %v and %v", len(m.Features), sum(m, 1), sum(m, 2))
	}
	if again := options.Train(rows(0)); !reflect.DeepEqual(again, m) {
		t.Error("the same rows gave another model")
	}
}

func TestAModelCorrectsTheStart(t *testing.T) {
	if even, hopeful := options.Train(rows(0)), options.Train(rows(3)); sum(hopeful, 1) > sum(even, 1)-1 || sum(hopeful, 2) > sum(even, 2)-1 {
		t.Errorf("from even odds %v and %v; from high ones %v and %v", sum(even, 1), sum(even, 2), sum(hopeful, 1), sum(hopeful, 2))
	}
}

func TestAQueueAndAnIndexAddUpTheWeights(t *testing.T) {
	var q Queue
	testenv.Check(t, func(t *rapid.T) {
		feature, m := rapid.Uint32Range(0, 300), Model{}
		weights := rapid.MapOf(feature, rapid.IntRange(1, 99)).Draw(t, "weights")
		for f, w := range weights {
			m.Features, m.Weights = append(m.Features, f), append(m.Weights, float32(w))
		}
		x, lists := m.Index(), rapid.SliceOf(rapid.SliceOfN(feature, 0, 200)).Draw(t, "lists")
		q.Reset(&x)
		want := make([]float32, len(lists))
		for i, list := range lists {
			q.Add(list[:len(list)/2], list[len(list)/2:])
			for _, f := range list {
				want[i] += float32(weights[f])
			}
			if got := x.Sum(list); got != want[i] {
				t.Fatalf("list %d sums to %v, want %v", i, got, want[i])
			}
		}
		if got := q.Sums(); !slices.Equal(got, want) {
			t.Fatalf("the queue gives %v, want %v", got, want)
		}
	})
}
