package review

import (
	"context"
	"database/sql"

	"github.com/factmill/factmill/internal/stream/parallel"
)

// Refresh takes in what other servers have written to the store. Every write does so by itself.
func (q *Queue) Refresh() error {
	locked := q.writing.TryLock()
	if !locked { // Whoever holds it is catching up.
		return nil
	}
	defer q.writing.Unlock()
	if !exists(q.store.path) {
		return nil
	}
	if err := q.store.Create(); err != nil {
		return err
	}
	return q.store.named(transact(q.store.opened(), &sql.TxOptions{ReadOnly: true}, q.catchUp))
}

// change calls write with the store locked and the queue up to date. No other writer runs, so write may read
// the queue without q.mu. Once its rows are on disk, echo brings the queue in line with them.
func (q *Queue) change(write func(*sql.Tx) error, echo func() error) error {
	q.writing.Lock()
	defer q.writing.Unlock()
	if err := q.store.Create(); err != nil {
		return err
	}
	var seal sql.NullInt64
	err := transact(q.store.opened(), nil, func(tx *sql.Tx) (err error) {
		if err = q.catchUp(tx); err == nil {
			err = write(tx)
		}
		if err == nil {
			seal, err = readSeal(tx)
		}
		return err
	})
	if err != nil {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if err = echo(); err == nil {
		q.seal = seal
	}
	return err
}

// catchUp reads the store again, unless it is as this queue last left it.
func (q *Queue) catchUp(tx *sql.Tx) error {
	seal, err := readSeal(tx)
	if err != nil || seal.Valid && seal == q.seal {
		return err
	}
	known, err := collectStates(selectRows(context.Background(), tx, allStates, decodeState))
	if err != nil {
		return err
	}
	added, err := parallel.Collect(selectRows(context.Background(), tx, `SELECT key, fact FROM added ORDER BY id`, decodeFact))
	if err != nil {
		return err
	}
	merged, _, err := q.merge(added)
	if err != nil {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for i := range q.entries {
		q.entries[i].state = pendingCode
	}
	clear(q.unqueued)
	q.setStates(known)
	if err = q.append(merged, q.put); err == nil {
		q.seal = seal
	}
	return err
}

func (q *Queue) setStates(changed map[ID]State) {
	for id, state := range changed {
		if i, ok := q.byID[id]; ok {
			q.entries[i].state = stateCode(state)
		} else {
			q.unqueued[id] = state
		}
	}
}
