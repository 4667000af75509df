package classify

import "math/bits"

// Hash returns the feature for a string. It is part of the model format.
func Hash(s string) uint32 {
	h := uint32(2166136261)
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}

// Join returns the feature for two features in order.
func Join(a, b uint32) uint32 {
	hi, lo := bits.Mul64(uint64(a)<<32|uint64(b)^0x5851f42d4c957f2d, 0x9e3779b97f4a7c15)
	return uint32((hi ^ lo) * 0xd6e8feb86659fd93 >> 32)
}
