package factmill

import (
	"os"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/eval"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/eval/marked"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func TestTheBuiltInModelKeepsItsAccuracyOnHeldOutTexts(t *testing.T) {
	const precision, recall, margin = 0.92, 0.79, 0.03 // As docs/model.md gives them.
	path := testenv.File(t, "heldout.jsonl", string(must(marked.Gold(string(must(os.ReadFile("models/heldout/plain.txt")))))))
	facts := must(NewExtractor(Config{})).Stream(t.Context(), corpus.Read(t.Context(), []string{path}, corpus.Options{}))
	report := must(eval.Gold(must(parallel.Collect(gold.Read(path))), facts, eval.Options{}))
	t.Logf("precision %.3f, recall %.3f", report.Precision, report.Recall)
	if report.Precision < precision-margin || report.Recall < recall-margin {
		t.Errorf("want about %.2f and %.2f", precision, recall)
	}
}
