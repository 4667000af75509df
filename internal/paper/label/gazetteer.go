package label

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// hubs is, for each hop, the most neighbours that one property may give one entity. The page of
// a country is not about each of its citizens, and their names would match by chance.
var hubs = [...]int{1000, 100}

const (
	maxGazetteer  = 20_000 // The second hop stops here.
	maxNameTokens = 24
)

// gazetteer is the paper's labeller. Its entities are the page's own and that one's neighbours in the KB,
// found by greedy longest match. A document with no entity gets those that the KB links within one of its sentences.
type gazetteer struct {
	connector
	Options

	doc      *nlp.Doc
	entity   kb.Entity
	titleKey uint64
	hops     map[kb.Entity]uint8 // One more than the distance from the page's entity.

	linked [][]linked // For each sentence.
	finder mention.Finder
}

// linked is a phrase that stands for an entity.
type linked struct {
	Phrase
	entity kb.Entity
}

func (g *gazetteer) match(doc *corpus.Document, parse *nlp.Doc, into []Match) []Match {
	g.doc, g.entity, g.hops, g.linked = parse, g.k.OfPage(doc.Entity, doc.Title), map[kb.Entity]uint8{}, g.linked[:0]
	title := doc.Title
	g.titleKey = 0
	if g.entity == kb.None {
		g.addNamedPairs()
	} else {
		title = cmp.Or(title, g.k.Label(g.entity))
		bare, _ := pagetitle.Cut(title)
		g.titleKey = kb.NameKey(bare)
		g.addNeighbours()
	}
	for _, s := range g.doc.Sentences {
		g.linked = append(g.linked, g.findLongest(s))
	}
	if !g.NamesOnly {
		g.addReferences(title)
	}
	for i, phrases := range g.linked {
		for _, x := range phrases {
			for _, y := range phrases {
				if x.entity != y.entity {
					into = append(into, Match{Pair{x.entity, y.entity}, i, x.Phrase, y.Phrase})
				}
			}
		}
	}
	return into
}

func (g *gazetteer) addNeighbours() {
	g.hops[g.entity] = 1
	near := g.expand(g.entity, 1)
	for _, e := range near {
		if g.TwoHops && len(g.hops) < maxGazetteer {
			g.expand(e, 2)
		}
	}
}

// expand adds the neighbours of an entity, and returns those that are new.
func (g *gazetteer) expand(e kb.Entity, hop uint8) (added []kb.Entity) {
	for _, statements := range [2][]kb.Statement{g.k.Out(e), g.k.In(e)} {
		for run := range kb.ByProperty(statements) {
			for i := 0; i < len(run) && len(run) <= hubs[hop-1]; i++ {
				if other := run[i].Entity; g.hops[other] == 0 {
					g.hops[other], added = hop+1, append(added, other)
				}
			}
		}
	}
	return added
}

// addNamedPairs adds the ends of each statement that a sentence names both ends of, one of them with a capital.
func (g *gazetteer) addNamedPairs() {
	var names []name
	for _, s := range g.doc.Sentences {
		names = names[:0]
		for start := int32(0); int(start) < len(s.Tokens); start++ {
			var longest name
			g.spot(s.Tokens, start, func(p Phrase, key uint64) {
				if senses := g.k.Named(key); len(senses) > 0 && isNominal(s.Tokens[p.Start:p.End]) {
					longest = name{p, senses}
				}
			})
			if longest.senses != nil {
				names, start = append(names, longest), longest.End-1
			}
		}
		for _, c := range g.connect(names) {
			if hasCapital(g.text(s.Tokens, names[c.from].Phrase)) || hasCapital(g.text(s.Tokens, names[c.to].Phrase)) {
				g.hops[c.Subject], g.hops[c.Object] = 2, 2
			}
		}
	}
}

// spot offers each phrase from start on that could be a name, shortest first, with its key. A plural comes as its singular too.
func (g *gazetteer) spot(tokens []nlp.Token, start int32, offer func(p Phrase, key uint64)) {
	var key uint64
	for end := start; int(end) < min(len(tokens), int(start)+maxNameTokens); end++ {
		t, before := tokens[end], key
		word := g.doc.Word(t)
		key = kb.ExtendKey(before, word)
		if key == 0 {
			return
		}
		if key == before { // Punctuation.
			continue
		}
		if t.Tag == nlp.NOUN && len(t.Lemma) != len(word) {
			offer(Phrase{start, end + 1}, kb.ExtendKey(before, t.Lemma))
		}
		offer(Phrase{start, end + 1}, key)
		if !g.k.Continues(key) {
			return
		}
	}
}

func (g *gazetteer) findLongest(s nlp.Sentence) (found []linked) {
	tokens := s.Tokens
	for start := int32(0); int(start) < len(tokens); start++ {
		longest := linked{entity: kb.None}
		g.spot(tokens, start, func(p Phrase, key uint64) {
			if e := g.choose(tokens, p, key); e != kb.None && (g.NamesOnly || e == g.entity || !insideName(s.Names, p)) {
				longest = linked{p, e}
			}
		})
		if longest.entity != kb.None {
			found, start = append(found, longest), longest.End-1
		}
	}
	return found
}

// choose returns the nearest entity of the gazetteer with this name and, among equals, the most linked.
func (g *gazetteer) choose(tokens []nlp.Token, p Phrase, key uint64) kb.Entity {
	text, best := g.text(tokens, p), kb.None
	if key == g.titleKey && hasCapital(text) {
		return g.entity
	}
	if !isNominal(tokens[p.Start:p.End]) {
		return kb.None
	}
	for _, n := range g.k.Named(key) {
		hop := g.hops[n.Entity]
		if hop != 0 && (best == kb.None || hop < g.hops[best]) && (hasCapital(text) || g.isCommonName(n.Entity, key)) {
			best = n.Entity
		}
	}
	return best
}

// isCommonName reports whether the KB spells a name without capitals. Keys ignore case, but "turkey" is not Turkey.
func (g *gazetteer) isCommonName(e kb.Entity, key uint64) bool {
	common := func(name string) bool { return !hasCapital(name) && kb.NameKey(name) == key }
	if common(g.k.Label(e)) {
		return true
	}
	for alias := range g.k.Aliases(e) {
		if common(alias) {
			return true
		}
	}
	// Some KBs give every name a capital, but a class is a common noun.
	instanceOf, typed := g.k.InstanceOf()
	return typed && len(kb.WithProperty(g.k.In(e), instanceOf)) > 0 && kb.NameKey(g.k.Label(e)) == key
}

func (g *gazetteer) text(tokens []nlp.Token, p Phrase) string {
	return g.doc.Text[tokens[p.Start].Start:tokens[p.End-1].End]
}

func hasCapital(text string) bool { return strings.ContainsFunc(text, unicode.IsUpper) }

// isNominal reports whether words could be a name. One word needs the tag for it: the KB has entities called "It" and "In".
func isNominal(tokens []nlp.Token) bool {
	tag := tokens[0].Tag
	return len(tokens) > 1 || tag == nlp.NOUN || tag == nlp.PROPN || tag == nlp.ADJ || tag == nlp.X
}

// insideName reports whether a phrase is only a part of a name: "Human" in "Human Desire".
func insideName(names []nlp.Name, p Phrase) bool {
	return slices.ContainsFunc(names, func(n nlp.Name) bool { return n.Start <= p.Start && p.End <= n.End && n.End-n.Start > p.End-p.Start })
}
