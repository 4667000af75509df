package factmill

import (
	"fmt"
	"maps"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

func TestEnrichLearnsAmountsAndComparesThemAtTheirTime(t *testing.T) {
	const towns, lacking, stale, outdated = 60, 0, 1, 2
	table := []byte("subject,property,object,object_type,time\n")
	var docs []Document
	for i := range towns {
		town, people, year := "Upper K"+madeUp(i), 3011+97*i, 2010
		docs = append(docs, Document{Title: town, Text: fmt.Sprintf("%s is a town with %d bridges. It had a population of %d in 2010.", town, 3+i, people)})
		table = fmt.Appendf(table, "%s,kind,town,,\n", town)
		if i == stale || i == outdated {
			people, year = 1500, 2010-10*(i-stale)
		}
		if i != lacking {
			table = fmt.Appendf(table, "%s,people,%d,quantity,%d\n", town, people, year)
		}
	}
	k := kbtest.Open(t, string(table))
	model, stream, err := Enrich(t.Context(), parallel.Values(docs), TrainConfig{KB: k, Folds: 1},
		&fact.Filter{MinConfidence: 0.3, Properties: []string{"people"}, Statuses: []fact.Status{fact.New}})
	got := map[string]fact.Status{}
	for _, f := range must(parallel.Collect(must(stream, err))) {
		got[fmt.Sprint(f.Object, " ", f.ObjectType, " ", f.Qualifiers.Time)] = f.Status
	}
	want := map[string]fact.Status{"3011 quantity 2010": fact.New, "3205 quantity 2010": fact.New}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	extractor := must(NewExtractor(Config{KB: k, Model: model, Filter: &fact.Filter{MinConfidence: 0.3, Statuses: []fact.Status{fact.Conflict}}}))
	conflicts := must(parallel.Collect(extractor.Stream(t.Context(), parallel.Values(docs))))
	if len(conflicts) != 1 || conflicts[0].Object != "3108" {
		t.Errorf("got the conflicts %v", conflicts)
	}
}

func TestAnEndedFactIsNoConflict(t *testing.T) {
	table := "subject,property,object\nAcme Corporation,chief executive officer,Helen Carter\nWalter Kingsley,kind,person\nRobert Hill,kind,person\n"
	for i := range 400 { // Enough to show that a firm has one.
		table += fmt.Sprintf("firm %d,chief executive officer,person %d\n", i, i)
	}
	const text = "Walter Kingsley is the former chief executive of Acme Corporation. Robert Hill is the chief executive of Acme Corporation."
	for status, want := range map[fact.Status]fact.ID{fact.New: "Walter Kingsley", fact.Conflict: "Robert Hill"} {
		filter := &fact.Filter{MinConfidence: 0.5, Properties: []string{"chief executive officer"}, Statuses: []fact.Status{status}}
		facts := must(must(NewExtractor(Config{KB: kbtest.Open(t, table), Filter: filter})).Text(t.Context(), text))
		if len(facts) != 1 || facts[0].Object != want || facts[0].Qualifiers.Ended != (status == fact.New) {
			t.Errorf("%s: got %v", status, facts)
		}
	}
}

func TestADateFromAnotherSentenceBringsItAsContext(t *testing.T) {
	const began, left = "Lindqvist took office in 1996.", "She resigned in 2003."
	const text = "Former Senator Marta Lindqvist has died. Lindqvist was born in 1941. " + began + " " + left
	filter := &fact.Filter{MinConfidence: 0.5, Properties: []string{"P39"}}
	facts := must(must(NewExtractor(Config{Filter: filter})).Text(t.Context(), text))
	if len(facts) != 1 || facts[0].Qualifiers != (fact.Qualifiers{Start: "1996", End: "2003", Ended: true}) {
		t.Fatalf("got %v", facts)
	}
	context := facts[0].Evidence[0].Context
	if len(context) != 2 || context[0].Text != began || text[context[1].Span[0]:context[1].Span[1]] != left {
		t.Errorf("got the context %v", context)
	}
}
