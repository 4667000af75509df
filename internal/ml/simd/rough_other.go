//go:build !amd64

package simd

func hasHalves() bool { return false }

func hasTranspose() bool { return false }

var (
	roughTileVec   func(c, a, b *float32, rows, columns, depth, cRow, aRow, aColumn, bRow int)
	pairColumnsVec func(cells, x *float32, n int)
	pairRowsVec    func(cells, first, second *float32, n int)
	transposeVec   func(dst, src *float32, n, dstRow, srcRow int)
)
