package train

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/nlp"
)

// Budgets of distant examples, which bound the memory and time of training.
const (
	maxPositives = 250_000
	maxNegatives = 450_000
	// A small corpus keeps fewer negatives: more would cost time, and teach that the facts which the KB lacks are false.
	minNegatives, negativesEachPositive, negativesEachPage = 15_000, 6, 3
	// Without an entity's features there is less to learn, and people's labels must not drown.
	portableShare = 0.4
	// Reading a page costs more than learning from it, so a large sample is labelled only until its positives
	// fill the budget. This share of it always is, to keep the examples varied.
	leastPages = 0.5
)

const (
	pilotPages = 300
	// trainingSupports is how many of a pair's supports training keeps. The later ones seldom tell, and they fill memory.
	trainingSupports = 3
)

// batch is the examples of some pages.
type batch struct {
	examples []classify.Example
	spelled  []SpelledExample
	held     []*sample.Member
	// What there was before sampling.
	pages, words, pairs, positives int
	shares                         shares
}

// arena holds the features of one thread's examples, in blocks.
type arena struct {
	features []uint32
	supports []classify.Support
	labels   []int32
	last     classify.Example // Examples that follow one another share what they can.
}

// keep copies items into a block, starting a new one when it is full.
func keep[T any](block *[]T, items []T) []T {
	if len(items) > cap(*block)-len(*block) {
		*block = make([]T, 0, max(len(items), min(2*cap(*block)+256, 1<<15)))
	}
	start := len(*block)
	*block = append(*block, items...)
	return (*block)[start:len(*block):len(*block)]
}

// add appends a copy of e to a batch.
func (a *arena) add(b *batch, e classify.Example) {
	if n := len(e.Subject); n > len(a.last.Subject) || !slices.Equal(e.Subject, a.last.Subject[:n]) {
		a.last.Subject = keep(&a.features, e.Subject)
	}
	if !slices.Equal(e.Known, a.last.Known) {
		a.last.Known = keep(&a.labels, e.Known)
	}
	if !slices.EqualFunc(e.Supports, a.last.Supports, func(a, b classify.Support) bool {
		return slices.Equal(a.Features, b.Features) && slices.Equal(a.Path, b.Path) && a.Vectors == b.Vectors
	}) {
		a.last.Supports = keep(&a.supports, e.Supports)
		for i := range a.last.Supports {
			s := &a.last.Supports[i]
			s.Features, s.Path = keep(&a.features, s.Features), slices.Clone(s.Path)
		}
	}
	e.Subject, e.Known, e.Supports = a.last.Subject[:len(e.Subject)], a.last.Known, a.last.Supports
	e.Object, e.Labels = keep(&a.features, e.Object), keep(&a.labels, e.Labels)
	b.examples = append(b.examples, e)
}

// describer reads pages for one thread.
type describer struct {
	*round
	reader *link.Reader
	writer *pair.Writer
	kept   arena
}

func (r *round) newDescriber() describer {
	return describer{round: r, reader: r.linker.NewReader(), writer: pair.NewWriter(r.linker)}
}

func (d *describer) example(x *pair.Pair) classify.Example {
	if d.Profile.Terms { // Its examples are few, and a pair is told by all its mentions.
		return d.writer.Example(x)
	}
	return d.writer.Example(&pair.Pair{Subject: x.Subject, Object: x.Object, Supports: x.Supports[:min(len(x.Supports), trainingSupports)]})
}

// distant labels the pages that the fold does not hide. A pilot on the first few finds what share fits the budgets.
func (r *round) distant(ctx context.Context) iter.Seq2[*batch, error] {
	label := func(pages []*sample.Member, s shares) iter.Seq2[*batch, error] {
		return visit(ctx, r.Job, "labelling", pages, func() func(*sample.Member, *nlp.Doc, *batch) { return r.newLabeller(s).label })
	}
	return func(yield func(*batch, error) bool) {
		pages := r.Sample.Pages
		if r.KB == nil || len(pages) == 0 {
			return
		}
		var pilot batch
		n := min(len(pages), pilotPages)
		if err := pilot.gather(label(pages[:n], shares{})); err != nil {
			yield(nil, err)
			return
		}
		scale, budget := float64(len(pages))/float64(n), 1.0
		if r.Profile.Portable {
			budget = portableShare
		}
		positives, negatives := 1+scale*pilot.shares.positive, 1+scale*pilot.shares.negative
		wanted := min(budget*maxNegatives, max(negativesEachPositive*positives, minNegatives, negativesEachPage*float64(len(pages))))
		if share := max(maxPositives/positives, leastPages); share < 1 && !r.Profile.Portable && len(r.reviews) == 0 {
			pages, positives, negatives = pages[:int(math.Ceil(share*float64(len(pages))))], share*positives, share*negatives
			r.partly = true
		}
		// The first batch is empty, with room for all the others.
		if yield(&batch{examples: make([]classify.Example, 0, int(1.1*(min(budget*maxPositives, positives)+min(wanted, negatives))))}, nil) {
			label(pages, shares{budget * maxPositives / positives, wanted / negatives})(yield)
		}
	}
}

// labelled makes examples of the labelled texts.
func (r *round) labelled(ctx context.Context) iter.Seq2[*batch, error] {
	return visit(ctx, r.Job, "reading labels", r.Gold, func() func(*Labelled, *nlp.Doc, *batch) { return new(r.newDescriber()).labelGold })
}

// examples returns the round's distant labels, and then people's.
func (r *round) examples(ctx context.Context) ([]classify.Example, error) {
	var all batch
	if err := all.gather(r.distant(ctx)); err != nil {
		return nil, err
	}
	err := all.gather(r.labelled(ctx))
	r.heldPages = all.held
	r.model.Report = score.Report{Pages: all.pages + len(r.Gold), Words: all.words, Pairs: all.pairs, Labels: all.positives}
	return all.examples, err
}

// gather adds other batches to b.
func (b *batch) gather(batches iter.Seq2[*batch, error]) error {
	for add, err := range batches {
		if err != nil {
			return err
		}
		if b.examples == nil {
			b.examples, add.examples = add.examples, nil
		}
		b.examples, b.held = append(b.examples, add.examples...), append(b.held, add.held...)
		b.pages, b.words, b.pairs, b.positives = b.pages+add.pages, b.words+add.words, b.pairs+add.pairs, b.positives+add.positives
		b.shares = shares{b.shares.positive + add.shares.positive, b.shares.negative + add.shares.negative}
	}
	return nil
}
