// Package berttest makes tiny encoders with random weights, for tests.
package berttest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Sizes are those of an encoder.
type Sizes struct{ Layers, Heads, Width, Inner, Places int }

// Tiny is the size of the encoder that Folder writes.
var Tiny = Sizes{Layers: 2, Heads: 2, Width: 32, Inner: 64, Places: 512}

// Folder writes an uncased BERT in Hugging Face's layout, and returns the folder. It spells
// ASCII one character at a time, and has a piece for each of these words. Its weights are the same each time.
func Folder(t testing.TB, words ...string) string {
	t.Helper()
	return Tiny.Folder(t, words...)
}

// Folder is the function Folder for other sizes.
func (s Sizes) Folder(t testing.TB, words ...string) string {
	t.Helper()
	pieces, dir := vocabulary(words), t.TempDir()
	config := map[string]any{
		"model_type": "bert", "vocab_size": len(pieces), "max_position_embeddings": s.Places, "type_vocab_size": 2,
		"num_hidden_layers": s.Layers, "num_attention_heads": s.Heads, "hidden_size": s.Width, "intermediate_size": s.Inner,
	}
	for name, data := range map[string][]byte{
		"config.json":       marshal(config),
		"vocab.txt":         []byte(strings.Join(pieces, "\n") + "\n"),
		"model.safetensors": s.safetensors(len(pieces)),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func vocabulary(words []string) []string {
	pieces := []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
	for _, r := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		pieces = append(pieces, string(r), "##"+string(r))
	}
	pieces = append(pieces, strings.Split("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", "")...)
	for _, word := range words {
		word = strings.ToLower(word)
		if !slices.Contains(pieces, word) {
			pieces = append(pieces, word)
		}
	}
	return pieces
}

func (s Sizes) safetensors(pieces int) []byte {
	random, header := rand.New(rand.NewPCG(1, 2)), map[string]any{}
	var data []byte
	add := func(name string, mean, spread float64, shape ...int) {
		start, count := len(data), 1
		for _, size := range shape {
			count *= size
		}
		for range count {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(mean+spread*random.NormFloat64())))
		}
		header[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{start, len(data)}}
	}
	norm := func(name string) {
		add(name+".LayerNorm.weight", 1, 0.1, s.Width)
		add(name+".LayerNorm.bias", 0, 0.1, s.Width)
	}
	linear := func(name string, inputs, outputs int) {
		add(name+".weight", 0, 1/math.Sqrt(float64(inputs)), outputs, inputs)
		add(name+".bias", 0, 0.1, outputs)
	}
	add("embeddings.word_embeddings.weight", 0, 0.1, pieces, s.Width)
	add("embeddings.position_embeddings.weight", 0, 0.03, s.Places, s.Width)
	add("embeddings.token_type_embeddings.weight", 0, 0.03, 2, s.Width)
	norm("embeddings")
	for i := range s.Layers {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			linear(at+"attention."+name, s.Width, s.Width)
		}
		norm(at + "attention.output")
		linear(at+"intermediate.dense", s.Width, s.Inner)
		linear(at+"output.dense", s.Inner, s.Width)
		norm(at + "output")
	}
	text := marshal(header)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data)
}

func marshal(value map[string]any) []byte {
	text, _ := json.Marshal(value) // It holds only strings and whole numbers.
	return text
}
