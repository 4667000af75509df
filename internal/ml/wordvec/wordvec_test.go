package wordvec

import (
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/testenv"
)

func TestRead(t *testing.T) {
	read := func(text string) (*Vectors, error) { return Read(testenv.File(t, "vectors", text), 2) }
	v, err := read("\ufeff3 2\r\nCity 0 -2 \r\n\r\nat home\t1 1e1\r\ntown 3 4\r\n")
	if err != nil || !slices.Equal(v.Words, []string{"City", "at home"}) || !slices.Equal(v.Values.Row(1), []float32{1, 10}) {
		t.Errorf("got %v, %v", v, err)
	}
	for text, want := range map[string]string{"city 1 2\ntown 1\n": "vectors:2: expected a word and 2 numbers", "city 1 NaN\n": "vectors:1:", "\n": "holds no word vectors"} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
