package hugepage

import "golang.org/x/sys/unix"

// advise covers pages that are yet to be touched, and then those in use. Older kernels refuse either, harmlessly.
func advise(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE)
	_ = unix.Madvise(memory, unix.MADV_COLLAPSE)
}
