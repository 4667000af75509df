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

// setTermInputs tells the ranker of a pair's terms what it is otherwise told of entities: their kinds, how sure they are, and how often they are met.
func (s *Scorer) setTermInputs(x *Finding) {
	in, subject, object := &x.Inputs, &s.page.Referents[x.Pair.Subject], &s.page.Referents[x.Pair.Object]
	in[inSubjectType], in[inObjectType] = float32(subject.Class), float32(object.Class)
	in[inSubjectLink], in[inObjectLink], in[inPrior] = subject.Probability, object.Probability, subject.Probability*object.Probability
	in[inUses], in[inSeen], in[inIncoming] = boost.LogCount(subject.Count), boost.LogCount(object.Count), boost.LogCount(len(s.page.Referents))
}
