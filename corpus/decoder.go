package corpus

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/corpus/internal/prose"
	"github.com/factmill/factmill/corpus/internal/wikitext"
	"github.com/factmill/factmill/internal/stream/input"
)

// A task is a part of a file, with the way to decode it.
type task struct {
	file   *input.File
	decode func(*decoder)
}

// A batch is what one task gave.
type batch struct {
	file    *input.File
	docs    []Document
	skipped []error
	warning error // the first
}

// A decoder is one worker. It collects a batch, and keeps its parsers' memory between tasks.
type decoder struct {
	chosen    *selection
	redirects bool

	batch
	err error // ends the whole stream

	json  fastjson.Parser
	wiki  wikitext.Converter
	prose prose.Builder
}

func (d *decoder) run(t task) (batch, error) {
	d.batch, d.err = batch{file: t.file, docs: make([]Document, 0, len(d.docs)+len(d.docs)/4)}, nil
	t.decode(d)
	return d.batch, d.err
}

// add keeps a document if it is wanted.
func (d *decoder) add(doc Document, categories []string) {
	wanted := d.redirects
	if doc.Redirect == "" {
		wanted = d.chosen.has(doc.Title, categories)
	}
	if wanted {
		d.docs = append(d.docs, doc)
	}
}

// addProse is add for a page of markup, which may turn out to hold no prose.
func (d *decoder) addProse(doc Document, p prose.Prose, categories []string) {
	doc.Text, doc.Links, doc.Citations = p.Text, p.Links, p.Citations
	if doc.Text != "" {
		d.add(doc, categories)
	}
}

// errorAt says on which line of a file an error arose.
func errorAt(f *input.File, line int, err error) error { return fmt.Errorf("%s:%d: %w", f, line, err) }

// skipPage passes over one bad page of a dump.
func (d *decoder) skipPage(line int, title string, reason error) {
	if title != "" {
		reason = fmt.Errorf("page %q: %w", title, reason)
	}
	d.skipped = append(d.skipped, errorAt(d.file, line, reason))
}

// warn notes a loss that leaves the file's documents usable. It is given nil for none.
func (d *decoder) warn(loss error) {
	if d.warning == nil && loss != nil {
		d.warning = fmt.Errorf("%s: %w", d.file, loss)
	}
}

func (d *decoder) fileID() string { return fileID(d.file) }

// fileID names a document for its file, so that evidence leads back to it. Standard input gives "".
func fileID(f *input.File) string {
	if f.Path == input.Stdin {
		return ""
	}
	return filepath.ToSlash(f.Path)
}

// refuseFile gives up on a file. That is an error if the user named it, but one
// picture in a folder of texts should not stop the run.
func (d *decoder) refuseFile(reason error) {
	err := fmt.Errorf("%s: %w", d.file, reason)
	if d.file.InFolder {
		d.skipped = append(d.skipped, err)
	} else {
		d.err = err
	}
}

// addText keeps one of a file's many documents of plain text, or says why not.
func (d *decoder) addText(doc Document) {
	err := doc.check()
	if err == nil && doc.isBlank() {
		err = errNoText
	}
	if err != nil {
		d.skipped = append(d.skipped, fmt.Errorf("%s: document %q: %w", d.file, doc.ID, err))
		return
	}
	doc.Text = unwrap(doc.Text)
	d.add(doc, nil)
}

var errNoText = errors.New("it has no text")
