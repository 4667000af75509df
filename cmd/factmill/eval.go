package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/stream/parallel"
)

func init() {
	addCommand("eval", "Score facts against gold documents, hidden triples or read facts.", &evalCmd{})
}

type evalCmd struct {
	Facts         string        `arg:"" help:"Facts as JSON Lines, or - for standard input."`
	Gold          string        `xor:"truth" placeholder:"FILE" help:"Labelled documents, from which the facts were extracted."`
	Hidden        string        `xor:"truth" placeholder:"FILE" help:"Triples that were kept out of the KB, as 'factmill hide' writes them."`
	Read          string        `xor:"truth" placeholder:"FILE" help:"Facts that were read beside their evidence, and labelled stated or not."`
	Reviews       string        `xor:"truth" placeholder:"DB" help:"The decisions made in 'factmill serve', as such labels."`
	MinConfidence confidence    `placeholder:"X" help:"Score only facts with at least this confidence (default: all)."`
	Property      []string      `sep:"none" placeholder:"P" help:"Score only this property, by id or label. Repeatable."`
	Status        []fact.Status `enum:"new,known,conflict,unlinked" placeholder:"S" help:"Score only facts of this status. Repeatable."`
	Errors        uint16        `default:"10" placeholder:"N" help:"How many wrong and missed facts to list (default: 10)."`
	Plot          string        `placeholder:"FILE.svg" help:"Draw precision against recall, and calibration."`
	JSON          bool          `help:"Print the report as one line of JSON."`
	Output        string        `short:"o" placeholder:"FILE" help:"Write the report here."`
	kbFlags
}

func (*evalCmd) Help() string {
	return `Gives precision, recall, F1 and calibration, in all and by property, and the worst errors. With --hidden, --kb supplies the names.

    factmill extract dev.jsonl | factmill eval --gold dev.jsonl -
    factmill eval --hidden split/hidden.tsv --kb split/names.tsv --plot curve.svg facts.jsonl`
}

func (c *evalCmd) Run(s *session) error {
	if err := c.check(); err != nil {
		return err
	}
	opts := eval.Options{Filter: fact.Filter{MinConfidence: float64(c.MinConfidence), Properties: c.Property, Statuses: c.Status}, Errors: int(c.Errors)}
	score := c.scoreRead
	if c.Gold != "" {
		score = c.scoreGold
	} else if c.Hidden != "" {
		score = c.scoreHidden
	}
	report, err := score(s, withProgress(s, "scoring", fact.Read(c.Facts)), opts)
	if err != nil {
		return err
	}
	if report.Judged == 0 {
		s.notef(`no fact could be judged; the facts must use the truth's ids and properties, and a gold document must list them under "checked"`)
	}
	if c.Plot != "" {
		if err := output.Write(c.Plot, s.stdout, report.WritePlot); err != nil {
			return err
		}
	}
	if c.JSON {
		return output.Write(c.Output, s.stdout, func(w io.Writer) error { return json.NewEncoder(w).Encode(report) })
	}
	return output.Write(c.Output, s.stdout, report.WriteText)
}

func (c *evalCmd) check() error {
	switch {
	case cmp.Or(c.Gold, c.Hidden, c.Read, c.Reviews) == "":
		return errors.New("say what is true, with --gold, --hidden, --read or --reviews")
	case c.Gold != "" && len(c.KB) > 0:
		return errors.New("--kb goes with --hidden; gold documents need no KB")
	case c.Plot != "" && !strings.EqualFold(filepath.Ext(c.Plot), ".svg"):
		return fmt.Errorf("--plot %s: the plot is SVG, so its name must end in .svg", c.Plot)
	}
	return nil
}

func (c *evalCmd) scoreGold(_ *session, facts iter.Seq2[fact.Fact, error], opts eval.Options) (*eval.Report, error) {
	docs, err := parallel.Collect(gold.Read(c.Gold))
	if err != nil {
		return nil, err
	}
	return eval.Gold(docs, facts, opts)
}

func (c *evalCmd) scoreRead(s *session, facts iter.Seq2[fact.Fact, error], opts eval.Options) (*eval.Report, error) {
	var verdicts []eval.Verdict
	reviews, err := readReviews(s, c.Reviews)
	for _, r := range reviews {
		verdicts = append(verdicts, eval.VerdictOn(&r.Fact, r.Accepted))
	}
	if c.Read != "" {
		verdicts, err = parallel.Collect(eval.Verdicts(c.Read))
	}
	if err != nil {
		return nil, err
	}
	return eval.Read(verdicts, facts, opts)
}

func (c *evalCmd) scoreHidden(s *session, facts iter.Seq2[fact.Fact, error], opts eval.Options) (*eval.Report, error) {
	hidden, err := c.openPaths(s, c.Hidden)
	if err != nil {
		return nil, err
	}
	defer hidden.Close() //nolint:errcheck // Only read from.
	names, err := c.open(s)
	if err != nil {
		return nil, err
	}
	if names != nil {
		defer names.Close() //nolint:errcheck // Only read from.
	}
	return eval.Hidden(hidden, names, facts, opts)
}
