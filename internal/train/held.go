package train

import (
	"context"
	"iter"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// Of the findings that the KB cannot judge, one in so many is kept.
const unjudgedEvery = 4

// heldRow is a finding about something that training did not see.
type heldRow struct {
	fact     factKey
	inputs   score.Inputs
	vote     score.Vote      // Of its best sentence.
	measures *score.Measures // Only if it is judged, and the model has a head.
	floor    float32
	allowed  bool // The KB's constraints let it be a fact.
	judged   bool // The KB has some value for the subject and property, or people checked the property.
	right    bool
}

type factKey struct {
	subject, object uint64
	label           int32 // The Job's.
}

// judge finds facts with a round's model on one thread, and says which are right.
type judge struct {
	round  *round
	engine *score.Engine
	reader *link.Reader
	scorer *score.Scorer
}

// appendHeld appends the findings about the round's hidden subjects and hidden gold texts.
func (r *round) appendHeld(ctx context.Context, rows []heldRow) ([]heldRow, error) {
	engine := score.NewEngine(r.model, r.view)
	newJudge := func() *judge {
		j := &judge{r, engine, engine.Linker.NewReader(), engine.NewScorer()}
		j.scorer.BothModes = true
		return j
	}
	gold := slices.DeleteFunc(slices.Clone(r.Gold), func(g *Labelled) bool { return !g.judges() || !r.fold.Has(g.Hash) })
	for _, stream := range []iter.Seq2[*[]heldRow, error]{
		visit(ctx, r.Job, "testing on hidden facts", r.heldPages, func() func(*sample.Member, *nlp.Doc, *[]heldRow) { return newJudge().byKB }),
		visit(ctx, r.Job, "testing on hidden labels", gold, func() func(*Labelled, *nlp.Doc, *[]heldRow) { return newJudge().byPeople }),
	} {
		for batch, err := range stream {
			if err != nil {
				return nil, err
			}
			rows = append(rows, *batch...)
		}
	}
	return rows, nil
}

// findings yields each finding of a page whose subject passes keep.
func (j *judge) findings(p *link.Page, keep func(subject int32) bool) iter.Seq[*score.Finding] {
	return func(yield func(*score.Finding) bool) {
		for findings := range j.scorer.Findings(p, keep) {
			for i := range findings {
				if !yield(&findings[i]) {
					return
				}
			}
		}
	}
}

func (j *judge) add(out *[]heldRow, x *score.Finding, row heldRow) {
	claim, allowed := j.scorer.Claim(x)
	row.fact.label, row.inputs, row.allowed, row.vote = j.round.jobLabels[x.Label], x.Inputs, allowed, j.scorer.Vote(&claim, x.Support)
	row.floor = j.scorer.Floor(x)
	if row.judged && j.engine.Model.Head != nil {
		k := j.scorer.Case(&claim, x.Support)
		j.scorer.Read(&k, x.Label)
		row.measures = &k.Measures
	}
	*out = append(*out, row)
}

func (j *judge) byKB(page *sample.Member, parse *nlp.Doc, out *[]heldRow) {
	p, view, k := j.reader.Read(&page.Document, parse), j.round.view, j.round.KB
	hidden := func(r int32) bool {
		c := p.Best(r)
		return c != nil && view.Holds(c.Entity)
	}
	for x := range j.findings(p, hidden) {
		bound := &j.engine.Properties[x.Label]
		// Where people have checked a property, they are the better judges of what is found by text alone.
		if !bound.InKB || !view.HidesSlot(x.Subject.Entity, bound.Property) || x.Mode == score.ByText && j.round.labels.checked[j.round.jobLabels[x.Label]] {
			continue
		}
		row := heldRow{fact: factKey{subject: uint64(x.Subject.Entity), object: p.Referents[x.Pair.Object].Key}}
		objects := p.Candidates(x.Pair.Object)
		if x.Object != nil {
			row.fact.object, objects = uint64(x.Object.Entity), []link.Candidate{*x.Object}
		}
		if target := &p.Referents[x.Pair.Object]; target.Type == mention.Date {
			for _, st := range k.Dates(x.Subject.Entity) {
				row.judged = row.judged || st.Property == bound.Property
				row.right = row.right || st.Property == bound.Property && agrees(st, target.Date)
			}
		} else if target.Type == mention.Quantity {
			standing := k.AmountStanding(x.Subject.Entity, bound.Property, target.Amount, kb.Date{})
			row.judged, row.right = standing.Filled, standing.Status == fact.Known
		} else if len(objects) > 0 {
			row.judged = len(kb.WithProperty(k.Out(x.Subject.Entity), bound.Property)) > 0
			row.right = slices.ContainsFunc(objects, func(c link.Candidate) bool { return k.Has(x.Subject.Entity, bound.Property, c.Entity) })
		} else {
			continue
		}
		if row.judged || classify.Join(uint32(row.fact.subject), uint32(row.fact.object))%unjudgedEvery == 0 {
			j.add(out, x, row)
		}
	}
}

func (j *judge) byPeople(g *Labelled, parse *nlp.Doc, out *[]heldRow) {
	p := g.read(j.reader, parse, g.found)
	verdicts := g.verdicts(p)
	for x := range j.findings(p, nil) {
		label := j.round.jobLabels[x.Label]
		if x.Mode == score.ByText && slices.Contains(g.checked, label) && g.covers(p, x.Pair) {
			right := slices.Contains(verdicts[[2]int32{x.Pair.Subject, x.Pair.Object}].right, label)
			j.add(out, x, heldRow{fact: g.keyOf(x.Pair), judged: true, right: right})
		}
	}
}

func countJudged(rows []heldRow) (n int) {
	for i := range rows {
		if rows[i].judged {
			n++
		}
	}
	return n
}
