package crf

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
)

const (
	rate, damping = 0.3, 0.1 // Adagrad's, for the features' rows.
	denseRate     = 0.0015
	dropout       = 0.2 // The share of an item's features left out at each visit.
)

// Options say what to learn, and for how long.
type Options struct {
	Tags, Epochs int
	Seed         uint64
}

// Train learns from at least one sequence. It runs on one thread, so its result depends on nothing else.
func (o Options) Train(ctx context.Context, sequences []Sequence) (*Tagger, error) {
	t := newTrainer(newTagger(o.Tags, sequences[0].Vectors.Cols, repeatedFeatures(sequences)), o.Seed)
	done, total := 0, o.Epochs*len(sequences)
	for range o.Epochs {
		for _, i := range t.random.Perm(len(sequences)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.gradient(&sequences[i], dropout)
			done++
			t.apply(done, min(1, 2*(1-float32(done)/float32(total))))
		}
	}
	simd.Scale(t.rows, 1-dropout)
	return t.Tagger, nil
}

// repeatedFeatures numbers the features that are met more than once.
func repeatedFeatures(sequences []Sequence) *classify.Vocabulary {
	met, repeated := classify.NewVocabulary(nil), classify.NewVocabulary(nil)
	for i := range sequences {
		for _, features := range sequences[i].Features {
			for _, f := range features {
				known := int32(len(met.Features()))
				if met.Add(f) < known {
					repeated.Add(f)
				}
			}
		}
	}
	return repeated
}

// moments is a table's gradient, with what Adam remembers of it.
type moments struct{ slope, mean, square simd.Matrix }

func newMoments(m simd.Matrix) moments {
	return moments{simd.NewMatrix(m.Rows, m.Cols), simd.NewMatrix(m.Rows, m.Cols), simd.NewMatrix(m.Rows, m.Cols)}
}

type trainer struct {
	*Tagger
	lattice          Lattice
	random           *rand.Rand
	kept             [][]int32 // The rows of each item's features.
	squares          []float32 // The sum of each row's squared gradients.
	scales           []float32
	ofDense, ofMoves moments
}

func newTrainer(m *Tagger, seed uint64) *trainer {
	return &trainer{Tagger: m, random: rand.New(rand.NewPCG(seed, 0)), squares: make([]float32, len(m.vocabulary.Features())),
		ofDense: newMoments(m.dense), ofMoves: newMoments(m.moves)}
}

// gradient finds that of the sequence's negative log-likelihood. Each item's is left in the lattice's backward rows.
func (t *trainer) gradient(s *Sequence, dropped float32) {
	l, n := &t.lattice, len(s.Tags)
	t.start(l, s.Vectors)
	t.kept = append(t.kept, make([][]int32, max(0, n-len(t.kept)))...)
	for i, features := range s.Features {
		rows := t.vocabulary.AppendRows(t.kept[i][:0], features)
		t.kept[i] = classify.Drop(rows, dropped, t.random)
		simd.SumRows(l.local.Row(i), t.rows, t.kept[i])
	}
	t.sweep(l)
	if n > 1 {
		simd.MatMulTA(t.ofMoves.slope, l.forward.Slice(0, n-1), l.ahead.Slice(1, n-1))
		simd.Mul(t.ofMoves.slope.Data, l.moves.Data)
	}
	for i, tag := range s.Tags {
		l.backward.Row(i)[tag]--
		if i > 0 {
			t.ofMoves.slope.Row(s.Tags[i-1])[tag]--
		}
	}
	simd.MatMulTA(t.ofDense.slope, s.Vectors, l.backward)
}

// negligible is the squared gradient of an item below which its rows are left alone.
const negligible = 1e-5

// apply takes step number n, at a share of the full rates.
func (t *trainer) apply(n int, share float32) {
	for i := range t.lattice.backward.Rows {
		slopes := t.lattice.backward.Row(i)
		square := simd.Dot(slopes, slopes)
		if square < negligible {
			continue
		}
		t.scales = t.scales[:0]
		for _, row := range t.kept[i] {
			t.squares[row] += square
			t.scales = append(t.scales, -share*rate/float32(math.Sqrt(float64(t.squares[row]+damping))))
		}
		simd.AddToRows(t.rows, t.kept[i], t.scales, slopes)
	}
	step := simd.AdamStep{Rate: share * denseRate, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-4}.Corrected(n)
	simd.Adam(t.dense.Data, t.ofDense.slope.Data, t.ofDense.mean.Data, t.ofDense.square.Data, step)
	step.Rate *= 4 // There are few moves, and some must be all but ruled out.
	simd.Adam(t.moves.Data, t.ofMoves.slope.Data, t.ofMoves.mean.Data, t.ofMoves.square.Data, step)
}
