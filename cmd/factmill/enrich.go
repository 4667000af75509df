package main

import (
	"errors"
	"fmt"

	"github.com/factmill/factmill"
)

func init() {
	addCommand("enrich", "Learn from a KB and its pages, and find the facts that the KB lacks.", &enrichCmd{})
}

type enrichCmd struct {
	documentFlags
	factsFlags
	trainingFlags
	wantedFlags
	SaveModel string `placeholder:"FILE" help:"Also write the model, for 'factmill extract --model'."`
}

func (*enrichCmd) Help() string {
	return `It trains on this KB and these documents alone. Facts that the KB has are left out unless --status asks for them.

Example:

  factmill enrich --kb triples.tsv --kb names.tsv -o facts.jsonl pages.jsonl`
}

func (c *enrichCmd) Run(s *session) error {
	if len(c.KB) == 0 {
		return errors.New("enrich needs a KB to learn from; give --kb, or use `factmill extract` for facts with no KB")
	}
	return c.with(s, func(config factmill.TrainConfig) error {
		for _, name := range c.Property {
			if _, ok := config.KB.LookupProperty(name); !ok {
				return fmt.Errorf("the KB has no property %q; `factmill kb stats` lists those that it has", name)
			}
		}
		var model *factmill.Model
		tally := newTally(c.newFacts())
		err := c.write(s, tally, func() (facts factStream, err error) {
			enrich := func() (_ *factmill.Model, err error) {
				model, facts, err = factmill.Enrich(s.ctx, tally.pagesOf(c.documentsAndRedirects(s, "reading")), config, &tally.filter)
				return model, err
			}
			if c.SaveModel == "" {
				_, err = enrich()
			} else {
				err = saveModel(s, c.SaveModel, enrich)
			}
			return facts, err
		})
		if err == nil {
			printTraining(s, model)
			tally.print(s, model, true)
		}
		return err
	})
}
