package merge

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/score"
)

// weighed is how many sentences bear on a fact's likelihood, and how many it keeps as evidence by default.
const weighed = 10

// Group gathers the votes for one fact, in any order, and gives its confidence. Extraction and calibration both use it.
type Group struct {
	Model *score.Model
	// Limit is how many sentences it keeps, and so all that it holds however many there are. It keeps at least ten.
	Limit int

	stating, likely shortlist
}

// Entry is a vote, and its record.
type Entry struct {
	score.Vote
	value    []byte
	strength float32 // What its shortlist goes by.
}

// shortlist holds the best distinct sentences.
type shortlist []Entry

func (l *shortlist) add(e Entry, limit int) {
	*l = append(*l, e)
	if len(*l)/2 > limit {
		l.settle(limit)
	}
}

func (l *shortlist) settle(limit int) {
	if len(*l) < 2 {
		return
	}
	slices.SortFunc(*l, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), bytes.Compare(a.value, b.value))
	})
	seen := make(map[uint64]bool, len(*l))
	*l = slices.DeleteFunc(*l, func(e Entry) bool {
		copied := seen[e.Sentence]
		seen[e.Sentence] = true
		return copied
	})
	*l = (*l)[:min(len(*l), limit)]
}

// Add adds a vote. It keeps value, which may be nil.
func (g *Group) Add(v score.Vote, value []byte) {
	if !v.Guess {
		g.stating.add(Entry{v, value, v.Stated}, max(g.Limit, weighed))
	}
	g.likely.add(Entry{v, value, v.Score}, max(g.Limit, weighed))
}

// Reset empties the group.
func (g *Group) Reset() { g.stating, g.likely = g.stating[:0], g.likely[:0] }

// Summary sums up the votes for how likely the fact is, and returns the best of them. The group must have one.
func (g *Group) Summary() (score.Summary, score.Vote) {
	g.likely.settle(max(g.Limit, weighed))
	return g.likely.summary(), g.likely[0].Vote
}

func (l shortlist) summary() score.Summary {
	var room [weighed]float32
	scores := append(room[:0], l[0].Score)
	for _, e := range l[1:min(len(l), weighed)] {
		if !e.Also && e.Score >= score.SupportFloor {
			scores = append(scores, e.Score)
		}
	}
	return score.Summarise(scores)
}

func (l shortlist) likelihood(m *score.Model) float32 {
	return m.Rankers[l[0].Mode].Probability(l.summary(), l[0].Peripheral) * l[0].Linked
}

// evidence leaves out the sentences that are too weak to show, as they would only mislead.
func (l shortlist) evidence(least float32) []Entry {
	n := 1
	for n < len(l) && l[n].strength >= least {
		n++
	}
	return l[:n]
}

func (l shortlist) likelyEvidence() []Entry {
	return l.evidence(max(score.SupportFloor, min(l[0].Score-score.AlsoWithin, 0)))
}

// Verdict is what the votes for a fact come to.
type Verdict struct {
	Confidence float64
	Inferred   bool
	Evidence   []Entry // The most telling first. Empty when there is no fact.
}

// Verdict gives the probability that the fact is stated. If that is under a half and infer is set, it
// gives the probability that the fact is true instead, where that is higher.
func (g *Group) Verdict(infer bool) Verdict {
	var v Verdict
	g.stating.settle(max(g.Limit, weighed))
	switch {
	case len(g.stating) == 0:
	case !g.Model.ReadsEvidence():
		v = Verdict{rounded(g.stating.likelihood(g.Model)), false, g.stating.likelyEvidence()}
	default:
		v = Verdict{rounded(boost.Sigmoid(g.stating[0].Stated)), false, g.stating.evidence(0)}
	}
	if infer && v.Confidence < 0.5 && len(g.likely) > 0 {
		g.likely.settle(max(g.Limit, weighed))
		if likelihood := rounded(g.likely.likelihood(g.Model)); likelihood > v.Confidence {
			v = Verdict{likelihood, true, g.likely.likelyEvidence()}
		}
	}
	return v
}

func rounded(probability float32) float64 { return math.Round(float64(probability)*1e4) / 1e4 }

// matters reports whether a vote can bear on a fact that a filter keeps. Few can, and the rest need not be sorted.
func matters(m *score.Model, v score.Vote, filter *fact.Filter) bool {
	if m.ReadsEvidence() && !v.Guess && rounded(boost.Sigmoid(v.Stated)) >= min(filter.MinConfidence, 0.5) {
		return true
	}
	if !filter.Inferred && (m.ReadsEvidence() || v.Guess) {
		return false
	}
	return v.Score >= score.SupportFloor || rounded(shortlist{{Vote: v}}.likelihood(m)) >= min(filter.MinConfidence, 0.5)
}
