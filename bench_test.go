package factmill

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

// madeUp spells a number as a word.
func madeUp(n int) (word string) {
	for range 4 {
		word, n = word+strings.Fields("ba ke li mo nu ra se ti vo du")[n%10], n/10
	}
	return word
}

// generated returns the same amount of text for any number of properties, each of which has a noun of its own.
// The table holds nine in ten of the facts that the pages state, and hidden the rest.
func generated(properties int) (table string, docs []Document, hidden map[triple]bool) {
	const pages, factsAPage = 6000, 5
	random, hidden := rand.New(rand.NewPCG(1, 1)), map[triple]bool{}
	name := func(n int) string { return "Anna K" + madeUp(n) }
	var rows strings.Builder
	rows.WriteString("subject,property,object\n")
	for s := range pages {
		doc := Document{Title: name(s), Entity: name(s), Text: name(s) + " is a person."}
		for _, p := range random.Perm(properties)[:factsAPage] {
			t := triple{name(s), madeUp(p), name((s + 1 + random.IntN(pages-1)) % pages)}
			if doc.Text += fmt.Sprintf(" She is the %s of %s.", t[1], t[2]); random.IntN(10) == 0 {
				hidden[t] = true
			} else {
				rows.WriteString(strings.Join(t[:], ",") + "\n")
			}
		}
		docs = append(docs, doc)
	}
	return rows.String(), docs, hidden
}

// BenchmarkProperties shows how the cost of enriching grows with the number of properties, and that they are still learned.
func BenchmarkProperties(b *testing.B) {
	for _, properties := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(properties), func(b *testing.B) {
			table, docs, hidden := generated(properties)
			c := TrainConfig{KB: kbtest.Open(b, table), Folds: 1, Threads: 1}
			for b.Loop() {
				m, stream, err := Enrich(b.Context(), parallel.Values(docs), c, &fact.Filter{MinConfidence: 0.5, Statuses: []fact.Status{fact.New}})
				facts, right := must(parallel.Collect(must(stream, err))), 0.0
				for _, f := range facts {
					if hidden[triple{string(f.Subject), f.Property, string(f.Object)}] {
						right++
					}
				}
				b.ReportMetric(float64(len(m.Properties())), "properties")
				b.ReportMetric(right/float64(len(hidden)), "recall")
				b.ReportMetric(right/float64(max(1, len(facts))), "precision")
			}
		})
	}
}

func BenchmarkExtract(b *testing.B) {
	const size = 1 << 20
	e, docs := must(NewExtractor(Config{Threads: 1})), biographies(size)
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		must(e.Extract(b.Context(), docs...))
	}
}
