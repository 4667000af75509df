package fasttext

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/paper/bag"
)

// Options are the settings of a training run. Zero fields take the defaults.
type Options struct {
	Loss     Loss
	NGrams   int     // The longest n-gram; 4.
	Epochs   int     // 15, or 5 for a large set.
	MinCount int     // N-grams seen fewer times get no row; 1, or 2 for a large set.
	Rate     float32 // At the start; it falls linearly to zero. 0.5.
	// Width is that of the hidden layer. A linear model cannot use more than its number of
	// classes, so the default is that number, rounded up to whole vectors, and at most 64.
	Width int
}

// large is the number of examples from which more epochs, and n-grams seen once, gain nothing.
const large = 10_000

// maxWeights bounds the stored rows at 16 MiB, by dropping the rarest n-grams.
const maxWeights = 4 << 20

// Trainer returns the learner. It runs on one core: lock-free updates would make results vary.
func Trainer(o Options) classify.Trainer {
	return func(ctx context.Context, examples []classify.Example, s classify.Settings) (classify.Classifier, error) {
		if err := multilabel.Check(examples, s); err != nil {
			return nil, err
		}
		o := o
		if len(examples) >= large {
			o.Epochs, o.MinCount = cmp.Or(o.Epochs, 5), cmp.Or(o.MinCount, 2)
		}
		t, err := newTrainer(ctx, o, examples, s)
		if err != nil {
			return nil, err
		}
		epochs, rate := cmp.Or(o.Epochs, 15), cmp.Or(o.Rate, 0.5)
		order := t.random.Perm(len(examples)) // Fixed across epochs, like the lines of fastText's file.
		done, total := int64(0), int64(epochs)*int64(len(examples))
		for range epochs {
			for _, i := range order {
				done++
				if done%1024 == 1 && ctx.Err() != nil {
					return nil, ctx.Err()
				}
				t.step(&examples[i], t.set.Rows[i], int(t.set.Sizes[i]), rate*float32(total-done+1)/float32(total))
			}
			if s.Progress != nil {
				s.Progress(done, total)
			}
		}
		if norm := float64(simd.Dot(t.output, t.output)); math.IsNaN(norm) || math.IsInf(norm, 0) {
			return nil, errors.New("fasttext diverged; lower its learning rate")
		}
		t.fold()
		t.vocabulary = classify.NewVocabulary(t.features)
		return t.classifier, nil
	}
}

type trainer struct {
	*classifier
	set    *bag.Set
	random *rand.Rand

	turned *multilabel.Output

	h, back, ones []float32
	touched       []int32   // The units that the last example got wrong,
	errors        []float32 // and the gradient of its loss at each.
}

func newTrainer(ctx context.Context, o Options, examples []classify.Example, s classify.Settings) (*trainer, error) {
	c := &classifier{objective: newObjective(o.Loss, s.Labels, examples), nGrams: min(cmp.Or(o.NGrams, 4), maxNGrams)}
	c.width = cmp.Or(o.Width, min((c.units()+15)/16*16, 64))
	set, err := bag.NewSet(ctx, examples, c.nGrams, o.MinCount, maxWeights/min(c.width, max(c.units(), 2)))
	if err != nil {
		return nil, err
	}
	c.features, c.input, c.output = set.Features, simd.Aligned[float32](len(set.Features)*c.width), simd.Aligned[float32](c.units()*c.width)
	source, scale := rand.NewPCG(s.Seed, 0), 1/float32(c.width)/math.MaxInt32
	for i := range c.input {
		c.input[i] = float32(int32(source.Uint64())) * scale
	}
	t := &trainer{
		classifier: c, set: set, random: rand.New(source), turned: multilabel.NewOutput(c.outputMatrix()),
		h: make([]float32, c.width), back: make([]float32, c.width), ones: slices.Repeat([]float32{1}, int(slices.Max(set.Sizes))),
	}
	return t, nil
}

// settled is an error too small to be worth a step. Most units of most examples are soon below it.
const settled = 1e-3

// step is one step of gradient descent on one example.
func (t *trainer) step(e *classify.Example, rows []int32, size int, rate float32) {
	t.hidden(t.h, rows, size)
	t.findErrors(e)
	if len(t.touched) == 0 {
		return
	}
	simd.Scale(t.errors, -rate)
	clear(t.back)
	for i, unit := range t.touched {
		row := t.output[int(unit)*t.width:][:t.width]
		simd.Axpy(t.back, t.errors[i]/float32(size), row)
		simd.Axpy(row, t.errors[i], t.h)
		t.turned.CopyRow(int(unit), row)
	}
	simd.AddToRows(t.input, rows, t.ones, t.back)
}

func (t *trainer) findErrors(e *classify.Example) {
	t.touched, t.errors = t.touched[:0], t.errors[:0]
	note := func(unit int32, err float32) {
		if err > settled || err < -settled {
			t.touched, t.errors = append(t.touched, unit), append(t.errors, err)
		}
	}
	if t.loss == HierarchicalSoftmax {
		for node, weight := t.class(e); node < len(t.parents); {
			unit, side, parent := t.fork(node)
			note(unit, weight*(boost.Sigmoid(simd.Dot(t.h, t.output[int(unit)*t.width:]))-side))
			node = parent
		}
		return
	}
	units := t.turned.Logits(t.h)
	t.probabilities(units, nil)
	if t.loss == OneVsAll {
		multilabel.Errors(e, units)
	} else {
		class, weight := t.class(e)
		units[class]--
		simd.Scale(units, weight)
	}
	for unit, err := range units {
		note(int32(unit), err)
	}
}

// class picks one of an example's labels at random, as fastText does, or else "none".
func (t *trainer) class(e *classify.Example) (class int, weight float32) {
	if len(e.Labels) > 0 {
		return int(e.Labels[t.random.IntN(len(e.Labels))]), 1
	}
	if len(e.Known) > 0 {
		return t.labels, 1
	}
	return t.labels, 1 - e.Doubt
}
