package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/train/parsetrain"
	"github.com/factmill/factmill/nlp"
)

func init() {
	addCommand("parser", "Train a parser on a treebank, or score one.", &parserCmd{})
}

type parserCmd struct {
	Train parserTrainCmd `cmd:"" help:"Train a parser on CoNLL-U treebanks of any language."`
	Eval  parserEvalCmd  `cmd:"" help:"Score a parser from raw text."`
}

func (*parserCmd) Help() string {
	return `Example:

    factmill parser train -o af.parser af_afribooms-train.conllu
    factmill parser eval --parser af.parser af_afribooms-test.conllu`
}

type parserTrainCmd struct {
	Treebanks  []string `arg:"" sep:"none" help:"CoNLL-U files that follow Universal Dependencies."`
	Output     string   `short:"o" required:"" placeholder:"FILE" help:"Write the parser to this file."`
	Names      []string `sep:"none" placeholder:"FILE" help:"Learn names from the 'entities' of these gold documents (repeatable). One in twenty is held out and scored."`
	Vectors    string   `placeholder:"FILE" help:"Word vectors as text, commonest word first."`
	Clusters   string   `placeholder:"FILE" help:"Word clusters from 'factmill clusters', or 'english' for the built-in ones."`
	Size       string   `enum:"small,large" default:"small" help:"small, or large for a slower and better one."`
	Epochs     int      `default:"40" help:"Passes over the treebanks."`
	Teacher    string   `placeholder:"FILE" and:"taught" help:"Also learn from this parser's parses of --text."`
	Text       []string `sep:"none" placeholder:"DOCS" and:"taught" help:"Documents for the teacher to parse (repeatable)."`
	TextEpochs int      `default:"2" help:"Passes over --text."`
	Seed       uint64   `default:"1" help:"The same seed gives the same file."`
}

func (*parserTrainCmd) Help() string {
	return `Learns sentence ends, tags, lemmas, names and trees. Without --names it learns the
treebank's NER= labels or, if there are none, its proper nouns.

Example:

    factmill parser train -o af.parser af_afribooms-train.conllu`
}

func (c *parserTrainCmd) Run(s *session) error {
	if c.Epochs < 1 || c.TextEpochs < 1 {
		return errors.New("--epochs and --text-epochs must be at least 1")
	}
	options, heldOut, err := c.options(s)
	if err != nil {
		return err
	}
	// The file is opened first, so that a wrong path fails before the work and not after it.
	var data []byte
	err = output.Write(c.Output, s.stdout, func(w io.Writer) error {
		bar := s.progress("training", "tokens", 0)
		defer bar.Done()
		options.Progress = bar.Set
		if data, err = parsetrain.Train(s.ctx, options); err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	if err != nil {
		return err
	}
	s.notef("Wrote %s (%.1f MB). Score it with `factmill parser eval --parser %[1]s TREEBANK`.", c.Output, float64(len(data))/1e6)
	pipeline, err := nlp.FromBytes(data)
	if err != nil || len(heldOut) == 0 {
		return err
	}
	scores, err := parsetrain.Score(s.ctx, pipeline, nil, heldOut, s.threads)
	if err == nil {
		s.notef("Names in %d held-out documents: F1 %.2f, or %.2f with their kinds.", len(heldOut), 100*scores.NameSpans.F1(), 100*scores.Names.F1())
	}
	return err
}

func (c *parserTrainCmd) options(s *session) (o parsetrain.Options, heldOut []gold.Document, err error) {
	o = parsetrain.Options{Shape: parsetrain.Small(), Epochs: c.Epochs, TaughtEpochs: c.TextEpochs, Seed: c.Seed, Threads: s.threads}
	if c.Size == "large" {
		o.Shape = parsetrain.Large()
	}
	if o.Treebank, err = parsetrain.ReadTreebanks(c.Treebanks); err != nil {
		return o, nil, err
	}
	if o.Names, heldOut, err = parsetrain.ReadNames(c.Names); err != nil {
		return o, nil, err
	}
	if c.Vectors != "" {
		if o.Vectors, err = parsetrain.ReadVectors(c.Vectors); err != nil {
			return o, nil, err
		}
	}
	if c.Clusters == "english" {
		o.Clusters = brown.English()
	} else if c.Clusters != "" {
		if o.Clusters, err = brown.Load(c.Clusters); err != nil {
			return o, nil, err
		}
	}
	if c.Teacher != "" {
		o.Teacher, err = nlp.Load(c.Teacher)
		o.Text = (&documentFlags{Docs: c.Text}).documents(s, "teacher parsing")
	}
	return o, heldOut, err
}

type parserEvalCmd struct {
	Treebanks []string `arg:"" optional:"" sep:"none" help:"CoNLL-U files, scored together."`
	Parser    string   `placeholder:"FILE" help:"The parser to score (default: the built-in English one)."`
	Names     []string `sep:"none" placeholder:"FILE" help:"Score names on these gold documents (repeatable)."`
	HeldOut   bool     `help:"Score only the documents of --names that training holds out."`
}

func (*parserEvalCmd) Help() string {
	return `The parser gets only the text, with a line break between paragraphs. The measures
are those of the CoNLL 2018 shared task, in percent.

Example:

    factmill parser eval en_ewt-test.conllu`
}

func (c *parserEvalCmd) Run(s *session) error {
	pipeline, err := pipelineAt(c.Parser)
	if err != nil {
		return err
	}
	treebank, err := parsetrain.ReadTreebanks(c.Treebanks)
	if err != nil {
		return err
	}
	others, named, err := parsetrain.ReadNames(c.Names)
	if err != nil {
		return err
	}
	if !c.HeldOut {
		named = append(named, others...)
	}
	if len(treebank)+len(named) == 0 {
		return errors.New("nothing to score; give a CoNLL-U file, or gold documents with --names")
	}
	scores, err := parsetrain.Score(s.ctx, pipeline, treebank, named, s.threads)
	if err == nil {
		_, err = io.WriteString(s.stdout, parserScoreTable(scores))
	}
	return err
}

func parserScoreTable(s *parsetrain.Scores) string {
	lines := []string{fmt.Sprintf("%-11s %9s %7s %7s %8s\n", "Measure", "Precision", "Recall", "F1", "Count")}
	row := func(name string, t parsetrain.Confusion) {
		if t.Wanted > 0 {
			lines = append(lines, fmt.Sprintf("%-11s %9.2f %7.2f %7.2f %8d\n", name, 100*t.Precision(), 100*t.Recall(), 100*t.F1(), t.Wanted))
		}
	}
	row("Tokens", s.Tokens)
	row("Sentences", s.Sentences)
	row("UPOS", s.Tags)
	row("Lemmas", s.Lemmas)
	row("UAS", s.UAS)
	row("LAS", s.LAS)
	row("Name spans", s.NameSpans)
	row("Names", s.Names)
	return strings.Join(lines, "")
}
