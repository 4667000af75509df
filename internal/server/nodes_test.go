package server

import (
	"context"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/review"
)

func TestNodes(t *testing.T) {
	const caesar = `{"subject": null, "subject_label": "Caesar", "subject_type": "person", "subject_key": "c", "subject_node": "a/b", "property_label": "",
		"object_label": "", "object_type": "date", "status": "unlinked", "evidence": [], `
	converse(t, newServer(t, Config{}), []exchange{
		{"GET /v1/nodes?text=lond", "", 200, `{"nodes":[{"node":"Q2","label":"London","type":"","total":1}]}`},
		{"GET /v1/nodes?text=nobody", "", 200, `{"nodes":[]}`},
		{"GET /v1/nodes/Q2", "", 200, `"neighbours":[{"node":"Q1","label":"Ada","type":"","total":1},{"node":"bob"`},
		{"GET /v1/nodes/Q1?limit=1", "", 200, `"neighbours":[{"node":"Q2","label":"London","type":"","total":1}]`},
		{"POST /v1/facts", `{"facts": [` + caesar + `"property": "P570", "object": "-0044", "confidence": 0.9}, ` +
			caesar + `"property": "P569", "object": "-0100", "confidence": 0.6}]}`, 200, `"added":2`},
		{"GET /v1/nodes/a%2Fb", "", 200, `"facts":[{"id":"` + review.IDOf(&fact.Fact{SubjectKey: "c", Property: "P569", Object: "-0100"}).String()},
		{"GET /v1/nodes/-0044", "", 404, "not found"},
		{"POST /v1/reviews", `{"reviews": [{"id": "` + review.IDOf(&queuedFacts()[2]).String() + `", "review": "rejected"}]}`, 200, "action"},
		{"GET /v1/nodes/bob", "", 404, "not found"},
	})
}

func TestExtractPassesOnInferredAndEvidence(t *testing.T) {
	var got fact.Filter
	s := newServer(t, Config{Extractor: Extractor{Extract: func(_ context.Context, _ []corpus.Document, filter fact.Filter, _ bool) ([]fact.Fact, error) {
		got = filter
		return nil, nil
	}}})
	for query, want := range map[string]fact.Filter{"": {Evidence: 10}, "inferred=true&evidence=2": {Inferred: true, Evidence: 2}, "evidence=0": {Evidence: -1}} {
		send(s, "POST /v1/extract?"+query, `{"text": "Text."}`)
		if got.Inferred != want.Inferred || got.Evidence != want.Evidence {
			t.Errorf("%q gave %+v", query, got)
		}
	}
}
