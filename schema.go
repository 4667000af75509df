package factmill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/nlp"
	"github.com/factmill/factmill/schema"
)

// WithSchema returns a model that also finds the relations of a schema. It shares its weights with m, and takes a few milliseconds an example.
func (m *Model) WithSchema(ctx context.Context, s *schema.Schema) (*Model, error) {
	if err := cmp.Or(s.Validate(), m.checkExtensible()); err != nil {
		return nil, err
	}
	relations, examples, err := described(s)
	if err != nil {
		return nil, err
	}
	extended, err := train.Extend(ctx, m.inner, relations, examples, nlp.English())
	if err != nil {
		return nil, err
	}
	// Not the new weights, whose last bits may differ between the machines of a cluster.
	extended.Checksum = crc32.Update(m.inner.Checksum, crc32.IEEETable, fmt.Appendf(nil, "%q", s.Relations))
	return &Model{extended}, nil
}

// checkExtensible refuses a model of features. Its gate, ranker and head know only the properties that it was trained on.
func (m *Model) checkExtensible() error {
	if m.inner.Neural != nil {
		return nil
	}
	return errors.New("the fast model, like any trained with --encoder fast, cannot take further relations; use the model \"builtin\", " +
		"or train a second model with `factmill train --encoder fast --gold FILE` and join the facts of both with `factmill merge`")
}

// described returns a schema's relations and its examples, as training takes them. s may be nil.
func described(s *schema.Schema) (relations []train.Relation, examples []*train.Labelled, err error) {
	if s == nil {
		return nil, nil, nil
	}
	if err := s.Validate(); err != nil {
		return nil, nil, err
	}
	for _, r := range s.Relations {
		relation := train.Relation{Property: score.Property{ID: r.ID, Label: r.ID}, Description: r.Description}
		for side, kind := range [...]string{r.Subject, r.Object} {
			relation.Phrases = restrict(&relation.Property, side, kind) || relation.Phrases
		}
		relations = append(relations, relation)
	}
	for id, example := range s.Examples() {
		examples = append(examples, train.Example(example.Text, train.Label{Property: id, Subject: spansOf(example.Subject), Object: spansOf(example.Object)}))
	}
	return relations, examples, nil
}

// restrict holds one side of a property to a type of the record, or else to a class of the KB, which it reports.
func restrict(p *score.Property, side int, name string) (isClass bool) {
	kind, isType := schema.TypeNamed(name)
	if isType && kind == "" {
		return false
	}
	if !isType {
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
