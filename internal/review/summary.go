package review

import (
	"cmp"
	"math"
	"slices"
)

// Summary describes the facts that pass a filter.
type Summary struct {
	Tally
	Properties []PropertyTally `json:"properties"` // Most facts first.
}

// PropertyTally is the Tally of one property.
type PropertyTally struct {
	Property
	Tally
}

// Tally counts facts by state, and gives the precision that they should have and do have.
type Tally struct {
	Facts        int `json:"facts"`
	Pending      int `json:"pending"`
	Accepted     int `json:"accepted"`
	Rejected     int `json:"rejected"`
	Skipped      int `json:"skipped"`
	BulkAccepted int `json:"bulk_accepted"`

	PendingConflicts  int     `json:"pending_conflicts" doc:"Pending facts that contradict the KB."`
	PendingConfidence float64 `json:"pending_confidence" doc:"The mean confidence of the pending facts: the precision that the model expects of them."`
	Sample            *Sample `json:"sample,omitempty" doc:"Absent until a fact is accepted or rejected in random order."`
	Unsampled         int     `json:"unsampled" doc:"Accepted or rejected facts that do not count yet, as an unseen fact comes before them in random order."`
	FirstUnseen       State   `json:"first_unseen,omitempty" enum:"pending,bulk-accepted" doc:"The state of the fact at which the sample ends."`
}

// Sample is the precision measured on a random sample.
type Sample struct {
	Size      int     `json:"size"`
	Right     int     `json:"right"`
	Precision float64 `json:"precision"`
	Low       float64 `json:"low" doc:"The lower end of the 95% Wilson interval."`
	High      float64 `json:"high"`
}

// counter builds a Tally.
//
// Its sample is the run of facts at the head of the random order that people have looked at, up to
// the first that nobody has. Any such run is a random sample, however the decisions came about,
// while the set of all decisions is not: reviewers search, filter and take the hard cases first.
type counter struct {
	byState      [len(states)]int
	conflicts    int
	confidence   float64
	firstUnseen  entry
	right, wrong int
}

// Summary tallies the facts that pass a filter, whatever their state.
func (q *Queue) Summary(filter Filter) Summary {
	filter.States = nil
	q.mu.RLock()
	defer q.mu.RUnlock()
	all := counter{firstUnseen: entry{lot: math.MaxUint64}}
	counters := slices.Repeat([]counter{all}, len(q.properties))
	var judged []*entry
	m := q.matcher(filter)
	for i := range q.entries {
		e := &q.entries[i]
		if !m.keeps(i, e) {
			continue
		}
		counters[e.property].count(e)
		if e.state == acceptedCode || e.state == rejectedCode {
			judged = append(judged, e)
		}
	}
	for _, c := range counters {
		all.merge(c)
	}
	for _, e := range judged {
		all.sample(e)
		counters[e.property].sample(e)
	}
	summary := Summary{Tally: all.tally(), Properties: []PropertyTally{}}
	for i, c := range counters {
		if tally := c.tally(); tally.Facts > 0 {
			summary.Properties = append(summary.Properties, PropertyTally{q.properties[i], tally})
		}
	}
	slices.SortFunc(summary.Properties, func(a, b PropertyTally) int { return cmp.Or(b.Facts-a.Facts, cmp.Compare(a.ID, b.ID)) })
	return summary
}

func (c *counter) count(e *entry) {
	c.byState[e.state]++
	if e.state == pendingCode {
		c.confidence += e.confidence
		if e.status == conflictCode {
			c.conflicts++
		}
	}
	if e.lot < c.firstUnseen.lot && (e.state == pendingCode || e.state == bulkCode) {
		c.firstUnseen = *e
	}
}

func (c *counter) merge(other counter) {
	for state, n := range other.byState {
		c.byState[state] += n
	}
	c.conflicts += other.conflicts
	c.confidence += other.confidence
	if other.firstUnseen.lot < c.firstUnseen.lot {
		c.firstUnseen = other.firstUnseen
	}
}

func (c *counter) sample(e *entry) {
	switch {
	case e.lot > c.firstUnseen.lot:
	case e.state == acceptedCode:
		c.right++
	default:
		c.wrong++
	}
}

func (c *counter) tally() Tally {
	n := c.byState
	t := Tally{
		Pending: n[pendingCode], Accepted: n[acceptedCode], Rejected: n[rejectedCode], Skipped: n[skippedCode], BulkAccepted: n[bulkCode],
		PendingConflicts: c.conflicts, PendingConfidence: c.confidence / float64(max(n[pendingCode], 1)),
	}
	t.Facts = t.Pending + t.Accepted + t.Rejected + t.Skipped + t.BulkAccepted
	t.Unsampled = t.Accepted + t.Rejected - c.right - c.wrong
	if t.Pending+t.BulkAccepted > 0 {
		t.FirstUnseen = states[c.firstUnseen.state]
	}
	if size := c.right + c.wrong; size > 0 {
		t.Sample = wilson(c.right, size, t.Facts)
	}
	return t
}

// wilson gives Wilson's score interval, cut to what is possible if the rest of the population is all wrong or all right.
func wilson(right, size, population int) *Sample {
	const z = 1.959964
	p, k := float64(right)/float64(size), z*z/float64(size)
	centre, spread := (p+k/2)/(1+k), math.Sqrt(k*p*(1-p)+k*k/4)/(1+k)
	least, most := float64(right)/float64(population), float64(right+population-size)/float64(population)
	return &Sample{size, right, p, max(centre-spread, least), min(centre+spread, most)}
}
