//go:build linux || darwin

package study

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// cpuSeconds returns the user and system time that do takes on the calling goroutine.
func cpuSeconds(do func()) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before) // It fails only for an unknown clock.
	do()
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after)
	return time.Duration(after.Nano() - before.Nano()).Seconds()
}
