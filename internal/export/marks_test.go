package export

import (
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/review"
)

func inferredFact() []fact.Fact {
	facts := sampleFacts()[:1]
	facts[0].Inferred, facts[0].SubjectClass = true, "Mathematician"
	facts[0].Evidence[0].Page, facts[0].Evidence[0].Context = 731, []fact.Passage{{Text: "She wrote notes."}}
	return facts
}

func TestPlainTriplesTakeAnInferredFactOnlyOnSomeonesWord(t *testing.T) {
	for _, format := range []string{"ntriples", "quickstatements"} {
		for state, want := range map[review.State]int{review.Pending: 0, review.BulkAccepted: 0, review.Accepted: 1} {
			got, report := exported(format, inferredFact(), Options{Unreviewed: true, Reviews: func(*fact.Fact) review.State { return state }})
			if report.Written != want || len(report.LeftOut) != 1-want || strings.Contains(got, "wikipedia") {
				t.Errorf("%s, %s: got %q and %+v", format, state, got, report)
			}
		}
	}
}

func TestOtherFormatsCarryTheWholeRecord(t *testing.T) {
	for format, mark := range map[string]string{"nquads": `inferred> "true"`, "csv": "London.,true,", "tsv": "London.\ttrue\t"} {
		got, _ := exported(format, inferredFact(), Options{})
		for _, want := range []string{mark, "Mathematician", "She wrote notes.", "731", "2024-02-03"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, got)
			}
		}
	}
	file, _ := exported("parquet", inferredFact(), Options{})
	row := must(parquet.Read[parquetFact](strings.NewReader(file), int64(len(file))))[0]
	if !row.Inferred || row.SubjectClass != "Mathematician" || row.Evidence[0].Context[0].Sentence != "She wrote notes." {
		t.Errorf("parquet: got %+v", row)
	}
}

func TestGraphsUseNodes(t *testing.T) {
	facts := []fact.Fact{
		{SubjectKey: "k", SubjectNode: "node:1", SubjectLabel: "John Smith", Property: "P20", Object: "Q84"},
		{SubjectKey: "k", SubjectNode: "node:2", SubjectLabel: "John Smith", Property: "P20", Object: "Q84"},
		{SubjectKey: "he", SubjectLabel: "He", Property: "P20", Object: "Q84"},
		{SubjectKey: "a", SubjectNode: "node:3", SubjectLabel: "US", Property: "P17", ObjectKey: "b", ObjectNode: "node:3", ObjectLabel: "American"},
	}
	for _, format := range []string{"ntriples", "nquads", "neo4j"} {
		got, report := exported(format, facts, Options{})
		if report.Written != 2 || len(report.LeftOut) != 2 || format != "neo4j" && !strings.Contains(got, "<urn:factmill:unlinked/node:2>") {
			t.Errorf("%s: got %+v and %q", format, report, got)
		}
	}
}
