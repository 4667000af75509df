package factmill_test

import (
	"cmp"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
)

var overlapping = []factmill.Document{
	{Title: "John Smith (explorer)", Text: "John Smith was born in Willoughby in 1580. He died in London."},
	{Title: "John Smith (politician)", Text: "John Smith was born in Dalmally in 1938. John Smith died in London in 1994."},
	{ID: "a", Text: "Bernie Ebbers founded WorldCom. WorldCom is based in Clinton."},
	{ID: "b", Text: "Bernard Ebbers was born in Edmonton. Bernard Ebbers founded WorldCom Inc. in 1983."},
	{ID: "c", Text: "Mary Barra is the chief executive of GM. WorldCom, a firm based in Clinton, grew."},
	{ID: "d", Text: "General Motors is headquartered in Detroit, in the United States."},
	{ID: "e", Text: "Detroit is a city in the US. Bernard Ebbers, who was born in Edmonton, went there."},
}

// A run does not say how strong each sentence is, so a fact that both runs have can only keep the higher confidence.
func TestMergingTheRunsOfPartsGivesTheRunOfTheWhole(t *testing.T) {
	e, err := factmill.NewExtractor(factmill.Config{Filter: &fact.Filter{}})
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		run := func(facts []fact.Fact, err error) ([]fact.Fact, map[string][]fact.Fact) {
			if err != nil || !slices.IsSortedFunc(facts, func(a, b fact.Fact) int { return cmp.Compare(b.Confidence, a.Confidence) }) {
				t.Fatalf("got the error %v, or the surest facts are not first", err)
			}
			byKey := map[string][]fact.Fact{}
			for _, f := range facts {
				byKey[f.Key()] = append(byKey[f.Key()], f)
			}
			return facts, byKey
		}
		docs := rapid.Permutation(overlapping).Draw(t, "documents")
		cut := rapid.IntRange(0, len(docs)).Draw(t, "cut")
		first, inFirst := run(e.Extract(t.Context(), docs[:cut]...))
		second, inSecond := run(e.Extract(t.Context(), docs[cut:]...))
		_, got := run(parallel.Collect(factmill.Merge(t.Context(), fact.Filter{}, "", parallel.Values(first), parallel.Values(second))))
		_, whole := run(e.Extract(t.Context(), docs...))
		if len(got) != len(whole) || len(whole) < len(docs) {
			t.Fatalf("got %d facts, want %d", len(got), len(whole))
		}
		for key, want := range whole {
			a, b := inFirst[key], inSecond[key]
			if a != nil && b != nil {
				if got[key][0].Confidence != max(a[0].Confidence, b[0].Confidence) {
					t.Fatalf("%+v and %+v gave %+v", a, b, got[key])
				}
			} else if !reflect.DeepEqual(got[key], want) {
				t.Fatalf("got\n%+v\nwant\n%+v", got[key], want)
			}
		}
	})
}
