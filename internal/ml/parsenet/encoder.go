package parsenet

import (
	"hash/maphash"
	"slices"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/ml/hugepage"
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
)

// Segment is a run of tokens that the network reads as one sequence: a
// sentence, or several whose ends the rules could not settle.
type Segment struct {
	First, Count int
}

// Encoder runs the network for one goroutine. Once warm, it allocates nothing.
type Encoder struct {
	w *Weights

	// The first layer's inputs for recent words, by the hash of the word.
	seed   maphash.Seed
	hashes []uint64
	cache  []uint8
	misses int

	packing       nn.Packing
	order, ranks  []int // the segments from longest to shortest, and the inverse
	lengths       []int
	words         []hashedWord // of one segment
	slots, rows   []int32
	keys          []uint32
	in, out       []uint8
	gates, states simd.Matrix
	scores        simd.Matrix
	floats        []float32
}

// The cache of words begins small, so that one sentence is parsed soon, and
// takes its full size once it has been filled.
const fewWords, manyWords = 1 << 9, 1 << 15

// NewEncoder returns an Encoder for these weights.
func NewEncoder(w *Weights) *Encoder {
	e := &Encoder{w: w, seed: maphash.MakeSeed(), floats: simd.Aligned[float32](int(max(w.Embedding, w.Units)))}
	e.newCache(fewWords)
	return e
}

func (e *Encoder) newCache(words int) {
	e.hashes, e.cache = make([]uint64, words), hugepage.Make[uint8](words*int(e.w.Embedding))
}

// Read runs the recurrent layers over segments of the tokens. They advance side
// by side, so that each weight fetched serves several of them.
func (e *Encoder) Read(text string, spans []token.Span, segments []Segment) {
	if len(e.hashes) == fewWords && e.misses > fewWords {
		e.newCache(manyWords)
	}
	e.pack(segments)
	width := int(e.w.Embedding)
	e.in = resize(e.in, e.packing.Rows()*width)
	for s, segment := range segments {
		e.words, e.slots = e.words[:0], e.slots[:0]
		for i := range segment.Count {
			word := e.hashed(WordAt(text, spans, segment.First+i))
			e.words, e.slots = append(e.words, word), append(e.slots, int32(word.slot))
		}
		simd.Prefetch(e.hashes, 1, e.slots)
		simd.Prefetch(e.cache, width, e.slots)
		for i, word := range e.words {
			copy(e.in[e.packing.Row(e.ranks[s], i)*width:], e.embedding(word))
		}
	}
	for layer := range e.w.LSTMs {
		e.out = resize(e.out, e.packing.Rows()*2*int(e.w.Units))
		e.recur(&e.w.LSTMs[layer][nn.Rightward], nn.Rightward)
		e.recur(&e.w.LSTMs[layer][nn.Leftward], nn.Leftward)
		e.in, e.out = e.out, e.in
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (e *Encoder) pack(segments []Segment) {
	n := len(segments)
	e.order, e.ranks, e.lengths = resize(e.order, n), resize(e.ranks, n), resize(e.lengths, n)
	for i := range e.order {
		e.order[i] = i
	}
	slices.SortFunc(e.order, func(a, b int) int { return segments[b].Count - segments[a].Count })
	for rank, s := range e.order {
		e.ranks[s], e.lengths[rank] = rank, segments[s].Count
	}
	e.packing.Reset(e.lengths)
}

type hashedWord struct {
	Word
	hash uint64
	slot int
}

func (e *Encoder) hashed(word Word) hashedWord {
	hash := maphash.String(e.seed, word.Text) + uint64(word.Glue)
	return hashedWord{word, hash, int(hash) & (len(e.hashes) - 1)}
}

func (e *Encoder) embedding(word hashedWord) []uint8 {
	w, width, slot := e.w, int(e.w.Embedding), word.slot
	row := e.cache[slot*width:][:width]
	if e.hashes[slot] == word.hash {
		return row
	}
	sum := e.floats[:width]
	clear(sum)
	e.keys = word.Features(e.keys[:0])
	e.rows = w.Features.AppendFound(e.rows[:0], e.keys)
	simd.Prefetch(w.Scales, 1, e.rows)
	simd.Prefetch(w.Table, width, e.rows)
	for i, row := range e.rows {
		simd.SumRowsInt8(sum, w.Table, e.rows[i:i+1], w.Scales[row])
	}
	simd.Tanh(sum)
	simd.Quantize(row, sum)
	e.hashes[slot] = word.hash
	e.misses++
	return row
}

// recur fills one direction's half of each row of e.out from e.in.
func (e *Encoder) recur(l *LSTM, d nn.Direction) {
	units := int(e.w.Units)
	out, hidden := e.out[int(d)*units:], e.floats[:units]
	e.gates.Resize(e.packing.Rows(), 3*units)
	l.Input.Mul(&e.gates, e.in, l.Input.Rows, l.Input.Bias, 0)
	e.states.Resize(len(e.lengths), units)
	clear(e.states.Data)
	for s := range e.packing.Steps(d) {
		gates := e.gates.Slice(s.First, s.Continuing)
		l.Recurrent.Mul(&gates, out[s.Before*2*units:], 2*units, gates.Data, gates.Stride)
		for i := range s.Count {
			state := e.states.Row(i)
			simd.Cell(e.gates.Row(s.First+i), state, state, hidden)
			simd.Quantize(out[(s.First+i)*2*units:], hidden)
		}
	}
}

// Scores returns a row of scores for each token of one of the segments last
// read. It is valid until the next call.
func (e *Encoder) Scores(segment int) simd.Matrix {
	rank, width := e.ranks[segment], 2*int(e.w.Units)
	n := e.lengths[rank]
	e.out = resize(e.out, n*width)
	for i := range n {
		copy(e.out[i*width:][:width], e.in[e.packing.Row(rank, i)*width:])
	}
	e.scores.Resize(n, e.w.Columns())
	e.w.Top.Mul(&e.scores, e.out, width, e.w.Top.Bias, 0)
	return e.scores
}

// VectorWidth returns the length of a token's vector: the word alone, and then the last layer's view of it.
func (s Shape) VectorWidth() int { return int(s.Embedding + 2*s.Units) }

// ReadVectors reads segments, and fills their tokens' rows of vectors, which has one for each span.
func (e *Encoder) ReadVectors(vectors []float32, text string, spans []token.Span, segments []Segment) {
	e.Read(text, spans, segments)
	width, alone := e.w.VectorWidth(), int(e.w.Embedding)
	for s, segment := range segments {
		for i := range segment.Count {
			row := vectors[(segment.First+i)*width:][:width]
			simd.Dequantize(row[:alone], e.embedding(e.hashed(WordAt(text, spans, segment.First+i))))
			simd.Dequantize(row[alone:], e.in[e.packing.Row(e.ranks[s], i)*(width-alone):])
		}
	}
}
