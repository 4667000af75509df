package kbsource

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/stream/input"
)

const (
	rowChunk = 64 << 10
	rowLimit = 16 << 20
)

func readTable(ctx context.Context, in *bufio.Reader, head, name string, opts Options, emit Emit) error {
	l, err := findLayout(head, name, opts.Columns)
	if err != nil {
		return err
	}
	if _, err := in.Discard(l.skip); err != nil {
		return err
	}
	rows := lineSplitter(rowChunk, rowLimit, "; is a quote left open?")
	rows.Newline, rows.FirstLine = l.Newline, l.line
	rows.Cut = func(data []byte, _ bool) (int, error) { return l.WholeRows(asString(data)), nil }
	dates := dateOrder{emit: emit}
	if err := decode(ctx, rows.Blocks(in), opts, func() func(*chunk) error { return l.decode }, dates.use); err != nil {
		return err
	}
	return dates.finish()
}

func (l *layout) decode(c *chunk) error {
	text := c.text()
	valid, facts := utf8.ValidString(text), l.holdsFacts()
	cells := make([]string, 0, l.width)
	for line := c.Line; text != ""; {
		var rest string
		var err error
		cells, rest, err = l.Split(cells[:0], text)
		row := text[:len(text)-len(rest)]
		switch {
		case err != nil:
		case !valid && !utf8.ValidString(row):
			err = input.ErrNotUTF8
		case len(cells) > l.width && !isBlank(cells[l.width:]):
			err = fmt.Errorf("the row has %d cells but the table has %d columns; put quotes round a cell that holds %q",
				len(cells), l.width, l.Separator)
		case l.isHeader(cells), isRule(row): // tables joined with cat repeat the header
		case facts:
			err = l.addFact(c, cells, line)
		default:
			err = l.addNames(c, cells)
		}
		// Empty rows and comments are known by failing, which keeps the test off the usual path.
		if err != nil && (errors.Is(err, input.ErrOpenQuote) || !isBlank(cells) && !isComment(cells)) {
			return &input.LineError{Line: line, Err: err}
		}
		text, line = rest, line+1+strings.Count(row[:len(row)-1], string(rune(l.Newline)))
	}
	return nil
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return clean(cell) != "" })
}

// isComment also passes the fence round a table that was copied from Markdown.
func isComment(cells []string) bool {
	return (strings.HasPrefix(cells[0], "#") || strings.HasPrefix(cells[0], "```")) && isBlank(cells[1:])
}

// isRule finds the line under the header of a table that Markdown or a database's shell drew.
func isRule(row string) bool {
	return (row[0] == '|' || row[0] == '-' || row[0] == ':') && strings.Contains(row, "--") && strings.Trim(row, "-|+: \t\r\n") == ""
}

func (l *layout) isHeader(cells []string) bool {
	return slices.EqualFunc(cells, l.header, func(cell, name string) bool {
		return strings.EqualFold(strings.TrimSpace(strings.TrimPrefix(cell, "\uFEFF")), name)
	})
}

func emptyCell(r role) error {
	return fmt.Errorf("the row has no %s; fill it in or remove the row", roleNames[r])
}

func (l *layout) addFact(c *chunk, cells []string, line int) error {
	var ids [idRole]string
	for r := range idRole {
		id, label := l.id(cells, r), l.cell(cells, labelRoles[r])
		ids[r] = cmp.Or(id, label)
		if r == propertyRole && !l.has(r) {
			ids[r] = l.only
		}
		if ids[r] == "" {
			return emptyCell(r)
		}
		if label != "" && label != ids[r] && (r != objectRole || !isDate(id)) {
			c.addName(id, 0, FallbackLabel, label)
		}
	}
	r := Record{Kind: Fact, Marks: Held | OwnName, Subject: ids[subjectRole], Property: ids[propertyRole], Object: withoutFraction(ids[objectRole])}
	a, isAmount := l.amount(cells)
	if isAmount {
		r.Object = ""
		c.addDetailed(r, Detail{l.period(cells), a})
		return nil
	}
	d, order, err := date.ParseIn(r.Object, date.Unknown)
	_, isNumber := parseYear(r.Object)
	switch {
	case strings.EqualFold(l.cell(cells, approximateRole), "true"):
		c.flaws.note(approximate, r.Subject, r.Property, r.Object)
		r = Record{Kind: Mention, Marks: r.Marks, Subject: r.Subject}
	case err == nil && d.Day != 0 && strings.Contains(l.raw(cells, subjectRole), wikidataEntity):
		r.Kind, r.Date = DatedFact, truthyDate(d, strings.HasSuffix(r.Object, "Z"))
	case isNumber || err == nil && d.Day == 0:
		r.Kind = DoubtfulFact
	case err == nil:
		r.Kind, r.Date = DatedFact, d
		c.dates.prove(order)
	case errors.Is(err, date.ErrAmbiguous):
		c.dates.hold(r, &input.LineError{Line: line, Err: err})
		return nil
	case !errors.Is(err, date.ErrNotDate):
		return err
	case isDayNumber(r.Object) && SoundsDated(r.Property):
		return fmt.Errorf("the date %s is written as one number; format the column as dates, or write YYYY-MM-DD", r.Object)
	case isSkolem(r.Object):
		r = Record{Kind: Mention, Marks: r.Marks, Subject: r.Subject}
	case isPlaceholder(r.Object):
		c.flaws.note(placeholder, r.Subject, r.Property, r.Object)
	}
	c.add(r)
	if r.Kind == Fact && max(l.column[startRole], l.column[endRole], l.column[timeRole], l.column[endedRole]) >= 0 {
		c.addDetailed(r, Detail{Period: l.period(cells)})
	}
	return nil
}

func isDate(text string) bool {
	_, err := date.Parse(text)
	return !errors.Is(err, date.ErrNotDate)
}

func isDayNumber(text string) bool {
	return (len(text) == 5 || len(text) == 8) && strings.TrimLeft(text, "0123456789") == ""
}

// datedWords mark a property under which a bare number is surely a date, and not an id.
var datedWords = [...]string{" date ", " birthdate ", " dob ", " born on ", " died on ", " founded on ", " married on ", " released on "}

// SoundsDated reports whether a property's id says that its values are dates.
func SoundsDated(property string) bool {
	if len(property) < 3 || !strings.ContainsAny(property, "dDnN") { // spares tables of numeric ids the work
		return false
	}
	words := " " + strings.ReplaceAll(strings.ToLower(property), "_", " ") + " "
	return slices.ContainsFunc(datedWords[:], func(dated string) bool { return strings.Contains(words, dated) })
}

// CoarseDate reads the object of a DoubtfulFact as a year or a month. It may just as well be an id
// (1042), a film (1917) or a season (2011-12).
func CoarseDate(object string) date.Date {
	d, ok := parseYear(object)
	if !ok {
		d, _ = date.Parse(object) // it was parsed before
	}
	return d
}

// parseYear reads a whole number of up to four digits.
func parseYear(text string) (date.Date, bool) {
	digits := strings.TrimPrefix(text, "-")
	if digits == "" || len(digits) > 4 {
		return date.Date{}, false
	}
	var year int32
	for _, digit := range []byte(digits) {
		if digit-'0' > 9 {
			return date.Date{}, false
		}
		year = year*10 + int32(digit-'0')
	}
	if digits != text {
		year = -year
	}
	return date.Date{Year: year}, true
}

func (l *layout) addNames(c *chunk, cells []string) error {
	id, before := l.id(cells, idRole), len(c.records)
	if id == "" || len(cells) == 1 && isComment(cells) {
		return emptyCell(idRole)
	}
	label := l.cell(cells, labelRole)
	c.addName(id, 0, Label, label)
	title, aliases := l.cell(cells, titleRole), l.cell(cells, aliasesRole)
	if !isPlaceholder(title) || title == label {
		c.addName(id, 0, Title, clean(pagetitle.InURL(title)))
	}
	if !isPlaceholder(aliases) {
		for alias := range splitAliases(aliases) {
			c.addName(id, 0, Alias, alias)
		}
	}
	for class := range splitAliases(l.cell(cells, typeRole)) {
		class = shortID(clean(class))
		if class != "" && !isPlaceholder(class) {
			c.add(Record{Kind: Fact, Marks: OwnName, Subject: id, Property: instanceOf, Object: class})
		}
	}
	if len(c.records) == before {
		c.add(Record{Kind: Mention, Subject: id})
	}
	return nil
}

func (c *chunk) addName(id string, marks Marks, kind Kind, name string) {
	name = clean(name)
	if name != "" {
		c.add(Record{Kind: kind, Subject: id, Marks: marks, Object: name})
	}
}
