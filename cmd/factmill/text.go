package main

import (
	"io"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/stream/parallel"
)

func init() {
	addCommand("text", "Print documents as the pipeline sees them, as JSON Lines.", &textCmd{})
}

type textCmd struct {
	documentFlags
	Output    string `short:"o" placeholder:"FILE" help:"Write to this file; .gz and .zst compress it."`
	Redirects bool   `help:"Also print a wiki's redirect pages."`
}

func (*textCmd) Help() string {
	return `Markup is turned into prose, with its links and citations as spans. Every command
that takes documents reads the output, and much faster than a dump.

Example:

    factmill text --category "English novelists" -o novelists.jsonl enwiki-pages-articles.xml.bz2`
}

func (c *textCmd) Run(s *session) error {
	docs := c.documents(s, "reading")
	if c.Redirects {
		docs = c.documentsAndRedirects(s, "reading")
	}
	const batchBytes = 256 << 10
	batches := parallel.Batches(docs, batchBytes, func(doc corpus.Document) int { return len(doc.ID) + len(doc.Text) })
	newEncoder := func() func([]corpus.Document) ([]byte, error) { return encodeDocuments }
	return output.Write(c.Output, s.stdout, func(w io.Writer) error {
		for lines, err := range parallel.Map(s.ctx, s.threads, batches, newEncoder) {
			if err == nil {
				_, err = w.Write(lines)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func encodeDocuments(docs []corpus.Document) ([]byte, error) {
	var lines []byte
	for _, doc := range docs {
		line, err := doc.MarshalJSON()
		if err != nil {
			return nil, err
		}
		lines = append(append(lines, line...), '\n')
	}
	return lines, nil
}
