package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train/finetune"
	"github.com/factmill/factmill/nlp"
)

// Relation is one of the user's own, as a schema describes it.
type Relation struct {
	score.Property
	Description string
	Phrases     bool // Its sides may be common nouns.
}

// Extend returns a neural model that also finds some described relations, and those of the labelled texts that it lacks.
// All that it found before stays as it was, but for a property that a relation replaces.
func Extend(ctx context.Context, from *score.Model, relations []Relation, labelled []*Labelled, parser *nlp.Pipeline) (*score.Model, error) {
	if from.Neural == nil {
		return nil, errors.New("this model cannot learn from descriptions; use the built-in one, or one that was trained with an encoder")
	}
	m, relations := *from, withLabelled(relations, labelled)
	m.Properties = slices.Clone(m.Properties)
	mutual := mutualFacts(labelled)
	for i, r := range relations {
		relations[i].OneWay = mutual[r.ID]*oneMutualIn <= r.Examples
		m.Profile.Phrases = m.Profile.Phrases || r.Phrases && !m.Profile.Terms
	}
	e := finetune.Extension{Model: m.Neural, Reading: finetune.Reading{Tokenizer: m.Neural.Encoder.Tokenizer, Places: m.Neural.Encoder.Places(),
		Classes: m.Neural.Classes, OwnEntities: m.Profile.Terms, Extras: mention.Extras{Amounts: m.Profile.Amounts, News: m.Profile.News}}}
	m.Profile.Phrases = m.Profile.Phrases || !m.Profile.Terms && marksPhrases(from, labelled, parser)
	linker := score.NewEngine(&m, nil).Linker
	linker.NeedsVectors = false
	reader, texts := linker.NewReader(), parser.NewParser()
	for _, g := range labelled {
		e.Texts = append(e.Texts, g.forRelations(relations, reader.Read(&g.Document, texts.Parse(g.Text))))
	}
	for _, r := range relations {
		e.Relations = append(e.Relations, finetune.Relation{Description: r.Description, OneWay: r.OneWay, Fits: func(p *mention.Discourse, subject, object int32) bool {
			kind := func(m int32) mention.Type { return p.Referents[p.Mentions[m].Referent].Type }
			return !kind(subject).IsValue() && (kind(subject) == mention.Other || !r.Never[0][kind(subject)]) && (kind(object) == mention.Other || !r.Never[1][kind(object)])
		}})
		if r.Description == "" && r.Examples < minExamples {
			return nil, fmt.Errorf("%w: %s has %d labelled facts, and needs %d or a description in a schema", ErrTooFewLabels, r.ID, r.Examples, minExamples)
		}
	}
	columns, err := e.Columns(ctx, texts)
	if err != nil {
		return nil, err
	}
	m.Neural = m.Neural.WithColumns(len(m.Properties), columns.Columns(0, len(relations)))
	for i, r := range relations {
		r.Local = e.Local(i)
		m.Properties = append(m.Properties, r.Property)
		if old := slices.IndexFunc(m.Properties, func(p score.Property) bool { return p.ID == r.ID }); old < len(m.Properties)-1 {
			m.Learner, m.Classifier = score.NeuralLearner, nil // Its labels would no longer be the properties.
			m.Neural = m.Neural.WithoutColumn(old, len(m.Properties))
			m.Properties = slices.Delete(m.Properties, old, old+1)
		}
	}
	return &m, nil
}

// withLabelled adds a relation for each property of the labels that has none, and counts the examples of all.
func withLabelled(relations []Relation, labelled []*Labelled) []Relation {
	relations = slices.Clone(relations)
	for _, g := range labelled {
		for _, f := range g.Facts {
			at := relationNamed(relations, f.Property)
			if at < 0 {
				at, relations = len(relations), append(relations, Relation{Property: score.Property{ID: f.Property, Label: f.Property}})
			}
			relations[at].Examples += flag(!f.False)
		}
	}
	return relations
}

// A relation holds both ways if more than one in so many of its examples is also labelled in reverse.
const oneMutualIn = 10

// mutualFacts counts, for each property, the facts whose reverse is labelled too, on the same words.
func mutualFacts(labelled []*Labelled) map[string]int {
	type stated struct {
		text, property  string
		subject, object nlp.Span
	}
	seen, counts := map[stated]bool{}, map[string]int{}
	for _, g := range labelled {
		for _, f := range g.Facts {
			if f.False || len(f.Subject) == 0 || len(f.Object) == 0 {
				continue
			}
			seen[stated{g.Text, f.Property, f.Subject[0], f.Object[0]}] = true
			counts[f.Property] += 2 * flag(seen[stated{g.Text, f.Property, f.Object[0], f.Subject[0]}])
		}
	}
	return counts
}

func relationNamed(relations []Relation, id string) int {
	return slices.IndexFunc(relations, func(r Relation) bool { return r.ID == id })
}

// marksPhrases reports whether some property often has a labelled side that the model takes for no mention.
func marksPhrases(m *score.Model, labelled []*Labelled, pipeline *nlp.Pipeline) bool {
	const texts, oneIn = 200, 3
	reader, parser, leads := score.NewEngine(m, nil).Linker.NewReader(), pipeline.NewParser(), map[string]int{}
	for _, g := range labelled[:min(len(labelled), texts)] {
		p := reader.Read(&g.Document, parser.Parse(g.Text))
		for _, f := range g.Facts {
			leads[f.Property] += oneIn*flag(referentsAt(p.Discourse, f.Subject) == nil || referentsAt(p.Discourse, f.Object) == nil) - 1
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(leads)), func(lead int) bool { return lead > 0 })
}

// forRelations gives a text's facts under the numbers of some relations, among the mentions that a model found there.
func (g *Labelled) forRelations(relations []Relation, p *link.Page) *finetune.Text {
	t := &finetune.Text{Text: g.Text, Date: g.Date, Doubt: weakDoubt * boost.Flag(g.Weak)}
	for _, id := range g.Checked {
		t.Checked = append(t.Checked, int32(relationNamed(relations, id)))
	}
	for _, f := range g.Facts {
		t.Facts = append(t.Facts, finetune.Fact{Property: int32(relationNamed(relations, f.Property)), Subject: f.Subject, Object: f.Object, False: f.False})
	}
	t.Fill(p.Discourse, true)
	return t
}
