package codepoint

import (
	"testing"

	"pgregory.net/rapid"
)

func TestOffsetsAreThoseOfRangingOverTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "start") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "end")
		x, points := NewIndex(text), 0
		for at := range text + "." {
			if x.Bytes(points) != at || x.Points(at) != points {
				t.Fatalf("byte %d is code point %d, but got %d and %d", at, points, x.Bytes(points), x.Points(at))
			}
			points++
		}
		if x.Len() != points-1 {
			t.Fatalf("the length is %d, want %d", x.Len(), points-1)
		}
	})
}
