package neural

import (
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// Words is a window with a vector for each of its words.
type Words struct {
	Window
	Vectors simd.Matrix

	text   *mention.Discourse
	pieces *Pieces
	names  []mention.Type // The parser's, for the whole text.
}

// NewWords returns a window that has no vectors yet. names are the text's NameTypes.
func NewWords(p *mention.Discourse, pieces *Pieces, names []mention.Type, w Window) Words {
	return Words{Window: w, text: p, pieces: pieces, names: names}
}

// syntax returns a word's rows in the table of that name.
func (w *Words) syntax(word int32) [3]int32 {
	const names, deps = 20, 32
	t := &w.text.Words[word]
	return [...]int32{int32(t.Tag), names + int32(w.names[word]), deps + int32(t.Dep)%(syntaxRows-deps)}
}

// eachPiece visits the pieces of the window, each with its share of its word.
func (w *Words) eachPiece(visit func(word, piece int, share float32)) {
	for word := w.Start; word < w.End; word++ {
		first, n := w.pieces.Count(w.Start, word), w.pieces.Count(word, word+1)
		for piece := first; piece < first+n; piece++ {
			visit(int(word-w.Start), piece, 1/float32(n))
		}
	}
}

// Pool gives each word the mean of its pieces' vectors, which start at row 0, and what the parser says of it.
func (h *Heads) Pool(w *Words, pieces simd.Matrix) {
	nn.Zeros(&w.Vectors, int(w.End-w.Start), pieces.Cols)
	w.eachPiece(func(word, piece int, share float32) { simd.Axpy(w.Vectors.Row(word), share, pieces.Row(piece)) })
	for i := range w.Vectors.Rows {
		rows := w.syntax(w.Start + int32(i))
		simd.SumRows(w.Vectors.Row(i), h.Syntax.Data, rows[:])
	}
}

// PoolBackward adds the gradient of the words to those of their pieces and of the heads.
func (h *Heads) PoolBackward(g nn.Gradients, w *Words, words, pieces simd.Matrix) {
	w.eachPiece(func(word, piece int, share float32) { simd.Axpy(pieces.Row(piece), share, words.Row(word)) })
	for i := range words.Rows {
		for _, row := range w.syntax(w.Start + int32(i)) {
			simd.Axpy(g.Of(h.Syntax).Row(int(row)), 1, words.Row(i))
		}
	}
}

// Tag fills tags with each word's probability of each of so many tags.
func (h *Heads) Tag(tags *simd.Matrix, w *Words, count int) {
	h.Tags.Forward(tags, w.Vectors)
	nn.SoftmaxRows(*tags, count)
}

// Mean sets dst to the mean of the rows of m.
func Mean(dst []float32, m simd.Matrix) {
	clear(dst)
	for i := range m.Rows {
		simd.Axpy(dst, 1/float32(m.Rows), m.Row(i))
	}
}
