// Package wordvec reads pretrained word vectors for the trainers that start from them.
// A text file of GloVe, word2vec or fastText goes in; its words and a matrix come out, unscaled.
package wordvec

import (
	"bufio"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/stream/input"
)

// Vectors has a row of Values for each word, in the order of the file, which is usually the commonest first.
type Vectors struct {
	Words  []string
	Values simd.Matrix
}

// Read reads at most limit lines of a word and its numbers. It skips the line of two sizes with which word2vec and fastText begin.
func Read(path string, limit int) (*Vectors, error) {
	r, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // Only read from.
	v, width := new(Vectors), 0
	lines := bufio.NewScanner(input.Text(r))
	for n := 1; len(v.Words) < limit && lines.Scan(); n++ {
		fields := strings.FieldsFunc(lines.Text(), func(r rune) bool { return r == ' ' || r == '\t' })
		if len(fields) == 0 || width == 0 && len(fields) == 2 {
			continue
		}
		if width == 0 {
			width = max(len(fields)-1, 1)
		}
		if !v.add(fields, width) {
			return nil, fmt.Errorf("%s:%d: expected a word and %d numbers split by spaces, as in GloVe's text files", path, n, width)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(v.Words) == 0 {
		return nil, fmt.Errorf("%s holds no word vectors; give a file in GloVe's text format", path)
	}
	return v, nil
}

func (v *Vectors) add(fields []string, width int) bool {
	split, data := len(fields)-width, v.Values.Data // A few of GloVe's words hold spaces.
	if split < 1 {
		return false
	}
	for _, field := range fields[split:] {
		value, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
		data = append(data, float32(value))
	}
	v.Words = append(v.Words, strings.Clone(strings.Join(fields[:split], " ")))
	v.Values = simd.View(data, len(v.Words), width)
	return true
}
