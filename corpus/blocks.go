package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/factmill/factmill/internal/stream/input"
)

const (
	// blockBytes is enough work to hide the cost of handing it to a worker.
	blockBytes = 256 << 10
	// maxRecordBytes bounds a line of JSON or a page of XML, escapes included.
	maxRecordBytes = 2 * MaxTextBytes
	// maxPackedBytes bounds a PDF, Word, Excel or e-mail file, which is held in memory.
	maxPackedBytes = 512 << 20
)

var errFileTooLarge = fmt.Errorf("the file is over the limit of %d MiB; split it", maxPackedBytes>>20)

var errRecordTooLong = fmt.Errorf("one line or page is over the limit of %d MiB; split it into smaller documents", maxRecordBytes>>20)

// A block is a run of whole records from a file.
type block struct{ *input.Block }

// lines yields each line that is not blank, trimmed, with its number.
func (b block) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number := b.Line
		for line := range bytes.Lines(b.Data) {
			line = input.TrimLine(line)
			if len(line) > 0 && !yield(number, line) {
				return
			}
			number++
		}
	}
}

// elements yields each stretch from a start mark to the next one, with the number of its first line.
func (b block) elements(startMark string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number, rest := b.Line, b.Data
		for start := bytes.Index(rest, []byte(startMark)); start >= 0; {
			number += countLines(rest[:start])
			rest = rest[start:]
			element := rest
			start = bytes.Index(rest[1:], []byte(startMark))
			if start >= 0 {
				start++
				element = rest[:start]
			}
			if !yield(number, element) {
				return
			}
		}
	}
}

// split hands each block of a stream to a worker. For cut, see [input.Splitter].
func (s *stream) split(cut func(data []byte, atEOF bool) (int, error), decode func(*decoder, block)) error {
	for b, err := range (input.Splitter{Size: blockBytes, Limit: maxRecordBytes, TooLong: errRecordTooLong, Cut: cut}).Blocks(s) {
		if located, ok := errors.AsType[*input.LineError](err); ok {
			return errorAt(s.file, located.Line, located.Err)
		}
		if err == nil {
			err = s.send(func(d *decoder) {
				decode(d, block{b})
				b.Release()
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// whole hands the whole stream to a worker, as the source of one document.
func (s *stream) whole(decode func(*decoder, []byte) error) error {
	data, err := io.ReadAll(io.LimitReader(s, MaxTextBytes+1))
	if err != nil {
		return err
	}
	if len(data) > MaxTextBytes {
		return s.refuse(errTooLong)
	}
	return s.sendFile(func(d *decoder) error { return decode(d, data) })
}

// wholePacked is whole for a file that holds pictures and fonts beside its text.
func (s *stream) wholePacked(decode func(*decoder, []byte) error) error {
	data, err := s.readPacked()
	if errors.Is(err, errFileTooLarge) {
		return s.refuse(err)
	}
	if err != nil {
		return err
	}
	return s.sendFile(func(d *decoder) error { return decode(d, data) })
}

func (s *stream) readPacked() ([]byte, error) {
	if s.file.Size > maxPackedBytes {
		return nil, errFileTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(s, maxPackedBytes+1))
	if len(data) > maxPackedBytes {
		return nil, errFileTooLarge
	}
	return data, err
}

// sendFile is send for a task whose failure is that of the whole file.
func (s *stream) sendFile(decode func(*decoder) error) error {
	return s.send(func(d *decoder) {
		if err := decode(d); err != nil {
			d.refuseFile(err)
		}
	})
}

func endOfLast(data []byte, mark string) int {
	at := bytes.LastIndex(data, []byte(mark))
	if at < 0 {
		return 0
	}
	return at + len(mark)
}

func countLines(data []byte) int { return bytes.Count(data, []byte("\n")) }
