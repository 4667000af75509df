package output

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/lang/date"
)

var negative = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// Inert puts an apostrophe before a cell that a spreadsheet would run as a formula, even once it has
// trimmed or unquoted it. A negative number, or a date before the common era, runs nothing.
func Inert(cell string) string {
	bare := strings.TrimLeftFunc(cell, func(r rune) bool { return r == '"' || unicode.IsSpace(r) || unicode.IsControl(r) })
	if bare == "" || !strings.Contains("=+-@", bare[:1]) {
		return cell
	}
	if d, ok := date.ISO(cell); ok && d.String() == cell || negative.MatchString(cell) {
		return cell
	}
	return "'" + cell
}

// OneLine makes users' text safe in a row or on a terminal. Tabs, line breaks, other control characters and
// the codes that reorder what follows them become spaces.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || '\u2028' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069' {
			return ' '
		}
		return r
	}, text)
}
