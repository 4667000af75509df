package factmill

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline/extract"
)

// maxLine is the longest line that Reduce reads. A line holds one sentence.
const maxLine = 64 << 20

// Map is the first half of Stream, for a cluster. It writes "key<TAB>value" lines,
// which do not depend on how the documents are divided among calls.
func (e *Extractor) Map(ctx context.Context, docs iter.Seq2[Document, error], w io.Writer) error {
	var lines []byte
	for batch, err := range e.mapAll(ctx, corpus.Prepared(docs), nil) {
		if err != nil {
			return err
		}
		lines = lines[:0]
		for record := range extract.Records(batch) {
			lines = extract.AppendLine(lines, record)
		}
		if _, err := w.Write(lines); err != nil {
			return err
		}
	}
	if e.config.KB != nil {
		return e.config.KB.Err()
	}
	return nil
}

// Reduce is the second half of Stream. It reads lines from Map, with the same model, in bytewise order of their keys.
func (e *Extractor) Reduce(ctx context.Context, r io.Reader) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		line, reading := 0, true
		records := func(yield func([]byte, error) bool) {
			lines := bufio.NewScanner(r)
			lines.Buffer(make([]byte, 1<<16), maxLine)
			var record []byte
			for err := ctx.Err(); lines.Scan(); err = ctx.Err() {
				if line++; len(lines.Bytes()) == 0 {
					continue
				}
				if err == nil {
					record, err = extract.AppendFromLine(record[:0], lines.Bytes())
				}
				if !yield(record, err) {
					return
				}
			}
			if reading = false; lines.Err() != nil {
				yield(nil, lines.Err())
			}
		}
		for f, err := range e.engine.Reduce(ctx, records, e.options.Filter, e.config.WorkDir) {
			if err != nil && reading {
				err = fmt.Errorf("line %d: %w", line, err)
			}
			if !yield(f, err) {
				return
			}
		}
	}
}
