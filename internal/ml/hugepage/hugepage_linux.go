package hugepage

import "golang.org/x/sys/unix"

// Advise asks for huge pages under memory that is yet to be touched, and then under that in use. Older kernels refuse either, harmlessly.
func Advise(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE)
	_ = unix.Madvise(memory, unix.MADV_COLLAPSE)
}
