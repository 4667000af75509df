package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/stream/input"
)

// documentFlags name the documents that a command reads.
type documentFlags struct {
	Docs     []string `arg:"" optional:"" name:"docs" sep:"none" help:"Files, folders, or - for standard input: text, JSON Lines, Wikipedia dumps, HTML, Markdown, PDF, DOCX, e-mail, CSV, XLSX, PubTator, BioC or CoNLL-U."`
	Category []string `sep:"none" placeholder:"NAME" help:"Read only the pages in this category (repeatable)."`
	Titles   []string `sep:"none" placeholder:"FILE" help:"Read only these pages: a file with a title on each line, or titles split by | (repeatable)."`

	TextColumn string `placeholder:"HEADER" help:"The column of a CSV or XLSX file that holds the text (default: text)."`

	skipped    int  // pages and files, in the first whole reading
	reported   bool // a command that reads twice names them only once
	mayBeEmpty bool
}

// documents streams the documents, with progress, and names what it has to skip.
// To find no document is an error.
func (f *documentFlags) documents(s *session, stage string) iter.Seq2[corpus.Document, error] {
	return f.read(s, stage, corpus.Options{})
}

// documentsAndRedirects is documents with a wiki's redirect pages among them.
func (f *documentFlags) documentsAndRedirects(s *session, stage string) iter.Seq2[corpus.Document, error] {
	return f.read(s, stage, corpus.Options{Redirects: true})
}

func (f *documentFlags) read(s *session, stage string, opts corpus.Options) iter.Seq2[corpus.Document, error] {
	return func(yield func(corpus.Document, error) bool) {
		if len(f.Docs) == 0 {
			yield(corpus.Document{}, errors.New("no documents given; name a file, a folder, or - for standard input"))
			return
		}
		titles, err := readTitles(f.Titles)
		if err != nil {
			yield(corpus.Document{}, err)
			return
		}
		bar := s.progress(stage, "bytes", 0)
		defer bar.Done()
		opts.Threads, opts.Categories, opts.Titles, opts.Progress = s.threads, f.Category, titles, bar.Set
		opts.Skipped = func(reason error) {
			if !f.reported {
				f.skipped++
				bar.Done()
				s.warn("skipped", reason)
			}
		}
		opts.TextColumn, opts.Warn = f.TextColumn, func(loss error) {
			if !f.reported {
				bar.Done()
				s.warn("warning:", loss)
			}
		}
		var foreign foreignText
		found, unmet := false, map[string]bool{}
		for _, title := range titles {
			unmet[title] = true
		}
		for doc, err := range corpus.Read(s.ctx, f.Docs, opts) {
			if len(unmet) > 0 && doc.Redirect == "" {
				delete(unmet, pagetitle.Normal(doc.Title))
			}
			if s.onlyEnglish && doc.Parse == nil && !foreign.keepEnglish(&doc) {
				continue
			}
			found = found || doc.Redirect == ""
			if !yield(doc, err) || err != nil {
				return
			}
		}
		bar.Done()
		if missed := slices.Sorted(maps.Keys(unmet)); found && len(missed) > 0 && !f.reported {
			s.warn(fmt.Sprintf("warning: --titles: no page was found for %s, such as %q; redirects are not followed", plural(len(missed), "title"), missed[:min(len(missed), 5)]))
		}
		if f.skipped > 0 && !f.reported {
			s.notef("Skipped %d of the pages or files, named above.", f.skipped)
		}
		if foreign.first != "" && !f.reported {
			s.warn("warning:", foreign)
		}
		f.reported = true
		switch {
		case found || f.mayBeEmpty:
		case foreign.documents > 0:
			yield(corpus.Document{}, errors.New("no document is in English; for another language, give a --parser from 'factmill parser train'"))
		default:
			yield(corpus.Document{}, f.nothingFound())
		}
	}
}

func (f *documentFlags) nothingFound() error {
	where := strings.Join(f.Docs, ", ")
	if slices.Equal(f.Docs, []string{"-"}) {
		where = "standard input"
	}
	if chosen := slices.Concat(f.Category, f.Titles); len(chosen) > 0 {
		return fmt.Errorf("no page in %s matches %q; check the spelling, and note that subcategories and redirects are not followed", where, chosen)
	}
	return fmt.Errorf(`no documents in %s: the input is empty, or has no article; give text, or JSON Lines such as {"text": "…"}`, where)
}

// readTitles expands the values of --titles.
func readTitles(values []string) ([]string, error) {
	var titles []string
	for _, value := range values {
		list := value
		if info, err := os.Stat(value); err == nil && !info.IsDir() {
			if list, err = readTitleFile(value); err != nil {
				return nil, fmt.Errorf("--titles: %w", err)
			}
		}
		before := len(titles)
		for title := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '|' || r == '\n' || r == '\r' }) {
			title = pagetitle.Normal(pagetitle.InURL(strings.TrimSpace(title)))
			if title != "" {
				titles = append(titles, title)
			}
		}
		if len(titles) == before {
			return nil, fmt.Errorf("--titles %s names no page; write one title on each line", value)
		}
	}
	return titles, nil
}

func readTitleFile(path string) (string, error) {
	r, err := input.Open(path)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(input.Text(r))
	if err == nil && !utf8.Valid(data) {
		err = fmt.Errorf("%s: %w", path, input.ErrNotUTF8)
	}
	return string(data), errors.Join(err, r.Close())
}
