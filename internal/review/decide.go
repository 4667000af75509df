package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Action is one request's decisions. They are stored, and can be undone, together.
type Action struct {
	ID    int64 `json:"action"` // 0 when there was nothing to decide.
	Facts int   `json:"facts"`
}

// Verdict puts a fact in a state.
type Verdict struct {
	ID    ID
	State State
	Was   State // If set, the state that the reviewer saw. Any other is refused with ErrChanged.
}

// Decide records verdicts, and returns once they are on disk. Of two on one fact, the later counts.
// A call that repeats an earlier one with its requestID, which is optional, only returns the earlier action.
func (q *Queue) Decide(requestID string, verdicts ...Verdict) (Action, error) {
	return q.act(requestID, verdicts, func() (map[int32]State, error) {
		chosen := map[int32]State{}
		for _, v := range verdicts {
			i, err := q.find(v.ID)
			if err != nil {
				return nil, err
			}
			if now := states[q.entries[i].state]; v.Was != "" && v.Was != now {
				return nil, fmt.Errorf("%w: fact %s is now %s, not %s", ErrChanged, v.ID, now, v.Was)
			}
			chosen[i] = v.State
		}
		return chosen, nil
	})
}

// AcceptAll accepts every pending fact that passes a filter. If expected is positive it is the number
// that the caller was shown, and any other number is refused with ErrChanged. requestID is as for Decide.
func (q *Queue) AcceptAll(requestID string, filter Filter, expected int) (Action, error) {
	filter.States = []State{Pending}
	return q.act(requestID, filter, func() (map[int32]State, error) {
		chosen := map[int32]State{}
		for _, i := range q.matching(filter) {
			chosen[i] = BulkAccepted
		}
		if expected > 0 && expected != len(chosen) {
			return nil, fmt.Errorf("%w: %d pending facts match, not %d; look at the summary again", ErrChanged, len(chosen), expected)
		}
		return chosen, nil
	})
}

// act stores the states that choose gives to entries, whole or not at all.
func (q *Queue) act(requestID string, arguments any, choose func() (map[int32]State, error)) (action Action, err error) {
	// With the arguments in it, an id that is used twice by mistake cannot swallow another decision.
	request := sql.NullString{String: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, requestID, arguments))), Valid: requestID != ""}
	var chosen map[int32]State
	err = q.change(func(tx *sql.Tx) error {
		err := tx.QueryRow(`SELECT id, (SELECT count(*) FROM decisions WHERE action = id) FROM actions WHERE request = ?`, request).Scan(&action.ID, &action.Facts)
		if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		chosen, err = choose()
		if len(chosen) > 0 {
			action, err = q.record(tx, request, chosen)
		}
		return err
	}, func() error {
		for i, state := range chosen {
			q.entries[i].state = stateCode(state)
		}
		return nil
	})
	return action, err
}

func (q *Queue) record(tx *sql.Tx, request sql.NullString, chosen map[int32]State) (Action, error) {
	action := Action{Facts: len(chosen)}
	if err := tx.QueryRow(`INSERT INTO actions (request) VALUES (?) RETURNING id`, request).Scan(&action.ID); err != nil {
		return action, err
	}
	insert, err := tx.Prepare(`INSERT INTO decisions (action, key, state, fact) VALUES (?, ?, ?, ?)`)
	if err != nil {
		return action, err
	}
	for _, i := range slices.Sorted(maps.Keys(chosen)) {
		f, record, err := q.read(q.places[i])
		if err == nil {
			_, err = insert.Exec(action.ID, keyOf(&f), string(chosen[i]), string(record))
		}
		if err != nil {
			return action, err
		}
	}
	_, err = tx.Exec(`UPDATE seal SET sum = sum + (`+sumOfActions+` WHERE id = ?1) + (`+sumOfDecisions+` WHERE action = ?1)`, action.ID)
	return action, err
}

// Undo takes back an action, however long ago it was. A later decision on one of its facts stands.
func (q *Queue) Undo(ctx context.Context, action int64) (Action, error) {
	var left map[ID]State
	err := q.change(func(tx *sql.Tx) (err error) {
		left, err = collectStates(selectRows(ctx, tx, `
			SELECT key, coalesce((SELECT state FROM decisions WHERE key = d.key AND action != d.action ORDER BY action DESC LIMIT 1), 'pending')
			FROM decisions d WHERE action = ?`, decodeState, action))
		if len(left) == 0 {
			return cmp.Or(err, fmt.Errorf("action %d: %w; it may have been undone already", action, ErrNotFound))
		}
		_, err = tx.Exec(`UPDATE seal SET sum = sum - (`+sumOfDecisions+` WHERE action = ?1); DELETE FROM decisions WHERE action = ?1`, action)
		return err
	}, func() error {
		q.setStates(left)
		return nil
	})
	return Action{action, len(left)}, err
}
