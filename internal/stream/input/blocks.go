package input

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"
)

// A Block is a run of whole records from a file, for one worker to decode.
type Block struct {
	Data []byte
	Line int // the number of its first line
}

// blocks recycles buffers, which would otherwise be most of a reader's garbage.
var blocks = sync.Pool{New: func() any { return new(Block) }}

func newBlock(data []byte, line int) *Block {
	b := blocks.Get().(*Block)
	b.Data, b.Line = append(b.Data[:0], data...), line
	return b
}

// Release lets the block's memory be used again, unless one long record has grown it.
func (b *Block) Release() {
	if cap(b.Data) <= 8<<20 {
		blocks.Put(b)
	}
}

// A LineError is a fault at a line of a file.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// A Splitter cuts a stream into blocks. That is cheap, so one goroutine can feed many decoders.
type Splitter struct {
	Size      int   // bytes to read at a time
	Limit     int   // of one record
	TooLong   error // the refusal of a longer one
	Newline   byte  // the default is LF
	FirstLine int   // the default is 1

	// Cut finds the end of the last whole record in data, or 0. It is also shown the end of the
	// stream, to check it. The default cuts at line ends.
	Cut func(data []byte, atEOF bool) (int, error)
}

// Blocks yields the blocks of r. The last is whatever is left. Errors other than r's own are a *LineError.
func (s Splitter) Blocks(r io.Reader) iter.Seq2[*Block, error] {
	newline := []byte{cmp.Or(s.Newline, '\n')}
	if s.Cut == nil {
		s.Cut = func(data []byte, _ bool) (int, error) { return bytes.LastIndex(data, newline) + 1, nil }
	}
	return func(yield func(*Block, error) bool) {
		for b := newBlock(nil, max(s.FirstLine, 1)); ; {
			if len(b.Data) > s.Limit {
				yield(nil, &LineError{b.Line, s.TooLong})
				return
			}
			// Reading as much again as is held keeps the work on a long record linear.
			readErr := b.fill(r, min(max(s.Size, len(b.Data)), s.Limit+1-len(b.Data)))
			if readErr != nil && readErr != io.EOF {
				yield(nil, readErr)
				return
			}
			switch end, err := s.Cut(b.Data, readErr == io.EOF); {
			case err != nil:
				yield(nil, &LineError{b.Line + bytes.Count(b.Data, newline), err})
				return
			case readErr == io.EOF:
				yield(b, nil)
				return
			case end > 0:
				next := newBlock(b.Data[end:], b.Line+bytes.Count(b.Data[:end], newline))
				b.Data = b.Data[:end]
				if !yield(b, nil) {
					return
				}
				b = next
			}
		}
	}
}

// fill appends n bytes of r. Unlike io.ReadFull, it keeps the end of the file apart from a
// decompressor's io.ErrUnexpectedEOF.
func (b *Block) fill(r io.Reader, n int) error {
	b.Data = slices.Grow(b.Data, n)
	for end := len(b.Data) + n; len(b.Data) < end; {
		got, err := r.Read(b.Data[len(b.Data):end])
		b.Data = b.Data[:len(b.Data)+got]
		if err != nil {
			return err
		}
	}
	return nil
}
