package network

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/hugepage"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// Options are the network's size and how it is trained.
type Options struct {
	Width       int // Of the hidden layer; a multiple of 16.
	MaxFeatures int // The most frequent ones are kept.
	Epochs      int
	// Priming is how many passes come first over the supports of the positives alone, for labels that are many and
	// have few examples each. It also limits the pull of doubtful negatives; see doubted.
	Priming int
	Rate    float32
	Damping float32 // Adagrad's starting sum. It keeps a rare feature from taking a full step.
	Dropout float32 // The share of an example's features left out at each visit.
	// VectorRate is the share of Rate at which the supports' vectors are learned. They have hundreds of values that are never zero.
	VectorRate float32
	// Members is how many networks are trained and then averaged, which steadies what few examples teach. The default is one.
	Members int
}

// maxBatch bounds how many examples see the same weights. Batches start small, while steps are still large.
const maxBatch = 512

// Train implements classify.Trainer.
func (o Options) Train(ctx context.Context, examples []classify.Example, s classify.Settings) (classify.Classifier, error) {
	random := rand.New(rand.NewPCG(s.Seed, 0))
	vocabulary, members := frequentFeatures(examples, o.MaxFeatures), make([]*trainer, max(o.Members, 1))
	for i := range members {
		t := newTrainer(o, vocabulary, s.Labels, random)
		t.addProjection(dimensions(examples))
		if o.Priming > 0 {
			if err := t.fit(ctx, primers(examples), o.Priming, s, random); err != nil {
				return nil, err
			}
		}
		if err := t.fit(ctx, examples, o.Epochs, s, random); err != nil {
			return nil, err
		}
		members[i] = t
		s.Seed++
	}
	return joined(members).rounded(), nil
}

// primers returns the positives without their sides, so that the words must tell the labels apart and names cannot.
func primers(examples []classify.Example) (positives []classify.Example) {
	for i := range examples {
		if e := &examples[i]; len(e.Labels) > 0 {
			positives = append(positives, classify.Example{Supports: e.Supports, Labels: e.Labels})
		}
	}
	return positives
}

// fit makes passes over the examples. Each batch has two phases: threads share out its examples to find
// gradients, then share out the rows to apply them in example order. So the result does not depend on the threads.
func (t *trainer) fit(ctx context.Context, examples []classify.Example, epochs int, s classify.Settings, random *rand.Rand) error {
	threads := parallel.Threads(s.Threads)
	workers := make([]worker, threads)
	steps := make([]step, maxBatch)
	done, total := 0, epochs*len(examples)
	for range epochs {
		for order := random.Perm(len(examples)); len(order) > 0; {
			if err := ctx.Err(); err != nil {
				return err
			}
			n := min(len(order), maxBatch, 4+done/1000)
			t.transpose()
			shares := min(threads, 1+n/64) // A small batch is not worth waking a thread for.
			parallel.For(shares, (n+15)/16, func(w, chunk int) {
				workers[w].fetch(examples, order[chunk*16:min(n, chunk*16+16)])
				for i := chunk * 16; i < min(n, chunk*16+16); i++ {
					workers[w].random.Seed(s.Seed, uint64(done+i)*0x9e3779b97f4a7c15)
					e := examples[order[i]]
					// At first any support may be the telling one. Trusting the best too soon locks in a wrong choice.
					if luck := workers[w].random.Uint64(); len(e.Supports) > 1 && int(luck>>32)%total > 2*done {
						e.Supports = e.Supports[int(luck&0xffff)%len(e.Supports):][:1]
					}
					t.gradient(&e, &workers[w], &steps[i])
				}
			})
			rate := t.Rate * min(1, 2*(1-float32(done)/float32(total)))
			parallel.For(shares, shares, func(w, share int) { t.apply(steps[:n], rate, share, shares, &workers[w]) })
			if t.projection.Rows > 0 {
				parallel.For(shares, len(t.scaled), func(_, part int) { t.applyVectors(steps[:n], rate, part) })
			}
			order, done = order[n:], done+n
			if s.Progress != nil {
				s.Progress(int64(done), int64(total))
			}
		}
	}
	return nil
}

// frequentFeatures returns at most limit features. Where there are many, those met once are left out.
func frequentFeatures(examples []classify.Example, limit int) *classify.Vocabulary {
	// Counting in a table of hashes that may collide needs no entry for each of the millions of rare features.
	shift := uint(32 - min(24, 10+math.Log2(float64(len(examples)+1))))
	counts := hugepage.Make[uint8](1 << (32 - shift))
	each := func(do func(feature uint32, count *uint8)) {
		visit := func(features []uint32) {
			for _, f := range features {
				do(f, &counts[f*0x9e3779b1>>shift])
			}
		}
		for i := range examples {
			visit(examples[i].Subject)
			visit(examples[i].Object)
			for _, s := range examples[i].Supports {
				visit(s.Features)
			}
		}
	}
	each(func(_ uint32, count *uint8) { *count = min(*count, 254) + 1 })
	var having [256]int
	for _, count := range counts {
		having[count]++
	}
	least, kept := 255, having[255]
	for ; least > 1 && kept+having[least-1] <= limit && (least > 2 || kept < 5000); least-- {
		kept += having[least-1]
	}
	// The most frequent come first, so that they share cache lines and pages.
	var common, rare []uint32
	each(func(f uint32, count *uint8) {
		if *count == 255 {
			common = append(common, f)
		} else if int(*count) >= least {
			rare = append(rare, f)
		}
		*count = 0
	})
	return classify.NewVocabulary(slices.Concat(common, rare))
}

type trainer struct {
	Options
	top
	columns    simd.Matrix // The label rows transposed, in which form all are scored fastest.
	vocabulary *classify.Vocabulary
	rows       []float32 // The last row is the hidden bias.
	// The sums of squared gradients, a number for each row.
	rowSquares, labelSquares []float32
	vectorTraining
}

func newTrainer(o Options, v *classify.Vocabulary, labels int, random *rand.Rand) *trainer {
	n := len(v.Features()) + 1
	t := &trainer{Options: o, vocabulary: v, rows: hugepage.Make[float32](n * o.Width), rowSquares: make([]float32, n), labelSquares: make([]float32, labels+1)}
	t.top, t.columns = top{bias: t.rows[(n-1)*o.Width:], labels: simd.NewMatrix(labels+1, o.Width)}, simd.NewMatrix(o.Width, (labels+1+15)&^15)
	// Feature rows start at zero, so that a rare one adds no noise. The label rows break the symmetry.
	for i := range t.bias {
		t.bias[i] = 0.1
	}
	for i := range t.labels.Data {
		t.labels.Data[i] = float32(random.NormFloat64()) * 0.8 / float32(math.Sqrt(float64(o.Width)))
	}
	prior := float32(-4)
	if o.Priming > 0 { // Or the pull of a thousand wrong labels would drown that of the right one.
		prior = min(prior, -float32(math.Log(float64(labels))))
	}
	for label := range labels {
		t.labels.Row(label)[0] = prior
	}
	return t
}

func (t *trainer) transpose() { simd.Transpose(t.columns.Columns(0, t.labels.Rows), t.labels) }

// rounded returns the trained network, without the rows that round to nothing.
func (t *trainer) rounded() *Network {
	features, rows := t.vocabulary.Features(), t.rows[:len(t.rows)-t.Width]
	largest := float32(1e-6)
	for _, w := range rows {
		largest = max(largest, w, -w)
	}
	n := &Network{scale: largest / 127 * (1 - t.Dropout), rows: simd.Aligned[int8](len(rows))[:0], layer: newLabelLayer(t.labels), top: top{slices.Clone(t.bias), t.labels, t.projection}}
	var kept []uint32
	for i, f := range features {
		at := len(n.rows)
		for _, w := range rows[i*t.Width:][:t.Width] {
			n.rows = append(n.rows, int8(math.Round(float64(w/largest*127))))
		}
		if slices.ContainsFunc(n.rows[at:], func(w int8) bool { return w != 0 }) {
			kept = append(kept, f)
		} else {
			n.rows = n.rows[:at]
		}
	}
	n.vocabulary = classify.NewVocabulary(kept)
	return n
}
