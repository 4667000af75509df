package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/export"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/stream/output"
)

func init() { addCommand("export", "Write facts in other tools' formats.", &exportCmd{}) }

type exportCmd struct {
	Facts       string `arg:"" optional:"" help:"Facts as JSON Lines, or - for standard input. With --reviews, defaults to the reviewed facts."`
	Format      string `required:"" placeholder:"NAME" help:"quickstatements, ntriples, nquads, neo4j, tsv, csv, parquet or jsonl."`
	Output      string `short:"o" placeholder:"FILE" help:"Write here. For neo4j, a folder or a .zip file."`
	Reviews     string `placeholder:"DB" help:"Write only the facts accepted in these reviews. --min-confidence then defaults to 0."`
	BaseIRI     string `name:"base-iri" placeholder:"IRI" help:"The start of the IRIs of your KB's ids. Q and P ids are then your own Wikibase's, and not Wikidata's."`
	WikidataIDs bool   `name:"wikidata-ids" help:"With --base-iri, still take Q and P ids for Wikidata's."`
	filterFlags
}

func (*exportCmd) Help() string {
	return `The summary counts the facts that were left out, and why.

    factmill export --format csv -o facts.csv facts.jsonl
    factmill export --format quickstatements --reviews reviews.db facts.jsonl`
}

func (c *exportCmd) Run(s *session, parsed *kong.Context) error {
	format, err := export.Lookup(c.Format)
	if err = cmp.Or(err, c.check(s, format)); err != nil {
		return err
	}
	facts, opts := fact.Read(c.Facts), export.Options{Filter: c.filter(), BaseIRI: c.BaseIRI, WikidataIDs: c.WikidataIDs}
	var unmet map[review.ID]review.State
	if c.Reviews != "" {
		store, err := review.Open(c.Reviews)
		if err != nil {
			return err
		}
		defer store.Close() //nolint:errcheck // Only read from.
		if unmet, err = store.States(s.ctx); err != nil {
			return err
		}
		opts.Reviews = takeStates(unmet)
		if c.Facts == "" {
			facts = store.Facts(s.ctx)
		}
		// A person's word outranks the model's, so the default cut does not apply.
		if !slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "min-confidence" }) {
			opts.Filter.MinConfidence = 0
		}
	}
	report, err := c.write(s, format, withProgress(s, "exporting", facts), opts)
	if err == nil {
		c.summarise(s, report, unmet)
	}
	return err
}

func (c *exportCmd) check(s *session, format export.Format) error {
	switch {
	case c.Facts == "" && c.Reviews == "":
		return errors.New("no facts given; name a file of facts, or - for standard input")
	case format.Binary && cmp.Or(c.Output, "-") == "-" && isTerminal(s.stdout):
		return fmt.Errorf("%s is not text; say where to write it with -o", format.Name)
	}
	return nil
}

// takeStates looks facts up, and leaves in unmet only the decisions that no fact has matched.
func takeStates(unmet map[review.ID]review.State) func(*fact.Fact) review.State {
	met := map[review.ID]review.State{}
	return func(f *fact.Fact) review.State {
		id := review.IDOf(f)
		if state, ok := unmet[id]; ok {
			met[id] = state
			delete(unmet, id)
		}
		return cmp.Or(met[id], review.Pending)
	}
}

// withProgress shows how many facts have been read.
func withProgress(s *session, stage string, facts iter.Seq2[fact.Fact, error]) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		bar := s.progress(stage, "facts", 0)
		defer bar.Done()
		for f, err := range facts {
			bar.Add(1)
			if !yield(f, cmp.Or(err, s.ctx.Err())) {
				return
			}
		}
	}
}

func (c *exportCmd) write(s *session, format export.Format, facts iter.Seq2[fact.Fact, error], opts export.Options) (report export.Report, err error) {
	if format.Name == "neo4j" && cmp.Or(c.Output, "-") != "-" && !strings.EqualFold(filepath.Ext(c.Output), ".zip") {
		return export.WriteNeo4jFolder(s.ctx, c.Output, facts, opts)
	}
	err = output.Write(c.Output, s.stdout, func(w io.Writer) (err error) {
		report, err = format.Write(s.ctx, w, facts, opts)
		return err
	})
	return report, err
}

func (c *exportCmd) summarise(s *session, report export.Report, unmet map[review.ID]review.State) {
	total := report.Written
	for _, o := range report.LeftOut {
		total += o.Facts
	}
	s.notef("wrote %d of %d facts", report.Written, total)
	if report.Unreferenced > 0 {
		s.notef("  %d with no reference, because their documents have no public url", report.Unreferenced)
	}
	for _, o := range report.LeftOut {
		s.notef("  left out %d %s", o.Facts, o.Reason)
	}
	elsewhere := 0
	for _, state := range unmet {
		if state.IsAccepted() {
			elsewhere++
		}
	}
	if elsewhere > 0 {
		s.notef("  left out %d accepted but not in %s; name no file of facts to export all that are accepted", elsewhere, c.Facts)
	}
}
