package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/train"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/nlp"
)

// quoted is a reading whose span counts from the start of its sentence.
type quoted struct {
	Sentence, Subject, Property, Object, Label string
	ObjectSpan                                 fact.Span `json:"object_span"`
}

// opening is how many bytes of a sentence are looked up to find it in the documents.
const opening = 12

// read returns the readings, and the parsed pages that have any.
func (c *command) read(ctx context.Context) (pages []*sample.Member, readings []train.Reading, err error) {
	wanted, quotes := map[string]bool{}, map[string][]quoted{}
	for _, path := range c.Readings {
		if readings, err = appendTable(readings, path); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for _, r := range readings {
		wanted[r.Document] = true
	}
	for _, path := range c.Quoted {
		for q, err := range input.Records(path, func(*quoted) error { return nil }) {
			if err != nil {
				return nil, nil, err
			}
			key := q.Sentence[:min(len(q.Sentence), opening)]
			quotes[key] = append(quotes[key], q)
		}
	}
	for doc, err := range corpus.Read(ctx, c.Docs, corpus.Options{}) {
		if err != nil {
			return nil, nil, err
		}
		placed := place(quotes, &doc)
		if wanted[doc.ID] || placed != nil {
			pages, readings = append(pages, &sample.Member{Document: doc, Hash: sample.Hash(doc.Text)}), append(readings, placed...)
		}
	}
	store, err := checkpoint.Open(c.Work)
	if err != nil {
		return nil, nil, err
	}
	return pages, readings, sample.Parsing{Pipeline: nlp.English(), Store: store}.Parse(ctx, pages, func(_, _ int64) {})
}

// place takes the readings that quote a document out of quotes.
func place(quotes map[string][]quoted, doc *corpus.Document) (readings []train.Reading) {
	for at := range max(0, len(doc.Text)-opening) {
		key := doc.Text[at : at+opening]
		if at > 0 && doc.Text[at-1] > ' ' || len(quotes[key]) == 0 {
			continue
		}
		quotes[key] = slices.DeleteFunc(quotes[key], func(q quoted) bool {
			if !strings.HasPrefix(doc.Text[at:], q.Sentence) {
				return false
			}
			start := utf8.RuneCountInString(doc.Text[:at])
			readings = append(readings, train.Reading{Document: doc.ID, Span: fact.Span{start + q.ObjectSpan[0], start + q.ObjectSpan[1]},
				Subject: q.Subject, Property: q.Property, Object: q.Object, Stated: q.Label == "stated"})
			return true
		})
	}
	return readings
}

func appendTable(readings []train.Reading, path string) ([]train.Reading, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read from.
	table := csv.NewReader(file)
	table.Comma, table.FieldsPerRecord = '\t', 7
	rows, err := table.ReadAll()
	for _, row := range rows {
		start, startErr := strconv.Atoi(row[1])
		end, endErr := strconv.Atoi(row[2])
		err = cmp.Or(err, startErr, endErr)
		readings = append(readings, train.Reading{Document: row[0], Span: fact.Span{start, end}, Subject: row[3], Property: row[4], Object: row[5], Stated: row[6] == "S"})
	}
	return readings, err
}
