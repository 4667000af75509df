package train

import (
	"context"
	"iter"
	"slices"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/extract"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/nlp"
)

// Of the findings that the KB cannot judge, one in so many is kept.
const unjudgedEvery = 4

// heldRow is a finding about something that training did not see.
type heldRow struct {
	fact     factKey
	sentence uint64
	features []float32
	judged   bool // The KB has some value for the subject and property, or people checked the property.
	right    bool
	stated   float32
	stray    bool
}

type factKey struct {
	subject, object uint64
	label           int32 // The Job's.
	view            extract.View
}

type heldRows struct {
	rows     []heldRow
	features []float32
}

// judge finds facts with a round's model on one thread, and says which are right.
type judge struct {
	*round
	finder *extract.Finder
	row    []float32
}

// appendHeld appends the findings about the round's hidden subjects and hidden gold texts.
func (r *round) appendHeld(ctx context.Context, rows []heldRow) ([]heldRow, error) {
	engine := extract.NewEngine(r.model, r.view)
	newJudge := func() *judge {
		j := &judge{round: r, finder: engine.NewFinder()}
		j.finder.BothViews = true
		return j
	}
	gold := slices.DeleteFunc(slices.Clone(r.Gold), func(g *Labelled) bool { return !g.judges() || !r.fold.Has(g.Hash) })
	for _, stream := range []func(func(*heldRows, error) bool){
		visit(ctx, r.Job, "testing on hidden facts", r.heldPages, func() func(*sample.Page, *nlp.Doc, *heldRows) { return newJudge().byKB }),
		visit(ctx, r.Job, "testing on hidden labels", gold, func() func(*Labelled, *nlp.Doc, *heldRows) { return newJudge().byPeople }),
	} {
		for batch, err := range stream {
			if err != nil {
				return nil, err
			}
			rows = append(rows, batch.rows...)
		}
	}
	return rows, nil
}

// find yields each finding of the page just read, with its index for the finder.
func (j *judge) find(keep func(subject int32) bool) iter.Seq2[int, *extract.Finding] {
	return func(yield func(int, *extract.Finding) bool) {
		for findings := range j.finder.Find(keep) {
			for i := range findings {
				if !yield(i, &findings[i]) {
					return
				}
			}
		}
	}
}

func (j *judge) add(out *heldRows, p *link.Page, x *extract.Finding, i int, row heldRow) {
	j.row = j.finder.AppendFeatures(j.row[:0], i)
	row.fact.label, row.fact.view, row.stray = j.jobLabels[x.Label], x.View, j.finder.Stray(x)
	row.stated = j.finder.Stated(x)
	row.sentence, row.features = p.SentenceKey(&p.Mentions[x.Pair.Supports[x.Support].Object]), keep(&out.features, j.row)
	out.rows = append(out.rows, row)
}

func (j *judge) byKB(page *sample.Page, parse *nlp.Doc, out *heldRows) {
	p := j.finder.Read(&page.Document, parse)
	for i, x := range j.find(func(r int32) bool { c := p.Best(r); return c != nil && j.view.Holds(c.Entity) }) {
		property, ok := j.finder.KBProperty(x.Label)
		// Where people have checked a property, they are the better judges of what the text view finds.
		if !ok || !j.view.HidesSlot(x.Subject.Entity, property) || x.View == extract.TextView && j.labels.checked[j.jobLabels[x.Label]] {
			continue
		}
		row := heldRow{fact: factKey{subject: uint64(x.Subject.Entity), object: p.Referents[x.Pair.Object].Key}}
		objects := p.Candidates(x.Pair.Object)
		if x.Object != nil {
			row.fact.object, objects = uint64(x.Object.Entity), []link.Candidate{*x.Object}
		}
		if target := &p.Referents[x.Pair.Object]; target.Type == mention.Date {
			for _, st := range j.KB.Dates(x.Subject.Entity) {
				row.judged = row.judged || st.Property == property
				row.right = row.right || st.Property == property && agrees(st, target.Date)
			}
		} else if len(objects) > 0 {
			row.judged = len(fold.Slot(j.KB.Out(x.Subject.Entity), property)) > 0
			row.right = slices.ContainsFunc(objects, func(c link.Candidate) bool { return j.KB.Has(x.Subject.Entity, property, c.Entity) })
		} else {
			continue
		}
		if row.judged || classify.Join(uint32(row.fact.subject), uint32(row.fact.object))%unjudgedEvery == 0 {
			j.add(out, p, x, i, row)
		}
	}
}

func (j *judge) byPeople(g *Labelled, parse *nlp.Doc, out *heldRows) {
	p := j.finder.Read(&g.Document, parse)
	verdicts := g.verdicts(p)
	for i, x := range j.find(func(int32) bool { return true }) {
		label := j.jobLabels[x.Label]
		if x.View == extract.TextView && slices.Contains(g.checked, label) && g.covers(p, x.Pair) {
			right := slices.Contains(verdicts[[2]int32{x.Pair.Subject, x.Pair.Object}].right, label)
			j.add(out, p, x, i, heldRow{fact: factKey{subject: g.Hash, object: uint64(x.Pair.Subject)<<32 | uint64(x.Pair.Object)}, judged: true, right: right})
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
