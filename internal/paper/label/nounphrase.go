package label

import (
	"context"
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// HypeNET's limits on paths.
const (
	maxPathLength = 5
	minPathCount  = 5
)

// frequentPaths returns the hashes of the paths that are within both limits.
func (l *Labeller) frequentPaths(ctx context.Context) (map[uint32]bool, error) {
	counts, frequent := map[uint32]uint8{}, map[uint32]bool{}
	return frequent, scan(ctx, l, func(r *Matcher) func(*sample.Member, *nlp.Doc, *[]uint32) {
		return func(p *sample.Member, parse *nlp.Doc, found *[]uint32) {
			// Other senses of the same two phrases count once.
			for _, m := range slices.CompactFunc(r.Match(&p.Document, parse), func(a, b Match) bool { return a.Sentence == b.Sentence && a.X == b.X && a.Y == b.Y }) {
				if path, short := r.shortPath(m); short {
					*found = append(*found, path)
				}
			}
		}
	}, func(found []uint32) {
		for _, path := range found {
			counts[path]++
			if counts[path] == minPathCount {
				frequent[path] = true
			}
		}
	})
}

// shortPath returns the hash of a match's path, if that is within the limit on length.
func (r *Matcher) shortPath(m Match) (hash uint32, short bool) {
	path := withoutSatellites(r.path(m))
	if len(path) > maxPathLength {
		return 0, false
	}
	return hashPath(path), true
}

// phraseMatcher is HypeNET's original labeller. Its entities are the nouns and noun chunks that
// match any name in the KB. It compares strings, not entities: two phrases are related
// if any of their senses are, which is where its false positives come from.
type phraseMatcher struct {
	connector
	names []name
}

func (p *phraseMatcher) match(_ *corpus.Document, parse *nlp.Doc, into []Match) []Match {
	for i, s := range parse.Sentences {
		p.findPhrases(parse, s.Tokens)
		connections := p.connect(p.names)
		for from, x := range p.names {
			for to, y := range p.names {
				before := len(into)
				for _, c := range connections {
					if c.from == from && c.to == to {
						into = append(into, Match{c.Pair, i, x.Phrase, y.Phrase})
					}
				}
				likeliest := Pair{x.senses[0].Entity, y.senses[0].Entity}
				if len(into) == before && likeliest.Subject != likeliest.Object && !x.overlaps(y.Phrase) {
					into = append(into, Match{likeliest, i, x.Phrase, y.Phrase})
				}
			}
		}
	}
	return into
}

func (p *phraseMatcher) findPhrases(doc *nlp.Doc, tokens []nlp.Token) {
	p.names = p.names[:0]
	add := func(m Phrase) {
		last := tokens[m.End-1]
		key := kb.NameKey(doc.Text[tokens[m.Start].Start:last.Start])
		senses := p.k.Named(kb.ExtendKey(key, last.Lemma))
		if len(senses) == 0 {
			senses = p.k.Named(kb.ExtendKey(key, doc.Word(last)))
		}
		if len(senses) > 0 {
			p.names = append(p.names, name{m, senses})
		}
	}
	for i, t := range tokens {
		if t.Tag != nlp.NOUN && t.Tag != nlp.PROPN {
			continue
		}
		noun := Phrase{int32(i), int32(i) + 1}
		add(noun)
		if c := chunk(tokens, noun); c != noun && t.Dep != nlp.Compound && t.Dep != nlp.Flat {
			add(c)
		}
	}
}

// chunk widens a noun over the modifiers before it, short of its determiner, and the rest of its name after it.
func chunk(tokens []nlp.Token, m Phrase) Phrase {
	inside := func(t nlp.Token) bool { return t.Head >= m.Start && t.Head < m.End }
	for ; m.Start > 0 && inside(tokens[m.Start-1]); m.Start-- {
		if dep := tokens[m.Start-1].Dep; dep != nlp.Compound && dep != nlp.Amod && dep != nlp.Nummod {
			break
		}
	}
	for int(m.End) < len(tokens) && tokens[m.End].Dep == nlp.Flat && inside(tokens[m.End]) {
		m.End++
	}
	return m
}
