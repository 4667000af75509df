package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

// splitWorkbook reads each sheet of an Excel file that has a column of text.
func splitWorkbook(s *stream, data []byte) error {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil {
		return s.refuse(damagedWorkbook(err))
	}
	defer book.Close() //nolint:errcheck // only read from
	var passedOver []string
	found := false
	for _, sheet := range book.GetSheetList() {
		err := readSheet(s, book, sheet)
		switch {
		case err == nil:
			found = true
		case errors.Is(err, errEmptyTable):
		case errors.Is(err, errNoTextColumn):
			passedOver = append(passedOver, sheet)
		case errors.Is(err, errStopped):
			return err
		default:
			return s.refuse(damagedWorkbook(err))
		}
	}
	switch {
	case !found:
		return s.refuse(s.noTextColumn())
	case passedOver == nil:
		return nil
	}
	return s.send(func(d *decoder) {
		d.warn(fmt.Errorf("the sheets %q have no column of text, and were left out", passedOver))
	})
}

func damagedWorkbook(cause error) error {
	return fmt.Errorf("the Excel file is damaged (%w); save it again", cause)
}

func readSheet(s *stream, book *excelize.File, sheet string) error {
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return err
	}
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // only read from
	t := table{stream: s, sheet: sheet + ":"}
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true}) // As shown, 01-02-19 could be any of three dates.
		if err != nil {
			return err
		}
		at, isDated := t.columns["date"]
		if isDated && at < len(cells) {
			cells[at] = fromDayNumber(cells[at], properties.Date1904 != nil && *properties.Date1904)
		}
		if err := t.addRow(cells); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return rows.Error()
	}
	return t.finish()
}

// fromDayNumber respells a date that Excel stores as a count of days. A smaller number is a year.
func fromDayNumber(cell string, from1904 bool) string {
	days, err := strconv.ParseFloat(cell, 64)
	if err != nil || days < 10_000 || days >= 100_000 {
		return cell
	}
	day, _ := excelize.ExcelDateToTime(days, from1904) // which fails only below zero
	return day.Format(time.DateOnly)
}
