package neural

import (
	"slices"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

const (
	// Floor is the least log-odds for which a relation is reported.
	Floor = -4
	// pairsAtOnce keeps a window's pairs within the cache.
	pairsAtOnce = 192
)

// Relation is a property that may hold between two mentions.
type Relation struct {
	Subject, Object int32
	Property        int32
	Stated, Likely  float32 // The log-odds that the text says so, and that it is so.
	Cues            [glances]Cue
}

// Cue is the word that one of a pair's glances rests on most, and its share of that glance.
type Cue struct {
	Word  int32
	Share float32
}

// Link is the log-odds that two mentions refer to one thing.
type Link struct {
	Pair
	Odds float32
}

// Reader reads one text at a time, on one goroutine: Encode it, make mentions of its Spans, and Relate them.
type Reader struct {
	*Model
	encoder              *bert.Reader
	pairer               Pairer
	text                 *mention.Discourse
	pieces               Pieces
	input                bert.Input
	windows              []Words
	pairs                []Pair
	tags, stated, likely simd.Matrix
	inside               []float32 // The probability that each word lies in a mention.
	relations            []Relation
	links                []Link
}

// NewReader returns a reader with its own scratch memory.
func (m *Model) NewReader() *Reader {
	return &Reader{Model: m, encoder: m.Encoder.NewReader(), pairer: Pairer{Heads: m.Heads}}
}

func (r *Reader) clearInput() *bert.Input {
	r.input = bert.Input{Pieces: r.input.Pieces[:0], Kinds: r.input.Kinds[:0], Ends: r.input.Ends[:0]}
	return &r.input
}

// Encode starts a text, which needs only its words.
func (r *Reader) Encode(p *mention.Discourse) {
	r.text = p
	r.pieces.Spell(r.Encoder.Tokenizer, p)
	windows, names := r.pieces.Windows(p, r.Encoder.Places()), p.NameTypes()
	r.windows = slices.Grow(r.windows[:0], len(windows))[:len(windows)]
	for i, w := range windows {
		words := NewWords(p, &r.pieces, names, w)
		words.Vectors = r.windows[i].Vectors
		first := r.pieces.AppendTo(r.clearInput(), w)
		vectors := r.encoder.Encode(r.input)
		r.Heads.Pool(&words, vectors.Slice(first, vectors.Rows-first))
		r.windows[i] = words
	}
}

// Spans returns the text's mentions, in order and without their keys.
func (r *Reader) Spans() (spans []mention.Span) {
	count := mention.Tags(len(r.Classes))
	r.inside = r.inside[:0]
	for i := range r.windows {
		w := &r.windows[i]
		r.Heads.Tag(&r.tags, w, count)
		tags := r.tags.Columns(0, count)
		for word := w.Own; word < w.End; word++ {
			r.inside = append(r.inside, 1-tags.Row(int(word - w.Start))[mention.Outside])
		}
		for start := w.Own; start < w.End; {
			end := min(r.text.Sentences[r.text.Words[start].Sentence].End, w.End)
			spans, start = mention.AppendSpans(spans, tags.Slice(int(start-w.Start), int(end-start)), start), end
		}
	}
	return spans
}

// Sureness returns the probability that each of the text's mentions is one. That of a date, an amount or a pronoun is 1.
func (r *Reader) Sureness() []float32 {
	sure := make([]float32, len(r.text.Mentions))
	for i, m := range r.text.Mentions {
		sure[i] = 1
		if likeliest := slices.Max(r.inside[m.Start:m.End]); !isValue(&m) && m.Form != mention.Pronoun && likeliest >= mention.LeastInside {
			sure[i] = likeliest
		}
	}
	return sure
}

// EachPair visits the vectors of the pairs of the text's mentions, some at a time; see Pairer.Vectors.
func (r *Reader) EachPair(visit func(pairs []Pair, vectors simd.Matrix)) {
	for i := range r.windows {
		first, own, end := r.windows[i].Mentions(r.text)
		r.pairs = AppendPairs(r.pairs[:0], r.text, first, own, end)
		if len(r.pairs) > 0 {
			r.pairer.Start(&r.windows[i])
		}
		for pairs := range slices.Chunk(r.pairs, pairsAtOnce) {
			visit(pairs, r.pairer.Vectors(pairs))
		}
	}
}

// Relate scores the pairs of the text's mentions. With infer it also looks for what is only implied. The results are valid until the next call.
func (r *Reader) Relate(infer bool) ([]Relation, []Link) {
	r.relations, r.links = r.relations[:0], r.links[:0]
	r.EachPair(func(pairs []Pair, vectors simd.Matrix) {
		r.Stated.ForwardBy(&r.pairer.Rough, &r.stated, vectors)
		likely := &r.stated
		if infer && r.Likely.W != nil {
			likely = &r.likely
			r.Likely.ForwardBy(&r.pairer.Rough, likely, vectors)
		}
		for row := range vectors.Rows {
			subject, object := Sides(pairs, row)
			a, b, stated := &r.text.Mentions[subject], &r.text.Mentions[object], r.stated.Row(row)
			if subject < object && MayCorefer(a, b) {
				r.links = append(r.links, Link{pairs[row/2], stated[Same]})
			}
			if !isValue(a) {
				r.addRelations(Relation{Subject: subject, Object: object}, row/2, stated[Column(0):], likely.Row(row)[Column(0):])
			}
		}
	})
	return r.relations, r.links
}

func (r *Reader) addRelations(x Relation, pair int, stated, likely []float32) {
	if max(stated[simd.ArgMax(stated)], likely[simd.ArgMax(likely)]) < Floor {
		return
	}
	for glance := range x.Cues {
		weights := r.pairer.weights[glance].Row(pair)
		word := simd.ArgMax(weights)
		x.Cues[glance] = Cue{r.pairer.window.Start + int32(word), weights[word]}
	}
	for property := range stated {
		x.Property, x.Stated, x.Likely = int32(property), stated[property], likely[property]
		if max(x.Stated, x.Likely) >= Floor {
			r.relations = append(r.relations, x)
		}
	}
}

// Describe returns the weights, and then the bias, that find the relation which a sentence describes.
func (r *Reader) Describe(description string) []float32 {
	AppendDescription(r.clearInput(), r.Encoder.Tokenizer, description)
	mean, column := simd.NewMatrix(1, r.Encoder.Width), simd.Matrix{}
	Mean(mean.Data, r.encoder.Encode(r.input))
	r.Heads.Describe.Forward(&column, mean)
	column.Data[PairWidth] += Prior
	return column.Data[:PairWidth+1]
}

// Paired returns the referents that have a pair of mentions in the text, each way round.
func (r *Reader) Paired() map[[2]int32]bool {
	paired := map[[2]int32]bool{}
	for i := range r.windows {
		first, own, end := r.windows[i].Mentions(r.text)
		for _, x := range AppendPairs(nil, r.text, first, own, end) {
			a, b := r.text.Mentions[x.First].Referent, r.text.Mentions[x.Second].Referent
			paired[[2]int32{a, b}], paired[[2]int32{b, a}] = true, true
		}
	}
	return paired
}
