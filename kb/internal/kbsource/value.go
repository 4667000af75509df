package kbsource

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func (l *layout) raw(cells []string, r role) string {
	if at := l.column[r]; at >= 0 && at < len(cells) {
		return cells[at]
	}
	return ""
}

// cell returns the text in a column, without what the program that saved it has added.
func (l *layout) cell(cells []string, r role) string {
	cell := l.raw(cells, r)
	if l.terms {
		var t term
		if rest, err := t.parse(clean(cell)); err == nil && rest == "" {
			cell = t.text
		}
	}
	cell = cleanCell(cell)
	switch cell {
	case `\N`, "<NA>", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!": // no value, in databases, pandas and Excel
		return ""
	}
	return cell
}

// cleanCell also evens out what looks the same, since a cell may be an id: no-break spaces, and
// accents written as separate marks. It drops the apostrophe that keeps a spreadsheet from running
// a cell, or rewriting a date.
func cleanCell(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.IndexByte("=+-@", cell[1]) >= 0 || len(cell) >= len("'1967-01") && cell[0] == '\'' && isDate(cell[1:]) {
		cell = cell[1:]
	}
	for i := range len(cell) {
		if cell[i] >= utf8.RuneSelf {
			return clean(norm.NFC.String(strings.ReplaceAll(cell, "\u00A0", " ")))
		}
	}
	return clean(cell)
}

// id is cell for an id. Wikidata's IRIs are shortened, as they are in N-Triples.
func (l *layout) id(cells []string, r role) string { return shortID(l.cell(cells, r)) }

// StoredForm returns an id or a title as it is stored if it came from a table.
func StoredForm(text string) string { return shortID(cleanCell(text)) }

func shortID(id string) string {
	if !strings.HasPrefix(id, "http") {
		return id
	}
	for _, prefix := range [...]string{wikidataEntity, wikidataDirect, wikidataPage, wikidataPage + "Property:"} {
		if short := WikidataID(id, prefix); short != "" {
			return short
		}
	}
	return id
}

// isPlaceholder finds the words that programs write for no value, which can also be names: NA is Namibia.
func isPlaceholder(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "None":
		return true
	}
	return false
}

// withoutFraction undoes what pandas does to a column of years that once had a gap: 1967.0.
func withoutFraction(cell string) string {
	if whole, ok := strings.CutSuffix(cell, ".0"); ok && len(whole) >= 3 {
		if _, isYear := parseYear(whole); isYear {
			return whole
		}
	}
	return cell
}

// splitAliases reads names split by |, or a list as Python or JSON writes it.
func splitAliases(cell string) iter.Seq[string] {
	if strings.HasPrefix(cell, "[") {
		if names, ok := parseList(cell); ok {
			return slices.Values(names)
		}
	}
	return strings.SplitSeq(cell, "|")
}

// parseList reads ['a', "b"], whose escapes are those of N-Triples.
func parseList(text string) (names []string, ok bool) {
	for text = text[1:]; ; {
		text = strings.TrimLeft(text, ", ")
		if text == "" || text[0] != '"' && text[0] != '\'' {
			return names, text == "]"
		}
		name, rest, err := cutString(text)
		if err != nil {
			return nil, false
		}
		names, text = append(names, name), rest
	}
}
