package nlp

import (
	_ "embed" // for the English weights
	"fmt"
	"os"
	"sync"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/parsenet"
)

// Pipeline is a trained model of one language. It is safe to share.
type Pipeline struct {
	weights *parsenet.Weights
}

//go:embed english.parser
var englishFile []byte

var english = sync.OnceValue(func() *Pipeline {
	weights, err := parsenet.OpenBuiltIn(englishFile)
	if err != nil {
		panic("nlp: the built-in weights: " + err.Error())
	}
	return &Pipeline{weights}
})

// English returns the built-in pipeline.
func English() *Pipeline { return english() }

// Load reads a file that `factmill parser train` wrote.
func Load(path string) (*Pipeline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, err := FromBytes(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// FromBytes is Load for the contents of a file, which must not change afterwards.
func FromBytes(data []byte) (*Pipeline, error) {
	weights, err := parsenet.Open(data)
	if err != nil {
		return nil, err
	}
	return &Pipeline{weights}, nil
}

// Fingerprint identifies the weights, so that a model can name the parser that it was trained on.
func (p *Pipeline) Fingerprint() string { return p.weights.Fingerprint }

// Span is a range of bytes [Start, End) in a text.
type Span = token.Span

// Tokenize appends to into the tokens that the English pipeline finds in text. It needs no model.
func Tokenize(text string, into []Span) []Span { return token.Split(text, token.Style{}, into) }
