package kb

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/factmill/factmill/internal/ml/hugepage"
)

// checkAtOpen is the size up to which a file is read into memory and checked when opened. A larger
// one is mapped, and has each block checked the first time it is read.
var checkAtOpen = 128 << 20

// file is a mapped KB file.
type file struct {
	name    string
	source  io.ReaderAt
	closer  io.Closer
	data    mmap.MMap
	header  header
	checked []atomic.Uint64 // a bit for each block found sound; nil when all are
	damaged atomic.Bool
}

// mapFile maps source. The caller keeps the duty to close it if there is an error.
func mapFile(name string, source *os.File, closer io.Closer) (*file, error) {
	data, err := mmap.Map(source, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("map %s into memory: %w", name, err)
	}
	return &file{name: name, source: source, closer: closer, data: data}, nil
}

// readFile is mapFile with a copy, which nothing that happens to source can change. It lies outside
// the heap, so that the collector does not make room for as much again.
func readFile(name string, source *os.File, size int, closer io.Closer) (*file, error) {
	data, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("read %s into memory: %w", name, err)
	}
	hugepage.Advise(data)
	if _, err := source.ReadAt(data, 0); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), data.Unmap())
	}
	return &file{name: name, source: bytes.NewReader(data), closer: closer, data: data}, nil
}

// openFile checks a file that this process did not write. It closes closer on failure.
func openFile(name string, source *os.File, size int64, closer io.Closer) (_ *KB, err error) {
	var f *file
	if size <= int64(checkAtOpen) {
		f, err = readFile(name, source, int(size), closer)
	} else {
		f, err = mapFile(name, source, closer)
	}
	if err != nil {
		return nil, errors.Join(err, closer.Close())
	}
	if err := f.header.decode(f.data); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), f.release())
	}
	f.checkLazily()
	k := newKB(f)
	if len(f.data) <= checkAtOpen {
		if err := k.Verify(); err != nil {
			return nil, errors.Join(err, f.release())
		}
		f.checked = nil
	}
	return k, nil
}

func (f *file) blocks() int { return int(f.header.Sections[checksumsSection].Size / 4) }

func (f *file) checkLazily() { f.checked = make([]atomic.Uint64, f.blocks()/64+1) }

// sound checks the blocks under size bytes at p.
func (f *file) sound(p unsafe.Pointer, size uintptr) bool {
	start := uintptr(p) - uintptr(unsafe.Pointer(&f.data[0])) - headerSize
	for block := start / blockSize; block <= (start+size-1)/blockSize; block++ {
		if f.checked[block/64].Load()&(1<<(block%64)) == 0 && !f.check(int(block), f.block(int(block))) {
			return false
		}
	}
	return true
}

func (f *file) block(n int) []byte {
	rest := f.data[headerSize+n*blockSize : f.header.Sections[checksumsSection].Offset]
	return rest[:min(blockSize, len(rest))]
}

func (f *file) check(block int, content []byte) bool {
	sums := f.data[f.header.Sections[checksumsSection].Offset:]
	if f.damaged.Load() || checksum(content) != binary.LittleEndian.Uint32(sums[4*block:]) {
		f.damaged.Store(true)
		return false
	}
	f.checked[block/64].Or(1 << (block % 64))
	return true
}

func (f *file) release() error { return errors.Join(f.data.Unmap(), f.closer.Close()) }

// Err reports damage found so far. A file of over 128 MiB is checked as it is read, and a damaged
// part reads as empty, so call Err before you trust or save a result. Err also reports that such a
// file has been written over; see [Options.Private].
func (k *KB) Err() error {
	if k.damaged.Load() {
		return fmt.Errorf("%s: %w", k.name, errDamaged)
	}
	var now header
	if k.checked != nil && (binary.Read(io.NewSectionReader(k.source, 0, headerSize), binary.LittleEndian, &now) != nil || now != k.header) {
		return fmt.Errorf("%s was written over while in use; to replace a KB, rename the new file to it", k.name)
	}
	return nil
}

// Verify checks the whole file now.
func (k *KB) Verify() error {
	// Reading through the mapping would make all of the file resident.
	buffer, err := make([]byte, blockSize), k.Err()
	for block := 0; err == nil && k.checked != nil && block < k.blocks() && !k.damaged.Load(); block++ {
		content := buffer[:len(k.block(block))]
		if _, err := k.source.ReadAt(content, int64(headerSize+block*blockSize)); err != nil {
			return err
		}
		k.check(block, content)
	}
	return k.Err()
}

// Fingerprint identifies the KB's content, whatever the files that it came from.
func (k *KB) Fingerprint() string {
	sum := sha256.Sum256(append(k.data[:headerSize:headerSize], k.data[k.header.Sections[checksumsSection].Offset:]...))
	return hex.EncodeToString(sum[:16])
}

// WriteTo writes the KB as a file for [Open].
func (k *KB) WriteTo(w io.Writer) (int64, error) {
	if err := k.Verify(); err != nil {
		return 0, err
	}
	return io.Copy(w, io.NewSectionReader(k.source, 0, int64(len(k.data))))
}

// Close unmaps the KB and returns what Err does. Nothing that the KB returned may be used afterwards.
// Closing a nil or closed KB does nothing.
func (k *KB) Close() error {
	if k == nil || k.data == nil {
		return nil
	}
	err := errors.Join(k.Err(), k.release())
	k.header, k.checked = header{}, nil
	*k = *newKB(k.file) // so that a late call finds an empty KB, not unmapped memory
	return err
}
