//go:build amd64 || arm64

package simd

// The assembly kernels. Every n is a positive multiple of block, and every
// count and depth is positive.

//go:noescape
func dotVec(x, y *float32, n int) float32

// Here n is any number from block up.
//
//go:noescape
func argMaxVec(x *float32, n int) int

//go:noescape
func reachingVec(x *float32, n int, least float32) uint64

//go:noescape
func axpyVec(dst, x *float32, n int, a float32)

//go:noescape
func scaleVec(dst *float32, n int, a float32)

//go:noescape
func mulVec(dst, x *float32, n int)

//go:noescape
func adamVec(w, grad, mean, square *float32, n int, step *[7]float32)

//go:noescape
func quantizeVec(dst *uint8, x *float32, n int)

//go:noescape
func reluVec(x *float32, n int)

//go:noescape
func expVec(x *float32, n int)

//go:noescape
func logisticVec(x *float32, n int, slope, height, shift float32)

//go:noescape
func cellVec(gates, before, state, out *float32, n int)

//go:noescape
func sumRowsVec(dst, table *float32, n int, rows *int32, count int)

//go:noescape
func sumRowsInt8Vec(dst *float32, table *int8, n int, rows *int32, count int, scale float32)

//go:noescape
func prefetchVec(table *byte, stride int, rows *int32, count int)

//go:noescape
func addToRowsVec(x, table *float32, n int, rows *int32, count int, scales *float32)

//go:noescape
func treesVec(sums, features *float32, n, stride int, trees *Tree, count int)

//go:noescape
func floatTileVec(c, a, b *float32, rows, columns, depth, cRow, aRow, aColumn, bRow int)

//go:noescape
func int8TileVec(c, add *float32, a *uint8, panel *int8, start *int32, scale *float32, rows, depth, cRow, addRow, aRow int)

//go:noescape
func roundVec(dst *uint8, x *float32, n int, r *Range, steps float32)

//go:noescape
func softmaxVec(dst *uint8, x *float32, ranges *Range, rows, n, dstRow, xRow int, sharpness float32)

//go:noescape
func packStripVec(dst *int8, scale, sum, x *float32, rows, xRow int, steps float32)

//go:noescape
func byteTilesVec(c *float32, a *uint8, ranges *Range, weights *int8, scale, sum, bias *float32, rows, strips, depth, cRow, aRow int)

//go:noescape
func spreadVec(dst, x, gain *float32, n, part int)

//go:noescape
func addNormVec(x, y, gain, bias *float32, n int, share, epsilon float32)

//go:noescape
func nearGELUVec(x *float32, n int, curve *[8]float32)
