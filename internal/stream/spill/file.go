package spill

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
)

// File is a temporary file that is gone after Close. Where the system allows it, the file has no
// name from the start, so that even a killed process leaves nothing behind.
type File struct {
	*os.File
	named bool
}

// Temp creates a File in dir, or in the system's temporary folder if dir is "".
func Temp(dir string) (*File, error) {
	f, err := os.CreateTemp(dir, "factmill-*.tmp")
	if err != nil {
		return nil, fmt.Errorf("create a temporary file: %w", err)
	}
	return &File{File: f, named: os.Remove(f.Name()) != nil}, nil
}

// Close closes and removes the file.
func (f *File) Close() error {
	err := f.File.Close()
	if f.named {
		err = errors.Join(err, os.Remove(f.Name()))
	}
	return err
}

const bufferSize = 64 << 10

// Tape keeps records in a temporary file, to be read back in the order they were added.
type Tape struct {
	dir    string
	file   *File // nil until the buffer first fills
	stored int64
	buffer []byte
}

// NewTape returns an empty Tape whose file will be in dir, as for Temp.
func NewTape(dir string) *Tape { return &Tape{dir: dir} }

// Add appends a copy of record.
func (t *Tape) Add(record []byte) error {
	t.buffer = append(binary.AppendUvarint(t.buffer, uint64(len(record))), record...)
	if len(t.buffer) < bufferSize {
		return nil
	}
	return t.flush()
}

func (t *Tape) flush() (err error) {
	if len(t.buffer) == 0 {
		return nil
	}
	if t.file == nil {
		if t.file, err = Temp(t.dir); err != nil {
			return err
		}
	}
	if _, err := t.file.WriteAt(t.buffer, t.stored); err != nil {
		return fmt.Errorf("spill to disk: %w", err)
	}
	t.stored += int64(len(t.buffer))
	t.buffer = t.buffer[:0]
	return nil
}

// Records yields what was added. A record is valid until the next one.
func (t *Tape) Records() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if err := t.flush(); err != nil {
			yield(nil, err)
			return
		}
		if t.stored == 0 {
			return
		}
		for r := t.reader(0, t.stored); ; {
			if err := r.next(); err == io.EOF || !yield(r.record, err) || err != nil {
				return
			}
		}
	}
}

// Close frees the file and empties the tape.
func (t *Tape) Close() error {
	file := t.file
	*t = Tape{dir: t.dir}
	if file == nil {
		return nil
	}
	return file.Close()
}

// tapeReader reads a stretch of a flushed tape.
type tapeReader struct {
	in     *bufio.Reader
	record []byte
	long   []byte // holds a record that the buffer cannot
}

func (t *Tape) reader(start, end int64) *tapeReader {
	return &tapeReader{in: bufio.NewReaderSize(io.NewSectionReader(t.file, start, end-start), bufferSize)}
}

// next sets r.record, or returns io.EOF.
func (r *tapeReader) next() error {
	held, _ := r.in.Peek(r.in.Buffered()) // cannot fail
	if size, n := binary.Uvarint(held); n > 0 && size <= uint64(len(held)-n) {
		r.record = held[n : n+int(size)]
		_, err := r.in.Discard(n + int(size))
		return err
	}
	size, err := binary.ReadUvarint(r.in)
	if err == io.EOF {
		return err
	}
	if err == nil {
		r.long = slices.Grow(r.long[:0], int(size))[:size]
		r.record = r.long
		_, err = io.ReadFull(r.in, r.long)
	}
	if err != nil {
		return fmt.Errorf("read back a temporary file: %w", err)
	}
	return nil
}
