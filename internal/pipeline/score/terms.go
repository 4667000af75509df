package score

import (
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/pair"
)

// joins reports whether a property can hold between the classes of a pair's sides.
func (s *Scorer) joins(x *pair.Pair, label int32) bool {
	referents := s.page.Referents
	return !s.model.Profile.Terms || s.model.Lexicon.Terms.Joins(s.model.Properties[label].ID, referents[x.Subject].Class, referents[x.Object].Class)
}

// setTermInputs tells the ranker of each finding's terms what it is otherwise told of entities: their kinds,
// how sure they are, how often they are met, and what the other findings imply.
func (s *Scorer) setTermInputs() {
	logits, related, best := map[[3]int32]float32{}, map[[2]int32]float32{}, map[int32]float32{}
	for i := range s.findings {
		x := &s.findings[i]
		a, b, p := x.Pair.Subject, x.Pair.Object, boost.Sigmoid(x.Logit)
		logits[[3]int32{a, b, x.Label}] = x.Logit - noRival
		related[[2]int32{min(a, b), max(a, b)}] += p
		best[a], best[b] = max(best[a], p), max(best[b], p)
	}
	for i := range s.findings {
		x := &s.findings[i]
		a, b := x.Pair.Subject, x.Pair.Object
		in, subject, object := &x.Inputs, &s.page.Referents[a], &s.page.Referents[b]
		in[inSubjectType], in[inObjectType] = float32(subject.Class), float32(object.Class)
		in[inSubjectLink], in[inObjectLink], in[inPrior] = subject.Probability, object.Probability, subject.Probability*object.Probability
		in[inUses], in[inSeen], in[inIncoming] = boost.LogCount(subject.Count), boost.LogCount(object.Count), boost.LogCount(len(s.page.Referents))
		in[inImplied], in[inCoherence], in[inUseShare] = logits[[3]int32{b, a, x.Label}], related[[2]int32{min(a, b), max(a, b)}], min(best[a], best[b])
	}
}
