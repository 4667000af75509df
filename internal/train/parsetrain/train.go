// Package parsetrain learns the weights that package nlp runs, and scores them.
//
// Treebanks go in, with documents of labelled names and word vectors if there
// are any, and a parser file comes out. A small network learns much more from a
// large one's parses of plain text than from a treebank alone, so a trained
// parser can be given as a teacher. Training is in floats, and the weights are
// rounded to bytes at the end.
package parsetrain

import (
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/ml/wordvec"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

// Small returns the shape of the built-in parser.
func Small() parsenet.Shape {
	return parsenet.Shape{Embedding: 96, Units: 96, Layers: 2, Arc: 64, Relation: 48}
}

// Large returns the shape of a teacher, which is about five times as slow.
func Large() parsenet.Shape {
	return parsenet.Shape{Embedding: 128, Units: 192, Layers: 3, Arc: 128, Relation: 80}
}

// Options say what to learn from. Only Treebank, Shape and Epochs are needed.
type Options struct {
	Treebank []*nlp.Doc
	Names    []gold.Document // without them, the treebank's names are learned
	Teacher  *nlp.Pipeline   // whose parses of Text are learned too
	Text     iter.Seq2[corpus.Document, error]
	Vectors  *wordvec.Vectors // from ReadVectors
	Clusters *brown.Table

	Shape        parsenet.Shape
	Epochs       int // passes over the treebank
	TaughtEpochs int
	Seed         uint64
	Threads      int
	Progress     func(done, total int64) // in tokens; may be nil
}

// A batch is a fixed number of shards, whatever the number of threads. Their
// size aims at enough updates to learn, within what the kernels run well.
const (
	shardsPerBatch           = 4
	leastShard, largestShard = 96, 512 // tokens
	wantedUpdates            = 12_000
)

// Settings chosen on the development sets.
const (
	peakRate       = 0.003
	tableRateRatio = 4 // a row of the table is updated only when its feature is seen
	warmUp         = 0.03
	weightDecay    = 0.05
	maxNorm        = 3
	labelledDrop   = 0.25
	taughtDrop     = 0.03 // taught text is seen too few times to be overfitted
	namesShare     = 0.8  // tokens of the documents of names for each token of the treebank
	namesWeight    = 2    // of a name class in the loss, against a tag, head or relation
)

// Train returns a parser file. The same options give the same bytes at any number of threads.
func Train(ctx context.Context, o Options) ([]byte, error) {
	if err := o.Shape.Check(); err != nil {
		return nil, err
	}
	data, err := gather(ctx, o)
	if err != nil {
		return nil, err
	}
	r := rand.New(rand.NewPCG(o.Seed, 0))
	net := newNetwork(r, o.Shape, newEmbedding(&data.lexicon, o))
	if err := net.fit(ctx, r, newSchedule(r, data, o), o); err != nil {
		return nil, err
	}
	w := net.round()
	w.Style, w.Lemmas = data.style, learnLemmas(o.Treebank)
	return w.Encode(), nil
}

func (n *network) fit(ctx context.Context, r *rand.Rand, plan *schedule, o Options) error {
	var shards []*shard
	var gradients []nn.Gradients
	for range shardsPerBatch {
		s := n.newShard(r.Uint64())
		shards, gradients = append(shards, s), append(gradients, s.gradients)
	}
	for update, done := 1, 0; done < plan.total; update++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, s := range shards {
			s.examples, s.dropout = plan.next()
			done += countTokens(s.examples)
		}
		parallel.For(o.Threads, len(shards), func(_, i int) { shards[i].learn(1 / float32(shardsPerBatch*plan.shardTokens)) })
		progress := min(float32(done)/float32(plan.total), 1)
		step := simd.AdamStep{
			Rate: peakRate * min(progress/warmUp, 1.01-progress), Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-8, Decay: weightDecay,
		}.Corrected(update)
		n.params.Update(o.Threads, gradients, step, maxNorm)
		step.Rate, step.Decay = step.Rate*tableRateRatio, 0
		n.embedding.update(shards, step)
		if o.Progress != nil {
			o.Progress(int64(min(done, plan.total)), int64(plan.total))
		}
	}
	if sum := simd.Dot(n.top.W.Data, n.top.W.Data); !(sum < 1e30) {
		return errors.New("training diverged; check the word vectors, or try another --seed")
	}
	return nil
}

// schedule deals out shards from each source in proportion to its quota.
type schedule struct {
	r           *rand.Rand
	sources     []*source
	total       int // tokens
	shardTokens int
}

type source struct {
	examples    []example
	quota, done int // tokens
	dropout     *nn.Dropout
	queue       [][]example
}

func newSchedule(r *rand.Rand, d *dataset, o Options) *schedule {
	s := &schedule{r: r}
	add := func(examples []example, quota int, drop float32) {
		if len(examples) > 0 && quota > 0 {
			s.sources = append(s.sources, &source{examples: examples, quota: quota, dropout: nn.NewDropout(r, drop)})
			s.total += quota
		}
	}
	treebank := o.Epochs * countTokens(d.treebank)
	add(d.treebank, treebank, labelledDrop)
	add(d.names, int(namesShare*float64(treebank)), labelledDrop)
	add(d.taught, o.TaughtEpochs*countTokens(d.taught), taughtDrop)
	s.shardTokens = min(max(s.total/shardsPerBatch/wantedUpdates, leastShard), largestShard)
	return s
}

// next returns a shard, longest example first, from the source that is furthest behind.
func (s *schedule) next() ([]example, *nn.Dropout) {
	from := s.sources[0]
	for _, other := range s.sources[1:] {
		if float64(other.done)/float64(other.quota) < float64(from.done)/float64(from.quota) {
			from = other
		}
	}
	if len(from.queue) == 0 {
		from.queue = s.deal(from.examples)
	}
	examples := from.queue[0]
	from.queue, from.done = from.queue[1:], from.done+countTokens(examples)
	return examples, from.dropout
}

// deal cuts one epoch into shards of examples of about one length, so that few steps of an LSTM run half empty.
func (s *schedule) deal(all []example) (shards [][]example) {
	all = slices.Clone(all)
	s.r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for pool := range slices.Chunk(all, 256) {
		slices.SortStableFunc(pool, func(a, b example) int { return len(b) - len(a) })
		first, tokens := 0, 0
		for i, x := range pool {
			tokens += len(x)
			if tokens >= s.shardTokens || i == len(pool)-1 {
				shards, first, tokens = append(shards, pool[first:i+1]), i+1, 0
			}
		}
	}
	s.r.Shuffle(len(shards), func(i, j int) { shards[i], shards[j] = shards[j], shards[i] })
	return shards
}
