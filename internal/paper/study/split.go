package study

import (
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/paper/label"
)

// PaperExamples is the paper's 50,000 examples for training, 10,000 for validation and 10,000 for testing.
const PaperExamples = 70_000

// parts is the number of equal parts: five for training, one for validation, one for testing.
const parts = 7

// Use is what an example is for.
type Use int

// The uses.
const (
	Train Use = iota
	Validate
	Test
)

// Split returns the use of example i of n in the first fold.
func Split(i, n int) Use { return use(i*parts/n, 0) }

func use(part, fold int) Use {
	return [parts]Use{Train, Train, Train, Train, Train, Validate, Test}[(part+fold)%parts]
}

// folds returns how many folds to average: all seven, unless one has a test set of the paper's size.
func folds(examples int) int {
	if examples >= PaperExamples {
		return 1
	}
	return parts
}

// encoded is a dataset as one setup's learner sees it.
type encoded struct {
	examples []classify.Example
	parts    []uint8
}

func (r *runner) encode(s setup, examples []label.LabelledPair) *encoded {
	features := label.Features{Clusters: r.Clusters, Without: s.without, AllSupports: s.allSupports, Sentences: s.sentences}
	out := new(encoded)
	for i := range examples {
		e, part := features.Encode(&examples[i]), uint8(i*parts/len(examples))
		if s.bySubject {
			part = uint8(classify.Join(uint32(examples[i].Subject), uint32(r.Seed)) % parts)
		}
		if !s.ungrouped {
			out.examples, out.parts = append(out.examples, e), append(out.parts, part)
			continue
		}
		for j := range e.Supports { // A pair's supports stay in one part.
			alone := e
			alone.Supports = e.Supports[j : j+1]
			out.examples, out.parts = append(out.examples, alone), append(out.parts, part)
		}
	}
	return out
}

func (e *encoded) split(fold int) (sets [3][]classify.Example) {
	for i, part := range e.parts {
		u := use(int(part), fold)
		sets[u] = append(sets[u], e.examples[i])
	}
	return sets
}
