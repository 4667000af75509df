package parsenet

import (
	"math"

	"github.com/factmill/factmill/internal/ml/simd"
)

// Decoder turns one sentence's scores into a tree and names, for one goroutine.
// Each result is valid until the same method is called again.
type Decoder struct {
	w                 *Weights
	arcs              Arcs
	heads, marks      []int32
	hidden, relations simd.Matrix
	classes           []uint8
	from              [][NameClasses]uint8
}

// NewDecoder returns a Decoder for these weights.
func NewDecoder(w *Weights) *Decoder { return &Decoder{w: w} }

// Heads returns each token's head. They form one tree, whose root is its own head.
func (d *Decoder) Heads(scores simd.Matrix) []int32 {
	d.arcs.Score(d.w.Shape, scores)
	return d.tree(&d.arcs.Scores)
}

const lowest = -math.MaxFloat32

// tree gives each token its best head, makes a root of the one that gains most
// by it, and then opens each cycle where that costs least. Few sentences have
// a cycle, so this is all but a maximum spanning tree, for much less work.
func (d *Decoder) tree(arcs *simd.Matrix) []int32 {
	d.heads, d.marks = resize(d.heads, arcs.Rows), resize(d.marks, arcs.Rows)
	root, top := 0, float32(lowest)
	for i := range d.heads {
		row := arcs.Row(i)
		asRoot := row[i]
		row[i] = lowest
		head := simd.ArgMax(row)
		if gain := asRoot - row[head]; gain > top {
			root, top = i, gain
		}
		d.heads[i] = int32(head)
	}
	d.heads[root] = int32(root)
	for d.markCycles(root) {
		d.openCycle(arcs)
	}
	return d.heads
}

// The marks that markCycles leaves. Others are the number of a walk, from 1.
const (
	unseen  = 0
	rooted  = -1
	onCycle = -2
)

// markCycles marks the tokens that reach the root and those on a cycle, and
// reports whether there is a cycle.
func (d *Decoder) markCycles(root int) (found bool) {
	heads, marks := d.heads, d.marks
	clear(marks)
	marks[root] = rooted
	for i := range heads {
		walk, at := int32(i+1), int32(i)
		for ; marks[at] == unseen; at = heads[at] {
			marks[at] = walk
		}
		mark := marks[at]
		switch mark {
		case rooted:
			at = int32(i)
		case walk:
			mark, found = onCycle, true
		default:
			continue
		}
		for ; marks[at] == walk; at = heads[at] {
			marks[at] = mark
		}
	}
	return found
}

// openCycle moves one token of a cycle to a head that reaches the root.
func (d *Decoder) openCycle(arcs *simd.Matrix) {
	token, head, least := -1, 0, float32(0)
	for i, mark := range d.marks {
		if mark != onCycle {
			continue
		}
		row := arcs.Row(i)
		for j, score := range row {
			if loss := row[d.heads[i]] - score; d.marks[j] == rooted && (token < 0 || loss < least) {
				token, head, least = i, j, loss
			}
		}
	}
	d.heads[token] = int32(head)
}

// Relations returns, for each token, the scores of its relation to its head.
func (d *Decoder) Relations(scores simd.Matrix, heads []int32) simd.Matrix {
	d.w.RelationInput(&d.hidden, scores, d.w.ByOffset, heads)
	d.relations.Resize(len(heads), RelationColumns)
	for i := range heads {
		copy(d.relations.Row(i), d.w.Bias)
	}
	simd.MatMul(d.relations, d.hidden, d.w.Relations)
	return d.relations.Columns(0, Relations)
}

// Names returns the best name classes in which every name has a start and one kind.
func (d *Decoder) Names(scores simd.Matrix) []uint8 {
	d.classes, d.from = resize(d.classes, scores.Rows), resize(d.from, scores.Rows)
	var best [NameClasses]float32
	for class := 1; class < NameClasses; class++ {
		best[class] = lowest / 2
	}
	for i := range d.from {
		score, from := (*[NameClasses]float32)(scores.Row(i)[NameColumn:]), &d.from[i]
		free := uint8(simd.ArgMax(best[:]))
		top := best[free]
		best[0], from[0] = top+score[0], free
		for start := uint8(1); start < NameClasses; start += 2 {
			inside, before := start+1, start
			if best[inside] > best[start] {
				before = inside
			}
			best[inside], from[inside] = best[before]+score[inside], before
			best[start], from[start] = top+score[start], free
		}
	}
	class := uint8(simd.ArgMax(best[:]))
	for i := len(d.from) - 1; i >= 0; i-- {
		d.classes[i], class = class, d.from[i][class]
	}
	return d.classes
}
