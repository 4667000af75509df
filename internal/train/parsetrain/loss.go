package parsetrain

import (
	"github.com/factmill/factmill/internal/ml/nn"
	"github.com/factmill/factmill/internal/ml/parsenet"
	"github.com/factmill/factmill/internal/ml/simd"
)

// loss returns the cross-entropy of every known label, and sets s.dOut to weight times its gradient.
func (s *shard) loss(weight float32) (loss float64) {
	s.dOut.Resize(s.out.Rows, s.out.Cols)
	clear(s.dOut.Data)
	at := 0
	for _, example := range s.examples {
		for i, x := range example {
			out, d := s.out.Row(at), s.dOut.Row(at)
			loss += classLoss(d[parsenet.TagColumn:][:parsenet.Tags], out[parsenet.TagColumn:], x.tag, weight)
			loss += namesWeight * classLoss(d[parsenet.NameColumn:][:parsenet.NameClasses], out[parsenet.NameColumn:], x.name, namesWeight*weight)
			var pair [2]float32
			loss += classLoss(pair[:], []float32{0, out[parsenet.BreakColumn]}, x.begins, weight)
			d[parsenet.BreakColumn] = pair[1]
			if n := int(x.length); n > 0 {
				scores, dScores := s.out.Slice(at, n), s.dOut.Slice(at, n)
				loss += s.headLoss(dScores, scores, example[i:][:n], weight)
				loss += s.relationLoss(dScores, scores, example[i:][:n], weight)
			}
			at++
		}
	}
	return loss
}

// classLoss sets d to weight times the gradient of the scores, or to zero if the class is unknown.
func classLoss[T int8 | int16](d, scores []float32, class T, weight float32) float64 {
	if class == unknown {
		clear(d)
		return 0
	}
	copy(d, scores)
	loss := nn.CrossEntropy(d, int(class))
	simd.Scale(d, weight)
	return loss
}

func (s *shard) headLoss(dScores, scores simd.Matrix, sentence []item, weight float32) (loss float64) {
	s.arcs.Score(s.shape, scores)
	arcs := s.arcs.Scores
	for i, x := range sentence {
		row, dOffsets := arcs.Row(i), dScores.Row(i)[parsenet.OffsetColumn:]
		loss += classLoss(row, row, x.head, weight)
		for j, d := range row {
			dOffsets[parsenet.Offset(i, j)] += d
		}
		row[i] = 0 // The score for being the root has no product in it.
	}
	v, d := s.shape.Vectors(scores), s.shape.Vectors(dScores)
	simd.MatMul(d.Query, arcs, v.Key)
	simd.MatMulTA(d.Key, arcs, v.Query)
	return loss
}

func (s *shard) relationLoss(dScores, scores simd.Matrix, sentence []item, weight float32) (loss float64) {
	s.heads = s.heads[:0]
	for _, x := range sentence {
		s.heads = append(s.heads, int32(x.head))
	}
	s.shape.RelationInput(&s.hidden, scores, s.byOffset.Matrix, s.heads)
	s.relations.Forward(&s.dRelations, s.hidden)
	for i, x := range sentence {
		row := s.dRelations.Row(i)
		loss += classLoss(row[:parsenet.Relations], row, x.relation, weight)
		clear(row[parsenet.Relations:])
	}
	s.relations.Backward(s.gradients, &s.dHidden, s.hidden, s.dRelations)
	for i, h := range s.hidden.Data {
		if h == 0 {
			s.dHidden.Data[i] = 0
		}
	}
	d := s.shape.Vectors(dScores)
	for i, x := range sentence {
		row := s.dHidden.Row(i)
		simd.Axpy(d.Dependent.Row(i), 1, row)
		simd.Axpy(d.Head.Row(int(x.head)), 1, row)
		simd.Axpy(s.gradients.Of(s.byOffset).Row(parsenet.Offset(i, int(x.head))), 1, row)
	}
	return loss
}
