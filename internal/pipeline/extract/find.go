package extract

import (
	"iter"
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/feature"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// The least probability from the classifier that is worth ranking. A model of distant labels is too hopeful about
// stray pairs, and there are many of them. One of people's labels has few to learn from, and is too sure of its misses.
const classifierFloor, strayFloor, textOnlyFloor = 0.06, 0.2, 0.01

// partSize is about how many findings are ranked together.
const partSize = 4096

// Engine is a model bound to a view of a KB. It is safe to share.
type Engine struct {
	*Model
	*link.Linker
	properties []boundProperty
}

// boundProperty is what the KB knows of one of the model's properties.
type boundProperty struct {
	kb.Schema
	id   kb.Property
	inKB bool
}

// NewEngine binds a model to a KB. view may be nil.
func NewEngine(m *Model, view *fold.View) *Engine {
	e := &Engine{Model: m, Linker: link.New(view, m.Lexicon), properties: make([]boundProperty, len(m.Properties))}
	if view == nil {
		return e
	}
	for i, p := range m.Properties {
		id, ok := view.KB.LookupProperty(p.ID)
		if !ok {
			id, ok = view.KB.LookupProperty(p.Label)
		}
		if ok {
			e.properties[i] = boundProperty{view.KB.Schema(id), id, true}
		}
	}
	return e
}

// KBProperty returns the KB's property for one of the model's labels.
func (e *Engine) KBProperty(label int32) (kb.Property, bool) {
	return e.properties[label].id, e.properties[label].inKB
}

// Finding is a property that the classifier sees in one pair of a page.
type Finding struct {
	Pair            *feature.Pair
	Subject, Object *link.Candidate // Nil when unlinked. In the text view, Object is chosen after ranking.
	View            View
	Label           int32
	Support         int32   // The one that speaks most for it.
	Logit           float32 // The classifier's log-odds.
	// Stated is the classifier's probability from the sentence alone, without knowing who or what its sides are.
	Stated float32
}

// Finder finds the facts of one document at a time, on one goroutine.
type Finder struct {
	*Engine
	// BothViews also scores linked pairs by their text alone, so that the text view can be calibrated on them.
	BothViews bool

	reader      *link.Reader
	writer      *feature.Writer
	scorer      classify.Scorer
	page        *link.Page
	findings    []Finding
	scores      []float32
	viewed      []int // The findings in batch.
	batch       boost.Batch
	scored      classify.Example
	predictions []classify.Prediction
	stated      [feature.MaxSupports][]classify.Prediction
	rivals      rivals
	spans       spanCounter
}

// NewFinder returns a finder with its own scratch memory.
func (e *Engine) NewFinder() *Finder {
	f := &Finder{Engine: e, reader: e.NewReader(), writer: feature.NewWriter(e.Linker), scorer: e.classifier.NewScorer()}
	f.writer.Wide, f.writer.Paths = e.Wide, e.Learner == "hypenet"
	f.writer.Undated = !slices.ContainsFunc(e.Properties, func(p Property) bool { return p.Dated })
	return f
}

// Read links a document. The page is valid until the next call.
func (f *Finder) Read(doc *corpus.Document, parse *nlp.Doc) *link.Page {
	f.page = f.reader.Read(doc, parse)
	return f.page
}

// Find classifies the pairs of the page just read whose subject passes keep. It yields the findings
// in parts, so that a whole book need not hold them all. Methods that take a finding's index refer to the latest part.
func (f *Finder) Find(keep func(subject int32) bool) iter.Seq[[]Finding] {
	return func(yield func([]Finding) bool) {
		f.findings = f.findings[:0]
		pairs := f.writer.Pairs(f.page, keep)
		for i := range pairs {
			f.classifyPair(&pairs[i])
			// Rivals mostly share a subject, so a part ends with one if it can.
			if n := len(f.findings); i == len(pairs)-1 || n >= partSize && (pairs[i+1].Subject != pairs[i].Subject || n >= 8*partSize) {
				if f.rivals.measure(f.page, f.findings); !yield(f.findings) {
					return
				}
				f.findings = f.findings[:0]
			}
		}
	}
}

func (f *Finder) classifyPair(pair *feature.Pair) {
	p := f.page
	subject, candidates := p.Best(pair.Subject), p.Candidates(pair.Object)
	if f.TextOnly {
		candidates = nil
	}
	byText := f.TextOnly || p.Form(pair.Object) < mention.Term && (f.BothViews || p.Best(pair.Object) == nil)
	if !byText && len(candidates) == 0 {
		return
	}
	text, first := f.writer.Example(pair), len(f.findings)
	if !f.TextOnly && !f.readSentences(text) {
		return
	}
	if byText {
		f.classify(text, Finding{Pair: pair, Subject: subject})
	}
	for i := range candidates {
		if c, e := &candidates[i], text; Considers(p, pair, subject, c) {
			e.Object = f.writer.WithEntity(text.Object, pair, subject, c)
			f.classify(e, Finding{Pair: pair, Subject: subject, Object: c, View: EntityView})
		}
	}
	keepOneSense(f.findings[first:])
}

// Considers reports whether a candidate for a pair's object is worth classifying.
func Considers(p *link.Page, pair *feature.Pair, subject, object *link.Candidate) bool {
	return (subject == nil || subject.Entity != object.Entity) && (pair.Subject == p.Topic || object.Rank == 0 || object.Probability >= 0.1)
}

func (f *Finder) classify(e classify.Example, finding Finding) {
	dated := f.page.Referents[finding.Pair.Object].Type == mention.Date
	floor := float32(classifierFloor)
	if f.TextOnly {
		floor = textOnlyFloor
	} else if finding.Pair.Subject != f.page.Topic || finding.View == TextView && !dated {
		floor = strayFloor
	}
	for _, p := range f.score(e, floor) {
		if int(p.Label) < len(f.Properties) && f.Properties[p.Label].Dated == dated {
			finding.Label, finding.Support, finding.Logit = p.Label, p.Support, boost.Logit(p.Probability)
			if finding.Stated = f.statedIn(p.Support, p.Label); finding.Stated > 0 || floor == classifierFloor && p.Probability >= strayFloor {
				f.findings = append(f.findings, finding)
			}
		}
	}
}

// score returns predictions that are valid until the next call.
func (f *Finder) score(e classify.Example, floor float32) []classify.Prediction {
	f.scored = e // Here, so that no example escapes to the heap through the interface.
	f.predictions = f.scorer.Score(&f.scored, floor, f.predictions[:0])
	return f.predictions
}

// example describes one support of a finding as the classifier saw it.
func (f *Finder) example(x *Finding, support int) classify.Example {
	e := f.writer.Example(&feature.Pair{Subject: x.Pair.Subject, Object: x.Pair.Object, Supports: x.Pair.Supports[support : support+1]})
	if x.View == EntityView {
		e.Object = f.writer.WithEntity(e.Object, x.Pair, x.Subject, x.Object)
	}
	return e
}

// logit returns the classifier's log-odds of one label, or a very low value if they are under floor.
func (f *Finder) logit(e *classify.Example, label int32, floor float32) float32 {
	for _, p := range f.score(*e, floor) {
		if p.Label == label {
			return boost.Logit(p.Probability)
		}
	}
	return boost.Logit(0)
}
