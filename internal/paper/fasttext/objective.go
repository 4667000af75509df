package fasttext

import (
	"cmp"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Loss says how the output layer's units become probabilities.
type Loss int32

// The softmaxes choose one class from the labels and "none", so two true labels share one probability.
const (
	OneVsAll            Loss = iota // A sigmoid for each label.
	Softmax                         // A unit for each class.
	HierarchicalSoftmax             // A sigmoid at each fork of a Huffman tree over the classes.
)

// objective is a loss over so many labels. The class "none" comes after them.
type objective struct {
	loss   Loss
	labels int
	// parents is the Huffman tree. Its nodes are the classes and then the forks, of which the
	// last is the root. Each other node has the unit of its parent times two, plus its side.
	parents []int32
}

func newObjective(loss Loss, labels int, examples []classify.Example) objective {
	o := objective{loss: loss, labels: labels}
	if loss != HierarchicalSoftmax {
		return o
	}
	counts := make([]int, labels+1)
	for i := range examples {
		for _, label := range examples[i].Labels {
			counts[label]++
		}
		if len(examples[i].Labels) == 0 {
			counts[labels]++
		}
	}
	var open []int
	for node := range counts {
		open = append(open, node)
	}
	o.parents = make([]int32, 2*labels)
	for unit := range int32(labels) {
		slices.SortStableFunc(open, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
		o.parents[open[0]], o.parents[open[1]] = 2*unit, 2*unit+1
		counts = append(counts, counts[open[0]]+counts[open[1]])
		open = append(open[2:], len(counts)-1)
	}
	return o
}

func (o *objective) units() int {
	if o.loss == Softmax {
		return o.labels + 1
	}
	return o.labels
}

// fork returns the unit above a node, the side that the node is on, and that unit's own node.
func (o *objective) fork(node int) (unit int32, side float32, parent int) {
	unit = o.parents[node] / 2
	return unit, float32(o.parents[node] % 2), o.labels + 1 + int(unit)
}

func (o *objective) valid() bool {
	if o.loss != HierarchicalSoftmax {
		return o.loss == OneVsAll || o.loss == Softmax
	}
	return len(o.parents) == 2*o.labels && slices.Min(o.parents) >= 0 && int(slices.Max(o.parents)) < 2*o.labels
}

// probabilities returns each label's. It overwrites logits, and reach, which has room for each node of the tree.
func (o *objective) probabilities(logits, reach []float32) []float32 {
	if o.loss == Softmax {
		simd.Softmax(logits)
		return logits[:o.labels]
	}
	simd.Sigmoid(logits)
	if o.loss == OneVsAll {
		return logits
	}
	reach[len(o.parents)] = 1
	for node := range slices.Backward(o.parents) {
		unit, side, parent := o.fork(node)
		reach[node] = reach[parent] * (side*logits[unit] + (1-side)*(1-logits[unit]))
	}
	return reach[:o.labels]
}
