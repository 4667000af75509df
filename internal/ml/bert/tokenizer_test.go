package bert

import (
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/ml/bert/berttest"
)

func mustLoad(t testing.TB, dir string) *Model {
	t.Helper()
	m, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func (v *vocabulary) spell(pieces []int32) string {
	var names []string
	for _, piece := range pieces {
		names = append(names, string(v.letters[v.starts[piece]:v.starts[piece+1]]))
	}
	return strings.Join(names, " ")
}

func TestTokenizerCutsAsWordPieceDoes(t *testing.T) {
	tokenizer := mustLoad(t, berttest.Folder(t, "cafe", "play", "player", "##ing", "中", "ᄒ", "##ᅡ", "##ᆫ")).Tokenizer
	for text, want := range map[string]string{
		"":                       "",
		"Players playing":        "player ##s play ##ing",
		"CAFÉ,cafe\u0301":        "cafe , cafe",
		"pl\u00aday\x00\xff":     "play",
		"a\u00a0b\tc$d":          "a b c $ d",
		"a中文b":                   "a 中 [UNK] b",
		"한":                      "ᄒ ##ᅡ ##ᆫ",
		"playß play":             "[UNK] play",
		"##ing":                  "# # i ##n ##g",
		strings.Repeat("a", 100): "a" + strings.Repeat(" ##a", 99),
		strings.Repeat("a", 101): "[UNK]",
	} {
		got := tokenizer.Append([]int32{tokenizer.Open}, text)
		if tokenizer.spell(got[1:]) != want || got[0] != tokenizer.Open {
			t.Errorf("%q: got %q, want %q", text, tokenizer.spell(got), want)
		}
		room := slices.Clone(got)
		if testing.AllocsPerRun(3, func() { tokenizer.Append(room[:0:cap(room)], text) }) > 0 && !strings.Contains(want, "[UNK]") {
			t.Errorf("%q: allocated", text)
		}
	}
}
