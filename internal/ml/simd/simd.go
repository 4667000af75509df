// Package simd holds the arithmetic kernels of factmill's learners.
//
// Each kernel has assembly for AVX-512 (with VNNI), AVX2 and NEON, and a twin
// in plain Go. The assembly takes whole blocks of 16 floats and the twin takes
// the rest, so any length works and multiples of 16 are fastest. Lengths are
// checked before any assembly runs. Results depend on the instruction set, in
// their last bits, and on nothing else.
//
// The environment variable FACTMILL_SIMD caps the instruction set. It is one of
// none, avx2, avx-vnni and avx512, or of none, neon and neon-dot.
package simd

import (
	"os"
	"slices"
	"strings"
)

//go:generate go run -C gen . -out ../kernels_amd64.s -pkg simd

// The levels of support. The assembly knows these values.
const (
	plain     uint8 = iota
	narrow          // AVX2 or NEON
	narrowDot       // and their instructions for dot products of bytes
	wide            // AVX-512, with its own
)

var level = capLevel(detect(), os.Getenv("FACTMILL_SIMD"))

// capLevel returns the best of the levels, which begin with plain, that a limit allows.
func capLevel(levels []uint8, limit string) uint8 {
	most := slices.Index(levelNames[:], strings.ToLower(limit))
	for most >= 0 && int(levels[len(levels)-1]) > most {
		levels = levels[:len(levels)-1]
	}
	return levels[len(levels)-1]
}

// block is the number of floats that the assembly takes at a time.
const block = 16

// blocks returns how many of n floats the assembly will take.
func blocks(n int) int {
	if level == plain {
		return 0
	}
	return n &^ (block - 1)
}

// need panics unless an operand is long enough for what assembly will touch.
func need(length, least int) {
	if length < least {
		panic("simd: an operand is too short")
	}
}
