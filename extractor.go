package factmill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"slices"
	"sync"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang"
	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/pipeline/encoder"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/merge"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/pipeline/piece"
	"github.com/factmill/factmill/internal/pipeline/qualify"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
	"github.com/factmill/factmill/schema"
)

// DefaultMinConfidence is the least confidence of the facts that an Extractor returns when its Config has no filter.
const DefaultMinConfidence = 0.5

// Config says how to extract. The zero Config uses the default model and no KB.
type Config struct {
	KB     *kb.KB         // Facts are linked to it. It must stay open while the Extractor is used.
	Model  *Model         // The default is the built-in one.
	Schema *schema.Schema // Relations to find besides the model's; may be nil.
	Parser *nlp.Pipeline  // The default is the built-in English one.
	// Filter chooses the facts. Nil keeps those with at least DefaultMinConfidence.
	Filter  *fact.Filter
	Explain bool // Give each piece of evidence its dependency path, and the words or features that speak for it.
	Threads int  // The default is every core.
	// WorkDir takes temporary files, and checkpoints from which a killed Stream resumes.
	WorkDir string
	// Warn is told of text that could not be read, and of a model that does not suit the parser. The default logs.
	Warn func(error)
}

// Extractor finds facts. Make one and share it: it is safe for concurrent use.
type Extractor struct {
	options merge.Options
	*shared
}

// shared is what the copies that With makes have in common.
type shared struct {
	config     Config
	qualifiers *qualify.Head
	engine     *score.Engine
	workers    sync.Pool
	parsed     *sample.Sample // Pages that need no parsing; may be nil.
}

type worker struct {
	parse           func(text string) *nlp.Doc
	cached          sample.ParseReader
	linker          *link.Reader
	mapper          *merge.Mapper
	records, packed []byte
}

// NewExtractor binds a model to a KB.
func NewExtractor(c Config) (_ *Extractor, err error) {
	if c.Model == nil {
		if c.Model, err = builtin(); err != nil {
			return nil, err
		}
	}
	if c.Schema != nil {
		if c.Model, err = c.Model.WithSchema(context.Background(), c.Schema); err != nil {
			return nil, err
		}
	}
	c.Parser = cmp.Or(c.Parser, nlp.English())
	if c.Warn == nil {
		c.Warn = func(err error) { log.Print("factmill: ", err) }
	}
	if err := c.checkSources(); err != nil {
		return nil, err
	}
	var view *fold.View
	if c.KB != nil {
		view = &fold.View{KB: c.KB}
	}
	s := &shared{config: c, engine: score.NewEngine(c.Model.inner, view)}
	s.qualifiers, err = qualifiers()
	if err != nil {
		return nil, err
	}
	s.engine.Linker.Encoder = encoder.Fast(c.Parser)
	s.workers.New = func() any {
		parser := sync.OnceValue(c.Parser.NewParser)
		return &worker{parse: func(text string) *nlp.Doc { return parser().Parse(text) }, linker: s.engine.Linker.NewReader(), mapper: merge.NewMapper(s.engine)}
	}
	e := (&Extractor{shared: s}).With(*cmp.Or(c.Filter, &fact.Filter{MinConfidence: DefaultMinConfidence}), c.Explain)
	return e, e.CheckFilter()
}

func sourcesOf(parser *nlp.Pipeline) score.Sources {
	return score.Sources{Parser: parser.Fingerprint(), OwnParser: parser != nlp.English() && parser.Fingerprint() != nlp.English().Fingerprint(),
		Clusters: brown.Fingerprint(), Words: lang.Fingerprint()}
}

// checkSources compares what the model's features depended on with what they will be made from.
func (c *Config) checkSources() error {
	switch then, now := c.Model.inner.Sources, sourcesOf(c.Parser); {
	case then.OwnParser && then.Parser != now.Parser:
		return errors.New("the model was trained with another parser; give the same one with --parser")
	case c.Model.inner.Profile.Terms && then.Parser != now.Parser:
		return errors.New("the model reads the vectors of the parser that it was trained with, and this is another; train it again")
	case now.OwnParser && !then.OwnParser:
		c.Warn(errors.New("the model was trained with the built-in parser, and may find few facts or none with this one; train a model with it"))
	case then.Words != "" && then != now:
		c.Warn(errors.New("the model was trained with the parser or word lists of another release; training it again may find more facts"))
	}
	return nil
}

// With returns an Extractor that differs from e only in its filter and in whether it explains. It costs next to nothing.
func (e *Extractor) With(filter fact.Filter, explain bool) *Extractor {
	filter.Inferred = filter.Inferred || e.engine.Model.Infers
	return &Extractor{merge.Options{Filter: filter, Explain: explain, Qualifiers: e.qualifiers}, e.shared}
}

// Model returns the model that e uses.
func (e *Extractor) Model() *Model { return e.config.Model }

// CheckFilter reports a property that e's filter names and its model lacks. NewExtractor calls it; With does not.
func (e *Extractor) CheckFilter() error {
	for _, name := range e.options.Filter.Properties {
		only := fact.Filter{Properties: []string{name}}
		if !slices.ContainsFunc(e.engine.Properties, func(p score.Binding) bool { return only.KeepsProperty(p.ID, p.Label) }) {
			return fmt.Errorf("the model has no property %q; `factmill model` lists those that it has", name)
		}
	}
	return nil
}

// Text returns the facts of one text, from the surest down.
func (e *Extractor) Text(ctx context.Context, text string) ([]Fact, error) {
	return e.Extract(ctx, Document{Text: text})
}

// Extract returns the facts of some documents, from the surest down. A fact that several state comes once.
func (e *Extractor) Extract(ctx context.Context, docs ...Document) ([]Fact, error) {
	size := 0
	for i := range docs {
		size += documentSize(docs[i])
	}
	if size > 2*batchBytes {
		return parallel.Collect(e.stream(ctx, corpus.Prepared(parallel.Values(docs)), nil))
	}
	// Too little to share among threads.
	docs, err := parallel.Collect(corpus.Prepared(parallel.Values(docs)))
	if err != nil {
		return nil, err
	}
	records, err := e.mapBatch(ctx, docs)
	if err != nil {
		return nil, err
	}
	return parallel.Collect(e.reduce(ctx, parallel.Values([][]byte{records})))
}

// Stream is Extract for any number of documents, in bounded memory. It reads them all before it yields the first fact.
func (e *Extractor) Stream(ctx context.Context, docs iter.Seq2[Document, error]) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		if store, err := checkpoint.Open(e.config.WorkDir); err != nil {
			yield(Fact{}, err)
		} else {
			swept(e.stream(ctx, corpus.Prepared(docs), store), store, "map")(yield)
		}
	}
}

// swept yields facts. After the last, it removes the checkpoints that earlier runs left and this one had no use for.
func swept(facts iter.Seq2[Fact, error], store *checkpoint.Store, stages ...string) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		for f, err := range facts {
			if !yield(f, err) || err != nil {
				return
			}
		}
		if err := store.Sweep(stages...); err != nil {
			yield(Fact{}, err)
		}
	}
}

func (e *Extractor) stream(ctx context.Context, docs iter.Seq2[Document, error], store *checkpoint.Store) iter.Seq2[Fact, error] {
	return e.reduce(ctx, e.mapAll(ctx, docs, store))
}

// A batch is what one thread takes at a time. With checkpoints it is larger, as each is a file.
const (
	batchBytes      = 32 << 10
	checkpointBytes = 1 << 20
)

func documentSize(d Document) int { return len(d.Text) + 64 }

// mapAll yields the packed records of each batch of documents.
func (e *Extractor) mapAll(ctx context.Context, docs iter.Seq2[Document, error], store *checkpoint.Store) iter.Seq2[[]byte, error] {
	limit := batchBytes
	if store != nil {
		limit = checkpointBytes
	}
	settings := sync.OnceValues(func() (string, error) {
		model, err := checkpoint.Digest(func(w io.Writer) error { _, err := e.config.Model.WriteTo(w); return err })
		return fmt.Sprintf("%q %q %q %#v", model, kbFingerprint(e.config.KB), e.config.Parser.Fingerprint(), e.options), err
	})
	return parallel.Map(ctx, e.config.Threads, parallel.Batches(docs, limit, documentSize), func() func([]Document) ([]byte, error) {
		return func(batch []Document) ([]byte, error) {
			inputs := func(w io.Writer) error {
				s, err := settings()
				for i := range batch {
					err = errors.Join(err, writeDocument(w, s, &batch[i]))
				}
				return err
			}
			return store.Do("map", inputs, func() ([]byte, error) { return e.mapBatch(ctx, batch) })
		}
	})
}

func kbFingerprint(k *kb.KB) string {
	if k == nil {
		return ""
	}
	return k.Fingerprint()
}

// writeDocument writes all of a document, for the key of a checkpoint.
func writeDocument(w io.Writer, settings string, d *Document) error {
	var parse []byte
	if d.Parse != nil {
		parse = sample.AppendParse(nil, d.Parse)
	}
	_, err := fmt.Fprintf(w, "%s %q %v %v %x %d %s", settings, []string{d.ID, d.Title, d.URL, d.Entity, d.Redirect}, d.Links, d.Citations, parse, len(d.Written()), d.Written())
	return err
}

// mapBatch returns the records of some documents, packed.
func (e *Extractor) mapBatch(ctx context.Context, docs []Document) ([]byte, error) {
	w := e.workers.Get().(*worker)
	defer e.workers.Put(w)
	w.records, w.packed = w.records[:0], w.packed[:0]
	w.linker.Infers = e.options.Filter.Inferred
	pieces := piece.Reader{Bytes: piece.Bytes, Parse: w.parse, Link: w.linker.Read}
	parses, cached := e.parseBatch(w, docs)
	for i, parse := range parses {
		var err error
		if cached[i] != nil {
			parse, err = cached[i].ParsedInto(&w.cached)
		}
		if err != nil {
			return nil, err
		}
		for page := range pieces.Pages(&docs[i], parse) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			w.records = w.mapper.Map(w.records, page, &e.options)
			if len(w.records) > checkpointBytes {
				w.records, w.packed = w.records[:0], merge.Pack(w.packed, w.records)
			}
		}
	}
	w.packed = merge.Pack(w.packed, w.records)
	batch := w.packed
	if len(batch) > checkpointBytes {
		w.records, w.packed = nil, nil // Too large to keep for the next batch.
		return batch, nil
	}
	return slices.Clone(batch), nil
}

// parseBatch mends the documents, and returns each one's parse, or else the page of the sample that has it. A long one may have neither.
// Parsing them all before any is read keeps the parser's tables and the model's from taking turns in the cache.
func (e *Extractor) parseBatch(w *worker, docs []Document) (parses []*nlp.Doc, cached []*sample.Member) {
	parses, cached = make([]*nlp.Doc, len(docs)), make([]*sample.Member, len(docs))
	for i := range docs {
		docs[i].Mend()
		switch doc, page := &docs[i], e.parsed.Find(docs[i].Text); {
		case doc.Parse != nil:
			parses[i] = doc.Parse
			e.warnOfLongSentence(doc)
		case len(doc.Text) > piece.Bytes: // It is parsed in pieces, so that it is cut alike with or without a sample.
		case page != nil && page.Parse == nil:
			cached[i] = page
		default:
			parses[i] = w.parse(doc.Text)
		}
	}
	return parses, cached
}

// warnOfLongSentence checks the parse that a document came with. Our own parser makes no such sentence.
func (e *Extractor) warnOfLongSentence(doc *Document) {
	long := slices.IndexFunc(doc.Parse.Sentences, func(s nlp.Sentence) bool { return len(s.Tokens) > pair.MaxSentenceWords })
	if long >= 0 {
		e.config.Warn(fmt.Errorf("%s: sentence %d gives no facts, as none of over %d words does; split it", doc.ID, long+1, pair.MaxSentenceWords))
	}
}

// reduce sorts the records of every batch, and merges them into facts.
func (e *Extractor) reduce(ctx context.Context, batches iter.Seq2[[]byte, error]) iter.Seq2[Fact, error] {
	sorted := func(yield func([]byte, error) bool) {
		sorter := spill.New(e.config.WorkDir, merge.SortMemory)
		defer sorter.Close() //nolint:errcheck // A nameless temporary file.
		for record, err := range merge.Unpacked(batches) {
			if err == nil {
				err = sorter.Add(record)
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
		sorter.Sorted(ctx)(yield)
	}
	return merge.Reduce(ctx, e.engine, sorted, e.options.Filter, e.config.WorkDir, withNodes(ctx, e.config.WorkDir))
}
