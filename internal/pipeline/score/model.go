// Package score says what the pairs of a linked page state. A classifier proposes properties for each
// pair. A ranker weighs each such finding against its rivals, for how likely a KB is to agree with it.
// What is likely enough becomes a claim, with a vote from each of its sentences.
package score

import (
	"math"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
)

// Model is all that training learns.
type Model struct {
	Profile    pipeline.Profile
	Sources    Sources
	Learner    string // The kind of its classifier.
	Classifier classify.Classifier
	Neural     *neural.Model // Finds the mentions and their relations. The Classifier may then be nil.
	Properties []Property    // One for each label of the classifier.
	Lexicon    *link.Lexicon
	Rankers    [Modes]Ranker
	Head       *Head // Nil where people's labels taught the ranker itself what is stated.
	Report     Report
	// Infers gives the facts that are only likely without being asked for them.
	Infers bool
	// Checksum is that of the file that the model was read from, joined with that of any schema.
	Checksum uint32
}

// NeuralLearner is the Learner of a model that is Neural and has no Classifier.
const NeuralLearner = "neural"

// ReadsEvidence reports whether the model tells what a sentence states from what is merely likely.
func (m *Model) ReadsEvidence() bool { return m.Head != nil || m.Neural != nil }

// Sources are the fingerprints of what a model's features depend on.
type Sources struct {
	Parser, Clusters, Words string
	OwnParser               bool // The parser was not the built-in one.
}

// Property is a relation that a model finds.
type Property struct {
	ID, Label string
	Examples  int  // Pairs that it was learned from.
	Dated     bool // Its objects are dates.
	Counted   bool `json:",omitempty"` // Its objects are amounts.
	// Never says which types its subject, and its object, do not have. Only a head or a neural model knows that.
	Never [2][mention.Types]bool `json:",omitzero"`
	// Classes are those of the KB, or of the model's own entities, that its subject and its object have. Either may be empty.
	Classes [2]string `json:",omitzero"`
	// Slope, unless it is 0, multiplies a neural model's log-odds, which tuning leaves too sure.
	Slope float32 `json:",omitempty"`
	// Local says that a neural model finds it only between mentions of one sentence, as its examples show nothing else.
	Local bool `json:",omitempty"`
	// OneWay says that it seldom holds in both directions, which a relation learned from a few examples cannot know by itself.
	OneWay bool `json:",omitempty"`
	// Offsets corrects the classifier's log-odds for this property, in each Mode.
	Offsets [Modes]float32
	// Agreement counts, at each of the Thresholds, the held-out facts that could be judged and those that were right.
	Agreement [len(Thresholds)]Agreement
}

// Thresholds are the confidences at which training reports agreement.
var Thresholds = [...]float64{0.5, 0.8, 0.9}

// Agreement is a count of judged facts, and of the right ones among them.
type Agreement struct{ Judged, Right int }

// Report says what a model was trained on.
type Report struct {
	Pages, Words, Pairs, Labels int
	Calibrated                  bool            // False when too few held-out facts could be judged.
	Coverage                    float32         `json:",omitempty"` // The share of the text's facts that the KB seems to have, or 0.
	Losses                      pipeline.Losses `json:",omitzero"`
}

// Mode says what the classifier saw of a pair's object.
type Mode uint8

// The modes.
const (
	ByText   Mode = iota // Its words alone.
	ByEntity             // Also what the KB says of one of its candidates.
	Modes                // The number of modes.
)

// Ranker turns a classifier's scores into the probability that a fact is true. The zero Ranker leaves them as they are.
type Ranker struct {
	Trees boost.Trees `json:"-"`
	// Central and Peripheral weigh the Summary of a fact, and the result is added to the log-odds of its best sentence.
	Central, Peripheral Summary
	// Doubt is taken off every probability: a few hundred right facts do not show that none is ever wrong.
	Doubt float32
}

// Summary sums up the sentences for one fact: a constant, the best one's log-odds,
// how far that exceeds even odds, how good the second is, and the log of their number.
type Summary [5]float32

// Summarise sums up the log-odds of a fact's distinct sentences, given from the best down.
func Summarise(scores []float32) Summary {
	second := float32(0)
	if len(scores) > 1 {
		second = max(0, scores[1]-usualFloor)
	}
	return Summary{1, scores[0], max(scores[0], 0), second, float32(math.Log(float64(len(scores))))}
}

// Best returns the log-odds of the best sentence.
func (s Summary) Best() float32 { return s[1] }

// Probability returns the calibrated probability that a fact is true.
func (r *Ranker) Probability(s Summary, peripheral bool) float32 {
	sum, weights := s.Best(), &r.Central
	if peripheral {
		weights = &r.Peripheral
	}
	for i, weight := range weights {
		sum += weight * s[i]
	}
	return boost.Sigmoid(sum) * (1 - r.Doubt)
}
