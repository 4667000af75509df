package bert

import (
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/simd"
)

// Quantized is an encoder with 8-bit weights. It never changes, and is safe to share.
type Quantized struct {
	Shape
	Tokenizer     *Tokenizer
	pieces        []int8
	pieceScales   []float32
	places, kinds []float32
	norm          Norm
	stack         []byteLayer
}

type byteLayer struct {
	qkv, mix, up, down byteLinear
	mixNorm, downNorm  Norm
}

// byteLinear is a Linear in bytes. A few of BERT's channels are far larger than the rest, and would take up the
// whole range of a byte. So its input is first balanced against the weights and spread, and the weights undo both.
type byteLinear struct {
	balance []float32
	w       simd.ByteMatrix
	bias    []float32
}

// Places returns the length of the longest sequence.
func (q *Quantized) Places() int { return len(q.places) / q.Width }

// Kinds returns the number of kinds of token.
func (q *Quantized) Kinds() int { return len(q.kinds) / q.Width }

// Quantize rounds a copy of the weights. The result is the same on every processor.
func (m *Model) Quantize() *Quantized {
	q := &Quantized{
		Shape: m.Shape, Tokenizer: m.Tokenizer,
		pieces: make([]int8, m.Pieces.Rows*m.Width), pieceScales: make([]float32, m.Pieces.Rows),
		places: flatten(m.Places), kinds: flatten(m.Kinds), norm: m.Norm.clone(),
	}
	for i := range m.Pieces.Rows {
		row := m.Pieces.Row(i)
		q.pieceScales[i] = max(slices.Max(row), -slices.Min(row), tiny) / 127
		for j, v := range row {
			q.pieces[i*m.Width+j] = int8(math.Round(float64(v / q.pieceScales[i])))
		}
	}
	before := m.Norm
	for _, l := range m.Stack {
		q.stack = append(q.stack, byteLayer{
			qkv: l.QKV.quantize(before.Gain), mix: l.Mix.quantize(ones(m.Width)), mixNorm: l.MixNorm.clone(),
			up: l.Up.quantize(l.MixNorm.Gain), down: l.Down.quantize(ones(m.Inner)), downNorm: l.DownNorm.clone(),
		})
		before = l.DownNorm
	}
	return q
}

const tiny = 1e-12

// quantize takes a guess at the size of each input, such as the gain of the norm that made it.
func (l Linear) quantize(inputSizes []float32) byteLinear {
	weightSizes := make([]float32, l.W.Rows)
	for k := range weightSizes {
		var sum float64
		for _, w := range l.W.Row(k) {
			sum += float64(w) * float64(w) // Exact, so a fused multiply and add changes nothing.
		}
		weightSizes[k] = float32(math.Sqrt(sum))
	}
	inputSizes, weightSizes = relative(inputSizes), relative(weightSizes)
	b, undo := byteLinear{balance: make([]float32, l.W.Rows), bias: slices.Clone(l.Bias)}, make([]float32, l.W.Rows)
	for k := range undo {
		b.balance[k] = float32(math.Sqrt(float64(weightSizes[k] / inputSizes[k])))
		undo[k] = 1 / (b.balance[k] * simd.SpreadParts)
	}
	b.w.Set(spreadColumns(l.W, undo))
	return b
}

// relative returns magnitudes over their mean. None is under a quarter, since a guess that small is seldom right.
func relative(sizes []float32) []float32 {
	sum, result := float32(tiny), make([]float32, len(sizes))
	for _, size := range sizes {
		sum += max(size, -size)
	}
	for i, size := range sizes {
		result[i] = max(max(size, -size)/sum*float32(len(sizes)), 0.25)
	}
	return result
}

func spreadColumns(m simd.Matrix, gain []float32) simd.Matrix {
	turned, result := simd.NewMatrix(m.Cols, m.Rows), simd.NewMatrix(m.Rows, m.Cols)
	simd.Transpose(turned, m)
	for j := range turned.Rows {
		simd.Spread(turned.Row(j), turned.Row(j), gain)
	}
	simd.Transpose(result, turned)
	return result
}

// Model returns a copy of the weights in floats, to tune further.
func (q *Quantized) Model() *Model {
	m := &Model{
		Shape: q.Shape, Tokenizer: q.Tokenizer, Norm: q.norm.clone(),
		Pieces: simd.NewMatrix(len(q.pieceScales), q.Width), Places: simd.NewMatrix(q.Places(), q.Width), Kinds: simd.NewMatrix(q.Kinds(), q.Width),
	}
	for i := range m.Pieces.Rows {
		q.addPiece(m.Pieces.Row(i), int32(i))
	}
	copy(m.Places.Data, q.places)
	copy(m.Kinds.Data, q.kinds)
	for _, l := range q.stack {
		m.Stack = append(m.Stack, Layer{
			QKV: l.qkv.floats(), Mix: l.mix.floats(), MixNorm: l.mixNorm.clone(),
			Up: l.up.floats(), Down: l.down.floats(), DownNorm: l.downNorm.clone(),
		})
	}
	return m
}

func (q *Quantized) addPiece(dst []float32, piece int32) {
	simd.SumRowsInt8(dst, q.pieces, []int32{piece}, q.pieceScales[piece])
}

func (b *byteLinear) floats() Linear {
	w := simd.NewMatrix(b.w.Rows, b.w.Cols)
	for k := range w.Rows {
		for j := range w.Cols {
			w.Data[k*w.Stride+j] = b.w.At(k, j)
		}
	}
	w = spreadColumns(w, ones(w.Rows))
	for k, balance := range b.balance {
		simd.Scale(w.Row(k), balance)
	}
	return Linear{w, slices.Clone(b.bias)}
}

func (n Norm) clone() Norm { return Norm{slices.Clone(n.Gain), slices.Clone(n.Bias)} }

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

func flatten(m simd.Matrix) (values []float32) {
	for i := range m.Rows {
		values = append(values, m.Row(i)...)
	}
	return values
}
