package parsenet

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"unsafe"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/weights"
)

// Weights is a trained network. Nothing changes it, so threads share it.
type Weights struct {
	Shape
	Style       token.Style
	Features    Index
	Table       []int8    // a row of Embedding values for each feature
	Scales      []float32 // and its scale
	LSTMs       [][2]LSTM // for each layer and direction
	Top         Dense
	ByOffset    simd.Matrix // each class of distance's share of the relation's hidden layer
	Relations   simd.Matrix
	Bias        []float32 // of each relation
	Lemmas      Lemmas
	Fingerprint string // set by Open
}

// Dense is a layer with 8-bit weights.
type Dense struct {
	simd.Int8Matrix
	Bias []float32
}

// LSTM is one direction of a recurrent layer.
type LSTM struct {
	Input     Dense
	Recurrent simd.Int8Matrix
}

// NewWeights returns zero weights with no features or lemmas.
func NewWeights(s Shape) *Weights {
	dense := func(in, out int) Dense { return Dense{simd.NewInt8Matrix(in, out), simd.Aligned[float32](out)} }
	units := int(s.Units)
	w := &Weights{
		Shape: s, LSTMs: make([][2]LSTM, s.Layers), Top: dense(2*units, s.Columns()),
		ByOffset:  simd.NewMatrix(Offsets, int(s.Relation)),
		Relations: simd.NewMatrix(int(s.Relation), RelationColumns), Bias: make([]float32, RelationColumns),
	}
	for layer := range w.LSTMs {
		for d := range 2 {
			w.LSTMs[layer][d] = LSTM{dense(s.Input(layer), 3*units), simd.NewInt8Matrix(units, 3*units)}
		}
	}
	return w
}

// A parser file is little-endian. It holds the magic number, the version, the
// SHA-256 of all that follows, a header, the arrays in the order that
// Weights.arrays lists them, and last the table, which is used where it lies.
const (
	magic   = "FMPARSER"
	version = 1
	sumAt   = len(magic) + 4
	bodyAt  = sumAt + sha256.Size
)

type header struct {
	Shape            Shape
	Style            token.Style
	Features, Lemmas uint32
}

// arrays lists the slices that a file holds.
func (w *Weights) arrays() []any {
	list := []any{w.Features.Keys, w.Scales, w.Lemmas.index.Keys, w.ByOffset.Data, w.Relations.Data, w.Bias}
	add := func(m simd.Int8Matrix, bias []float32) { list = append(list, m.Weights, m.Scale, m.Start, bias) }
	for _, layer := range w.LSTMs {
		for _, l := range layer {
			add(l.Input.Int8Matrix, l.Input.Bias)
			add(l.Recurrent, nil)
		}
	}
	add(w.Top.Int8Matrix, w.Top.Bias)
	return append(list, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(w.Lemmas.edits))), len(w.Lemmas.edits)*int(unsafe.Sizeof(edit{}))))
}

// Encode returns the weights as a file.
func (w *Weights) Encode() []byte {
	h := header{w.Shape, w.Style, uint32(len(w.Features.Keys)), uint32(len(w.Lemmas.edits))}
	body := weights.Pack(weights.Pack(nil, h), append(w.arrays(), w.Table)...)
	return weights.Pack([]byte(magic), uint32(version), sha256.Sum256(body), body)
}

var errDamaged = errors.New("the parser file is truncated or damaged; copy it again, or make it with `factmill parser train`")

// Open checks and reads a file, which must not change afterwards.
func Open(data []byte) (*Weights, error) {
	w, err := OpenBuiltIn(data)
	if err == nil && sha256.Sum256(data[bodyAt:]) != [sha256.Size]byte(data[sumAt:]) {
		return nil, errDamaged
	}
	return w, err
}

// OpenBuiltIn is Open without the checksum, so that embedded weights cost only the pages that are used.
func OpenBuiltIn(data []byte) (*Weights, error) {
	switch v, err := weights.Version(data, magic); {
	case errors.Is(err, weights.ErrOtherKind):
		return nil, errors.New("not a parser file; make one with `factmill parser train`")
	case len(data) < bodyAt:
		return nil, errDamaged
	case v != version:
		return nil, fmt.Errorf("the parser file has version %d and this factmill reads version %d; train it again", v, version)
	}
	var h header
	rest, err := weights.Read(data[bodyAt:], &h)
	if err != nil || h.Shape.Check() != nil || uint64(h.Features)+uint64(h.Lemmas) > uint64(len(data)/16) {
		return nil, errDamaged
	}
	w := NewWeights(h.Shape)
	w.Style, w.Fingerprint = h.Style, hex.EncodeToString(data[sumAt:][:8])
	w.Features.Keys, w.Scales = make([]uint32, h.Features), make([]float32, h.Features)
	w.Lemmas.index.Keys, w.Lemmas.edits = make([]uint32, h.Lemmas), make([]edit, h.Lemmas)
	rest, err = weights.Read(rest, w.arrays()...)
	if err != nil || len(rest) != int(h.Features)*int(h.Shape.Embedding) {
		return nil, errDamaged
	}
	w.Table = weights.Array[int8](rest)
	w.Features, w.Lemmas.index = NewIndex(w.Features.Keys), NewIndex(w.Lemmas.index.Keys)
	return w, nil
}
