package simd

import "golang.org/x/sys/cpu"

var levelNames = [...]string{"none", "avx2", "avx-vnni", "avx512"}

// detect returns the levels that this processor has, from worst to best.
func detect() []uint8 {
	x, levels := &cpu.X86, []uint8{plain}
	if !x.HasAVX2 || !x.HasFMA {
		return levels
	}
	levels = append(levels, narrow)
	if x.HasAVXVNNI {
		levels = append(levels, narrowDot)
	}
	if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VNNI {
		levels = append(levels, wide)
	}
	return levels
}
