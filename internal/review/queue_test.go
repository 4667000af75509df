package review

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func someFacts(n int, seed uint64) []fact.Fact {
	r := rand.New(rand.NewPCG(seed, 0))
	facts := make([]fact.Fact, n)
	for i := range facts {
		p := r.IntN(3)
		facts[i] = fact.Fact{
			Subject: fact.ID(fmt.Sprintf("S%d-%d", seed, i)), Property: fmt.Sprint("P", p), PropertyLabel: fmt.Sprint("label ", p), Object: "O",
			Confidence: float64(r.IntN(21)) / 20, Status: statuses[1+r.IntN(4)],
			Evidence: []fact.Evidence{{Sentence: []string{"Zoë lives in Malmö.", "Bob lives in Paris."}[r.IntN(2)]}},
		}
	}
	return facts
}

func load(t testing.TB, path string, facts []fact.Fact) *Queue {
	t.Helper()
	store := must(New(path))
	q := must(Load(t.Context(), store, parallel.Values(facts)))
	t.Cleanup(func() { _, _ = q.Close(), store.Close() })
	return q
}

func fresh(t testing.TB, facts []fact.Fact) *Queue {
	return load(t, filepath.Join(t.TempDir(), "reviews.db"), facts)
}

func TestPagesListEachMatchOnceInOrder(t *testing.T) {
	facts := someFacts(700, 1)
	q := fresh(t, facts)
	testenv.Check(t, func(r *rapid.T) {
		filter := Filter{Below: rapid.SampledFrom([]float64{0, 0.9}).Draw(r, "below"), Text: rapid.SampledFrom([]string{"", "MALMO zo"}).Draw(r, "text")}
		filter.MinConfidence = rapid.SampledFrom([]float64{0, 0.35, 1}).Draw(r, "least")
		filter.Properties = rapid.SliceOfN(rapid.SampledFrom([]string{"P0", "Label 1"}), 0, 2).Draw(r, "properties")
		filter.Statuses = rapid.SliceOfN(rapid.SampledFrom(statuses[1:]), 0, 2).Draw(r, "statuses")
		order, limit := rapid.SampledFrom([]Order{Random, Uncertain, Confident}).Draw(r, "order"), rapid.IntRange(3, 60).Draw(r, "limit")

		want := map[ID]bool{}
		for _, f := range facts {
			if filter.Keeps(&f) && f.Confidence < cmp.Or(filter.Below, 2) && (filter.Text == "" || f.Evidence[0].Sentence[0] == 'Z') {
				want[IDOf(&f)] = true
			}
		}
		total, last := len(want), math.Inf(-1)
		for page := must(q.Page(filter, order, "", limit)); ; page = must(q.Page(filter, order, page.Next, limit)) {
			for _, item := range page.Items {
				key := map[Order]float64{Random: float64(item.ID.lot()), Uncertain: math.Abs(item.Fact.Confidence - 0.5), Confident: -item.Fact.Confidence}[order]
				if !want[item.ID] || key < last-1e-9 || page.Total != total {
					r.Fatalf("unwanted, repeated or misplaced: %+v, of %d", item, page.Total)
				}
				last = key
				delete(want, item.ID)
			}
			if page.Next == "" {
				break
			}
		}
		if len(want) > 0 {
			r.Fatalf("%d facts were on no page", len(want))
		}
	})
}

func TestDecisionsAndUndoMatchAModelAndSurviveReloading(t *testing.T) {
	facts, path := someFacts(6, 1), filepath.Join(t.TempDir(), "reviews.db")
	q := load(t, path, facts)
	type step struct {
		action int64
		states map[ID]State
	}
	var history []step
	expect := func(id ID) State {
		state := Pending
		for _, s := range history {
			state = cmp.Or(s.states[id], state)
		}
		return state
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 120 {
		switch choice := r.IntN(5); {
		case choice < 2:
			v := Verdict{IDOf(&facts[r.IntN(len(facts))]), states[1+r.IntN(3)]}
			history = append(history, step{must(q.Decide(v)).ID, map[ID]State{v.ID: v.State}})
		case choice == 2:
			s := step{states: map[ID]State{}}
			for _, f := range facts {
				if f.Confidence >= 0.3 && expect(IDOf(&f)) == Pending {
					s.states[IDOf(&f)] = BulkAccepted
				}
			}
			if s.action = must(q.AcceptAll(Filter{Filter: fact.Filter{MinConfidence: 0.3}}, len(s.states))).ID; s.action != 0 {
				history = append(history, s)
			}
		case len(history) > 0:
			i := r.IntN(len(history))
			must(q.Undo(t.Context(), history[i].action))
			if _, err := q.Undo(t.Context(), history[i].action); !errors.Is(err, ErrNotFound) {
				t.Fatalf("a second undo gave %v", err)
			}
			history = slices.Delete(history, i, i+1)
		}
		reloaded := load(t, path, facts)
		for _, f := range facts {
			if want := expect(IDOf(&f)); q.State(&f) != want || reloaded.State(&f) != want {
				t.Fatalf("%s is %s, and %s when reloaded; want %s", f.Subject, q.State(&f), reloaded.State(&f), want)
			}
		}
	}
}

func TestANewRunKeepsDecisionsAndAddedFacts(t *testing.T) {
	facts, path := someFacts(4, 1), filepath.Join(t.TempDir(), "reviews.db")
	q := load(t, path, facts[:2])
	must(q.Decide(Verdict{IDOf(&facts[0]), Accepted}, Verdict{IDOf(&facts[1]), Rejected}))
	if added := must(q.Add(facts[1:3])); added != 1 {
		t.Errorf("added %d facts, want 1", added)
	}
	facts[0].Confidence, facts[0].Evidence = 0.123, nil
	q = load(t, path, []fact.Fact{facts[3], facts[0], facts[3]})
	if item := must(q.Get(IDOf(&facts[0]))); item.State != Accepted || item.Fact.Confidence != 0.123 || q.Len() != 3 {
		t.Errorf("got %+v among %d", item, q.Len())
	}
	must(q.Add(facts[1:2]))
	if item := must(q.Get(IDOf(&facts[1]))); item.State != Rejected {
		t.Errorf("a fact that came back is %s", item.State)
	}
}

func TestRefusedActionsChangeNothing(t *testing.T) {
	facts := someFacts(3, 1)
	q := fresh(t, facts)
	if _, err := q.Decide(Verdict{IDOf(&facts[0]), Accepted}, Verdict{ID{1}, Accepted}); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown fact gave %v", err)
	}
	if _, err := q.AcceptAll(Filter{}, 2); !errors.Is(err, ErrChanged) {
		t.Errorf("a stale count gave %v", err)
	}
	if pending := q.Summary(Filter{}).Pending; pending != 3 {
		t.Errorf("%d facts are pending, want 3", pending)
	}
}

func TestUnlinkedSidesWithoutKeysDiffer(t *testing.T) {
	a, b := fact.Fact{SubjectLabel: "Ann", Property: "p", Object: "O"}, fact.Fact{SubjectLabel: "Bob", Property: "p", Object: "O"}
	if IDOf(&a) == IDOf(&b) {
		t.Error("two people share an id")
	}
}
