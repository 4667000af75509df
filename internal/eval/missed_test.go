package eval

import (
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func TestMissedFactsAreSortedByStage(t *testing.T) {
	docs, err := parallel.Collect(gold.Read(testenv.File(t, "gold.jsonl",
		`{"id": "d", "text": "a b c d", "checked": ["p"], "facts": [{"property": "p", "subject": [[0, 1]], "object": [[2, 3]]}]}`)))
	if err != nil {
		t.Fatal(err)
	}
	found := func(subject int, property string, object int, confidence float64) fact.Fact {
		return fact.Fact{Property: property, Confidence: confidence,
			Evidence: []fact.Evidence{{Document: "d", SubjectSpan: fact.Span{subject, subject + 1}, ObjectSpan: fact.Span{object, object + 1}}}}
	}
	for want, facts := range map[string][]fact.Fact{
		filteredOut:   {found(0, "p", 2, 0.1), found(0, "q", 2, 1)},
		otherProperty: {found(0, "q", 2, 1)},
		reversed:      {found(2, "p", 0, 1)},
		notRelated:    {found(0, "p", 4, 1), found(2, "p", 6, 1)},
		noObject:      {found(0, "p", 4, 1)},
		noSubject:     {found(4, "p", 2, 1)},
		noSide:        {found(4, "p", 6, 1)},
	} {
		r, err := Gold(docs, parallel.Values(facts), Options{Filter: fact.Filter{MinConfidence: 0.5}})
		if err != nil {
			t.Fatal(err)
		}
		if s := r.Losses.Stages; len(s) != 1 || s[0].Stage != want || s[0].Examples[0] != "a | p | b" {
			t.Errorf("got %v, want %q", s, want)
		}
	}
}
