package train

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/ml/simd"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// listedBytes bounds the text that a model of terms learns from, as it holds a vector for each word.
const listedBytes = 2 << 20

var noVectors simd.Matrix

type statement struct {
	subject  kb.Entity
	property kb.Property
	object   kb.Entity
}

// statementsAmong yields the KB's statements between the entities of some terms, but for those that give a class.
func (j *Job) statementsAmong(terms []link.Term) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		entities := entitiesOf(terms)
		for _, e := range entities {
			for _, st := range j.KB.Out(e) {
				_, named := slices.BinarySearch(entities, st.Entity)
				if named && st.Entity != e && !j.givesClass(st.Property) && !yield(statement{e, st.Property, st.Entity}) {
					return
				}
			}
		}
	}
}

func (j *Job) givesClass(p kb.Property) bool {
	class, classed := j.KB.InstanceOf()
	return classed && p == class
}

func entitiesOf(terms []link.Term) []kb.Entity {
	var entities []kb.Entity
	for _, t := range terms {
		entities = append(entities, t.Entity)
	}
	slices.Sort(entities)
	return slices.DeleteFunc(slices.Compact(entities), func(e kb.Entity) bool { return e == kb.None })
}

// labelPages labels the pages with the KB's names and statements, as people would have, and moves them to the labelled texts.
func (j *Job) labelPages(ctx context.Context) error {
	if len(j.Sample.Pages) == 0 {
		return nil
	}
	var texts []*Labelled
	for batch, err := range visit(ctx, j, "matching names", j.Sample.Pages, func() func(*sample.Member, *nlp.Doc, *[]*Labelled) {
		var finder mention.Finder
		return func(page *sample.Member, parse *nlp.Doc, out *[]*Labelled) {
			*out = append(*out, j.labelPage(page, finder.Words(parse, noVectors)))
		}
	}) {
		if err != nil {
			return err
		}
		texts = append(texts, *batch...)
	}
	var checked []string
	named, matched := map[kb.Entity]bool{}, map[statement]bool{}
	for _, g := range texts {
		for _, t := range g.found {
			named[t.Entity] = true
		}
		for st := range j.statementsAmong(g.found) {
			matched[st] = true
		}
		for _, f := range g.Facts {
			if !slices.Contains(checked, f.Property) {
				checked = append(checked, f.Property)
			}
		}
	}
	j.addUnmatched(named, matched)
	// Pages with a known fact and pages with none each get half the budget.
	spent := map[bool]int{}
	for _, g := range texts {
		if known := len(g.Facts) > 0; spent[known] < listedBytes/2 {
			g.Checked, j.Gold = checked, append(j.Gold, g)
			spent[known] += len(g.Text)
		}
	}
	j.Sample = &sample.Sample{}
	return nil
}

func (j *Job) labelPage(page *sample.Member, p *mention.Discourse) *Labelled {
	terms := j.linker.Identify(p, link.Spans(j.linker.Listed(p)))
	spans := map[kb.Entity][]nlp.Span{}
	for _, t := range terms {
		spans[t.Entity] = append(spans[t.Entity], nlp.Span{Start: p.Words[t.Start].Start, End: p.Words[t.End-1].End})
	}
	// Beside people's labels these are weak: they neither teach the span head nor judge facts.
	g := &Labelled{Member: *page, sparse: true, Weak: !j.terms.FromKB, reading: reading{found: terms}}
	for _, e := range entitiesOf(terms) {
		class := append(j.linker.ClassNames(e), "")[0]
		g.Entities = append(g.Entities, Entity{Class: strings.Clone(class), Spans: spans[e]})
	}
	for _, st := range j.reviewed(slices.Collect(j.statementsAmong(terms)), spans) {
		g.Facts = append(g.Facts, Label{Property: strings.Clone(j.KB.PropertyID(st.property)), Subject: spans[st.subject], Object: spans[st.object]})
	}
	return g
}

// reviewed applies people's verdicts to the statements among the entities that a page names.
func (j *Job) reviewed(statements []statement, named map[kb.Entity][]nlp.Span) []statement {
	for sides, verdicts := range j.reviews {
		for i := 0; i < len(verdicts) && named[sides[0]] != nil && named[sides[1]] != nil; i++ {
			judged := statement{sides[0], verdicts[i].property, sides[1]}
			statements = slices.DeleteFunc(statements, func(st statement) bool { return st == judged })
			if verdicts[i].accepted {
				statements = append(statements, judged)
			}
		}
	}
	slices.SortFunc(statements, func(a, b statement) int {
		return cmp.Or(cmp.Compare(a.subject, b.subject), cmp.Compare(a.property, b.property), cmp.Compare(a.object, b.object))
	})
	return statements
}
