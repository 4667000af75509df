package parsetrain

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/factmill/factmill/internal/conllu"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/wordvec"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

// ReadTreebanks returns the documents of CoNLL-U files.
func ReadTreebanks(paths []string) (docs []*nlp.Doc, _ error) {
	for _, path := range paths {
		for doc, err := range conllu.ReadFile(path) {
			if err != nil {
				return nil, err
			}
			docs = append(docs, doc.Doc)
		}
	}
	return docs, nil
}

// ReadNames returns the gold documents of some files, split into those to learn from and the one in twenty to score.
func ReadNames(paths []string) (training, heldOut []gold.Document, _ error) {
	for _, path := range paths {
		docs, err := parallel.Collect(gold.Read(path))
		if err != nil {
			return nil, nil, err
		}
		if !slices.ContainsFunc(docs, func(doc gold.Document) bool { return len(doc.Entities) > 0 }) {
			return nil, nil, fmt.Errorf(`%s labels no names; its documents need "entities", each with a "type" and "spans"`, path)
		}
		for _, doc := range docs {
			if crc32.ChecksumIEEE([]byte(doc.Text))%20 == 0 {
				heldOut = append(heldOut, doc)
			} else {
				training = append(training, doc)
			}
		}
	}
	return training, heldOut, nil
}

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
