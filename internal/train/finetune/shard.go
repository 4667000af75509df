package finetune

import (
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/nlp"
)

var noVectors simd.Matrix

// shard computes the gradients of a few windows at a time, on one goroutine.
type shard struct {
	*network
	pass   *bert.Pass
	pairer neural.Pairer
	parser *nlp.Parser
	losses Losses

	columns []column
	pairs   []neural.Pair
	index   map[neural.Pair]int
	rows    []int32
	// The weights of the columns, with their bias as a last row; its transpose; and its gradient.
	output, turned, outputError simd.Matrix
	means, described            simd.Matrix // A row for each description.
	tags, scores, chances       simd.Matrix
	vectors                     simd.Matrix
	// Gradients.
	errors, tokens, words, pairErrors simd.Matrix
}

func (n *network) newShard() *shard {
	return &shard{network: n, pass: n.tuner.NewPass(), pairer: neural.Pairer{Heads: n.heads, Learning: true}, parser: n.Parser.NewParser(), index: map[neural.Pair]int{}}
}

// learn adds the gradients of a batch to those of the encoder and of the heads.
func (s *shard) learn(b *batch, encoder, heads nn.Gradients) {
	random := rand.New(rand.NewPCG(s.Seed, b.seed))
	var in bert.Input
	items, firsts := slices.Clone(b.items), make([]int, len(b.items))
	for i := range items {
		item := &items[i]
		if len(item.windows) == 1 && random.Float64() < b.Recased {
			item.example = s.prepare(item.Text, recased(item.Text.Text, random.IntN(3)), s.parser)
		}
		firsts[i] = item.pieces.AppendTo(&in, item.windows[item.window])
	}
	s.chooseColumns(b, &in, random)
	tokens := s.pass.Forward(in, random.Uint64())
	nn.Zeros(&s.tokens, tokens.Rows, tokens.Cols)
	descriptions := in.Ends[len(items)-1:]
	s.setOutput(b.Style, tokens, descriptions)
	for i, item := range items {
		w := neural.NewWords(item.page, &item.pieces, item.names, item.windows[item.window])
		w.Vectors = s.vectors
		s.heads.Pool(&w, tokens.Slice(firsts[i], tokens.Rows-firsts[i]))
		s.vectors = w.Vectors
		s.learnWindow(item.example, &w, b.Style, heads)
		s.heads.PoolBackward(heads, &w, s.words, s.tokens.Slice(firsts[i], tokens.Rows-firsts[i]))
	}
	s.outputBackward(b.Style, heads, descriptions)
	s.pass.Backward(encoder, s.tokens)
}

// learnWindow leaves the gradient of the window's words in s.words.
func (s *shard) learnWindow(x *example, w *neural.Words, style Style, g nn.Gradients) {
	nn.Zeros(&s.words, w.Vectors.Rows, w.Vectors.Cols)
	if x.Marks.Names {
		s.heads.Tag(&s.tags, w, mention.Tags(len(s.Classes)))
		s.learnTags(x, w.Window)
		s.heads.Tags.Backward(g, &s.words, w.Vectors, s.tags)
	}
	s.pairs = x.appendPairs(s.pairs[:0], w.Window)
	if len(s.pairs) == 0 {
		return
	}
	clear(s.index)
	for i, pair := range s.pairs {
		s.index[pair] = i
	}
	s.pairer.Start(w)
	vectors, rough := s.pairer.Vectors(s.pairs), &s.pairer.Rough
	s.scores.Resize(vectors.Rows, s.output.Cols)
	for i := range vectors.Rows {
		copy(s.scores.Row(i), s.output.Row(neural.PairWidth))
	}
	rough.MatMul(s.scores, vectors, s.output.Slice(0, neural.PairWidth))
	s.learnPairs(x, style)
	rough.MatMulTA(s.outputError.Slice(0, neural.PairWidth), vectors, s.errors)
	for i := range vectors.Rows {
		simd.Axpy(s.outputError.Row(neural.PairWidth), 1, s.errors.Row(i))
	}
	rough.MatMul(nn.Zeros(&s.pairErrors, vectors.Rows, vectors.Cols), s.errors, s.turned.Columns(0, neural.PairWidth))
	simd.Axpy(s.words.Data, 1, s.pairer.Backward(g, s.pairErrors).Data)
}

// chooseColumns lists the model's own columns, and then some of the batch's properties by a description, which it adds to the input.
func (s *shard) chooseColumns(b *batch, in *bert.Input, random *rand.Rand) {
	s.columns = s.columns[:0]
	for property := int32(Same); int(property) < s.Properties; property++ {
		s.columns = append(s.columns, column{property: property})
	}
	var found []int32
	for _, item := range b.items {
		for _, f := range item.Facts {
			if len(s.Descriptions[f.Property]) > 0 && !slices.Contains(found, f.Property) {
				found = append(found, f.Property)
			}
		}
	}
	random.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	for _, property := range found[:min(len(found), b.Described)] {
		d := s.Descriptions[property][random.IntN(len(s.Descriptions[property]))]
		s.columns = append(s.columns, column{property, d.Turned, true})
		neural.AppendDescription(in, s.Encoder.Tokenizer, d.Text)
	}
}

// setOutput gathers the weights of the columns. Description i lies in tokens from ends[i] to ends[i+1].
func (s *shard) setOutput(style Style, tokens simd.Matrix, ends []int) {
	nn.Zeros(&s.output, neural.PairWidth+1, nn.Padded(len(s.columns)))
	nn.Zeros(&s.outputError, s.output.Rows, s.output.Cols)
	s.addOutputs(s.output, style)
	s.means.Resize(len(ends)-1, tokens.Cols)
	for i := range s.means.Rows {
		neural.Mean(s.means.Row(i), tokens.Slice(ends[i], ends[i+1]-ends[i]))
	}
	s.heads.Describe.Forward(&s.described, s.means)
	simd.Transpose(s.output.Columns(1+s.Properties, s.means.Rows), s.described.Columns(0, s.output.Rows))
	simd.Shift(s.output.Row(neural.PairWidth)[neural.Column(0):], neural.Prior)
	s.turned.Resize(s.output.Cols, s.output.Rows)
	simd.Transpose(s.turned, s.output)
}

func (s *shard) outputBackward(style Style, g nn.Gradients, ends []int) {
	for k := range style + 1 {
		for i := range s.output.Rows {
			simd.Axpy(g.Of(s.outputs[k]).Row(i), styleScales[k], s.outputError.Row(i))
		}
	}
	clear(s.described.Data)
	simd.Transpose(s.described.Columns(0, s.output.Rows), s.outputError.Columns(1+s.Properties, s.means.Rows))
	s.heads.Describe.Backward(g, &s.words, s.means, s.described)
	for i := range s.means.Rows {
		for token := ends[i]; token < ends[i+1]; token++ {
			simd.Axpy(s.tokens.Row(token), 1/float32(ends[i+1]-ends[i]), s.words.Row(i))
		}
	}
}
