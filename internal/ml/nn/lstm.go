package nn

import (
	"math"
	"math/rand/v2"

	"github.com/factmill/factmill/internal/ml/simd"
)

// LSTM is a recurrent layer that reads in one direction, made of simd.Cell.
type LSTM struct {
	Input     Dense
	Recurrent *Param
	Direction Direction
}

// Trace is what an LSTM's backward pass needs from its forward pass.
type Trace struct {
	gates, state, before, carry simd.Matrix
	zero                        []float32
}

// NewLSTM adds a layer of this many units.
func (ps *Params) NewLSTM(r *rand.Rand, in, units int, d Direction) LSTM {
	// A cell shrinks its input to about a third, so the gain makes that good.
	return LSTM{ps.NewDense(r, in, 3*units, 2), ps.New(r, units, 3*units, 1/math.Sqrt(float64(units))), d}
}

// Forward fills out, which has a row for each row of x and a column for each unit.
func (l LSTM) Forward(t *Trace, p *Packing, out, x simd.Matrix) {
	l.Input.Forward(&t.gates, x)
	t.state.Resize(x.Rows, out.Cols)
	t.before.Resize(x.Rows, out.Cols)
	clear(t.before.Data)
	if len(t.zero) < out.Cols {
		t.zero = make([]float32, out.Cols)
	}
	for s := range p.Steps(l.Direction) {
		for i := range s.Continuing {
			copy(t.before.Row(s.First+i), out.Row(s.Before+i))
		}
		simd.MatMul(t.gates.Slice(s.First, s.Continuing), t.before.Slice(s.First, s.Continuing), l.Recurrent.Matrix)
		for i := range s.Count {
			simd.Cell(t.gates.Row(s.First+i), t.stateBefore(s, i), t.state.Row(s.First+i), out.Row(s.First+i))
		}
	}
}

func (t *Trace) stateBefore(s Step, i int) []float32 {
	if i < s.Continuing {
		return t.state.Row(s.Before + i)
	}
	return t.zero
}

// Backward adds the layer's gradients to g and fills dx. It uses up t and dOut.
func (l LSTM) Backward(g Gradients, t *Trace, p *Packing, dx *simd.Matrix, x, dOut simd.Matrix) {
	t.carry.Resize(x.Rows, dOut.Cols) // for each sequence, the gradient of its state
	clear(t.carry.Data)
	for at := p.positions() - 1; at >= 0; at-- {
		s := p.step(l.Direction, at)
		for i := range s.Count {
			row := s.First + i
			cellBackward(t.gates.Row(row), t.stateBefore(s, i), t.state.Row(row), dOut.Row(row), t.carry.Row(i))
		}
		simd.MatMul(dOut.Slice(s.Before, s.Continuing), t.gates.Slice(s.First, s.Continuing), l.Recurrent.turned)
	}
	simd.MatMulTA(*g.Of(l.Recurrent), t.before, t.gates)
	l.Input.Backward(g, dx, x, t.gates)
}

// cellBackward replaces the gates' activations by the gradients of their
// inputs, and moves carry, the gradient of the state, back one step.
func cellBackward(gates, before, state, dOut, carry []float32) {
	n := len(dOut)
	keeps, shows, values := gates[:n], gates[n:][:n], gates[2*n:][:n]
	before, state, carry = before[:n], state[:n], carry[:n]
	for i, d := range dOut {
		keep, show, value := keeps[i], shows[i], values[i]
		dState := carry[i] + d*show
		dValue := dState * (1 - keep)
		keeps[i] = dValue * keep * (before[i] - value)
		shows[i] = d * state[i] * show * (1 - show)
		values[i] = dValue * (1 - value*value)
		carry[i] = dState * keep
	}
}

// BiLSTM is two layers that read in opposite directions, with their outputs side by side.
type BiLSTM [2]LSTM

// BiTrace is the Trace of a BiLSTM, and holds its output.
type BiTrace struct {
	Out    simd.Matrix
	halves [2]Trace
	dx     simd.Matrix
}

// NewBiLSTM adds a layer with this many units in each direction.
func (ps *Params) NewBiLSTM(r *rand.Rand, in, units int) BiLSTM {
	return BiLSTM{ps.NewLSTM(r, in, units, Rightward), ps.NewLSTM(r, in, units, Leftward)}
}

// Forward fills t.Out.
func (b BiLSTM) Forward(t *BiTrace, p *Packing, x simd.Matrix) {
	units := b[0].Recurrent.Rows
	t.Out.Resize(x.Rows, 2*units)
	for i, l := range b {
		l.Forward(&t.halves[i], p, t.Out.Columns(i*units, units), x)
	}
}

// Backward adds the layer's gradients to g and fills dx. It uses up t and dOut.
// It does not read t.Out, so the caller may have changed that.
func (b BiLSTM) Backward(g Gradients, t *BiTrace, p *Packing, dx *simd.Matrix, x, dOut simd.Matrix) {
	units := b[0].Recurrent.Rows
	b[0].Backward(g, &t.halves[0], p, dx, x, dOut.Columns(0, units))
	b[1].Backward(g, &t.halves[1], p, &t.dx, x, dOut.Columns(units, units))
	simd.Axpy(dx.Data, 1, t.dx.Data)
}
