package nlp

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Parser parses texts for one goroutine. It holds about 5 MB of caches and
// scratch memory, so keep it for many texts.
type Parser struct {
	weights *parsenet.Weights
	encoder *parsenet.Encoder
	decoder *parsenet.Decoder

	seed   maphash.Seed
	lemmas [1 << 14]cachedLemma

	// The text being parsed.
	text      string
	spans     []Span
	gaps      []token.Gap
	batch     []parsenet.Segment
	tokens    []Token
	sentences []Sentence
	names     []Name
}

type cachedLemma struct {
	hash  uint64 // of the word and its tag
	lemma string // empty when it is the word itself
}

// NewParser returns a Parser for one goroutine.
func (p *Pipeline) NewParser() *Parser {
	return &Parser{
		weights: p.weights, encoder: parsenet.NewEncoder(p.weights), decoder: parsenet.NewDecoder(p.weights),
		seed: maphash.MakeSeed(),
	}
}

// batchTokens is about as many tokens as keep a batch in the second-level cache.
const batchTokens = 256

// Parse analyses a text of less than 2 GiB. A line break always ends a sentence,
// and a sentence is cut, at a stop or comma if possible, to at most 256 tokens.
// The result belongs to the caller.
func (p *Parser) Parse(text string) *Doc {
	p.spans = token.Split(text, p.weights.Style, p.spans[:0])
	p.gaps = token.Gaps(text, p.spans, p.gaps[:0])
	p.text, p.tokens = text, make([]Token, len(p.spans))
	for first, i := 0, 1; i <= len(p.spans); i++ {
		last := i == len(p.spans)
		if last || p.gaps[i] == token.Always {
			p.batch, first = append(p.batch, parsenet.Segment{First: first, Count: i - first}), i
			if last || i-p.batch[0].First >= batchTokens {
				p.parseBatch()
			}
		}
	}
	return p.finish()
}

// breakThreshold is the score above which a sentence begins at each kind of
// gap. A wrong cut loses facts, so one with no stop needs good odds.
var breakThreshold = [...]float32{token.Unmarked: 0.5, token.Maybe: 0}

func (p *Parser) parseBatch() {
	p.encoder.Read(p.text, p.spans, p.batch)
	for s, segment := range p.batch {
		scores, gaps := p.encoder.Scores(s), p.gaps[segment.First:]
		for first, i := 0, 1; i <= segment.Count; i++ {
			if i == segment.Count || gaps[i] != token.Never && scores.Row(i)[parsenet.BreakColumn] > breakThreshold[gaps[i]] {
				p.addSentence(segment.First+first, scores.Slice(first, i-first))
				first = i
			}
		}
	}
	p.batch = p.batch[:0]
}

func (p *Parser) addSentence(first int, scores simd.Matrix) {
	tokens := slices.Clip(p.tokens[first:][:scores.Rows])
	heads := p.decoder.Heads(scores)
	relations := p.decoder.Relations(scores, heads)
	for i := range tokens {
		t, span := &tokens[i], p.spans[first+i]
		t.Start, t.End, t.Head, t.Dep = span.Start, span.End, -1, Root
		t.Tag = Tag(simd.ArgMax(scores.Row(i)[parsenet.TagColumn:][:parsenet.Tags]))
		t.Lemma = p.lemma(span.In(p.text), t.Tag)
		if int(heads[i]) != i {
			row := relations.Row(i)
			row[Root] = row[Unspecified] // which comes first, and so wins the tie
			t.Head, t.Dep = heads[i], Dep(simd.ArgMax(row))
		}
	}
	names := p.addNames(tokens, p.decoder.Names(scores))
	p.sentences = append(p.sentences, Sentence{tokens[0].Start, tokens[len(tokens)-1].End, tokens, names})
}

func (p *Parser) addNames(tokens []Token, classes []uint8) []Name {
	before := len(p.names)
	for i, class := range classes {
		if class%2 == 1 {
			p.names = append(p.names, Name{int32(i), int32(i + 1), NameKind(class / 2)})
		} else if class != 0 {
			p.names[len(p.names)-1].End++
		}
	}
	names := p.names[before:]
	for i, name := range names {
		// Corpora disagree on whether "French" is a place. Here it is not.
		if name.Kind == Place && tokens[name.End-1].Tag == ADJ {
			names[i].Kind = Other
		}
	}
	return names
}

func (p *Parser) lemma(word string, tag Tag) string {
	if tag == PROPN || tag == PUNCT {
		return word
	}
	hash := maphash.String(p.seed, word) + uint64(tag)
	c := &p.lemmas[hash%uint64(len(p.lemmas))]
	if c.hash != hash {
		*c = cachedLemma{hash: hash}
		if lemma := p.weights.Lemma(word, uint8(tag)); lemma != word {
			c.lemma = strings.Clone(lemma) // so that the cache keeps no text alive
		}
	}
	if c.lemma == "" {
		return word
	}
	return c.lemma
}

// finish copies the sentences and names out of the scratch memory.
func (p *Parser) finish() *Doc {
	doc, names := &Doc{p.text, append([]Sentence(nil), p.sentences...)}, slices.Clone(p.names)
	for i := range doc.Sentences {
		s := &doc.Sentences[i]
		n := len(s.Names)
		s.Names = nil
		if n > 0 {
			s.Names, names = names[:n:n], names[n:]
		}
	}
	clear(p.sentences)
	p.text, p.tokens, p.sentences, p.names = "", nil, p.sentences[:0], p.names[:0]
	return doc
}
