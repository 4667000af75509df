//go:build !linux && !darwin

package study

import "time"

// cpuSeconds returns the time that do takes, which is its CPU time on a machine that is not busy.
func cpuSeconds(do func()) float64 {
	began := time.Now()
	do()
	return time.Since(began).Seconds()
}
