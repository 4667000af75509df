package server

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/schema"
)

// newSchemaServer finds one fact of a schema's first relation, and counts the schemas that it learns.
func newSchemaServer(t *testing.T, learned *int) *Server {
	return newServer(t, Config{WithSchema: func(_ context.Context, s *schema.Schema) (Extractor, error) {
		*learned++
		if s.Relations[0].ID == "refused" {
			return Extractor{}, errors.New("the model cannot")
		}
		return Extractor{func(context.Context, []corpus.Document, fact.Filter, bool) ([]fact.Fact, error) {
			return []fact.Fact{{Property: s.Relations[0].ID, Status: fact.Unlinked, Evidence: []fact.Evidence{{}}}}, nil
		}, func(fact.Filter) error { return nil }}, nil
	}})
}

func bodyWith(id string) string {
	return `{"text": "a", "schema": {"relations": [{"id": "` + id + `", "description": "d \ud83e\udd89"}]}}`
}

func TestARequestMayBringASchema(t *testing.T) {
	learned, long := 0, strings.Repeat(`, *a`, 70)
	converse(t, newSchemaServer(t, &learned), []exchange{
		{"POST /v1/extract?property=sued", bodyWith("sued"), 200, `"property":"sued"`},
		{"POST /v1/extract/batch", `{"documents": [{"text": "a"}], "Schema": "- id: sued\n  description: d 🦉"}`, 200, `"property":"sued"`},
		{"POST /v1/extract?property=sued", `{"text": "a"}`, 400, "no property"},
		{"POST /v1/extract", `{"text": "a", "schema": null}`, 200, `"property":"P19"`},
		{"POST /v1/extract", `{"text": "a", "schema": " "}`, 200, `"property":"P19"`},
		{"POST /v1/extract", `{"text": "a", "schema": "- id: a\n  about: d"}`, 400, `schema: line 2: unknown key \"about\"`},
		{"POST /v1/extract", `{"text": "a", "schema": {}}`, 400, "no relations"},
		{"POST /v1/extract", `{"text": "a", "schema": "- {id: a, description: d, examples: [&a '[b](subject) [c](object)` + strings.Repeat("x", 1000) + `'` + long + `]}"}`, 400, "limit of 64 KiB"},
		{"POST /v1/extract", bodyWith("refused"), 400, "schema: the model cannot"},
		{"GET /openapi.json", "", 200, `"schema":{"description":"Relations of your own`},
	})
	if learned != 2 {
		t.Errorf("learned %d schemas; the object and the YAML are the same one", learned)
	}
}

func TestOnlyTheSchemasUsedLastAreKept(t *testing.T) {
	learned := 0
	s := newSchemaServer(t, &learned)
	expect := func(want int) {
		t.Helper()
		if learned != want {
			t.Fatalf("learned %d schemas, want %d", learned, want)
		}
	}
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() { send(s, "POST /v1/extract", bodyWith("usual")) })
	}
	clients.Wait()
	expect(1)
	for i := range keptSchemas {
		send(s, "POST /v1/extract", bodyWith(fmt.Sprint("r", i)))
		send(s, "POST /v1/extract", bodyWith("usual"))
	}
	expect(1 + keptSchemas)
	send(s, "POST /v1/extract", bodyWith("r0"))
	expect(2 + keptSchemas)
}
