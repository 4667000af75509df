// Package label is the paper's distant supervision. Parsed pages and a knowledge base go in,
// and pairs of entities come out, each with its labels and the sentences that support it.
//
// It reads the pages twice: first for the pairs alone, and then, once those are labelled and
// sampled, for the supports of the chosen ones. So memory follows the sample, not the corpus.
package label

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// Pair is two entities in order: the paper's X and Y.
type Pair struct{ Subject, Object kb.Entity }

func (p Pair) key() uint64 { return uint64(p.Subject)<<32 | uint64(p.Object) }

// Support is a sentence that mentions both entities of a pair. Where it mentions one twice, the shortest path counts.
type Support struct {
	Document, Sentence string
	X, Y               nlp.Span // In Sentence.
	Path               []Node
}

// Options choose a labeller. The zero value is the paper's page gazetteer, with coreference.
type Options struct {
	NounPhrases bool // HypeNET's labeller, to which the others do not apply.
	TwoHops     bool // Take the neighbours' neighbours too.
	// NamesOnly is the paper's plain string matching: pronouns, surnames and "the film" stand
	// for nothing, and a match counts even inside a longer name.
	NamesOnly bool
}

// The labellers as users name them.
const (
	Gazetteer   = "gazetteer"
	NounPhrases = "noun-phrases"
)

// Labeller finds the pairs of entities that some pages mention together.
type Labeller struct {
	k        *kb.KB
	options  Options
	pages    iter.Seq2[*sample.Member, error]
	threads  int
	frequent map[uint32]bool // For noun phrases: the hashes of the paths that count.
}

// New returns a labeller of some parsed pages, over which it ranges more than once.
func New(ctx context.Context, k *kb.KB, pages iter.Seq2[*sample.Member, error], o Options, threads int) (l *Labeller, err error) {
	l = &Labeller{k: k, options: o, pages: pages, threads: threads}
	if o.NounPhrases {
		l.frequent, err = l.frequentPaths(ctx)
	}
	return l, err
}

// scan hands collect, in order, what each batch of pages gives. Each thread calls newWorker once.
func scan[T any](ctx context.Context, l *Labeller, newWorker func(*Matcher) func(*sample.Member, *nlp.Doc, *[]T), collect func([]T)) error {
	for found, err := range sample.Visit(ctx, l.threads, l.pages, func() func(*sample.Member, *nlp.Doc, *[]T) { return newWorker(l.NewMatcher()) }) {
		if err != nil {
			return err
		}
		collect(*found)
	}
	return nil
}

// pairs returns each pair once. Their order is that of a seeded hash, so the first few are a
// random sample, and nearly the same one when the pages change a little.
func (l *Labeller) pairs(ctx context.Context, seed uint64) ([]Pair, error) {
	var keys []uint64
	distinct := 0
	compact := func() {
		slices.Sort(keys)
		keys = slices.Compact(keys)
		distinct = len(keys)
	}
	err := scan(ctx, l, func(r *Matcher) func(*sample.Member, *nlp.Doc, *[]uint64) {
		return func(p *sample.Member, parse *nlp.Doc, found *[]uint64) {
			for _, m := range r.Match(&p.Document, parse) {
				*found = append(*found, m.key())
			}
		}
	}, func(found []uint64) {
		keys = append(keys, found...)
		if len(keys) > 2*distinct+1<<22 {
			compact()
		}
	})
	if err != nil {
		return nil, err
	}
	compact()
	pairs := make([]Pair, len(keys))
	for i, key := range keys {
		pairs[i] = Pair{kb.Entity(key >> 32), kb.Entity(key)}
	}
	salt := scramble(seed)
	slices.SortFunc(pairs, func(a, b Pair) int { return cmp.Compare(scramble(a.key()^salt), scramble(b.key()^salt)) })
	return pairs, nil
}

// scramble is SplitMix64's finaliser, which is one-to-one.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// gather gives the examples of each set their supports, in the order of the pages.
func (l *Labeller) gather(ctx context.Context, sets ...[]LabelledPair) error {
	slots := map[Pair]int{}
	for _, examples := range sets {
		for i := range examples {
			if _, ok := slots[examples[i].Pair]; !ok {
				slots[examples[i].Pair] = len(slots)
			}
		}
	}
	supports := make([][]Support, len(slots))
	err := scan(ctx, l, func(r *Matcher) func(*sample.Member, *nlp.Doc, *[]slotted) {
		return (&gatherer{r, slots, map[string]string{}}).gather
	}, func(found []slotted) {
		for _, s := range found {
			supports[s.slot] = append(supports[s.slot], s.Support)
		}
	})
	for _, examples := range sets {
		for i := range examples {
			examples[i].Supports = supports[slots[examples[i].Pair]]
		}
	}
	return err
}

type slotted struct {
	slot int
	Support
}

// gatherer copies what supports need, so that they do not keep whole documents alive.
type gatherer struct {
	*Matcher
	slots  map[Pair]int
	lemmas map[string]string
}

func (g *gatherer) gather(p *sample.Member, parse *nlp.Doc, found *[]slotted) {
	var copied *nlp.Sentence
	var text string
	var places map[int]int // Where each slot's support from this sentence is in found.
	for _, m := range g.Match(&p.Document, parse) {
		slot, wanted := g.slots[m.Pair]
		if !wanted {
			continue
		}
		path, s := g.path(m), &parse.Sentences[m.Sentence]
		if copied != s {
			copied, text, places = s, strings.Clone(p.Text[s.Start:s.End]), map[int]int{}
		}
		at, seen := places[slot]
		if !seen {
			at, places[slot] = len(*found), len(*found)
			*found = append(*found, slotted{})
		} else if len(withoutSatellites((*found)[at].Path)) <= len(withoutSatellites(path)) {
			continue
		}
		span := func(m Phrase) nlp.Span {
			return nlp.Span{Start: s.Tokens[m.Start].Start - s.Start, End: s.Tokens[m.End-1].End - s.Start}
		}
		(*found)[at] = slotted{slot, Support{p.ID, text, span(m.X), span(m.Y), g.copyPath(path)}}
	}
}

func (g *gatherer) copyPath(path []Node) []Node {
	path = slices.Clone(path)
	for i, n := range path {
		lemma, ok := g.lemmas[n.Lemma]
		if !ok {
			lemma = strings.Clone(n.Lemma)
			g.lemmas[lemma] = lemma
		}
		path[i].Lemma = lemma
	}
	return path
}
