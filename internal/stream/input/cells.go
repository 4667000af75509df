package input

import (
	"errors"
	"strings"
)

// A Dialect is how a table separates and quotes its cells.
//
// encoding/csv does not serve: it either rejects the inch mark in `12" single` or lets an unclosed
// quote swallow the rest of the file, and it cannot say where a chunk may be cut.
type Dialect struct {
	Separator byte
	Newline   byte
	Quoting   bool // a cell that starts with a quote mark runs to its closing one
}

// ErrOpenQuote is the fault of a row whose quoted cell has no end.
var ErrOpenQuote = errors.New(`a cell opens a quote (") that is not closed before the next separator; close it, or write the mark twice inside a quoted cell`)

// Split appends the cells of text's first row to cells, and returns the text after that row.
func (d Dialect) Split(cells []string, text string) (_ []string, rest string, err error) {
	line, rest := CutByte(text, d.Newline)
	if strings.IndexByte(line, '"') >= 0 {
		return d.splitQuoted(cells, text)
	}
	for {
		end := strings.IndexByte(line, d.Separator)
		if end < 0 {
			return append(cells, strings.TrimSuffix(line, "\r")), rest, nil
		}
		cells, line = append(cells, line[:end]), line[end+1:]
	}
}

// CutByte returns the text on each side of the first such byte, or all of it as before.
func CutByte(text string, at byte) (before, after string) {
	if i := strings.IndexByte(text, at); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, ""
}

// splitQuoted is Split for a row with quote marks. After an error, rest is where reading stopped.
func (d Dialect) splitQuoted(cells []string, text string) (_ []string, rest string, err error) {
	for {
		var quoted string
		opened := strings.TrimLeft(text, " ")
		isQuoted := strings.HasPrefix(opened, `"`) && (d.Quoting || d.isWrapped(text))
		if isQuoted {
			var closed bool
			quoted, text, closed = cutQuoted(opened)
			if !closed {
				return cells, "", ErrOpenQuote
			}
		}
		end := 0
		for end < len(text) && text[end] != d.Separator && text[end] != d.Newline {
			end++
		}
		switch {
		case !isQuoted:
			cells = append(cells, strings.TrimSuffix(text[:end], "\r"))
		case strings.TrimSpace(text[:end]) == "":
			cells = append(cells, quoted)
		case strings.IndexByte(quoted, d.Newline) >= 0 || strings.IndexByte(quoted, d.Separator) >= 0:
			return cells, text, ErrOpenQuote
		default: // typed by hand, as in: "Trowel" Osk
			cells = append(cells, opened[:len(opened)-len(text)+end])
		}
		if end == len(text) || text[end] == d.Newline {
			return cells, text[min(end+1, len(text)):], nil
		}
		text = text[end+1:]
	}
}

// cutQuoted reads the quoted cell that text starts with.
func cutQuoted(text string) (cell, rest string, closed bool) {
	for at := 1; ; at++ {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return "", "", false
		}
		at += next + 1
		if at == len(text) || text[at] != '"' {
			return strings.ReplaceAll(text[1:at-1], `""`, `"`), text[at:], true
		}
	}
}

// isWrapped reports whether the TSV cell that text starts with was put in quotes by a spreadsheet, as one
// with a quote mark, a comma or a line break is. "Heroes" was not, and stays as it is.
func (d Dialect) isWrapped(text string) bool {
	if !strings.HasPrefix(text, `"`) {
		return false
	}
	inner, rest, closed := cutQuoted(text)
	return closed && strings.IndexByte(inner, d.Separator) < 0 && strings.ContainsAny(inner, "\",\r\n") &&
		(rest == "" || rest[0] == d.Separator || rest[0] == '\r' || rest[0] == '\n')
}

// WholeRows returns the length of the whole rows that text starts with.
func (d Dialect) WholeRows(text string) int {
	text = text[:strings.LastIndexByte(text, d.Newline)+1]
	if strings.IndexByte(text, '"') < 0 {
		return len(text)
	}
	// In TSV, only the next separator shows that a quote mark wraps nothing.
	unsure := 0
	if last := strings.LastIndexByte(text, d.Separator); !d.Quoting && last >= 0 {
		unsure = len(text) - last
	}
	var cells []string
	for rest := text; rest != ""; {
		var after string
		var err error
		if cells, after, err = d.Split(cells[:0], rest); err != nil && after == "" || len(after) < unsure {
			return len(text) - len(rest) // the quote may close in the next chunk
		} else if err != nil {
			break // for the decoder to report
		}
		rest = after
	}
	return len(text)
}
