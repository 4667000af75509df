package train

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/merge"
	"github.com/factmill/factmill/internal/pipeline/score"
)

const (
	// The surest held-out facts, as many as surestShare of the known ones, are taken to be right at surestPrecision.
	surestShare, surestPrecision = 0.5, 0.8
	// leastCoverage keeps a model that has learned nothing from calling all its guesses new facts.
	leastCoverage = 0.15
	// A pair is a suspect if it scores above suspectRank of the known ones.
	suspectFolds, suspectRank = 4, 0.3
)

// allowForMissing recalibrates a ranker that has learned how likely the KB is to have a fact, so that it says how likely
// the fact is to be true. It returns the share of true facts that the KB has.
//
// As in Elkan and Noto (2008), that share shows in the surest facts, which are nearly all true. A fact that
// the KB lacks then counts as partly right: the more so, the more it looks like those that it has.
func allowForMissing(ranker *score.Ranker, facts iter.Seq2[*heldRow, *merge.Group]) float32 {
	var trials []trial
	known := 0
	for row, group := range facts {
		summary, _ := group.Summary()
		trials, known = append(trials, trial{summary.Best(), summary, row.right, 1}), known+flag(row.right)
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(b.start, a.start) })
	surest, agreed := trials[:min(len(trials), max(minJudged/2, int(surestShare*float64(known))))], 0
	for _, t := range surest {
		agreed += flag(t.right)
	}
	// Where the KB has nearly all of the surest facts, the rest are as likely missing from it as wrong.
	agreement := float32(agreed+1) / float32(len(surest)+2)
	coverage := max(min(agreement/surestPrecision, (1+agreement)/2), leastCoverage)
	for i, t := range trials {
		if t.right {
			continue
		}
		listed := min(ranker.Probability(t.inputs, true), coverage*surestPrecision)
		t.right, t.weight = true, (1-coverage)/coverage*listed/(1-listed)
		trials[i].weight -= t.weight
		trials = append(trials, t)
	}
	ranker.Peripheral = regress(trials, 5)
	return coverage
}

// findSuspects finds the pairs that the KB lacks though they look like those that it has, by classifiers that never saw them.
// Training leaves them out. It would otherwise learn by heart that they are false, and they are the facts that it is for.
func (j *Job) findSuspects(ctx context.Context) error {
	var held []heldRow
	for part := range uint32(suspectFolds) {
		r, err := j.round(ctx, fold.Fold{Part: part, Parts: suspectFolds, Seed: j.Seed + 3})
		if err == nil {
			held, err = r.appendHeld(ctx, held)
		}
		if err != nil && !errors.Is(err, ErrTooFewLabels) {
			return err
		}
	}
	var known []float32
	for i := range held {
		if held[i].right {
			known = append(known, held[i].inputs.Logit())
		}
	}
	slices.Sort(known)
	j.suspects = map[factKey]bool{}
	for i := 0; i < len(held) && len(known) > 0; i++ {
		if row := &held[i]; row.inputs.Logit() >= known[int(suspectRank*float64(len(known)))] {
			j.suspects[factKey{subject: row.fact.subject, object: row.fact.object}] = true
		}
	}
	return nil
}
