package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/factmill/factmill/fact"
)

// MaxReasons is the most that Explain returns.
const MaxReasons = 6

// Explain returns the dependency path of one support, and the features that speak most for the finding there.
func (s *Scorer) Explain(x *Finding, support int) (path string, reasons []fact.Reason) {
	if s.model.Neural != nil {
		s.writer.Start(s.page)
		reasons = s.cues(x, support)
	} else {
		reasons = s.weighFeatures(x, support)
	}
	slices.SortStableFunc(reasons, func(a, b fact.Reason) int { return cmp.Compare(b.Weight, a.Weight) })
	return s.writer.PathText(&x.Pair.Supports[support]), reasons[:min(len(reasons), MaxReasons)]
}

// weighFeatures scores a support again without each feature in turn, which works for any classifier.
func (s *Scorer) weighFeatures(x *Finding, support int) (reasons []fact.Reason) {
	e, names := s.writer.Explain(x.Pair, support, x.Subject, x.Object)
	whole := s.logit(e, x.Label, 0)
	for _, group := range []*[]uint32{&e.Subject, &e.Supports[0].Features, &e.Object} {
		all := *group
		for i, feature := range all {
			*group = slices.Delete(slices.Clone(all), i, i+1)
			weight := math.Round(float64(whole-s.logit(e, x.Label, 0))*100) / 100
			if weight > 0 && names[feature] != "" {
				reasons = append(reasons, fact.Reason{Feature: names[feature], Weight: weight})
			}
		}
		*group = all
	}
	return reasons
}
