package nlp

import "github.com/factmill/factmill/internal/ml/parsenet"

// Vectors returns what the network makes of each token of a document, which any parser may have parsed: width
// values within ±1 for each token in turn. It runs the network again, since a parse is far smaller without them.
func (p *Parser) Vectors(doc *Doc) (values []float32, width int) {
	p.spans = p.spans[:0]
	for i := range doc.Sentences {
		for _, t := range doc.Sentences[i].Tokens {
			p.spans = append(p.spans, Span{Start: t.Start, End: t.End})
		}
	}
	width = p.weights.VectorWidth()
	values = make([]float32, len(p.spans)*width)
	end := 0
	for i := range doc.Sentences {
		p.batch = append(p.batch, parsenet.Segment{First: end, Count: len(doc.Sentences[i].Tokens)})
		end += len(doc.Sentences[i].Tokens)
		if i == len(doc.Sentences)-1 || end-p.batch[0].First >= batchTokens {
			p.encoder.ReadVectors(values, doc.Text, p.spans, p.batch)
			p.batch = p.batch[:0]
		}
	}
	return values, width
}
