package factmill

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline/merge"
)

// maxLine is the longest line that Reduce reads. A line holds one sentence.
const maxLine = 64 << 20

// Map is the first half of Stream, for a cluster. It writes "key<TAB>value" lines,
// which do not depend on how the documents are divided among calls.
func (e *Extractor) Map(ctx context.Context, docs iter.Seq2[Document, error], w io.Writer) error {
	var text []byte
	lines, out := merge.NewLines(e.engine), bufio.NewWriterSize(w, 1<<16)
	for record, err := range merge.Unpacked(e.mapAll(ctx, corpus.Prepared(docs), nil)) {
		if err != nil {
			return err
		}
		text = lines.Append(text[:0], record)
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return cmp.Or(out.Flush(), e.engine.Err())
}

// Reduce is the second half of Stream. It reads lines from Map, with the same model and schema, in bytewise order of their keys.
func (e *Extractor) Reduce(ctx context.Context, r io.Reader) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		line, reading := 0, true
		records := func(yield func([]byte, error) bool) {
			scanner, lines := bufio.NewScanner(r), merge.NewLines(e.engine)
			scanner.Buffer(make([]byte, 1<<16), maxLine)
			for scanner.Scan() {
				line++
				if len(scanner.Bytes()) == 0 {
					continue
				}
				record, err := lines.Record(scanner.Bytes())
				if !yield(record, cmp.Or(ctx.Err(), err)) {
					return
				}
			}
			reading = false
			if scanner.Err() != nil {
				yield(nil, scanner.Err())
			}
		}
		for f, err := range merge.Reduce(ctx, e.engine, records, e.options.Filter, e.config.WorkDir, withNodes(ctx, e.config.WorkDir)) {
			if err != nil && reading {
				err = fmt.Errorf("line %d: %w", line, err)
			}
			if !yield(f, err) {
				return
			}
		}
	}
}
