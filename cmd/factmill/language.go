package main

import (
	"cmp"
	"fmt"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/nlp"
)

// pipeline loads the parser for a command that finds or learns facts. The built-in one would make false facts of other languages.
func (f *parserFlag) pipeline(s *session) (*nlp.Pipeline, error) {
	s.onlyEnglish = f.Parser == ""
	return pipelineAt(f.Parser)
}

// foreignText counts what was left out for not being English.
type foreignText struct {
	documents, paragraphs int
	first                 string
}

// keepEnglish reports whether anything of the document is left.
func (f *foreignText) keepEnglish(doc *corpus.Document) bool {
	paragraphs, kept := doc.KeepEnglish()
	f.paragraphs += paragraphs
	if !kept {
		f.documents++
	}
	if !kept || paragraphs > 0 {
		f.first = cmp.Or(f.first, doc.ID)
	}
	return kept
}

func (f foreignText) String() string {
	return fmt.Sprintf("text that is not English was left out: %s, and %s of others, starting with %q",
		plural(f.documents, "document"), plural(f.paragraphs, "paragraph"), f.first)
}
