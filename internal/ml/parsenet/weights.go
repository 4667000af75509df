package parsenet

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"unsafe"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/simd"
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
	Fingerprint string // set by Decode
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
func (w *Weights) Encode() ([]byte, error) {
	data := append(binary.LittleEndian.AppendUint32([]byte(magic), version), make([]byte, sha256.Size)...)
	h := header{w.Shape, w.Style, uint32(len(w.Features.Keys)), uint32(len(w.Lemmas.edits))}
	for _, part := range append(append([]any{h}, w.arrays()...), w.Table) {
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	sum := sha256.Sum256(data[bodyAt:])
	copy(data[sumAt:], sum[:])
	return data, nil
}

var errDamaged = errors.New("the parser file is truncated or damaged; copy it again, or make it with `factmill parser train`")

// Verify returns an error unless data is a whole parser file of this version.
func Verify(data []byte) error {
	if err := checkVersion(data); err != nil {
		return err
	}
	if sum := sha256.Sum256(data[bodyAt:]); !bytes.Equal(sum[:], data[sumAt:bodyAt]) {
		return errDamaged
	}
	return nil
}

func checkVersion(data []byte) error {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return errors.New("not a parser file; make one with `factmill parser train`")
	}
	if len(data) < bodyAt {
		return errDamaged
	}
	if v := binary.LittleEndian.Uint32(data[len(magic):]); v != version {
		return fmt.Errorf("the parser file has version %d and this factmill reads version %d; train it again", v, version)
	}
	return nil
}

// Decode reads a file, which must not change afterwards. It leaves the checksum
// to Verify, so that built-in weights cost only the pages that are used.
func Decode(data []byte) (*Weights, error) {
	if err := checkVersion(data); err != nil {
		return nil, err
	}
	var h header
	n, err := binary.Decode(data[bodyAt:], binary.LittleEndian, &h)
	if err != nil || h.Shape.Check() != nil || uint64(h.Features)+uint64(h.Lemmas) > uint64(len(data)/16) {
		return nil, errDamaged
	}
	w, rest := NewWeights(h.Shape), data[bodyAt+n:]
	w.Style, w.Fingerprint = h.Style, hex.EncodeToString(data[sumAt:][:8])
	w.Features.Keys, w.Scales = make([]uint32, h.Features), make([]float32, h.Features)
	w.Lemmas.index.Keys, w.Lemmas.edits = make([]uint32, h.Lemmas), make([]edit, h.Lemmas)
	for _, array := range w.arrays() {
		if n, err = binary.Decode(rest[:min(binary.Size(array), len(rest))], binary.LittleEndian, array); err != nil {
			return nil, errDamaged
		}
		rest = rest[n:]
	}
	if len(rest) != int(h.Features)*int(h.Shape.Embedding) {
		return nil, errDamaged
	}
	w.Table = unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(rest))), len(rest))
	w.Features, w.Lemmas.index = NewIndex(w.Features.Keys), NewIndex(w.Lemmas.index.Keys)
	return w, nil
}
