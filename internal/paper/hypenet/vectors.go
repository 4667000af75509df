package hypenet

import (
	"math"
	"strings"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/wordvec"
)

// Vectors are word vectors of unit length, under the hashes of their lower-case words.
type Vectors struct {
	width  int
	words  []uint32
	values []float32
}

// maxVectors is how many are read, because every one is stored in the model.
const maxVectors = 100_000

// ReadVectors reads a file in GloVe's text format, or returns nil when path is empty.
func ReadVectors(path string) (*Vectors, error) {
	if path == "" {
		return nil, nil
	}
	read, err := wordvec.Read(path, maxVectors)
	if err != nil {
		return nil, err
	}
	v := &Vectors{width: read.Values.Cols, values: read.Values.Data}
	for i, word := range read.Words {
		v.words = append(v.words, classify.Hash(strings.ToLower(word)))
		vector := read.Values.Row(i)
		if norm := math.Sqrt(float64(simd.Dot(vector, vector))); norm > 0 {
			simd.Scale(vector, float32(1/norm))
		}
	}
	return v, nil
}
