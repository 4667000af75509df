//go:build !unix

package output

import "os"

// Windows removes no file that a process has open, so that is the lock.
func hold(string) (release func()) { return func() {} }

func removeUnlessHeld(path string) { _ = os.Remove(path) }
