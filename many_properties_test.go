package factmill

import (
	"fmt"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

// Each property has a noun of its own and a few statements, and one more page whose fact the KB lacks.
// The KB knows the sides of that fact in another way, by which a network could learn that it is false.
func TestManyPropertiesAreLearnedFromFewExamplesEach(t *testing.T) {
	const properties, examples = 400, 8
	table, missing := []byte("subject,property,object\n"), map[triple]bool{}
	var docs []Document
	for i := range properties * (examples + 1) {
		f := triple{"Anna K" + madeUp(i), madeUp(i % properties * 23), "Peter M" + madeUp(i)}
		docs = append(docs, Document{Title: f[0], Text: fmt.Sprintf("%s is the %s of %s.", f[0], f[1], f[2])})
		if i < properties {
			table, missing[f] = fmt.Appendf(table, "%s,kind,thing\n%s,kind,thing\n", f[0], f[2]), true
		} else {
			table = fmt.Appendf(table, "%s,%s,%s\n", f[0], f[1], f[2])
		}
	}
	_, stream, err := Enrich(t.Context(), parallel.Values(docs), TrainConfig{KB: kbtest.Open(t, string(table)), Folds: 1},
		&fact.Filter{MinConfidence: 0.5, Statuses: []fact.Status{fact.New}})
	facts, right := must(parallel.Collect(must(stream, err))), 0
	for _, f := range facts {
		if missing[triple{string(f.Subject), f.Property, string(f.Object)}] {
			right++
		}
	}
	t.Logf("%d of %d new facts are among the %d missing", right, len(facts), properties)
	if 10*right < 9*max(properties, len(facts)) {
		t.Error("precision or recall is under nine tenths")
	}
}
