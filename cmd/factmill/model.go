package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/internal/stream/output"
)

func init() {
	addCommand("model", "List a model's properties, and how well each did on hidden facts.", &modelCmd{})
}

type modelCmd struct {
	Model string `arg:"" optional:"" help:"A model from 'factmill train', or a built-in one: builtin (the default) or fast."`
	JSON  bool   `name:"json" help:"Print JSON Lines."`
}

func (*modelCmd) Help() string { return "Example:\n\n  factmill model my.model" }

func (c *modelCmd) Run(s *session) error {
	model, err := factmill.LoadModel(c.Model)
	if err != nil {
		return err
	}
	properties := model.Properties()
	slices.SortStableFunc(properties, func(a, b factmill.Property) int { return cmp.Compare(b.Examples, a.Examples) })
	defer printTraining(s, model)
	return output.Write("", s.stdout, func(w io.Writer) error {
		if !c.JSON {
			return printProperties(w, properties)
		}
		for _, p := range properties {
			if err := json.NewEncoder(w).Encode(p); err != nil {
				return err
			}
		}
		return nil
	})
}

func printProperties(w io.Writer, properties []factmill.Property) error {
	table := "PROPERTY\tEXAMPLES"
	for _, a := range properties[0].Agreement {
		table += fmt.Sprintf("\tAGREED AT %.1f", a.Threshold)
	}
	for _, p := range properties {
		table += fmt.Sprintf("\n%s\t%d", propertyName(p), p.Examples)
		for _, a := range p.Agreement {
			table += fmt.Sprintf("\t%d of %d", a.Right, a.Judged)
		}
	}
	return printColumns(w, table)
}

// printColumns aligns the cells of a text, which tabs split.
func printColumns(w io.Writer, table string) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(aligned, table); err != nil {
		return err
	}
	return aligned.Flush()
}

func propertyName(p factmill.Property) string {
	if p.ID == p.Label {
		return cell(p.ID, 50)
	}
	return cell(p.Label, 40) + " (" + cell(p.ID, 20) + ")"
}
