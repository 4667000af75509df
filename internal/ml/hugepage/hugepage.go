// Package hugepage asks the system to back large tables with huge pages. A table that is
// read at random misses the TLB on nearly every row with small ones, which costs more than the row.
package hugepage

import "unsafe"

const size, cacheLine = 2 << 20, 64

// Make returns a table of n zeros that begins on a cache line, and asks for huge pages under it if it is
// large. T must hold no pointers.
func Make[T any](n int) []T {
	bytes, unit := uintptr(n)*unsafe.Sizeof(*new(T)), uintptr(cacheLine)
	if bytes >= size/2 {
		unit = size
	}
	whole := (max(bytes, 1) + unit - 1) / unit * unit
	memory := make([]byte, whole+unit)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%unit:][:whole]
	if unit == size {
		Advise(memory)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}
