package network

import "github.com/factmill/factmill/internal/ml/simd"

// joined returns one wide network whose log-odds are the mean of its members', which share a vocabulary.
func joined(members []*trainer) *trainer {
	first := members[0]
	if len(members) == 1 {
		return first
	}
	width, all := first.Width, &trainer{Options: first.Options, vocabulary: first.vocabulary}
	all.Width *= len(members)
	sideBySide := func(of func(*trainer) simd.Matrix) simd.Matrix {
		wide := simd.NewMatrix(of(first).Rows, all.Width)
		for i, t := range members {
			m := of(t)
			for row := range m.Rows {
				copy(wide.Row(row)[i*width:], m.Row(row))
			}
		}
		return wide
	}
	all.rows = sideBySide(func(t *trainer) simd.Matrix { return simd.View(t.rows, len(t.rowSquares), width) }).Data
	all.bias = all.rows[len(all.rows)-all.Width:]
	all.projection.Matrix = sideBySide(func(t *trainer) simd.Matrix { return t.projection.Matrix })
	all.labels = sideBySide(func(t *trainer) simd.Matrix { return t.labels })
	simd.Scale(all.labels.Data, 1/float32(len(members)))
	for label := range all.labels.Rows { // Only the first unit is always on, so it takes every member's bias.
		row := all.labels.Row(label)
		for unit := width; unit < all.Width; unit += width {
			row[0], row[unit] = row[0]+row[unit], 0
		}
	}
	return all
}
