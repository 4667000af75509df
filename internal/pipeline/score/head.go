package score

import (
	"math"
	"sync"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/linear"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// Head says whether a sentence states a claim. A KB can tell only whether a fact is true, so the classifier and the ranker
// are also right about much that they merely guess: that a French chemist speaks French. The head is learned from facts
// that were read beside their sentences. A linear model weighs the words, each alone and with the property, and trees then
// weigh that against the classifier's and the linker's numbers. A property that it never met gets the words alone.
type Head struct {
	Properties []Property // Each with its number of readings as Examples.
	Words      linear.Model
	Trees      boost.Trees  // Over Measures.
	Reviews    linear.Model // What a user's own verdicts add.

	indexing       sync.Once
	words, reviews linear.Index
}

// Measures are the numbers that a head's trees weigh: these, and then the ranker's inputs.
type Measures [measures]float32

const (
	mWords = iota // The first guess.
	mReadings
	mScore
	mPortable
	mMode
	mKnown
	mFilled
	mSubjectLink
	mObjectLink
	mInputs
	measures = mInputs + inputs
)

// MeasureNames returns the name of each measure.
func MeasureNames() []string {
	return append([]string{"words", "readings", "score", "portable", "mode", "known", "filled", "subject probability", "object probability"}, InputNames[:]...)
}

// Case is what a head is told of one sentence's claim.
type Case struct {
	Features []uint32 // The property is not among them.
	Measures Measures
}

// SetWords sets what the words say, and how many readings of the property taught that.
func (m *Measures) SetWords(logit float32, readings int) {
	m[mWords], m[mReadings] = logit, boost.LogCount(readings)
}

// SetRank sets what the ranker made of the finding.
func (m *Measures) SetRank(in *Inputs, score float32) {
	copy(m[mInputs:], in[:])
	m[mScore] = score
}

// Types returns the types of the subject and the object.
func (m *Measures) Types() [2]mention.Type {
	return [2]mention.Type{mention.Type(m[mInputs+inSubjectType]), mention.Type(m[mInputs+inObjectType])}
}

// AppendCrossed appends each feature as it goes with a property, and the property itself.
func AppendCrossed(crossed, features []uint32, property string) []uint32 {
	p := classify.Hash(property)
	for _, f := range features {
		crossed = append(crossed, classify.Join(f, p))
	}
	return append(crossed, p)
}

// Case describes one support of a claim. Its features are valid until the next call.
func (s *Scorer) Case(c *Claim, i int32) Case {
	x, support := c.Finding, &c.Finding.Pair.Supports[i]
	bound := &s.engine.Properties[x.Label]
	in, behind := x.Inputs, s.behind(x, i)
	in[inLogit], in[inGuess], in[inAlone] = in[inLogit]-behind, in[inGuess]-behind, x.Alone[i]
	in[inOrder], in[inSteps] = float32(support.Order), float32(support.Steps)
	s.features = append(s.features[:0], s.reader.Features(support, c.Subject, c.Object, bound.stems)...)
	// How far to trust the classifier differs from property to property, as does what it mistakes each for.
	for i, number := range [...]float32{in[inLogit], boost.Logit(in[inAlone]), in[inPairMargin], in[inObjectMargin] / 2, in[inUses]} {
		s.features = append(s.features, classify.Join(uint32(2*i)+uint32(boost.Flag(s.model.Profile.Portable)), uint32(int32(math.Floor(float64(number))))))
	}
	s.features = append(s.features, classify.Join(x.rival, uint32(boost.Flag(in[inPairMargin] > 0))))
	k := Case{s.features, Measures{mPortable: boost.Flag(s.model.Profile.Portable), mMode: float32(x.Mode)}}
	k.Measures.SetRank(&in, x.Score-behind)
	if c.Subject != nil {
		k.Measures[mSubjectLink] = c.Subject.Probability
		if bound.InKB && !s.engine.view.HidesSlot(c.Subject.Entity, bound.Property) {
			k.Measures[mKnown], k.Measures[mFilled] = boost.Flag(c.Status == fact.Known), boost.Flag(c.Filled)
		}
	}
	if c.Object != nil {
		k.Measures[mObjectLink] = c.Object.Probability
	}
	return k
}

// Read fills in what the head makes of a case's words.
func (s *Scorer) Read(k *Case, label int32) {
	s.startReading()
	s.enqueue(k, label)
	k.Measures[mWords] = s.words.Sums()[0]
}

func (s *Scorer) startReading() {
	h := s.model.Head
	h.indexing.Do(func() { h.words, h.reviews = h.Words.Index(), h.Reviews.Index() })
	s.words.Reset(&h.words)
}

// enqueue has the queue sum a case's words, and returns what a user's reviews add to its log-odds.
func (s *Scorer) enqueue(k *Case, label int32) (reviewed float32) {
	h, known := s.model.Head, &s.engine.Properties[label].read
	s.crossed = s.crossed[:0]
	if known.Examples > 0 {
		s.crossed = AppendCrossed(s.crossed, k.Features, known.ID)
	}
	s.words.Add(k.Features, s.crossed)
	k.Measures.SetWords(0, known.Examples)
	if len(h.Reviews.Features) == 0 {
		return 0
	}
	s.crossed = AppendCrossed(s.crossed[:0], k.Features, s.model.Properties[label].ID)
	return h.reviews.Sum(s.crossed)
}
