package eval

import (
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func TestWhereOnlySinglePairsWereJudgedNoOtherIs(t *testing.T) {
	docs, err := parallel.Collect(gold.Read(testenv.File(t, "gold.jsonl", `{"id": "d", "text": "Ann Bob Cy", "checked": [],`+
		`"facts": [{"property": "p", "subject": [[0, 3]], "object": [[4, 7]]}], "negatives": [{"property": "p", "subject": [[0, 3]], "object": [[8, 10]]}]}`)))
	if err != nil {
		t.Fatal(err)
	}
	between := func(subject, object fact.Span) fact.Fact {
		return fact.Fact{Property: "p", Confidence: 1, Evidence: []fact.Evidence{{Document: "d", SubjectSpan: subject, ObjectSpan: object}}}
	}
	ann, bob, cy := fact.Span{0, 3}, fact.Span{4, 7}, fact.Span{8, 10}
	report, err := Gold(docs, parallel.Values([]fact.Fact{between(ann, bob), between(ann, cy), between(bob, cy)}), Options{})
	if err != nil || report.Precision != 0.5 || report.Recall != 1 {
		t.Errorf("got %+v and %v, want one right, one wrong and one not judged", report, err)
	}
}
