// Package export writes a stream of facts in the formats that other tools load, and counts
// the facts that it leaves out.
//
// Each format has its own way in which text can turn into a command: a formula in a cell, a
// second statement in QuickStatements, another triple in RDF. Each file here closes its own.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/node"
	"github.com/factmill/factmill/internal/review"
)

// Format is a way to write facts.
type Format struct {
	Name      string `json:"name"`
	Extension string `json:"extension"`
	MediaType string `json:"media_type"`
	Binary    bool   `json:"-"`

	write func(*job, io.Writer) error
}

// Formats lists the formats.
func Formats() []Format {
	return []Format{
		{"quickstatements", ".txt", "text/plain; charset=utf-8", false, writeQuickStatements},
		{"ntriples", ".nt", "application/n-triples", false, writeNTriples},
		{"nquads", ".nq", "application/n-quads", false, writeNQuads},
		{"neo4j", ".zip", "application/zip", true, writeNeo4jArchive},
		{"tsv", ".tsv", "text/tab-separated-values; charset=utf-8", false, writeTSV},
		{"csv", ".csv", "text/csv; charset=utf-8", false, writeCSV},
		{"parquet", ".parquet", "application/vnd.apache.parquet", true, writeParquet},
		{"jsonl", ".jsonl", "application/jsonl", false, func(j *job, w io.Writer) error { return fact.Write(w, j.kept(nil)) }},
	}
}

// Lookup returns the format with a name, in any letter case.
func Lookup(name string) (Format, error) {
	var names []string
	for _, f := range Formats() {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Format{}, fmt.Errorf("no format is called %q; choose from %s", name, strings.Join(names, ", "))
}

// Options choose the facts to write.
type Options struct {
	Filter  fact.Filter
	BaseIRI string // Starts the IRIs of the KB's ids. The default is DefaultBaseIRI.
	// WikidataIDs says that Q and P ids are Wikidata's, and not those of a Wikibase at BaseIRI. With no BaseIRI they always are.
	WikidataIDs bool

	// Reviews, if set, gives each fact's state, and only accepted facts are written.
	Reviews func(*fact.Fact) review.State
	// Unreviewed also lets through the facts that nobody has accepted or rejected.
	Unreviewed bool
	// Unread is the number of unreviewed facts that the caller has already taken out, for the report.
	Unread int
}

// Report counts what was written and what was not.
type Report struct {
	Written      int        `json:"written"`
	Unreferenced int        `json:"unreferenced,omitempty"` // QuickStatements written with no reference, for want of a URL.
	LeftOut      []Omission `json:"left_out"`               // Most facts first.
}

// Omission is the number of facts left out for one reason.
type Omission struct {
	Reason string `json:"reason"`
	Facts  int    `json:"facts"`
}

const (
	notReviewed = "not reviewed"
	sortMemory  = 64 << 20
)

// job is one export under way.
type job struct {
	Options
	ctx    context.Context
	facts  iter.Seq2[fact.Fact, error]
	report Report
}

// Write writes facts to w. The two tables of neo4j go into a zip archive.
func (f Format) Write(ctx context.Context, w io.Writer, facts iter.Seq2[fact.Fact, error], opts Options) (Report, error) {
	return run(ctx, facts, opts, func(j *job) error { return f.write(j, w) })
}

func run(ctx context.Context, facts iter.Seq2[fact.Fact, error], opts Options, write func(*job) error) (Report, error) {
	opts.BaseIRI = cmp.Or(opts.BaseIRI, DefaultBaseIRI)
	opts.WikidataIDs = opts.WikidataIDs || opts.BaseIRI == DefaultBaseIRI
	if err := CheckBaseIRI(opts.BaseIRI); err != nil {
		return Report{}, err
	}
	j := &job{Options: opts, ctx: ctx, facts: facts, report: Report{LeftOut: []Omission{}}}
	if opts.Unread > 0 {
		j.report.LeftOut = []Omission{{notReviewed, opts.Unread}}
	}
	err := write(j)
	slices.SortStableFunc(j.report.LeftOut, func(a, b Omission) int { return b.Facts - a.Facts })
	return j.report, err
}

// kept streams the facts to write, with no secrets in their addresses, and counts the others. unfit, if set, says why the format cannot take a fact.
func (j *job) kept(unfit func(*fact.Fact, review.State) string) iter.Seq2[fact.Fact, error] {
	return func(yield func(fact.Fact, error) bool) {
		for f, err := range j.facts {
			if err = cmp.Or(err, j.ctx.Err()); err != nil {
				yield(f, err)
				return
			}
			f.Evidence = slices.Clone(f.Evidence)
			for i := range f.Evidence {
				e := &f.Evidence[i]
				e.Document, e.Title, e.URL, e.Source = redact(e.Document), redact(e.Title), redact(e.URL), redact(e.Source)
			}
			reason, state := j.screen(&f)
			if reason == "" && unfit != nil {
				reason = unfit(&f, state)
			}
			if reason != "" {
				j.leaveOut(reason)
				continue
			}
			j.report.Written++
			if !yield(f, nil) {
				return
			}
		}
	}
}

func (j *job) screen(f *fact.Fact) (reason string, state review.State) {
	if j.Reviews != nil {
		state = j.Reviews(f)
	}
	switch {
	case state == review.Rejected:
		reason = "rejected"
	case j.Reviews != nil && !state.IsAccepted() && !j.Unreviewed:
		reason = notReviewed
	case !j.Filter.KeepsProperty(f.Property, f.PropertyLabel):
		reason = "of another property"
	case !j.Filter.KeepsStatus(f.Status):
		reason = "of another status"
	case f.Confidence < j.Filter.MinConfidence:
		reason = fmt.Sprint("below confidence ", j.Filter.MinConfidence)
	}
	return reason, state
}

func (j *job) leaveOut(reason string) {
	i := slices.IndexFunc(j.report.LeftOut, func(o Omission) bool { return o.Reason == reason })
	if i < 0 {
		i, j.report.LeftOut = len(j.report.LeftOut), append(j.report.LeftOut, Omission{Reason: reason})
	}
	j.report.LeftOut[i].Facts++
}

// unfitForGraph says why a fact is no edge between two entities.
func unfitForGraph(f *fact.Fact, _ review.State) string {
	switch subject, object := subjectOf(f), objectOf(f); {
	case subject.id == "" || object.id == "":
		return "with a side that is only a pronoun"
	case !subject.linked && !object.linked && subject.id == object.id:
		return "between two names of one entity"
	}
	return ""
}

// unfitForTriple says why a format with no room for a mark would make a fact seem surer than it is.
func unfitForTriple(f *fact.Fact, state review.State) string {
	switch {
	case f.Approximate:
		return "with an approximate date"
	case f.Inferred && state != review.Accepted:
		return "inferred, and read by nobody"
	}
	return ""
}

// side is the subject or the object of a fact.
type side struct {
	fact.Side
	id     string // What stands for it in a graph.
	linked bool
}

func sideOf(s fact.Side) side { return side{s, node.Of(s), s.ID != ""} }

func subjectOf(f *fact.Fact) side { return sideOf(f.Sides()[0]) }

func objectOf(f *fact.Fact) side { return sideOf(f.Sides()[1]) }

// date returns the side as a date. A typed side must say that it is one, because an entity's id can look like a year.
func (s side) date() (date.Date, bool) {
	if !s.linked || s.Type != fact.Date && s.Type != "" {
		return date.Date{}, false
	}
	return date.ISO(s.id)
}

// isWikibaseID reports whether id is the letter, Q or P, and a number.
func isWikibaseID(id string, letter byte) bool {
	return len(id) > 1 && id[0] == letter && id[1] != '0' && strings.Trim(id[1:], "0123456789") == ""
}

// percentEncode escapes the characters of s for which keep is false.
func percentEncode(s string, keep func(rune) bool) string {
	var b strings.Builder
	for _, r := range s {
		if keep(r) {
			b.WriteRune(r)
			continue
		}
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}
