package corpus

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
)

func splitText(s *stream) error { return s.whole(decodeText) }

func decodeText(d *decoder, data []byte) error {
	if err := checkUTF8(data); err != nil {
		return err
	}
	if doc := (Document{Text: unwrap(string(data))}); !doc.isBlank() {
		d.add(doc, nil)
	}
	return nil
}

// withUnixLineEnds is for markup, whose offsets need not be kept.
func withUnixLineEnds(markup string) string {
	return strings.ReplaceAll(strings.ReplaceAll(markup, "\r\n", "\n"), "\r", "\n")
}

// checkUTF8 names the first line that is not UTF-8.
func checkUTF8(data []byte) error {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			return fmt.Errorf("line %d: %w", number, input.ErrNotUTF8)
		}
	}
	return nil
}
