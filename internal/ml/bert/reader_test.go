package bert

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/bert/berttest"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/weights"
)

// naiveEncode is the definition of an encoder, for one sequence.
func naiveEncode(m *Model, pieces, kinds []int32) simd.Matrix {
	linear := func(l Linear, x simd.Matrix) simd.Matrix {
		y := simd.View(slices.Repeat(l.Bias, x.Rows), x.Rows, l.W.Cols)
		simd.MatMul(y, x, l.W)
		return y
	}
	addNorm := func(n Norm, x, y simd.Matrix) {
		for i := range x.Rows {
			row := x.Row(i)
			simd.Axpy(row, 1, y.Row(i))
			simd.Axpy(row, -simd.Dot(row, ones(m.Width))/float32(m.Width), ones(m.Width))
			simd.Scale(row, float32(1/math.Sqrt(float64(simd.Dot(row, row)/float32(m.Width)+m.Epsilon))))
			simd.Mul(row, n.Gain)
			simd.Axpy(row, 1, n.Bias)
		}
	}
	x, size := simd.NewMatrix(len(pieces), m.Width), m.Width/m.Heads
	for i, piece := range pieces {
		simd.Axpy(x.Row(i), 1, m.Pieces.Row(int(piece)))
		simd.Axpy(x.Row(i), 1, m.Kinds.Row(int(kinds[i])))
	}
	addNorm(m.Norm, x, m.Places)
	for _, l := range m.Stack {
		qkv, mixed, shares := linear(l.QKV, x), simd.NewMatrix(x.Rows, m.Width), make([]float32, x.Rows)
		for cell := range x.Rows * m.Heads {
			i, column := cell/m.Heads, cell%m.Heads*size
			for j := range shares {
				shares[j] = simd.Dot(qkv.Row(i)[column:][:size], qkv.Row(j)[m.Width+column:]) / float32(math.Sqrt(float64(size)))
			}
			simd.Softmax(shares)
			simd.VecMat(mixed.Row(i)[column:], shares, qkv.Columns(2*m.Width+column, size))
		}
		addNorm(l.MixNorm, x, linear(l.Mix, mixed))
		inner := linear(l.Up, x)
		for i, v := range inner.Data {
			inner.Data[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
		}
		addNorm(l.DownNorm, x, linear(l.Down, inner))
	}
	return x
}

// likeness returns the mean and the least over rows of a cosine that also falls when lengths differ.
func likeness(a, b simd.Matrix) (mean, least float64) {
	least = 1
	for i := range a.Rows {
		x, y := a.Row(i), b.Row(i)
		like := float64(2 * simd.Dot(x, y) / (simd.Dot(x, x) + simd.Dot(y, y)))
		mean, least = mean+like/float64(a.Rows), min(least, like)
	}
	return mean, least
}

func drawInput(m *Model, lengths ...int) (in Input) {
	r := rand.New(rand.NewPCG(5, 5))
	for _, length := range lengths {
		for range length {
			in.Pieces = append(in.Pieces, r.Int32N(int32(m.Pieces.Rows)))
			in.Kinds = append(in.Kinds, r.Int32N(int32(m.Kinds.Rows)))
		}
		in.Ends = append(in.Ends, len(in.Pieces))
	}
	return in
}

func TestEncodeMatchesFloatsAndKeepsSequencesApart(t *testing.T) {
	for _, sizes := range []berttest.Sizes{
		berttest.Tiny,
		{Layers: 1, Heads: 8, Width: 16, Inner: 16, Places: 200},
		{Layers: 2, Heads: 2, Width: 48, Inner: 80, Places: 200},
		{Layers: 2, Heads: 2, Width: 128, Inner: 272, Places: 200},
	} {
		t.Run(fmt.Sprint(sizes), func(t *testing.T) {
			m := mustLoad(t, sizes.Folder(t))
			q, in := m.Quantize(), drawInput(m, 0, 200, 1, 17, 0, 32, 5, 100, 3)
			all, again, start := q.NewReader().Encode(in), q.Model(), 0
			for _, end := range in.Ends {
				one := Input{Pieces: in.Pieces[start:end], Kinds: in.Kinds[start:end], Ends: []int{end - start}}
				got, want := q.NewReader().Encode(one), naiveEncode(m, one.Pieces, one.Kinds)
				_, bytes := likeness(got, want)
				_, floats := likeness(naiveEncode(again, one.Pieces, one.Kinds), want)
				if !(bytes > 0.998 && floats > 0.9995) {
					t.Errorf("%d tokens: likeness of %v in bytes, and of %v in floats again", end-start, bytes, floats)
				}
				if !slices.Equal(flatten(got), flatten(all.Slice(start, end-start))) {
					t.Errorf("%d tokens: the other sequences changed the result", end-start)
				}
				start = end
			}
		})
	}
}

func TestEncodeDoesNotAllocateOnceWarm(t *testing.T) {
	m := mustLoad(t, berttest.Folder(t))
	r, in := m.Quantize().NewReader(), drawInput(m, 40, 7)
	if testing.AllocsPerRun(3, func() { r.Encode(in) }) > 0 {
		t.Error("it allocated")
	}
}

func TestSectionsRoundTrip(t *testing.T) {
	m := mustLoad(t, berttest.Folder(t, "cafe"))
	q, in := m.Quantize(), drawInput(m, 20)
	file, err := weights.Open(weights.Append(nil, "test", 1, q.Sections("e.")...), "test")
	if err != nil {
		t.Fatal(err)
	}
	opened, err := Open(file, "e.")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(opened.NewReader().Encode(in).Data, q.NewReader().Encode(in).Data) || opened.Places() != berttest.Tiny.Places {
		t.Error("the vectors changed")
	}
	tokenizer := opened.Tokenizer
	got := tokenizer.spell(append(tokenizer.Append([]int32{tokenizer.Open}, "CAFÉS ß"), tokenizer.Close))
	if got != "[CLS] cafe ##s [UNK] [SEP]" {
		t.Errorf("got the pieces %q", got)
	}
}

func TestOpenRefusesDamage(t *testing.T) {
	m := mustLoad(t, berttest.Folder(t))
	sections, in := m.Quantize().Sections(""), drawInput(m, 3)
	with := func(i int, data []byte) (*Quantized, error) {
		changed := slices.Clone(sections)
		changed[i].Data = data
		return Open(&weights.File{Sections: changed}, "")
	}
	for i, s := range sections {
		for _, data := range [][]byte{nil, s.Data[4:], slices.Concat(s.Data, make([]byte, 4))} {
			if _, err := with(i, data); !errors.Is(err, weights.ErrDamaged) {
				t.Errorf("%s with %d of %d bytes: got %v", s.Name, len(data), len(s.Data), err)
			}
		}
	}
	// The header and the vocabulary hold sizes and places. A change there is refused, or does no harm.
	for i, s := range sections[:4] {
		for place := range s.Data {
			data := slices.Clone(s.Data)
			data[place] ^= 0x81
			if q, err := with(i, data); err == nil {
				in.Pieces = q.Tokenizer.Append([]int32{q.Tokenizer.Open, q.Tokenizer.Close}, "abcdefghijklmnopqrstuvwxyz ß 0 . ,")[:3]
				q.NewReader().Encode(in)
			}
		}
	}
}

// The checksum also pins the stored format, which a released file must keep.
func TestEncoderIsTheSameBytesOnEveryProcessor(t *testing.T) {
	m := mustLoad(t, berttest.Sizes{Layers: 2, Heads: 2, Width: 128, Inner: 272, Places: 8}.Folder(t))
	if got := crc32.ChecksumIEEE(weights.Append(nil, "test", 1, m.Quantize().Sections("")...)); got != 0xf2b2157f {
		t.Errorf("the checksum is %#x", got)
	}
}
