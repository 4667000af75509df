package review

import (
	"maps"
	"slices"
	"time"
)

// holdTime is how long facts stay with a reviewer who has gone quiet.
const holdTime = 15 * time.Minute

// hand is the facts that were dealt to one reviewer.
type hand struct {
	indexes []int32
	until   time.Time
}

// Deal is List without the pending facts that other reviewers hold. It keeps from them those that it returns.
// A first page gives up what the reviewer held before.
func (q *Queue) Deal(reviewer string, filter Filter, order Order, after string, limit int) (Listing, error) {
	q.dealing.Lock()
	defer q.dealing.Unlock()
	q.mu.RLock()
	defer q.mu.RUnlock()
	maps.DeleteFunc(q.hands, func(name string, h hand) bool { return time.Until(h.until) <= 0 || name == reviewer && after == "" })
	m, held := q.matcher(filter), 0
	m.held = make(bitset, len(q.entries)/64+1)
	for name, h := range q.hands {
		for _, i := range h.indexes {
			if e := &q.entries[i]; name != reviewer && e.state == pendingCode && m.keeps(int(i), e) {
				m.held.set(int(i))
				held++
			}
		}
	}
	listing, err := q.list(m, order, after, limit)
	listing.Total, listing.Held = listing.Total+held, held
	own := q.hands[reviewer].indexes
	for _, item := range listing.Items {
		own = append(own, q.byID[item.ID])
	}
	slices.Sort(own)
	own = slices.DeleteFunc(slices.Compact(own), func(i int32) bool { return q.entries[i].state != pendingCode })
	q.hands[reviewer] = hand{own, time.Now().Add(holdTime)}
	return listing, err
}

// Hold starts a reviewer's time anew.
func (q *Queue) Hold(reviewer string) {
	q.dealing.Lock()
	defer q.dealing.Unlock()
	if h, ok := q.hands[reviewer]; ok {
		q.hands[reviewer] = hand{h.indexes, time.Now().Add(holdTime)}
	}
}

// Release gives up the facts that a reviewer holds.
func (q *Queue) Release(reviewer string) {
	q.dealing.Lock()
	defer q.dealing.Unlock()
	delete(q.hands, reviewer)
}
