package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/train/sample"
)

// sampledPage has all that JSON must carry: offsets after wide characters, a wrapped line, and characters to escape.
func sampledPage(i int) corpus.Document {
	if i%3 == 0 {
		return corpus.Document{Title: fmt.Sprint("Alias ", i), Redirect: fmt.Sprint("Page ", i+1)}
	}
	text := fmt.Sprintf("Zoë 🦉 %d was born in\nŁódź.\n%s", i%2000, strings.Repeat("<\"R&D\">\u2028\tgoes on. ", 50)) // Some are copies.
	place := strings.Index(text, "Łódź")
	return corpus.Document{
		Title: fmt.Sprint("Page ", i), Entity: fmt.Sprint("Q", i), URL: fmt.Sprint("https://example.org/?a=1&b=", i), Text: text,
		Links:     []corpus.Link{{Start: place, End: place + len("Łódź"), Target: "Łódź"}},
		Citations: []corpus.Citation{{At: place + len("Łódź."), URL: "https://example.org/births", Title: "Births"}},
	}
}

func TestSamplesOfPartsGiveTheDocumentsThatTrainingDraws(t *testing.T) {
	const pages = 9000
	dir := t.TempDir()
	draw := func(name string, from ...string) string {
		path := filepath.Join(dir, name)
		if run(append([]string{"sample", "-q", "--sample", "1", "-o", path}, from...)) != 0 {
			t.Fatal("sample failed")
		}
		return path
	}
	var whole []corpus.Document
	var parts [4]bytes.Buffer
	for i := range pages {
		doc := sampledPage(i)
		if err := json.NewEncoder(&parts[i*len(parts)/pages]).Encode(doc); err != nil {
			t.Fatal(err)
		}
		if err := doc.Prepare(); err != nil {
			t.Fatal(err)
		}
		whole = append(whole, doc)
	}
	var samples []string
	for i := range parts {
		path := filepath.Join(dir, fmt.Sprint("part", i))
		if err := os.WriteFile(path, parts[i].Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		samples = append(samples, draw(fmt.Sprint("sample", i), path))
	}
	merged := draw("merged", samples[3], draw("half", samples[2], samples[0]), samples[1])

	got, err := parallel.Collect(corpus.Read(t.Context(), []string{merged}, corpus.Options{Redirects: true}))
	if err != nil {
		t.Fatal(err)
	}
	drawn, err := sample.Draw(parallel.Values(whole), 1<<20, nil)
	if err != nil {
		t.Fatal(err)
	}
	if p, r := len(drawn.Pages), len(drawn.Redirects); p == 0 || p >= pages/6 || r == 0 || r >= pages/3 {
		t.Fatalf("%d pages and %d redirects: the budget must leave some out of each part", p, r)
	}
	if want, _ := parallel.Collect(drawn.Documents()); !reflect.DeepEqual(got, want) {
		t.Errorf("the merged sample has %d documents, and differs from the %d of the whole", len(got), len(want))
	}
}
