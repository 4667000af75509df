package kbsource

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

var kindNames = [...]string{"label", "fallback", "title", "alias", "mention", "fact", "dated", "doubtful", "declare", "inverse", "domain", "range", "absent", "vague", "redirect", "detail"}

// describe writes a record as a line for tests to compare.
func describe(r Record) string {
	fields := []string{kindNames[r.Kind], r.Subject, r.Property, r.Object}
	switch r.Kind {
	case DatedFact:
		fields[3] = r.Date.String()
	case VagueFact:
		fields[3] = fmt.Sprint(r.Years)
	case DetailedFact:
		fields[3] += r.Detail.Amount.String()
	case Declaration:
		fields[3] = fmt.Sprintf("%b", r.Traits)
	case Mention:
		if r.Marks&Held != 0 {
			fields[3] = "held"
		}
	}
	if r.Deprecated {
		fields = append(fields, "deprecated")
	}
	return strings.Join(slices.DeleteFunc(fields, func(f string) bool { return f == "" }), "|")
}

func readAll(name string, r io.Reader, opts Options) ([]string, error) {
	if opts.Language == "" {
		opts.Language = "en"
	}
	var lines []string
	opts.Warn = func(err error) { lines = append(lines, err.Error()) }
	err := Read(context.Background(), name, r, opts, func(records []Record) error {
		for _, r := range records {
			lines = append(lines, describe(r))
		}
		return nil
	})
	return lines, err
}

func wantRecords(t *testing.T, text string, opts Options, want ...string) {
	t.Helper()
	got, err := readAll("in", strings.NewReader(text), opts)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s\n got %q, %v\nwant %q", clip(text), got, err, want)
	}
}

func wantError(t *testing.T, text, want string) {
	t.Helper()
	if _, err := readAll("in", strings.NewReader(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s\n got %v\nwant %q", clip(text), err, want)
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "in: the file is empty",
		"PK\x03\x04…":                         "save the sheet as CSV",
		"Prefix(:=<http://example.org/>)":     "save it as Turtle",
		"a\x00b":                              "not a text file",
		`<?xml version="1.0"?>`:               "convert it to N-Triples",
		"<!DOCTYPE html><p>Too many requests": "web page",
	} {
		wantError(t, text, want)
	}
}

func TestCutStreamIsAnError(t *testing.T) {
	for _, text := range []string{
		"subject,property,object\n" + strings.Repeat("a,b,c\n", 100_000),
		strings.Repeat(`{"type":"item","id":"Q1"}`+"\n", 20_000),
		strings.Repeat("<a:a> <a:b> <a:c> .\n", 20_000),
	} {
		for _, text := range []string{text, text[:strings.Index(text, "\n")+1]} {
			_, err := readAll("in", io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF)), Options{})
			if err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("%s: got %v", clip(text), err)
			}
		}
	}
}

func TestLongLineIsRefused(t *testing.T) {
	wantError(t, "id,label\na,b\nc,"+strings.Repeat("x", rowLimit), "in:3: the line is longer than the limit of 16 MiB")
}

// fuzzReader checks that any input gives an error or records that a KB can store. It calls one
// format's decoder directly, so that no run is spent on the others.
func fuzzReader(f *testing.F, seeds []string, read func(text string, emit Emit) error) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_ = read(text, func(records []Record) error { // most inputs are errors
			for _, r := range records {
				all := r.Subject + r.Property + r.Object
				isStatement := r.Kind >= Fact && r.Kind <= DoubtfulFact
				if !utf8.ValidString(r.Subject) || !utf8.ValidString(r.Property) || !utf8.ValidString(r.Object) ||
					strings.ContainsFunc(all, func(r rune) bool { return r < ' ' }) || !r.Date.Valid() ||
					r.Kind <= DoubtfulFact && r.Subject == "" || isStatement && r.Property == "" || r.Kind == Fact && r.Object == "" {
					t.Errorf("bad record %+v", r)
				}
			}
			return nil
		})
	})
}
