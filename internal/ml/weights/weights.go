// Package weights stores what was learned as one file of named sections. A reader uses each section
// where it lies, so that opening a large file, mapped or built in, copies nothing.
package weights

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// A file is little-endian, and holds:
//
//	the magic, which names the kind of file
//	uint32  the version of that kind
//	uint32  the CRC-32C of everything else in the file
//	uint32  the number of sections
//	for each section: the length of its name (uint32), the name, and the length of its data (uint64)
//	each section's data, after zeros that make it begin a multiple of 64 bytes into the file
const alignment = 64

var order = binary.LittleEndian

// Section is a named part of a file.
type Section struct {
	Name string
	Data []byte
}

// File is an opened file. Its sections share the memory that it was opened from.
type File struct {
	Version  uint32
	Sections []Section
}

// The errors of Open. Callers say which kind of file it is, and how to get another.
var (
	ErrOtherKind = errors.New("not this kind of file")
	ErrDamaged   = errors.New("damaged or cut short")
)

// Append appends a file with these sections, in this order.
func Append(b []byte, magic string, version uint32, sections ...Section) []byte {
	start := len(b)
	b = order.AppendUint32(append(b, magic...), version)
	b = order.AppendUint32(b, 0) // The checksum's place.
	b = order.AppendUint32(b, uint32(len(sections)))
	for _, s := range sections {
		b = append(order.AppendUint32(b, uint32(len(s.Name))), s.Name...)
		b = order.AppendUint64(b, uint64(len(s.Data)))
	}
	for _, s := range sections {
		b = append(b, make([]byte, padding(len(b)-start))...)
		b = append(b, s.Data...)
	}
	order.PutUint32(b[start+len(magic)+4:], checksum(b[start:], magic))
	return b
}

func padding(offset int) int { return -offset & (alignment - 1) }

func checksum(file []byte, magic string) uint32 {
	table, at := crc32.MakeTable(crc32.Castagnoli), len(magic)+4
	return crc32.Update(crc32.Checksum(file[:at], table), table, file[at+4:])
}

// Version returns the number after the magic, for a kind whose early versions have another layout.
func Version(data []byte, magic string) (uint32, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return 0, ErrOtherKind
	}
	if len(rest) < 4 {
		return 0, ErrDamaged
	}
	return order.Uint32(rest), nil
}

// Open checks and reads a file, which must not change afterwards.
func Open(data []byte, magic string) (*File, error) {
	f, err := OpenBuiltIn(data, magic)
	if err == nil && order.Uint32(data[len(magic)+4:]) != checksum(data, magic) {
		return nil, ErrDamaged
	}
	return f, err
}

// OpenBuiltIn is Open without the checksum, so that an embedded file costs only the pages that are used.
func OpenBuiltIn(data []byte, magic string) (*File, error) {
	version, err := Version(data, magic)
	if err != nil {
		return nil, err
	}
	var head struct{ Version, Checksum, Sections uint32 }
	rest, err := Read(data[len(magic):], &head)
	if err != nil {
		return nil, err
	}
	f := &File{Version: version}
	var sizes []uint64
	for range head.Sections {
		if len(rest) < 12 || uint64(order.Uint32(rest)) > uint64(len(rest)-12) {
			return nil, ErrDamaged
		}
		end := 4 + int(order.Uint32(rest))
		f.Sections = append(f.Sections, Section{Name: string(rest[4:end])})
		sizes, rest = append(sizes, order.Uint64(rest[end:])), rest[end+8:]
	}
	for i, size := range sizes {
		zeros := padding(len(data) - len(rest))
		if zeros > len(rest) || size > uint64(len(rest)-zeros) {
			return nil, ErrDamaged
		}
		rest = rest[zeros:]
		f.Sections[i].Data, rest = rest[:size:size], rest[size:]
	}
	if len(rest) > 0 {
		return nil, ErrDamaged
	}
	return f, nil
}

// Section returns the data of the first section with this name, or nil if there is none.
func (f *File) Section(name string) []byte {
	for _, s := range f.Sections {
		if s.Name == name {
			return s.Data
		}
	}
	return nil
}
