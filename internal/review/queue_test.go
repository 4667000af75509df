package review

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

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
		for page := must(q.List(filter, order, "", limit)); ; page = must(q.List(filter, order, page.Next, limit)) {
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

func TestTwoQueuesOnOneFileMatchAModelAndSurviveReloading(t *testing.T) {
	facts, path := someFacts(6, 1), filepath.Join(t.TempDir(), "reviews.db")
	servers := []*Queue{load(t, path, facts), load(t, path, facts)}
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
		q := servers[r.IntN(2)]
		switch choice := r.IntN(5); {
		case choice < 2:
			v := Verdict{ID: IDOf(&facts[r.IntN(len(facts))]), State: states[r.IntN(4)]}
			v.Was = expect(v.ID)
			history = append(history, step{must(q.Decide("", v)).ID, map[ID]State{v.ID: v.State}})
		case choice == 2:
			s := step{states: map[ID]State{}}
			for _, f := range facts {
				if f.Confidence >= 0.3 && expect(IDOf(&f)) == Pending {
					s.states[IDOf(&f)] = BulkAccepted
				}
			}
			if s.action = must(q.AcceptAll("", Filter{Filter: fact.Filter{MinConfidence: 0.3}}, len(s.states))).ID; s.action != 0 {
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
		must(0, q.Refresh())
		listed := must(q.History(t.Context(), math.MaxInt64, 200))
		slices.Reverse(listed)
		if !slices.EqualFunc(listed, history, func(a PastAction, s step) bool {
			return a.ID == s.action && a.Counts[s.states[IDOf(&a.First)]] == len(s.states)
		}) {
			t.Fatalf("the history is %+v, want %+v", listed, history)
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
	must(q.Decide("", Verdict{ID: IDOf(&facts[0]), State: Accepted}, Verdict{ID: IDOf(&facts[1]), State: Rejected}))
	added, extended, err := q.Add(facts[1:3])
	if added != 1 || extended != 0 || err != nil {
		t.Errorf("added %d facts and extended %d: %v", added, extended, err)
	}
	facts[0].Confidence, facts[0].Evidence = 0.123, nil
	q = load(t, path, []fact.Fact{facts[3], facts[0], facts[3]})
	if item := must(q.Get(IDOf(&facts[0]))); item.State != Accepted || item.Fact.Confidence != 0.123 || q.Len() != 3 {
		t.Errorf("got %+v among %d", item, q.Len())
	}
	_, _, err = q.Add(facts[1:2])
	must(0, err)
	if item := must(q.Get(IDOf(&facts[1]))); item.State != Rejected {
		t.Errorf("a fact that came back is %s", item.State)
	}
}

func TestRefusedActionsChangeNothing(t *testing.T) {
	facts := someFacts(3, 1)
	q := fresh(t, facts)
	if _, err := q.Decide("", Verdict{ID: IDOf(&facts[0]), State: Accepted}, Verdict{ID: ID{1}, State: Accepted}); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown fact gave %v", err)
	}
	if _, err := q.AcceptAll("", Filter{}, 2); !errors.Is(err, ErrChanged) {
		t.Errorf("a stale count gave %v", err)
	}
	if _, err := q.Decide("", Verdict{ID: IDOf(&facts[0]), State: Accepted}, Verdict{IDOf(&facts[1]), Accepted, Skipped}); !errors.Is(err, ErrChanged) {
		t.Errorf("a stale state gave %v", err)
	}
	if pending := q.Summary(Filter{}).Pending; pending != 3 {
		t.Errorf("%d facts are pending, want 3", pending)
	}
}

func TestARepeatedRequestIsCarriedOutOnce(t *testing.T) {
	facts, path := someFacts(3, 1), filepath.Join(t.TempDir(), "reviews.db")
	accept := Verdict{IDOf(&facts[0]), Accepted, Pending}
	first := must(load(t, path, facts).Decide("k", accept))
	q := load(t, path, facts)
	if again := must(q.Decide("k", accept)); again != first {
		t.Errorf("got %v, then %v", first, again)
	}
	if bulk, again := must(q.AcceptAll("k", Filter{}, 2)), must(q.AcceptAll("k", Filter{}, 2)); bulk != again || bulk == first {
		t.Errorf("got %v, then %v", bulk, again)
	}
	must(q.Undo(t.Context(), first.ID))
	must(q.Decide("k", accept))
	if q.State(&facts[0]) != Pending {
		t.Error("a late copy of a request brought back what was undone")
	}
}

func TestAQueuedFactGainsNewSentences(t *testing.T) {
	facts, path := someFacts(3, 1), filepath.Join(t.TempDir(), "reviews.db")
	facts[2].Evidence[0].Sentence = "Łódź is far."
	q, other := load(t, path, facts), load(t, path, facts)
	must(q.Decide("", Verdict{ID: IDOf(&facts[0]), State: Rejected}))
	again := facts[0]
	again.Confidence, again.Evidence = 1, []fact.Evidence{facts[0].Evidence[0], {Sentence: "She moved to Łódź."}}
	for _, want := range []int{1, 0} {
		added, extended, err := q.Add([]fact.Fact{again, again})
		if added != 0 || extended != want || err != nil {
			t.Errorf("added %d facts and extended %d: %v", added, extended, err)
		}
	}
	must(0, other.Refresh())
	for _, q := range []*Queue{q, other, load(t, path, facts)} {
		item, found := must(q.Get(IDOf(&again))), must(q.List(Filter{Text: "lodz"}, Random, "", 9)).Total
		if !reflect.DeepEqual(item.Fact, again) || item.State != Rejected || found != 2 {
			t.Errorf("got %+v, and found %d", item, found)
		}
	}
}

func TestReviewersAreDealtDifferentFacts(t *testing.T) {
	q := fresh(t, someFacts(10, 1))
	deal := func(reviewer, after string) Listing { return must(q.Deal(reviewer, Filter{}, Random, after, 4)) }
	all := must(q.List(Filter{}, Random, "", 10)).Items
	expect := func(got Listing, want []Item, held int) {
		t.Helper()
		if !slices.EqualFunc(got.Items, want, func(a, b Item) bool { return a.ID == b.ID }) || got.Held != held || got.Total != 10 {
			t.Fatalf("got %+v", got)
		}
	}
	first := deal("ann", "")
	expect(first, all[:4], 0)
	expect(deal("bob", ""), all[4:8], 4)
	expect(deal("ann", first.Next), all[8:], 4)
	expect(deal("cy", ""), nil, 10)
	expect(deal("ann", ""), all[:4], 4)
	q.Release("bob")
	q.Hold("bob")
	expect(deal("cy", ""), all[4:8], 4)
	synctest.Test(t, func(*testing.T) {
		q.Hold("ann")
		q.Hold("cy")
		time.Sleep(holdTime / 2)
		q.Hold("ann")
		time.Sleep(holdTime / 2)
		first = deal("bob", "")
	})
	expect(first, all[4:8], 4)
}

func TestUnlinkedSidesWithoutKeysDiffer(t *testing.T) {
	a, b := fact.Fact{SubjectLabel: "Ann", Property: "p", Object: "O"}, fact.Fact{SubjectLabel: "Bob", Property: "p", Object: "O"}
	if IDOf(&a) == IDOf(&b) {
		t.Error("two people share an id")
	}
}
