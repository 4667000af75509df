package bert

import (
	"math/rand/v2"

	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Tuner makes a model's weights learnable, and changes them where they lie.
// The pieces' vectors stay as they are, so that words which training never meets keep their meaning beside those that it does.
type Tuner struct {
	Params nn.Params

	model         *Model
	places, kinds *nn.Param
	norm          nn.Norm
	stack         []tunedLayer
	dropout       *nn.Dropout
}

type tunedLayer struct {
	qkv, mix, up, down nn.Dense
	mixNorm, downNorm  nn.Norm
}

// NewTuner returns a tuner whose passes drop this share of each layer's output.
func NewTuner(m *Model, r *rand.Rand, dropout float32) *Tuner {
	t := &Tuner{model: m, dropout: nn.NewDropout(r, dropout)}
	matrix := func(w simd.Matrix) *nn.Param {
		p := &nn.Param{Matrix: w}
		t.Params.Add(p)
		return p
	}
	vector := func(v []float32) *nn.Param { return matrix(simd.View(v, 1, len(v))) }
	dense := func(l Linear) nn.Dense { return nn.Dense{W: matrix(l.W), Bias: vector(l.Bias)} }
	norm := func(n Norm) nn.Norm { return nn.Norm{Gain: vector(n.Gain), Bias: vector(n.Bias), Epsilon: m.Epsilon} }
	t.places, t.kinds, t.norm = matrix(m.Places), matrix(m.Kinds), norm(m.Norm)
	for _, l := range m.Stack {
		t.stack = append(t.stack, tunedLayer{dense(l.QKV), dense(l.Mix), dense(l.Up), dense(l.Down), norm(l.MixNorm), norm(l.DownNorm)})
	}
	return t
}

// Pass runs a tuner's model forward and backward, on one goroutine.
type Pass struct {
	*Tuner
	in       Input
	seed     uint64
	rough    simd.Rough
	embedded simd.Matrix
	normed   nn.Normed
	layers   []layerPass
	attender attender
	// Gradients on their way down.
	branch, inner, narrow, triple simd.Matrix
}

// layerPass is what a layer remembers for the backward pass.
type layerPass struct {
	in, qkv, attended, mixed, inner, slope, out simd.Matrix
	attention                                   []float32
	mixNormed, downNormed                       nn.Normed
}

// NewPass returns a pass with its own scratch memory.
func (t *Tuner) NewPass() *Pass { return &Pass{Tuner: t, layers: make([]layerPass, len(t.stack))} }

// eachPlace visits each token with its place in its sequence.
func (in *Input) eachPlace(visit func(token, place int)) {
	start := 0
	for _, end := range in.Ends {
		for i := start; i < end; i++ {
			visit(i, i-start)
		}
		start = end
	}
}

// Forward returns the last layer's vectors, which are valid until the next call. The seed chooses what is dropped.
func (p *Pass) Forward(in Input, seed uint64) simd.Matrix {
	p.in, p.seed = in, seed<<8
	p.embedded.Resize(len(in.Pieces), p.model.Width)
	in.eachPlace(func(i, place int) {
		row := p.embedded.Row(i)
		copy(row, p.model.Pieces.Row(int(in.Pieces[i])))
		simd.Axpy(row, 1, p.places.Row(place))
		simd.Axpy(row, 1, p.kinds.Row(int(in.Kinds[i])))
	})
	x := p.embedded
	p.norm.Forward(&p.normed, x)
	p.dropout.Apply(x.Data, p.seed)
	for i, w := range p.stack {
		l := &p.layers[i]
		l.in = x
		w.qkv.ForwardBy(&p.rough, &l.qkv, x)
		p.attender.forward(l, in.Ends, p.model.Heads)
		w.mix.ForwardBy(&p.rough, &l.mixed, l.attended)
		p.addAndNorm(l.mixed, x, w.mixNorm, &l.mixNormed, 2*i+1)
		w.up.ForwardBy(&p.rough, &l.inner, l.mixed)
		l.slope.Resize(l.inner.Rows, l.inner.Cols)
		nn.GELU(l.inner.Data, l.slope.Data)
		w.down.ForwardBy(&p.rough, &l.out, l.inner)
		p.addAndNorm(l.out, l.mixed, w.downNorm, &l.downNormed, 2*i+2)
		x = l.out
	}
	return x
}

func (p *Pass) addAndNorm(branch, trunk simd.Matrix, norm nn.Norm, kept *nn.Normed, number int) {
	p.dropout.Apply(branch.Data, p.seed+uint64(number))
	simd.Axpy(branch.Data, 1, trunk.Data)
	norm.Forward(kept, branch)
}

// splitAtNorm is addAndNorm backward. It leaves the trunk's gradient in d, and the branch's in p.branch.
func (p *Pass) splitAtNorm(g nn.Gradients, d simd.Matrix, norm nn.Norm, kept *nn.Normed, number int) {
	norm.Backward(g, kept, d)
	p.branch.Resize(d.Rows, d.Cols)
	copy(p.branch.Data, d.Data)
	p.dropout.Apply(p.branch.Data, p.seed+uint64(number))
}

// Backward adds the gradients of the weights to g, given d, that of the last Forward's result. It overwrites d.
func (p *Pass) Backward(g nn.Gradients, d simd.Matrix) {
	for i := len(p.stack) - 1; i >= 0; i-- {
		w, l := &p.stack[i], &p.layers[i]
		p.splitAtNorm(g, d, w.downNorm, &l.downNormed, 2*i+2)
		w.down.BackwardBy(&p.rough, g, &p.inner, l.inner, p.branch)
		simd.Mul(p.inner.Data, l.slope.Data)
		w.up.BackwardBy(&p.rough, g, &p.narrow, l.mixed, p.inner)
		simd.Axpy(d.Data, 1, p.narrow.Data)
		p.splitAtNorm(g, d, w.mixNorm, &l.mixNormed, 2*i+1)
		w.mix.BackwardBy(&p.rough, g, &p.narrow, l.attended, p.branch)
		p.attender.backward(&p.triple, l, p.narrow, p.in.Ends, p.model.Heads)
		w.qkv.BackwardBy(&p.rough, g, &p.narrow, l.in, p.triple)
		simd.Axpy(d.Data, 1, p.narrow.Data)
	}
	p.dropout.Apply(d.Data, p.seed)
	p.norm.Backward(g, &p.normed, d)
	p.in.eachPlace(func(i, place int) {
		simd.Axpy(g.Of(p.places).Row(place), 1, d.Row(i))
		simd.Axpy(g.Of(p.kinds).Row(int(p.in.Kinds[i])), 1, d.Row(i))
	})
}
