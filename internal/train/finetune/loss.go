package finetune

import (
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
)

// How much it says that a pair has no label.
const (
	// For a property that was not looked for, in a text that was checked for all the others. It falls with the square of their share.
	uncheckedWeight = 0.2
	// Where one pair of a text was labelled: for its other properties, for described ones, and for its property turned round.
	otherWeight, otherDescribedWeight, turnedWeight = 0.1, 0.4, 0.7
	// The pairs that do not corefer are many, and no fact depends on most of them.
	sameWeight = 0.5
)

// column is what a column of scores stands for.
type column struct {
	property  int32
	turned    bool // It is described from its object's side.
	described bool
}

// Losses are sums of the losses of tags, of coreference and of properties.
type Losses [3]float64

const tagLoss, sameLoss, propertyLoss = 0, 1, 2

// learnTags turns the probabilities of a window's tags into the gradient of their scores.
func (s *shard) learnTags(x *example, w neural.Window) {
	others := [...]int{mention.FirstTag(neural.TermClass), mention.LaterTag(neural.TermClass), mention.FirstTag(neural.DescriptionClass), mention.LaterTag(neural.DescriptionClass)}
	for i := range s.tags.Rows {
		row, tag := s.tags.Row(i), int(x.tags[int(w.Start)+i])
		allowed := append(make([]int, 0, 1+len(others)), tag)
		if !x.Marks.Others && (tag == 0 || slices.Contains(others[:], tag)) {
			allowed = append(append(allowed[:0], 0), others[:]...)
		}
		var right float32
		for _, t := range allowed {
			right += row[t]
		}
		for _, t := range allowed {
			row[t] -= row[t] / right
		}
		s.losses[tagLoss] -= math.Log(float64(right))
	}
}

// learnPairs sets s.errors to the gradient of s.scores. It first gives each cell the weight that it has as a false one.
func (s *shard) learnPairs(x *example, style Style) {
	s.weighAbsences(x)
	for _, labelled := range [...]bool{false, true} { // One label's word on a cell outweighs another's silence.
		for i := range x.bags {
			s.weighBag(x, &x.bags[i], labelled)
		}
	}
	for i, pair := range s.pairs {
		same, known := x.same(pair)
		if known {
			s.errors.Row(2 * i)[neural.Same] = sameWeight
		}
		if same {
			s.errors.Row(2 * i)[neural.Same] = -sameWeight
		}
	}
	s.chances.Resize(s.scores.Rows, s.scores.Cols)
	copy(s.chances.Data, s.scores.Data)
	simd.Sigmoid(s.chances.Data)
	simd.Shift(s.chances.Data, 1e-9) // Keeps the products clear of subnormal numbers.
	for i := range s.errors.Rows {
		weights, chances := s.errors.Row(i), s.chances.Row(i)
		if weights[neural.Same] < 0 {
			chances[neural.Same] = 1 - chances[neural.Same]
		}
		s.losses[sameLoss] += math.Abs(float64(weights[neural.Same] * chances[neural.Same]))
		simd.Mul(weights, chances)
		s.losses[propertyLoss] += float64(simd.Sum(weights[1:]))
	}
	for i := range x.bags {
		if b := &x.bags[i]; !b.False && b.Property != Same {
			s.learnBag(x, b, style)
		}
	}
}

func (s *shard) weighAbsences(x *example) {
	s.errors.Resize(s.scores.Rows, s.scores.Cols)
	clear(s.errors.Data)
	share := min(1, float32(len(x.Checked))/float32(s.Properties))
	for c := neural.Column(0); int(c) < len(s.columns); c++ {
		weight := uncheckedWeight * share * share
		if slices.Contains(x.Checked, s.columns[c].property) {
			weight = 1 - x.Doubt
		}
		s.errors.Data[c] = weight
	}
	for i := s.errors.Rows - 1; i >= 0; i-- {
		copy(s.errors.Row(i), s.errors.Row(0))
		subject, _ := neural.Sides(s.pairs, i)
		if x.page.Referents[x.page.Mentions[subject].Referent].Type.IsValue() {
			clear(s.errors.Row(i))
		}
	}
}

// rowsOf returns the rows of a bag's pairs. They are valid until the next call.
func (s *shard) rowsOf(b *bag) []int32 {
	s.rows = s.rows[:0]
	for _, subject := range b.subjects {
		for _, object := range b.objects {
			i, ok := s.index[neural.Pair{First: min(subject, object), Second: max(subject, object)}]
			if ok && subject < object {
				s.rows = append(s.rows, int32(2*i))
			} else if ok {
				s.rows = append(s.rows, int32(2*i+1))
			}
		}
	}
	return s.rows
}

// weighBag weighs the cells that a bag labels, or else those that it is silent on.
func (s *shard) weighBag(x *example, b *bag, labelled bool) {
	for _, row := range s.rowsOf(b) {
		if b.Property == Same {
			s.errors.Row(int(row &^ 1))[neural.Same] = 2*boost.Flag(b.False) - 1
			continue
		}
		for c := neural.Column(0); int(c) < len(s.columns); c++ {
			own, column := s.columns[c].property == b.Property, &s.columns[c]
			along, against := &s.errors.Row(int(row))[c], &s.errors.Row(int(row ^ 1))[c]
			if column.turned {
				along, against = against, along
			}
			switch {
			case labelled && own:
				*along = boost.Flag(b.False)
			case labelled, b.False, len(x.Checked) > 1:
			case own:
				*against = max(*against, turnedWeight)
			case column.described:
				*along, *against = max(*along, otherDescribedWeight), max(*against, otherDescribedWeight)
			default:
				*along, *against = max(*along, otherWeight), max(*against, otherWeight/4)
			}
		}
	}
}

// learnBag raises the odds that any of a fact's pairs has its property, which are the sum of theirs.
func (s *shard) learnBag(x *example, b *bag, style Style) {
	rows := s.rowsOf(b)
	if b.together && style == Stated {
		rows = slices.DeleteFunc(rows, func(row int32) bool { return !x.together(neural.Sides(s.pairs, int(row))) })
	}
	for c := neural.Column(0); int(c) < len(s.columns) && len(rows) > 0; c++ {
		if s.columns[c].property != b.Property {
			continue
		}
		turn := func() {
			for i := 0; s.columns[c].turned && i < len(rows); i++ {
				rows[i] ^= 1
			}
		}
		turn()
		s.losses[propertyLoss] += raise(s.errors, s.scores, rows, int(c))
		turn()
	}
}
