//go:build !amd64 && !arm64

package simd

var levelNames = [...]string{"none"}

func detect() []uint8 { return []uint8{plain} }

// At the plain level nothing calls the assembly kernels.
const absent = "simd: no assembly for this processor"

func dotVec(x, y *float32, n int) float32 {
	panic(absent)
}

func reachingVec(x *float32, n int, least float32) uint64 {
	panic(absent)
}

func treesVec(sums, features *float32, n, stride int, trees *Tree, count int) {
	panic(absent)
}

func argMaxVec(x *float32, n int) int {
	panic(absent)
}

func axpyVec(dst, x *float32, n int, a float32) {
	panic(absent)
}

func scaleVec(dst *float32, n int, a float32) {
	panic(absent)
}

func mulVec(dst, x *float32, n int) {
	panic(absent)
}

func adamVec(w, grad, mean, square *float32, n int, step *[7]float32) {
	panic(absent)
}

func quantizeVec(dst *uint8, x *float32, n int) {
	panic(absent)
}

func reluVec(x *float32, n int) {
	panic(absent)
}

func expVec(x *float32, n int) {
	panic(absent)
}

func logisticVec(x *float32, n int, slope, height, shift float32) {
	panic(absent)
}

func cellVec(gates, before, state, out *float32, n int) {
	panic(absent)
}

func sumRowsVec(dst, table *float32, n int, rows *int32, count int) {
	panic(absent)
}

func sumRowsInt8Vec(dst *float32, table *int8, n int, rows *int32, count int, scale float32) {
	panic(absent)
}

func addToRowsVec(x, table *float32, n int, rows *int32, count int, scales *float32) {
	panic(absent)
}

func floatTileVec(c, a, b *float32, rows, columns, depth, cRow, aRow, aColumn, bRow int) {
	panic(absent)
}

func int8TileVec(c, add *float32, a *uint8, panel *int8, start *int32, scale *float32, rows, depth, cRow, addRow, aRow int) {
	panic(absent)
}
