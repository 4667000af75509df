package network

import (
	"math"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/ml/simd"
)

// projection adds an encoder's vectors to the hidden layer. It has a row for each of a support's values, or none.
type projection struct{ simd.Matrix }

// dimensions returns how many values the supports have in their vectors.
func dimensions(examples []classify.Example) int {
	for i := range examples {
		for _, s := range examples[i].Supports {
			if s.Vectors != nil {
				return len(s.Vectors) * len(s.Vectors[0])
			}
		}
	}
	return 0
}

// project adds a support's share to the sum of its rows.
func (p *projection) project(sum []float32, vectors *classify.Vectors) {
	if vectors == nil || p.Rows != len(vectors)*len(vectors[0]) {
		return
	}
	for i, v := range vectors {
		simd.VecMat(sum, v, p.Slice(i*len(v), len(v)))
	}
}

// vectorTraining has a part for each of a support's vectors.
type vectorTraining struct {
	vectorSquares [len(classify.Vectors{})]float32
	scaled        [len(classify.Vectors{})][]float32
	everyRow      []int32
}

func (t *trainer) addProjection(rows int) {
	t.projection.Matrix = simd.NewMatrix(rows, t.Width)
	for row := range int32(rows) {
		t.everyRow = append(t.everyRow, row)
	}
}

// applyVectors takes an Adagrad step for each example in turn, on the rows of one of the vectors.
func (t *trainer) applyVectors(steps []step, rate float32, part int) {
	n := t.projection.Rows / len(classify.Vectors{})
	rows := t.projection.Slice(part*n, n)
	for i := range steps {
		st := &steps[i]
		for support := 0; len(st.outputs) > 0 && support < len(st.supports); support++ {
			slopes, vectors := st.slopes.Row(support), st.supports[support].Vectors
			square := simd.Dot(slopes, slopes) / float32(t.Width)
			if square == 0 || vectors == nil {
				continue
			}
			t.vectorSquares[part] += square
			t.scaled[part] = append(t.scaled[part][:0], slopes...)
			simd.Scale(t.scaled[part], -rate*t.VectorRate/float32(math.Sqrt(float64(t.vectorSquares[part]+t.Damping))))
			simd.AddToRows(rows.Data, t.everyRow[:n], vectors[part], t.scaled[part])
		}
	}
}
