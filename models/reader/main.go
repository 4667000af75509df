// Reader trains the default built-in model, models/english.model. docs/model.md describes the data folder.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/network"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/modelfile"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/internal/train/finetune"
	"github.com/factmill/factmill/nlp"
)

var (
	data    = flag.String("data", "", "the data `folder`")
	encoder = flag.String("encoder", "", "the `folder` of all-MiniLM-L6-v2")
	models  = flag.String("models", "models", "the `folder` with labels/ and fast.model")
	out     = flag.String("o", "models/english.model", "the `file` to write")
	work    = flag.String("work", "", "a `folder` for checkpoints")
	length  = flag.Float64("length", 1, "how long to train, as a share of the usual")
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	flag.Parse()
	if *data == "" || *encoder == "" {
		log.Fatal("usage: go run ./models/reader -data DATA -encoder DIR")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	// The fast model lends its names and its linker, which it learned from a KB.
	fast := must(modelfile.Decode(must(os.ReadFile(*models+"/fast.model")), modelfile.Loaders{"network": network.Load}))
	m := &score.Model{Profile: pipeline.Profile{Portable: true, Dates: true, Amounts: true, News: true}, Sources: fast.Sources, Learner: score.NeuralLearner, Lexicon: fast.Lexicon}
	first, second := newSets(), newSets()
	tune(ctx, m, first, first.firstMix(), 2e-4)
	tune(ctx, m, second, second.secondMix(), 8e-5)
	must(0, train.Calibrate(ctx, m, second.held, second.parser))
	must(0, os.WriteFile(*out, must(modelfile.Encode(m)), 0o666))
}

// tune trains m further, or from the pretrained encoder if it has learned nothing yet.
func tune(ctx context.Context, m *score.Model, sets *sets, sources []finetune.Source, rate float32) {
	for i := range sources {
		sources[i].Passes *= *length
	}
	properties := sets.number(sources)
	job := finetune.Job{
		Parser: nlp.English(), Reading: finetune.Reading{Classes: neural.NameClasses, Extras: mention.Extras{Amounts: true, News: true}},
		Properties: len(properties), Descriptions: sets.descriptions(), Sources: sources,
		Rate: rate, BatchTokens: 512, Seed: 1, Store: must(checkpoint.Open(*work)), Progress: logger(),
	}
	if m.Neural == nil {
		job.Encoder = must(bert.Load(*encoder))
	} else {
		job.Encoder, job.Heads, job.Seed = m.Neural.Encoder.Model(), m.Neural.Heads, 2
		job.Columns = [...][][]float32{columns(m, m.Neural.Stated, properties), columns(m, m.Neural.Likely, properties)}
	}
	m.Neural, m.Properties, m.Report = must(job.Run(ctx)), properties, finetune.Report(sources)
}

// columns returns the weights that a layer of m has for coreference and for some properties, or nil for one that it lacks.
func columns(m *score.Model, layer nn.Dense, properties []score.Property) [][]float32 {
	all := make([][]float32, 1+len(properties))
	all[neural.Same] = neural.Weights(layer, neural.Same)
	for i, p := range properties {
		if old := slices.IndexFunc(m.Properties, func(q score.Property) bool { return q.ID == p.ID }); old >= 0 {
			all[neural.Column(int32(i))] = neural.Weights(layer, neural.Column(int32(old)))
		}
	}
	return all
}

// logger prints the mean losses of each hundred steps.
func logger() func(step, steps int, losses finetune.Losses) {
	const every = 100
	var sums finetune.Losses
	started := time.Now()
	return func(step, steps int, losses finetune.Losses) {
		for i, loss := range losses {
			sums[i] += loss / every
		}
		if step%every == 0 || step == 1 {
			log.Printf("step %d of %d after %.0f s: tags %.1f, coreference %.1f, properties %.1f", step, steps, time.Since(started).Seconds(), sums[0], sums[1], sums[2])
			sums = finetune.Losses{}
		}
	}
}
