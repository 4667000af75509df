package label

import (
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/nlp"
)

// Phrase is the tokens [Start, End) of a sentence.
type Phrase struct{ Start, End int32 }

func (m Phrase) overlaps(n Phrase) bool { return m.Start < n.End && n.Start < m.End }

// Match is a pair where it stands.
type Match struct {
	Pair
	Sentence int
	X, Y     Phrase
}

// Matcher applies a labeller to one document at a time, on one goroutine.
type Matcher struct {
	find     func(doc *corpus.Document, parse *nlp.Doc, into []Match) []Match
	frequent map[uint32]bool // Nil keeps every path.

	parse    *nlp.Doc
	matches  []Match
	tree     tree
	sentence *nlp.Sentence // The one in tree.
	nodes    []Node
}

// NewMatcher returns a matcher with its own scratch memory.
func (l *Labeller) NewMatcher() *Matcher {
	if l.options.NounPhrases {
		return &Matcher{find: (&phraseMatcher{connector: connector{k: l.k}}).match, frequent: l.frequent}
	}
	return &Matcher{find: (&gazetteer{connector: connector{k: l.k}, Options: l.options}).match}
}

// Match returns the matches of a document, sentence by sentence, in memory that the next call reuses.
func (r *Matcher) Match(doc *corpus.Document, parse *nlp.Doc) []Match {
	r.sentence = nil // The last parse may have lain in the same memory.
	r.parse, r.matches = parse, r.find(doc, parse, r.matches[:0])
	if r.frequent == nil {
		return r.matches
	}
	return slices.DeleteFunc(r.matches, func(m Match) bool {
		path, short := r.shortPath(m)
		return !short || !r.frequent[path]
	})
}

// path returns memory that the next call reuses.
func (r *Matcher) path(m Match) []Node {
	if s := &r.parse.Sentences[m.Sentence]; r.sentence != s {
		r.sentence = s
		r.tree.reset(s.Tokens)
	}
	r.nodes = r.tree.path(r.nodes[:0], m.X, m.Y)
	return r.nodes
}
