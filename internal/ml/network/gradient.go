package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/multilabel"
	"github.com/factmill/factmill/internal/ml/simd"
)

const (
	// negligible is the gradient of a log-odds below which nothing is updated. Most labels of most examples fall under it.
	negligible = 2e-3
	// gateWeight is the least that an unrelated pair weighs against the gate, however doubtful it is.
	gateWeight = 0.1
)

// step is the gradient of one example. Its groups of rows are each support's, and last the ones that they share.
type step struct {
	supports []classify.Support
	rows     []int32
	ends     []int
	hidden   simd.Matrix // A row for each support.
	slopes   simd.Matrix // The gradient of each group's sum.
	outputs  []output
}

// output is the gradient of one label's log-odds, which one support gave.
type output struct {
	label, support int32
	slope          float32
}

type worker struct {
	random       rand.PCG
	logits, best []float32
	from         []int32
	rows         []int32
	scales       []float32
	fetched      uint32 // Keeps the compiler from dropping fetch's reads.
}

// fetch reads the examples that come next a level at a time, so that their cache misses overlap.
func (w *worker) fetch(examples []classify.Example, next []int) {
	touch := func(features []uint32) {
		for i := 0; i < len(features); i += 16 {
			w.fetched += features[i]
		}
	}
	for _, i := range next {
		w.fetched += uint32(len(examples[i].Subject) + len(examples[i].Known))
	}
	for _, i := range next {
		touch(examples[i].Subject)
		touch(examples[i].Object)
		for s := range examples[i].Supports {
			w.fetched += uint32(len(examples[i].Supports[s].Features))
		}
	}
	for _, i := range next {
		for s := range examples[i].Supports {
			touch(examples[i].Supports[s].Features)
		}
	}
}

func (st *step) group(i int) []int32 {
	if i == 0 {
		return st.rows[:st.ends[0]]
	}
	return st.rows[st.ends[i-1]:st.ends[i]]
}

// addRows looks features up and drops some of them.
func (t *trainer) addRows(st *step, w *worker, features []uint32) {
	kept := len(st.rows)
	st.rows = t.vocabulary.AppendRows(st.rows, features)
	st.rows = st.rows[:kept+len(classify.Drop(st.rows[kept:], t.Dropout, &w.random))]
}

func (t *trainer) forward(e *classify.Example, w *worker, st *step) {
	n := len(e.Supports)
	st.supports, st.rows, st.ends = e.Supports, st.rows[:0], st.ends[:0]
	for i := range e.Supports {
		t.addRows(st, w, e.Supports[i].Features)
		st.ends = append(st.ends, len(st.rows))
	}
	t.addRows(st, w, e.Subject)
	t.addRows(st, w, e.Object)
	st.rows = append(st.rows, int32(len(t.rowSquares)-1))
	st.ends = append(st.ends, len(st.rows))
	st.hidden.Resize(n, t.Width)
	clear(st.hidden.Row(0))
	simd.SumRows(st.hidden.Row(0), t.rows, st.group(n))
	for i := n - 1; i >= 0; i-- {
		copy(st.hidden.Row(i), st.hidden.Row(0))
		simd.SumRows(st.hidden.Row(i), t.rows, st.group(i))
		t.projection.project(st.hidden.Row(i), e.Supports[i].Vectors)
		activate(st.hidden.Row(i))
	}
}

// gradient fills st with the gradient of the example's weighted cross-entropy.
func (t *trainer) gradient(e *classify.Example, w *worker, st *step) {
	st.outputs = st.outputs[:0]
	if len(e.Supports) == 0 {
		return
	}
	t.forward(e, w, st)
	t.findOutputs(e, w, st)
	if len(st.outputs) == 0 {
		return
	}
	n := len(e.Supports)
	st.slopes.Resize(n+1, t.Width)
	clear(st.slopes.Data[:(n+1)*t.Width])
	for _, o := range st.outputs {
		simd.Axpy(st.slopes.Row(int(o.support)), o.slope, t.labels.Row(int(o.label)))
	}
	for i := range n {
		slopes := st.slopes.Row(i)
		for j, h := range st.hidden.Row(i) {
			slopes[j] = math.Float32frombits(math.Float32bits(slopes[j]) & uint32(-int32(math.Float32bits(h))>>31)) // Zero where h is.
		}
		slopes[0] = 0
		simd.Axpy(st.slopes.Row(n), 1, slopes)
	}
}

func (t *trainer) findOutputs(e *classify.Example, w *worker, st *step) {
	gate := int32(t.labels.Rows - 1)
	if w.best == nil {
		n := t.columns.Cols
		w.logits, w.best, w.from = make([]float32, n), make([]float32, n), make([]int32, n)
	}
	open, widest, widestAt := false, float32(math.Inf(-1)), 0
	for i := range e.Supports {
		logit := t.gate(st.hidden.Row(i))
		if logit > widest {
			widest, widestAt = logit, i
		}
		if logit > gateFloor-1 || len(e.Labels) > 0 {
			t.keepBest(st.hidden.Row(i), w.logits, w.best, w.from, int32(i), !open)
			open = true
		}
	}
	add := func(label, support int32, slope float32) {
		if slope*slope > negligible*negligible {
			st.outputs = append(st.outputs, output{label, support, slope})
		}
	}
	if len(e.Labels) > 0 {
		add(gate, int32(widestAt), boost.Sigmoid(widest)-1)
	} else {
		weight := max(1-e.Doubt, gateWeight)
		add(gate, int32(widestAt), t.doubted(boost.Sigmoid(widest), weight)*weight)
	}
	if !open {
		return
	}
	simd.Sigmoid(w.best)
	slopes := w.logits[:gate]
	copy(slopes, w.best)
	for label := int32(0); t.Priming > 0 && label < gate; label++ {
		if slopes[label] > negligible && !slices.Contains(e.Labels, label) && !slices.Contains(e.Known, label) {
			slopes[label] = t.doubted(slopes[label], 1-e.Doubt)
		}
	}
	multilabel.Errors(e, slopes)
	for label, slope := range slopes {
		add(int32(label), w.from[label], slope)
	}
}

// doubted returns the error, before it is weighted, of giving probability p to a negative. With priming its loss is
// -log(1 - weight·p), as if a true fact had only that chance of a label. The pull then fades as p nears one.
// A constant weight would only delay learning by heart that the facts which the KB lacks are false.
func (t *trainer) doubted(p, weight float32) float32 {
	if t.Priming == 0 || weight >= 1 {
		return p
	}
	return p * (1 - p) / (1 - weight*p)
}

// keepBest scores one support, and keeps each label's highest log-odds so far with the support that gave it.
func (t *trainer) keepBest(hidden, logits, best []float32, from []int32, support int32, first bool) {
	if first {
		clear(best)
		simd.VecMat(best, hidden, t.columns)
		clear(from)
		if support != 0 {
			for i := range from {
				from[i] = support
			}
		}
		return
	}
	clear(logits)
	simd.VecMat(logits, hidden, t.columns)
	for i, logit := range logits {
		if logit > best[i] {
			best[i], from[i] = logit, support
		}
	}
}

// apply takes an Adagrad step for each example in turn, on one share of the rows.
func (t *trainer) apply(steps []step, rate float32, share, shares int, w *worker) {
	// Sixteen neighbours go to one share, as their sums of squares fill a cache line.
	mine := func(row int32) bool { return int(uint64(uint32(row>>4)*0x9e3779b1)*uint64(shares)>>32) == share }
	size := func(squares *float32, add float32) float32 {
		*squares += add
		return -rate / float32(math.Sqrt(float64(*squares+t.Damping)))
	}
	perUnit := 1 / float32(t.Width)
	for i := range steps {
		st := &steps[i]
		if len(st.outputs) == 0 {
			continue
		}
		for _, o := range st.outputs {
			if hidden := st.hidden.Row(int(o.support)); mine(o.label) {
				square := o.slope * o.slope * simd.Dot(hidden, hidden) * perUnit
				simd.Axpy(t.labels.Row(int(o.label)), o.slope*size(&t.labelSquares[o.label], square), hidden)
			}
		}
		for g := range st.ends {
			slopes := st.slopes.Row(g)
			square := simd.Dot(slopes, slopes) * perUnit
			if square == 0 {
				continue
			}
			w.rows, w.scales = append(w.rows[:0], st.group(g)...), w.scales[:0]
			if shares > 1 {
				kept := 0
				for _, row := range w.rows {
					w.rows[kept] = row
					if mine(row) {
						kept++
					}
				}
				w.rows = w.rows[:kept]
			}
			for _, row := range w.rows {
				w.scales = append(w.scales, size(&t.rowSquares[row], square))
			}
			simd.AddToRows(t.rows, w.rows, w.scales, slopes)
		}
	}
}
