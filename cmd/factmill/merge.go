package main

import (
	"cmp"
	"io"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/output"
)

func init() { addCommand("merge", "Join the facts of several runs.", &mergeCmd{}) }

type mergeCmd struct {
	Facts       []string `arg:"" help:"Files of facts as JSON Lines, or - for standard input."`
	Output      string   `short:"o" placeholder:"FACTS" help:"Write the facts here, as JSON Lines (default: standard output)."`
	filterFlags `set:"least=0"`
	Evidence    uint   `default:"10" placeholder:"N" help:"Keep this many sentences for a fact; 0 keeps all (default: 10)."`
	Work        string `placeholder:"DIR" help:"Keep temporary files here."`
}

func (*mergeCmd) Help() string {
	return `A fact that several runs have comes once, with their evidence. Nodes are given anew, across all the runs.

Example:

  factmill merge -o all.jsonl monday.jsonl tuesday.jsonl`
}

func (c *mergeCmd) Run(s *session) error {
	filter := c.filter()
	filter.Evidence = cmp.Or(int(c.Evidence), -1)
	var runs []factStream
	read, written := 0, 0
	for _, path := range c.Facts {
		runs = append(runs, watch(withProgress(s, "merging", fact.Read(path)), func(*fact.Fact) { read++ }))
	}
	err := output.Write(c.Output, s.stdout, func(w io.Writer) error {
		return fact.Write(w, watch(factmill.Merge(s.ctx, filter, c.Work, runs...), func(*fact.Fact) { written++ }))
	})
	if err == nil {
		s.notef("merged %s into %d", plural(read, "fact"), written)
	}
	return err
}
