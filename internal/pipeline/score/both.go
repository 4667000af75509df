package score

import (
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/neural"
)

// A model may have both an encoder and a classifier of hashed features. With few labels they err on different pairs, and
// only the features see how much a whole document makes of a term. Their log-odds are averaged.
const (
	// unseenByFeatures and unseenByEncoder are the log-odds of a fact that only the other one proposes.
	unseenByFeatures, unseenByEncoder = -4.5, neural.Floor - 2
	// passedOver allows for the stated facts that labellers miss. The features are calibrated on labels, which have only most of them.
	passedOver = 0.3
)

// triple is two referents and a label.
type triple [3]int32

// askFeatures notes what the classifier and the ranker make of the page. It returns a relation for each fact that they think possible.
func (s *Scorer) askFeatures(keep func(subject int32) bool) (proposed []neural.Relation) {
	s.gathered.byFeatures = map[triple]float32{}
	s.classifyPage(keep, func(findings []Finding) bool {
		for i := range findings {
			x := &findings[i]
			logit := boost.Logit(s.model.Rankers[x.Mode].Probability(Summarise([]float32{x.Score}), x.Peripheral))
			s.gathered.byFeatures[triple{x.Pair.Subject, x.Pair.Object, x.Label}] = max(logit, unseenByFeatures)
			if support := &x.Pair.Supports[x.Support]; logit > SupportFloor {
				proposed = append(proposed, neural.Relation{Subject: support.Subject, Object: support.Object, Property: x.Label, Stated: unseenByEncoder, Likely: unseenByEncoder})
			}
		}
		return true
	})
	s.findings = s.findings[:0]
	return proposed
}

// calibrate returns the model's log-odds for a fact, given the encoder's.
func (s *Scorer) calibrate(fact triple, logit float32) float32 {
	slope := s.model.Properties[fact[2]].Slope
	if slope == 0 { // It was added later, or there were too few labels to tell.
		return logit
	}
	if s.model.Classifier == nil {
		return slope * logit
	}
	byFeatures, seen := s.gathered.byFeatures[fact]
	if !seen {
		byFeatures = unseenByFeatures
	}
	return (slope*logit+byFeatures)/2 + passedOver
}
