package train

import (
	"context"
	"slices"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train/finetune"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/nlp"
)

// judged is a fact that a neural model found in a text which it never saw.
type judged struct {
	label int32
	logit float32
	right bool
}

// Calibrate calibrates a neural model on texts that it never saw. Their facts give its properties by their place.
func Calibrate(ctx context.Context, m *score.Model, texts []*finetune.Text, parser *nlp.Parser) error {
	r := &round{Job: &Job{Progress: func(string, string, int64, int64) {}}, model: m}
	for label := range m.Properties {
		r.jobLabels = append(r.jobLabels, int32(label))
	}
	r.labels.properties = m.Properties
	for _, t := range texts {
		g := &Labelled{Member: sample.Member{Document: corpus.Document{Text: t.Text, Date: t.Date, Parse: parser.Parse(t.Text)}}, checked: t.Checked}
		for _, f := range t.Facts {
			if int(f.Property) < len(m.Properties) {
				g.Facts = append(g.Facts, Label{Subject: f.Subject, Object: f.Object, label: f.Property})
			}
		}
		r.Gold = append(r.Gold, g)
	}
	return r.calibrateNeural(ctx, r.Gold, nil)
}

// calibrateNeural scales the model's log-odds by how its facts fare in texts that it never saw, joins it to a model of features unless
// that is nil, and notes how often the result agrees with the labels. It does not shift them: the texts are few, and labellers pass over facts that are stated.
func (r *round) calibrateNeural(ctx context.Context, held []*Labelled, features *score.Model) error {
	m := r.model
	facts, _, err := r.judgeNeural(ctx, held)
	if err != nil || len(facts) < minJudged {
		return err
	}
	trials := make([]trial, len(facts))
	for i, f := range facts {
		trials[i] = trial{f.logit, score.Summary{0, f.logit}, f.right, 1}
	}
	for i, slope := 0, max(1+regress(trials, 5)[1], leastSlope); i < len(m.Properties); i++ {
		m.Properties[i].Slope = slope
	}
	if features != nil {
		m.Learner, m.Classifier, m.Rankers, m.Profile = features.Learner, features.Classifier, features.Rankers, features.Profile
	}
	facts, labels, err := r.judgeNeural(ctx, held)
	for _, f := range facts {
		noteAgreement(&m.Properties[f.label], float64(boost.Sigmoid(f.logit)), f.right)
	}
	for _, f := range labels {
		m.Report.Losses.Add(f.stage, f.subject, f.property, f.object)
	}
	m.Report.Calibrated = true
	return err
}

// judgeNeural judges the facts that the model finds in some texts, and follows their labels through its stages.
func (r *round) judgeNeural(ctx context.Context, held []*Labelled) (facts []judged, labels []followed, _ error) {
	type results struct {
		facts  []judged
		labels []followed
	}
	engine := score.NewEngine(r.model, r.view)
	engine.Linker.Encoder = r.Encoder
	for batch, err := range visit(ctx, r.Job, "testing on hidden labels", held, func() func(*Labelled, *nlp.Doc, *results) {
		j, f := &judge{r, engine, engine.Linker.NewReader(), engine.NewScorer()}, &follower{describer: describer{round: r}}
		return func(g *Labelled, parse *nlp.Doc, out *results) {
			p := j.reader.Read(&g.Document, parse)
			verdicts := g.verdicts(p)
			for x := range j.findings(p, nil) {
				if label := r.jobLabels[x.Label]; slices.Contains(g.checked, label) {
					out.facts = append(out.facts, judged{x.Label, x.Logit, slices.Contains(verdicts[[2]int32{x.Pair.Subject, x.Pair.Object}].right, label)})
				}
			}
			f.page, f.paired = p, j.reader.NeuralReader().Paired()
			f.appendLabels(g, &out.labels)
		}
	}) {
		if err != nil {
			return nil, nil, err
		}
		facts, labels = append(facts, batch.facts...), append(labels, batch.labels...)
	}
	return facts, labels, nil
}
