package main

import (
	"bytes"
	"io"
	"sync"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

func init() {
	addCommand("parse", "Print the tokens, tags, lemmas, names and trees of documents, as CoNLL-U.", &parseCmd{})
}

type parseCmd struct {
	documentFlags
	parserFlag
	Output string `short:"o" placeholder:"FILE" help:"Write to this file; .gz and .zst compress it."`
}

func (*parseCmd) Help() string {
	return `Trees follow Universal Dependencies. Names are in the last column, as NER=B-PER.

Example:

    echo "Ada Lovelace was born in London." | factmill parse -`
}

func (c *parseCmd) Run(s *session) error {
	pipeline, err := pipelineAt(c.Parser)
	if err != nil {
		return err
	}
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	newWorker := func() func([]corpus.Document) (*bytes.Buffer, error) {
		parser := pipeline.NewParser()
		return func(docs []corpus.Document) (*bytes.Buffer, error) {
			out := buffers.Get().(*bytes.Buffer)
			for _, doc := range docs {
				doc.Mend()
				if err := nlp.WriteCoNLLU(out, doc.ID, parser.Parse(doc.Text)); err != nil {
					return nil, err
				}
			}
			return out, nil
		}
	}
	batches := parallel.Batches(c.documents(s, "parsing"), 32<<10, func(doc corpus.Document) int { return len(doc.ID) + len(doc.Text) })
	return output.Write(c.Output, s.stdout, func(w io.Writer) error {
		for out, err := range parallel.Map(s.ctx, s.threads, batches, newWorker) {
			if err == nil {
				_, err = out.WriteTo(w)
				buffers.Put(out)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// pipelineAt loads the parser that a flag names, or the built-in one if it is empty.
func pipelineAt(path string) (*nlp.Pipeline, error) {
	if path == "" {
		return nlp.English(), nil
	}
	return nlp.Load(path)
}
