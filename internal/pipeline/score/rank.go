package score

import (
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/kb"
)

// Inputs are what the ranker knows of a finding.
type Inputs [inputs]float32

// The places of the inputs. A model file names them, so they may be added to and put in any order, but for the first.
const (
	inGuess = iota // The classifier's log-odds with the property's offset, which the trees correct.
	inOffset
	inLogit
	inAlone
	inExamples
	inSlotMargin
	inPairMargin
	inNameMargin
	inObjectMargin
	inWordsMargin
	inLikelyValues
	inTopic
	inOrder
	inSteps
	inSentence
	inSupports
	inObjectForm
	inObjectWords
	inSubjectType
	inObjectType
	inSubjectForm
	inObjectStart
	// The rest are zero for ByText.
	inObjectLink
	inSubjectLink
	inPrior
	inSeen
	inIncoming
	inUses
	inUseShare
	inCoherence
	inSource
	inSingleValued
	inImplied
	inputs
)

// InputNames has the name of each input.
var InputNames = [inputs]string{
	inGuess: "guess", inOffset: "offset", inLogit: "logit", inAlone: "alone", inExamples: "examples",
	inSlotMargin: "slot margin", inPairMargin: "pair margin", inNameMargin: "name margin", inObjectMargin: "object margin",
	inWordsMargin: "words margin", inLikelyValues: "likely values", inTopic: "topic", inOrder: "order", inSteps: "steps",
	inSentence: "sentence", inSupports: "supports", inObjectForm: "object form", inObjectWords: "object words",
	inSubjectType: "subject type", inObjectType: "object type", inSubjectForm: "subject form", inObjectStart: "object start",
	inObjectLink: "object link", inSubjectLink: "subject link", inPrior: "prior", inSeen: "seen", inIncoming: "incoming",
	inUses: "uses", inUseShare: "use share", inCoherence: "coherence", inSource: "source", inSingleValued: "single valued",
	inImplied: "implied",
}

// Logit returns the classifier's log-odds.
func (in *Inputs) Logit() float32 { return in[inLogit] }

// SetOffset sets the correction of the finding's property.
func (in *Inputs) SetOffset(offset float32) { in[inOffset], in[inGuess] = offset, in[inLogit]+offset }

// rank gives each finding its inputs and its score.
func (s *Scorer) rank() {
	s.rivals.reset(len(s.findings))
	var counts [Modes]int
	for _, implied := range [...]bool{false, true} { // What is only implied comes second, so that it is no rival to what is stated.
		s.ranked = s.ranked[:0]
		for i := range s.findings {
			if x := &s.findings[i]; x.Pair.OnlyImplied() == implied {
				s.rivals.add(s.page, i, x)
				s.ranked = append(s.ranked, i)
			}
		}
		for _, i := range s.ranked {
			s.setInputs(i)
			counts[s.findings[i].Mode]++
		}
	}
	if s.model.Profile.Terms {
		s.setTermInputs()
	}
	for mode := range Modes {
		s.batch.Reset(counts[mode], inputs)
		for i := range s.findings {
			if x := &s.findings[i]; x.Mode == mode {
				s.batch.Add(x.Inputs[:])
			}
		}
		scores := s.batch.Scores(s.model.Rankers[mode].Trees)
		for i := range s.findings {
			if x := &s.findings[i]; x.Mode == mode {
				x.Score, scores = scores[0], scores[1:]
			}
		}
	}
}

func (s *Scorer) setInputs(i int) {
	p, x := s.page, &s.findings[i]
	property, support := &s.model.Properties[x.Label], &x.Pair.Supports[x.Support]
	object := &p.Mentions[support.Object]
	x.Inputs = Inputs{
		inLogit: x.Logit, inAlone: x.Alone[x.Support], inExamples: boost.LogCount(property.Examples),
		inSlotMargin: s.rivals.margin(i, sameSlot, x.Logit), inPairMargin: s.rivals.margin(i, samePair, x.Logit),
		inNameMargin: s.rivals.margin(i, sameName, x.Logit), inObjectMargin: s.rivals.margin(i, sameObject, x.Logit),
		inWordsMargin: s.rivals.margin(i, sameWords, x.Logit), inLikelyValues: float32(s.rivals.standings[s.rivals.of[i][sameSlot]].likely),
		inTopic: boost.Flag(x.Pair.Subject == p.Topic), inOrder: float32(support.Order), inSteps: float32(support.Steps),
		inSentence: float32(p.Words[object.Head].Sentence), inSupports: float32(len(x.Pair.Supports)),
		inObjectForm: float32(object.Form), inObjectWords: float32(object.End - object.Start), inObjectStart: float32(object.Start),
		inSubjectType: float32(p.Referents[x.Pair.Subject].Type), inObjectType: float32(p.Referents[x.Pair.Object].Type),
		inSubjectForm: float32(p.Mentions[support.Subject].Form),
	}
	x.Inputs.SetOffset(property.Offsets[x.Mode])
	if x.Mode == ByEntity {
		s.setEntityInputs(x)
	}
}

// sureLink caps the probability of a link. That of a neighbour says only that some statement joins the two, which a new fact cannot count on.
const sureLink = 0.95

func (s *Scorer) setEntityInputs(x *Finding) {
	in, c, bound := &x.Inputs, x.Object, &s.engine.Properties[x.Label]
	in[inObjectLink], in[inSubjectLink] = min(c.Probability, sureLink), sureLink
	if x.Subject != nil {
		in[inSubjectLink] = min(x.Subject.Probability, sureLink)
	}
	in[inPrior], in[inSeen], in[inIncoming] = c.Prior(), boost.LogCount(c.Seen), boost.LogCount(c.In)
	in[inUses] = boost.LogCount(s.uses(c.Entity, bound, x.Subject))
	in[inUseShare] = in[inUses] - in[inIncoming]
	in[inCoherence], in[inSource] = float32(c.Coherence), float32(c.Source)
	in[inSingleValued], in[inImplied] = boost.Flag(bound.schema.SingleValued), s.implied(x)
}

// uses counts the visible statements of other subjects that have e as their value for a property.
func (s *Scorer) uses(e kb.Entity, p *Binding, subject *link.Candidate) int {
	if !p.InKB {
		return 0
	}
	view := s.engine.view
	slot := kb.WithProperty(view.KB.In(e), p.Property)
	n := len(slot)
	if n <= 16 {
		for _, st := range slot {
			if subject != nil && st.Entity == subject.Entity || view.Hides(st.Entity, p.Property, e) {
				n--
			}
		}
	}
	return n
}

// implied returns the log-odds of the subject's likeliest other finding whose object has this very
// property and value: a town in a county is in the county's country.
func (s *Scorer) implied(x *Finding) float32 {
	best, bound, view := float32(noRival), &s.engine.Properties[x.Label], s.engine.view
	if !bound.InKB || x.Pair.Subject != s.page.Topic || x.Object.Coherence == 0 {
		return best
	}
	for i := range s.findings[:min(len(s.findings), 500)] {
		other := &s.findings[i]
		if other.Logit > max(best, 0) && other.Pair.Subject == x.Pair.Subject && other.Object != nil && !other.Pair.OnlyImplied() &&
			view.KB.Has(other.Object.Entity, bound.Property, x.Object.Entity) && !view.Hides(other.Object.Entity, bound.Property, x.Object.Entity) {
			best = other.Logit
		}
	}
	return best
}
