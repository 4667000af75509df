package main

import (
	"errors"
	"io"
	"iter"
	"runtime/debug"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/stream/output"
)

func init() {
	addCommand("train", "Learn a model from a KB and its pages, from people's labels, or both.", &trainCmd{})
}

type sampleFlag struct {
	Sample uint `default:"80" placeholder:"MB" help:"Train on at most this much text, chosen by its hash (default: 80)."`
}

func (f *sampleFlag) sampleBytes() int { return int(min(max(f.Sample, 1), 1<<20)) << 20 }

// trainingFlags are shared by the commands that train.
type trainingFlags struct {
	kbFlags
	parserFlag
	sampleFlag
	workFlag
	Reviews    string `placeholder:"DB" help:"Also learn from the decisions made in 'factmill serve'."`
	Labeller   string `default:"linker" enum:"linker,gazetteer,noun-phrases" placeholder:"NAME" help:"What finds the pairs to label: linker (the default), gazetteer (the paper's) or noun-phrases (HypeNET's)."`
	Hops       int    `placeholder:"N" help:"For the gazetteer: how far it reaches from the page's entity, 1 (the default) or 2."`
	Classifier string `default:"network" enum:"network,fasttext,maxent,hypenet" placeholder:"NAME" help:"network (the default), fasttext, maxent or hypenet."`
	Encoder    string `placeholder:"NAME" help:"What reads the words: fast (the default with documents), builtin (the default with --gold alone), or a folder with a BERT-family model."`
	Loss       string `placeholder:"NAME" help:"For fasttext: ova (the default), softmax or hs."`
	Vectors    string `placeholder:"FILE" help:"For hypenet: word vectors in GloVe's format."`
	Folds      int    `placeholder:"N" help:"Hide this many of five folds in turn to calibrate, each costing a training (default: as many as it takes, which is mostly one for a large corpus)."`
	Seed       uint64 `placeholder:"N" help:"Chooses the folds and the order of training."`
}

// with calls do with the settings, and then closes the KB.
func (f *trainingFlags) with(s *session, do func(factmill.TrainConfig) error) (err error) {
	// Most of training's memory holds no pointers, so collecting often is cheap and halves the peak.
	debug.SetGCPercent(12)
	stages := s.stages()
	defer stages.Done()
	c := factmill.TrainConfig{Labeller: f.Labeller, Hops: f.Hops, Classifier: f.Classifier, Encoder: f.Encoder, Loss: f.Loss, Vectors: f.Vectors,
		SampleBytes: f.sampleBytes(), Folds: f.Folds, Seed: f.Seed, Threads: s.threads, WorkDir: f.Work, Progress: stages.Report}
	if c.Parser, err = f.pipeline(s); err != nil {
		return err
	}
	if c.Reviews, err = readReviews(s, f.Reviews); err != nil {
		return err
	}
	if c.KB, err = f.open(s); err != nil {
		return err
	}
	return errors.Join(do(c), c.KB.Close())
}

func readReviews(s *session, path string) (reviews []factmill.Review, err error) {
	if path == "" {
		return nil, nil
	}
	store, err := review.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	for d, err := range store.ForTraining(s.ctx) {
		if err != nil {
			return nil, err
		}
		reviews = append(reviews, factmill.Review{Fact: d.Fact, Accepted: d.Accepted})
	}
	return reviews, nil
}

type trainCmd struct {
	documentFlags
	Output string `short:"o" required:"" placeholder:"MODEL" help:"Write the model here."`
	trainingFlags
	Gold     []string          `sep:"none" placeholder:"FILE" help:"Documents that people labelled. Repeatable."`
	WeakGold []string          `sep:"none" placeholder:"FILE" help:"Labelled documents in which many true facts were missed. Repeatable."`
	Rename   map[string]string `mapsep:"," placeholder:"OLD=NEW,…" help:"Rename properties of the gold files; OLD=^NEW also swaps the sides, and OLD= leaves one out, even of the KB."`
	schemaFlag
	From     string `placeholder:"MODEL" help:"Add the relations to this model, which keeps its own: builtin, or a file of a model with a pretrained encoder."`
	Portable bool   `help:"Learn from the text alone, for use with any KB or none."`
}

func (*trainCmd) Help() string {
	return `Examples:

  factmill train --kb triples.tsv -o my.model pages.jsonl
  factmill train --gold labelled.jsonl -o my.model`
}

func (c *trainCmd) Run(s *session) error {
	return c.with(s, func(config factmill.TrainConfig) error {
		config.Gold, config.WeakGold, config.Rename, config.Portable = c.Gold, c.WeakGold, c.Rename, c.Portable
		var err error
		if c.From != "" {
			config.From, err = factmill.LoadModel(c.From)
		}
		if err == nil {
			config.Schema, err = c.schema()
		}
		if err != nil {
			return err
		}
		var docs iter.Seq2[factmill.Document, error]
		if len(c.Docs) > 0 {
			docs = c.documentsAndRedirects(s, "reading")
		}
		var model *factmill.Model
		err = saveModel(s, c.Output, func() (_ *factmill.Model, err error) {
			model, err = factmill.Train(s.ctx, docs, config)
			return model, err
		})
		if err == nil && config.Extends(docs != nil) {
			s.notef("The model now has %s; `factmill model %s` lists them.", plural(len(model.Properties()), "property"), c.Output)
		} else if err == nil {
			printTraining(s, model)
			s.notef("`factmill model %s` lists them, with how well each did on hidden facts.", c.Output)
		}
		return err
	})
}

// saveModel opens the file before it calls get, so that a wrong path fails before training and not after.
func saveModel(s *session, path string, get func() (*factmill.Model, error)) error {
	return output.Write(path, s.stdout, func(w io.Writer) error {
		model, err := get()
		if err == nil {
			_, err = model.WriteTo(w)
		}
		return err
	})
}
