package parsetrain

import (
	"math"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/wordvec"
)

// mostVectors bounds the size of a parser file.
const mostVectors = 50_000

// ReadVectors reads the first 50,000 word vectors of a file, at the scale that the first layer is made for.
func ReadVectors(path string) (*wordvec.Vectors, error) {
	v, err := wordvec.Read(path, mostVectors)
	if err != nil {
		return nil, err
	}
	const wanted = 0.6
	values := v.Values.Data
	rms := math.Sqrt(float64(simd.Dot(values, values)) / float64(len(values)))
	simd.Scale(values, float32(wanted/max(rms, 1e-9)))
	return v, nil
}
