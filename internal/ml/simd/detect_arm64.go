package simd

import "golang.org/x/sys/cpu"

var levelNames = [...]string{"none", "neon", "neon-dot"}

// detect returns the levels that this processor has, from worst to best.
func detect() []uint8 {
	if cpu.ARM64.HasASIMDDP {
		return []uint8{plain, narrow, narrowDot}
	}
	return []uint8{plain, narrow}
}
