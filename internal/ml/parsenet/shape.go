// Package parsenet is the network behind package nlp, in the 8-bit form that
// runs: tokens go in; tags, sentence ends, names, heads and relations come out.
//
// A token is the sum of a few table rows (its word, shape, prefixes and
// suffixes). Bidirectional LSTMs read the tokens, and one more product gives
// every score at once. Each token then picks its own head, which is a small
// matrix product for the whole sentence where a transition parser would take
// two dependent steps a token. Every activation lies within ±1, so all of them
// are rounded to bytes with one fixed scale, and no result depends on its batch.
package parsenet

import (
	"fmt"

	"github.com/factmill/factmill/internal/ml/simd"
)

// Shape gives the sizes of a network.
type Shape struct {
	Embedding int32 // values for each token
	Units     int32 // of an LSTM, in each direction
	Layers    int32
	Arc       int32 // of the vectors whose product scores a head
	Relation  int32 // of the hidden layer that names a relation
}

// The numbers of classes. A token's name class is 0 outside a name, 1+2k at
// the start of a name of kind k, and 2+2k inside one.
const (
	Tags        = 17
	NameClasses = 9
	Relations   = 44
	Offsets     = 32 // classes of distance from a token to its head; 0 is for the root
)

// The columns of a token's scores. The vectors that Shape sizes follow them.
const (
	TagColumn    = 0
	NameColumn   = TagColumn + Tags
	BreakColumn  = NameColumn + NameClasses // above zero if a sentence begins here
	OffsetColumn = 32
	vectorColumn = OffsetColumn + Offsets

	// RelationColumns is Relations rounded up to whole vectors.
	RelationColumns = 48
)

// Columns returns the number of scores for each token.
func (s Shape) Columns() int { return vectorColumn + 2*int(s.Arc+s.Relation) }

// Input returns the number of inputs of a layer.
func (s Shape) Input(layer int) int {
	if layer == 0 {
		return int(s.Embedding)
	}
	return 2 * int(s.Units)
}

// Check returns an error unless the kernels can run a network of this shape.
func (s Shape) Check() error {
	const most = 1024
	fits := func(n, multiple int32) bool { return n > 0 && n <= most && n%multiple == 0 }
	if !fits(s.Embedding, 16) || !fits(s.Units, simd.Panel/3) || !fits(s.Arc, 16) || !fits(s.Relation, 16) ||
		s.Layers < 1 || s.Layers > 8 || s.Columns()%simd.Panel != 0 {
		return fmt.Errorf("a network cannot have the shape %+v", s)
	}
	return nil
}

// Vectors are views of the vectors among a sentence's scores.
type Vectors struct {
	Query, Key      simd.Matrix // a dependent's query times a head's key scores their arc
	Dependent, Head simd.Matrix // their sum names its relation
}

// Vectors returns views of scores, which has a row for each token.
func (s Shape) Vectors(scores simd.Matrix) Vectors {
	arc, relation := int(s.Arc), int(s.Relation)
	return Vectors{
		scores.Columns(vectorColumn, arc), scores.Columns(vectorColumn+arc, arc),
		scores.Columns(vectorColumn+2*arc, relation), scores.Columns(vectorColumn+2*arc+relation, relation),
	}
}

// offsetClasses gives the class of each distance from -reach to reach.
const (
	reach         = 32
	offsetClasses = "\x1e\x1d\x1d\x1d\x1d\x1d\x1d\x1d\x1d\x1c\x1c\x1c\x1c\x1c\x1c\x1b\x1b\x1b\x1b\x1a\x1a\x1a\x19\x19\x18\x17\x16\x15\x14\x13\x12\x11" +
		"\x00" + "\x01\x02\x03\x04\x05\x06\x07\x08\x09\x09\x0a\x0a\x0a\x0b\x0b\x0b\x0b\x0c\x0c\x0c\x0c\x0c\x0c\x0d\x0d\x0d\x0d\x0d\x0d\x0d\x0d\x0e"
)

// Offset returns the class of the distance from a token to its head: exact up
// to eight, and coarser beyond. Here the root is its own head.
func Offset(dependent, head int) int {
	return int(offsetClasses[min(max(head-dependent, -reach), reach)+reach])
}

// Arcs scores every head for every token of one sentence.
type Arcs struct {
	Scores simd.Matrix // row i, column j: token j is the head of token i, or i is the root if j is i
	keys   simd.Matrix
}

// Score fills a.Scores from the sentence's scores.
func (a *Arcs) Score(s Shape, scores simd.Matrix) {
	n, v := scores.Rows, s.Vectors(scores)
	padded := (n + 15) &^ 15
	a.keys.Resize(int(s.Arc), padded)
	clear(a.keys.Data)
	simd.Transpose(a.keys.Columns(0, n), v.Key)
	a.Scores.Resize(n, padded)
	clear(a.Scores.Data)
	for i := range n {
		spreadOffsets(a.Scores.Row(i)[:n], i, (*[Offsets]float32)(scores.Row(i)[OffsetColumn:]))
	}
	simd.MatMul(a.Scores, v.Query, a.keys)
	a.Scores.Cols = n
	for i := range n {
		a.Scores.Row(i)[i] = scores.Row(i)[OffsetColumn]
	}
}

// spreadOffsets sets each row[j] to byOffset[Offset(i, j)].
func spreadOffsets(row []float32, i int, byOffset *[Offsets]float32) {
	from, to := max(i-reach, 0), min(i+reach+1, len(row))
	near := row[from:to]
	classes := offsetClasses[from-i+reach:][:len(near)]
	for j := range near {
		near[j] = byOffset[classes[j]%Offsets]
	}
	for j := range from {
		row[j] = byOffset[offsetClasses[0]]
	}
	for j := to; j < len(row); j++ {
		row[j] = byOffset[offsetClasses[2*reach]]
	}
}

// RelationInput sizes hidden and fills it with the hidden layer that names each
// token's relation to its head. The root's head is itself.
func (s Shape) RelationInput(hidden *simd.Matrix, scores, byOffset simd.Matrix, heads []int32) {
	v := s.Vectors(scores)
	hidden.Resize(len(heads), int(s.Relation))
	for i, head := range heads {
		row := hidden.Row(i)
		copy(row, v.Dependent.Row(i))
		simd.Axpy(row, 1, v.Head.Row(int(head)))
		simd.Axpy(row, 1, byOffset.Row(Offset(i, int(head))))
	}
	simd.ReLU(hidden.Data)
}
