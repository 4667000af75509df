// Package codepoint converts between the two kinds of offset in a text: records count
// Unicode code points, and the program counts bytes.
package codepoint

import (
	"sort"
	"unicode/utf8"
)

// Index converts the offsets of one text, in any order. It lists only the characters
// of more than one byte, so it is small for English. A byte that is not UTF-8 counts as one code point.
type Index struct {
	wide   []position // Just after each of those.
	length int
}

type position struct{ bytes, points int32 }

// NewIndex indexes a text of less than 2 GiB.
func NewIndex(text string) Index {
	var x Index
	for at := 0; at < len(text); at++ {
		x.length++
		if text[at] >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(text[at:])
			x.wide = append(x.wide, position{int32(at + size), int32(x.length)})
			at += size - 1
		}
	}
	return x
}

// Len returns the number of code points.
func (x Index) Len() int { return x.length }

// Bytes returns the bytes that the first so many code points take. The caller checks that they are from 0 to Len.
func (x Index) Bytes(points int) int {
	return points + x.extra(sort.Search(len(x.wide), func(i int) bool { return int(x.wide[i].points) > points }))
}

// Points returns the code points in the first so many bytes, which end at a character's end.
func (x Index) Points(bytes int) int {
	return bytes - x.extra(sort.Search(len(x.wide), func(i int) bool { return int(x.wide[i].bytes) > bytes }))
}

// extra returns the bytes that the first n wide characters take beyond one each.
func (x Index) extra(n int) int {
	if n == 0 {
		return 0
	}
	return int(x.wide[n-1].bytes - x.wide[n-1].points)
}
