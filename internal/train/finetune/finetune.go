// Package finetune trains an encoder and its heads on labelled texts, on the CPU.
//
// Labelled sets differ in what they mark and in what they count as a fact. So each text says what its labels are
// complete for, and only that is learned from its silence; and each style of labelling has its own last layer.
package finetune

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

// Style is what a set's labellers counted as a fact. The last layer of each is a correction to that of the one before.
type Style uint8

// The styles.
const (
	Stated     Style = iota
	Likely           // Also what the text only implies.
	Incomplete       // The same, with many facts missed.
	styles
)

var styleScales = [styles]float32{1, 0.5, 0.5}

// Source is a set of texts, and how much to make of it.
type Source struct {
	Texts     []*Text
	Style     Style
	Passes    float64
	Until     float64 // The share of the run after which it is no longer used; 0 is all of it.
	Recased   float64 // The share of its texts that are read in another letter case.
	Described int     // How many properties of each batch are also learned from their descriptions.
}

// Description says what a property means.
type Description struct {
	Text   string
	Turned bool // It puts the object first.
}

// Job is what to learn from, and how.
type Job struct {
	// Encoder and Heads are changed by Run. Heads may be nil.
	Encoder *bert.Model
	Heads   *neural.Heads
	Parser  *nlp.Pipeline

	Reading
	// Properties is how many get a column of the model. Later ones are learned only from their Descriptions.
	Properties   int
	Descriptions map[int32][]Description
	// Columns is where the weights of coreference and then of each property start, each ending in its bias: for what is Stated, and Likely. Either may be nil.
	Columns [Likely + 1][][]float32
	Sources []Source

	Rate        float32 // The encoder's highest.
	BatchTokens int     // Of each of a step's shards.
	Seed        uint64
	Threads     int
	Store       *checkpoint.Store
	Progress    func(step, steps int, losses Losses)
}

const (
	// Shards is how many batches make a step, and so how many threads a run can use.
	Shards          = 4
	dropout         = 0.1
	headRate        = 6 // Times the encoder's.
	checkpointEvery = 2 * time.Minute
	// Stage is the name of the checkpoints.
	Stage = "tuning"
)

// network is a job's weights.
type network struct {
	*Job
	tuner   *bert.Tuner
	heads   *neural.Heads
	outputs [styles]*nn.Param // With the bias as a last row.
	params  nn.Params
}

func (j *Job) newNetwork(random *rand.Rand) *network {
	e, tags := j.Encoder, mention.Tags(len(j.Classes))
	j.Tokenizer, j.Places = e.Tokenizer, e.Places.Rows
	if e.Kinds.Rows != neural.Kinds { // Each kind starts as the encoder's only one.
		kinds := simd.NewMatrix(neural.Kinds, e.Width)
		for i := range kinds.Rows {
			copy(kinds.Row(i), e.Kinds.Row(0))
		}
		e.Kinds = kinds
	}
	n := &network{Job: j, tuner: bert.NewTuner(e, random, dropout), heads: neural.NewHeads(random, e.Width, tags)}
	fresh := n.heads.Tags
	for i, p := range n.heads.All() {
		if tagger := *p == fresh.W || *p == fresh.Bias; j.Heads != nil && (!tagger || !j.OwnEntities) {
			copy((*p).Data, (*j.Heads.All()[i]).Data)
		}
		n.params.Add(*p)
	}
	for k := range n.outputs {
		n.outputs[k] = &nn.Param{Matrix: simd.NewMatrix(neural.PairWidth+1, 1+j.Properties)}
		for c := 0; k < len(j.Columns) && c < len(j.Columns[k]); c++ {
			for i, weight := range j.Columns[k][c] {
				base := neural.Prior * boost.Flag(i == neural.PairWidth && c != neural.Same)
				if k > 0 {
					base = j.Columns[k-1][c][i]
				}
				n.outputs[k].Row(i)[c] = (weight - base) / styleScales[k]
			}
		}
		n.params.Add(n.outputs[k])
	}
	return n
}

// addOutputs adds the last layer of a style to the first columns of dst.
func (n *network) addOutputs(dst simd.Matrix, style Style) {
	for k := range style + 1 {
		for i := range dst.Rows {
			simd.Axpy(dst.Row(i)[:1+n.Properties], styleScales[k], n.outputs[k].Row(i))
		}
	}
}

func (n *network) lastLayer(style Style) nn.Dense {
	all := simd.NewMatrix(neural.PairWidth+1, nn.Padded(1+n.Properties))
	n.addOutputs(all, style)
	simd.Shift(all.Row(neural.PairWidth)[neural.Column(0):], neural.Prior)
	return neural.LastLayer(all)
}

// Run trains a model. With a Store, a killed run resumes from its last few minutes, and gives the same model.
func (j *Job) Run(ctx context.Context) (*neural.Model, error) {
	random := rand.New(rand.NewPCG(j.Seed, 0))
	n := j.newNetwork(random)
	workers := make([]*shard, min(Shards, parallel.Threads(j.Threads)))
	for i := range workers {
		workers[i] = n.newShard()
	}
	examples := make([][]*example, len(j.Sources))
	for i, source := range j.Sources {
		examples[i] = make([]*example, len(source.Texts))
		parallel.For(len(workers), len(source.Texts), func(w, k int) { examples[i][k] = j.prepare(source.Texts[k], source.Texts[k].Text, workers[w].parser) })
	}
	err := n.descend(ctx, schedule(j.Sources, examples, j.BatchTokens, random), workers)
	if err != nil {
		return nil, err
	}
	m := &neural.Model{Encoder: j.Encoder.Quantize(), Heads: n.heads, Classes: j.Classes, Stated: n.lastLayer(Stated)}
	for _, source := range j.Sources {
		if source.Style == Likely {
			m.Likely = n.lastLayer(Likely)
		}
	}
	return m, nil
}

func (n *network) descend(ctx context.Context, batches []batch, workers []*shard) error {
	slot, err := n.Store.Slot(Stage, n.writeInputs)
	step, steps := 0, (len(batches)+Shards-1)/Shards
	if state, ok := slot.Load(); ok {
		step, err = n.readState(state)
	}
	var encoder, heads [Shards]nn.Gradients
	for i := range Shards {
		encoder[i], heads[i] = n.tuner.Params.NewGradients(), n.params.NewGradients()
	}
	for saved := time.Now(); step < steps && err == nil; err = cmp.Or(err, ctx.Err()) {
		part := batches[step*Shards : min((step+1)*Shards, len(batches))]
		parallel.For(len(workers), len(part), func(w, i int) { workers[w].learn(&part[i], encoder[i], heads[i]) })
		step++
		n.update(step, steps, encoder[:], heads[:])
		var losses Losses
		for _, w := range workers {
			for i, loss := range w.losses {
				losses[i], w.losses[i] = losses[i]+loss, 0
			}
		}
		n.Progress(step, steps, losses)
		if n.Store != nil && (time.Since(saved) > checkpointEvery || ctx.Err() != nil) {
			err, saved = slot.Save(n.params.AppendState(n.tuner.Params.AppendState(binary.LittleEndian.AppendUint64(nil, uint64(step))))), time.Now()
		}
	}
	return err
}

// update takes a step at a rate that rises for a twentieth of the run and then falls to nothing.
func (n *network) update(step, steps int, encoder, heads []nn.Gradients) {
	share := min(float32(step)/float32(steps/20+1), float32(steps+1-step)/float32(steps))
	adam := simd.AdamStep{Rate: n.Rate * share, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8, Decay: 0.01}
	n.tuner.Params.Update(n.Threads, encoder, adam.Corrected(step), 1)
	adam.Rate *= headRate
	n.params.Update(n.Threads, heads, adam.Corrected(step), 1)
}

func (n *network) readState(state []byte) (step int, err error) {
	rest, err := n.tuner.Params.ReadState(state[8:])
	if err == nil {
		_, err = n.params.ReadState(rest)
	}
	return int(binary.LittleEndian.Uint64(state)), err
}

// writeInputs writes all that the run depends on, for the key of its checkpoint.
func (n *network) writeInputs(w io.Writer) error {
	_, err := w.Write(n.params.AppendState(n.tuner.Params.AppendState(nil)))
	write := func(values ...any) {
		_, failed := fmt.Fprintln(w, values...)
		err = cmp.Or(err, failed)
	}
	write(n.Parser.Fingerprint(), n.Classes, n.Extras, n.Descriptions, n.Rate, n.BatchTokens, n.Seed)
	for _, s := range n.Sources {
		write(s.Style, s.Passes, s.Until, s.Recased, s.Described)
		for _, t := range s.Texts {
			write(*t)
		}
	}
	return err
}
