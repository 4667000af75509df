package simd

import "golang.org/x/sys/cpu"

func hasHalves() bool { return level == wide && cpu.X86.HasAVX512BF16 }

func hasTranspose() bool { return level != plain }

// A cell is two 16-bit floats. Its product with another is the sum of theirs.
//
//go:noescape
func roughTileVec(c, a, b *float32, rows, columns, depth, cRow, aRow, aColumn, bRow int)

//go:noescape
func pairColumnsVec(cells, x *float32, n int)

//go:noescape
func pairRowsVec(cells, first, second *float32, n int)

// Here n is a multiple of 8.
//
//go:noescape
func transposeVec(dst, src *float32, n, dstRow, srcRow int)
