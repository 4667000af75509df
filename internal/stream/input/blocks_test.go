package input

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestBlocksAreWholeLinesInOrder(t *testing.T) {
	tooLong := errors.New("too long")
	testenv.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("aaab\n"))).Draw(t, "text")
		s := Splitter{Size: rapid.IntRange(1, 20).Draw(t, "size"), Limit: rapid.IntRange(1, 20).Draw(t, "limit"), TooLong: tooLong}
		read := ""
		for b, err := range s.Blocks(strings.NewReader(text)) {
			line := strings.Count(read, "\n") + 1
			if err != nil {
				if next, _, _ := strings.Cut(text[len(read):], "\n"); len(next) <= s.Limit || *err.(*LineError) != (LineError{line, tooLong}) {
					t.Fatalf("%v, at %q", err, next)
				}
				return
			}
			if b.Line != line || read != "" && !strings.HasSuffix(read, "\n") {
				t.Fatalf("a block starts at line %d, after %q", b.Line, read)
			}
			read += string(b.Data)
			b.Release()
		}
		if read != text {
			t.Fatalf("read %q", read)
		}
	})
}
