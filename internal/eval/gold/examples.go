package gold

import (
	"fmt"
	"io"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/schema"
)

// readExamples reads a schema. Examples with the same words are one document, with the facts of all.
func readExamples(path string, in io.Reader) (docs []Document, _ error) {
	s, err := schema.ReadFrom(path, in)
	if err != nil {
		return nil, err
	}
	places := map[string]int{}
	for property, example := range s.Examples() {
		named := corpus.Document{Text: example.Text}
		if err := named.Prepare(); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		at, seen := places[named.ID]
		if !seen {
			at, places[named.ID] = len(docs), len(docs)
			docs = append(docs, Document{ID: named.ID, Text: example.Text})
		}
		points := codepoint.NewIndex(example.Text)
		spans := func(bytes [][2]int) (spans []fact.Span) {
			for _, b := range bytes {
				spans = append(spans, fact.Span{points.Points(b[0]), points.Points(b[1])})
			}
			return spans
		}
		docs[at].addFact(property, spans(example.Subject), spans(example.Object))
	}
	if docs == nil {
		return nil, fmt.Errorf("%s: the schema has no examples to serve as labels; give it with --schema", path)
	}
	return docs, checkAll(docs, path+": example")
}
