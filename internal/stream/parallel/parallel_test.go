package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestMapKeepsOrder(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		in := rapid.SliceOf(rapid.Int()).Draw(t, "in")
		batches := Batches(Values(in), rapid.IntRange(1, 5).Draw(t, "limit"), func(int) int { return 1 })
		same := func() func([]int) ([]int, error) { return func(b []int) ([]int, error) { return b, nil } }
		got, err := Collect(Map(context.Background(), rapid.IntRange(1, 6).Draw(t, "threads"), batches, same))
		if err != nil || !slices.Equal(slices.Concat(got...), in) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestMapStopsWhileTheInputBlocks(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	blocked := func(func(int, error) bool) { cancel(); <-t.Context().Done() }
	_, err := Collect(Map(ctx, 2, blocked, func() func(int) (int, error) { return nil }))
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("error is %v", err)
	}
}

func TestForVisitsEachIndexOnce(t *testing.T) {
	visits := make([]int, 100)
	For(3, len(visits), func(_, i int) { visits[i]++ })
	if slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Fatal(visits)
	}
}
