// Package classify says what a relation classifier is: examples of hashed features go
// in, and a probability for each label comes out. The learners are its sub-packages.
package classify

import "context"

// Example is one pair of entities with the sentences that support it.
type Example struct {
	Subject  []uint32 // Features of X alone.
	Supports []Support
	Object   []uint32 // Features of Y alone.
	X, Y     uint32   // Hashes of the two lower-case names, for learners that embed them.

	Labels []int32 // The labels that hold, sorted.
	Known  []int32 // The labels that surely do not hold unless they are in Labels, sorted.
	// Doubt, from 0 to 1, is how little the absence of any other label says: as a negative it weighs 1 - Doubt.
	Doubt float32
}

// Support is one sentence's view of a pair.
type Support struct {
	Features []uint32 // In order, for learners that form n-grams.
	Path     []Node   // The dependency path from X to Y, for learners that read it as a sequence.
	Vectors  *Vectors // May be nil.
}

// Vectors are what an encoder makes of X, of Y, and of the word that joins them. They have one length.
type Vectors [3][]float32

// Node is one word of a dependency path.
type Node struct {
	Lemma     uint32 // Hash of the lower-case lemma.
	Tag, Dep  uint8
	Direction uint8
}

// Prediction is the probability of one label.
type Prediction struct {
	Label       int32
	Probability float32
	Support     int32 // The support that speaks most for the label; 0 for learners that cannot tell.
}

// Settings are what every learner is told.
type Settings struct {
	Labels   int // Labels are numbered from 0; an example with none is a negative.
	Seed     uint64
	Threads  int
	Progress func(done, total int64) // May be nil.
}

// Trainer learns a classifier. The same examples and seed give the same one at any thread count.
type Trainer func(ctx context.Context, examples []Example, s Settings) (Classifier, error)

// Classifier is a trained model, safe to share.
type Classifier interface {
	NewScorer() Scorer
	// AppendBinary appends the form that the learner's Load function reads.
	AppendBinary(b []byte) ([]byte, error)
}

// Scorer holds one goroutine's scratch memory.
type Scorer interface {
	// Score appends the labels whose probability is at least floor, in label order.
	Score(e *Example, floor float32, into []Prediction) []Prediction
}

// Expecter is a Scorer that waits less for memory if it is told of each support a few before it scores it.
type Expecter interface {
	Expect(supports []Support)
}
