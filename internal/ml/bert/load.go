package bert

import (
	"cmp"
	"fmt"

	"github.com/factmill/factmill/internal/ml/simd"
)

// family holds the names that one kind of model gives its tensors. Those of a layer follow its prefix.
type family struct {
	layer                            string
	query, key, value                string
	mix, mixNorm, up, down, downNorm string
	hasKinds                         bool
}

var families = map[string]family{
	"bert": {
		"encoder.layer.%d.", "attention.self.query", "attention.self.key", "attention.self.value",
		"attention.output.dense", "attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm", true,
	},
	"distilbert": {
		"transformer.layer.%d.", "attention.q_lin", "attention.k_lin", "attention.v_lin",
		"attention.out_lin", "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm", false,
	},
}

// config is config.json.
type config struct {
	Family     string  `json:"model_type"`
	Pieces     int     `json:"vocab_size"`
	Places     int     `json:"max_position_embeddings"`
	Kinds      int     `json:"type_vocab_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Activation string  `json:"hidden_act"`
	Positions  string  `json:"position_embedding_type"`
	Decoder    bool    `json:"is_decoder"`

	DistilLayers     int    `json:"n_layers"`
	DistilHeads      int    `json:"n_heads"`
	DistilWidth      int    `json:"dim"`
	DistilInner      int    `json:"hidden_dim"`
	DistilActivation string `json:"activation"`
}

// Load reads a BERT or DistilBERT from a folder in Hugging Face's layout. It ignores any head.
func Load(dir string) (*Model, error) {
	m, err := load(dir)
	if err != nil {
		return nil, fmt.Errorf("encoder %s: %w", dir, err)
	}
	return m, nil
}

func load(dir string) (*Model, error) {
	c := config{Family: "bert", Places: 512, Kinds: 2, Epsilon: 1e-12, Activation: "gelu", Positions: "absolute"}
	if err := readJSON(dir, "config.json", &c); err != nil {
		return nil, err
	}
	shape, err := c.shape()
	if err != nil {
		return nil, err
	}
	tokenizer, err := loadTokenizer(dir)
	if err != nil {
		return nil, err
	}
	if tokenizer.size() > c.Pieces {
		return nil, fmt.Errorf("its vocabulary has %d pieces, but config.json says %d", tokenizer.size(), c.Pieces)
	}
	t, err := readTensors(dir, c.Family+".")
	if err != nil {
		return nil, err
	}
	f, width := families[c.Family], shape.Width
	m := &Model{
		Shape: shape, Tokenizer: tokenizer,
		Pieces: t.matrix("embeddings.word_embeddings", c.Pieces, width),
		Places: t.matrix("embeddings.position_embeddings", c.Places, width),
		Kinds:  simd.NewMatrix(1, width),
		Norm:   t.norm("embeddings.LayerNorm", width),
	}
	if f.hasKinds {
		m.Kinds = t.matrix("embeddings.token_type_embeddings", c.Kinds, width)
	}
	for i := 0; i < shape.Layers && t.err == nil; i++ {
		at := fmt.Sprintf(f.layer, i)
		m.Stack = append(m.Stack, Layer{
			QKV: t.linear(width, width, at+f.query, at+f.key, at+f.value),
			Mix: t.linear(width, width, at+f.mix), MixNorm: t.norm(at+f.mixNorm, width),
			Up:   t.linear(width, shape.Inner, at+f.up),
			Down: t.linear(shape.Inner, width, at+f.down), DownNorm: t.norm(at+f.downNorm, width),
		})
	}
	return m, t.err
}

// shape returns the model's sizes, or says why it cannot be run.
func (c *config) shape() (Shape, error) {
	s := Shape{
		Layers: cmp.Or(c.DistilLayers, c.Layers), Heads: cmp.Or(c.DistilHeads, c.Heads),
		Width: cmp.Or(c.DistilWidth, c.Width), Inner: cmp.Or(c.DistilInner, c.Inner), Epsilon: c.Epsilon,
	}
	_, known := families[c.Family]
	activation := cmp.Or(c.DistilActivation, c.Activation)
	switch {
	case !known:
		return s, fmt.Errorf("its model_type is %q, and only bert and distilbert are supported", c.Family)
	case activation != "gelu":
		return s, fmt.Errorf("its activation is %q, and only gelu is supported", activation)
	case c.Positions != "absolute":
		return s, fmt.Errorf("its position_embedding_type is %q, and only absolute is supported", c.Positions)
	case c.Decoder:
		return s, fmt.Errorf("config.json sets is_decoder, and only encoders are supported")
	}
	return s, s.check(c.Pieces, c.Places, c.Kinds)
}

// check reports sizes that the kernels cannot take, given the rows of the three tables.
func (s Shape) check(pieces, places, kinds int) error {
	const most = 1 << 14 // Keeps sums of products of bytes within 32 bits.
	switch {
	case min(s.Layers, s.Heads, s.Width, s.Inner, pieces, places, kinds) <= 0 || !(s.Epsilon > 0):
		return fmt.Errorf("a size is missing or not positive: %+v, with %d pieces, %d places and %d kinds", s, pieces, places, kinds)
	case max(s.Layers, s.Width, s.Inner, places, kinds) > most || pieces > most*most:
		return fmt.Errorf("it is too large: %+v, with %d pieces, %d places and %d kinds", s, pieces, places, kinds)
	case s.Width%16 != 0 || s.Inner%16 != 0:
		return fmt.Errorf("its widths are %d and %d, and only multiples of 16 are supported", s.Width, s.Inner)
	case s.Width%s.Heads != 0:
		return fmt.Errorf("its width of %d cannot be shared among %d heads", s.Width, s.Heads)
	}
	return nil
}
