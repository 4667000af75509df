// Package encoder gives each token of a parsed document a vector, which says what it means where it stands.
// The heads that find spans and score pairs read these vectors and know nothing of what made them.
package encoder

import (
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/nlp"
)

// Encoder is a network that reads text. It is safe to share.
type Encoder interface {
	// NewReader returns a reader with its own scratch memory.
	NewReader() Reader
}

// Reader encodes documents on one goroutine.
type Reader interface {
	// Encode returns a row for each token, in order, with values of about ±1. The result belongs to the caller.
	Encode(doc *nlp.Doc) simd.Matrix
}

// FastName is what flags and models call the parser's own network.
const FastName = "fast"

// Fast returns the parser's own network as an encoder.
func Fast(parser *nlp.Pipeline) Encoder { return fast{parser} }

type fast struct{ pipeline *nlp.Pipeline }

func (f fast) NewReader() Reader { return fastReader{f.pipeline.NewParser()} }

type fastReader struct{ parser *nlp.Parser }

func (r fastReader) Encode(doc *nlp.Doc) simd.Matrix {
	values, width := r.parser.Vectors(doc)
	return simd.View(values, len(values)/width, width)
}
