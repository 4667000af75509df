package review

import (
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/factmill/factmill/fact"
)

// Add queues more facts, now and after a restart. A fact that is queued already gains their sentences, and
// keeps its state. Add returns how many facts are new, and how many others gained something.
func (q *Queue) Add(facts []fact.Fact) (added, extended int, err error) {
	var merged []encoded
	err = q.change(func(tx *sql.Tx) (err error) {
		if merged, facts, err = q.merge(facts); err != nil {
			return err
		}
		for _, f := range facts {
			record, err := json.Marshal(f)
			if err == nil {
				_, err = tx.Exec(`INSERT INTO added (key, fact) VALUES (?, ?);
					UPDATE seal SET sum = sum + (`+sumOfAdded+` WHERE id = last_insert_rowid())`, keyOf(&f), string(record))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, func() error {
		before := len(q.entries)
		err := q.append(merged, q.put)
		added = len(q.entries) - before
		return err
	})
	return added, len(merged) - added, err
}

// merge returns the facts of the queue that adding some would make or change, and those of the given ones that it takes.
func (q *Queue) merge(facts []fact.Fact) (merged []encoded, taken []fact.Fact, err error) {
	type sentence struct {
		fact      ID
		text, url string
	}
	seen, held := map[sentence]bool{}, map[ID]*fact.Fact{}
	unseen := func(id ID, evidence []fact.Evidence) []fact.Evidence {
		return slices.DeleteFunc(slices.Clone(evidence), func(e fact.Evidence) bool {
			s := sentence{id, e.Sentence, e.URL}
			was := seen[s]
			seen[s] = true
			return was
		})
	}
	for _, f := range facts {
		id := IDOf(&f)
		if i, queued := q.byID[id]; queued && held[id] == nil {
			old, _, err := q.read(q.places[i])
			if err != nil {
				return nil, nil, err
			}
			held[id] = &old
			unseen(id, old.Evidence)
		}
		switch old, more := held[id], unseen(id, f.Evidence); {
		case old == nil:
			f.Evidence = slices.Clip(f.Evidence) // The caller's array must not be appended to.
			held[id] = &f
		case len(more) == 0:
			continue
		default:
			old.Evidence, old.Confidence = append(old.Evidence, more...), max(old.Confidence, f.Confidence)
		}
		taken = append(taken, f)
	}
	var changed []fact.Fact
	for _, f := range taken {
		if id := IDOf(&f); held[id] != nil {
			changed = append(changed, *held[id])
			delete(held, id)
		}
	}
	merged, err = encode(changed)
	return merged, taken, err
}
