package main

import (
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/output"
)

type (
	factStream     = iter.Seq2[fact.Fact, error]
	documentStream = iter.Seq2[corpus.Document, error]
)

// factsFlags say where facts go.
type factsFlags struct {
	Output string `short:"o" placeholder:"FACTS" help:"Write the facts here, as JSON Lines (default: standard output)."`
	Format string `enum:"auto,table,jsonl" default:"auto" placeholder:"NAME" help:"table or jsonl (default: a table on a terminal, JSON Lines anywhere else)."`
}

// write opens the output before it calls start, so that a wrong path fails before the work and not after.
func (f *factsFlags) write(s *session, t *tally, start func() (factStream, error)) error {
	onTerminal := (f.Output == "" || f.Output == "-") && isTerminal(s.stdout)
	return output.Write(f.Output, s.stdout, func(w io.Writer) error {
		facts, err := start()
		if err != nil {
			return err
		}
		if f.Format == "jsonl" || f.Format == "auto" && !onTerminal {
			return fact.Write(w, t.factsOf(facts))
		}
		width := 160
		if onTerminal {
			if columns, _, err := term.GetSize(int(s.stdout.(*os.File).Fd())); err == nil && columns > 0 {
				width = columns
			}
		}
		return printTable(w, t.factsOf(facts), width)
	})
}

// tablePage is how many facts share one set of column widths, so that a long table need not be held whole.
const tablePage = 500

func printTable(w io.Writer, facts factStream, width int) error {
	var rows [][]string
	for f, err := range facts {
		if err != nil {
			return err
		}
		if f.Approximate {
			f.ObjectLabel = "c. " + f.ObjectLabel
		}
		if f.Qualifiers != (fact.Qualifiers{}) {
			f.ObjectLabel += " (" + f.Qualifiers.String() + ")"
		}
		if f.Inferred {
			f.Status += ", inferred"
		}
		rows = append(rows, []string{fmt.Sprintf("%.2f", f.Confidence), f.SubjectLabel, f.PropertyLabel, f.ObjectLabel, string(f.Status), f.Evidence[0].Sentence})
		if len(rows) == tablePage {
			if err := printRows(w, rows, width); err != nil {
				return err
			}
			rows = rows[:0]
		}
	}
	return printRows(w, rows, width)
}

// printRows gives the evidence whatever width the other columns leave.
func printRows(w io.Writer, rows [][]string, width int) error {
	if len(rows) == 0 {
		return nil
	}
	rows = append([][]string{{"CONF", "SUBJECT", "PROPERTY", "OBJECT", "STATUS", "EVIDENCE"}}, rows...)
	var widths [5]int
	for _, row := range rows {
		for i := range widths {
			row[i] = cell(row[i], max(12, (width-20)/3))
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		line := ""
		for i, columns := range widths {
			line += runewidth.FillRight(row[i], columns+2)
		}
		if left := width - 1 - runewidth.StringWidth(line); left >= 16 {
			line += cell(row[5], left)
		}
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " ")); err != nil {
			return err
		}
	}
	return nil
}

func cell(text string, width int) string {
	return runewidth.Truncate(output.OneLine(text), width, "…")
}
