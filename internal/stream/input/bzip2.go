package input

import (
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"iter"
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/stream/parallel"
)

// A bzip2 file is one or more streams. Each is a header, blocks, and a trailer:
//
//	header  "BZh" and a digit
//	block   48-bit mark, 32-bit checksum, data; not padded to a byte
//	trailer 48-bit mark, 32-bit checksum of the blocks' checksums, padding
//
// Blocks are independent, so they are found by their marks, and each is dressed
// as a stream of its own for the standard decoder, on every core. The library
// that does this, pbzip2, builds tables for 20 ms at every start of the program.
const (
	blockMark   = 0x314159265359
	trailerMark = 0x177245385090
	markBits    = 48
	sumBits     = 32
	headerBytes = len("BZh9")

	// maxBlockBytes is above what 900 kB can grow to under the longest Huffman codes.
	maxBlockBytes = 4 << 20
)

var errBzip2 = errors.New("not valid bzip2")

// A piece is the bits from one mark to the next.
type piece struct {
	data       []byte
	start, end int // bits of data

	plain []byte // a block's contents
	err   error
}

// field reads n bits, at most 56, that start offset bits into the piece.
func (p *piece) field(offset, n int) uint64 {
	var value uint64
	first, last := (p.start+offset)/8, (p.start+offset+n+7)/8
	for _, b := range p.data[first:last] {
		value = value<<8 | uint64(b)
	}
	return value >> (8*last - p.start - offset - n) & (1<<n - 1)
}

func (p *piece) isWhole() bool   { return p.end-p.start >= markBits+sumBits }
func (p *piece) isTrailer() bool { return p.isWhole() && p.field(0, markBits) == trailerMark }
func (p *piece) sum() uint32     { return uint32(p.field(markBits, sumBits)) }

// afterTrailer is what follows a trailer's padding: the next header, or nothing.
func (p *piece) afterTrailer() []byte { return p.data[(p.start+markBits+sumBits+7)/8:] }

// join undoes a cut that was made at data which only looked like a mark.
func (p *piece) join(next *piece) *piece {
	kept := p.end / 8
	return &piece{data: slices.Concat(p.data[:kept], next.data), start: p.start, end: 8*kept + next.end}
}

// decode decompresses a block.
func (p *piece) decode() (*piece, error) {
	if !p.isWhole() {
		p.err = io.ErrUnexpectedEOF
	} else if !p.isTrailer() {
		plain := bytes.NewBuffer(make([]byte, 0, 1<<20))
		_, p.err = plain.ReadFrom(bzip2.NewReader(bytes.NewReader(p.asStream())))
		p.plain = plain.Bytes()
	}
	return p, nil
}

// asStream puts a header and a trailer around a block. With one block, the two checksums are equal.
func (p *piece) asStream() []byte {
	length := p.end - p.start
	stream := append(make([]byte, 0, len(p.data)+16), "BZh9"...)
	var pending uint64
	var count int
	put := func(value uint64, n int) {
		for pending, count = pending<<n|value, count+n; count >= 8; count -= 8 {
			stream = append(stream, byte(pending>>(count-8)))
		}
	}
	for offset := 0; offset < length; offset += markBits {
		n := min(markBits, length-offset)
		put(p.field(offset, n), n)
	}
	put(trailerMark, markBits)
	put(uint64(p.sum()), sumBits)
	put(0, 7)
	return stream
}

// pieces cuts what follows the first header at every mark.
func pieces(r io.Reader) iter.Seq2[*piece, error] {
	return func(yield func(*piece, error) bool) {
		// Whatever a mark's alignment, the third last byte read lies inside it.
		var shifts [256]uint8
		for shift := range 8 {
			shifts[byte(uint64(blockMark)<<shift>>16)] |= 1 << shift
			shifts[byte(uint64(trailerMark)<<shift>>16)] |= 1 << shift
		}
		var window uint64
		current, buf := &piece{}, make([]byte, 64<<10)
		for {
			n, err := r.Read(buf)
			for _, b := range buf[:n] {
				current.data, window = append(current.data, b), window<<8|uint64(b)
				for todo := shifts[byte(window>>16)]; todo != 0; todo &= todo - 1 {
					shift := bits.TrailingZeros8(todo)
					mark, at := window>>shift&(1<<markBits-1), 8*len(current.data)-shift-markBits
					if mark != blockMark && mark != trailerMark || at <= current.start {
						continue
					}
					next := &piece{data: slices.Clone(current.data[at/8:]), start: at % 8}
					current.data, current.end = current.data[:(at+7)/8], at
					if !yield(current, nil) {
						return
					}
					current = next
				}
			}
			if err == nil && len(current.data) > maxBlockBytes {
				err = errBzip2
			}
			if err == io.EOF {
				current.end, err = 8*len(current.data), nil
			} else if err == nil {
				continue
			}
			yield(current, err)
			return
		}
	}
}

func openBzip2(r io.Reader) (io.ReadCloser, error) {
	header := make([]byte, headerBytes)
	if _, err := io.ReadFull(r, header); err != nil || !isBzip2Header(header) {
		return nil, errBzip2
	}
	ctx, cancel := context.WithCancel(context.Background())
	out, in := io.Pipe()
	go func() {
		newWorker := func() func(*piece) (*piece, error) { return (*piece).decode }
		in.CloseWithError(writeBlocks(in, parallel.Map(ctx, 0, pieces(r), newWorker)))
	}()
	return readCloser{out, func() error { cancel(); return out.Close() }}, nil
}

func isBzip2Header(b []byte) bool {
	return len(b) == headerBytes && string(b[:3]) == "BZh" && '1' <= b[3] && b[3] <= '9'
}

// writeBlocks writes the blocks in order, and checks that none is missing.
func writeBlocks(w io.Writer, decoded iter.Seq2[*piece, error]) error {
	var failed *piece
	var sum uint32
	ended := false
	for p, err := range decoded {
		if err != nil {
			return err
		}
		if failed != nil { // In one 27 GB file of a thousand, data looks like a mark.
			p, _ = failed.join(p).decode()
			if p.err != nil {
				return failed.err
			}
		}
		failed, ended = nil, false
		switch {
		case p.err != nil:
			failed = p
		case p.isTrailer():
			rest := p.afterTrailer()
			ended = len(rest) == 0
			if p.sum() != sum || !ended && !isBzip2Header(rest) {
				return errBzip2
			}
			sum = 0
		default:
			sum = bits.RotateLeft32(sum, 1) ^ p.sum()
			if _, err := w.Write(p.plain); err != nil {
				return err
			}
		}
	}
	if !ended {
		return io.ErrUnexpectedEOF
	}
	return nil
}
