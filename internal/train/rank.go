package train

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/merge"
	"github.com/factmill/factmill/internal/pipeline/score"
)

const (
	// unjudgedWeight is how much a finding counts as wrong when the KB has no value at all for its subject and
	// property. With none, the ranker could not tell that films have no place of birth.
	unjudgedWeight = 0.07
	// peripheralWeight is the same for other subjects and for unlinked objects, where such findings are far more often wrong.
	peripheralWeight = 0.3
	maxTrees         = 220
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

// fitRankers trains each mode's ranker, and notes how well its facts agree with what was hidden.
func (j *Job) fitRankers(ctx context.Context, m *score.Model, held []heldRow) error {
	properties := map[int32]*score.Property{}
	for i := range m.Properties {
		properties[j.labels.number(j.KB, m.Properties[i].ID)] = &m.Properties[i]
	}
	for mode := range score.Modes {
		j.Progress("calibrating", "rankers", int64(mode), int64(score.Modes))
		var rows []*heldRow
		judged := 0
		for i := range held {
			if row := &held[i]; row.vote.Mode == mode && properties[row.fact.label] != nil {
				rows, judged = append(rows, row), judged+int(boost.Flag(row.judged))
			}
		}
		ranker := &m.Rankers[mode]
		ranker.Doubt = min(max(2/float32(judged+1), 0.002), 0.1)
		if judged < minJudged {
			continue
		}
		j.fitOffsets(rows, mode, properties)
		if err := j.fitTrees(ctx, ranker, rows); err != nil {
			return err
		}
		for _, row := range rows {
			if row.measures != nil && row.vote.Score >= row.floor {
				row.measures.SetRank(&row.inputs, row.vote.Score)
				row.vote.SetStated(m.Head.Trees.Score(row.measures[:]))
			}
		}
		facts := heldFacts(m, rows)
		calibrate(ranker, facts)
		if m.Profile.Terms && j.terms.FromKB {
			m.Report.Coverage = allowForMissing(ranker, facts)
		}
		for row, group := range facts {
			// The report is of the mode that most of a property's facts come from.
			if p := properties[row.fact.label]; row.judged && (mode == score.ByEntity || m.Profile.Portable || p.Dated || p.Counted) {
				noteAgreement(p, group.Verdict(false).Confidence, row.right)
				m.Report.Calibrated = true
			}
		}
	}
	return nil
}

func noteAgreement(p *score.Property, confidence float64, right bool) {
	for i, threshold := range score.Thresholds {
		if confidence >= threshold {
			p.Agreement[i].Judged++
			p.Agreement[i].Right += int(boost.Flag(right))
		}
	}
}

func weight(judged, peripheral bool) float32 {
	if judged {
		return 1
	}
	if peripheral {
		return peripheralWeight * unjudgedEvery
	}
	return unjudgedWeight * unjudgedEvery
}

// fitOffsets shifts each property's log-odds to fit its rows, and puts the shift into their inputs.
func (j *Job) fitOffsets(rows []*heldRow, mode score.Mode, properties map[int32]*score.Property) {
	byLabel := map[int32][]trial{}
	for label, p := range properties {
		byLabel[label] = nil
		if len(j.Gold) > 0 && j.Profile.Portable && !j.labels.checked[label] && slices.Contains(j.labels.checked, true) {
			p.Offsets[mode] = uncheckedOffset
		}
	}
	for _, r := range rows {
		start := r.inputs.Logit() + properties[r.fact.label].Offsets[mode]
		byLabel[r.fact.label] = append(byLabel[r.fact.label], trial{start, score.Summary{1}, r.right, weight(r.judged, r.vote.Peripheral)})
	}
	for label, trials := range byLabel {
		properties[label].Offsets[mode] += regress(trials, 4)[0]
	}
	for _, r := range rows {
		r.inputs.SetOffset(properties[r.fact.label].Offsets[mode])
	}
}

// fitTrees trains trees on each half of the subjects to score the other half, so that calibration
// sees honest scores. The ranker is then the mean of the two.
func (j *Job) fitTrees(ctx context.Context, ranker *score.Ranker, rows []*heldRow) error {
	var halves [2]boost.Trees
	for part := range uint32(2) {
		half := fold.Fold{Part: part, Parts: 2, Seed: j.Seed + 1}
		var others []boost.Row
		for i, r := range rows {
			if !half.Has(r.fact.subject) && i%(1+len(rows)/(2*maxRows)) == 0 {
				others = append(others, boost.Row{Features: r.inputs[:], Right: r.right, Weight: weight(r.judged, r.vote.Peripheral)})
			}
		}
		trees, err := boost.Train(ctx, others, min(maxTrees, 10+len(rows)/400), j.Threads)
		if err != nil {
			return err
		}
		var batch boost.Batch
		for start := 0; start < len(rows); start += scoredTogether {
			chunk := rows[start:min(start+scoredTogether, len(rows))]
			batch.Reset(len(chunk), len(score.Inputs{}))
			for i := range chunk {
				batch.Add(chunk[i].inputs[:])
			}
			for i, logit := range batch.Scores(trees) {
				if half.Has(chunk[i].fact.subject) {
					chunk[i].vote.Score, chunk[i].vote.Stated = logit, logit
				}
			}
		}
		halves[part] = trees
	}
	ranker.Trees = boost.Mean(halves[0], halves[1])
	return nil
}

// heldFacts merges rows into facts, and yields a row of each with its votes.
func heldFacts(m *score.Model, rows []*heldRow) iter.Seq2[*heldRow, *merge.Group] {
	rows = slices.DeleteFunc(rows, func(r *heldRow) bool { return r.vote.Score < r.floor || !r.allowed })
	slices.SortStableFunc(rows, func(a, b *heldRow) int {
		return cmp.Or(cmp.Compare(a.fact.subject, b.fact.subject), cmp.Compare(a.fact.label, b.fact.label), cmp.Compare(a.fact.object, b.fact.object))
	})
	return func(yield func(*heldRow, *merge.Group) bool) {
		group := &merge.Group{Model: m}
		for i, row := range rows {
			group.Add(row.vote, nil)
			if i+1 < len(rows) && rows[i+1].fact == row.fact {
				continue
			}
			if !yield(row, group) {
				return
			}
			group.Reset()
		}
	}
}

func calibrate(ranker *score.Ranker, facts iter.Seq2[*heldRow, *merge.Group]) {
	var central, peripheral []trial
	for row, group := range facts {
		summary, best := group.Summary()
		if t := (trial{summary.Best(), summary, row.right, weight(row.judged, best.Peripheral)}); best.Peripheral {
			peripheral = append(peripheral, t)
		} else if row.judged {
			central = append(central, t)
		}
	}
	ranker.Central, ranker.Peripheral = regress(central, 5), regress(peripheral, 5)
}

// trial is a row of a logistic regression that starts from given log-odds.
type trial struct {
	start  float32
	inputs score.Summary
	right  bool
	weight float32
}

// regress fits the weights by Newton's method, one weight at a time. ridge pulls them toward zero.
func regress(trials []trial, ridge float64) (weights score.Summary) {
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
