package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/train/sample"
)

func init() {
	addCommand("map", "The first half of extract, as a line filter for a cluster.", &mapCmd{})
	addCommand("reduce", "The second half of extract, as a line filter for a cluster.", &reduceCmd{})
	addCommand("sample", "Print the documents that training would use, for a cluster.", &sampleCmd{})
}

const mapReduceExample = `Give reduce the flags that extract would get. Give map the same ones, and it writes less.

Example:

  factmill map --kb my.kb --model my.model pages.jsonl | LC_ALL=C sort | factmill reduce --kb my.kb --model my.model`

type linesFlag struct {
	Output string `short:"o" placeholder:"FILE" help:"Write here (default: standard output)."`
}

// partFlags name a cluster's share of the documents, which comes on standard input by default and may be empty.
type partFlags struct{ documentFlags }

func (f *partFlags) part(s *session, stage string, redirects bool) documentStream {
	if len(f.Docs) == 0 {
		f.Docs = []string{"-"}
	}
	f.mayBeEmpty = true
	if redirects {
		return f.documentsAndRedirects(s, stage)
	}
	return f.documents(s, stage)
}

type mapCmd struct {
	partFlags
	linesFlag
	// Unless told what reduce will keep, it must not drop anything.
	extractorFlags `set:"least=0" set:"inferred=true"` //nolint:staticcheck // kong takes the tag once for each variable.
}

func (*mapCmd) Help() string { return mapReduceExample }

func (c *mapCmd) Run(s *session) error {
	return c.with(s, "", func(e *factmill.Extractor) error {
		return output.Write(c.Output, s.stdout, func(w io.Writer) error { return e.Map(s.ctx, c.part(s, "mapping", false), w) })
	})
}

type reduceCmd struct {
	Lines string `arg:"" optional:"" default:"-" help:"Lines from 'factmill map', sorted by key (default: standard input)."`
	linesFlag
	extractorFlags
}

func (*reduceCmd) Help() string { return mapReduceExample }

func (c *reduceCmd) Run(s *session) error {
	return c.with(s, "", func(e *factmill.Extractor) error {
		r, err := input.Open(c.Lines)
		if err != nil {
			return err
		}
		err = output.Write(c.Output, s.stdout, func(w io.Writer) error { return fact.Write(w, e.Reduce(s.ctx, r)) })
		if err != nil && c.Lines != "-" {
			err = fmt.Errorf("%s: %w", c.Lines, err)
		}
		return errors.Join(err, r.Close())
	})
}

type sampleCmd struct {
	partFlags
	linesFlag
	sampleFlag
}

func (*sampleCmd) Help() string {
	return `The sample of several samples is the sample of all their documents, so training on them gives the same model.

Example:

  factmill sample pages.jsonl > sample.jsonl`
}

func (c *sampleCmd) Run(s *session) error {
	return output.Write(c.Output, s.stdout, func(w io.Writer) error {
		drawn, err := sample.Draw(corpus.Prepared(c.part(s, "sampling", true)), c.sampleBytes(), nil)
		if err != nil {
			return err
		}
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		for doc := range drawn.Documents() {
			if err := encoder.Encode(doc); err != nil {
				return err
			}
		}
		return nil
	})
}
