package eval

import (
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func TestReadFactsAreJudgedOnlyByTheSentenceThatWasRead(t *testing.T) {
	verdicts, err := parallel.Collect(Verdicts(testenv.File(t, "read.jsonl", `
{"subject": "a", "property": "p", "object": "right", "label": "Stated", "read": [["d", 0, 10]]}
{"subject": "a", "property": "p", "object": "guess", "label": "implied", "read": [["d", 0, 10]]}
{"subject": "a", "property": "p", "object": "moved", "label": "wrong", "read": [["d", 20, 30]]}
{"subject": "a", "property": "p", "object": "inferred", "label": "stated"}
`)))
	if err != nil {
		t.Fatal(err)
	}
	var facts []fact.Fact
	for _, object := range []fact.ID{"right", "guess", "moved", "inferred", "unread"} {
		facts = append(facts, fact.Fact{Subject: "a", Property: "p", Object: object, Confidence: 0.9, Inferred: object == "inferred",
			Evidence: []fact.Evidence{{Document: "d", SentenceSpan: fact.Span{0, 10}}, {Document: "d", SentenceSpan: fact.Span{20, 30}}}})
	}
	r, err := Read(verdicts, parallel.Values(facts), Options{Errors: 5})
	if err != nil || r.Expected != 2 || r.Emitted != 3 || r.Judged != 2 || r.Right != 1 || r.Worst[0].Object != "guess" || r.Missed[0].Object != "inferred" {
		t.Errorf("got %+v and error %v", r, err)
	}
	if r, _ := Read([]Verdict{VerdictOn(&facts[0], true), VerdictOn(&facts[1], false)}, parallel.Values(facts), Options{}); r.Right != 1 || r.Wrong != 1 {
		t.Errorf("by reviews: %+v", r.Scores)
	}
}
