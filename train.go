package factmill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/paper"
	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/encoder"
	"github.com/factmill/factmill/internal/pipeline/modelfile"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/internal/train/finetune"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
	"github.com/factmill/factmill/schema"
)

// TrainConfig says what to learn from. It needs a KB, people's labels, or both.
type TrainConfig struct {
	KB *kb.KB // Its statements label the documents.

	Gold     []string          // Files of documents that people labelled.
	WeakGold []string          // The same, where many true facts went unlabelled.
	Rename   map[string]string // New names for their properties. "^name" also swaps the sides, and "" leaves one out, even one of the KB's.
	Reviews  []Review
	Schema   *schema.Schema // Relations with their descriptions and examples.
	// From is a model to add the labelled and described relations to. It keeps its own as they are. With only a Schema, it is the default one.
	From *Model

	// Labeller finds the pairs that the KB labels: "linker" (the default), or the paper's "gazetteer" or "noun-phrases".
	Labeller string
	Hops     int // For the gazetteer: how far it reaches from a page's entity, 1 (the default) or 2.

	// Classifier is "network" (the default), "fasttext", "maxent" or "hypenet".
	Classifier string
	Loss       string // For fasttext: "ova" (the default), "softmax" or "hs".
	Vectors    string // For hypenet: a file of word vectors in GloVe's format.

	// Portable trains on the text alone, for use with any KB or none, as the built-in models are. With no KB it always does.
	Portable bool
	Parser   *nlp.Pipeline // The default is the built-in English one.
	// Encoder is what reads the words: "fast", the parser's network under a model of features; "builtin", the default
	// model's pretrained one, which is then tuned; or a folder with a BERT-family model as Hugging Face stores it.
	// The default is "builtin" when there are no documents and no other Classifier or Parser, and otherwise "fast".
	Encoder string
	// SampleBytes bounds the text that training reads. The default is 80 MiB.
	SampleBytes int
	// Folds is how many of five folds are hidden in turn to calibrate the confidence, each costing a training.
	// The default is as many as it takes to judge enough facts: mostly one for a large corpus.
	Folds   int
	Seed    uint64
	Threads int // The default is every core. The model is the same for any number.
	// WorkDir takes temporary files, and checkpoints from which a killed run resumes.
	WorkDir  string
	Progress Progress
}

// Review is a person's verdict on a fact that factmill found.
type Review struct {
	Fact     Fact
	Accepted bool
}

// ErrTooFewLabels is returned, wrapped, when no property has enough examples to learn from.
var ErrTooFewLabels = train.ErrTooFewLabels

// Train learns a model from documents about the KB's entities, and from any labels that c names. docs may be nil.
func Train(ctx context.Context, docs iter.Seq2[Document, error], c TrainConfig) (*Model, error) {
	if c.Extends(docs != nil) {
		return c.extend(ctx, docs)
	}
	store, err := checkpoint.Open(c.WorkDir)
	if err != nil {
		return nil, err
	}
	m, _, err := c.train(ctx, docs, store, nil)
	if err != nil {
		return nil, err
	}
	return m, store.Sweep("parse", finetune.Stage, "model")
}

// Enrich trains on a KB and some documents, and returns the model with the facts that it finds in the same
// documents. It reads and parses each once. A nil filter keeps facts that the KB lacks, with at least
// DefaultMinConfidence. The facts can be ranged over once, which frees the run's temporary file.
func Enrich(ctx context.Context, docs iter.Seq2[Document, error], c TrainConfig, filter *fact.Filter) (*Model, iter.Seq2[Fact, error], error) {
	if c.KB == nil || docs == nil {
		return nil, nil, errors.New("enriching needs a KB and documents")
	}
	store, err := checkpoint.Open(c.WorkDir)
	if err != nil {
		return nil, nil, err
	}
	filter = cmp.Or(filter, &fact.Filter{MinConfidence: DefaultMinConfidence, Statuses: fact.NotKnown()})
	rest := &sample.Spool{Dir: c.WorkDir}
	m, drawn, err := c.train(ctx, docs, store, rest.Add)
	var e *Extractor
	if err == nil {
		e, err = NewExtractor(Config{KB: c.KB, Model: m, Parser: c.Parser, Filter: filter, Threads: c.Threads, WorkDir: c.WorkDir})
	}
	if err != nil {
		return nil, nil, errors.Join(err, rest.Close())
	}
	e.parsed = drawn
	return m, swept(e.stream(ctx, rest.After(drawn, func(done, total int64) { c.Progress.report("extracting", "bytes", done, total) }), store), store, "parse", finetune.Stage, "model", "map"), nil
}

// Example is a pair of entities with its distant labels, sentences and features.
type Example = train.SpelledExample

// Examples yields the distant labels that Train would learn from.
func Examples(ctx context.Context, docs iter.Seq2[Document, error], c TrainConfig) iter.Seq2[Example, error] {
	return func(yield func(Example, error) bool) {
		store, err := checkpoint.Open(c.WorkDir)
		var job *train.Job
		if err == nil {
			job, err = c.prepare(ctx, docs, store, nil)
		}
		if err == nil {
			err = c.setMatcher(ctx, job)
		}
		if err != nil {
			yield(Example{}, err)
			return
		}
		job.Examples(ctx)(yield)
	}
}

// prepare draws and parses the sample. It passes the other documents to rest, which may be nil.
func (c *TrainConfig) prepare(ctx context.Context, docs iter.Seq2[Document, error], store *checkpoint.Store, rest func(*sample.Member) error) (*train.Job, error) {
	job, err := c.job(docs != nil)
	if err == nil {
		job.Tuning, err = c.tuning(docs != nil, store)
	}
	if err == nil && docs != nil {
		job.Sample, err = sample.Draw(corpus.Prepared(docs), cmp.Or(c.SampleBytes, sample.DefaultBytes), rest)
	}
	if err != nil {
		return nil, err
	}
	pages := slices.Clone(job.Sample.Pages)
	for _, p := range pages {
		p.Mend()
	}
	for _, g := range job.Gold {
		pages = append(pages, &g.Member)
	}
	parsing := sample.Parsing{Pipeline: c.parser(), Threads: c.Threads, Store: store}
	return job, parsing.Parse(ctx, pages, func(done, total int64) { c.Progress.report("parsing", "bytes", done, total) })
}

func (c *TrainConfig) encoder(hasDocs bool) string {
	if c.Encoder == "" && !hasDocs && cmp.Or(c.Classifier, "network") == "network" && !sourcesOf(c.parser()).OwnParser {
		return BuiltinName
	}
	return cmp.Or(c.Encoder, encoder.FastName)
}

// tuning returns what a neural model starts from, or nil for a model of features.
func (c *TrainConfig) tuning(hasDocs bool, store *checkpoint.Store) (*train.Tuning, error) {
	relations, _, err := described(c.Schema)
	if err != nil {
		return nil, err
	}
	t := &train.Tuning{Relations: relations, Parser: c.parser(), Store: store}
	switch name := c.encoder(hasDocs); name {
	case encoder.FastName:
		return nil, nil
	case BuiltinName:
		m, err := builtin()
		if err != nil {
			return nil, err
		}
		t.Model = m.inner
	default:
		if t.Encoder, err = bert.Load(name); err != nil {
			return nil, fmt.Errorf("the encoder is not fast, builtin or a folder that holds a model: %w", err)
		}
	}
	return t, nil
}

func (c *TrainConfig) parser() *nlp.Pipeline { return cmp.Or(c.Parser, nlp.English()) }

// train returns the model and its sample.
func (c *TrainConfig) train(ctx context.Context, docs iter.Seq2[Document, error], store *checkpoint.Store, rest func(*sample.Member) error) (*Model, *sample.Sample, error) {
	job, err := c.prepare(ctx, docs, store, rest)
	if err != nil {
		return nil, nil, err
	}
	data, err := store.Do("model", func(w io.Writer) error { return c.writeInputs(w, job) }, func() ([]byte, error) {
		if err := c.setMatcher(ctx, job); err != nil {
			return nil, err
		}
		m, err := job.Run(ctx)
		if err == nil && c.KB != nil {
			err = c.KB.Err()
		}
		if err != nil {
			return nil, err
		}
		m.Sources = sourcesOf(c.parser())
		return modelfile.Encode(m)
	})
	if err != nil {
		return nil, nil, err
	}
	m, err := decodeModel(data)
	return m, job.Sample, err
}

func (c *TrainConfig) setMatcher(ctx context.Context, job *train.Job) error {
	if !c.paperLabeller() {
		return nil
	}
	o := label.Options{NounPhrases: c.Labeller == label.NounPhrases, TwoHops: c.Hops == 2}
	labeller, err := label.New(ctx, c.KB, parallel.Values(job.Sample.Pages), o, c.Threads)
	job.NewMatcher = paper.Matchers(labeller)
	return err
}

func (c *TrainConfig) paperLabeller() bool {
	return c.Labeller == label.Gazetteer || c.Labeller == label.NounPhrases
}

func (c *TrainConfig) job(hasDocs bool) (*train.Job, error) {
	switch labelled := len(c.Gold)+len(c.WeakGold)+len(c.Reviews) > 0; {
	case hasDocs && c.KB == nil:
		return nil, errors.New("documents need a KB to label them; give --kb, or give labelled documents with --gold")
	case !hasDocs && !labelled:
		return nil, errors.New("nothing to learn from; give --kb and documents, or --gold")
	case c.Folds < 0 || c.SampleBytes < 0:
		return nil, errors.New("the number of folds and the size of the sample cannot be negative")
	case !c.paperLabeller() && cmp.Or(c.Labeller, "linker") != "linker":
		return nil, fmt.Errorf("no labeller is called %q; choose linker, gazetteer or noun-phrases", c.Labeller)
	case c.paperLabeller() && !hasDocs:
		return nil, errors.New("a labeller needs a KB and documents to label")
	case c.encoder(hasDocs) != encoder.FastName && (c.paperLabeller() || cmp.Or(c.Classifier, "network") != "network"):
		return nil, errors.New("the paper's labellers and classifiers need the encoder \"fast\"")
	case c.Hops != 0 && (c.Labeller != label.Gazetteer || c.Hops != 1 && c.Hops != 2):
		return nil, errors.New("hops are for the gazetteer labeller, and are 1 or 2")
	}
	job := &train.Job{KB: c.KB, Sample: &sample.Sample{}, Learner: cmp.Or(c.Classifier, "network"),
		Profile: pipeline.Profile{Portable: c.Portable || !hasDocs, Paths: c.Classifier == "hypenet"},
		Encoder: encoder.Fast(c.parser()), Rounds: c.Folds, Seed: c.Seed, Threads: c.Threads, Progress: c.Progress.report}
	for _, name := range slices.Sorted(maps.Keys(c.Rename)) {
		if c.Rename[name] == "" {
			job.Without = append(job.Without, name)
		}
	}
	var err error
	if job.Trainer, err = paper.Trainer(job.Learner, c.Loss, c.Vectors); err != nil {
		return nil, err
	}
	if !job.Profile.Portable && c.encoder(hasDocs) == encoder.FastName && c.KB.Language() == lang.Code && !sourcesOf(c.parser()).OwnParser {
		if job.Head, err = builtinHead(); err != nil {
			return nil, err
		}
	}
	_, err = c.addLabels(job)
	return job, err
}

// addLabels gives a job the labelled texts, the schema's examples among them, and returns the schema's relations.
func (c *TrainConfig) addLabels(job *train.Job) (relations []train.Relation, err error) {
	if relations, job.Gold, err = described(c.Schema); err != nil {
		return nil, err
	}
	for i, path := range slices.Concat(c.Gold, c.WeakGold) {
		if job.Gold, err = train.AppendGold(job.Gold, path, i >= len(c.Gold), c.Rename); err != nil {
			return nil, err
		}
	}
	for _, r := range c.Reviews {
		job.AddReview(&r.Fact, r.Accepted)
	}
	return relations, nil
}

// Extends reports whether Train, with or without documents, adds relations to a model and does not make a new one.
func (c *TrainConfig) Extends(hasDocs bool) bool {
	return c.From != nil || c.Schema != nil && !hasDocs && len(c.Gold)+len(c.WeakGold)+len(c.Reviews) == 0
}

// extend adds relations to a model.
func (c *TrainConfig) extend(ctx context.Context, docs iter.Seq2[Document, error]) (*Model, error) {
	from, err := c.From, error(nil)
	if from == nil {
		from, err = builtin()
	} else {
		err = from.checkExtensible()
	}
	var job train.Job
	relations, failed := c.addLabels(&job)
	switch err = cmp.Or(err, failed); {
	case err != nil:
		return nil, err
	case docs != nil:
		return nil, errors.New("a model is extended with --gold, --reviews or --schema; to learn from a KB and documents, train a new one")
	case c.Encoder != "" && (c.From != nil || c.Encoder != BuiltinName):
		return nil, errors.New("a model that is extended keeps its encoder; to tune another, give --gold without --from")
	case len(relations)+len(job.Gold) == 0:
		return nil, errors.New("nothing to add to the model; give --gold, --reviews or --schema")
	}
	extended, err := train.Extend(ctx, from.inner, relations, job.Gold, c.parser())
	if err != nil {
		return nil, err
	}
	data, err := modelfile.Encode(extended) // Which gives it a checksum of its own.
	if err != nil {
		return nil, err
	}
	return decodeModel(data)
}

// writeInputs writes all that a model depends on, for the key of its checkpoint.
func (c *TrainConfig) writeInputs(w io.Writer, job *train.Job) error {
	_, err := fmt.Fprintln(w, kbFingerprint(c.KB), c.parser().Fingerprint(), c.Labeller, c.Hops, job.Learner, c.Loss, job.Profile, c.Folds, c.Seed, c.Reviews, job.Without, job.Tuning != nil, c.Schema)
	if job.Tuning != nil && job.Tuning.Encoder != nil {
		_, failed := w.Write(weights.Append(nil, "", 0, job.Tuning.Encoder.Quantize().Sections("")...))
		err = errors.Join(err, failed)
	}
	if c.Vectors != "" {
		err = errors.Join(err, checkpoint.CopyFile(w, c.Vectors))
	}
	for doc := range job.Sample.Documents() {
		err = errors.Join(err, writeDocument(w, "", &doc))
	}
	for _, g := range job.Gold {
		err = errors.Join(err, writeDocument(w, fmt.Sprint(g.Facts, g.Checked, g.Weak, g.Entities), &g.Document))
	}
	return err
}
