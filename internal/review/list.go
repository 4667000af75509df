package review

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/factmill/factmill/fact"
)

// Filter chooses facts of a queue. The zero Filter keeps all of them.
type Filter struct {
	fact.Filter
	Below  float64 // If positive, the confidence must be less than this.
	States []State // Empty keeps every state.
	Text   string  // Each word of it must begin a word of the fact's ids, labels, documents or sentences.

	MinUnreviewed float64 // The least confidence of a fact that is pending or skipped.
}

// Order is an order of the queue.
type Order string

// The orders of the queue.
const (
	Random    Order = "random"    // The same in every run. Decisions made in this order measure precision.
	Uncertain Order = "uncertain" // Nearest to even odds first.
	Confident Order = "confident"
)

// Item is a fact in a queue.
type Item struct {
	ID    ID
	State State
	Fact  fact.Fact
}

// Listing is one page of the facts that pass a filter.
type Listing struct {
	Items []Item
	Total int    // The facts that pass, on all pages.
	Held  int    // Those of them that other reviewers hold.
	Next  string // Where the next page starts, or "" after the last.
}

// ErrCursor is returned for a position that no page gave.
var ErrCursor = errors.New(`"after" must be the "next" of an earlier page`)

// matcher is a Filter in the form that a scan needs.
type matcher struct {
	least      [len(states)]float64 // Infinite for a state that is left out.
	below      float64
	properties []bool
	statuses   [len(statuses)]bool
	text       bitset // nil keeps everything
	held       bitset // Left out. It may be nil.
}

func (q *Queue) matcher(f Filter) *matcher {
	m := &matcher{below: cmp.Or(f.Below, math.Inf(1)), text: q.words.search(f.Text, len(q.entries))}
	for _, p := range q.properties {
		m.properties = append(m.properties, f.KeepsProperty(p.ID, p.Label))
	}
	for i, s := range statuses {
		m.statuses[i] = f.KeepsStatus(s)
	}
	for i, s := range states {
		switch {
		case len(f.States) > 0 && !slices.Contains(f.States, s):
			m.least[i] = math.Inf(1)
		case s == Pending || s == Skipped:
			m.least[i] = max(f.MinConfidence, f.MinUnreviewed)
		default:
			m.least[i] = f.MinConfidence
		}
	}
	return m
}

func (m *matcher) keeps(i int, e *entry) bool {
	return (m.text == nil || m.text.has(i)) && m.properties[e.property] && m.statuses[e.status] &&
		e.confidence >= m.least[e.state] && e.confidence < m.below && (m.held == nil || !m.held.has(i))
}

func (q *Queue) matching(filter Filter) (indexes []int32) {
	m := q.matcher(filter)
	for i := range q.entries {
		if m.keeps(i, &q.entries[i]) {
			indexes = append(indexes, int32(i))
		}
	}
	return indexes
}

// Facts streams the facts that pass a filter, in the order of their file.
func (q *Queue) Facts(filter Filter) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		q.mu.RLock()
		var places []place
		for _, i := range q.matching(filter) {
			places = append(append(places, q.places[i]), q.twins[i]...)
		}
		q.mu.RUnlock()
		for _, p := range places {
			f, _, err := q.read(p)
			if !yield(f, err) || err != nil {
				return
			}
		}
	}
}

// position is a fact's place in an order. It does not move when other facts are decided or added.
type position struct {
	rank  uint64
	index int32
}

func (p position) compare(other position) int {
	if p.rank != other.rank {
		return cmp.Compare(p.rank, other.rank)
	}
	return cmp.Compare(p.index, other.index)
}

func (p position) before(other position) bool {
	return p.rank < other.rank || p.rank == other.rank && p.index < other.index
}

// rank orders by a number between 0 and 1, and equal ones at random.
func (o Order) rank(e *entry) uint64 {
	switch o {
	case Uncertain:
		return uint64(int64(math.Abs(e.confidence-0.5)*math.MaxUint32))<<32 | e.lot>>32
	case Confident:
		return uint64(int64((1-e.confidence)*math.MaxUint32))<<32 | e.lot>>32
	default:
		return e.lot
	}
}

// List returns up to limit facts that follow the position after, which is "" for the first page.
func (q *Queue) List(filter Filter, order Order, after string, limit int) (Listing, error) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	return q.list(q.matcher(filter), order, after, limit)
}

func (q *Queue) list(m *matcher, order Order, after string, limit int) (Listing, error) {
	from := position{0, -1}
	if after != "" {
		if _, err := fmt.Sscanf(after, "%x-%x", &from.rank, &from.index); err != nil {
			return Listing{}, ErrCursor
		}
	}
	// A page's worth of every 64th fact bounds the real page, so that the full scan keeps few candidates.
	bound := position{math.MaxUint64, math.MaxInt32}
	if sample, _ := q.between(m, order, from, bound, 64); len(sample) > limit+1 {
		bound = sample[limit+1]
	}
	found, total := q.between(m, order, from, bound, 1)
	page := Listing{Total: total}
	if len(found) > limit {
		found = found[:limit]
		page.Next = fmt.Sprintf("%x-%x", found[limit-1].rank, found[limit-1].index)
	}
	for _, p := range found {
		item, err := q.item(p.index)
		if err != nil {
			return Listing{}, err
		}
		page.Items = append(page.Items, item)
	}
	return page, nil
}

// between looks at every step-th fact. It counts the matches, and sorts those that lie strictly between two positions.
func (q *Queue) between(m *matcher, order Order, from, to position, step int) (found []position, total int) {
	for i := 0; i < len(q.entries); i += step {
		if e := &q.entries[i]; m.keeps(i, e) {
			total++
			if p := (position{order.rank(e), int32(i)}); p.before(to) && from.before(p) {
				found = append(found, p)
			}
		}
	}
	slices.SortFunc(found, position.compare)
	return found, total
}
