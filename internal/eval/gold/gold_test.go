package gold

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/testenv"
)

func readAll(path string) (docs []Document, err error) {
	for d, err := range Read(path) {
		if err != nil {
			return nil, err
		}
		docs = append(docs, d)
	}
	return docs, nil
}

func readText(t *testing.T, content string) ([]Document, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "gold.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return readAll(path)
}

func TestSpansCountCodePoints(t *testing.T) {
	testenv.Check(t, func(r *rapid.T) {
		text := []rune(rapid.StringN(1, 40, -1).Draw(r, "text"))
		start := rapid.IntRange(0, len(text)-1).Draw(r, "start")
		span := fact.Span{start, rapid.IntRange(start+1, len(text)).Draw(r, "end")}
		line, _ := json.Marshal(Document{Text: string(text), Entities: []Entity{{Spans: []fact.Span{span}}}})
		docs, err := readText(t, string(line))
		if err != nil {
			r.Fatal(err)
		}
		if got, want := docs[0].Mention(span), string(text[span[0]:span[1]]); got != want {
			r.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestIDDefaultsAsInOtherDocuments(t *testing.T) {
	docs, err := readText(t, "\ufeff"+`{"title": "Ada", "text": "Ada.", "checked": ["P19"]}`+"\r\n\r\n")
	if err != nil || docs[0].ID != "Ada" || !docs[0].Checks("P19") || docs[0].Checks("P20") {
		t.Fatalf("got %+v, %v", docs, err)
	}
}

func TestAPropertyIsSpeltAsItWasChecked(t *testing.T) {
	docs, err := readText(t, `{"text": "Ada.", "checked": ["CEO "], "facts": [{"property": " ceo", "subject": [[0, 1]], "object": [[1, 2]]}]}`)
	if err != nil || docs[0].Facts[0].Property != "CEO" || !docs[0].Checks("CEO") {
		t.Fatalf("got %+v, %v", docs, err)
	}
}

func TestBadLabelsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`{"facts": []}`:    `needs a "text"`,
		`{"text": "Ada."}`: "has no labels",
		`{"text": "Zoë", "facts": [{"property": "p", "subject": [[0, 1]]}]}`:                     "fact 1 needs",
		`{"text": "Zoë", "facts": [{"property": "p", "subject": [[0, 1]], "object": [[0, 4]]}]}`: "code points, not bytes",
		`{"text": "Zoë", "entities": [{"spans": [[2, 1]]}]}`:                                     "entity 1: [2, 1]",
	} {
		if _, err := readText(t, "\n"+line); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "gold.jsonl:2:") {
			t.Errorf("%s: got %v, want line 2 and %q", line, err, want)
		}
	}
}

func TestPublicSetsAreRead(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/gold"), "*.jsonl.gz"))
	if len(paths) == 0 {
		t.Fatal("no gold files")
	}
	for _, path := range paths {
		if set, _, _ := strings.Cut(filepath.Base(path), "-"); set == "gap" || set == "udsfact" || set == "wikiwars" {
			continue // These label pronouns, factuality and dates, in fields of their own.
		}
		if docs, err := readAll(path); err != nil || len(docs) == 0 {
			t.Errorf("%s: %d documents, %v", path, len(docs), err)
		}
	}
}

func TestIDsAreThoseOfTheSameDocuments(t *testing.T) {
	const labels = `"checked":[]}`
	docs, err := readText(t, `[{"id":7,"text":"A.",`+labels+`,{"text":"Mara was born in\r\nEsk.",`+labels+"]")
	wrapped := corpus.Document{Text: "Mara was born in  Esk."}
	if wrapped.SetDefaultID(); err != nil || len(docs) != 2 || docs[0].ID != "7" || docs[1].ID != wrapped.ID {
		t.Errorf("got %+v and %v", docs, err)
	}
}
