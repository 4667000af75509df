package kb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"unsafe"
)

// A KB file is little-endian, and laid out so that its arrays are used where they lie:
//
//	header     padded to headerSize, whose last four bytes are the CRC-32C of the rest
//	sections   each aligned to 64 bytes
//	checksums  the CRC-32C of every blockSize bytes between the header and here
//
// A list is two sections: 64-bit starts, one for each row and one for the end, then the items. A
// list with no items has no starts. An index is three: see the type. Items are as Go lays out
// their types on 64-bit machines, with zeros for padding.
const (
	magic      = "\x89FMKB\r\n\x1a"
	version    = 2 // 1 lacks vagueSection, detailsSection and merged items, and its inverses need resettleInverses
	headerSize = 1024
	blockSize  = 64 << 10
	alignment  = 64
)

type section int

const (
	idsSection        section = 0  // list of bytes: entities' ids, sorted, then properties'
	textSection       section = 2  // list of bytes: label, title and aliases, split by tabs
	outSection        section = 4  // list of Statement
	inSection         section = 6  // list of Statement
	deprecatedSection section = 8  // list of Statement
	datesSection      section = 10 // list of DateStatement
	classesSection    section = 12 // list of Entity
	absentSection     section = 14 // list of bytes: sorted ids and titles that Wikidata lacks or has merged
	namesSection      section = 16 // index by NameKey
	titlesSection     section = 19 // index by titleKey
	marksSection      section = 22 // a kbsource.Marks for each entity
	filterSection     section = 23 // 64-bit words
	schemasSection    section = 24 // a storedSchema for each property
	checksumsSection  section = 25 // the last in the file
	vagueSection      section = 26 // list of vagueStatement
	detailsSection    section = 28 // list of storedDetail
	sectionCount              = 30
)

type header struct {
	Magic                  [len(magic)]byte
	Version                uint32
	ChecksumsCRC           uint32
	Size                   uint64
	Entities, Properties   uint32
	Labelled, Unloaded     uint32 // counts of entities
	InstanceOf, SubclassOf Property
	Language               [32]byte // empty if no language was chosen, so that tables join a KB of any
	Sections               [sectionCount]extent
}

type extent struct{ Offset, Size uint64 }

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func (h *header) encode() ([]byte, error) {
	data := make([]byte, headerSize)
	_, err := binary.Encode(data, binary.LittleEndian, h)
	binary.LittleEndian.PutUint32(data[headerSize-4:], checksum(data[:headerSize-4]))
	return data, err
}

var errDamaged = errors.New("the KB file is damaged; build or copy it again")

// decode reads the header of a whole file, and checks that the sections lie inside the file.
func (h *header) decode(data []byte) error {
	if len(data) < headerSize {
		return fmt.Errorf("%w (it is cut short)", errDamaged)
	}
	if _, err := binary.Decode(data, binary.LittleEndian, h); err != nil {
		return err
	}
	if h.Version < 1 || h.Version > version {
		return fmt.Errorf("the KB file has format version %d, and this factmill reads up to version %d; upgrade factmill or build the KB again", h.Version, version)
	}
	if binary.LittleEndian.Uint32(data[headerSize-4:]) != checksum(data[:headerSize-4]) {
		return errDamaged
	}
	if h.Size != uint64(len(data)) {
		return fmt.Errorf("%w (it has %d bytes of %d)", errDamaged, len(data), h.Size)
	}
	sums := h.Sections[checksumsSection]
	if sums.Offset < headerSize || sums.Offset > h.Size || sums.Size != h.Size-sums.Offset || sums.Size != 4*blockCount(sums.Offset) ||
		checksum(data[sums.Offset:]) != h.ChecksumsCRC || h.Sections[marksSection].Size != uint64(h.Entities) ||
		h.Sections[schemasSection].Size != uint64(h.Properties)*uint64(unsafe.Sizeof(storedSchema{})) {
		return errDamaged
	}
	for i, s := range h.Sections {
		if section(i) != checksumsSection && s.Size > 0 && (s.Offset%alignment != 0 || s.Offset < headerSize || s.Offset > sums.Offset || s.Size > sums.Offset-s.Offset) {
			return errDamaged
		}
	}
	return nil
}

// blockCount returns the number of checksums for sections that end at end.
func blockCount(end uint64) uint64 { return (end - headerSize + blockSize - 1) / blockSize }

func arrayAt[T any](f *file, s section) []T {
	var item T
	at := f.header.Sections[s]
	if at.Size == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&f.data[at.Offset])), at.Size/uint64(unsafe.Sizeof(item)))
}

// part returns array[start:end], or nil if that is out of range or damaged. Every read of a KB goes
// through it.
func part[T any](f *file, array []T, start, end uint64) []T {
	if start >= end || end > uint64(len(array)) {
		return nil
	}
	items := array[start:end:end]
	if f.checked != nil && !f.sound(unsafe.Pointer(&items[0]), uintptr(len(items))*unsafe.Sizeof(items[0])) {
		return nil
	}
	return items
}

// itemAt is part for one item, and returns zero in place of nil.
func itemAt[T any](f *file, array []T, i int) (item T) {
	if items := part(f, array, uint64(i), uint64(i)+1); items != nil {
		return items[0]
	}
	return item
}

// list is an array cut into rows.
type list[T any] struct {
	starts []uint64
	items  []T
}

func listAt[T any](f *file, s section) list[T] {
	return list[T]{arrayAt[uint64](f, s), arrayAt[T](f, s+1)}
}

func (l *list[T]) rows() int { return max(len(l.starts)-1, 0) }

func (l *list[T]) row(f *file, i int) []T {
	bounds := part(f, l.starts, uint64(i), uint64(i)+2)
	if len(bounds) < 2 {
		return nil
	}
	return part(f, l.items, bounds[0], bounds[1])
}
