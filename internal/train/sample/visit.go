package sample

import (
	"context"
	"iter"

	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

// visitBytes is how much text one thread takes at a time.
const visitBytes = 64 << 10

// Parsed is a Member, or a type that embeds one.
type Parsed interface {
	ParsedInto(*ParseReader) (*nlp.Doc, error)
	Size() int
}

// Visit calls a function of each thread on each page, with an Out that the pages of one batch share. It yields those in order.
// The function must not keep the parse.
func Visit[P Parsed, Out any](ctx context.Context, threads int, pages iter.Seq2[P, error], newWorker func() func(P, *nlp.Doc, *Out)) iter.Seq2[*Out, error] {
	return parallel.Map(ctx, threads, parallel.Batches(pages, visitBytes, P.Size), func() func([]P) (*Out, error) {
		do, reader := newWorker(), new(ParseReader)
		return func(batch []P) (*Out, error) {
			out := new(Out)
			for _, p := range batch {
				parse, err := p.ParsedInto(reader)
				if err != nil {
					return nil, err
				}
				do(p, parse, out)
			}
			return out, nil
		}
	})
}
