package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/ml/simd"
)

// tensors is model.safetensors: the length of a JSON header (uint64), the header, and the data that it describes.
// After an error, reads return nothing and err keeps the first.
type tensors struct {
	byName map[string]tensor
	data   []byte
	err    error
}

type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int
	Offsets [2]int `json:"data_offsets"`
}

var errTensors = errors.New("model.safetensors is damaged or cut short")

// oldNames are those of a layer norm's parts in the first checkpoints.
var oldNames = strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")

// readTensors reads a folder's tensors, and drops the prefix that a model with a head gives its encoder's.
func readTensors(dir, prefix string) (*tensors, error) {
	data, err := os.ReadFile(filepath.Join(dir, "model.safetensors"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it has no model.safetensors; save_pretrained in transformers writes one from other formats")
	}
	if err != nil {
		return nil, err
	}
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
		return nil, errTensors
	}
	end := 8 + binary.LittleEndian.Uint64(data)
	var header map[string]json.RawMessage
	if json.Unmarshal(data[8:end], &header) != nil {
		return nil, errTensors
	}
	delete(header, "__metadata__")
	t := &tensors{byName: map[string]tensor{}, data: data[end:]}
	for name, text := range header {
		var entry tensor
		if json.Unmarshal(text, &entry) != nil || !slices.IsSorted([]int{0, entry.Offsets[0], entry.Offsets[1], len(t.data)}) {
			return nil, errTensors
		}
		t.byName[oldNames.Replace(strings.TrimPrefix(name, prefix))] = entry
	}
	return t, nil
}

var numberTypes = map[string]struct {
	size   int
	decode func([]byte) float32
}{
	"F32":  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"BF16": {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
	"F16":  {2, fromHalf},
}

func fromHalf(b []byte) float32 {
	bits := uint32(binary.LittleEndian.Uint16(b))
	if bits&0x7c00 == 0x7c00 {
		return float32(math.NaN())
	}
	return math.Float32frombits(bits&0x8000<<16|bits&0x7fff<<13) * 0x1p112
}

// floats returns the tensor of this name, which must have this shape.
func (t *tensors) floats(name string, shape ...int) []float32 {
	if t.err != nil {
		return nil
	}
	entry, found := t.byName[name]
	number, known := numberTypes[entry.Type]
	data, count := t.data[entry.Offsets[0]:entry.Offsets[1]], 1
	for _, size := range shape {
		count *= size
	}
	switch {
	case !found:
		t.err = fmt.Errorf("model.safetensors lacks %s", name)
	case !known:
		t.err = fmt.Errorf("%s holds %s, and only F32, F16 and BF16 are supported", name, entry.Type)
	case !slices.Equal(entry.Shape, shape):
		t.err = fmt.Errorf("%s has the shape %v, but config.json implies %v", name, entry.Shape, shape)
	case len(data) != count*number.size:
		t.err = errTensors
	}
	if t.err != nil {
		return nil
	}
	values := simd.Aligned[float32](count)
	for i := range values {
		values[i] = number.decode(data[i*number.size:])
		if values[i]-values[i] != 0 {
			t.err = fmt.Errorf("%s holds a number that is not finite", name)
		}
	}
	return values
}

func (t *tensors) matrix(name string, rows, cols int) simd.Matrix {
	return simd.Matrix{Data: t.floats(name+".weight", rows, cols), Rows: rows, Cols: cols, Stride: cols}
}

func (t *tensors) norm(name string, width int) Norm {
	return Norm{t.floats(name+".weight", width), t.floats(name+".bias", width)}
}

// linear returns the named layers, each with this many outputs, side by side.
func (t *tensors) linear(inputs, outputs int, names ...string) Linear {
	var turned, bias []float32
	for _, name := range names {
		turned = append(turned, t.floats(name+".weight", outputs, inputs)...)
		bias = append(bias, t.floats(name+".bias", outputs)...)
	}
	if t.err != nil {
		return Linear{}
	}
	w := simd.NewMatrix(inputs, len(bias))
	simd.Transpose(w, simd.View(turned, len(bias), inputs))
	return Linear{w, bias}
}
