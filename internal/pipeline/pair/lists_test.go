package pair

import (
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/nlp"
)

func TestAListPairsOnlyNeighboursAndWhatItIsAListOf(t *testing.T) {
	var names []string
	for _, start := range strings.Fields("Bar Cal Dor Fen Gar Hol") {
		for _, end := range strings.Fields("ton by wick") {
			names = append(names, "Mary "+start+end)
		}
	}
	text := "It was raining. Apex Motors employs " + strings.Join(names, ", ") + " and Ann Lee."
	linker := link.New(nil, &link.Lexicon{}, pipeline.Profile{Portable: true})
	page := linker.NewReader().Read(&corpus.Document{Text: text}, nlp.English().NewParser().Parse(text))
	partners := map[string]int{}
	for _, x := range NewWriter(linker).Pairs(page, nil) {
		partners[page.Label(x.Subject)]++
	}
	if n := partners[names[len(names)/2]]; n == 0 || n > 2*maxListApart+1 {
		t.Errorf("the middle item has %d partners", n)
	}
	if n := partners["Apex Motors"]; n < len(names) {
		t.Errorf("the firm has %d partners, but employs %d", n, len(names)+1)
	}
}
