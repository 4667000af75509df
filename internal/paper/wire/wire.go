// Package wire stores a classifier as a list of arrays: a magic string that ends in the
// version, each array's length (uint64) and little-endian values, and the CRC-32 of all that.
package wire

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"

	"github.com/factmill/factmill/internal/ml/weights"
)

// Append appends the stored form of some arrays, each a pointer to a slice of 32-bit numbers.
func Append(b []byte, magic string, arrays ...any) []byte {
	first := len(b)
	b = append(b, magic...)
	for _, array := range arrays {
		slice := reflect.ValueOf(array).Elem()
		b = weights.Pack(b, uint64(slice.Len()), slice.Interface())
	}
	return weights.Pack(b, crc32.ChecksumIEEE(b[first:]))
}

// ErrDamaged is for data that is cut short, changed, or at odds with itself.
var ErrDamaged = errors.New("the classifier is damaged; copy or train the model again")

// Read fills the arrays from what Append wrote.
func Read(data []byte, magic string, arrays ...any) error {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return fmt.Errorf("the classifier is not in the format %q; train the model again with this version", magic)
	}
	end := len(data) - crc32.Size
	if end < len(magic) || crc32.ChecksumIEEE(data[:end]) != weights.Array[uint32](data[end:])[0] {
		return ErrDamaged
	}
	data = data[len(magic):end]
	for _, array := range arrays {
		var n uint64
		rest, err := weights.Read(data, &n)
		if err != nil || n > uint64(len(rest))/4 {
			return ErrDamaged
		}
		slice := reflect.ValueOf(array).Elem()
		slice.Set(reflect.MakeSlice(slice.Type(), int(n), int(n)))
		data, _ = weights.Read(rest, slice.Interface()) // It fits.
	}
	return nil
}
