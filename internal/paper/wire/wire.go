// Package wire stores a classifier as a list of arrays: a magic string that ends in the
// version, each array's length (uint64) and little-endian values, and the CRC-32 of all that.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Array is a slice to store or to fill.
type Array struct {
	values func() (n int, slice any)
	resize func(n int)
}

// Of makes an Array of a slice.
func Of[T int32 | uint32 | float32](slice *[]T) Array {
	return Array{func() (int, any) { return len(*slice), *slice }, func(n int) { *slice = make([]T, n) }}
}

const valueSize = 4

// Append appends the stored form of the arrays.
func Append(b []byte, magic string, arrays ...Array) ([]byte, error) {
	first := len(b)
	b = append(b, magic...)
	for _, a := range arrays {
		n, values := a.values()
		var err error
		if b, err = binary.Append(binary.LittleEndian.AppendUint64(b, uint64(n)), binary.LittleEndian, values); err != nil {
			return nil, err
		}
	}
	return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b[first:])), nil
}

// ErrDamaged is for data that is cut short, changed, or at odds with itself.
var ErrDamaged = errors.New("the classifier is damaged; copy or train the model again")

// Read fills the arrays from what Append wrote.
func Read(data []byte, magic string, arrays ...Array) error {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return fmt.Errorf("the classifier is not in the format %q; train the model again with this version", magic)
	}
	end := len(data) - crc32.Size
	if end < len(magic) || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return ErrDamaged
	}
	data = data[len(magic):end]
	for _, a := range arrays {
		if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8)/valueSize {
			return ErrDamaged
		}
		a.resize(int(binary.LittleEndian.Uint64(data)))
		_, values := a.values()
		size, err := binary.Decode(data[8:], binary.LittleEndian, values)
		if err != nil {
			return ErrDamaged
		}
		data = data[8+size:]
	}
	return nil
}
