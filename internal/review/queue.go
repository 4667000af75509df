package review

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/stream/spill"
)

// Entries hold states and statuses as indexes into these.
var (
	states   = [...]State{pendingCode: Pending, acceptedCode: Accepted, rejectedCode: Rejected, skippedCode: Skipped, bulkCode: BulkAccepted}
	statuses = [...]fact.Status{"", conflictCode: fact.Conflict, fact.New, fact.Known, fact.Unlinked}
)

const (
	pendingCode = iota
	acceptedCode
	rejectedCode
	skippedCode
	bulkCode
)

const conflictCode = 1

func stateCode(s State) uint8 { return uint8(max(slices.Index(states[:], s), 0)) }

// Queue is a set of facts under review. It is safe to share.
type Queue struct {
	store *Store
	spool *spill.File // The facts' JSON, end to end.

	dealing sync.Mutex
	hands   map[string]hand // By reviewer.

	writing sync.Mutex    // Held across a write to the store and its echo in memory.
	seal    sql.NullInt64 // The store's, when the queue last agreed with it.

	mu         sync.RWMutex // Guards the rest, and is never held while the store writes.
	entries    []entry
	places     []place           // Beside entries, which stay small so that scans are quick.
	twins      map[int32][]place // Further records of a fact, one for each namesake that it is stated of.
	byID       map[ID]int32
	properties []Property
	byProperty map[string]uint32
	words      wordIndex
	unqueued   map[ID]State // Decisions on facts that are not in this run.
	spooled    int64
}

// Property is a property that some fact in the queue has.
type Property struct {
	ID    string `json:"property"`
	Label string `json:"property_label"`
}

type entry struct {
	lot        uint64
	confidence float64
	property   uint32
	status     uint8
	state      uint8
}

type place struct {
	at   int64
	size int
	ends [2]uint64 // Stand for the entities of its sides; 0 for a date or a pronoun.
}

// encoded is a fact made ready for the queue, which can be done on any thread.
type encoded struct {
	*fact.Fact
	id     ID
	record []byte
	words  []byte
	ends   [2]uint64
}

func encode(facts []fact.Fact) ([]encoded, error) {
	batch := make([]encoded, len(facts))
	for i := range facts {
		f := &facts[i]
		record, err := json.Marshal(f)
		if err != nil {
			return nil, err
		}
		batch[i] = encoded{f, IDOf(f), record, searchText(f), endsOf(f)}
	}
	return batch, nil
}

// Load makes a queue of facts, and of those added to the store's earlier queues, in the states that
// the store has for them. Of the given facts with one key and the same nodes, the first is kept.
func Load(ctx context.Context, store *Store, facts iter.Seq2[fact.Fact, error]) (*Queue, error) {
	spool, err := spill.Temp("")
	if err != nil {
		return nil, err
	}
	q := &Queue{store: store, spool: spool, hands: map[string]hand{}, twins: map[int32][]place{}, byID: map[ID]int32{}, byProperty: map[string]uint32{}, unqueued: map[ID]State{}}
	putIfNew := func(f encoded) {
		switch i, queued := q.byID[f.id]; {
		case !queued:
			q.put(f)
		case q.places[i].ends != f.ends && !slices.ContainsFunc(q.twins[i], func(p place) bool { return p.ends == f.ends }):
			q.twins[i] = append(q.twins[i], q.placeOf(f))
			q.words.add(i, f.words)
		}
	}
	batches := parallel.Batches(facts, 512, func(fact.Fact) int { return 1 })
	for batch, err := range parallel.Map(ctx, 0, batches, func() func([]fact.Fact) ([]encoded, error) { return encode }) {
		if err == nil {
			err = q.append(batch, putIfNew)
		}
		if err != nil {
			return nil, errors.Join(err, q.Close())
		}
	}
	if err := q.Refresh(); err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

// Close removes the queue's temporary file. It leaves the store open.
func (q *Queue) Close() error { return q.spool.Close() }

// Len returns the number of facts.
func (q *Queue) Len() int {
	q.mu.RLock()
	defer q.mu.RUnlock()
	return len(q.entries)
}

// append spools facts, and calls put with each while q.spooled is its place.
func (q *Queue) append(batch []encoded, put func(encoded)) error {
	w := bufio.NewWriterSize(io.NewOffsetWriter(q.spool, q.spooled), 1<<16)
	for _, f := range batch {
		_, _ = w.Write(f.record) // Flush reports the error.
	}
	if err := w.Flush(); err != nil {
		return err
	}
	for _, f := range batch {
		put(f)
		q.spooled += int64(len(f.record))
	}
	return nil
}

// put indexes a fact, in the place of any with its id.
func (q *Queue) put(f encoded) {
	property, ok := q.byProperty[f.Property]
	if !ok {
		property = uint32(len(q.properties))
		q.byProperty[f.Property] = property
		q.properties = append(q.properties, Property{f.Property, f.PropertyLabel})
	}
	i, queued := q.byID[f.id]
	if !queued {
		i = int32(len(q.entries))
		status := uint8(max(slices.Index(statuses[:], f.Status), 0))
		q.entries = append(q.entries, entry{lot: f.id.lot(), property: property, status: status, state: stateCode(q.unqueued[f.id])})
		q.places = append(q.places, place{})
		q.byID[f.id] = i
		delete(q.unqueued, f.id)
	}
	q.entries[i].confidence, q.places[i] = f.Confidence, q.placeOf(f)
	q.words.add(i, f.words)
}

func (q *Queue) placeOf(f encoded) place { return place{q.spooled, len(f.record), f.ends} }

func (q *Queue) read(p place) (f fact.Fact, record []byte, err error) {
	record = make([]byte, p.size)
	if _, err = q.spool.ReadAt(record, p.at); err == nil {
		err = json.Unmarshal(record, &f)
	}
	return f, record, err
}

// Get returns one fact with its state.
func (q *Queue) Get(id ID) (Item, error) {
	q.mu.RLock()
	defer q.mu.RUnlock()
	i, err := q.find(id)
	if err != nil {
		return Item{}, err
	}
	return q.item(i)
}

func (q *Queue) find(id ID) (int32, error) {
	i, ok := q.byID[id]
	if !ok {
		return 0, fmt.Errorf("fact %s: %w in the queue", id, ErrNotFound)
	}
	return i, nil
}

// item shows the sentences of all a fact's records, since one decision holds for them all.
func (q *Queue) item(i int32) (Item, error) {
	f, _, err := q.read(q.places[i])
	for _, p := range q.twins[i] {
		twin, _, twinErr := q.read(p)
		f.Evidence, err = append(f.Evidence, twin.Evidence...), cmp.Or(err, twinErr)
	}
	return Item{IDOf(&f), states[q.entries[i].state], f}, err
}

// State returns where a fact stands, whether or not it is queued.
func (q *Queue) State(f *fact.Fact) State {
	id := IDOf(f)
	q.mu.RLock()
	defer q.mu.RUnlock()
	if i, ok := q.byID[id]; ok {
		return states[q.entries[i].state]
	}
	return states[stateCode(q.unqueued[id])]
}
