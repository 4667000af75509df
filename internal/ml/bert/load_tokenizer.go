package bert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// tokenizerConfig is tokenizer_config.json. What it sets overrides tokenizer.json.
type tokenizerConfig struct {
	Class        string      `json:"tokenizer_class"`
	Lower        bool        `json:"do_lower_case"`
	StripAccents *bool       `json:"strip_accents"` // If unset, as Lower.
	SplitChinese bool        `json:"tokenize_chinese_chars"`
	Open         specialName `json:"cls_token"`
	Close        specialName `json:"sep_token"`
	Unknown      specialName `json:"unk_token"`
}

// specialName is written as a string, or as an object that holds one.
type specialName struct{ Content string }

func (s *specialName) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*struct{ Content string })(s))
	}
	return json.Unmarshal(data, &s.Content)
}

func loadTokenizer(dir string) (*Tokenizer, error) {
	config := tokenizerConfig{Lower: true, SplitChinese: true}
	pieces, err := readTokenizerJSON(dir, &config)
	if errors.Is(err, fs.ErrNotExist) {
		pieces, err = readVocabText(dir)
	}
	if err != nil {
		return nil, err
	}
	err = readJSON(dir, "tokenizer_config.json", &config)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if strings.Contains(config.Class, "Japanese") {
		return nil, fmt.Errorf("its tokenizer is %s, which needs a dictionary to find words", config.Class)
	}
	t := &Tokenizer{
		spelling:   spelling{config.Lower, *cmp.Or(config.StripAccents, &config.Lower), config.SplitChinese},
		vocabulary: newVocabulary(pieces),
	}
	names := []string{cmp.Or(config.Open.Content, "[CLS]"), cmp.Or(config.Close.Content, "[SEP]"), cmp.Or(config.Unknown.Content, "[UNK]")}
	for i, special := range []*int32{&t.Open, &t.Close, &t.Unknown} {
		piece, size := t.longest("", []byte(names[i]))
		if size < len(names[i]) {
			return nil, fmt.Errorf("its vocabulary lacks %s", names[i])
		}
		*special = piece
	}
	return t, nil
}

func readVocabText(dir string) (pieces []string, err error) {
	text, err := os.ReadFile(filepath.Join(dir, "vocab.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it has neither tokenizer.json nor vocab.txt")
	}
	for line := range strings.Lines(string(text)) {
		pieces = append(pieces, strings.TrimRightFunc(line, unicode.IsSpace))
	}
	return pieces, err
}

func readTokenizerJSON(dir string, config *tokenizerConfig) ([]string, error) {
	var file struct {
		Normalizer struct {
			Type         string
			Lowercase    bool
			StripAccents *bool `json:"strip_accents"`
			SplitChinese bool  `json:"handle_chinese_chars"`
		}
		Model struct {
			Type  string
			Mark  string `json:"continuing_subword_prefix"`
			Vocab json.RawMessage
		}
	}
	if err := readJSON(dir, "tokenizer.json", &file); err != nil {
		return nil, err
	}
	// Early files name no type.
	if file.Model.Mark != continuation || cmp.Or(file.Model.Type, "WordPiece") != "WordPiece" {
		return nil, fmt.Errorf("its tokenizer is %s, and only BERT's WordPiece is supported", cmp.Or(file.Model.Type, "of another kind"))
	}
	if file.Normalizer.Type != "BertNormalizer" {
		return nil, fmt.Errorf("its tokenizer's normalizer is %q, and only BertNormalizer is supported", file.Normalizer.Type)
	}
	config.Lower, config.StripAccents, config.SplitChinese = file.Normalizer.Lowercase, file.Normalizer.StripAccents, file.Normalizer.SplitChinese
	var numbers map[string]int
	if err := json.Unmarshal(file.Model.Vocab, &numbers); err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	// A vocabulary that listed a piece twice has a gap in its numbers.
	pieces, size := make([]string, 2*len(numbers)), 0
	for piece, number := range numbers {
		if number < 0 || number >= len(pieces) {
			return nil, fmt.Errorf("tokenizer.json: %q is number %d of %d pieces", piece, number, len(numbers))
		}
		pieces[number], size = piece, max(size, number+1)
	}
	return pieces[:size], nil
}

func readJSON(dir, name string, into any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
