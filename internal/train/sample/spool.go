package sample

import (
	"encoding/gob"
	"errors"
	"io"
	"iter"
	"math"

	"github.com/klauspost/compress/s2"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/spill"
)

// Spool keeps pages, with any parses, compressed in a temporary file.
// So a run reads its input once, which may be a pipe, or a dump that is slow to decode.
type Spool struct {
	Dir string // "" is the system's temporary folder.

	pages   int
	bytes   int64 // Of text.
	file    *spill.File
	writer  *s2.Writer
	encoder *gob.Encoder
}

// spooled is a Member as gob can see it.
type spooled struct {
	Document corpus.Document
	Hash     uint64
	Parse    []byte
}

// Add keeps a page.
func (s *Spool) Add(p *Member) (err error) {
	if s.file == nil {
		if s.file, err = spill.Temp(s.Dir); err != nil {
			return err
		}
		s.writer = s2.NewWriter(s.file, s2.WriterConcurrency(1))
		s.encoder = gob.NewEncoder(s.writer)
	}
	s.pages, s.bytes = s.pages+1, s.bytes+int64(len(p.Text))
	return s.encoder.Encode(spooled{p.Document, p.Hash, p.parse})
}

// Len returns the number of pages.
func (s *Spool) Len() int { return s.pages }

// Pages yields what was added, as often as it is ranged over.
func (s *Spool) Pages(yield func(*Member, error) bool) {
	if s.file == nil {
		return
	}
	err := s.writer.Flush()
	decoder := gob.NewDecoder(s2.NewReader(io.NewSectionReader(s.file, 0, math.MaxInt64)))
	for err == nil {
		var p spooled
		if err = decoder.Decode(&p); err == nil && !yield(&Member{p.Document, p.Hash, p.Parse}, nil) {
			return
		}
	}
	if !errors.Is(err, io.EOF) {
		yield(nil, err)
	}
}

// After yields the pages of a sample and then what was added, with progress in bytes of text. It then closes the spool.
func (s *Spool) After(drawn *Sample, progress func(done, total int64)) iter.Seq2[corpus.Document, error] {
	return func(yield func(corpus.Document, error) bool) {
		defer s.Close() //nolint:errcheck // A nameless temporary file.
		done, total := int64(0), s.bytes+textBytes(drawn.Pages)
		pass := func(p *Member, err error) bool {
			if err != nil {
				return yield(corpus.Document{}, err)
			}
			done += int64(len(p.Text))
			progress(done, total)
			return yield(p.Document, nil)
		}
		for _, p := range drawn.Pages {
			if !pass(p, nil) {
				return
			}
		}
		s.Pages(pass)
	}
}

// Close removes the file.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
