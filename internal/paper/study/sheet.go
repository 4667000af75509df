package study

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/stream/output"
)

// writeSheet leaves out each row's label, so that it cannot sway the verdict, and for the same reason sorts rows by id.
func (s *Study) writeSheet(w io.Writer) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // Excel needs the mark to read UTF-8.
		return err
	}
	rows := [][]string{{"id", "verdict", "subject", "relation", "object", "sentence"}}
	for _, relation := range s.Relations {
		first := len(rows)
		for _, row := range s.Sheet {
			if row.Relation == relation.ID {
				rows = append(rows, []string{row.ID, string(row.Verdict), output.Inert(row.Subject), output.Inert(relation.Label), output.Inert(row.Object), output.Inert(row.Sentence)})
			}
		}
		slices.SortFunc(rows[first:], slices.Compare)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Marks are verdicts by the ids of their rows.
type Marks map[string]Verdict

// ReadMarks reads the columns id and verdict of a sheet, split by commas, semicolons or tabs.
func ReadMarks(path string) (Marks, error) {
	r, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(input.Text(r))
	if err = errors.Join(err, r.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for _, separator := range ",;\t" {
		table := csv.NewReader(strings.NewReader(text))
		table.Comma, table.FieldsPerRecord, table.LazyQuotes = separator, -1, true
		for header, err := table.Read(); err == nil; header, err = table.Read() {
			id, verdict := column(header, "id"), column(header, "verdict")
			if id >= 0 && verdict >= 0 {
				return readVerdicts(path, table, id, verdict)
			}
		}
	}
	return nil, fmt.Errorf("%s has no header with the columns id and verdict; mark the study's sheet.csv and save it as CSV", path)
}

func column(header []string, name string) int {
	return slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(strings.Trim(cell, ` "`), name) })
}

func readVerdicts(path string, table *csv.Reader, idColumn, verdictColumn int) (Marks, error) {
	marks := Marks{}
	for {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return marks, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		cell := func(i int) string {
			if i >= len(cells) {
				return ""
			}
			return strings.ToLower(strings.TrimSpace(cells[i]))
		}
		id, mark := cell(idColumn), cell(verdictColumn)
		if mark == "" || id == "" || id == "id" {
			continue
		}
		verdict := parseVerdict(mark)
		line, _ := table.FieldPos(verdictColumn)
		if verdict == "" {
			return nil, fmt.Errorf("%s:%d: %q is not a verdict; write yes, no or link, or leave it empty", path, line, mark)
		}
		if earlier := marks[id]; earlier != "" && earlier != verdict {
			return nil, fmt.Errorf("%s:%d: row %s is marked both %s and %s; keep one", path, line, id, earlier, verdict)
		}
		marks[id] = verdict
	}
}

func parseVerdict(mark string) Verdict {
	switch mark {
	case "yes", "y", "1", "true":
		return Yes
	case "no", "n", "0", "false":
		return No
	case "link", "l":
		return WrongLink
	}
	return ""
}

// Mark sets verdicts and works out the error rates. It returns how many of the marks are for rows of this study.
func (s *Study) Mark(marks Marks) (used int) {
	for i, row := range s.Sheet {
		if verdict, ok := marks[row.ID]; ok {
			s.Sheet[i].Verdict = verdict
			used++
		}
	}
	for i, r := range s.Results {
		if r.Experiment == "labeller" {
			s.Results[i].Errors = s.errors(r.Variant, r.Relation)
		}
	}
	return used
}
