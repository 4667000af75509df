package neural

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// Model is an encoder with its heads. It is safe to share.
type Model struct {
	Encoder *bert.Quantized
	Heads   *Heads
	Classes []mention.Class
	// Stated has a column for coreference, and then one for each property. Likely has the same for what is only implied, or no weights.
	Stated, Likely nn.Dense
}

// Same is the column of coreference.
const Same = 0

// Column returns that of a property.
func Column(property int32) int32 { return property + 1 }

// NameClasses are those of a model that reads names, and not a user's own entities.
var NameClasses = []mention.Class{
	{Type: mention.Person}, {Type: mention.Organisation}, {Type: mention.Place}, {Type: mention.Other},
	{Type: mention.Concept, Form: mention.Term}, {Type: mention.Other, Form: mention.Description},
}

// The NameClasses that are not a type of name.
const (
	TermClass uint8 = iota + uint8(mention.Other) + 1
	DescriptionClass
)

// Section is the one that tells that a file has a neural model.
const Section = "heads.about"

// about is that section. Its fields' names are part of the format.
type about struct {
	Classes []mention.Class
	Shapes  [][2]int
}

func (m *Model) all() []**nn.Param {
	return append(m.Heads.All(), &m.Stated.W, &m.Stated.Bias, &m.Likely.W, &m.Likely.Bias)
}

const largeMatrix = 100_000

// Sections returns the model as parts of a file. The heads' large matrices are stored in bytes, with a scale for each row among the floats.
func (m *Model) Sections() ([]weights.Section, error) {
	a, floats, bytes := about{Classes: m.Classes}, []float32(nil), []int8(nil)
	for _, p := range m.all() {
		if *p == nil {
			break
		}
		a.Shapes = append(a.Shapes, [2]int{(*p).Rows, (*p).Cols})
		if len((*p).Data) < largeMatrix {
			floats = append(floats, (*p).Data...)
			continue
		}
		for row := range slices.Chunk((*p).Data, (*p).Cols) {
			scale := max(slices.Max(row), -slices.Min(row), 1e-12) / math.MaxInt8
			floats = append(floats, scale)
			for _, v := range row {
				bytes = append(bytes, int8(math.Round(float64(v/scale))))
			}
		}
	}
	described, err := json.Marshal(a)
	return append(m.Encoder.Sections("encoder."), weights.Section{Name: Section, Data: described},
		weights.Section{Name: "heads.floats", Data: weights.Pack(nil, floats)}, weights.Section{Name: "heads.bytes", Data: weights.Pack(nil, bytes)}), err
}

// Open reads what Sections wrote, for a model with so many properties.
func Open(file *weights.File, properties int) (*Model, error) {
	var a about
	encoder, err := bert.Open(file, "encoder.")
	if err = cmp.Or(err, json.Unmarshal(file.Section(Section), &a)); err != nil {
		return nil, err
	}
	m := &Model{Encoder: encoder, Heads: new(Heads), Classes: a.Classes}
	all, floats, bytes := m.all(), weights.Array[float32](file.Section("heads.floats")), weights.Array[int8](file.Section("heads.bytes"))
	shapes := shapes(encoder.Width, mention.Tags(len(a.Classes)), properties)
	if !slices.Equal(a.Shapes, shapes) && !slices.Equal(a.Shapes, shapes[:len(shapes)-2]) || !validClasses(a.Classes) {
		return nil, weights.ErrDamaged
	}
	for i, shape := range a.Shapes {
		p := &nn.Param{Matrix: simd.NewMatrix(shape[0], shape[1])}
		*all[i] = p
		switch {
		case len(p.Data) < largeMatrix && len(floats) >= len(p.Data):
			floats = floats[copy(p.Data, floats):]
		case len(p.Data) >= largeMatrix && len(floats) >= p.Rows && len(bytes) >= len(p.Data):
			for row := range int32(p.Rows) {
				simd.SumRowsInt8(p.Row(int(row)), bytes, []int32{row}, floats[row])
			}
			floats, bytes = floats[p.Rows:], bytes[len(p.Data):]
		default:
			return nil, weights.ErrDamaged
		}
	}
	return m, nil
}

func shapes(width, tags, properties int) [][2]int {
	dense := func(in, out int) [][2]int { return [][2]int{{in, nn.Padded(out)}, {1, nn.Padded(out)}} }
	return slices.Concat([][2]int{{syntaxRows, width}}, dense(width, tags), dense(width, wordWidth), dense(3*width, mentionWidth),
		[][2]int{{nearnessRows, 2 * glances}, {featureRows, featureWidth}}, dense(inputWidth, 2*PairWidth), dense(width, PairWidth+1),
		dense(PairWidth, properties+1), dense(PairWidth, properties+1))
}

func validClasses(classes []mention.Class) bool {
	return len(classes) > 0 && len(classes) <= mention.MaxClasses &&
		!slices.ContainsFunc(classes, func(c mention.Class) bool {
			return c.Type >= mention.Types || c.Type.IsValue() || c.Form > mention.Figure
		})
}

// LastLayer returns the layer whose weights are the rows of m, and whose bias is its last row.
func LastLayer(m simd.Matrix) nn.Dense {
	return nn.Dense{W: &nn.Param{Matrix: simd.View(m.Data, PairWidth, m.Cols)}, Bias: &nn.Param{Matrix: simd.View(m.Row(PairWidth), 1, m.Cols)}}
}

// Weights returns those of a column of a last layer, and then its bias.
func Weights(layer nn.Dense, column int32) (all []float32) {
	for i := range PairWidth {
		all = append(all, layer.W.Row(i)[column])
	}
	return append(all, layer.Bias.Data[column])
}

// WithColumns returns a model that has further properties after its first so many. Each is a column of weights, and then its bias.
func (m *Model) WithColumns(properties int, columns simd.Matrix) *Model {
	extended, kept := *m, int(Column(int32(properties)))
	for _, layer := range []*nn.Dense{&extended.Stated, &extended.Likely} {
		if layer.W == nil {
			continue
		}
		all := simd.NewMatrix(PairWidth+1, nn.Padded(kept+columns.Cols))
		simd.Shift(all.Row(PairWidth), Prior)
		for i := range PairWidth {
			copy(all.Row(i), layer.W.Row(i)[:kept])
		}
		copy(all.Row(PairWidth), layer.Bias.Data[:kept])
		for i := range all.Rows {
			copy(all.Row(i)[kept:], columns.Row(i))
		}
		*layer = LastLayer(all)
	}
	return &extended
}

// WithoutColumn returns a model of so many properties without one of them.
func (m *Model) WithoutColumn(property, properties int) *Model {
	rest := m.WithColumns(properties, simd.Matrix{Rows: PairWidth + 1})
	for _, layer := range []*nn.Dense{&rest.Stated, &rest.Likely} {
		for i := 0; layer.W != nil && i <= PairWidth; i++ {
			row := layer.Bias.Data
			if i < PairWidth {
				row = layer.W.Row(i)
			}
			copy(row[Column(int32(property)):], row[Column(int32(property))+1:])
		}
	}
	return rest.WithColumns(properties-1, simd.Matrix{Rows: PairWidth + 1})
}
