package parsetrain

import (
	"math"
	"math/rand/v2"

	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/ml/simd"
)

// network is parsenet's network in floats.
type network struct {
	shape      parsenet.Shape
	params     nn.Params
	embedding  *embedding
	projection *nn.Param // of the word vectors
	layers     []nn.BiLSTM
	top        nn.Dense
	byOffset   *nn.Param
	relations  nn.Dense
}

func newNetwork(r *rand.Rand, s parsenet.Shape, e *embedding) *network {
	n := &network{shape: s, embedding: e}
	n.projection = n.params.New(r, e.vectors, int(s.Embedding), 0.7/math.Sqrt(float64(e.vectors)))
	for layer := range int(s.Layers) {
		n.layers = append(n.layers, n.params.NewBiLSTM(r, s.Input(layer), int(s.Units)))
	}
	n.top = n.params.NewDense(r, 2*int(s.Units), s.Columns(), 1)
	n.byOffset = n.params.New(r, parsenet.Offsets, int(s.Relation), 0.1)
	n.relations = n.params.NewDense(r, int(s.Relation), parsenet.RelationColumns, 1)
	return n
}

// round returns the network with 8-bit weights.
func (n *network) round() *parsenet.Weights {
	w := parsenet.NewWeights(n.shape)
	n.embedding.round(w, n.projection.Matrix)
	dense := func(to *parsenet.Dense, from nn.Dense) {
		to.Set(from.W.Matrix)
		copy(to.Bias, from.Bias.Data)
	}
	for layer, pair := range n.layers {
		for d, l := range pair {
			dense(&w.LSTMs[layer][d].Input, l.Input)
			w.LSTMs[layer][d].Recurrent.Set(l.Recurrent.Matrix)
		}
	}
	dense(&w.Top, n.top)
	w.ByOffset, w.Relations, w.Bias = n.byOffset.Matrix, n.relations.W.Matrix, n.relations.Bias.Data
	return w
}

// shard is one thread's share of a batch, with its activations and gradients.
type shard struct {
	*network
	r         *rand.Rand
	examples  []example // longest first
	dropout   *nn.Dropout
	gradients nn.Gradients

	// These have their rows in the order of the packing.
	packing                     nn.Packing
	rows                        [][]int32 // of the table, for each token
	vectors, embedded, dropped  simd.Matrix
	traces                      []nn.BiTrace
	dOutput, dInput             simd.Matrix
	states, dStates, out, dOut  simd.Matrix // and these in the order of the text
	arcs                        parsenet.Arcs
	heads                       []int32
	hidden, dHidden, dRelations simd.Matrix
}

func (n *network) newShard(seed uint64) *shard {
	return &shard{network: n, r: rand.New(rand.NewPCG(seed, 0)), gradients: n.params.NewGradients(), traces: make([]nn.BiTrace, len(n.layers))}
}

// learn adds the gradient of weight times the examples' loss to s.gradients,
// leaves that of the table's rows in s.dInput, and returns the loss.
func (s *shard) learn(weight float32) float64 {
	masks := s.r.Uint64()
	s.embed()
	x := &s.dropped
	for i, layer := range s.layers {
		s.dropout.Apply(x.Data, masks+uint64(i))
		layer.Forward(&s.traces[i], &s.packing, *x)
		x = &s.traces[i].Out
	}
	s.dropout.Apply(x.Data, masks+uint64(len(s.layers)))
	s.states.Resize(x.Rows, x.Cols)
	s.eachToken(func(inText, packed int, _ item) { copy(s.states.Row(inText), x.Row(packed)) })
	s.top.Forward(&s.out, s.states)

	loss := s.loss(weight)

	s.top.Backward(s.gradients, &s.dStates, s.states, s.dOut)
	s.dInput.Resize(x.Rows, x.Cols)
	s.eachToken(func(inText, packed int, _ item) { copy(s.dInput.Row(packed), s.dStates.Row(inText)) })
	for i := len(s.layers) - 1; i >= 0; i-- {
		s.dropout.Apply(s.dInput.Data, masks+uint64(i+1))
		s.dOutput, s.dInput = s.dInput, s.dOutput
		x = &s.dropped
		if i > 0 {
			x = &s.traces[i-1].Out
		}
		s.layers[i].Backward(s.gradients, &s.traces[i], &s.packing, &s.dInput, *x, s.dOutput)
	}
	s.dropout.Apply(s.dInput.Data, masks)
	for i, y := range s.embedded.Data {
		s.dInput.Data[i] *= 1 - y*y
	}
	simd.MatMulTA(*s.gradients.Of(s.projection), s.vectors, s.dInput)
	return loss
}

func (s *shard) eachToken(do func(inText, packed int, x item)) {
	inText := 0
	for sequence, example := range s.examples {
		for position, x := range example {
			do(inText, s.packing.Row(sequence, position), x)
			inText++
		}
	}
}

func (s *shard) embed() {
	lengths := make([]int, len(s.examples))
	for i, x := range s.examples {
		lengths[i] = len(x)
	}
	s.packing.Reset(lengths)
	n, e := s.packing.Rows(), s.embedding
	s.rows = append(s.rows[:cap(s.rows)], make([][]int32, max(n-cap(s.rows), 0))...)[:n]
	s.vectors.Resize(n, e.vectors)
	s.embedded.Resize(n, e.table.Cols)
	s.dropped.Resize(n, e.table.Cols)
	clear(s.vectors.Data)
	clear(s.embedded.Data)
	s.eachToken(func(_, i int, x item) {
		var vector []float32
		s.rows[i], vector = e.sample(s.r, x.word, s.rows[i][:0])
		copy(s.vectors.Row(i), vector)
		simd.SumRows(s.embedded.Row(i), e.table.Data, s.rows[i])
	})
	simd.MatMul(s.embedded, s.vectors, s.projection.Matrix)
	simd.Tanh(s.embedded.Data)
	copy(s.dropped.Data, s.embedded.Data)
}
