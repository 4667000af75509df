package kbsource

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/factmill/factmill/internal/stream/input"
)

// role is the meaning of a column.
type role int

const (
	subjectRole role = iota
	propertyRole
	objectRole
	idRole
	labelRole
	aliasesRole
	titleRole
	typeRole
	subjectLabelRole // these come with exported facts
	propertyLabelRole
	objectLabelRole
	approximateRole
	objectTypeRole
	unitRole
	startRole
	endRole
	timeRole
	endedRole
	roleCount
)

func (r role) isOfFact() bool { return r == subjectRole || r == propertyRole || r == objectRole }

var roleNames = [roleCount]string{
	"subject", "property", "object", "id", "label", "aliases", "title", "type", "subject_label", "property_label", "object_label", "approximate",
	"object_type", "unit", "start", "end", "time", "ended",
}

// labelRoles give the labels of a fact's three parts.
var labelRoles = [idRole]role{subjectRole: subjectLabelRole, propertyRole: propertyLabelRole, objectRole: objectLabelRole}

// otherNames are headers that mean a role too.
var otherNames = [roleCount]string{propertyRole: "predicate", aliasesRole: "alias"}

// Columns gives roles another header, or a position from 1 in a table that has no header.
type Columns [roleCount]string

// ParseColumns checks a map from roles, such as "subject", to headers or positions.
func ParseColumns(mapping map[string]string) (Columns, error) {
	var columns Columns
	known := roleNames[:subjectLabelRole]
	for _, name := range slices.Sorted(maps.Keys(mapping)) {
		r, header := slices.Index(known, foldHeader(name)), clean(mapping[name])
		if r < 0 || foldHeader(header) == "" {
			return columns, fmt.Errorf("columns: cannot use %s=%s; write ROLE=HEADER, where ROLE is one of %s",
				name, mapping[name], strings.Join(known, ", "))
		}
		columns[r] = header
	}
	return columns, nil
}

func foldHeader(cell string) string { return strings.ToLower(clean(strings.TrimLeft(cell, "#? "))) }

// layout is how to read a table's rows.
type layout struct {
	input.Dialect
	column [roleCount]int // -1 for a role that the table lacks
	header []string       // nil if there is none
	terms  bool           // cells are written as in N-Triples, as in the TSV that SPARQL gives
	only   string         // the property of a table that has two columns
	width  int
	skip   int // bytes before the first row
	line   int // of the first row
}

func (l *layout) has(roles ...role) bool {
	return !slices.ContainsFunc(roles, func(r role) bool { return l.column[r] < 0 })
}

func (l *layout) holdsFacts() bool {
	return l.has(subjectRole, objectRole) && (l.has(propertyRole) || l.width == 2 && l.only != "")
}
func (l *layout) usable() bool { return l.holdsFacts() || l.has(idRole, labelRole) }

const (
	separators     = "\t,;|"
	maxHeaderLines = 100
)

// findLayout looks for the header among the first lines of head, under each separator.
// A table of two columns takes its property from columns, or else has that of its own name.
func findLayout(head, name string, columns Columns) (*layout, error) {
	only := cmp.Or(columns[propertyRole], name)
	for r := range columns {
		columns[r] = foldHeader(columns[r])
	}
	newline := byte('\n')
	if !strings.Contains(head, "\n") && strings.Contains(head, "\r") {
		newline = '\r'
	}
	rest := head
	for line := 1; line <= maxHeaderLines && rest != ""; line++ {
		var text string
		text, rest = input.CutByte(rest, newline)
		for _, separator := range []byte(separators) {
			d := input.Dialect{Separator: separator, Newline: newline, Quoting: separator != '\t' || strings.HasPrefix(text, `"`)}
			cells, _, err := d.Split(nil, text)
			if l := matchHeader(d, cells, columns, only); err == nil && l.usable() {
				l.skip, l.line, l.terms = len(head)-len(rest), line+1, !d.Quoting && strings.HasPrefix(text, "?")
				return l, l.checkRepeats(line)
			}
		}
	}
	first, _ := input.CutByte(strings.TrimLeft(head, " \r\n"), newline)
	if l := matchPositions(first, newline, columns, only); l.usable() {
		return l, nil
	}
	return nil, fmt.Errorf("no header found in a table that starts %q. Facts need the columns subject, property and object; "+
		"names need id and label. Add the header, or map yours with --columns subject=HEADER,property=HEADER,object=HEADER "+
		"(numbers from 1 if there is no header; for a table of two columns, property=NAME names its property)", clip(clean(first)))
}

func matchHeader(d input.Dialect, cells []string, columns Columns, only string) *layout {
	l := &layout{Dialect: d, header: cells, width: len(cells), only: only}
	for i, cell := range cells {
		cells[i] = foldHeader(cell)
	}
	for r := range roleCount {
		l.column[r] = -1
		names := []string{columns[r], roleNames[r], otherNames[r]}
		labelled := role(slices.Index(labelRoles[:], r))
		if labelled >= 0 && l.has(labelled) { // Wikidata's query service puts itemLabel beside item.
			names = append(names, cells[l.column[labelled]]+"label")
		}
		for i, name := range names {
			at := slices.Index(cells, name)
			// A header that the user gave to a role loses its usual meaning, unless the other kind of table is meant.
			taken := i > 0 && slices.Contains(columns[:idRole], name) && r.isOfFact()
			if name != "" && at >= 0 && !taken {
				l.column[r] = at
				break
			}
		}
	}
	return l
}

func (l *layout) checkRepeats(line int) error {
	used := l.column[idRole:subjectLabelRole]
	if l.holdsFacts() {
		used = l.column[:idRole]
	}
	for _, at := range used {
		if at >= 0 && slices.Contains(l.header[at+1:], l.header[at]) {
			return &input.LineError{Line: line, Err: fmt.Errorf("two columns are called %q; rename one", l.header[at])}
		}
	}
	return nil
}

// matchPositions lays out a table with no header, under the first separator that gives its first row enough cells.
func matchPositions(first string, newline byte, columns Columns, only string) *layout {
	l := &layout{line: 1, only: only}
	for _, separator := range []byte(separators) {
		l.Dialect = input.Dialect{Separator: separator, Newline: newline, Quoting: separator != '\t'}
		cells, _, _ := l.Split(nil, first) // a faulty row is reported when it is read
		l.width = len(cells)
		for r := range roleCount {
			l.column[r] = -1
			if position, err := strconv.Atoi(columns[r]); err == nil && position >= 1 && position <= len(cells) {
				l.column[r] = position - 1
			}
		}
		if l.usable() {
			break
		}
	}
	return l
}
