package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/stream/output"
	"github.com/factmill/factmill/kb"
)

func init() { addCommand("kb", "Build and inspect a knowledge base.", &kbCmd{}) }

type kbCmd struct {
	Build   kbBuildCmd   `cmd:"" help:"Build one KB file from tables, Wikidata JSON, N-Triples, Turtle, OBO and other KBs."`
	Dump    kbDumpCmd    `cmd:"" help:"Print the statements as TSV."`
	Show    kbShowCmd    `cmd:"" help:"Print one entity or property as JSON."`
	Stats   kbStatsCmd   `cmd:"" help:"Print counts, and the schema that was stated or inferred."`
	Missing kbMissingCmd `cmd:"" help:"List the titles and ids to fetch from Wikidata for some pages."`
}

func (*kbCmd) Help() string {
	return `Example:

	factmill kb build -o people.kb facts.csv names.csv
	factmill kb stats people.kb`
}

type kbBuildCmd struct {
	Output string   `short:"o" required:"" placeholder:"KB" help:"The file to write."`
	Work   string   `placeholder:"DIR" help:"Folder for the sort's temporary files (default: that of the output)."`
	Files  []string `arg:"" name:"file" help:"Source files, built KBs, folders of them, or - for standard input."`
	sourceFlags
}

func (*kbBuildCmd) Help() string {
	return `A table of facts has the columns subject, property and object. A table of names has id and label, and may have aliases (split by |) and title.

Examples:

	factmill kb build -o people.kb facts.csv names.csv
	factmill kb build -o firms.kb --columns subject=from,property=link,object=to links.csv
	factmill kb build -o wikidata.kb latest-all.json.gz`
}

func (c *kbBuildCmd) Run(s *session) error {
	if err := c.checkOutput(); err != nil {
		return err
	}
	if info, err := os.Stat(c.Output); s.workDir == "" && c.Output != "-" && (err != nil || info.Mode().IsRegular()) {
		s.workDir = filepath.Dir(c.Output) // the system's folder is often small, or in memory
	}
	k, err := c.openPaths(s, c.Files...)
	if err != nil {
		return err
	}
	stats := k.Stats()
	err = output.Write(c.Output, s.stdout, func(w io.Writer) error {
		_, err := k.WriteTo(cancellable{s.ctx, w})
		return cmp.Or(err, k.Close()) // before the rename, in case the output was an input
	})
	if err = cmp.Or(err, k.Close()); err != nil {
		return err
	}
	s.notef("%s: %d statements, %d entities, %d names, %d properties", c.Output, stats.Statements, stats.Entities, stats.Names, stats.Properties)
	return nil
}

// checkOutput keeps a slip such as "-o *.tsv" from replacing a source with a KB.
func (c *kbBuildCmd) checkOutput() error {
	switch filepath.Ext(strings.ToLower(input.Stem(c.Output))) {
	case ".tsv", ".csv", ".json", ".jsonl", ".nt":
		return fmt.Errorf("-o %s: that is a name for a source file, and a KB file is binary; use a name such as facts.kb", c.Output)
	}
	if info, err := os.Stat(c.Output); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	if !kb.IsBuilt(c.Output) {
		return fmt.Errorf("-o %s: that file is not a KB, and would be lost; write to another file", c.Output)
	}
	// A KB may be joined with more in place. Found in a folder, it would bring back what the sources no longer state.
	return refuseOverwrite(c.Output, slices.DeleteFunc(slices.Clone(c.Files), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir()
	})...)
}

// cancellable stops a long copy.
type cancellable struct {
	ctx context.Context
	io.Writer
}

func (w cancellable) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

type kbDumpCmd struct {
	Output string   `short:"o" placeholder:"FILE" help:"Write to this file."`
	KB     []string `arg:"" name:"kb" help:"A built KB, or source files."`
	sourceFlags
}

func (*kbDumpCmd) Help() string {
	return `Deprecated statements are left out.

Example:

	factmill kb dump people.kb > facts.tsv`
}

func (c *kbDumpCmd) Run(s *session) error {
	k, err := c.openPaths(s, c.KB...)
	if err != nil {
		return err
	}
	return cmp.Or(output.Write(c.Output, s.stdout, func(w io.Writer) error { return k.Dump(s.ctx, w) }), k.Close())
}
