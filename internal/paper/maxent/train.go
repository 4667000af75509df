package maxent

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/paper/bag"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// Train is the learner, a classify.Trainer.
func Train(ctx context.Context, examples []classify.Example, s classify.Settings) (classify.Classifier, error) {
	if err := multilabel.Check(examples, s); err != nil {
		return nil, err
	}
	set, err := bag.NewSet(ctx, examples, 1, 1, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	weights := make([][]weight, s.Labels)
	var progress sync.Mutex
	var done int64
	parallel.For(s.Threads, s.Labels, func(_, label int) {
		if ctx.Err() != nil {
			return
		}
		weights[label] = newProblem(examples, set, int32(label), s.Seed).solve(ctx)
		progress.Lock()
		defer progress.Unlock()
		done++
		if s.Progress != nil {
			s.Progress(done, int64(s.Labels))
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return assemble(slices.Concat(weights...), s.Labels), nil
}

type weight struct {
	feature uint32
	label   int32
	value   float32
}

func assemble(weights []weight, labels int) *classifier {
	slices.SortFunc(weights, func(a, b weight) int { return cmp.Or(cmp.Compare(a.feature, b.feature), cmp.Compare(a.label, b.label)) })
	c := &classifier{shape: []int32{int32(labels)}, starts: []int32{0}}
	for len(weights) > 0 {
		n := 1
		for n < len(weights) && weights[n].feature == weights[0].feature {
			n++
		}
		c.addRow(weights[:n], labels)
		weights = weights[n:]
	}
	c.vocabulary = classify.NewVocabulary(c.features)
	return c
}

// addRow fills a crowded row out with zeros, because a whole one is added by vector.
func (c *classifier) addRow(row []weight, labels int) {
	c.features = append(c.features, row[0].feature)
	whole := 4*len(row) > labels
	for label := int32(0); int(label) < labels && (whole || len(row) > 0); label++ {
		if len(row) > 0 && row[0].label == label {
			c.labels, c.weights, row = append(c.labels, label), append(c.weights, row[0].value), row[1:]
		} else if whole {
			c.labels, c.weights = append(c.labels, label), append(c.weights, 0)
		}
	}
	c.starts = append(c.starts, int32(len(c.weights)))
}
