package mention

import (
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
	"pgregory.net/rapid"
)

// A parser can give any word any tag and head, and the rules must come through.
func TestAnyParseGivesMentionsInsideTheirSentences(t *testing.T) {
	words := strings.Fields(`Ann Lee Acme Inc. the Company we she its who president chief vice-president secretary of state general former
		- % $ & ( ) , : " . 5 1990 million March Saturday last year loss net born known as not and son economist (AP)`)
	finder := new(Finder)
	testenv.Check(t, func(t *rapid.T) {
		doc := &nlp.Doc{}
		for range rapid.IntRange(1, 20).Draw(t, "sentences") {
			s := nlp.Sentence{Start: int32(len(doc.Text))}
			n := rapid.Int32Range(1, 8).Draw(t, "words")
			order := rapid.Permutation([]int32{0, 1, 2, 3, 4, 5, 6, 7}[:n]).Draw(t, "order")
			for i := range n {
				word := rapid.SampledFrom(words).Draw(t, "word")
				token := nlp.Token{Start: int32(len(doc.Text)), End: int32(len(doc.Text) + len(word)), Head: -1, Dep: nlp.Root, Lemma: word,
					Tag: rapid.SampledFrom([]nlp.Tag{nlp.NOUN, nlp.PROPN, nlp.PRON, nlp.ADJ, nlp.VERB, nlp.NUM, nlp.PUNCT}).Draw(t, "tag")}
				if at := slices.Index(order, i); at > 0 {
					token.Head = order[rapid.IntRange(0, at-1).Draw(t, "head")]
					token.Dep = rapid.SampledFrom([]nlp.Dep{nlp.Appos, nlp.Compound, nlp.Nsubj, nlp.Conj, nlp.Amod, nlp.Case, nlp.Cop}).Draw(t, "dep")
				}
				if rapid.IntRange(0, 3).Draw(t, "named") == 0 {
					s.Names = append(s.Names, nlp.Name{Start: i, End: i + 1, Kind: nlp.NameKind(rapid.IntRange(0, 3).Draw(t, "kind"))})
				}
				s.Tokens, s.End, doc.Text = append(s.Tokens, token), token.End, doc.Text+word+" "
			}
			doc.Sentences = append(doc.Sentences, s)
		}
		p := finder.FindExtras(doc, "", nil, Extras{true, true, date.Date{Year: 2020, Month: 11, Day: 18}})
		for _, m := range p.Mentions {
			if m.Start >= m.End || m.Head < m.Start || m.Head >= m.End || p.Words[m.Start].Sentence != p.Words[m.End-1].Sentence {
				t.Fatalf("%+v in %q", m, doc.Text)
			}
		}
	})
}
