package nn

import "iter"

// Packing lays out a batch of sequences, longest first, as the rows of a
// matrix: every first item, then every second item, and so on. Each step of a
// recurrent layer is then one product of adjacent rows, with no padding.
type Packing struct {
	starts []int // the first row of each position, and then the number of rows
}

// Reset lays out sequences of these lengths, which must not increase.
func (p *Packing) Reset(lengths []int) {
	p.starts = append(p.starts[:0], 0)
	for position, alive := 0, len(lengths); ; position++ {
		for alive > 0 && lengths[alive-1] <= position {
			alive--
		}
		if alive == 0 {
			return
		}
		p.starts = append(p.starts, p.starts[position]+alive)
	}
}

// Rows returns the number of items in all the sequences.
func (p *Packing) Rows() int { return p.starts[len(p.starts)-1] }

// Row returns the row of one item.
func (p *Packing) Row(sequence, position int) int { return p.starts[position] + sequence }

// Step is the rows [First, First+Count) of one position. The first Continuing
// of them follow the rows from Before on; the rest begin their sequences.
type Step struct {
	First, Count, Before, Continuing int
}

// Direction is the order in which a recurrent layer reads.
type Direction int

// The two directions.
const (
	Rightward Direction = iota
	Leftward
)

// Steps yields the positions in the order that a layer reading this way meets them.
func (p *Packing) Steps(d Direction) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for i := 0; i < p.positions() && yield(p.step(d, i)); i++ {
		}
	}
}

func (p *Packing) positions() int { return len(p.starts) - 1 }

func (p *Packing) step(d Direction, i int) Step {
	at, before := i, i-1
	if d == Leftward {
		at, before = p.positions()-1-i, p.positions()-i
	}
	s := Step{First: p.starts[at], Count: p.starts[at+1] - p.starts[at]}
	if i > 0 {
		s.Before, s.Continuing = p.starts[before], min(s.Count, p.starts[before+1]-p.starts[before])
	}
	return s
}
