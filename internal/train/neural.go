package train

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/ml/bert"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/pipeline/neural"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/train/finetune"
	"github.com/factmill/factmill/nlp"
)

// Tuning is what a neural model starts from.
type Tuning struct {
	// One of these: a pretrained encoder, which training changes; or a whole neural model, which it copies.
	Encoder   *bert.Model
	Model     *score.Model
	Relations []Relation // Those that a schema describes.
	Parser    *nlp.Pipeline
	Store     *checkpoint.Store
}

const (
	// A run reads about tuningTokens, in as many passes as that takes within these bounds, and in at least tuningSteps.
	tuningTokens, tuningSteps = 1_100_000, 700
	leastTokens               = 20_000 // However few the labels are.
	leastPasses, mostPasses   = 3, 20
	tuningRate, smallEncoder  = 2.5e-4, 384 * 6 // The rate for an encoder whose width and layers multiply to no more than this.
	bytesPerToken             = 4.5
	// One in heldEvery of the checked texts is kept from tuning to calibrate it, up to mostHeld, if that makes leastHeld.
	heldEvery, leastHeld, mostHeld = 12, 8, 250
	leastSlope                     = 0.25
	// sparseDoubt is how many of a page's facts a KB is taken to lack.
	sparseDoubt = 0.7
)

// tune trains a neural model on the labelled texts.
func (j *Job) tune(ctx context.Context) (*score.Model, error) {
	plain, held := *j, []*Labelled(nil)
	plain.Gold, held = j.holdSome()
	j, err := plain.prepared(ctx)
	if err != nil {
		return nil, err
	}
	r := &round{Job: j, model: &score.Model{Learner: score.NeuralLearner, Profile: j.Profile, Lexicon: &link.Lexicon{Terms: j.terms}}}
	job := finetune.Job{Encoder: j.Tuning.Encoder, Parser: j.Tuning.Parser,
		Reading: finetune.Reading{Classes: neural.NameClasses, OwnEntities: j.Profile.Terms, Extras: mention.Extras{Amounts: j.Profile.Amounts, News: j.Profile.News}},
		Seed:    j.Seed, Threads: j.Threads, Store: j.Tuning.Store,
		Progress: func(step, steps int, _ finetune.Losses) {
			j.Progress("tuning the encoder", "steps", int64(step), int64(steps))
		}}
	if start := j.Tuning.Model; start != nil {
		job.Encoder, job.Heads, r.model.Lexicon = start.Neural.Encoder.Model(), start.Neural.Heads, start.Lexicon
	}
	if j.Profile.Terms {
		job.Classes, r.view, r.model.Lexicon = j.terms.Classes, j.linker.View, &link.Lexicon{Terms: j.terms}
	}
	var features *score.Model
	if j.Profile.Terms && !j.terms.FromKB && held != nil && len(plain.Sample.Pages) == 0 {
		plain.Tuning = nil
		if features, err = plain.Run(ctx); err != nil {
			return nil, err
		}
	}
	for _, g := range slices.Concat(j.Gold, held) {
		g.reading = reading{}
		g.number(func(name string) int32 { return j.labels.number(j.KB, name) })
	}
	r.chooseLabelled(features)
	texts, err := r.texts(ctx, j.Gold)
	if err != nil {
		return nil, err
	}
	if job.Properties = len(r.model.Properties); job.Properties == 0 {
		return nil, fmt.Errorf("%w: no property has %d labelled facts", ErrTooFewLabels, minExamples)
	}
	job.Columns[finetune.Stated] = j.Tuning.columns(r.model.Properties)
	tokens := float64(j.textBytes()) / bytesPerToken
	passes := min(max(tuningTokens/tokens, leastPasses), mostPasses)
	passes = max(passes, leastTokens/tokens)
	job.Sources = []finetune.Source{{Texts: texts, Passes: passes}}
	job.BatchTokens = min(max(int(passes*tokens)/tuningSteps/finetune.Shards, 64), 512)
	job.Rate = min(tuningRate, tuningRate*smallEncoder/float32(job.Encoder.Width*job.Encoder.Layers)) // A larger encoder takes smaller steps.
	if r.model.Neural, err = job.Run(ctx); err != nil {
		return nil, err
	}
	report := finetune.Report(job.Sources)
	r.model.Report.Pages, r.model.Report.Words, r.model.Report.Labels = report.Pages, report.Words, report.Labels
	r.model.Report.Losses = j.unmatched
	return r.model, r.calibrateNeural(ctx, held, features)
}

// columns starts each property as the model that is tuned finds it: by its own weights, or else by its description or its name.
func (t *Tuning) columns(properties []score.Property) [][]float32 {
	if t.Model == nil {
		return nil
	}
	reader, columns := t.Model.Neural.NewReader(), [][]float32{neural.Weights(t.Model.Neural.Stated, neural.Same)}
	for _, p := range properties {
		own, described := slices.IndexFunc(t.Model.Properties, func(q score.Property) bool { return q.ID == p.ID && (q.Label == p.Label || p.Label == p.ID) }), relationNamed(t.Relations, p.ID)
		switch {
		case described >= 0:
			columns = append(columns, reader.Describe(t.Relations[described].Description))
		case own >= 0:
			columns = append(columns, neural.Weights(t.Model.Neural.Stated, neural.Column(int32(own))))
		default:
			columns = append(columns, reader.Describe(strings.ReplaceAll(p.Label, "_", " ")))
		}
	}
	return columns
}

// chooseLabelled gives the model the properties that have enough labelled facts, or else those of the model of features that it is to join.
func (r *round) chooseLabelled(features *score.Model) {
	if features != nil {
		for _, p := range features.Properties {
			p.Agreement = [len(score.Thresholds)]score.Agreement{}
			r.model.Properties, r.jobLabels = append(r.model.Properties, p), append(r.jobLabels, r.labels.number(r.KB, p.ID))
		}
		return
	}
	counts := make([]int, len(r.labels.properties))
	for _, g := range r.Gold {
		for _, f := range g.Facts {
			counts[f.label] += flag(!f.False)
		}
	}
	for label, p := range r.labels.properties {
		if p.Examples = counts[label]; p.Examples >= minExamples && !slices.Contains(r.Without, p.ID) {
			r.model.Properties, r.jobLabels = append(r.model.Properties, p), append(r.jobLabels, int32(label))
		}
	}
}

// holdSome parts the labelled texts into those to learn from and those to calibrate on.
func (j *Job) holdSome() (taught, held []*Labelled) {
	for _, g := range j.Gold {
		if len(g.Checked) > 0 && !g.Weak && (g.Hash+j.Seed)%heldEvery == 0 && len(held) < mostHeld {
			held = append(held, g)
		} else {
			taught = append(taught, g)
		}
	}
	if len(held) < leastHeld {
		return j.Gold, nil
	}
	return taught, held
}

// texts turns labelled texts into a tuner's. Where names are not labelled, it takes them from the model that it starts from, or from the rules.
func (r *round) texts(ctx context.Context, labelled []*Labelled) ([]*finetune.Text, error) {
	linker := link.New(nil, &link.Lexicon{}, pipeline.Profile{Portable: true, Amounts: r.Profile.Amounts, News: r.Profile.News})
	if r.Tuning.Model != nil {
		linker.Neural = r.Tuning.Model.Neural
	}
	batches, err := parallel.Collect(visit(ctx, r.Job, "reading the labels", labelled, func() func(*Labelled, *nlp.Doc, *[]*finetune.Text) {
		reader := linker.NewReader()
		return func(g *Labelled, parse *nlp.Doc, out *[]*finetune.Text) {
			t := r.text(g)
			if r.Profile.Terms {
				t.Marks = finetune.Marks{Names: len(g.Entities) > 0 && (!g.sparse || !g.Weak), Others: true}
				t.Entities = g.entities(r.terms.Classes)
				t.AddSides(nil, 0)
			} else {
				t.Fill(reader.Read(&g.Document, parse).Discourse, true)
			}
			*out = append(*out, t)
		}
	}))
	var texts []*finetune.Text
	for _, batch := range batches {
		texts = append(texts, *batch...)
	}
	return texts, err
}

// text gives a text's facts under the model's numbers.
func (r *round) text(g *Labelled) *finetune.Text {
	t := &finetune.Text{Text: g.Text, Date: g.Date}
	for _, label := range g.checked {
		if at := slices.Index(r.jobLabels, label); at >= 0 && (!g.sparse || len(g.Facts) > 0) {
			t.Checked = append(t.Checked, int32(at))
		}
	}
	for _, f := range g.Facts {
		if at := slices.Index(r.jobLabels, f.label); at >= 0 {
			t.Facts = append(t.Facts, finetune.Fact{Property: int32(at), Subject: f.Subject, Object: f.Object, False: f.False})
		}
	}
	t.Doubt = max(weakDoubt*boost.Flag(g.Weak), sparseDoubt*boost.Flag(g.sparse))
	return t
}

func (g *Labelled) entities(classes []mention.Class) (entities []finetune.Entity) {
	for _, e := range g.Entities {
		entities = append(entities, finetune.Entity{Class: classNamed(classes, e.Class), Spans: e.Spans})
	}
	return entities
}
