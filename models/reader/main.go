// Reader trains the default built-in model, models/english.model. docs/model.md describes the data folder.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/network"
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
	sets := newSets()
	job := finetune.Job{
		Encoder: must(bert.Load(*encoder)), Parser: nlp.English(), Reading: finetune.Reading{Classes: neural.NameClasses, Extras: mention.Extras{Amounts: true, News: true}},
		Sources: sets.mix(), Rate: 2e-4, BatchTokens: 512, Seed: 1, Store: must(checkpoint.Open(*work)), Progress: logger(),
	}
	for i := range job.Sources {
		job.Sources[i].Passes *= *length
	}
	properties := sets.number(job.Sources)
	job.Properties, job.Descriptions = len(properties), sets.descriptions()
	m := &score.Model{
		Profile: pipeline.Profile{Portable: true, Dates: true, Amounts: true, News: true}, Sources: fast.Sources, Learner: score.NeuralLearner,
		Neural: raw(&job, ctx), Properties: properties, Lexicon: fast.Lexicon, Report: finetune.Report(job.Sources),
	}
	must(0, train.Calibrate(ctx, m, sets.held, sets.parser))
	must(0, os.WriteFile(*out, must(modelfile.Encode(m)), 0o666))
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
