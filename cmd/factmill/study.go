package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/paper/hypenet"
	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/paper/study"
)

func init() {
	addCommand("study", "Run the paper's experiments on a KB and its pages.", &studyCmd{})
}

type studyCmd struct {
	supervisionFlags
	Output       string   `short:"o" required:"" placeholder:"DIR" help:"Write report.html, results.jsonl and sheet.csv into this folder."`
	Experiment   []string `placeholder:"NAME" help:"Run only this one: models, size, grouping, satellites, supports, features, hops or labeller (repeatable)."`
	Vectors      string   `placeholder:"FILE" help:"Word vectors in GloVe's text format, to start HypeNET's embeddings."`
	Examples     int      `default:"70000" placeholder:"N" help:"Use at most N examples for each relation (default: the paper's ${default})."`
	Trials       int      `default:"3" placeholder:"N" help:"Seeded trials for each score (default: ${default})."`
	Marks        string   `placeholder:"FILE" help:"A marked sheet.csv. With no documents, only the report in DIR is brought up to date."`
	SaveExamples bool     `help:"Also write each relation's training, validation and test sets as fastText's text."`
}

func (*studyCmd) Help() string {
	return `Repeats every table and figure of "Simple Large-scale Relation Extraction from Unstructured
Text" (2018). The default relations are the paper's: instance of, place of birth and part-whole.
In a KB without them, they are its three most used properties.

To measure the labellers' errors, write yes, no or link (a phrase is the wrong entity) in the
verdict column of DIR/sheet.csv, and read it back with --marks.

Example:

    factmill study --kb kb.tsv --vectors glove.6B.50d.txt -o study pages.jsonl
    factmill study --marks study/sheet.csv -o study`
}

func (c *studyCmd) Validate() error {
	for _, name := range c.Experiment {
		if !slices.Contains(study.Experiments, name) {
			return fmt.Errorf("there is no experiment %q; choose from %s", name, strings.Join(study.Experiments, ", "))
		}
	}
	if c.Examples < 50 || c.Trials < 1 {
		return errors.New("--examples must be at least 50, and --trials at least 1")
	}
	return nil
}

func (c *studyCmd) Run(s *session) (err error) {
	for _, name := range study.Files {
		if err := refuseOverwrite(filepath.Join(c.Output, name), slices.Concat(c.Docs, c.KB)...); err != nil {
			return err
		}
	}
	var marks study.Marks
	if c.Marks != "" {
		if marks, err = study.ReadMarks(c.Marks); err != nil {
			return err
		}
		if len(marks) == 0 {
			return fmt.Errorf("%s has no marks; write yes, no or link in its verdict column", c.Marks)
		}
		if len(c.Docs)+len(c.KB) == 0 {
			return c.remark(s, marks)
		}
	}
	result, err := c.run(s)
	if err != nil {
		return err
	}
	if err := c.save(s, result, marks); err != nil || len(result.Sheet) == 0 {
		return err
	}
	sheet, err := result.SaveSheet(c.Output)
	if err == nil {
		s.notef("Labels to mark: %s", sheet)
	}
	return err
}

// remark applies marks to the study that the folder holds.
func (c *studyCmd) remark(s *session, marks study.Marks) error {
	result, err := study.Load(c.Output)
	if err != nil {
		return err
	}
	if result.Mark(marks) == 0 {
		return fmt.Errorf("no marked row of %s belongs to the study in %s; mark that study's own sheet", c.Marks, c.Output)
	}
	return c.save(s, result, marks)
}

func (c *studyCmd) run(s *session) (result *study.Study, err error) {
	vectors, err := hypenet.ReadVectors(c.Vectors)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(c.Output); err != nil {
		defer func() {
			if result == nil {
				_ = os.Remove(c.Output) // It goes only if it is still empty.
			}
		}()
	}
	if err := os.MkdirAll(c.Output, 0o777); err != nil {
		return nil, err
	}
	err = c.supervise(s, label.PaperRelations, func(in supervision) (err error) {
		bar := s.progress("training", "scores", 0)
		defer bar.Done()
		config := study.Config{
			KB: in.k, Pages: in.pages.Pages, Relations: in.relations, Experiments: c.Experiment, Clusters: in.clusters, Vectors: vectors,
			Examples: c.Examples, Trials: c.Trials, Seed: c.Seed, Threads: s.threads, Progress: bar.Set,
		}
		if c.SaveExamples {
			config.Labelled = func(r label.Relation, examples []label.LabelledPair) error {
				w := label.Writer{KB: in.k, Relations: []label.Relation{r}, Features: label.Features{Clusters: in.clusters}}
				return study.SaveExamples(c.Output, w, examples)
			}
		}
		result, err = study.Run(s.ctx, config)
		return err
	})
	return result, err
}

func (c *studyCmd) save(s *session, result *study.Study, marks study.Marks) error {
	used := result.Mark(marks)
	if err := result.Save(c.Output); err != nil {
		return err
	}
	for _, note := range result.Notes {
		s.notef("Left out: %s", note)
	}
	for _, r := range result.Results {
		if r.Experiment == "models" && r.Variant == "" {
			s.notef("%-8s  F1 %6.2f ± %.2f  %s", r.Model, r.F1, r.SD, r.Relation)
		}
	}
	if len(marks) > 0 {
		s.notef("%d of the %d marks are for rows of this study.", used, len(marks))
	}
	s.notef("Wrote %d results: %s", len(result.Results), filepath.Join(c.Output, "report.html"))
	return nil
}
