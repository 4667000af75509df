package classify

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestVocabularyAgreesWithAMap(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		v, want := NewVocabulary(nil), map[uint32]int32{}
		for _, f := range rapid.SliceOf(rapid.Uint32()).Draw(t, "features") {
			if _, ok := want[f]; !ok {
				if v.Row(f) != -1 {
					t.Fatalf("%d has a row before it is added", f)
				}
				want[f] = int32(len(want))
			}
			if v.Add(f) != want[f] {
				t.Fatalf("%d is not added at row %d", f, want[f])
			}
		}
		reloaded := NewVocabulary(v.Features())
		for f, row := range want {
			if reloaded.Row(f) != row {
				t.Fatalf("%d moved from row %d", f, row)
			}
		}
	})
}
