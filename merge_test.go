package factmill_test

import (
	"reflect"
	"slices"
	"strings"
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

// A run does not say how strong its second sentence is, so the order of the evidence after the first may differ.
func TestMergingTheRunsOfPartsGivesTheRunOfTheWhole(t *testing.T) {
	e, err := factmill.NewExtractor(factmill.Config{})
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		settled := func(facts []fact.Fact, err error) []fact.Fact {
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range facts {
				slices.SortFunc(f.Evidence[1:], func(a, b fact.Evidence) int { return strings.Compare(a.Sentence, b.Sentence) })
			}
			return facts
		}
		docs := rapid.Permutation(overlapping).Draw(t, "documents")
		end := rapid.IntRange(0, len(docs)).Draw(t, "end of the first run")
		start := rapid.IntRange(0, end).Draw(t, "start of the second")
		first, second := settled(e.Extract(t.Context(), docs[:end]...)), settled(e.Extract(t.Context(), docs[start:]...))
		got := settled(parallel.Collect(factmill.Merge(t.Context(), fact.Filter{}, "", parallel.Values(first), parallel.Values(second))))
		want := settled(e.Extract(t.Context(), docs...))
		if len(got) != len(want) || len(want) < len(docs) {
			t.Fatalf("got %d facts, want %d", len(got), len(want))
		}
		for i := range want {
			if !reflect.DeepEqual(got[i], want[i]) {
				t.Fatalf("got\n%+v\nwant\n%+v", got[i], want[i])
			}
		}
	})
}
