package hypenet

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

// lstm is one direction's activations over a packed batch, and their gradients.
// It has the original's three gates, where the parser's nn.LSTM has a cheaper cell.
type lstm struct {
	steps                 []nn.Step
	in                    simd.Matrix // The input, then the previous step's output.
	gates                 simd.Matrix // Input, forget and output gates, then the candidate. backward leaves their gradients here.
	cell, squashed, out   simd.Matrix
	dIn, dCell, dOut, dTo simd.Matrix // dTo is the weights transposed.
}

var noState [units]float32

func split(gates []float32) (input, forget, output, candidate *[units]float32) {
	return (*[units]float32)(gates), (*[units]float32)(gates[units:]), (*[units]float32)(gates[2*units:]), (*[units]float32)(gates[3*units:])
}

func state(m *simd.Matrix, row int) *[units]float32 { return (*[units]float32)(m.Row(row)) }

// before returns sequence i's row of the step before s.
func before(m *simd.Matrix, s nn.Step, i int) *[units]float32 {
	if i >= s.Continuing {
		return &noState
	}
	return state(m, s.Before+i)
}

// forward runs over the inputs that the caller has written into l.in.
func (l *lstm) forward(weights simd.Matrix) {
	l.gates.Resize(l.in.Rows, gateWidth)
	clear(l.gates.Data)
	for _, m := range []*simd.Matrix{&l.cell, &l.squashed, &l.out} {
		m.Resize(l.in.Rows, units)
	}
	for _, s := range l.steps {
		for i := range s.Count {
			copy(l.in.Row(s.First + i)[l.in.Cols-units:], before(&l.out, s, i)[:])
		}
		simd.MatMul(l.gates.Slice(s.First, s.Count), l.in.Slice(s.First, s.Count), weights)
		for i := range s.Count {
			l.step(s.First+i, before(&l.cell, s, i))
		}
	}
}

func (l *lstm) step(row int, previous *[units]float32) {
	gates, cell, squashed, out := l.gates.Row(row), state(&l.cell, row), state(&l.squashed, row), state(&l.out, row)
	input, forget, output, candidate := split(gates)
	simd.Sigmoid(gates[:3*units])
	simd.Tanh(candidate[:])
	for k := range cell {
		cell[k] = forget[k]*previous[k] + input[k]*candidate[k]
	}
	*squashed, *out = *cell, *output
	simd.Tanh(squashed[:])
	simd.Mul(out[:], squashed[:])
}

// backward starts from l.dOut, the gradient at each sequence's last output.
// It adds to the weights' gradient, and leaves the inputs' in l.dIn.
func (l *lstm) backward(weights, gradient simd.Matrix) {
	l.dTo.Resize(weights.Cols, weights.Rows)
	simd.Transpose(l.dTo, weights)
	l.dIn.Resize(l.in.Rows, l.in.Cols)
	l.dCell.Resize(l.dOut.Rows, units)
	clear(l.dIn.Data)
	clear(l.dCell.Data)
	for _, s := range slices.Backward(l.steps) {
		for i := range s.Count {
			l.stepBack(s.First+i, before(&l.cell, s, i), state(&l.dOut, i), state(&l.dCell, i))
		}
		simd.MatMul(l.dIn.Slice(s.First, s.Count), l.gates.Slice(s.First, s.Count), l.dTo)
		for i := range s.Count {
			copy(l.dOut.Row(i), l.dIn.Row(s.First + i)[l.in.Cols-units:])
		}
	}
	simd.MatMulTA(gradient, l.in, l.gates)
}

func (l *lstm) stepBack(row int, previous, dOut, dCell *[units]float32) {
	input, forget, output, candidate := split(l.gates.Row(row))
	for k, s := range state(&l.squashed, row) {
		i, f, o, c := input[k], forget[k], output[k], candidate[k]
		d := dCell[k] + dOut[k]*o*(1-s*s)
		input[k], forget[k] = d*c*i*(1-i), d*previous[k]*f*(1-f)
		output[k], candidate[k] = dOut[k]*s*o*(1-o), d*i*(1-c*c)
		dCell[k] = d * f
	}
}
