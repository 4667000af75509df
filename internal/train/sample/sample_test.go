package sample

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/checkpoint"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
)

// drawDocuments returns pages with distinct ids, some with the same text, and a budget that mostly cannot hold them all.
func drawDocuments(t *rapid.T) (docs []corpus.Document, budget int) {
	for i, n := range rapid.SliceOfN(rapid.IntRange(1, 60), 0, 60).Draw(t, "lengths") {
		docs = append(docs, corpus.Document{ID: fmt.Sprint(i), Text: strings.Repeat("Some words. ", n), Links: []corpus.Link{{End: 4, Target: "Some"}}})
	}
	return docs, rapid.IntRange(1, 8000).Draw(t, "budget")
}

func drawn(t rapid.TB, docs []corpus.Document, budget int, rest func(*Member) error) (*Sample, []corpus.Document) {
	s, err := Draw(parallel.Values(docs), budget, rest)
	if err != nil {
		t.Fatal(err)
	}
	kept, err := parallel.Collect(s.Documents())
	if err != nil {
		t.Fatal(err)
	}
	return s, kept
}

func TestOrderDoesNotMatter(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		docs, budget := drawDocuments(t)
		_, want := drawn(t, docs, budget, nil)
		if _, got := drawn(t, rapid.Permutation(docs).Draw(t, "shuffled"), budget, nil); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTheSampleOfSamplesIsTheSampleOfTheWhole(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		docs, budget := drawDocuments(t)
		var parts []corpus.Document
		for part := range slices.Chunk(docs, rapid.IntRange(1, 30).Draw(t, "part")) {
			_, kept := drawn(t, part, budget, nil)
			parts = append(parts, kept...)
		}
		_, want := drawn(t, docs, budget, nil)
		if _, got := drawn(t, parts, budget, nil); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTheSampleFillsItsBudgetWithDistinctTexts(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		docs, budget := drawDocuments(t)
		s, _ := drawn(t, docs, budget, nil)
		size := 0
		for _, p := range s.Pages {
			if size >= budget || s.Find(p.Text) != p {
				t.Fatalf("page %s is a copy, or comes after %d bytes of a budget of %d", p.ID, size, budget)
			}
			size += p.Size()
		}
		if size < budget && slices.ContainsFunc(docs, func(d corpus.Document) bool { return s.Find(d.Text) == nil }) {
			t.Fatalf("a text was left out, with %d bytes of %d used", size, budget)
		}
	})
}

func TestTheSampleAndTheSpoolHoldEachDocumentOnce(t *testing.T) {
	dir := t.TempDir()
	testenv.Check(t, func(t *rapid.T) {
		docs, budget := drawDocuments(t)
		spool := &Spool{Dir: dir}
		s, _ := drawn(t, docs, budget, spool.Add)
		var left int64
		got, err := parallel.Collect(spool.After(s, func(done, total int64) { left = total - done }))
		for _, list := range [][]corpus.Document{got, docs} {
			slices.SortFunc(list, func(a, b corpus.Document) int { return strings.Compare(a.ID, b.ID) })
		}
		if err != nil || left != 0 || !reflect.DeepEqual(got, docs) {
			t.Fatalf("got %v with %d bytes left and error %v, want %v", got, left, err, docs)
		}
	})
}

func TestRedirectsDoNotCrowdOutPages(t *testing.T) {
	docs := []corpus.Document{{Text: "The only page."}}
	for i := range 1000 {
		docs = append(docs, corpus.Document{Title: fmt.Sprint("Name ", i), Redirect: "Page"})
	}
	if s, _ := drawn(t, docs, 4000, nil); len(s.Pages) != 1 || len(s.Redirects) == 0 || len(s.Redirects) > 40 {
		t.Errorf("got %d pages and %d redirects", len(s.Pages), len(s.Redirects))
	}
}

func TestAFailureToKeepTheRestIsReturned(t *testing.T) {
	full := errors.New("disk full")
	docs := parallel.Values([]corpus.Document{{Text: "One."}, {Text: "Two."}})
	if _, err := Draw(docs, 1, func(*Member) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
}

func TestParsesAreTheParsersOwnAlsoFromACheckpoint(t *testing.T) {
	store, err := checkpoint.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	docs := []corpus.Document{{Text: "Zoë Park lives in Oslo."}, {Text: "It rained. We left."}}
	parsing, spool := Parsing{Pipeline: nlp.English(), Store: store}, &Spool{Dir: t.TempDir()}
	defer spool.Close() //nolint:errcheck // A nameless temporary file.
	if err := parsing.ParseInto(t.Context(), spool, parallel.Values(docs)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		s, _ := drawn(t, docs, DefaultBytes, nil)
		spooled, err := parallel.Collect(spool.Pages)
		if err := errors.Join(err, parsing.Parse(t.Context(), s.Pages, func(_, _ int64) {})); err != nil || len(spooled) != len(docs) {
			t.Fatalf("the spool gave %d pages; error %v", len(spooled), err)
		}
		for _, p := range slices.Concat(s.Pages, spooled) {
			got, err := p.Parsed()
			if want := nlp.English().NewParser().Parse(p.Text); err != nil || fmt.Sprint(got.Sentences) != fmt.Sprint(want.Sentences) {
				t.Errorf("got %v and error %v, want %v", got, err, want)
			}
		}
	}
}
