package bert

import (
	"fmt"
	"slices"

	"github.com/factmill/factmill/internal/ml/weights"
)

// An encoder is stored as a section "shape", which holds a header, and then one section for each array that arrays lists.
type header struct {
	Layers, Heads, Width, Inner int32
	Epsilon                     float32
	Pieces, Places, Kinds       int32 // The rows of each table.
	Spellings, Letters, Slots   int32 // The sizes of the vocabulary.
	Open, Close, Unknown        int32
	Spelling                    spelling
}

// array is one of an encoder's slices, with the length that its header implies.
type array struct {
	name string
	pack func() []byte
	open func(data []byte) (fits bool)
}

func arrayOf[T weights.Number](name string, values *[]T, length int) array {
	return array{
		name,
		func() []byte { return weights.Pack(nil, *values) },
		func(data []byte) bool { *values = weights.Array[T](data); return len(*values) == length },
	}
}

// arrays lists q's slices.
func (q *Quantized) arrays(h header) []array {
	v := &q.Tokenizer.vocabulary
	all := []array{
		arrayOf("letters", &v.letters, int(h.Letters)),
		arrayOf("starts", &v.starts, int(h.Spellings)+1),
		arrayOf("slots", &v.slots, int(h.Slots)),
		arrayOf("pieces", &q.pieces, int(h.Pieces)*q.Width),
		arrayOf("pieces.scale", &q.pieceScales, int(h.Pieces)),
		arrayOf("places", &q.places, int(h.Places)*q.Width),
		arrayOf("kinds", &q.kinds, int(h.Kinds)*q.Width),
	}
	norm := func(name string, n *Norm) {
		all = append(all, arrayOf(name+".gain", &n.Gain, q.Width), arrayOf(name+".bias", &n.Bias, q.Width))
	}
	linear := func(name string, l *byteLinear) {
		all = append(all,
			arrayOf(name+".balance", &l.balance, l.w.Rows), arrayOf(name, &l.w.Weights, l.w.Rows*l.w.Cols),
			arrayOf(name+".scale", &l.w.Scale, l.w.Cols), arrayOf(name+".sum", &l.w.Sum, l.w.Cols), arrayOf(name+".bias", &l.bias, l.w.Cols))
	}
	norm("norm", &q.norm)
	for i := range q.stack {
		l, at := &q.stack[i], fmt.Sprintf("%d.", i)
		linear(at+"qkv", &l.qkv)
		linear(at+"mix", &l.mix)
		norm(at+"mix.norm", &l.mixNorm)
		linear(at+"up", &l.up)
		linear(at+"down", &l.down)
		norm(at+"down.norm", &l.downNorm)
	}
	return all
}

// Sections returns the encoder and its tokenizer for a file, under names that begin with prefix.
func (q *Quantized) Sections(prefix string) []weights.Section {
	t := q.Tokenizer
	h := header{
		int32(q.Layers), int32(q.Heads), int32(q.Width), int32(q.Inner), q.Epsilon,
		int32(len(q.pieceScales)), int32(q.Places()), int32(q.Kinds()),
		int32(t.size()), int32(len(t.letters)), int32(len(t.slots)),
		t.Open, t.Close, t.Unknown, t.spelling,
	}
	sections := []weights.Section{{Name: prefix + "shape", Data: weights.Pack(nil, h)}}
	for _, a := range q.arrays(h) {
		sections = append(sections, weights.Section{Name: prefix + a.name, Data: a.pack()})
	}
	return sections
}

// Open returns the encoder that Sections stored, which uses the file's data where it lies. Its errors wrap weights.ErrDamaged.
func Open(file *weights.File, prefix string) (*Quantized, error) {
	damaged := func(name string) error {
		return fmt.Errorf("the encoder's section %s%s is %w", prefix, name, weights.ErrDamaged)
	}
	var h header
	rest, err := weights.Read(file.Section(prefix+"shape"), &h)
	shape := Shape{Layers: int(h.Layers), Heads: int(h.Heads), Width: int(h.Width), Inner: int(h.Inner), Epsilon: h.Epsilon}
	if err != nil || len(rest) > 0 || shape.check(int(h.Pieces), int(h.Places), int(h.Kinds)) != nil ||
		h.Spellings > h.Pieces || min(h.Open, h.Close, h.Unknown) < 0 || max(h.Open, h.Close, h.Unknown) >= h.Spellings {
		return nil, damaged("shape")
	}
	linear := func(inputs, outputs int) (l byteLinear) {
		l.w.Rows, l.w.Cols = inputs, outputs
		return l
	}
	width, inner := shape.Width, shape.Inner
	layer := byteLayer{qkv: linear(width, 3*width), mix: linear(width, width), up: linear(width, inner), down: linear(inner, width)}
	q := &Quantized{
		Shape:     shape,
		Tokenizer: &Tokenizer{Open: h.Open, Close: h.Close, Unknown: h.Unknown, spelling: h.Spelling},
		stack:     slices.Repeat([]byteLayer{layer}, shape.Layers),
	}
	for _, a := range q.arrays(h) {
		if !a.open(file.Section(prefix + a.name)) {
			return nil, damaged(a.name)
		}
	}
	if !q.Tokenizer.sound() {
		return nil, damaged("slots")
	}
	return q, nil
}
