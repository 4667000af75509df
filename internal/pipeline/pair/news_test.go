package pair

import (
	"slices"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/nlp"
)

const report = `Shares in Apex Corp. fell. Sales rose to $5 million overall, said chief executive Helen Carter. French President Robert Hill met Peter Grant.`

func pairsOfReport(profile pipeline.Profile) (*Writer, []Pair) {
	linker := link.New(nil, &link.Lexicon{}, profile)
	w := NewWriter(linker)
	return w, w.Pairs(linker.NewReader().Read(&corpus.Document{Text: report}, nlp.English().NewParser().Parse(report)), nil)
}

// explainNews adds the features of the templates for titles and amounts.
func explainNews(uses map[template][]string) {
	w, pairs := pairsOfReport(pipeline.Profile{Portable: true, News: true, Amounts: true})
	all := map[template][]string{}
	for i := range pairs {
		explained(all, w, &pairs[i], nil)
	}
	for t := titleGap; t <= measureKind; t++ {
		uses[t] = all[t]
	}
}

func TestNewsPairsReachTheFirmAndKeepATitleToItsBearer(t *testing.T) {
	for _, on := range []bool{true, false} {
		w, pairs := pairsOfReport(pipeline.Profile{Portable: true, News: on, Amounts: on})
		for sides, want := range map[[2]string]bool{
			{"Apex Corp.", "$5 million"}: on, {"Apex Corp.", "Helen Carter"}: on, {"Helen Carter", "chief executive"}: on,
			{"French", "Robert Hill"}: on, {"Peter Grant", "President"}: false, {"Apex Corp.", "Peter Grant"}: false,
		} {
			got := slices.ContainsFunc(pairs, func(x Pair) bool { return sides == [2]string{w.page.Label(x.Subject), w.page.Label(x.Object)} })
			if got != want {
				t.Errorf("%v, with news %v: paired is %v", sides, on, got)
			}
		}
	}
}
