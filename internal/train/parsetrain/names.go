package parsetrain

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/factmill/factmill/internal/conllu"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/nlp"
)

// mention is a name in a text.
type mention struct {
	token.Span
	kind nlp.NameKind
}

// mentions returns the names of a document in order. Of two that overlap, it
// keeps the first or longer. Some corpora label common nouns, such as "reggae",
// so a mention with no capital counts only for a person, organisation or place.
func mentions(doc *gold.Document) []mention {
	var all, kept []mention
	for _, entity := range doc.Entities {
		kind, isName := conllu.NameKind(entity.Type)
		for _, span := range entity.Spans {
			start, end := doc.Bytes(span)
			if words := doc.Text[start:end]; isName && (kind != nlp.Other || words != strings.ToLower(words) || words == strings.ToUpper(words)) {
				all = append(all, mention{token.Span{Start: int32(start), End: int32(end)}, kind})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b mention) int { return int(cmp.Or(a.Start-b.Start, b.End-a.End)) })
	for _, m := range all {
		if len(kept) == 0 || kept[len(kept)-1].End <= m.Start {
			kept = append(kept, m)
		}
	}
	return kept
}

// properAdjectives returns the words, such as "French", that a treebank mostly
// tags as adjectives with a capital in their lemma.
func properAdjectives(treebank []*nlp.Doc) map[string]bool {
	lead := map[string]int{}
	for _, doc := range treebank {
		for _, s := range doc.Sentences {
			for _, t := range s.Tokens {
				if t.Tag == nlp.ADJ && hasCapital(t.Lemma) {
					lead[doc.Word(t)]++
				} else if t.Tag == nlp.PROPN {
					lead[doc.Word(t)]--
				}
			}
		}
	}
	adjectives := map[string]bool{}
	for word, n := range lead {
		adjectives[word] = n > 0
	}
	return adjectives
}

// calendar lists the proper nouns of English treebanks that are dates, not names.
const calendar = " Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April May June July " +
	"August September October November December "

// labelNonNames marks the tokens of a treebank's sentence that cannot be in a
// name: those with no word near them that could be. The documents of names are
// all encyclopedic, so this is what teaches that "Thanks" and "Tuesday" are none.
func labelNonNames(items []item, doc *nlp.Doc, tokens []nlp.Token) {
	const near = 2
	for i := range items {
		items[i].name = 0
	}
	for i, t := range tokens {
		capital := t.Tag != nlp.PRON && (hasCapital(t.Lemma) || i > 0 && hasCapital(doc.Word(t)))
		if (capital || t.Tag == nlp.PROPN) && !strings.Contains(calendar, " "+t.Lemma+" ") {
			for j := max(i-near, 0); j <= min(i+near, len(items)-1); j++ {
				if !strings.Contains(calendar, " "+tokens[j].Lemma+" ") {
					items[j].name = unknown
				}
			}
		}
	}
}

// addNames adds the examples of a document of names. Corpora that were rejoined
// from tokens write "low - cost", so closeHyphens takes those spaces away.
func (d *dataset) addNames(doc *gold.Document, adjectives map[string]bool, closeHyphens bool) {
	spans := token.Split(doc.Text, d.style, nil)
	gaps, items := token.Gaps(doc.Text, spans, nil), d.unlabelled(doc.Text, spans, labelledWeight)
	var names []nlp.Name
	for _, m := range mentions(doc) {
		first := sort.Search(len(spans), func(i int) bool { return spans[i].End > m.Start })
		end := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= m.End })
		if first >= end {
			continue
		}
		if m.kind == nlp.Place && adjectives[spans[end-1].In(doc.Text)] {
			m.kind = nlp.Other
		}
		names = append(names, nlp.Name{Start: int32(first), End: int32(end), Kind: m.kind})
	}
	labelNames(items, names)
	start := 0
	for i := range items {
		if word := d.words[items[i].word]; closeHyphens && word.Text == "-" {
			word.Glue = 3
			items[i].word = d.add(word, labelledWeight)
		}
		if gaps[i] == token.Unmarked { // This is edited prose, which has its stops.
			items[i].begins = 0
		}
		if i+1 == len(items) || gaps[i+1] == token.Always {
			d.names, start = append(d.names, items[start:i+1]), i+1
		}
	}
}
