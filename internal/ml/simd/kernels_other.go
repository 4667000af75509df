//go:build !amd64 && !arm64

package simd

var levelNames = [...]string{"none"}

func detect() []uint8 { return []uint8{plain} }

// At the plain level nothing calls the assembly kernels, so they need only a type.
var (
	dotVec         func(x, y *float32, n int) float32
	reachingVec    func(x *float32, n int, least float32) uint64
	treesVec       func(sums, features *float32, n, stride int, trees *Tree, count int)
	argMaxVec      func(x *float32, n int) int
	axpyVec        func(dst, x *float32, n int, a float32)
	scaleVec       func(dst *float32, n int, a float32)
	mulVec         func(dst, x *float32, n int)
	adamVec        func(w, grad, mean, square *float32, n int, step *[7]float32)
	quantizeVec    func(dst *uint8, x *float32, n int)
	reluVec        func(x *float32, n int)
	expVec         func(x *float32, n int)
	logisticVec    func(x *float32, n int, slope, height, shift float32)
	cellVec        func(gates, before, state, out *float32, n int)
	sumRowsVec     func(dst, table *float32, n int, rows *int32, count int)
	sumRowsInt8Vec func(dst *float32, table *int8, n int, rows *int32, count int, scale float32)
	prefetchVec    func(table *byte, stride int, rows *int32, count int)
	addToRowsVec   func(x, table *float32, n int, rows *int32, count int, scales *float32)
	floatTileVec   func(c, a, b *float32, rows, columns, depth, cRow, aRow, aColumn, bRow int)
	int8TileVec    func(c, add *float32, a *uint8, panel *int8, start *int32, scale *float32, rows, depth, cRow, addRow, aRow int)

	roundVec     func(dst *uint8, x *float32, n int, r *Range, steps float32)
	softmaxVec   func(dst *uint8, x *float32, ranges *Range, rows, n, dstRow, xRow int, sharpness float32)
	packStripVec func(dst *int8, scale, sum, x *float32, rows, xRow int, steps float32)
	byteTilesVec func(c *float32, a *uint8, ranges *Range, weights *int8, scale, sum, bias *float32, rows, strips, depth, cRow, aRow int)
	spreadVec    func(dst, x, gain *float32, n, part int)
	addNormVec   func(x, y, gain, bias *float32, n int, share, epsilon float32)
	nearGELUVec  func(x *float32, n int, curve *[8]float32)
)
