package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
)

var errRowTooLong = fmt.Errorf("the row is over the limit of %d MiB; is a quote left open?", maxRecordBytes>>20)

// splitCSV reads a table of comma-, tab- or semicolon-separated cells. Rows are numbered, so it runs here, not on the workers.
func splitCSV(s *stream) error {
	head, _ := s.Peek(headBytes) // Its error was seen when the format was chosen.
	dialect, found := s.findDialect(string(head))
	if !found {
		return s.refuse(s.noTextColumn())
	}
	blocks := input.Splitter{Size: blockBytes, Limit: maxRecordBytes, TooLong: errRowTooLong, Newline: dialect.Newline}
	blocks.Cut = func(data []byte, _ bool) (int, error) { return dialect.WholeRows(string(data)), nil }
	t := table{stream: s}
	for b, err := range blocks.Blocks(s) {
		if err == nil {
			err = t.addRows(dialect, string(b.Data), b.Line)
			b.Release()
		}
		_, isFault := errors.AsType[*input.LineError](err)
		if isFault || errors.Is(err, errNoTextColumn) {
			return s.refuse(err)
		}
		if err != nil {
			return err
		}
	}
	return t.finish()
}

// findDialect takes the separator that gives the header, which has the column of text, the most cells.
func (s *stream) findDialect(head string) (best input.Dialect, found bool) {
	newline := "\n"
	first, _, _ := strings.Cut(head, "\n")
	if strings.Contains(strings.TrimRight(first, "\r"), "\r") {
		newline = "\r"
	}
	for line := range strings.SplitSeq(head, newline) {
		most := 0
		for _, separator := range []byte(",\t;|") {
			d := input.Dialect{Separator: separator, Newline: newline[0], Quoting: separator != '\t' || strings.HasPrefix(line, `"`)}
			cells, _, err := d.Split(nil, line)
			if err == nil && len(cells) > most && slices.ContainsFunc(cells, s.isTextHeader) {
				best, most = d, len(cells)
			}
		}
		if most > 0 {
			return best, true
		}
	}
	return best, false
}

func (t *table) addRows(dialect input.Dialect, text string, line int) error {
	for text != "" {
		cells, rest, err := dialect.Split(nil, text)
		row := text[:len(text)-len(rest)]
		switch {
		case err != nil:
		case !utf8.ValidString(row):
			err = input.ErrNotUTF8
		case t.header != nil && len(cells) > len(t.header) && !isBlankRow(cells[len(t.header):]):
			err = fmt.Errorf("the row has more cells than the header; put quotes round a cell that holds %q", dialect.Separator)
		}
		if err != nil {
			return &input.LineError{Line: line, Err: err}
		}
		if err := t.addRow(cells); err != nil {
			return err
		}
		text, line = rest, line+strings.Count(row, string(rune(dialect.Newline)))
	}
	return nil
}
