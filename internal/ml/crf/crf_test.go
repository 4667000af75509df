package crf

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
)

// relay tags an item 1 if it has feature 1, and 2 if its vector says so. The last item takes the tag before it, which only the moves can tell.
func relay(random *rand.Rand, n int) Sequence {
	s := Sequence{Vectors: simd.NewMatrix(n, 4), Tags: make([]int, n)}
	for i := range n {
		feature := random.Uint32N(3)
		if i > 0 && i == n-1 {
			feature = 3
		}
		switch feature {
		case 1:
			s.Tags[i] = 1
		case 2:
			s.Tags[i], s.Vectors.Row(i)[0], feature = 2, 5, 0
		case 3:
			s.Tags[i] = s.Tags[i-1]
		}
		s.Features = append(s.Features, []uint32{feature, feature + 10, feature + 20})
	}
	return s
}

func TestOverfitSaveReload(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sequences := make([]Sequence, 400)
	for i := range sequences {
		sequences[i] = relay(random, 1+i%9)
	}
	trained, err := Options{Tags: 3, Epochs: 60}.Train(t.Context(), sequences)
	if err != nil {
		t.Fatal(err)
	}
	data, err := trained.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Load(data[:len(data)-4]); err == nil {
		t.Error("a short model loads")
	}
	m, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	var l Lattice
	for _, s := range sequences[:50] {
		p := m.Probabilities(&l, &s)
		for i, want := range s.Tags {
			if simd.ArgMax(p.Row(i)) != want {
				t.Fatalf("item %d of %v gets %v, want tag %d", i, s.Features, p.Row(i), want)
			}
		}
	}
}

// loss is the negative log-likelihood, by a sum over every way to tag the sequence.
func loss(m *Tagger, s *Sequence) float64 {
	total, right, tags := 0.0, 0.0, make([]int, len(s.Tags))
	for way := range int(math.Pow(float64(m.tags), float64(len(tags)))) {
		score := float32(0)
		for i := range tags {
			tags[i], way = way%m.tags, way/m.tags
			for _, row := range m.vocabulary.AppendRows(nil, s.Features[i]) {
				score += m.rows[int(row)*m.moves.Cols+tags[i]]
			}
			for d, value := range s.Vectors.Row(i) {
				score += value * m.dense.Row(d)[tags[i]]
			}
			if i > 0 {
				score += m.moves.Row(tags[i-1])[tags[i]]
			}
		}
		total += math.Exp(float64(score))
		if slices.Equal(tags, s.Tags) {
			right = float64(score)
		}
	}
	return math.Log(total) - right
}

func TestGradientMatchesTheLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	s := Sequence{Features: [][]uint32{{0}, {1}, {2}, {3}}, Vectors: simd.NewMatrix(4, 2), Tags: []int{2, 0, 0, 1}}
	tr := newTrainer(newTagger(3, 2, classify.NewVocabulary([]uint32{0, 1, 2, 3})), 0)
	for _, table := range [][]float32{tr.rows, tr.dense.Data, tr.moves.Data, s.Vectors.Data} {
		for i := range table {
			table[i] = float32(random.NormFloat64())
		}
	}
	tr.gradient(&s, 0)
	for name, table := range map[string][2][]float32{
		"rows": {tr.rows, tr.lattice.backward.Data}, "dense": {tr.dense.Data, tr.ofDense.slope.Data}, "moves": {tr.moves.Data, tr.ofMoves.slope.Data},
	} {
		for i, got := range table[1][:len(table[0])] {
			const h = 1e-2
			table[0][i] += h
			above := loss(tr.Tagger, &s)
			table[0][i] -= 2 * h
			want := (above - loss(tr.Tagger, &s)) / (2 * h)
			table[0][i] += h
			if math.Abs(float64(got)-want) > 2e-3 {
				t.Errorf("%s[%d]: gradient %.4f, but the loss changes by %.4f", name, i, got, want)
			}
		}
	}
}
