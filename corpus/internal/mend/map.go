package mend

import (
	"slices"
	"sort"
)

// A Map relates the bytes of a mended text to those of the written one.
type Map struct {
	Written string
	passes  [][]edit
}

// An edit is a stretch of text before a pass, and what stands for it after.
type edit [2]struct{ start, end int32 }

// The sides of an edit.
const (
	earlier = iota
	later
)

// ToWritten returns the written bytes that some mended ones stand for, without what was dropped at their edges.
func (m *Map) ToWritten(start, end int32) (_, _ int32) {
	for _, edits := range slices.Backward(m.passes) {
		start, end = move(edits, later, earlier, start, end)
	}
	return start, end
}

// ToMended is the inverse of ToWritten. What was dropped gives an empty span, and an empty span stays with the text before it.
func (m *Map) ToMended(start, end int32) (_, _ int32) {
	for _, edits := range m.passes {
		start, end = move(edits, earlier, later, start, end)
	}
	return start, end
}

// move takes a span from one side of some edits to the other. An edit that it cuts is taken whole.
func move(edits []edit, from, to int, start, end int32) (_, _ int32) {
	lastBefore := func(at int32) int {
		return sort.Search(len(edits), func(i int) bool { return edits[i][from].start >= at }) - 1
	}
	if i := lastBefore(start + 1); i >= 0 && start < edits[i][from].end {
		start = edits[i][to].start
	} else if i >= 0 {
		start += edits[i][to].end - edits[i][from].end
	}
	if i := lastBefore(end); i >= 0 {
		end = edits[i][to].end + max(0, end-edits[i][from].end)
	}
	return min(start, end), end
}
