package spill

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/factmill/factmill/internal/stream/parallel"
)

const (
	smallSort    = 32      // entries below which insertion beats a radix pass
	parallelSort = 1 << 15 // entries above which buckets are worth handing to other goroutines
	maxDepth     = 256     // bytes of common prefix after which whole records are compared
)

// prefix returns the first eight bytes of record, padded with zeros, as a number that sorts as they do.
func prefix(record []byte) uint64 {
	if len(record) >= 8 {
		return binary.BigEndian.Uint64(record)
	}
	var padded [8]byte
	copy(padded[:], record)
	return binary.BigEndian.Uint64(padded[:])
}

func (s *Sorter) sort() {
	if !s.sorted {
		s.radixSort(s.entries, 0, s.Threads)
		s.sorted = true
	}
}

// radixSort sorts entries whose records agree before depth and whose keys hold the next eight
// bytes. It leaves the keys as it found them.
func (s *Sorter) radixSort(entries []entry, depth, threads int) {
	if len(entries) <= smallSort {
		s.insertionSort(entries)
		return
	}
	first, differing, ordered := entries[0].key, uint64(0), true
	for i := 1; i < len(entries); i++ {
		differing |= entries[i].key ^ first
		ordered = ordered && entries[i-1].key <= entries[i].key
	}
	switch {
	case differing == 0:
		s.sortDeeper(entries, depth+8, threads)
	case ordered:
		for len(entries) > 0 {
			n := 1
			for n < len(entries) && entries[n].key == entries[0].key {
				n++
			}
			s.radixSort(entries[:n], depth, threads)
			entries = entries[n:]
		}
	case threads > 1 && len(entries) > parallelSort:
		bounds := partition(entries, differing)
		parallel.For(threads, 256, func(_, b int) { s.radixSort(entries[bounds[b]:bounds[b+1]], depth, 1) })
	default:
		bounds := partition(entries, differing)
		for b := range 256 {
			if bounds[b+1]-bounds[b] > 1 {
				s.radixSort(entries[bounds[b]:bounds[b+1]], depth, 1)
			}
		}
	}
}

// sortDeeper sorts entries with equal keys by the bytes from depth on.
func (s *Sorter) sortDeeper(entries []entry, depth, threads int) {
	shared := entries[0].key
	switch {
	case !slices.ContainsFunc(entries, func(e entry) bool { return int(e.length) > depth }):
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.length, b.length) })
	case depth >= maxDepth:
		slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(s.record(a), s.record(b)) })
	default:
		for i, e := range entries {
			entries[i].key = prefix(s.record(e)[min(depth, int(e.length)):])
		}
		s.radixSort(entries, depth, threads)
		for i := range entries {
			entries[i].key = shared
		}
	}
}

// partition groups entries in place by the eight highest bits in which their keys differ, and
// returns the bounds of the groups.
func partition(entries []entry, differing uint64) (bounds [257]uint32) {
	shift := max(bits.Len64(differing)-8, 0) & 63
	for _, e := range entries {
		bounds[int(uint8(e.key>>shift))+1]++
	}
	var next [256]uint32
	for b := range next {
		next[b] = bounds[b]
		bounds[b+1] += bounds[b]
	}
	// Each swap puts one entry in its place. Sweeping, unlike following cycles, lets the swaps'
	// cache misses overlap.
	for unfinished := true; unfinished; {
		unfinished = false
		for b := range next {
			for i := next[b]; i < bounds[b+1]; i++ {
				to := &next[uint8(entries[i].key>>shift)]
				entries[i], entries[*to] = entries[*to], entries[i]
				*to++
			}
			unfinished = unfinished || next[b] < bounds[b+1]
		}
	}
	return bounds
}

func (s *Sorter) insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0; j-- {
			before := entries[j-1]
			if before.key < e.key || before.key == e.key && bytes.Compare(s.record(before), s.record(e)) <= 0 {
				break
			}
			entries[j] = before
		}
		entries[j] = e
	}
}
