package kbsource

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"unsafe"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// chunk is a block of a file, and the records decoded from it.
type chunk struct {
	*input.Block
	records []Record
	nesting int // JSON arrays opened, less those closed
	dates   ambiguousDates
	flaws   flaws
}

// chunks recycles the slices of records.
var chunks = sync.Pool{New: func() any { return new(chunk) }}

// text returns the chunk's bytes without a copy. It is valid until the records have been emitted.
func (c *chunk) text() string { return asString(c.Data) }

func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

func (c *chunk) add(r Record) { c.records = append(c.records, r) }

// lineSplitter cuts at line ends. hint follows the refusal of a long line.
func lineSplitter(size, limit int, hint string) input.Splitter {
	return input.Splitter{Size: size, Limit: limit, TooLong: fmt.Errorf("the line is longer than the limit of %d MiB%s", limit>>20, hint)}
}

// decode runs a decoder for each thread over the blocks, and passes them to use in order.
func decode(ctx context.Context, in iter.Seq2[*input.Block, error], opts Options, newDecoder func() func(*chunk) error, use func(*chunk) error) error {
	decoded := parallel.Map(ctx, opts.Threads, in, func() func(*input.Block) (*chunk, error) {
		decodeOne := newDecoder()
		return func(b *input.Block) (*chunk, error) {
			c := chunks.Get().(*chunk)
			*c = chunk{Block: b, records: c.records[:0]}
			return c, decodeOne(c)
		}
	})
	var met flaws
	for c, err := range decoded {
		if err == nil {
			met.add(c.flaws...)
			err = use(c)
		}
		if err != nil {
			return err
		}
		c.Release()
		chunks.Put(c)
	}
	for _, f := range met {
		opts.Warn(f)
	}
	return nil
}
