package review

import (
	"context"
	"database/sql"
	"encoding/json"
	"iter"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// standing selects each fact's latest decision. Beside max, SQLite takes the other columns from the same row.
const standing = `(SELECT key, state, fact, max(action) FROM decisions GROUP BY key ORDER BY key)`

// Decision is a person's verdict on a fact.
type Decision struct {
	Fact     fact.Fact // As it was when decided, with its evidence.
	Accepted bool
}

// ForTraining streams the decisions that a model may learn from, in order of key. It leaves out facts
// that were accepted in bulk: nobody read them, so they would only echo the model.
func (s *Store) ForTraining(ctx context.Context) iter.Seq2[Decision, error] {
	return stream(ctx, s, `SELECT state, fact FROM `+standing+` WHERE state IN ('accepted', 'rejected')`, func(state, record string) (Decision, error) {
		f, err := decodeFact(state, record)
		return Decision{f, State(state) == Accepted}, err
	})
}

// Facts streams every fact that has had a decision, in order of key.
func (s *Store) Facts(ctx context.Context) iter.Seq2[fact.Fact, error] {
	return stream(ctx, s, `SELECT key, fact FROM `+standing, decodeFact)
}

// States returns the state of every fact that has had a decision.
func (s *Store) States(ctx context.Context) (map[ID]State, error) {
	return collectStates(stream(ctx, s, allStates, decodeState))
}

// PastAction is an action that has not been undone.
type PastAction struct {
	ID     int64         `json:"action"`
	At     string        `json:"at" format:"date-time"`
	Counts map[State]int `json:"counts" doc:"The number of facts that it put in each state."`
	First  fact.Fact     `json:"first" doc:"One of its facts."`
}

// History returns up to limit actions with ids below before, the latest first.
func (q *Queue) History(ctx context.Context, before int64, limit int) ([]PastAction, error) {
	return parallel.Collect(stream(ctx, q.store, `
		SELECT json_object('action', id, 'at', at, 'counts',
				json((SELECT json_group_object(state, n) FROM (SELECT state, count(*) AS n FROM decisions WHERE action = a.id GROUP BY state)))),
			(SELECT fact FROM decisions WHERE action = a.id LIMIT 1) AS first
		FROM actions a WHERE id < ? AND first IS NOT NULL ORDER BY id DESC LIMIT ?`,
		func(action, record string) (past PastAction, err error) {
			if past.First, err = decodeFact("", record); err == nil {
				err = json.Unmarshal([]byte(action), &past)
			}
			return past, err
		}, before, limit))
}

const allStates = `SELECT key, state FROM decisions ORDER BY key, action`

func decodeFact(_, record string) (f fact.Fact, err error) {
	err = json.Unmarshal([]byte(record), &f)
	return f, err
}

func decodeState(key, state string) (Verdict, error) {
	return Verdict{ID: idOfKey(key), State: states[stateCode(State(state))]}, nil // Shares one copy of each name.
}

func collectStates(verdicts iter.Seq2[Verdict, error]) (map[ID]State, error) {
	found := map[ID]State{}
	for v, err := range verdicts {
		if err != nil {
			return nil, err
		}
		found[v.ID] = v.State
	}
	return found, nil
}

// stream is selectRows for a store, whose file may not exist yet.
func stream[T any](ctx context.Context, s *Store, query string, decode func(a, b string) (T, error), args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if db := s.opened(); db != nil {
			selectRows(ctx, db, query, decode, args...)(func(item T, err error) bool { return yield(item, s.named(err)) })
		}
	}
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// selectRows streams a query of two text columns.
func selectRows[T any](ctx context.Context, db querier, query string, decode func(a, b string) (T, error), args ...any) iter.Seq2[T, error] {
	each := func(yield func(T, error) bool) error {
		rows, err := db.QueryContext(ctx, query, args...)
		if err != nil {
			return err
		}
		defer rows.Close() //nolint:errcheck // Only read from.
		for rows.Next() {
			var a, b string
			if err := rows.Scan(&a, &b); err != nil {
				return err
			}
			item, err := decode(a, b)
			if err != nil || !yield(item, nil) {
				return err
			}
		}
		return rows.Err()
	}
	return func(yield func(T, error) bool) {
		if err := each(yield); err != nil {
			yield(*new(T), err)
		}
	}
}
