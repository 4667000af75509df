package train

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/factmill/factmill/fact"
)

func TestLabelsMoveWithTheMendedText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gold.jsonl")
	line := `{"text": "Zo&euml; of Copen-\nhagen", "facts": [{"property": "P19", "subject": [[0, 8]], "object": [[12, 24]]}]}`
	if err := os.WriteFile(path, []byte(line), 0o600); err != nil {
		t.Fatal(err)
	}
	labelled, err := AppendGold(nil, path, false, nil)
	if err != nil {
		t.Fatal(err)
	}
	job := Job{Gold: labelled}
	job.AddReview(&fact.Fact{Property: "P19", Evidence: []fact.Evidence{
		{Sentence: "Zo&euml; of Copen-\nhagen", SentenceSpan: fact.Span{5, 29}, SubjectSpan: fact.Span{5, 13}, ObjectSpan: fact.Span{17, 29}},
	}}, true)
	for _, g := range job.Gold {
		if subject, object := g.Facts[0].Subject[0].In(g.Text), g.Facts[0].Object[0].In(g.Text); subject != "Zoë" || object != "Copenhagen" {
			t.Errorf("%s: got %q and %q", g.ID, subject, object)
		}
	}
}
