package simd

import "unsafe"

// Prefetch asks the cache for the start of each listed row of a table with so many cells a row. It does not wait for them.
func Prefetch[T any](table []T, width int, rows []int32) {
	if level != plain && len(rows) > 0 && len(table) > 0 {
		prefetchVec((*byte)(unsafe.Pointer(&table[0])), width*int(unsafe.Sizeof(table[0])), &rows[0], len(rows))
	}
}

// SumRows adds the listed rows of table, each as long as dst, to dst.
func SumRows(dst, table []float32, rows []int32) {
	n := len(dst)
	if vectorRows(n, len(table), rows) {
		sumRowsVec(&dst[0], &table[0], n, &rows[0], len(rows))
		return
	}
	for _, row := range rows {
		Axpy(dst, 1, table[int(row)*n:])
	}
}

// SumRowsInt8 adds scale times the listed rows of table, each as long as dst, to dst.
func SumRowsInt8(dst []float32, table []int8, rows []int32, scale float32) {
	n := len(dst)
	if vectorRows(n, len(table), rows) {
		sumRowsInt8Vec(&dst[0], &table[0], n, &rows[0], len(rows), scale)
		return
	}
	for _, row := range rows {
		for i, v := range table[int(row)*n:][:n] {
			dst[i] += scale * float32(v)
		}
	}
}

// AddToRows adds scales[i]*x to row rows[i] of table, whose rows are as long as x.
func AddToRows(table []float32, rows []int32, scales, x []float32) {
	n := len(x)
	need(len(scales), len(rows))
	if vectorRows(n, len(table), rows) {
		addToRowsVec(&x[0], &table[0], n, &rows[0], len(rows), &scales[0])
		return
	}
	for i, row := range rows {
		Axpy(table[int(row)*n:][:n], scales[i], x)
	}
}

// vectorRows checks that rows of width n lie in a table of this many cells,
// and reports whether the assembly can take them.
func vectorRows(n, cells int, rows []int32) bool {
	if n == 0 || len(rows) == 0 {
		return false
	}
	var last uint32
	for _, row := range rows {
		last = max(last, uint32(row))
	}
	need(cells/n, int(last)+1)
	return blocks(n) == n
}
