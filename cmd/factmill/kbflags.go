package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/factmill/factmill/kb"
)

// sourceFlags say how to read a KB's source files.
type sourceFlags struct {
	Columns  map[string]string `mapsep:"," placeholder:"ROLE=HEADER,…" help:"Headers (or positions from 1) of a table's subject, property and object, or of its id, label, aliases, title and type. For a table of two columns, property=NAME names its property."`
	Language string            `placeholder:"CODE" help:"Language of the labels and page titles to take from Wikidata or RDF (default: en)."`
	private  bool              // As in kb.Options.
}

// openPaths opens a KB, with progress and warnings.
func (f *sourceFlags) openPaths(s *session, paths ...string) (*kb.KB, error) {
	stages := s.stages()
	defer stages.Done()
	return kb.Open(s.ctx, paths, kb.Options{
		Language: f.Language, Columns: f.Columns, TempDir: s.workDir, Private: f.private, Threads: s.threads, Progress: stages.Report,
		Warn: func(err error) {
			stages.Done()
			s.warn("warning:", err)
		},
	})
}

type kbFlags struct {
	KB []string `name:"kb" sep:"none" placeholder:"KB" help:"A built KB, a TSV, CSV, Wikidata JSON, N-Triples, Turtle or OBO file, or a folder of them. Repeatable."`
	sourceFlags
}

// open returns nil, nil when there is no --kb.
func (f *kbFlags) open(s *session) (*kb.KB, error) {
	if len(f.KB) == 0 {
		return nil, nil
	}
	k, err := f.openPaths(s, f.KB...)
	if err == nil && k.Entities() == 0 {
		return nil, errors.Join(fmt.Errorf("%s: the KB has no entities; give it statements or names", strings.Join(f.KB, ", ")), k.Close())
	}
	return k, err
}
