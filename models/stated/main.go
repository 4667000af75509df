// Command stated trains the built-in head, which says whether a sentence states a fact. train.sh beside it runs it.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/alecthomas/kong"
	"github.com/factmill/factmill/internal/ml/network"
	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/modelfile"
	"github.com/factmill/factmill/internal/pipeline/score"
	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/kb"
)

type command struct {
	KB       string   `required:"" help:"A built KB."`
	Model    []string `required:"" help:"Models to make the cases with: one trained on that KB, or a portable one, which is given no KB."`
	Readings []string `help:"Tables of readings: document, start and end of the object, subject, property, object, and S for stated."`
	Quoted   []string `help:"JSON Lines of readings that quote their sentences."`
	Work     string   `help:"Keep the parses here."`
	HoldOut  []string `placeholder:"P" help:"Train without these properties, and measure what reviews then teach of each. Writes no file."`
	Output   string   `short:"o" required:""`
	Docs     []string `arg:""`
}

func main() {
	var c command
	parser := kong.Parse(&c)
	parser.FatalIfErrorf(c.run(context.Background()))
}

func (c *command) run(ctx context.Context) error {
	k, err := kb.Open(ctx, []string{c.KB}, kb.Options{})
	if err != nil {
		return err
	}
	defer k.Close() //nolint:errcheck // Only read from.
	pages, readings, err := c.read(ctx)
	if err != nil {
		return err
	}
	var reads, first []train.Read
	labels := map[string]string{}
	for _, path := range c.Model {
		engine, err := engineOf(path, k)
		if err != nil {
			return err
		}
		found, err := train.Cases(ctx, engine, pages, readings, 0)
		if err != nil {
			return err
		}
		log.Printf("%s makes cases of %d of %d readings", path, len(found), len(readings))
		if first == nil {
			first = found
		}
		reads = append(reads, found...)
		for _, p := range engine.Properties {
			labels[p.ID] = p.Label
		}
	}
	reads = slices.DeleteFunc(reads, func(r train.Read) bool { return slices.Contains(c.HoldOut, r.Property) })
	head, err := train.TrainHead(ctx, reads, labels, 0)
	if err != nil {
		return err
	}
	if c.HoldOut != nil {
		simulateReviews(head, first, c.HoldOut)
		return nil
	}
	return os.WriteFile(c.Output, modelfile.EncodeHead(head), 0o666)
}

func engineOf(path string, k *kb.KB) (*score.Engine, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := modelfile.Decode(data, modelfile.Loaders{"network": network.Load})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if m.Profile.Portable {
		return score.NewEngine(m, nil), nil
	}
	return score.NewEngine(m, &fold.View{KB: k}), nil
}
