package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/ml/brown"
	"github.com/factmill/factmill/internal/paper/label"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
)

func init() {
	addCommand("label", "Print distant labels with their sentences and features.", &labelCmd{})
}

var errNoKB = errors.New("labels come from a knowledge base; name one with --kb")

// supervisionFlags are what label and study share.
type supervisionFlags struct {
	documentFlags
	kbFlags
	Property []string `sep:"none" placeholder:"P" help:"A property's id or label, or 'part' for has part with part of inverted (repeatable)."`
	Clusters string   `placeholder:"FILE" help:"Brown clusters in the paths format (default: the built-in English ones)."`
	parserFlag
	Seed uint64 `default:"${seed=1}" placeholder:"N" help:"Seed for sampling and training (default: ${default})."`
	Work string `placeholder:"DIR" help:"Keep temporary files and the parses here, so that another run on the same documents need not parse them."`
}

// supervision is the input of label and study.
type supervision struct {
	k         *kb.KB
	relations []label.Relation
	clusters  *brown.Table
	pages     *sample.Spool
}

// supervise checks the quick things before it parses the documents. usual gives the relations when no --property does.
func (f *supervisionFlags) supervise(s *session, usual func(*kb.KB) []label.Relation, do func(supervision) error) (err error) {
	in := supervision{pages: &sample.Spool{Dir: f.Work}}
	pipeline, err := f.pipeline(s)
	if err != nil {
		return err
	}
	if in.clusters, err = brown.Load(f.Clusters); err != nil {
		return err
	}
	store, err := checkpoint.Open(f.Work)
	if err != nil {
		return err
	}
	if in.k, err = f.open(s); in.k == nil {
		return cmp.Or(err, errNoKB)
	}
	defer func() { err = errors.Join(err, in.k.Close(), in.pages.Close()) }()
	if in.relations, err = label.FindRelations(in.k, f.Property); err != nil {
		return err
	}
	if len(in.relations) == 0 {
		in.relations = usual(in.k)
		if len(in.relations) == 0 {
			return errors.New("the KB has no statement that links two entities; add a --kb with the columns subject, property and object")
		}
	}
	if err := (sample.Parsing{Pipeline: pipeline, Threads: s.threads, Store: store}).ParseInto(s.ctx, in.pages, f.documents(s, "parsing")); err != nil {
		return err
	}
	return errors.Join(store.Sweep("parse"), do(in))
}

type labelCmd struct {
	supervisionFlags `set:"seed=0"`
	sampleFlag
	Output    string `short:"o" placeholder:"FILE" help:"Write to this file; .gz and .zst compress it."`
	Format    string `enum:",text,jsonl,fasttext" default:"" placeholder:"NAME" help:"text, jsonl or fasttext (default: text on a terminal, else jsonl)."`
	Labeller  string `enum:",linker,gazetteer,noun-phrases" default:"" placeholder:"NAME" help:"linker (what train uses; the default), gazetteer (the paper's) or noun-phrases (HypeNET's)."`
	Hops      int    `enum:"1,2" default:"1" help:"How far the gazetteer reaches from the page's entity: 1 (default) or 2."`
	NamesOnly bool   `help:"Match names alone, as the paper does: no pronouns, surnames or \"the film\"."`
	Examples  uint   `placeholder:"N" help:"Print at most N examples (default: all that training would take)."`
}

func (*labelCmd) Help() string {
	return `A pair of entities that a sentence mentions is a positive if the KB links them, and else a
negative. The default is every property at once. In fastText's format, one --property gives the
labels 1 and 0; several give their ids and "none". Pages come in a random order.

Example:

    factmill label --kb kb.tsv --property "place of birth" pages.jsonl
    factmill label --kb kb.tsv --property P31 --format fasttext -o P31.txt pages.jsonl`
}

func (c *labelCmd) Validate() error {
	if c.Labeller == "" && (c.Hops != 1 || c.NamesOnly || c.Clusters != "" || slices.Contains(c.Property, "part")) {
		c.Labeller = label.Gazetteer
	}
	if c.Labeller != label.Gazetteer && (c.Hops != 1 || c.NamesOnly) {
		return errors.New("--hops and --names-only apply only to the gazetteer")
	}
	return nil
}

func (c *labelCmd) Run(s *session) error {
	return output.Write(c.Output, s.stdout, func(w io.Writer) error {
		if cmp.Or(c.Labeller, "linker") == "linker" {
			return c.printTrainingLabels(s, w)
		}
		return c.supervise(s, label.AllRelations, func(in supervision) error {
			examples, err := c.draw(s, in)
			speller := label.Writer{KB: in.k, Relations: in.relations, Features: label.Features{Clusters: in.clusters}}
			for i := 0; i < len(examples) && err == nil; i++ {
				err = c.print(s, w, speller.Spell(&examples[i]), len(in.relations) == 1)
			}
			return err
		})
	})
}

func (c *labelCmd) print(s *session, w io.Writer, e factmill.Example, binary bool) error {
	switch {
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	case c.Format == "fasttext":
		return e.WriteFastText(w, binary)
	case c.Format == "text", c.Format == "" && c.Output == "" && isTerminal(s.stdout):
		return e.WriteText(w)
	}
	return e.WriteJSON(w)
}

func (c *labelCmd) printTrainingLabels(s *session, w io.Writer) error {
	flags := trainingFlags{kbFlags: c.kbFlags, parserFlag: c.parserFlag, sampleFlag: c.sampleFlag, workFlag: workFlag{c.Work}, Seed: c.Seed}
	return flags.with(s, func(config factmill.TrainConfig) error {
		if config.KB == nil {
			return errNoKB
		}
		if _, err := label.FindRelations(config.KB, c.Property); err != nil {
			return err
		}
		printed, positives := 0, 0
		for e, err := range factmill.Examples(s.ctx, c.documentsAndRedirects(s, "reading"), config) {
			if err != nil {
				return err
			}
			e.Keep(fact.Filter{Properties: c.Property})
			if err := c.print(s, w, e, len(c.Property) == 1); err != nil {
				return err
			}
			printed, positives = printed+1, positives+min(1, len(e.Labels))
			if printed == int(c.Examples) {
				break
			}
		}
		s.notef("%s, of which %d are positive.", plural(printed, "example"), positives)
		return nil
	})
}

func (c *labelCmd) draw(s *session, in supervision) ([]label.LabelledPair, error) {
	pages := func(yield func(*sample.Member, error) bool) {
		bar := s.progress("labelling", "pages", int64(in.pages.Len()))
		defer bar.Done()
		in.pages.Pages(func(p *sample.Member, err error) bool {
			bar.Add(1)
			return yield(p, err)
		})
	}
	options := label.Options{NounPhrases: c.Labeller == label.NounPhrases, TwoHops: c.Hops == 2, NamesOnly: c.NamesOnly}
	labeller, err := label.New(s.ctx, in.k, pages, options, s.threads)
	if err != nil {
		return nil, err
	}
	sets, err := labeller.Draw(s.ctx, label.Sampling{Limit: int(c.Examples), Seed: c.Seed}, in.relations)
	if err != nil {
		return nil, err
	}
	set := sets[0]
	if set.Positives == 0 {
		return nil, fmt.Errorf("no positive label: %d documents mention %d pairs of the KB's entities, and the KB links none by these properties; give pages about its entities, with their titles or ids", in.pages.Len(), len(set.Pairs))
	}
	s.notef("%d documents mention %d pairs, of which %d are positive; %d examples drawn.", in.pages.Len(), len(set.Pairs), set.Positives, len(set.Examples))
	return set.Examples, nil
}
