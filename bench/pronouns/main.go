// Pronouns scores a model's coreference on GAP (Webster et al. 2018), from raw text: the model is not told the pronoun or the candidates.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/internal/ml/network"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/modelfile"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/nlp"
)

type example struct {
	Text       string
	Pronoun    fact.Span
	Candidates []struct {
		Span  fact.Span
		Coref bool
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: go run ./bench/pronouns MODEL-FILE GAP.jsonl")
	}
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	model, err := modelfile.Decode(data, modelfile.Loaders{"network": network.Load})
	if err != nil {
		log.Fatal(err)
	}
	reader, parser := score.NewEngine(model, nil).Linker.NewReader(), nlp.English().NewParser()
	outcomes := map[[2]bool]float64{} // By what was said, and what is so.
	for x, err := range input.Records(os.Args[2], func(*example) error { return nil }) {
		if err != nil {
			log.Fatal(err)
		}
		page := reader.Read(&corpus.Document{Text: x.Text}, parser.Parse(x.Text))
		pronoun := referentAt(page, x.Pronoun)
		for _, c := range x.Candidates {
			outcomes[[2]bool{pronoun != mention.None && pronoun == referentAt(page, c.Span), c.Coref}]++
		}
	}
	right, wrong, missed := outcomes[[2]bool{true, true}], outcomes[[2]bool{true, false}], outcomes[[2]bool{false, true}]
	fmt.Printf("precision %.3f, recall %.3f, F1 %.3f\n", right/(right+wrong), right/(right+missed), 2*right/(2*right+wrong+missed))
}

// referentAt returns that of the last name or pronoun that overlaps a span.
func referentAt(p *link.Page, span fact.Span) int32 {
	points, referent := codepoint.NewIndex(p.Text), int32(mention.None)
	for i := range p.Mentions {
		m := &p.Mentions[i]
		if at := p.Bytes(m); !m.Form.IsTerm() && int(at.Start) < points.Bytes(span[1]) && points.Bytes(span[0]) < int(at.End) {
			referent = m.Referent
		}
	}
	return referent
}
