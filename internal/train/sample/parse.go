package sample

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

// batchBytes is how much text is parsed between checkpoints.
const batchBytes = 256 << 10

// Parsing says how to parse pages.
type Parsing struct {
	Pipeline *nlp.Pipeline
	Threads  int
	Store    *checkpoint.Store // May be nil.
}

// Parse parses each page once, and keeps the result in its compact form. progress counts bytes of text.
func (c Parsing) Parse(ctx context.Context, pages []*Member, progress func(done, total int64)) error {
	done, total := int64(0), textBytes(pages)
	for batch, err := range c.batches(ctx, parallel.Values(pages)) {
		if err != nil {
			return err
		}
		done += textBytes(batch)
		progress(done, total)
	}
	return nil
}

// ParseInto parses a whole corpus into a spool, for work that takes no sample.
func (c Parsing) ParseInto(ctx context.Context, spool *Spool, docs iter.Seq2[corpus.Document, error]) error {
	for batch, err := range c.batches(ctx, func(yield func(*Member, error) bool) {
		docs(func(doc corpus.Document, err error) bool {
			doc.Mend()
			return yield(&Member{Document: doc, Hash: Hash(doc.Text)}, err)
		})
	}) {
		for i := 0; i < len(batch) && err == nil; i++ {
			err = spool.Add(batch[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c Parsing) batches(ctx context.Context, pages iter.Seq2[*Member, error]) iter.Seq2[[]*Member, error] {
	return parallel.Map(ctx, c.Threads, parallel.Batches(pages, batchBytes, (*Member).Size), c.newWorker)
}

func textBytes(pages []*Member) (n int64) {
	for _, p := range pages {
		n += int64(len(p.Text))
	}
	return n
}

func (c Parsing) newWorker() func([]*Member) ([]*Member, error) {
	parser := c.Pipeline.NewParser()
	var scratch []byte
	return func(batch []*Member) ([]*Member, error) {
		inputs := func(w io.Writer) (err error) {
			for _, p := range batch {
				_, err = fmt.Fprintln(w, c.Pipeline.Fingerprint(), p.Hash, p.Parse != nil)
			}
			return err
		}
		data, err := c.Store.Do("parse", inputs, func() ([]byte, error) {
			scratch = scratch[:0]
			for _, p := range batch {
				start := len(scratch)
				scratch = append(scratch, 0, 0, 0, 0)
				if p.Parse == nil {
					scratch = AppendParse(scratch, parser.Parse(p.Text))
				}
				binary.LittleEndian.PutUint32(scratch[start:], uint32(len(scratch)-start))
			}
			return slices.Clone(scratch), nil
		})
		for i := 0; err == nil && i < len(batch); i++ {
			end := binary.LittleEndian.Uint32(data)
			batch[i].parse, data = data[4:end], data[end:]
		}
		return batch, err
	}
}

// Parsed returns the parse of a page that a Parsing has seen.
func (p *Member) Parsed() (*nlp.Doc, error) { return p.ParsedInto(new(ParseReader)) }

// ParsedInto is Parsed with memory that the next call reuses.
func (p *Member) ParsedInto(r *ParseReader) (*nlp.Doc, error) {
	if p.Parse != nil {
		return p.Parse, nil
	}
	return r.Read(p.Text, p.parse)
}
