package piece

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

const (
	maxNameWords = 8
	// recalledTokens bounds a piece's context, to about as much again as the piece.
	recalledTokens = Bytes / 4
	// generationTokens bounds the memory. A name is forgotten once two generations pass without it.
	generationTokens = 200_000
)

// memory knows where each name of a document was introduced. Its zero value is empty.
type memory struct {
	recent, older map[uint64]introduction // By the name's key.
	tokens        int                     // Of recent.
	// inView introduces the first names, one of which "the Company" may be, and the latest, for which a new short name may stand.
	inView []*nlp.Sentence
}

// introduction is the sentence that first spelled a name so, and the one that names its referent most fully. They may be the same.
type introduction [2]*nlp.Sentence

// remember notes the new names of a page that was read from these sentences.
func (m *memory) remember(p *link.Page, sentences []nlp.Sentence) {
	if m.recent == nil || m.tokens > generationTokens {
		m.recent, m.older, m.tokens = map[uint64]introduction{}, m.recent, 0
	}
	copies := make([]*nlp.Sentence, len(sentences))
	sentenceOf := func(x *mention.Mention) *nlp.Sentence {
		i := p.Words[x.Start].Sentence
		if copies[i] == nil { // A copy, or it would keep the whole piece alive.
			s := sentences[i]
			s.Tokens, s.Names = slices.Clone(s.Tokens), slices.Clone(s.Names)
			copies[i], m.tokens = &s, m.tokens+len(s.Tokens)
		}
		return copies[i]
	}
	introduce := func(x *mention.Mention) introduction {
		return introduction{sentenceOf(x), sentenceOf(&p.Mentions[p.Referents[x.Referent].Fullest])}
	}
	for i := range p.Mentions {
		x := &p.Mentions[i]
		key := kb.NameKey(p.Bytes(x).In(p.Text))
		if _, known := m.recent[key]; !known && x.Form == mention.Name {
			m.recent[key] = introduce(x)
		}
	}
	m.inView = m.inView[:0]
	for _, mentions := range []iter.Seq2[int, mention.Mention]{slices.All(p.Mentions), slices.Backward(p.Mentions)} {
		names := 0
		for _, x := range mentions {
			if x.Form == mention.Name && names < mention.Reach {
				found := introduce(&x)
				m.inView, names = append(m.inView, found[:]...), names+1
			}
		}
	}
}

// recall returns the sentences that are in view, and those that introduced the names which some later ones spell.
func (m *memory) recall(text string, later []nlp.Sentence) (recalled []nlp.Sentence) {
	taken, tokens := map[int32]bool{}, 0
	take := func(sentences []*nlp.Sentence) {
		for _, s := range sentences {
			if s != nil && !taken[s.Start] && tokens < recalledTokens {
				recalled, taken[s.Start], tokens = append(recalled, *s), true, tokens+len(s.Tokens)
			}
		}
	}
	take(m.inView)
	for _, s := range later {
		for i, first := range s.Tokens {
			if r, _ := utf8.DecodeRuneInString(text[first.Start:]); !unicode.IsUpper(r) {
				continue
			}
			key := uint64(0)
			for _, t := range s.Tokens[i:min(i+maxNameWords, len(s.Tokens))] {
				key = kb.ExtendKey(key, text[t.Start:t.End])
				found, known := m.recent[key]
				if !known {
					found = m.older[key]
				}
				take(found[:])
			}
		}
	}
	return recalled
}
