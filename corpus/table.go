package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang/date"
)

const (
	maxTitleRows = 100    // above a header
	maxHeldRows  = 10_000 // that wait for a date such as 21/05/2019 to show the order of day and month
)

var (
	errNoTextColumn = errors.New("the table has no column")
	errEmptyTable   = errors.New("the table is empty")
)

// A table makes a document of each row of a CSV file or a sheet.
type table struct {
	*stream
	sheet   string // with a colon, for ids
	rows    int
	header  []string
	columns map[string]int

	held      []row
	heldBytes int
	order     date.Order
	unsure    bool // a held row's date waits for the order
}

type row struct {
	Document
	number int
	date   string // as written
}

func (s *stream) textHeader() string { return cmp.Or(s.textColumn, "text") }

func (s *stream) isTextHeader(cell string) bool {
	return strings.EqualFold(strings.TrimSpace(cell), s.textHeader())
}

func (s *stream) noTextColumn() error {
	return fmt.Errorf("%w %q; name the one that holds the text with --text-column or, if the table is a KB, give it with --kb", errNoTextColumn, s.textHeader())
}

func isBlankRow(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

func (t *table) addRow(cells []string) error {
	t.rows++
	switch {
	case t.header == nil:
		return t.findHeader(cells)
	case isBlankRow(cells), slices.Equal(cells, t.header): // Tables joined with cat repeat it.
		return nil
	}
	cell := func(name string) string {
		at, found := t.columns[name]
		if !found || at >= len(cells) {
			return ""
		}
		return cells[at]
	}
	field := func(name string) string { return strings.TrimSpace(cell(name)) }
	r := row{Document{ID: field("id"), Title: field("title"), URL: field("url"), Entity: field("entity"), Text: cell("text")}, t.rows, field("date")}
	if r.ID == "" {
		r.ID = fmt.Sprintf("%s:%s%d", cmp.Or(fileID(t.file), "row"), t.sheet, t.rows)
	}
	_, proved, err := readDate(r.date, t.order)
	t.order = cmp.Or(t.order, proved)
	t.unsure = t.order == date.Unknown && (t.unsure || errors.Is(err, date.ErrAmbiguous))
	t.held, t.heldBytes = append(t.held, r), t.heldBytes+len(r.Text)
	if len(t.held) >= maxHeldRows || t.heldBytes >= MaxTextBytes || !t.unsure && t.heldBytes >= blockBytes {
		return t.flush()
	}
	return nil
}

func (t *table) findHeader(cells []string) error {
	text := slices.IndexFunc(cells, t.isTextHeader)
	if text < 0 && t.rows > maxTitleRows {
		return t.noTextColumn()
	}
	if text >= 0 {
		t.header, t.columns = cells, map[string]int{}
		for at, name := range slices.Backward(cells) {
			t.columns[strings.ToLower(strings.TrimSpace(name))] = at
		}
		t.columns["text"] = text
		if slices.ContainsFunc(cells[text+1:], t.isTextHeader) {
			return t.send(func(d *decoder) { d.warn(fmt.Errorf("two columns are called %q; only the first is read", cells[text])) })
		}
	}
	return nil
}

func (t *table) finish() error {
	if t.rows == 0 {
		return errEmptyTable
	}
	if t.header == nil {
		return t.noTextColumn()
	}
	return t.flush()
}

func (t *table) flush() error {
	rows, order := t.held, t.order
	t.held, t.heldBytes, t.unsure = nil, 0, false
	return t.send(func(d *decoder) {
		for _, r := range rows {
			var err error
			r.Date, _, err = readDate(r.date, order)
			if err != nil {
				d.warn(fmt.Errorf("row %d: %w", r.number, err))
			}
			d.addText(r.Document)
		}
	})
}
