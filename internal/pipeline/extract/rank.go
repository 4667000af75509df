package extract

import (
	"math"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/kb"
)

// rankFeatures is the length of what AppendFeatures appends.
const rankFeatures = 33

// AppendFeatures appends what the ranker knows of finding i. The first two are the
// classifier's log-odds and, once training has set it, the property's offset.
func (f *Finder) AppendFeatures(row []float32, i int) []float32 {
	p, x := f.page, &f.findings[i]
	property, support := &f.Properties[x.Label], &x.Pair.Supports[x.Support]
	object, topic := &p.Mentions[support.Object], float32(0)
	if x.Pair.Subject == p.Topic {
		topic = 1
	}
	row = append(row, x.Logit+property.Offsets[x.View], property.Offsets[x.View], x.Logit, x.Stated, boost.LogCount(property.Examples))
	for c := range contests {
		row = append(row, f.rivals.margin(i, c, x.Logit))
	}
	row = append(row, float32(f.rivals.standings[f.rivals.of[i][sameSlot]].likely), topic, float32(support.Order), float32(support.Steps),
		float32(p.Words[object.Head].Sentence), float32(len(x.Pair.Supports)), float32(object.Form), float32(object.End-object.Start),
		float32(p.Referents[x.Pair.Subject].Type), float32(p.Referents[x.Pair.Object].Type), float32(p.Mentions[support.Subject].Form), float32(object.Start))
	if x.View == TextView {
		return append(row, make([]float32, 11)...)
	}
	c, bound, subjectProbability := x.Object, &f.properties[x.Label], float32(1)
	if x.Subject != nil {
		subjectProbability = x.Subject.Probability
	}
	single, uses := float32(0), f.uses(c.Entity, bound, x.Subject)
	if bound.SingleValued {
		single = 1
	}
	// A neighbour's high probability says only that some statement joins the two, which a new fact cannot count on.
	return append(row, min(c.Probability, 0.95), min(subjectProbability, 0.95), c.Prior(), boost.LogCount(c.Seen), boost.LogCount(c.In), boost.LogCount(uses), boost.LogCount(uses)-boost.LogCount(c.In),
		float32(c.Coherence), float32(c.Source), single, f.implied(x))
}

// rank returns the rankers' log-odds for each of the latest findings.
func (f *Finder) rank(findings []Finding) []float32 {
	f.scores = slices.Grow(f.scores[:0], len(findings))[:len(findings)]
	var row [rankFeatures]float32
	for view := range View(len(f.Rankers)) {
		f.viewed = f.viewed[:0]
		for i := range findings {
			if findings[i].View == view {
				f.viewed = append(f.viewed, i)
			}
		}
		f.batch.Reset(len(f.viewed), rankFeatures)
		for _, i := range f.viewed {
			f.batch.Add(f.AppendFeatures(row[:0], i))
		}
		for n, score := range f.batch.Scores(f.Rankers[view].Trees) {
			f.scores[f.viewed[n]] = score
		}
	}
	return f.scores
}

// uses counts the visible statements of other subjects that have e as their value for a property.
func (f *Finder) uses(e kb.Entity, p *boundProperty, subject *link.Candidate) int {
	if !p.inKB {
		return 0
	}
	slot := fold.Slot(f.View.KB.In(e), p.id)
	n := len(slot)
	if n <= 16 {
		for _, st := range slot {
			if subject != nil && st.Entity == subject.Entity || f.View.Hides(st.Entity, p.id, e) {
				n--
			}
		}
	}
	return n
}

// implied returns the log-odds of the subject's likeliest other finding whose object has this very
// property and value: a town in a county is in the county's country.
func (f *Finder) implied(x *Finding) float32 {
	best, bound := float32(noRival), &f.properties[x.Label]
	if !bound.inKB || x.Pair.Subject != f.page.Topic || x.Object.Coherence == 0 {
		return best
	}
	for i := range f.findings[:min(len(f.findings), 500)] {
		other := &f.findings[i]
		if other.Logit > max(best, 0) && other.Pair.Subject == x.Pair.Subject && other.Object != nil &&
			f.View.KB.Has(other.Object.Entity, bound.id, x.Object.Entity) && !f.View.Hides(other.Object.Entity, bound.id, x.Object.Entity) {
			best = other.Logit
		}
	}
	return best
}

// Summarise sums up the log-odds of a fact's distinct sentences, given from the best down.
func Summarise(scores []float32) Evidence {
	second := float32(0)
	if len(scores) > 1 {
		second = max(0, scores[1]-ScoreFloor)
	}
	return Evidence{1, scores[0], max(scores[0], 0), second, float32(math.Log(float64(len(scores))))}
}

// Stray reports whether a finding's subject is not the topic, or its object is not linked.
func (f *Finder) Stray(x *Finding) bool {
	return x.Pair.Subject != f.page.Topic || x.View == TextView && !f.TextOnly && !f.Properties[x.Label].Dated
}

// Probability returns the calibrated probability of a fact, whose odds the KB may scale.
func (r *Ranker) Probability(e Evidence, stray bool, odds float32) float32 {
	sum, weights := e[1]+float32(math.Log(float64(odds))), &r.Calibration
	if stray {
		weights = &r.StrayCalibration
	}
	for i, weight := range weights {
		sum += weight * e[i]
	}
	return boost.Sigmoid(sum) * (1 - r.Doubt)
}
