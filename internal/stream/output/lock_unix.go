//go:build unix

package output

import (
	"os"

	"golang.org/x/sys/unix"
)

// hold marks a file as in use. Where the file system has no locks, nothing is taken for abandoned either.
func hold(path string) (release func()) {
	file, err := os.Open(path)
	if err == nil {
		_ = unix.Flock(int(file.Fd()), unix.LOCK_SH)
	}
	return func() { _ = file.Close() }
}

func removeUnlessHeld(path string) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // NFS gives an exclusive lock only to a writer.
	if err == nil && unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
	_ = file.Close()
}
