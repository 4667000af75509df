package eval

import (
	"slices"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func TestAnAmountMustHaveItsValueAndItsQualifiersAreScored(t *testing.T) {
	docs, _ := parallel.Collect(gold.Read(testenv.File(t, "gold.jsonl", `{"id":"a","text":"Acme lost $5m.","checked":["P"],"facts":[`+
		`{"property":"P","subject":[[0,4]],"object":[[10,13]],"value":-5e6,"unit":"USD","qualifiers":{"start":"2019","end":"2020","ended":true}}]}`)))
	right := fact.Fact{Property: "P", Object: "-5000000", ObjectType: fact.Quantity, Unit: "USD", Confidence: 1, Qualifiers: fact.Qualifiers{Start: "2019"},
		Evidence: []fact.Evidence{{Document: "a", SubjectSpan: fact.Span{0, 4}, ObjectSpan: fact.Span{10, 13}}}}
	unsigned := right
	unsigned.Object, unsigned.Qualifiers.Ended = "5000000", true
	report, err := Gold(docs, parallel.Values([]fact.Fact{right, unsigned}), Options{})
	if err != nil || report.Right != 1 || report.Wrong != 1 || !slices.Equal(report.Qualifiers, []QualifierScores{{"dates", 2, 0.6667}, {"ended", 1, 0}}) {
		t.Errorf("got %+v and error %v", report, err)
	}
}
