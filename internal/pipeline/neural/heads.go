// Package neural reads text with a pretrained encoder. Three heads sit on its vectors: one tags the mentions,
// one gives each ordered pair of mentions a vector, and one scores that vector for every property and for coreference.
//
// Denial, hedges, plans and who a pronoun stands for are learned from labels, as part of whether a pair is related.
// The parse, and what the rules make of its modality, are only among the inputs. The heads also have their gradients here, so that training runs the same code.
package neural

import (
	"math"
	"math/rand/v2"

	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

// The sizes of the heads. They are part of the model's format.
const (
	// PairWidth is that of a pair's vector.
	PairWidth = 320
	// A pair attends to the words around it through so many glances, each with keys and values of these widths.
	glances, keyWidth, valueWidth = 4, 32, 48
	productWidth, featureWidth    = 128, 64
	featureRows, syntaxRows       = 4096, 128
)

// Where the parts of a mention's projection start. The queries and the factor differ for the earlier and the later of a pair.
const (
	atSubject    = 0
	atObject     = atSubject + PairWidth
	atQueries    = atObject + PairWidth
	atFactors    = atQueries + 2*glances*keyWidth
	mentionWidth = atFactors + 2*productWidth
)

// Where the parts of a word's projection start, and those of what a pair's layer is given.
const (
	atValues   = glances * keyWidth
	wordWidth  = atValues + glances*valueWidth
	atProduct  = glances * valueWidth
	atFeatures = atProduct + productWidth
	inputWidth = atFeatures + featureWidth
)

// Heads are the weights above the encoder, but for the properties' own.
type Heads struct {
	Syntax   *nn.Param // Added to a word's vector for what the parser says of it.
	Tags     nn.Dense
	Word     nn.Dense  // A word's keys and values.
	Mention  nn.Dense  // From the mean, the first and the last of its words.
	Nearness *nn.Param // How much each glance favours a word for where it stands from a mention.
	Features *nn.Param // Hashed features of a pair: its distance, its spelling and its dependency path.
	Pair     nn.Dense  // Gives both directions at once.
	// Describe turns the mean vector of a relation's description into the weights, and then the bias, that find it.
	Describe nn.Dense
}

// NewHeads returns heads that have learned nothing, for an encoder of some width.
func NewHeads(r *rand.Rand, width, tags int) *Heads {
	table := func(rows, cols int, deviation float64) *nn.Param {
		return &nn.Param{Matrix: nn.Random(r, rows, cols, deviation)}
	}
	return &Heads{
		Syntax: table(syntaxRows, width, 0.02), Tags: NewDense(r, width, nn.Padded(tags), 0.3),
		Word: NewDense(r, width, wordWidth, 1), Mention: NewDense(r, 3*width, mentionWidth, 1),
		Nearness: table(nearnessRows, 2*glances, 0.1), Features: table(featureRows, featureWidth, 0.03),
		Pair: NewDense(r, inputWidth, 2*PairWidth, 1), Describe: NewDense(r, width, nn.Padded(PairWidth+1), 0.05),
	}
}

// NewDense returns a layer whose outputs begin at gain times the size of its inputs.
func NewDense(r *rand.Rand, in, out int, gain float64) nn.Dense {
	return nn.Dense{W: &nn.Param{Matrix: nn.Random(r, in, out, gain/math.Sqrt(float64(in)))}, Bias: &nn.Param{Matrix: simd.NewMatrix(1, out)}}
}

// All lists the weights, in the order in which they are stored.
func (h *Heads) All() []**nn.Param {
	return []**nn.Param{&h.Syntax, &h.Tags.W, &h.Tags.Bias, &h.Word.W, &h.Word.Bias, &h.Mention.W, &h.Mention.Bias,
		&h.Nearness, &h.Features, &h.Pair.W, &h.Pair.Bias, &h.Describe.W, &h.Describe.Bias}
}

// Prior is the log-odds that a pair has a property, before anything is learned.
const Prior = -6
