package factmill

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/nlp"
	"github.com/factmill/factmill/schema"
)

// WithSchema returns a model that also finds the relations of a schema. It shares its weights with m, and takes a few milliseconds an example.
func (m *Model) WithSchema(ctx context.Context, s *schema.Schema) (*Model, error) {
	relations, examples, err := described(s)
	if err != nil {
		return nil, err
	}
	extended, err := train.Extend(ctx, m.inner, relations, examples, nlp.English())
	if err != nil {
		return nil, err
	}
	return &Model{extended}, nil
}

// described returns a schema's relations and its examples, as training takes them. s may be nil.
func described(s *schema.Schema) (relations []train.Relation, examples []*train.Labelled, err error) {
	for i := 0; s != nil && i < len(s.Relations); i++ {
		r := &s.Relations[i]
		relation := train.Relation{Property: score.Property{ID: r.ID, Label: r.ID}, Description: r.Description}
		for side, kind := range [...]string{r.Subject, r.Object} {
			relation.Phrases = restrict(&relation.Property, side, kind) || relation.Phrases
		}
		relations = append(relations, relation)
		for _, marked := range r.Examples {
			example, err := schema.ParseExample(marked)
			if err != nil {
				return nil, nil, fmt.Errorf("relation %s: %w", r.ID, err)
			}
			examples = append(examples, train.Example(example.Text, train.Label{Property: r.ID, Subject: spansOf(example.Subject), Object: spansOf(example.Object)}))
		}
	}
	return relations, examples, nil
}

// restrict holds one side of a property to a type of the record, or else to a class of the KB, which it reports.
func restrict(p *score.Property, side int, name string) (isClass bool) {
	kind := fact.Type(strings.ToLower(name))
	if name == "" {
		return false
	}
	if !slices.Contains([]fact.Type{fact.Person, fact.Organisation, fact.Place, fact.Date, fact.Quantity, fact.Other}, kind) {
		p.Classes[side] = name
		p.Never[side][mention.Date], p.Never[side][mention.Quantity] = true, true
		return true
	}
	for t := range mention.Types {
		p.Never[side][t] = t.Public() != kind
	}
	p.Dated, p.Counted = side == 1 && kind == fact.Date, side == 1 && kind == fact.Quantity
	return kind == fact.Other
}

func spansOf(bytes [][2]int) (spans []nlp.Span) {
	for _, at := range bytes {
		spans = append(spans, nlp.Span{Start: int32(at[0]), End: int32(at[1])})
	}
	return spans
}
