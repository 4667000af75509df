package train

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

// The stages at which training loses a label, in the order of the pipeline.
const (
	noSubject    = "the subject was not found in the text"
	noObject     = "the object was not found in the text"
	noSharedPage = "no page names both sides"
	oneReferent  = "both sides were read as one thing"
	notPaired    = "the sides were not paired: too far apart, denied, or of a rare kind"
	rareProperty = "the property has too few examples"
)

// followed is a label, and the stage that lost it or "".
type followed struct{ stage, subject, property, object string }

// follower follows labels through the stages on one thread.
type follower struct {
	describer
	page   *link.Page
	paired map[[2]int32]bool
}

// addLosses follows people's labels, and the KB's statements about the first pages, to see which of them the model could not learn from.
func (r *round) addLosses(ctx context.Context, losses *pipeline.Losses) error {
	for _, stream := range []iter.Seq2[*[]followed, error]{
		visit(ctx, r.Job, "counting losses", r.Gold, func() func(*Labelled, *nlp.Doc, *[]followed) {
			return (&follower{describer: r.newDescriber()}).followLabels
		}),
		visit(ctx, r.Job, "counting losses", r.Sample.Pages[:min(len(r.Sample.Pages), pilotPages)], func() func(*sample.Member, *nlp.Doc, *[]followed) {
			return (&follower{describer: r.newDescriber()}).followStatements
		}),
	} {
		for batch, err := range stream {
			if err != nil {
				return err
			}
			for _, f := range *batch {
				losses.Add(f.stage, f.subject, f.property, f.object)
			}
		}
	}
	return nil
}

func (f *follower) start(p *link.Page) {
	f.page, f.paired = p, map[[2]int32]bool{}
	for _, x := range f.writer.Pairs(p, nil) {
		f.paired[[2]int32{x.Subject, x.Object}] = true
	}
}

// stage returns where a label is lost whose sides may be any of these referents.
func (f *follower) stage(subjects, objects []int32, label int32) string {
	paired := slices.ContainsFunc(subjects, func(s int32) bool {
		return slices.ContainsFunc(objects, func(o int32) bool { return f.paired[[2]int32{s, o}] })
	})
	switch {
	case len(subjects) == 0:
		return noSubject
	case len(objects) == 0:
		return noObject
	case !paired && slices.Equal(subjects, objects):
		return oneReferent
	case !paired:
		return notPaired
	case !slices.Contains(f.jobLabels, label):
		return rareProperty
	}
	return ""
}

func (f *follower) followLabels(g *Labelled, parse *nlp.Doc, out *[]followed) {
	f.start(g.read(f.reader, parse, g.taught))
	f.appendLabels(g, out)
}

func (f *follower) appendLabels(g *Labelled, out *[]followed) {
	for _, l := range g.Facts {
		stage := f.stage(referentsAt(f.page.Discourse, l.Subject), referentsAt(f.page.Discourse, l.Object), l.label)
		*out = append(*out, followed{stage, l.Subject[0].In(g.Text), f.labels.properties[l.label].Label, l.Object[0].In(g.Text)})
	}
}

// followStatements follows those about the page's entity, and those between two others that it names.
func (f *follower) followStatements(page *sample.Member, parse *nlp.Doc, out *[]followed) {
	f.start(f.reader.Read(&page.Document, parse))
	referents, subjects := map[kb.Entity][]int32{}, []kb.Entity{f.page.Entity}
	for r := range int32(len(f.page.Referents)) {
		for _, c := range f.page.Candidates(r) {
			referents[c.Entity] = append(referents[c.Entity], r)
		}
		if best := f.page.Best(r); best != nil && f.page.Entity == kb.None && !slices.Contains(subjects, best.Entity) {
			subjects = append(subjects, best.Entity)
		}
	}
	for _, e := range subjects {
		for _, st := range f.KB.Out(e) {
			if e == f.page.Entity || referents[st.Entity] != nil {
				*out = append(*out, f.follow(f.stage(referents[e], referents[st.Entity], int32(st.Property)), statement{e, st.Property, st.Entity}))
			}
		}
	}
}

func (j *Job) follow(stage string, st statement) followed {
	name := func(e kb.Entity) string { return cmp.Or(j.KB.Label(e), j.KB.ID(e)) }
	return followed{stage, name(st.subject), j.KB.PropertyLabel(st.property), name(st.object)}
}

// addUnmatched adds the KB's statements that label no page, given the entities that the pages name and the statements that they match.
func (j *Job) addUnmatched(named map[kb.Entity]bool, matched map[statement]bool) {
	for e := range kb.Entity(j.KB.Entities()) {
		for _, out := range j.KB.Out(e) {
			st, stage := statement{e, out.Property, out.Entity}, noSharedPage
			switch {
			case matched[st] || j.givesClass(st.property):
				continue
			case !named[e]:
				stage = noSubject
			case !named[st.object]:
				stage = noObject
			}
			f := j.follow(stage, st)
			j.unmatched.Add(f.stage, f.subject, f.property, f.object)
		}
	}
}
