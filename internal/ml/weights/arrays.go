package weights

import (
	"encoding/binary"
	"unsafe"
)

// Number is a type that an array of weights can hold.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Pack appends arrays of numbers and structs of them, one after another. It panics at a part with no fixed size.
func Pack(b []byte, parts ...any) []byte {
	for _, part := range parts {
		var err error
		if b, err = binary.Append(b, order, part); err != nil {
			panic(err)
		}
	}
	return b
}

// Read fills slices and pointers from what Pack wrote, and returns the data that is left.
func Read(data []byte, parts ...any) ([]byte, error) {
	for _, part := range parts {
		size := binary.Size(part)
		if size < 0 || size > len(data) {
			return nil, ErrDamaged
		}
		if _, err := binary.Decode(data[:size], order, part); err != nil {
			return nil, err
		}
		data = data[size:]
	}
	return data, nil
}

// Array returns the numbers that fill data, for reading only. It copies them
// only if the processor cannot use them where they lie.
func Array[T Number](data []byte) []T {
	size, first := unsafe.Sizeof(T(0)), unsafe.Pointer(unsafe.SliceData(data))
	n := len(data) / int(size)
	littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	if littleEndian && uintptr(first)%size == 0 {
		return unsafe.Slice((*T)(first), n)
	}
	values := make([]T, n)
	_, _ = Read(data, values) // They fit.
	return values
}
