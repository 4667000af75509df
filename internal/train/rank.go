package train

import (
	"cmp"
	"context"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/extract"
	"github.com/factmill/factmill/internal/pipeline/fold"
)

const (
	// unjudgedWeight is how much a finding counts as wrong when the KB has no value at all for its subject and
	// property. With none, the ranker could not tell that films have no place of birth.
	unjudgedWeight = 0.07
	// strayWeight is the same for other subjects and for unlinked objects, where such findings are far more often wrong.
	strayWeight = 0.3
	maxTrees    = 220
)

const (
	// minJudged is the fewest judged facts from which a confidence is calibrated.
	minJudged = 50
	// uncheckedOffset is where a property starts that people labelled only where it holds. It has met few sure negatives.
	uncheckedOffset = -2
	// maxRows bounds what each ranker learns from.
	maxRows        = 150_000
	scoredTogether = 256
)

// fitRankers trains each view's ranker, and notes how well its facts agree with what was hidden.
func (j *Job) fitRankers(ctx context.Context, m *extract.Model, held []heldRow) error {
	properties := map[int32]*extract.Property{}
	for i := range m.Properties {
		properties[j.labels.number(j.KB, m.Properties[i].ID)] = &m.Properties[i]
	}
	for view := range extract.View(len(m.Rankers)) {
		j.Progress("calibrating", "rankers", int64(view), int64(len(m.Rankers)))
		var rows []heldRow
		judged := 0
		for _, row := range held {
			if row.fact.view == view && properties[row.fact.label] != nil {
				if rows = append(rows, row); row.judged {
					judged++
				}
			}
		}
		if m.Rankers[view].Doubt = min(max(2/float32(judged+1), 0.002), 0.1); judged < minJudged {
			continue
		}
		j.fitOffsets(rows, view, properties)
		facts, err := j.fitRanker(ctx, &m.Rankers[view], rows)
		if err != nil {
			return err
		}
		for _, f := range facts {
			// The report is of the view that most of a property's facts come from.
			if p := properties[f.fact.label]; f.judged && (view == extract.EntityView || m.TextOnly || p.Dated) {
				noteAgreement(p, float64(extract.Temper(m.Rankers[view].Probability(f.evidence, f.stray, 1), f.stated)), f.right)
				m.Report.Calibrated = true
			}
		}
	}
	return nil
}

func noteAgreement(p *extract.Property, confidence float64, right bool) {
	for i, threshold := range extract.Thresholds {
		if confidence >= threshold {
			if p.Agreement[i].Judged++; right {
				p.Agreement[i].Right++
			}
		}
	}
}

func (r *heldRow) weight() float32 {
	if r.judged {
		return 1
	}
	if r.stray {
		return strayWeight * unjudgedEvery
	}
	return unjudgedWeight * unjudgedEvery
}

// fitOffsets shifts each property's log-odds to fit its rows, and puts the shift into their features.
func (j *Job) fitOffsets(rows []heldRow, view extract.View, properties map[int32]*extract.Property) {
	byLabel := map[int32][]trial{}
	for label, p := range properties {
		if byLabel[label] = nil; len(j.Gold) > 0 && j.TextOnly && !j.labels.checked[label] && slices.Contains(j.labels.checked, true) {
			p.Offsets[view] = uncheckedOffset
		}
	}
	for _, r := range rows {
		start := r.features[0] + properties[r.fact.label].Offsets[view]
		byLabel[r.fact.label] = append(byLabel[r.fact.label], trial{start, extract.Evidence{1}, r.right, r.weight()})
	}
	for label, trials := range byLabel {
		properties[label].Offsets[view] += regress(trials, 4)[0]
	}
	for _, r := range rows {
		r.features[1] = properties[r.fact.label].Offsets[view]
		r.features[0] += r.features[1]
	}
}

// heldFact is the row of a fact's best sentence, with all its sentences summed up.
type heldFact struct {
	*heldRow
	evidence extract.Evidence
}

// fitRanker trains trees on each half of the subjects to score the other half, so that calibration
// sees honest scores. The ranker is then the mean of the two.
func (j *Job) fitRanker(ctx context.Context, ranker *extract.Ranker, rows []heldRow) ([]heldFact, error) {
	scores := make([]float32, len(rows))
	var halves [2]boost.Trees
	for part := range uint32(2) {
		half := fold.Fold{Part: part, Parts: 2, Seed: j.Seed + 1}
		var others []boost.Row
		for i, r := range rows {
			if !half.Has(r.fact.subject) && i%(1+len(rows)/(2*maxRows)) == 0 {
				others = append(others, boost.Row{Features: r.features, Right: r.right, Weight: r.weight()})
			}
		}
		trees, err := boost.Train(ctx, others, min(maxTrees, 10+len(rows)/400), j.Threads)
		if err != nil {
			return nil, err
		}
		var batch boost.Batch
		for start := 0; start < len(rows); start += scoredTogether {
			chunk := rows[start:min(start+scoredTogether, len(rows))]
			batch.Reset(len(chunk), len(chunk[0].features))
			for i := range chunk {
				batch.Add(chunk[i].features)
			}
			for i, score := range batch.Scores(trees) {
				if half.Has(chunk[i].fact.subject) {
					scores[start+i] = score
				}
			}
		}
		halves[part] = trees
	}
	ranker.Trees = boost.Mean(halves[0], halves[1])
	facts := mergeHeld(rows, scores)
	var topical, stray []trial
	for _, f := range facts {
		if t := (trial{f.evidence[1], f.evidence, f.right, f.weight()}); f.stray {
			stray = append(stray, t)
		} else if f.judged {
			topical = append(topical, t)
		}
	}
	ranker.Calibration, ranker.StrayCalibration = regress(topical, 5), regress(stray, 5)
	return facts, nil
}

// mergeHeld groups rows into facts, as the reduce does.
func mergeHeld(rows []heldRow, scores []float32) []heldFact {
	var order []int
	for i := range rows {
		if scores[i] >= extract.ScoreFloor {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		x, y := &rows[a].fact, &rows[b].fact
		return cmp.Or(cmp.Compare(x.subject, y.subject), cmp.Compare(x.label, y.label), cmp.Compare(x.object, y.object), cmp.Compare(scores[b], scores[a]), a-b)
	})
	var facts []heldFact
	for len(order) > 0 {
		first := &rows[order[0]]
		var best []float32
		var sentences []uint64
		for ; len(order) > 0 && rows[order[0]].fact == first.fact; order = order[1:] {
			if sentence := rows[order[0]].sentence; len(best) == 0 ||
				len(best) < extract.MaxEvidence && scores[order[0]] >= extract.SupportFloor && !slices.Contains(sentences, sentence) {
				best, sentences = append(best, scores[order[0]]), append(sentences, sentence)
			}
		}
		facts = append(facts, heldFact{first, extract.Summarise(best)})
	}
	return facts
}

// trial is a row of a logistic regression that starts from given log-odds.
type trial struct {
	start  float32
	inputs extract.Evidence
	right  bool
	weight float32
}

// regress fits the weights by Newton's method, one weight at a time. ridge pulls them toward zero.
func regress(trials []trial, ridge float64) (weights extract.Evidence) {
	for range 40 {
		moved := 0.0
		for i := range weights {
			slope, curve := ridge*float64(weights[i]), ridge
			for _, t := range trials {
				if t.inputs[i] == 0 {
					continue
				}
				p := boost.Sigmoid(t.start)
				curve += float64(t.weight * p * (1 - p) * t.inputs[i] * t.inputs[i])
				if t.right {
					p--
				}
				slope += float64(t.weight * p * t.inputs[i])
			}
			step := min(max(-slope/curve, -1), 1)
			weights[i] += float32(step)
			for k := range trials {
				trials[k].start += float32(step) * trials[k].inputs[i]
			}
			moved = max(moved, step, -step)
		}
		if moved < 1e-3 {
			break
		}
	}
	return weights
}
