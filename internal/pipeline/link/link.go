// Package link ties the referents of a page to the entities of a KB.
//
// Each referent gets a few candidates, by the KB's names and by names learned from the
// corpus, and each candidate a probability. They add up to at most one:
// the rest is NIL, an entity that the KB lacks. The linker is taught by the paper's gazetteer, since a
// name that spells a neighbour of the page's entity almost surely means that neighbour.
package link

import (
	"slices"
	"sync"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/ml/crf"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/encoder"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// Source says how a name came to stand for a candidate.
type Source uint8

// The sources of a candidate.
const (
	ByLabel Source = iota
	ByTitle
	ByAlias
	Learned
	Given // By a hyperlink, or as the page's entity.
)

// Indirect reports whether the name is not the entity's own label or title.
func (s Source) Indirect() bool { return s != ByLabel && s != ByTitle }

// Candidate is an entity that a referent may be.
type Candidate struct {
	Entity kb.Entity
	Source Source
	Rank   uint8 // Among the referent's candidates, by how the corpus and the KB use them.
	// Of the other training pages that have this name: how many there are, and on how many the entity is a neighbour of the page's own.
	Seen, Confirmed uint32
	Out, In         int32 // Statements from it and to it, not counting its tie to the page's entity.
	Neighbour       bool  // A statement joins it to the page's entity.
	Common          bool  // The referent is a term or a nested name, and its label starts in lower case.
	Coherence       uint8 // How many other referents, the topic aside, have a candidate joined to it.
	Probability     float32
}

// Prior is the share of pages with this name whose entity has the candidate as a neighbour, drawn toward a tenth.
func (c *Candidate) Prior() float32 { return (float32(c.Confirmed) + 0.2) / (float32(c.Seen) + 2) }

// Page is a document with its mentions linked.
type Page struct {
	*mention.Discourse
	Doc    *corpus.Document
	Entity kb.Entity // The topic's entity, or kb.None.
	// Context is how many sentences, at the start of a piece of a long document, earlier pieces have read. They give no facts.
	Context int32
	// Only a neural model gives these: what it sees between the mentions, and how sure it is of each one and its referent.
	Relations []neural.Relation
	Sure      []float32

	links      []referentLink
	candidates []Candidate
}

type referentLink struct {
	first, end int32  // In candidates.
	key        uint64 // The name that found them.
	given      kb.Entity
	absent     bool // If none is given: a hyperlink shows that it is none of the KB's.
}

// Candidates returns the entities that a referent may be.
func (p *Page) Candidates(r int32) []Candidate { return p.candidates[p.links[r].first:p.links[r].end] }

// Best returns the candidate that a referent more likely is than not, or nil.
func (p *Page) Best(r int32) *Candidate {
	var best *Candidate
	candidates := p.Candidates(r)
	for i := range candidates {
		if c := &candidates[i]; c.Probability >= 0.5 && (best == nil || c.Probability > best.Probability) {
			best = c
		}
	}
	return best
}

// Linker is a lexicon bound to a view of a KB. It is safe to share.
type Linker struct {
	View         *fold.View // Nil when there is no KB.
	Profile      pipeline.Profile
	Encoder      encoder.Encoder // Needed if the profile has Terms.
	Neural       *neural.Model   // Finds the mentions, unless it is nil.
	NeedsVectors bool            // A classifier reads its pages too.
	lexicon      *Lexicon
	index        lexiconIndex
	class        kb.Property
	classed      bool
	titled       bool // The KB has the titles of pages.

	looseNames func() map[uint64]kb.Entity
}

// New binds a lexicon to a KB. view may be nil.
func New(view *fold.View, lexicon *Lexicon, profile pipeline.Profile) *Linker {
	l := &Linker{View: view, Profile: profile, lexicon: lexicon}
	if view != nil {
		l.class, l.classed = view.KB.InstanceOf()
		l.titled = view.KB.Stats().Titles > 0
		l.looseNames = sync.OnceValue(func() map[uint64]kb.Entity { return looseNames(view.KB) })
	}
	l.index = lexicon.bind(view)
	return l
}

// Reader links documents on one goroutine.
type Reader struct {
	*Linker
	// Counting leaves out what Count does not need: degrees, coherence, ranks and probabilities.
	Counting bool
	// Infers also asks a neural model for what the text only implies.
	Infers bool

	entities   []entity
	fetched    int // Keeps the compiler from dropping the reads that only fill the cache.
	neighbours entityFilter
	page       Page
	mentions   mention.Finder
	spotter    spotter
	others     entitySet
	pairs      []uint64
	row        []float32
	encoder    encoder.Reader
	neural     *neural.Reader
	lattice    crf.Lattice
	// counted says that the page's entity has statements, so that the lexicon may have counted this very page.
	counted bool
}

// NewReader returns a reader with its own scratch memory.
func (l *Linker) NewReader() *Reader { return &Reader{Linker: l, spotter: spotter{Linker: l}} }

// Read finds and links the mentions of a document. The page is valid until the next call.
func (r *Reader) Read(doc *corpus.Document, parse *nlp.Doc) *Page {
	if r.Profile.Terms && r.Neural != nil {
		var vectors simd.Matrix
		if r.NeedsVectors {
			vectors = r.Vectors(parse)
		}
		p := r.ReadTerms(doc, parse, vectors, r.findTermsNeurally)
		p.Relations, _ = r.neural.Relate(r.Infers)
		p.Sure = r.neural.Sureness()
		return p
	}
	if r.Profile.Terms {
		return r.ReadTerms(doc, parse, r.Vectors(parse), r.FindTerms)
	}
	p, title := &r.page, doc.Title
	p.Doc, p.Entity, p.Context = doc, kb.None, 0
	if r.View != nil {
		p.Entity = r.View.KB.OfPage(doc.Entity, doc.Title)
	}
	if title == "" && p.Entity != kb.None {
		title = r.View.KB.Label(p.Entity)
	}
	extras := mention.Extras{Amounts: r.Profile.Amounts, News: r.Profile.News}
	if extras.News {
		extras.Today = date.OfWriting(doc.Date, doc.Text)
	}
	if r.Neural != nil {
		r.findNeurally(parse, title, extras)
	} else {
		p.Discourse = r.mentions.FindExtras(parse, title, func(words *mention.Discourse) mention.Known { return r.spotter.spot(words, doc.Links) }, extras)
	}
	p.links, p.candidates = slices.Grow(p.links[:0], len(p.Referents))[:len(p.Referents)], p.candidates[:0]
	clear(p.links)
	if r.View != nil {
		r.linkReferents()
	}
	return p
}

func (r *Reader) linkReferents() {
	p := &r.page
	r.giveAnchors()
	r.spotter.fetchSenses(p.Referents)
	for ref := range p.Referents {
		r.findCandidates(int32(ref))
	}
	if !r.Counting || p.Entity == kb.None {
		r.fetchCandidates()
		r.measureCoherence()
	}
	if p.Topic != mention.None && p.Entity == kb.None {
		r.weighTopic()
		if best := p.Best(p.Topic); best != nil {
			p.Entity = best.Entity
		}
	}
	out := 0
	if p.Entity != kb.None {
		out, _ = r.View.Degrees(p.Entity)
	}
	r.counted = out > 0
	r.rankCandidates()
	for ref := range p.Referents {
		if int32(ref) != p.Topic && !r.Counting {
			r.weigh(int32(ref))
		}
	}
}
