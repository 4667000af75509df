package boost

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestTreesFindTheTrueProbability(t *testing.T) {
	truth := func(f []float32) float32 {
		if f[1] > 0.5 && f[2] > 0 {
			return 0.9
		}
		return 0.2
	}
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]Row, 10000)
	for i := range rows {
		f := []float32{0, float32(random.IntN(10)) / 9, float32(random.IntN(2)), random.Float32()}
		rows[i] = Row{f, random.Float32() < truth(f), 1}
	}
	trees, err := Train(t.Context(), rows, 60, 1)
	again, _ := Train(t.Context(), rows, 60, 3)
	if err != nil || !slices.Equal(trees, again) {
		t.Fatalf("one thread and three give different trees (%v)", err)
	}
	var gap float64
	for _, r := range rows {
		gap += math.Abs(float64(Sigmoid(trees.Score(r.Features))-truth(r.Features))) / float64(len(rows))
	}
	if gap > 0.05 {
		t.Errorf("the mean error of the probability is %.3f", gap)
	}
}

func TestABatchScoresAsEachRowAlone(outer *testing.T) {
	testenv.Check(outer, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Row {
			return Row{rapid.SliceOfN(rapid.Float32Range(-3, 3), 4, 4).Draw(t, "features"), rapid.Bool().Draw(t, "right"), 9}
		}), 0, 50).Draw(t, "rows")
		trees, err := Train(outer.Context(), rows, 5, 1)
		if err != nil {
			t.Fatal(err)
		}
		var batch Batch
		var want []float32
		batch.Reset(len(rows), 4)
		for _, r := range rows {
			batch.Add(r.Features)
			want = append(want, trees.Score(r.Features))
		}
		if got := batch.Scores(trees); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
