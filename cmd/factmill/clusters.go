package main

import (
	"io"

	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/stream/output"
)

func init() {
	addCommand("clusters", "Learn Brown word clusters from documents.", &clustersCmd{})
}

type clustersCmd struct {
	documentFlags
	Output   string `short:"o" placeholder:"FILE" help:"Write to this file."`
	Count    int    `name:"clusters" default:"1000" placeholder:"N" help:"How many clusters to make (default: ${default})."`
	Words    int    `default:"60000" placeholder:"N" help:"Cluster only the N most frequent words (default: ${default})."`
	MinCount int64  `default:"2" placeholder:"N" help:"Leave out words seen fewer times (default: ${default})."`
	KeepCase bool   `help:"Do not put words in lower case."`
	Packed   bool   `hidden:"" help:"Write the binary form in which the built-in clusters are embedded."`
}

func (*clustersCmd) Help() string {
	return `Writes the usual paths format: a word's bits, the word and its count, split by tabs.
label and study read such a file with --clusters.

Example:

    factmill clusters --clusters 500 -o news.paths news/`
}

func (c *clustersCmd) Run(s *session) error {
	options := brown.Options{Clusters: c.Count, Words: c.Words, MinCount: c.MinCount}
	if err := options.Check(); err != nil {
		return err
	}
	return output.Write(c.Output, s.stdout, func(w io.Writer) error {
		counts := new(brown.Counts)
		for doc, err := range c.documents(s, "counting") {
			if err != nil {
				return err
			}
			counts.AddText(doc.Text, c.KeepCase)
		}
		bar := s.progress("clustering", "passes", 0)
		options.Progress = bar.Set
		words, err := brown.Train(s.ctx, counts, options)
		bar.Done()
		if err != nil {
			return err
		}
		s.notef("Put %d words into %d clusters.", len(words), min(len(words), c.Count))
		if !c.Packed {
			return brown.Write(w, words)
		}
		table, err := brown.NewTable(words)
		if err == nil {
			_, err = w.Write(table.Pack())
		}
		return err
	})
}
