package study

import (
	"context"
	"iter"
	"math"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// job is one fold of one setup on one dataset.
type job struct {
	setup
	set     *dataset
	encoded *encoded
	fold    int
}

// outcome is what a job found. It has no trials if its fold had nothing to train or to test on.
type outcome struct {
	job
	trials      []trial
	tuning      Tuning
	train, test int
	modelBytes  int
}

type trial struct {
	confusion
	seconds float64
}

// score runs the jobs side by side, each on one thread, so that their CPU times can be told apart.
// That needs learners to do all their work on the caller's goroutine when given one thread.
func (r *runner) score(ctx context.Context, setups []setup, sets []dataset) error {
	var outcomes []outcome
	worker := func() func(job) (outcome, error) { return func(j job) (outcome, error) { return r.run(ctx, j) } }
	for o, err := range parallel.Map(ctx, r.Threads, r.jobs(setups, sets), worker) {
		if err != nil {
			return err
		}
		if len(o.trials) > 0 {
			outcomes = append(outcomes, o)
		}
		if o.fold == folds(len(o.set.examples))-1 {
			if len(outcomes) > 0 {
				r.scores[scoreKey{o.setup, o.set.relation.ID}] = summarise(outcomes)
			}
			outcomes = nil
			r.advance(1)
		}
	}
	return nil
}

func (r *runner) advance(scores int) {
	r.done += int64(scores)
	if r.Progress != nil {
		r.Progress(r.done, r.total)
	}
}

func (r *runner) jobs(setups []setup, sets []dataset) iter.Seq2[job, error] {
	return func(yield func(job, error) bool) {
		for _, s := range setups {
			for i := range sets {
				encoded := r.encode(s, sets[i].examples)
				for fold := range folds(len(sets[i].examples)) {
					if !yield(job{s, &sets[i], encoded, fold}, nil) {
						return
					}
				}
			}
		}
	}
}

// run tunes on the fold's validation set with the first seed, and then trains with each of the others.
func (r *runner) run(ctx context.Context, j job) (outcome, error) {
	sets := j.encoded.split(j.fold)
	train, o := sets[Train], outcome{job: j, test: len(sets[Test])}
	if len(train) == 0 || o.test == 0 || j.size > len(j.set.examples)*4/parts { // The last point is the whole set.
		return o, nil
	}
	if j.size > 0 {
		train = train[:j.size]
	}
	o.train = len(train)
	fit := func(t Tuning, trial int) (c classify.Classifier, seconds float64, err error) {
		seconds = cpuSeconds(func() {
			c, err = j.learner.trainer(t, r.Vectors)(ctx, train, classify.Settings{Labels: 1, Seed: r.Seed + uint64(trial), Threads: 1})
		})
		return c, seconds, err
	}
	var chosen classify.Classifier
	var seconds float64
	best := -1.0
	for _, t := range j.learner.grid(len(train)) {
		c, took, err := fit(t, 0)
		if err != nil {
			return o, err
		}
		if f1 := judge(c, sets[Validate]).f1(); f1 > best {
			best, chosen, seconds, o.tuning = f1, c, took, t
		}
	}
	o.trials = []trial{{judge(chosen, sets[Test]), seconds}}
	for len(o.trials) < r.Trials && j.learner != maxEnt { // MaxEnt's problem is convex, so its trials are all the same.
		c, took, err := fit(o.tuning, len(o.trials))
		if err != nil {
			return o, err
		}
		o.trials = append(o.trials, trial{judge(c, sets[Test]), took})
	}
	saved, err := chosen.AppendBinary(nil)
	o.modelBytes = len(saved)
	return o, err
}

// confusion counts the positives that were true, that were predicted, and both.
type confusion struct{ actual, predicted, right int }

func judge(c classify.Classifier, examples []classify.Example) (counts confusion) {
	scorer := c.NewScorer()
	var predictions []classify.Prediction
	for i := range examples {
		predictions = scorer.Score(&examples[i], 0.5, predictions[:0])
		counts.actual += len(examples[i].Labels)
		counts.predicted += len(predictions)
		counts.right += len(predictions) * len(examples[i].Labels)
	}
	return counts
}

func (c confusion) f1() float64 { return percent(2*c.right, c.actual+c.predicted) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func round(x float64, digits int) float64 {
	return math.Round(x*math.Pow10(digits)) / math.Pow10(digits)
}

// summarise averages each trial over the folds, and then gives the mean and deviation of the trials.
func summarise(folds []outcome) Result {
	first := folds[0]
	r := Result{
		TrainExamples: first.train, TestExamples: first.test, Folds: len(folds), Tuning: first.tuning,
		ModelMB: round(float64(first.modelBytes)/1e6, 2), Pairs: first.set.pairs, Positives: first.set.positives,
	}
	f1s := make([]float64, len(first.trials))
	runs := float64(len(folds) * len(f1s))
	for _, fold := range folds {
		for i, t := range fold.trials {
			f1s[i] += t.f1() / float64(len(folds))
			r.F1 += t.f1() / runs
			r.Precision += percent(t.right, t.predicted) / runs
			r.Recall += percent(t.right, t.actual) / runs
			r.TrainSeconds += t.seconds / runs
		}
	}
	for _, f1 := range f1s {
		r.SD += (f1 - r.F1) * (f1 - r.F1) / float64(max(len(f1s)-1, 1))
	}
	r.F1, r.SD, r.Precision, r.Recall = round(r.F1, 2), round(math.Sqrt(r.SD), 2), round(r.Precision, 2), round(r.Recall, 2)
	r.TrainSeconds = round(r.TrainSeconds, 3)
	return r
}
