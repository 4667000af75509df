package train

import (
	"slices"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

func TestOnlyMatchesAreLabelledAndNoneOfAHiddenPage(t *testing.T) {
	k := kbtest.Open(t, "subject,property,object\nAnn Lee,born in,York\nYork,country,England\nBob Ray,born in,Leeds\n")
	doc := &corpus.Document{Entity: "Ann Lee", Text: "Ann Lee was born in York, a city of England, and met Bob Ray in Leeds."}
	parse := nlp.English().NewParser().Parse(doc.Text)
	ann, _ := k.Lookup("Ann Lee")
	york, _ := k.Lookup("York")
	england, _ := k.Lookup("England")
	matches := []Match{
		{Subject: ann, Object: york, X: mention.Run{Start: 0, End: 2}, Y: mention.Run{Start: 5, End: 6}},
		{Subject: york, Object: england, X: mention.Run{Start: 5, End: 6}, Y: mention.Run{Start: 10, End: 11}},
	}
	for name, c := range map[string]struct {
		matches []Match
		fold    fold.Fold
		want    []string
	}{
		"one":    {matches: matches[:1], want: []string{"born in"}},
		"two":    {matches: matches, want: []string{"born in", "country"}},
		"hidden": {matches: matches, fold: foldOfOnly(t, k, "Ann Lee", "York", "England")},
	} {
		r := &round{Job: &Job{KB: k}, view: &fold.View{KB: k, Fold: c.fold}}
		r.prepareLabels()
		r.linker = link.New(r.view, &link.Lexicon{}, pipeline.Profile{})
		l, b := &labeller{describer: r.newDescriber(), shares: shares{1, 1}, subject: kb.None}, new(batch)
		for range 20 { // Some pairs are kept by chance.
			l.labelMatches(l.reader.Read(doc, parse), slices.Clone(c.matches), b)
		}
		var got []string
		for _, e := range b.examples {
			for _, label := range e.Labels {
				got = append(got, k.PropertyID(kb.Property(label)))
			}
		}
		if slices.Sort(got); !slices.Equal(slices.Compact(got), c.want) {
			t.Errorf("%s: got the labels %q, want %q", name, slices.Compact(got), c.want)
		}
	}
}

// foldOfOnly returns a fold that holds one entity, and none of some others.
func foldOfOnly(t *testing.T, k *kb.KB, held string, others ...string) fold.Fold {
	for seed := range uint64(1000) {
		f := fold.Fold{Parts: 2, Seed: seed}
		has := func(id string) bool { e, _ := k.Lookup(id); return f.Has(uint64(e)) }
		if has(held) && !slices.ContainsFunc(others, has) {
			return f
		}
	}
	t.Fatal("no such fold")
	return fold.Fold{}
}
