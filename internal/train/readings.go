package train

import (
	"context"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/codepoint"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/nlp"
)

// Reading is a verdict on whether a sentence states a fact.
type Reading struct {
	Document string
	Span     fact.Span // Of the object's mention.
	// Each is an id or a label.
	Subject, Property, Object string
	Stated                    bool
}

// Read is a reading, and the case that a model makes of it.
type Read struct {
	*Reading
	Case   score.Case
	Label  int32
	Forced bool // The model would not have found it by itself.
}

// Cases finds the readings among what an engine finds in some parsed pages. One that it does not find is left out.
func Cases(ctx context.Context, e *score.Engine, pages []*sample.Member, readings []Reading, threads int) ([]Read, error) {
	byDocument := map[string][]*Reading{}
	for i := range readings {
		byDocument[readings[i].Document] = append(byDocument[readings[i].Document], &readings[i])
	}
	pages = slices.DeleteFunc(slices.Clone(pages), func(p *sample.Member) bool { return byDocument[p.ID] == nil })
	var all []Read
	for batch, err := range sample.Visit(ctx, threads, parallel.Values(pages), func() func(*sample.Member, *nlp.Doc, *[]Read) {
		j := &judge{engine: e, reader: e.Linker.NewReader(), scorer: e.NewScorer()}
		return func(page *sample.Member, parse *nlp.Doc, out *[]Read) {
			*out = j.appendCases(*out, j.reader.Read(&page.Document, parse), slices.Clone(byDocument[page.ID]))
		}
	}) {
		if err != nil {
			return nil, err
		}
		all = append(all, *batch...)
	}
	return all, nil
}

func (j *judge) appendCases(out []Read, p *link.Page, wanted []*Reading) []Read {
	points := codepoint.NewIndex(p.Text)
	is := func(name string, r int32, c *link.Candidate) bool {
		if c != nil {
			k := j.engine.Linker.View.KB
			return name == k.ID(c.Entity) || name == k.Label(c.Entity) || name == k.Title(c.Entity)
		}
		return name == p.Label(r) || p.Referents[r].Type == mention.Date && name == p.Referents[r].Date.String()
	}
	supportOf := func(r *Reading, x *pair.Pair) int {
		return slices.IndexFunc(x.Supports, func(s pair.Support) bool {
			at := p.Bytes(&p.Mentions[s.Object])
			return r != nil && points.Points(int(at.Start)) < r.Span[1] && r.Span[0] < points.Points(int(at.End))
		})
	}
	j.scorer.Forces = func(x *pair.Pair) (labels []int32) {
		for _, r := range wanted {
			if supportOf(r, x) >= 0 && (is(r.Subject, x.Subject, p.Best(x.Subject)) || is(r.Subject, x.Subject, nil)) {
				labels = append(labels, int32(slices.IndexFunc(j.engine.Properties, func(b score.Binding) bool { return b.ID == r.Property })))
			}
		}
		return labels
	}
	for x := range j.findings(p, nil) {
		for i, r := range wanted {
			if r == nil || r.Property != j.engine.Properties[x.Label].ID || supportOf(r, x.Pair) < 0 {
				continue
			}
			claim, _ := j.scorer.Claim(x) // A forbidden one teaches too.
			if is(r.Subject, x.Pair.Subject, claim.Subject) && is(r.Object, x.Pair.Object, claim.Object) {
				k := j.scorer.Case(&claim, int32(supportOf(r, x.Pair)))
				k.Features = slices.Clone(k.Features)
				if j.engine.Model.Head != nil {
					j.scorer.Read(&k, x.Label)
				}
				out, wanted[i] = append(out, Read{r, k, x.Label, x.Forced}), nil
			}
		}
	}
	return out
}
