package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/factmill/factmill/internal/eval"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/kb"
)

func init() {
	addCommand("hide", "Hide part of a KB, to measure how much of it comes back.", &hideCmd{})
}

type hideCmd struct {
	Output string `short:"o" required:"" placeholder:"DIR" help:"Folder for visible.tsv, hidden.tsv and names.tsv."`
	Slots  bool   `help:"Hide (subject, property) slots, so that entities stay partly known."`
	OneIn  uint16 `default:"10" placeholder:"N" help:"Hide one entity or slot in this many (default: 10)."`
	Salt   string `default:"dev" placeholder:"TEXT" help:"Another salt gives another split (default: dev)."`
	kbFlags
	documentFlags
}

func (*hideCmd) Help() string {
	return `A tenth of the entities keep their names and lose every statement. With documents, only entities that have a page among them are hidden.

    factmill hide --kb people.kb -o split pages.jsonl
    factmill enrich --kb split/visible.tsv --kb split/names.tsv --min-confidence 0.05 -o facts.jsonl pages.jsonl
    factmill eval --hidden split/hidden.tsv --kb split/names.tsv facts.jsonl`
}

func (c *hideCmd) Run(s *session) error {
	if len(c.KB) == 0 || c.OneIn == 0 {
		return errors.New("give the KB to split with --kb, and a --one-in of at least 1")
	}
	visible, hidden, names := filepath.Join(c.Output, "visible.tsv"), filepath.Join(c.Output, "hidden.tsv"), filepath.Join(c.Output, "names.tsv")
	if err := cmp.Or(refuseOverwrite(visible, c.KB...), refuseOverwrite(hidden, c.KB...), refuseOverwrite(names, c.KB...)); err != nil {
		return err
	}
	k, err := c.open(s)
	if err != nil {
		return err
	}
	defer k.Close() //nolint:errcheck // Only read from.
	eligible, err := c.withPages(s, k)
	if err = cmp.Or(err, os.MkdirAll(c.Output, 0o777)); err != nil {
		return err
	}
	split := eval.NewSplit(k, eval.SplitOptions{Eligible: eligible, Slots: c.Slots, OneIn: int(c.OneIn), Salt: c.Salt})
	var counts eval.SplitCounts
	// Nested, so that no file appears unless all three are written.
	err = output.Write(visible, nil, func(visible io.Writer) error {
		return output.Write(hidden, nil, func(hidden io.Writer) (err error) {
			if counts, err = split.Write(visible, hidden); cmp.Or(err, k.Err(), s.ctx.Err()) != nil {
				return cmp.Or(err, k.Err(), s.ctx.Err())
			}
			if counts.Hidden == 0 {
				return errors.New("nothing would be hidden; lower --one-in, and check that the documents' titles or entities are in the KB")
			}
			return output.Write(names, nil, split.WriteNames)
		})
	})
	if err == nil {
		s.notef("%d statements hidden, %d visible, %d dropped because they would give a hidden one away", counts.Hidden, counts.Visible, counts.Dropped)
	}
	return err
}

// withPages tells the entities that the documents are about. With no documents, that is all of them.
func (c *hideCmd) withPages(s *session, k *kb.KB) (func(kb.Entity) bool, error) {
	if len(c.Docs) == 0 {
		return func(kb.Entity) bool { return true }, nil
	}
	paged := make([]bool, k.Entities())
	for doc, err := range c.documents(s, "reading pages") {
		if err != nil {
			return nil, err
		}
		if e := k.OfPage(doc.Entity, doc.Title); e != kb.None {
			paged[e] = true
		}
	}
	return func(e kb.Entity) bool { return paged[e] }, nil
}
