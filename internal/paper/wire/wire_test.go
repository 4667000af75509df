package wire

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestRoundTripAndDamage(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		ints, floats := rapid.SliceOf(rapid.Int32()).Draw(t, "ints"), rapid.SliceOf(rapid.Float32()).Draw(t, "floats")
		data := Append([]byte("before"), "test 1", &ints, &floats)
		data = data[len("before"):]
		var gotInts []int32
		var gotFloats []float32
		if err := Read(data, "test 1", &gotInts, &gotFloats); err != nil || !slices.Equal(gotInts, ints) || !slices.Equal(gotFloats, floats) {
			t.Fatalf("got %v, %v, %v", gotInts, gotFloats, err)
		}
		if Read(data, "test 2") == nil || Read(data, "test 1", &gotInts, &gotFloats, &gotInts) == nil {
			t.Fatal("another version, or a missing array, was accepted")
		}
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		if data[at]++; Read(data, "test 1") == nil || Read(data[:at], "test 1") == nil {
			t.Fatalf("damage at byte %d was accepted", at)
		}
	})
}
