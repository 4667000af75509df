package bert

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/ml/bert/berttest"
)

// editHeader changes the JSON of a safetensors file.
func editHeader(pairs ...string) func(string) string {
	return func(file string) string {
		end := 8 + binary.LittleEndian.Uint64([]byte(file[:8]))
		header := strings.NewReplacer(pairs...).Replace(file[8:end])
		return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + file[end:]
	}
}

func TestLoadTakesTheNamesOfEarlyCheckpoints(t *testing.T) {
	dir := berttest.Folder(t)
	want := mustLoad(t, dir)
	rename := editHeader(`"embeddings.`, `"bert.embeddings.`, `"encoder.`, `"bert.encoder.`, "Norm.weight", "Norm.gamma", "Norm.bias", "Norm.beta")
	write(t, dir, "model.safetensors", rename(read(t, dir, "model.safetensors")))
	if !reflect.DeepEqual(mustLoad(t, dir), want) {
		t.Error("the model changed")
	}
}

func TestLoadDecodesHalves(t *testing.T) {
	for kind, values := range map[string]map[uint16]float32{
		"F16":  {0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 0x0001: 0x1p-24, 0: 0},
		"BF16": {0x3f80: 1, 0xc020: -2.5, 0: 0},
	} {
		for bits, want := range values {
			file := tensors{byName: map[string]tensor{"x": {kind, []int{2}, [2]int{0, 4}}}, data: binary.LittleEndian.AppendUint16([]byte{0, 0}, bits)}
			if got := file.floats("x", 2); file.err != nil || got[1] != want {
				t.Errorf("%s %#x: got %v and error %v, want %v", kind, bits, got, file.err, want)
			}
		}
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	set := func(field string) func(string) string {
		return func(config string) string { return strings.TrimSuffix(config, "}") + "," + field + "}" }
	}
	become := func(text string) func(string) string { return func(string) string { return text } }
	notANumber := string(binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(math.NaN()))))
	for _, c := range []struct {
		file string
		edit func(string) string // With none, the file is removed.
		want string
	}{
		{"config.json", nil, "config.json"},
		{"config.json", become("{"), "config.json: unexpected end"},
		{"config.json", become("{}"), "a size is missing"},
		{"config.json", set(`"model_type":"roberta"`), `model_type is "roberta"`},
		{"config.json", set(`"hidden_act":"relu"`), `activation is "relu"`},
		{"config.json", set(`"position_embedding_type":"relative_key"`), `"relative_key"`},
		{"config.json", set(`"is_decoder":true`), "is_decoder"},
		{"config.json", set(`"hidden_size":312`), "multiples of 16"},
		{"config.json", set(`"num_attention_heads":5`), "among 5 heads"},
		{"config.json", set(`"vocab_size":9`), "config.json says 9"},
		{"config.json", set(`"intermediate_size":48`), "has the shape [64 32], but config.json implies [48 32]"},
		{"config.json", set(`"num_hidden_layers":3`), "lacks encoder.layer.2."},
		{"vocab.txt", nil, "neither tokenizer.json nor vocab.txt"},
		{"vocab.txt", become("[CLS]\n[UNK]\n"), "lacks [SEP]"},
		{"tokenizer.json", become(`{"model":{"type":"Unigram","vocab":[["a",0]]}}`), "tokenizer is Unigram"},
		{"tokenizer_config.json", become(`{"cls_token":{"content":"<s>"}}`), "lacks <s>"},
		{"model.safetensors", nil, "no model.safetensors"},
		{"model.safetensors", become("version https://git-lfs.github.com/spec/v1\n"), "damaged or cut short"},
		{"model.safetensors", func(s string) string { return s[:len(s)-1] }, "damaged or cut short"},
		{"model.safetensors", func(s string) string { return s[:len(s)-4] + notANumber }, "not finite"},
		{"model.safetensors", editHeader("F32", "I8"), "holds I8"},
		{"model.safetensors", editHeader("F32", "F16"), "damaged or cut short"},
	} {
		dir := berttest.Folder(t)
		path := filepath.Join(dir, c.file)
		before, _ := os.ReadFile(path) // Some cases add a file.
		if c.edit != nil {
			write(t, dir, c.file, c.edit(string(before)))
		} else if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), dir) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}
