package classify

import "math/rand/v2"

// Drop removes a random share of some rows in place, and returns the rest.
func Drop[Source rand.Source](rows []int32, share float32, random Source) []int32 {
	kept := 0
	var bits uint64
	for i, row := range rows {
		bits >>= 8
		if i%8 == 0 {
			bits = random.Uint64()
		}
		rows[kept] = row
		if uint8(bits) >= uint8(share*256) {
			kept++
		}
	}
	return rows[:kept]
}
