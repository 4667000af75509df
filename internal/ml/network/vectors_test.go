package network

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/factmill/factmill/internal/ml/classify"
)

func TestCommitteeLearnsFromVectorsAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	examples := make([]classify.Example, 600)
	for i := range examples {
		var v classify.Vectors
		for part := range v {
			v[part] = []float32{float32(2*random.IntN(2) - 1), random.Float32()}
		}
		examples[i].Supports = []classify.Support{{Features: []uint32{1}, Vectors: &v}}
		if v[0][0] > 0 && v[2][0] < 0 {
			examples[i].Labels = []int32{0}
		}
	}
	o := small
	o.Members, o.VectorRate = 3, 1
	var files [2][]byte
	for i := range files {
		trained, err := o.Train(t.Context(), examples, classify.Settings{Labels: 1, Threads: 1 + 2*i})
		if err == nil {
			files[i], err = trained.AppendBinary(nil)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("one thread and three give different networks")
	}
	c, err := Load(files[0])
	if err != nil {
		t.Fatal(err)
	}
	scorer := c.NewScorer()
	for _, e := range examples[:100] {
		if got := scorer.Score(&e, 0.5, nil); len(got) != len(e.Labels) {
			t.Fatalf("%v gets %v, want labels %v", *e.Supports[0].Vectors, got, e.Labels)
		}
	}
}
