package hypenet

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// batch is the memory for one pass over some examples.
type batch struct {
	*network
	threads int // The two directions can run side by side.

	paths   []path
	lengths []int
	lemmaOf []int32    // The lemma row of each node of each path.
	ends    [][2]int32 // The lemma rows of each example's X and Y.
	packing nn.Packing
	lstms   [2]lstm

	pairs, dPairs, scores simd.Matrix // A row for each example.
}

type path struct {
	nodes   []classify.Node
	first   int // In lemmaOf.
	example int
	share   float32 // Of its example's average.
}

// read leaves the output layer's input in b.pairs. row gives a word's row.
func (b *batch) read(examples []*classify.Example, row func(uint32) int32) {
	b.collect(examples, row)
	parallel.For(b.threads, 2, func(_, direction int) {
		l := &b.lstms[direction]
		l.steps = slices.AppendSeq(l.steps[:0], b.packing.Steps(nn.Direction(direction)))
		b.embed(&l.in)
		l.forward(b.gates[direction])
	})
	b.pairs.Resize(len(examples), b.pairWidth())
	clear(b.pairs.Data)
	for i, p := range b.paths {
		for direction, end := range [...]int{nn.Rightward: len(p.nodes) - 1, nn.Leftward: 0} {
			last := b.lstms[direction].out.Row(b.packing.Row(i, end))
			simd.Axpy(b.pairs.Row(p.example)[direction*units:][:units], p.share, last)
		}
	}
	for i, ends := range b.ends {
		b.addEnds(b.pairs.Row(i), ends[0], ends[1])
	}
}

// addEnds fills in what follows the paths in an example's input to the output layer.
func (n *network) addEnds(pair []float32, x, y int32) {
	copy(pair[2*units:], n.lemma(x))
	copy(pair[2*units+n.lemmaWidth:], n.lemma(y))
	pair[len(pair)-1] = 1
}

func (b *batch) collect(examples []*classify.Example, row func(uint32) int32) {
	b.paths, b.lengths, b.lemmaOf, b.ends = b.paths[:0], b.lengths[:0], b.lemmaOf[:0], b.ends[:0]
	for i, e := range examples {
		b.ends = append(b.ends, [2]int32{row(e.X), row(e.Y)})
		for _, s := range e.Supports {
			if len(s.Path) > 0 {
				b.paths = append(b.paths, path{s.Path, len(b.lemmaOf), i, 1 / float32(len(e.Supports))})
			}
			for _, node := range s.Path {
				b.lemmaOf = append(b.lemmaOf, row(node.Lemma))
			}
		}
	}
	slices.SortStableFunc(b.paths, func(p, q path) int { return len(q.nodes) - len(p.nodes) })
	for _, p := range b.paths {
		b.lengths = append(b.lengths, len(p.nodes))
	}
	b.packing.Reset(b.lengths)
}

// visit calls do for each node, with its lemma's row and its own row in the packed batch.
func (b *batch) visit(do func(node classify.Node, lemma int32, row int)) {
	for i, p := range b.paths {
		for j, node := range p.nodes {
			do(node, b.lemmaOf[p.first+j], b.packing.Row(i, j))
		}
	}
}

// embeddings returns the parts of a node's input, in order.
func (l *layers) embeddings(lemma []float32, n classify.Node) [4][]float32 {
	return [4][]float32{lemma, l.tags.Row(int(n.Tag)), l.deps.Row(int(n.Dep)), l.directions.Row(int(n.Direction))}
}

func (b *batch) embed(in *simd.Matrix) {
	in.Resize(b.packing.Rows(), b.inputWidth()+units)
	clear(in.Data)
	b.visit(func(node classify.Node, lemma int32, row int) {
		rest := in.Row(row)
		for _, part := range b.embeddings(b.lemma(lemma), node) {
			rest = rest[copy(rest, part):]
		}
		rest[0] = 1
	})
}

// backward adds to g, given that b.scores holds the gradient at each logit.
func (b *batch) backward(g *gradient) {
	b.dPairs.Resize(b.pairs.Rows, b.pairs.Cols)
	clear(b.dPairs.Data)
	simd.MatMul(b.dPairs, b.scores, b.output)
	simd.MatMulTA(g.output, b.scores, b.pairs)
	for i, ends := range b.ends {
		simd.Axpy(g.lemmas.Gradient(int(ends[0])), 1, b.dPairs.Row(i)[2*units:])
		simd.Axpy(g.lemmas.Gradient(int(ends[1])), 1, b.dPairs.Row(i)[2*units+b.lemmaWidth:])
	}
	parallel.For(b.threads, 2, func(_, direction int) {
		l := &b.lstms[direction]
		l.dOut.Resize(len(b.paths), units)
		for i, p := range b.paths {
			copy(l.dOut.Row(i), b.dPairs.Row(p.example)[direction*units:])
			simd.Scale(l.dOut.Row(i), p.share)
		}
		l.backward(b.gates[direction], g.gates[direction])
	})
	for direction := range b.lstms {
		b.visit(func(node classify.Node, lemma int32, row int) {
			rest := b.lstms[direction].dIn.Row(row)
			for _, part := range g.embeddings(g.lemmas.Gradient(int(lemma)), node) {
				simd.Axpy(part, 1, rest)
				rest = rest[len(part):]
			}
		})
	}
}
