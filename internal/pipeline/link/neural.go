package link

import (
	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/nlp"
)

// NeuralReader returns the reader of the linker's neural model, which is on the text that was last read.
func (r *Reader) NeuralReader() *neural.Reader {
	if r.neural == nil {
		r.neural = r.Neural.NewReader()
	}
	return r.neural
}

// findNeurally finds the mentions of the page, their referents and their relations with the neural model.
func (r *Reader) findNeurally(parse *nlp.Doc, title string, extras mention.Extras) {
	p, reader := &r.page, r.NeuralReader()
	p.Discourse = r.mentions.Words(parse, simd.Matrix{})
	reader.Encode(p.Discourse)
	spans := reader.Spans()
	if r.Profile.Phrases {
		spans = p.WithPhrases(spans, neural.TermClass)
	}
	p.Mark(spans, reader.Classes, extras)
	var links []neural.Link
	p.Relations, links = reader.Relate(r.Infers)
	resolved := neural.Resolve(p.Discourse, links)
	p.Sure = reader.Sureness()
	simd.Mul(p.Sure, resolved.Sure)
	p.Join(resolved.Heads, title)
	r.spotter.text = p.Discourse
	r.spotter.findAnchors(p.Doc.Links)
}

// findTermsNeurally is FindTerms with the neural model's spans.
func (r *Reader) findTermsNeurally(p *mention.Discourse) []Term {
	reader := r.NeuralReader()
	reader.Encode(p)
	if r.Terms().FromKB {
		return r.Identify(p, Spans(r.Listed(p)), reader.Spans())
	}
	return r.Identify(p, reader.Spans())
}
