// Teach prints the default model's readings of some documents as gold JSON Lines, for the fast model to learn from.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"slices"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/stream/parallel"
)

var (
	like     = flag.String("like", "", "a gold `file`; the readings are of the properties that its first document was checked for")
	inferred = flag.Bool("inferred", false, "also give what is only implied")
	least    = flag.Float64("min-confidence", 0.13, "the least confidence of a label")
	count    = flag.Int("n", 10000, "how many documents to read")
)

// A shorter text says little, and a longer one has more pairs than the fast model makes.
const shortest, longest = 500, 2000

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	flag.Parse()
	ctx := context.Background()
	var checked []string
	for doc, err := range gold.Read(*like) {
		checked = must(doc, err).Checked
		break
	}
	var docs []corpus.Document
	for doc, err := range corpus.Read(ctx, flag.Args(), corpus.Options{}) {
		if n := len(must(doc, err).Text); n >= shortest && n <= longest {
			docs = append(docs, doc)
		}
	}
	every, drawn := max(1, len(docs) / *count), []corpus.Document(nil)
	for i := 0; i < len(docs) && len(drawn) < *count; i += every {
		drawn = append(drawn, docs[i])
	}
	teacher := must(factmill.NewExtractor(factmill.Config{Filter: &fact.Filter{MinConfidence: *least, Inferred: *inferred}}))
	read := func(doc corpus.Document) (gold.Document, error) {
		facts, err := teacher.Extract(ctx, doc)
		labelled := gold.Document{ID: doc.ID, Title: doc.Title, Date: doc.Date, Text: doc.Text, Checked: checked, Facts: []gold.Fact{}}
		for _, f := range facts {
			if e := f.Evidence[0]; slices.Contains(checked, f.Property) {
				labelled.Facts = append(labelled.Facts, gold.Fact{Property: f.Property, Subject: []fact.Span{e.SubjectSpan}, Object: []fact.Span{e.ObjectSpan}})
			}
		}
		return labelled, err
	}
	for labelled, err := range parallel.Map(ctx, 0, parallel.Values(drawn), func() func(corpus.Document) (gold.Document, error) { return read }) {
		must(0, json.NewEncoder(os.Stdout).Encode(must(labelled, err)))
	}
}
