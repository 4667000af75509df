package label

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
)

const (
	statements = "ann,born in,york\nann,instance of,poet\nann,lived in,newyork\nann,visited,turkey\nyork,country,england\n" +
		"song,instance of,single\nsong,genre,pop\nsong,by,england\n"
	names = "ann,Ann Lee,,Ann Lee\nyork,York,,\nnewyork,New York,,\npoet,poet,,\nengland,England,,\nturkey,Turkey,,\nsong,York,,York (song)\nsingle,single,,\n"

	bornInYork = "Ann/PROPN/4/nsubj:pass Lee/PROPN/1/flat was/AUX/4/aux:pass/be born/VERB/0/root/bear in/ADP/6/case York/PROPN/4/obl ,/PUNCT/8/punct England/PROPN/6/appos"
	sheLeft    = "She/PRON/2/nsubj/she left/VERB/0/root/leave for/ADP/5/case New/PROPN/5/compound York/PROPN/2/obl"
)

func TestGazetteer(t *testing.T) {
	k := openKB(t, statements, names)
	for name, c := range map[string]struct {
		doc     corpus.Document
		options Options
		want    string
	}{
		"the neighbour wins over its namesake": {doc: page("Ann Lee", bornInYork), want: "ann-york"},
		"two hops":                             {page("Ann Lee", bornInYork), Options{TwoHops: true}, "ann-england ann-york england-york"},
		"a pronoun, and the longest match":     {doc: page("Ann Lee", bornInYork, sheLeft), want: "ann-newyork ann-york"},
		"names only":                           {page("Ann Lee", bornInYork, sheLeft), Options{NamesOnly: true}, "ann-york"},
		"no page entity":                       {doc: page("", "Ann/PROPN/3/nsubj Lee/PROPN/1/flat left/VERB/0/root York/PROPN/3/obj"), want: "ann-york"},
		"a plural, but no bird for a country": {
			doc:  page("Ann Lee", "Ann/PROPN/3/nsubj Lee/PROPN/1/flat fed/VERB/0/root poets/NOUN/3/iobj/poet turkey/NOUN/3/obj"),
			want: "ann-poet",
		},
		"a part of a longer name": {doc: page("Ann Lee", "Ann/PROPN/3/nsubj Lee/PROPN/1/flat met/VERB/0/root Michael/PROPN/3/obj York/PROPN/4/flat")},
	} {
		if got := pairsOf(t, k, labellerOf(t, k, c.options, c.doc)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAHubsNeighboursAreLeftOut(t *testing.T) {
	var crowd strings.Builder
	for i := range hubs[0] {
		fmt.Fprintf(&crowd, "Q%d,born in,york\n", i)
	}
	k := openKB(t, statements+crowd.String(), names+"york,York,,York\n")
	if got := pairsOf(t, k, labellerOf(t, k, Options{}, page("York", bornInYork))); got != "england-york" {
		t.Errorf("got %q", got)
	}
}

func TestNounPhrasesNeedShortFrequentPathsAndTakeAnySense(t *testing.T) {
	k := openKB(t, statements, names)
	single := "York/PROPN/4/nsubj has/VERB/4/aux a/DET/4/det single/NOUN/0/root"
	long := "England/PROPN/2/nsubj sent/VERB/0/root word/NOUN/2/obj of/ADP/5/case news/NOUN/3/nmod of/ADP/7/case Turkey/PROPN/5/nmod"
	docs := append(slices.Repeat([]corpus.Document{page("", single, long)}, minPathCount), page("", bornInYork))
	if got := pairsOf(t, k, labellerOf(t, k, Options{NounPhrases: true}, docs...)); got != "single-song" {
		t.Errorf("got %q", got)
	}
}

func TestASentenceIsOneSupport(t *testing.T) {
	k := openKB(t, statements, names)
	twice := "York/PROPN/2/nsubj says/VERB/0/root that/SCONJ/6/mark Ann/PROPN/6/nsubj Lee/PROPN/4/flat left/VERB/2/ccomp York/PROPN/6/obj"
	l := labellerOf(t, k, Options{}, page("Ann Lee", twice))
	examples, _ := must(newLookup(t.Context(), k, must(FindRelations(k, []string{"born in"})))).draw(must(l.pairs(t.Context(), 1)), Sampling{})
	must(0, l.gather(t.Context(), examples))
	e := examples[slices.IndexFunc(examples, func(e LabelledPair) bool { return len(e.Labels) > 0 })]
	if got := e.Supports[0].Marked("<", "[", "]"); len(e.Supports) != 1 || got != "York says that <Ann Lee] left [York]" {
		t.Errorf("%d supports, the first %q", len(e.Supports), got)
	}
}
