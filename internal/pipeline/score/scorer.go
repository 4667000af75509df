package score

import (
	"iter"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/linear"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/pipeline/pair"
)

// The least probability from the classifier that is worth ranking. A model of distant labels is too hopeful about
// peripheral pairs, and there are many of them. One of a user's own labels has few, and is too sure of its misses.
const centralFloor, peripheralFloor, portableFloor = 0.06, 0.1, 0.01

// aloneFloor is the probability below which a sentence alone is taken to say nothing of a property.
const aloneFloor = 0.02

// aloneBar is what some sentence alone must reach when the subject is not the topic. Such pairs are many, and seldom facts.
const aloneBar = 0.075

// asideBar and asideFloor stand for aloneBar and peripheralFloor where the page is about something else. Below them lie
// few facts, many of which the topic has in reverse.
const asideBar, asideFloor = 0.15, 0.2

// partSize is about how many findings are ranked together.
const partSize = 4096

// lookAhead is how many pairs are described before the first is classified, while their weights are fetched.
const lookAhead = 2

// Finding is a property that the classifier sees in one pair of a page.
type Finding struct {
	Pair            *pair.Pair
	Subject, Object *link.Candidate // Nil when unlinked. ByText has no Object.
	Mode            Mode
	// Peripheral says that the subject is not the page's topic, or that the object should have been linked and is not.
	Peripheral bool
	Forced     bool // Only Forces made it a finding.
	Label      int32
	Support    int32   // The one that speaks most for it.
	Logit      float32 // The classifier's log-odds.
	// Alone is the classifier's probability from each support's sentence, without knowing who or what its sides are.
	Alone  [pair.MaxSupports]float32
	Inputs Inputs
	Score  float32 // The ranker's log-odds.

	rival     uint32                    // The hash of the likeliest other property for the same pair and entity, or 0.
	behind    [pair.MaxSupports]float32 // Zero until it is needed.
	relations []neural.Relation         // From a neural model: one for each support.
}

// Scorer scores one page at a time, on one goroutine.
type Scorer struct {
	// BothModes also scores linked pairs by their text alone, so that ByText can be calibrated on them.
	BothModes bool
	// StatedOnly leaves out the pairs that can give only inferred facts. The findings of the others are the same.
	StatedOnly bool
	// Forces returns the labels that a pair is to have findings for, however unlikely. It may be nil.
	Forces func(*pair.Pair) []int32

	engine            *Engine
	model             *Model
	writer            *pair.Writer
	reader            *pair.Reader
	classifier        classify.Scorer
	expecter          classify.Expecter // The classifier, if it is one.
	described         [lookAhead + 1]classify.Example
	page              *link.Page
	findings          []Finding
	batch             boost.Batch
	scored            classify.Example
	predictions       []classify.Prediction
	alone             [pair.MaxSupports][]classify.Prediction
	rivals            rivals
	ranked            []int // Findings.
	gathered          gathered
	claims            []Claim
	votes             []Vote
	read              []*Vote    // Those in the head's batch.
	measures          []Measures // Theirs.
	words             linear.Queue
	features, crossed []uint32
}

// NewScorer returns a scorer with its own scratch memory.
func (e *Engine) NewScorer() *Scorer {
	s := &Scorer{engine: e, model: e.Model, writer: pair.NewWriter(e.Linker), reader: pair.NewReader(e.Linker)}
	if e.Model.Classifier != nil {
		s.classifier = e.Model.Classifier.NewScorer()
		s.expecter, _ = s.classifier.(classify.Expecter)
	}
	return s
}

// Findings classifies and ranks the pairs of a page whose subject passes keep, which may be nil.
// It yields them in parts, so that a whole book need not hold them all. A pair's findings lie together, ByText first.
func (s *Scorer) Findings(p *link.Page, keep func(subject int32) bool) iter.Seq[[]Finding] {
	return func(yield func([]Finding) bool) {
		s.page, s.findings = p, s.findings[:0]
		if s.model.Neural != nil {
			s.gather(keep)
			yield(s.findings)
			return
		}
		s.classifyPage(keep, yield)
	}
}

func (s *Scorer) classifyPage(keep func(subject int32) bool, yield func([]Finding) bool) {
	p := s.page
	s.reader.Start(p)
	pairs, stating := s.writer.Pairs(p, keep), 0
	if s.StatedOnly {
		pairs = slices.DeleteFunc(pairs, func(x pair.Pair) bool { return x.OnlyImplied() })
	}
	for i := range min(len(pairs), lookAhead) {
		s.describe(pairs, i)
	}
	for i := range pairs {
		if i+lookAhead < len(pairs) {
			s.describe(pairs, i+lookAhead)
		}
		before := len(s.findings)
		s.classifyPair(&pairs[i], s.described[i%len(s.described)])
		if !pairs[i].OnlyImplied() {
			stating += len(s.findings) - before
		}
		// Rivals mostly share a subject, so a part ends with one if it can.
		if i < len(pairs)-1 && (stating < partSize || pairs[i+1].Subject == pairs[i].Subject && stating < 8*partSize) {
			continue
		}
		s.rank()
		if !yield(s.findings) {
			return
		}
		s.findings, stating = s.findings[:0], 0
	}
}

// describe makes the example of a pair, and warns the classifier of it.
func (s *Scorer) describe(pairs []pair.Pair, i int) {
	e := &s.described[i%len(s.described)]
	supports := e.Supports[:0]
	*e = s.writer.Example(&pairs[i])
	e.Supports = append(supports, e.Supports...)
	if s.expecter != nil {
		s.expecter.Expect(e.Supports)
	}
}

func (s *Scorer) classifyPair(x *pair.Pair, text classify.Example) {
	p, portable := s.page, s.model.Profile.Portable
	subject, candidates := p.Best(x.Subject), p.Candidates(x.Object)
	if portable {
		candidates = nil
	}
	byText := portable || !p.Form(x.Object).IsTerm() && (s.BothModes || p.Best(x.Object) == nil)
	if !byText && len(candidates) == 0 {
		return
	}
	var forced []int32
	if s.Forces != nil {
		forced = s.Forces(x)
	}
	least := float32(aloneFloor)
	if s.aside(x) {
		least = asideBar
	} else if x.Subject != p.Topic {
		least = aloneBar
	}
	if !portable && s.readAlone(text) < least && forced == nil {
		return
	}
	if byText {
		s.classify(text, Finding{Pair: x, Subject: subject}, forced)
	}
	for i := range candidates {
		if c, e := &candidates[i], text; x.Considers(p, subject, c) {
			e.Object = s.writer.WithEntity(text.Object, x, subject, c)
			s.classify(e, Finding{Pair: x, Subject: subject, Object: c, Mode: ByEntity}, forced)
		}
	}
}

// aside reports whether a page has a topic, and a pair another subject. A model with no head keeps the floors that it was calibrated with.
func (s *Scorer) aside(x *pair.Pair) bool {
	return s.page.Topic != mention.None && x.Subject != s.page.Topic && s.model.Head != nil
}

// readAlone classifies each support of a pair by its sentence alone, and returns the highest probability.
// Most pairs only stand together, and this spares them the cost of their candidates.
func (s *Scorer) readAlone(text classify.Example) (best float32) {
	e := s.writer.SentenceOnly(text)
	for i := range text.Supports {
		e.Supports = text.Supports[i : i+1]
		s.alone[i] = append(s.alone[i][:0], s.predict(e, aloneFloor)...)
		for _, p := range s.alone[i] {
			best = max(best, p.Probability)
		}
	}
	return best
}

func (s *Scorer) classify(e classify.Example, x Finding, forced []int32) {
	dated, portable := s.page.Referents[x.Pair.Object].Type == mention.Date, s.model.Profile.Portable
	counted := s.page.Referents[x.Pair.Object].Type == mention.Quantity
	x.Peripheral = x.Pair.Subject != s.page.Topic || x.Mode == ByText && !portable && !dated && !counted
	floor := float32(centralFloor)
	switch {
	case portable && s.model.Head == nil:
		floor = portableFloor
	case s.aside(x.Pair):
		floor = asideFloor
	case x.Peripheral:
		floor = peripheralFloor
	}
	first := len(s.findings)
	for _, p := range s.predict(e, floor*boost.Flag(forced == nil)) {
		if int(p.Label) >= len(s.model.Properties) || s.model.Properties[p.Label].Dated != dated || s.model.Properties[p.Label].Counted != counted || !s.joins(x.Pair, p.Label) {
			continue
		}
		x.Label, x.Support, x.Logit = p.Label, p.Support, boost.Logit(p.Probability)
		for i := range x.Pair.Supports {
			x.Alone[i] = 1
			if !portable {
				x.Alone[i] = probabilityOf(p.Label, s.alone[i])
			}
		}
		x.Forced = p.Probability < floor || x.Alone[x.Support] == 0 && (x.Peripheral || p.Probability < peripheralFloor)
		if !x.Forced || slices.Contains(forced, p.Label) {
			s.findings = append(s.findings, x)
		}
	}
	s.noteRivals(s.findings[first:])
}

func (s *Scorer) noteRivals(same []Finding) {
	for i := range same {
		best := float32(noRival)
		for j := range same {
			if other := &same[j]; j != i && other.Logit > best && !other.Forced {
				same[i].rival, best = s.engine.Properties[other.Label].hash, other.Logit
			}
		}
	}
}

// predict returns predictions that are valid until the next call.
func (s *Scorer) predict(e classify.Example, floor float32) []classify.Prediction {
	s.scored = e // Here, so that no example escapes to the heap through the interface.
	s.predictions = s.classifier.Score(&s.scored, floor, s.predictions[:0])
	return s.predictions
}

func probabilityOf(label int32, predictions []classify.Prediction) float32 {
	for _, p := range predictions {
		if p.Label == label {
			return p.Probability
		}
	}
	return 0
}
