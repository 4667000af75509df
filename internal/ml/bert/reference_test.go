package bert

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/testenv"
)

// TestAgainstTransformers reads what testdata/reference.py wrote.
func TestAgainstTransformers(t *testing.T) {
	var references []struct {
		Model         string
		Texts         map[string][]int32
		Pair          []string
		Pieces, Kinds []int32
		Stride        int
		Values        []float32
	}
	if err := readJSON("testdata", "reference.json", &references); err != nil {
		t.Fatal(err)
	}
	for _, want := range references {
		t.Run(want.Model, func(t *testing.T) {
			dir := testenv.Encoder(t, want.Model)
			m := mustLoad(t, dir)
			for _, tokenizer := range []*Tokenizer{m.Tokenizer, fromVocabText(t, dir)} {
				for text, pieces := range want.Texts {
					if got := tokenizer.Append(nil, text); !slices.Equal(got, pieces) {
						t.Errorf("%q: got %s, want %s", text, tokenizer.spell(got), tokenizer.spell(pieces))
					}
				}
			}
			pieces := []int32{m.Tokenizer.Open}
			for _, text := range want.Pair {
				pieces = append(m.Tokenizer.Append(pieces, text), m.Tokenizer.Close)
			}
			if !slices.Equal(pieces, want.Pieces) {
				t.Fatalf("got the pieces %v, want %v", pieces, want.Pieces)
			}
			floats := naiveEncode(m, pieces, want.Kinds)
			bytes := m.Quantize().NewReader().Encode(Input{Pieces: pieces, Kinds: want.Kinds, Ends: []int{len(pieces)}})
			for i, value := range want.Values {
				if got := floats.Data[i*want.Stride]; !(math.Abs(float64(got-value)) < 5e-4) {
					t.Fatalf("value %d in floats is %v, want %v", i*want.Stride, got, value)
				}
			}
			mean, least := likeness(bytes, floats)
			t.Logf("likeness in bytes: mean %.4f, least %.4f", mean, least)
			if !(mean > 0.997 && least > 0.98) {
				t.Error("the bytes are too far from the floats")
			}
		})
	}
}

// fromVocabText loads a folder's tokenizer as if it had no tokenizer.json.
func fromVocabText(t *testing.T, dir string) *Tokenizer {
	t.Helper()
	old := t.TempDir()
	for _, name := range []string{"vocab.txt", "tokenizer_config.json"} {
		write(t, old, name, read(t, dir, name))
	}
	tokenizer, err := loadTokenizer(old)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
