package bag

import (
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
)

func TestNGramsRunAcrossSupports(t *testing.T) {
	e := classify.Example{Subject: []uint32{1}, Supports: []classify.Support{{Features: []uint32{2}}}, Object: []uint32{3}}
	j := classify.Join
	want := []uint32{9, 1, 2, 3, endOfLine, j(1, 2), j(j(1, 2), 3), j(2, 3), j(j(2, 3), endOfLine), j(3, endOfLine)}
	if got := Append([]uint32{9}, &e, 3); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheRarestFeaturesLoseTheirRows(t *testing.T) {
	s, err := NewSet(t.Context(), []classify.Example{{Subject: []uint32{5, 7}}, {Subject: []uint32{6, 7}}}, 1, 1, 3)
	if err != nil || !slices.Equal(s.Features, []uint32{7, endOfLine}) || !slices.Equal(s.Rows[1], []int32{0, 1}) || s.Sizes[1] != 3 {
		t.Errorf("got %+v, %v", s, err)
	}
}
