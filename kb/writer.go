package kb

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/factmill/factmill/internal/stream/spill"
)

// writer lays out a KB file. Sections of known size can be filled side by side. The first error
// sticks, and is reported by whatever next needs the file to be whole.
type writer struct {
	file   *spill.File
	header header
	end    uint64
	err    error
}

// sectionWriter fills one section from its start.
type sectionWriter struct {
	*writer
	at     uint64
	buffer []byte
}

// reserve starts a section of size bytes.
func (w *writer) reserve(s section, size int) *sectionWriter {
	start := (w.end + alignment - 1) / alignment * alignment
	w.header.Sections[s], w.end = extent{start, uint64(size)}, start+uint64(size)
	return &sectionWriter{writer: w, at: start}
}

func (s *sectionWriter) keep(buffer []byte) {
	s.buffer = buffer
	if len(buffer) >= blockSize {
		s.flush()
	}
}

func (s *sectionWriter) put(data []byte) { s.keep(append(s.buffer, data...)) }
func (s *sectionWriter) put8(v byte)     { s.keep(append(s.buffer, v)) }
func (s *sectionWriter) put32(v uint32)  { s.keep(binary.LittleEndian.AppendUint32(s.buffer, v)) }
func (s *sectionWriter) put64(v uint64)  { s.keep(binary.LittleEndian.AppendUint64(s.buffer, v)) }

func (s *sectionWriter) flush() {
	if s.err == nil {
		_, s.err = s.file.WriteAt(s.buffer, int64(s.at))
	}
	s.at, s.buffer = s.at+uint64(len(s.buffer)), s.buffer[:0]
}

// listWriter writes a list. Its size is not known, so no section may start until it is finished.
type listWriter struct {
	starts, items  *sectionWriter
	section        section
	rows, started  int
	size, itemSize uint64
	previousEnd    uint64
}

func (w *writer) list(s section, rows int, itemSize uint64) *listWriter {
	l := &listWriter{section: s, rows: rows, itemSize: itemSize, previousEnd: w.end}
	l.starts = w.reserve(s, 8*(rows+1))
	l.items = w.reserve(s+1, 0)
	return l
}

func (l *listWriter) startRows(through int) {
	for ; l.started <= through; l.started++ {
		l.starts.put64(l.size / l.itemSize)
	}
}

// add appends items to a row, which must not come before the last one added to.
func (l *listWriter) add(row int, items []byte) {
	l.startRows(row)
	l.items.put(items)
	l.size += uint64(len(items))
}

func (l *listWriter) finish() {
	w := l.items.writer
	if l.started == 0 {
		w.header.Sections[l.section], w.header.Sections[l.section+1], w.end = extent{}, extent{}, l.previousEnd
		return
	}
	l.startRows(l.rows)
	l.starts.flush()
	l.items.flush()
	w.header.Sections[l.section+1].Size = l.size
	w.end += l.size
}

// view maps what has been written so far. Closing it leaves the file open.
func (w *writer) view() (*KB, error) { return w.open(io.NopCloser(nil)) }

func (w *writer) open(closer io.Closer) (*KB, error) {
	if err := cmp.Or(w.err, w.file.Truncate(int64(w.end))); err != nil {
		return nil, fmt.Errorf("write the KB: %w", err)
	}
	f, err := mapFile("the new KB", w.file.File, closer)
	if err != nil {
		return nil, err
	}
	f.header = w.header
	return newKB(f), nil
}

// seal adds the checksums and the header, and opens the file as a KB that owns it.
func (w *writer) seal() (*KB, error) {
	end := w.reserve(checksumsSection, 0).at
	w.err = cmp.Or(w.err, w.file.Truncate(int64(end)))
	var sums []byte
	block := make([]byte, blockSize)
	for at := uint64(headerSize); at < end && w.err == nil; at += blockSize {
		block = block[:min(blockSize, end-at)]
		_, w.err = w.file.ReadAt(block, int64(at))
		sums = binary.LittleEndian.AppendUint32(sums, checksum(block))
	}
	out := w.reserve(checksumsSection, len(sums))
	out.put(sums)
	out.flush()

	copy(w.header.Magic[:], magic)
	w.header.Version, w.header.ChecksumsCRC, w.header.Size = version, checksum(sums), w.end
	encoded, err := w.header.encode()
	if err != nil {
		return nil, err
	}
	(&sectionWriter{writer: w, buffer: encoded}).flush()
	return w.open(w.file)
}
