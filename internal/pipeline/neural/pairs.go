package neural

import (
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
)

// The scales of a glance's scores, and of the table Nearness, which has far to go and few weights to go by.
const keyScale, nearnessScale = 0.1, 8

// Pairer gives pairs of mentions their vectors, on one goroutine. What relates two mentions is said by the words that
// both point to, so a pair attends to the window with the sum of a query from each.
type Pairer struct {
	*Heads
	Rough simd.Rough
	// Learning keeps what Backward needs.
	Learning bool

	window      *Words
	first, end  int32 // The window's mentions.
	pairs       []Pair
	rows        [][pairFeatures]int32
	nearness    []uint8
	path        mention.Path
	pooled      simd.Matrix // A row for each mention.
	mentions    simd.Matrix
	words       simd.Matrix
	pointing    [2][glances]simd.Matrix // For the earlier and the later of a pair: each mention's score for each word.
	weights     [glances]simd.Matrix    // Each pair's attention to each word.
	input, both simd.Matrix
	slope       simd.Matrix
	turned      simd.Matrix
	backward    gradients
}

// span returns the rows of a mention's words.
func (r *Pairer) span(m int32) (start, end int) {
	w, at := r.window, &r.window.text.Mentions[m]
	return int(at.Start - w.Start), int(min(at.End, w.End) - w.Start)
}

func queryAt(role, glance int) int { return atQueries + (role*glances+glance)*keyWidth }

// Start prepares the mentions of a window.
func (r *Pairer) Start(w *Words) {
	r.window, r.nearness = w, r.nearness[:0]
	r.first, _, r.end = w.Mentions(w.text)
	width, count := w.Vectors.Cols, w.Vectors.Rows
	r.pooled.Resize(int(r.end-r.first), 3*width)
	for m := r.first; m < r.end; m++ {
		row := r.pooled.Row(int(m - r.first))
		start, end := r.span(m)
		Mean(row[:width], w.Vectors.Slice(start, end-start))
		copy(row[width:], w.Vectors.Row(start))
		copy(row[2*width:], w.Vectors.Row(end-1))
		r.nearness = appendNearness(r.nearness, w.text, w.Window, &w.text.Mentions[m])
	}
	r.Mention.ForwardBy(&r.Rough, &r.mentions, r.pooled)
	r.Word.ForwardBy(&r.Rough, &r.words, w.Vectors)
	for glance := range glances {
		keys := nn.Turned(&r.turned, r.words.Columns(glance*keyWidth, keyWidth))
		simd.Scale(keys.Data, keyScale)
		for role := range r.pointing {
			scores, table := nn.Zeros(&r.pointing[role][glance], r.mentions.Rows, keys.Cols), r.Nearness.Data[role*glances+glance:]
			for m := range scores.Rows {
				row := scores.Row(m)
				for i, near := range r.nearness[m*count:][:count] {
					row[i] = nearnessScale * table[int(near)*2*glances]
				}
			}
			simd.MatMul(scores, r.mentions.Columns(queryAt(role, glance), keyWidth), keys)
		}
	}
}

// sides returns the rows of a pair's mentions.
func (r *Pairer) sides(x Pair) (a, b int) { return int(x.First - r.first), int(x.Second - r.first) }

func factor(m *simd.Matrix, row, role int) []float32 {
	return m.Row(row)[atFactors+role*productWidth:][:productWidth]
}

// Vectors returns two rows for each pair: with its first mention as the subject, and with its second. They are valid until the next call.
func (r *Pairer) Vectors(pairs []Pair) simd.Matrix {
	p, count := r.window.text, r.words.Rows
	r.pairs, r.rows = pairs, r.rows[:0]
	nn.Zeros(&r.input, len(pairs), inputWidth)
	for glance := range glances {
		weights := &r.weights[glance]
		weights.Resize(len(pairs), nn.Padded(count))
		for i, x := range pairs {
			a, b := r.sides(x)
			copy(weights.Row(i), r.pointing[0][glance].Row(a))
			simd.Axpy(weights.Row(i), 1, r.pointing[1][glance].Row(b))
		}
		nn.SoftmaxRows(*weights, count)
		simd.MatMul(r.input.Columns(glance*valueWidth, valueWidth), weights.Columns(0, count), r.words.Columns(atValues+glance*valueWidth, valueWidth))
	}
	for i, x := range pairs {
		a, b := r.sides(x)
		row := r.input.Row(i)
		copy(row[atProduct:], factor(&r.mentions, a, 0))
		simd.Mul(row[atProduct:atFeatures], factor(&r.mentions, b, 1))
		r.rows = append(r.rows, features(p, x, &r.path))
		simd.SumRows(row[atFeatures:], r.Features.Data, r.rows[i][:])
	}
	r.Pair.ForwardBy(&r.Rough, &r.both, r.input)
	vectors := simd.View(r.both.Data, 2*len(pairs), PairWidth)
	r.eachRow(func(row, subject, object int) {
		simd.Axpy(vectors.Row(row), 1, r.mentions.Row(subject)[atSubject:])
		simd.Axpy(vectors.Row(row), 1, r.mentions.Row(object)[atObject:])
	})
	if r.Learning {
		r.slope.Resize(vectors.Rows, vectors.Cols)
	}
	nn.GELU(vectors.Data, r.slope.Data)
	return vectors
}

func (r *Pairer) eachRow(visit func(row, subject, object int)) {
	for i, x := range r.pairs {
		a, b := r.sides(x)
		visit(2*i, a, b)
		visit(2*i+1, b, a)
	}
}

// Sides returns the subject and the object of a row of Vectors.
func Sides(pairs []Pair, row int) (subject, object int32) {
	x := pairs[row/2]
	if row%2 == 1 {
		return x.Second, x.First
	}
	return x.First, x.Second
}
