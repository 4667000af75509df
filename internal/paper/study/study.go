// Package study runs the experiments of Christodoulopoulos and Mittal (2018). A KB and parsed
// pages go in, and the scores come out, with a report that sets them beside the paper's.
//
// The experiments are one table (plan.go). Each distinct setup in it is trained once, however many
// of the paper's tables show it, with the same labellers and learners that the other commands use.
package study

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/paper/hypenet"
	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
)

// Config says what to study.
type Config struct {
	KB          *kb.KB
	Pages       iter.Seq2[*sample.Member, error] // Parsed. It is ranged over many times.
	Relations   []label.Relation
	Experiments []string // All if empty.
	Clusters    *brown.Table
	Vectors     *hypenet.Vectors // May be nil.
	Examples    int              // For each relation, at most.
	Trials      int
	Seed        uint64
	Threads     int

	Progress func(done, total int64) // Counts scores.
	// Labelled, if set, is shown each relation's examples from the one-hop gazetteer. See Split.
	Labelled func(label.Relation, []label.LabelledPair) error
}

// Study is all that a run found: enough to write its files again.
type Study struct {
	Version   int               `json:"version"`
	Data      Data              `json:"data"`
	Relations []RelationSummary `json:"relations"`
	Results   []Result          `json:"results"`
	Sheet     []SheetRow        `json:"sheet"`
	Notes     []string          `json:"notes"` // What had to be left out.
}

// Data is the size of the input.
type Data struct {
	Documents  int    `json:"documents"`
	Sentences  int    `json:"sentences"`
	Tokens     int    `json:"tokens"`
	Entities   int    `json:"entities"`
	Statements int    `json:"statements"`
	Trials     int    `json:"trials"`
	Seed       uint64 `json:"seed"`
	Vectors    bool   `json:"vectors"`
}

// RelationSummary is what the one-hop gazetteer found for a relation.
type RelationSummary struct {
	ID       string     `json:"id"`
	Label    string     `json:"label"`
	Examples int        `json:"examples"`
	Supports int        `json:"supports"`
	Lookup   LookupCost `json:"lookup"`
}

// Result is a line of results.jsonl. Scores are in percent, and are means over trials and folds.
type Result struct {
	Experiment    string  `json:"experiment"`
	Relation      string  `json:"relation"`
	Model         string  `json:"model"`
	Variant       string  `json:"variant"`
	F1            float64 `json:"f1"`
	SD            float64 `json:"sd"` // Over trials.
	TrainExamples int     `json:"train_examples"`
	TrainSeconds  float64 `json:"train_cpu_s"`
	Precision     float64 `json:"precision"`
	Recall        float64 `json:"recall"`
	TestExamples  int     `json:"test_examples"`
	Folds         int     `json:"folds"`
	ModelMB       float64 `json:"model_mb"`
	Pairs         int     `json:"pairs"`     // That the labeller found,
	Positives     int     `json:"positives"` // and how many of those have the relation.
	PaperF1       float64 `json:"paper_f1,omitempty"`
	Tuning                // Chosen on the first fold.
	*Errors               // For a labeller whose sheet is marked.
}

// minPositives is the fewest that a relation needs to be scored at all.
const minPositives = 10

type runner struct {
	Config
	study       *Study
	rows        []row
	scores      map[scoreKey]Result
	done, total int64
}

type scoreKey struct {
	setup
	relation string
}

// Run runs the experiments.
func Run(ctx context.Context, c Config) (*Study, error) {
	data, err := measure(ctx, c)
	if err != nil {
		return nil, err
	}
	r := &runner{Config: c, rows: plan(c.Experiments), scores: map[scoreKey]Result{}, study: &Study{Version: version, Data: data}}
	for from := range sources {
		r.total += int64(len(r.setups(from)) * len(c.Relations))
	}
	for from := range sources {
		if len(r.setups(from)) == 0 {
			continue
		}
		sets, err := r.datasets(ctx, from)
		if err != nil {
			return nil, err
		}
		if from == oneHop && len(sets) == 0 {
			return nil, fmt.Errorf("too few labels to learn from: %s Give more pages about the KB's entities, or name a commoner --property; factmill label shows what matches", strings.Join(r.study.Notes, " "))
		}
		if err := r.score(ctx, r.setups(from), sets); err != nil {
			return nil, err
		}
	}
	r.collect()
	return r.study, nil
}

func measure(ctx context.Context, c Config) (Data, error) {
	d := Data{Entities: c.KB.Entities(), Trials: c.Trials, Seed: c.Seed, Vectors: c.Vectors != nil}
	for p := range kb.Property(c.KB.Properties()) {
		d.Statements += c.KB.Schema(p).Count
	}
	for p, err := range c.Pages {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return d, err
		}
		parse, err := p.Parsed()
		if err != nil {
			return d, err
		}
		d.Documents, d.Sentences = d.Documents+1, d.Sentences+len(parse.Sentences)
		for _, s := range parse.Sentences {
			d.Tokens += len(s.Tokens)
		}
	}
	return d, nil
}

// setups returns the distinct setups that use a source.
func (r *runner) setups(from source) (setups []setup) {
	for _, row := range r.rows {
		if row.source == from && !slices.Contains(setups, row.setup) {
			setups = append(setups, row.setup)
		}
	}
	return setups
}

// paperColumns gives each of the paper's relations its place in row.paper, by id or by label.
var paperColumns = [3][]string{{"P31", "instance of"}, {"P19", "place of birth"}, {label.PartWhole}}

func (r *runner) collect() {
	for _, row := range r.rows {
		for _, relation := range r.study.Relations {
			result, ok := r.scores[scoreKey{row.setup, relation.ID}]
			if !ok {
				continue
			}
			result.Experiment, result.Variant, result.Relation, result.Model = row.experiment, row.variant, relation.ID, modelNames[row.learner]
			for column, names := range paperColumns {
				if slices.Contains(names, relation.ID) || slices.Contains(names, relation.Label) {
					result.PaperF1 = row.paper[column]
				}
			}
			r.study.Results = append(r.study.Results, result)
		}
	}
}
