package multilabel

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/testenv"
)

func near(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }

func TestErrorsAgreeWithTargets(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		probabilities := rapid.SliceOfN(rapid.Float32Range(0, 1), 1, 100).Draw(t, "probabilities")
		labels := rapid.SliceOfDistinct(rapid.Int32Range(0, int32(len(probabilities)-1)), rapid.ID)
		e := &classify.Example{Labels: labels.Draw(t, "labels"), Known: labels.Draw(t, "known"), Doubt: rapid.Float32Range(0, 1).Draw(t, "doubt")}
		got := slices.Clone(probabilities)
		Errors(e, got)
		for label, p := range probabilities {
			if target, weight := Target(e, int32(label)); !near(got[label], weight*(p-target)) {
				t.Fatalf("label %d: got %v, want %v", label, got[label], weight*(p-target))
			}
		}
	})
}

func TestOutputFollowsItsLayer(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		values := func(n int) []float32 { return rapid.SliceOfN(rapid.Float32Range(-1, 1), n, n).Draw(t, "values") }
		units, width := rapid.IntRange(1, 20).Draw(t, "units"), rapid.IntRange(1, 20).Draw(t, "width")
		layer, x, want := simd.View(values(units*width), units, width), values(width), make([]float32, units)
		o := NewOutput(layer)
		copy(layer.Row(units/2), values(width))
		o.CopyRow(units/2, layer.Row(units/2))
		if simd.MatVec(want, layer, x); !slices.EqualFunc(o.Logits(x), want, near) {
			t.Fatalf("got %v, want %v", o.Logits(x), want)
		}
	})
}
