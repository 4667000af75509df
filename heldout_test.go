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

func TestTheBuiltInModelsKeepTheirAccuracyOnHeldOutTexts(t *testing.T) {
	const margin = 0.03
	for _, c := range []struct {
		model, set        string
		precision, recall float64 // As docs/model.md gives them.
	}{{BuiltinName, "plain", 0.96, 0.92}, {BuiltinName, "hard", 0.89, 0.92}, {FastName, "plain", 0.90, 0.75}} {
		path := testenv.File(t, "heldout.jsonl", string(must(marked.Gold(string(must(os.ReadFile("models/heldout/"+c.set+".txt")))))))
		facts := must(NewExtractor(Config{Model: must(LoadModel(c.model))})).Stream(t.Context(), corpus.Read(t.Context(), []string{path}, corpus.Options{}))
		report := must(eval.Gold(must(parallel.Collect(gold.Read(path))), facts, eval.Options{}))
		if report.Precision < c.precision-margin || report.Recall < c.recall-margin {
			t.Errorf("got precision %.3f and recall %.3f, want about %+v", report.Precision, report.Recall, c)
		}
	}
}
