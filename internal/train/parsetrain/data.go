package parsetrain

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/nlp"
)

// example is a segment as the parser will meet it: one sentence, or several
// whose ends the rules leave to the network.
type example []item

// item is a token with its labels, any of which may be unknown.
type item struct {
	word     int32 // in the lexicon
	head     int16 // within the sentence; the root is its own head
	length   int16 // of the sentence whose tree begins here, or 0
	tag      int8
	relation int8
	name     int8
	begins   int8 // 1 if a sentence does
}

const unknown = -1

func countTokens(examples []example) (n int) {
	for _, x := range examples {
		n += len(x)
	}
	return n
}

// lexicon numbers the distinct words, and counts them.
type lexicon struct {
	ids    map[parsenet.Word]int32
	words  []parsenet.Word
	counts []int
}

func (l *lexicon) add(w parsenet.Word, weight int) int32 {
	id, ok := l.ids[w]
	if !ok {
		id, w.Text = int32(len(l.words)), strings.Clone(w.Text)
		l.ids[w], l.words, l.counts = id, append(l.words, w), append(l.counts, 0)
	}
	l.counts[id] += weight
	return id
}

// A word that people labelled counts for more than one that a teacher did.
const labelledWeight, taughtWeight = 4, 1

type dataset struct {
	lexicon
	style                   token.Style
	treebank, names, taught []example
}

func gather(ctx context.Context, o Options) (*dataset, error) {
	d := &dataset{lexicon: lexicon{ids: map[parsenet.Word]int32{}}, style: chooseStyle(o.Treebank)}
	for _, doc := range o.Treebank {
		d.treebank = d.appendParsed(d.treebank, doc, labelledWeight, len(o.Names) == 0)
	}
	if len(d.treebank) == 0 {
		return nil, errors.New("the treebank has no sentence of at most 256 words to learn from")
	}
	adjectives := properAdjectives(o.Treebank)
	for i := range o.Names {
		d.addNames(&o.Names[i], adjectives, i%2 == 0)
	}
	if o.Teacher == nil {
		return d, nil
	}
	return d, parseEach(ctx, o.Teacher, o.Text, o.Threads, func(doc *nlp.Doc) {
		d.taught = d.appendParsed(d.taught, doc, taughtWeight, true)
	})
}

func spansOf(doc *nlp.Doc) (spans []token.Span) {
	for _, s := range doc.Sentences {
		for _, t := range s.Tokens {
			spans = append(spans, token.Span{Start: t.Start, End: t.End})
		}
	}
	return spans
}

// chooseStyle returns the tokenizer's style that agrees best with the treebank.
func chooseStyle(treebank []*nlp.Doc) (best token.Style) {
	top := -1.0
	for _, style := range []token.Style{{}, {KeepHyphens: true}, {KeepClitics: true}, {KeepHyphens: true, KeepClitics: true}} {
		var tally Confusion
		for _, doc := range treebank {
			tally.add(compare(spansOf(doc), token.Split(doc.Text, style, nil)))
		}
		if tally.F1() > top {
			best, top = style, tally.F1()
		}
	}
	return best
}

// longestJoined is the length past which an example takes in no more sentences.
const longestJoined = 64

// appendParsed appends the examples of a parsed document.
func (d *dataset) appendParsed(examples []example, doc *nlp.Doc, weight int, withNames bool) []example {
	spans := spansOf(doc)
	gaps, items := token.Gaps(doc.Text, spans, nil), d.unlabelled(doc.Text, spans, weight)
	start, at := 0, 0
	cut := func() {
		if n := at - start; n > 0 && n <= longestJoined+token.MaxSegment {
			items[start].begins = unknown
			examples = append(examples, items[start:at])
		}
		start = at
	}
	for _, s := range doc.Sentences {
		if gaps[at] == token.Always || at-start >= longestJoined {
			cut()
		}
		sentence := items[at:][:len(s.Tokens)]
		labelTree(sentence, s.Tokens, gaps[at:])
		if withNames {
			labelNames(sentence, s.Names)
		} else {
			labelNonNames(sentence, doc, s.Tokens)
		}
		at += len(sentence)
	}
	cut()
	return examples
}

func (d *dataset) unlabelled(text string, spans []token.Span, weight int) []item {
	items := make([]item, len(spans))
	for i := range items {
		word := d.add(parsenet.WordAt(text, spans, i), weight)
		items[i] = item{word: word, tag: unknown, relation: unknown, name: unknown, begins: unknown}
	}
	return items
}

func labelTree(items []item, tokens []nlp.Token, gaps []token.Gap) {
	for i, t := range tokens {
		x := &items[i]
		x.tag, x.head = int8(t.Tag), int16(i)
		if t.Head >= 0 {
			x.head, x.relation = int16(t.Head), int8(t.Dep)
		}
		if gaps[i] != token.Never {
			x.begins = 0
		}
	}
	items[0].length, items[0].begins = int16(len(items)), 1
}

func hasCapital(s string) bool { return strings.IndexFunc(s, unicode.IsUpper) >= 0 }

// nameClasses are the network's classes for the words of each kind of name. Class 0 is for all others.
var nameClasses = [...]struct{ first, later int8 }{nlp.Person: {1, 2}, nlp.Organisation: {3, 4}, nlp.Place: {5, 6}, nlp.Other: {7, 8}}

func labelNames(items []item, names []nlp.Name) {
	for i := range items {
		items[i].name = 0
	}
	for _, n := range names {
		items[n.Start].name = nameClasses[n.Kind].first
		for i := n.Start + 1; i < n.End; i++ {
			items[i].name = nameClasses[n.Kind].later
		}
	}
}

func learnLemmas(treebank []*nlp.Doc) parsenet.Lemmas {
	counts := map[parsenet.LemmaExample]int{}
	for _, doc := range treebank {
		for _, s := range doc.Sentences {
			for _, t := range s.Tokens {
				if t.Tag != nlp.PROPN {
					counts[parsenet.LemmaExample{Word: doc.Word(t), Lemma: t.Lemma, Tag: uint8(t.Tag)}]++
				}
			}
		}
	}
	return parsenet.LearnLemmas(counts)
}
