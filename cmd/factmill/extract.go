package main

import (
	"errors"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/schema"
)

func init() { addCommand("extract", "Find the facts in documents.", &extractCmd{}) }

type modelFlags struct {
	Model string `placeholder:"FILE" help:"A model from 'factmill train', or a built-in one: builtin (the default) or fast."`
	parserFlag
	schemaFlag
}

type schemaFlag struct {
	Schema string `placeholder:"FILE" help:"Relations of your own, each with a description and perhaps examples (YAML)."`
}

func (f *schemaFlag) schema() (*schema.Schema, error) {
	if f.Schema == "" {
		return nil, nil
	}
	return schema.Read(f.Schema)
}

type parserFlag struct {
	Parser string `placeholder:"FILE" help:"A pipeline from 'factmill parser train' (default: the built-in English one)."`
}

// config loads the model and the parser.
func (f *modelFlags) config(s *session) (c factmill.Config, err error) {
	c.Threads, c.Warn = s.threads, func(err error) { s.warn("warning:", err) }
	if c.Model, err = factmill.LoadModel(f.Model); err == nil {
		c.Parser, err = f.pipeline(s)
	}
	if err == nil {
		c.Schema, err = f.schema()
	}
	return c, err
}

// extractorFlags are shared by the commands that apply a model.
type extractorFlags struct {
	kbFlags
	modelFlags
	wantedFlags
	Explain bool `help:"Give each piece of evidence its dependency path, and the words or features that speak for it."`
}

// with calls do with an extractor, and then closes the KB.
func (f *extractorFlags) with(s *session, workDir string, do func(*factmill.Extractor) error) (err error) {
	c, err := f.config(s)
	if err != nil {
		return err
	}
	if c.KB, err = f.open(s); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.KB.Close()) }()
	c.Filter, c.Explain, c.WorkDir = new(f.filter()), f.Explain, workDir
	e, err := factmill.NewExtractor(c)
	if err != nil {
		return err
	}
	return do(e)
}

type workFlag struct {
	Work string `placeholder:"DIR" help:"Keep temporary files and checkpoints here, so that a killed run resumes."`
}

type extractCmd struct {
	documentFlags
	factsFlags
	extractorFlags
	workFlag
}

func (*extractCmd) Help() string {
	return `Examples:

  factmill extract article.txt
  echo "Marie Curie was born in Warsaw." | factmill extract -
  factmill extract --kb wikidata.kb --model my.model -o facts.jsonl pages/`
}

func (c *extractCmd) Run(s *session) error {
	return c.with(s, c.Work, func(e *factmill.Extractor) error {
		tally := newTally(c.filter())
		err := c.write(s, tally, func() (factStream, error) {
			return e.Stream(s.ctx, tally.pagesOf(c.documents(s, "extracting"))), nil
		})
		if err == nil {
			tally.print(s, e.Model(), c.Model != "")
		}
		return err
	})
}

// newFacts is the filter of a command that leaves out known facts unless asked.
func (f *wantedFlags) newFacts() fact.Filter {
	filter := f.filter()
	if len(filter.Statuses) == 0 {
		filter.Statuses = fact.NotKnown()
	}
	return filter
}
