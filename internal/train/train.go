// Package train learns a model from a sample of pages and a KB, from people's labels, or from both.
//
// A round learns the lexicon, the linker and the classifier with one fold of the subjects hidden, and
// then extracts the hidden subjects' facts. Those hold the real mistakes of everything upstream, so they
// train the rankers and calibrate the confidence. A large corpus mostly gets one round, whose classifier
// is kept. A small corpus or KB gets a round for each fold that it needs, and a last one with nothing hidden.
package train

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/encoder"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

const (
	smallCorpus   = 4 << 20 // Bytes of text up to which rounds are cheap.
	smallParts    = 5
	largeParts    = 8
	namePages     = 48_000 // Past so many pages, only half of a sample teaches names, which costs few facts.
	linkPages     = 8000   // Pages that teach the linker's trees.
	linkTrees     = 40
	progressPages = 64
)

// Job is what to learn from, and how.
type Job struct {
	KB     *kb.KB         // May be nil.
	Sample *sample.Sample // Parsed. It may be empty.
	Gold   []*Labelled    // Parsed.

	Without    []string       // Properties of the KB that are not to be learned.
	NewMatcher func() Matcher // One of the paper's labellers; nil for the open linker.

	Learner  string // The name under which a model stores the classifier.
	Encoder  encoder.Encoder
	Tuning   *Tuning          // Trains a neural model in place of a classifier; may be nil.
	Trainer  classify.Trainer // Nil for the network, sized to the data.
	Profile  pipeline.Profile // Run sets Terms, CrossSentence and Dates by the labels.
	Head     *score.Head      // For the model to start from; may be nil.
	Rounds   int              // How many folds get a round; 0 chooses by the size of the corpus.
	Seed     uint64
	Threads  int
	Progress func(stage, unit string, done, total int64)

	labels    labelSet
	terms     *link.Terms // With linker, for a model of terms.
	linker    *link.Linker
	suspects  map[factKey]bool // Pairs that the KB lacks and that may well be true.
	unmatched pipeline.Losses  // The KB's statements that label no page.
	reviews   map[[2]kb.Entity][]reviewed
	readings  []reviewedSentence
}

// ErrTooFewLabels is returned when no property has enough examples to learn from.
var ErrTooFewLabels = errors.New("too few labels to learn from")

// Run trains a model.
func (j *Job) Run(ctx context.Context) (*score.Model, error) {
	if j.Tuning != nil {
		return j.tune(ctx)
	}
	j, err := j.prepared(ctx)
	if err == nil && j.Profile.Terms && j.terms.FromKB {
		err = j.findSuspects(ctx)
	}
	if err != nil {
		return nil, err
	}
	plan := j.plan()
	var last *round
	var held []heldRow
	part := 0
	for ; part < plan.rounds && countJudged(held) < plan.enough; part++ {
		f := fold.Fold{Part: uint32(part), Parts: uint32(plan.parts), Seed: j.Seed}
		r, err := j.round(ctx, f)
		if errors.Is(err, ErrTooFewLabels) {
			last = nil
			if plan.parts == largeParts {
				break // Another fold would hardly differ, and is dear.
			}
			continue
		}
		if err == nil {
			last = r
			held, err = r.appendHeld(ctx, held)
		}
		if err != nil {
			return nil, err
		}
	}
	if part > 1 || plan.parts == smallParts && plan.rounds > 1 || last == nil {
		r, err := j.round(ctx, fold.Fold{})
		if err != nil {
			return nil, err
		}
		last = r
	}
	m := last.model
	m.Report.Losses = j.unmatched
	if err := last.addLosses(ctx, &m.Report.Losses); err != nil {
		return nil, err
	}
	if err := j.fitRankers(ctx, m, held); err != nil {
		return nil, err
	}
	return m, j.teach(ctx, m)
}

// plan is into how many folds the subjects are cut, and how many of those get a round unless enough findings have been judged by then.
type plan struct{ parts, rounds, enough int }

func (j *Job) plan() plan {
	small := j.textBytes() <= smallCorpus
	switch {
	case j.Rounds == 1 && !small:
		return plan{largeParts, 1, math.MaxInt}
	case j.Rounds > 0:
		return plan{smallParts, min(j.Rounds, smallParts), math.MaxInt}
	case j.Profile.Terms: // Its texts are few, and each says much.
		return plan{smallParts, smallParts, 60_000}
	case small:
		return plan{smallParts, smallParts, 12_000}
	}
	return plan{largeParts, largeParts / 2, 500} // Only a small KB needs a second round.
}

func (j *Job) textBytes() (n int) {
	for _, p := range j.Sample.Pages {
		n += len(p.Text)
	}
	for _, g := range j.Gold {
		n += len(g.Text)
	}
	return n
}

// round is one pass of training with a fold hidden.
type round struct {
	*Job
	fold   fold.Fold
	view   *fold.View // Nil with no KB.
	linker *link.Linker
	model  *score.Model
	// The Job's number for each of the model's labels.
	jobLabels []int32
	// The pages that name a hidden subject.
	heldPages []*sample.Member
	partly    bool // Only some of the sample's pages are labelled.
	spells    bool // Its examples are spelled out too.
}

// newRound learns the names and the linker of a round.
func (j *Job) newRound(ctx context.Context, f fold.Fold) (*round, error) {
	r := &round{Job: j, fold: f}
	r.model = &score.Model{Learner: j.Learner, Profile: j.Profile, Lexicon: &link.Lexicon{}}
	if j.Profile.Terms {
		r.model.Lexicon.Terms, r.view, r.linker = j.terms, j.linker.View, j.linker.WithTerms(j.terms)
		return r, nil
	}
	r.model.Head = j.Head
	if j.KB != nil {
		r.view = &fold.View{KB: j.KB, Fold: f}
		if err := r.learnLexicon(ctx); err != nil {
			return nil, err
		}
	}
	r.linker = link.New(r.view, r.model.Lexicon, r.Profile)
	return r, nil
}

func (j *Job) round(ctx context.Context, f fold.Fold) (*round, error) {
	r, err := j.newRound(ctx, f)
	if err != nil {
		return nil, err
	}
	examples, err := r.examples(ctx)
	if err != nil {
		return nil, err
	}
	r.chooseLabels(examples)
	if len(r.model.Properties) == 0 {
		return nil, tooFewLabels(r.model.Report)
	}
	trainer := j.Trainer
	if trainer == nil {
		trainer = r.adapted(r.networkFor(examples), examples).Train
	}
	r.model.Classifier, err = trainer(ctx, examples, classify.Settings{Labels: len(r.model.Properties), Seed: j.Seed, Threads: j.Threads,
		Progress: func(done, total int64) { j.Progress("training", "examples", done, total) }})
	return r, err
}

func tooFewLabels(r score.Report) error {
	return fmt.Errorf("%w: %d pages gave %d pairs, and no property has %d labelled ones. The text must name entities that the KB relates: "+
		"check that the KB has their names (`factmill kb show`), and see what matches with `factmill label`",
		ErrTooFewLabels, r.Pages, r.Pairs, minExamples)
}

// learnLexicon counts names with the KB's own names alone, and then teaches the linker with the counts in place.
func (r *round) learnLexicon(ctx context.Context) error {
	linker := link.New(r.view, &link.Lexicon{}, pipeline.Profile{})
	usages := make(chan *link.Usage, parallel.Threads(r.Threads))
	pages := r.Sample.Pages[:min(len(r.Sample.Pages), max(namePages, len(r.Sample.Pages)/2))]
	_, err := parallel.Collect(visit(ctx, r.Job, "learning names", pages, func() func(*sample.Member, *nlp.Doc, *struct{}) {
		reader, usage := linker.NewReader(), link.NewUsage()
		reader.Counting = true
		usages <- usage
		return func(p *sample.Member, parse *nlp.Doc, _ *struct{}) {
			if r.view.Holds(r.KB.OfPage(p.Entity, p.Title)) {
				return
			}
			if page := reader.Read(&p.Document, parse); !r.view.Holds(page.Entity) {
				reader.Count(usage)
			}
		}
	}))
	close(usages)
	if err != nil {
		return err
	}
	total := link.NewUsage()
	for t := range usages {
		total.Merge(t)
	}
	for _, p := range r.Sample.Redirects {
		total.AddRedirect(r.KB, p.Title, p.Redirect)
	}
	r.model.Lexicon = total.Lexicon(r.view, r.Profile)

	linker = link.New(r.view, r.model.Lexicon, r.Profile)
	var rows []boost.Row
	for batch, err := range visit(ctx, r.Job, "learning links", r.Sample.Pages[:min(len(r.Sample.Pages), linkPages)], func() func(*sample.Member, *nlp.Doc, *[]boost.Row) {
		reader := linker.NewReader()
		return func(p *sample.Member, parse *nlp.Doc, rows *[]boost.Row) {
			if page := reader.Read(&p.Document, parse); !r.view.Holds(page.Entity) {
				*rows = reader.AppendRows(*rows)
			}
		}
	}) {
		if err != nil {
			return err
		}
		rows = append(rows, *batch...)
	}
	// With few namesakes the trees would learn only that every candidate is right.
	wrong := 0
	for _, row := range rows {
		if !row.Right {
			wrong++
		}
	}
	if wrong >= 200 {
		r.model.Lexicon.Trees, err = boost.Train(ctx, rows, linkTrees, r.Threads)
	}
	return err
}

// visit is sample.Visit with the job's threads and progress.
func visit[P sample.Parsed, Out any](ctx context.Context, j *Job, stage string, pages []P, newWorker func() func(P, *nlp.Doc, *Out)) iter.Seq2[*Out, error] {
	counted := func(yield func(P, error) bool) {
		for i, p := range pages {
			if !yield(p, nil) {
				return
			}
			if done := i + 1; done%progressPages == 0 || done == len(pages) {
				j.Progress(stage, "pages", int64(done), int64(len(pages)))
			}
		}
	}
	return sample.Visit(ctx, j.Threads, counted, newWorker)
}
