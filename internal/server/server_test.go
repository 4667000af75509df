package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/export"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func queuedFacts() []fact.Fact {
	return []fact.Fact{
		{Subject: "Q1", SubjectLabel: "Ada", Property: "P19", PropertyLabel: "place of birth", Object: "Q3", ObjectLabel: "Paris", Confidence: 0.6, Status: fact.Conflict},
		{Subject: "Q1", SubjectLabel: "Ada", Property: "P20", Object: "Q2", ObjectLabel: "London", Confidence: 0.95, Status: fact.New},
		{SubjectKey: "bob", SubjectLabel: "Bob", Property: "P20", Object: "Q2", Confidence: 0.9, Status: fact.Unlinked},
	}
}

// echo stands in for a model: it makes one fact of each document, whose label is the text. The tests in e2e use the real one.
func echo(_ context.Context, docs []corpus.Document, filter fact.Filter, explain bool) (facts []fact.Fact, _ error) {
	for _, d := range docs {
		f := fact.Fact{SubjectLabel: d.Text, Property: "P19", PropertyLabel: "place of birth", Object: "Q2", Confidence: 0.6, Status: fact.Unlinked, Evidence: []fact.Evidence{{Document: d.ID}}}
		if explain {
			f.Evidence[0].Path = "X > Y"
		}
		if filter.Keeps(&f) {
			facts = append(facts, f)
		}
	}
	return facts, nil
}

func newServer(t *testing.T, config Config) *Server {
	t.Helper()
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "a.tsv"), []byte("subject\tproperty\tobject\nQ1\tP19\tQ2\n"), 0o600))
	must(0, os.WriteFile(filepath.Join(dir, "b.tsv"), []byte("id\tlabel\nQ1\tAda\nQ2\tLondon\nQ3\tParis\nx/y\tZoë\n"), 0o600))
	config.KB = must(kb.Open(t.Context(), []string{dir}, kb.Options{}))
	store := must(review.New(filepath.Join(dir, "reviews.db")))
	config.Queue = must(review.Load(t.Context(), store, parallel.Values(queuedFacts())))
	t.Cleanup(func() { _, _, _ = config.Queue.Close(), store.Close(), config.KB.Close() })
	if config.Extract == nil {
		config.Extract = echo
	}
	config.CheckFilter = func(filter fact.Filter) error {
		if !filter.KeepsProperty("P19", "place of birth") {
			return errors.New("the model has no property of that name")
		}
		return nil
	}
	config.Parser = nlp.English()
	config.Properties, config.Logf = []review.Property{{ID: "P19", Label: "place of birth"}}, t.Errorf
	return New(config)
}

// send makes a request such as "GET /healthz". headers are names and values in turn.
func send(s *Server, line, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://localhost:8080"+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

type exchange struct {
	request, body string
	status        int
	want          string
}

// converse checks each reply's status and text, and that it fits the OpenAPI document.
func converse(t *testing.T, s *Server, exchanges []exchange) {
	t.Helper()
	for _, e := range exchanges {
		w := send(s, e.request, e.body, "Content-Type", "application/x-www-form-urlencoded")
		if w.Code != e.status || !strings.Contains(w.Body.String(), e.want) {
			t.Errorf("%s %s: got %d %s\nwant %d and %s", e.request, e.body, w.Code, w.Body, e.status, e.want)
		}
		method, target, _ := strings.Cut(e.request, " ")
		path, _, _ := strings.Cut(target, "?")
		if item := s.openAPI.Paths[path]; item != nil && w.Header().Get("Content-Type") == "application/json" {
			op := map[string]*huma.Operation{http.MethodGet: item.Get, http.MethodPost: item.Post}[method]
			var reply any
			var faults huma.ValidateResult
			must(0, json.Unmarshal(w.Body.Bytes(), &reply))
			huma.Validate(s.openAPI.Components.Schemas, op.Responses["200"].Content["application/json"].Schema, huma.NewPathBuffer(nil, 0), huma.ModeReadFromServer, reply, &faults)
			if len(faults.Errors) > 0 {
				t.Errorf("%s: the reply does not fit its schema: %v", e.request, faults.Errors)
			}
		}
	}
}

func TestExtraction(t *testing.T) {
	converse(t, newServer(t, Config{}), []exchange{
		{"POST /v1/extract", "\ufeff" + `{"text": "<Ann>", "title": "T", "other": 1}`, 200, `{"facts":[{"subject":null,"subject_label":"<Ann>"`},
		{"POST /v1/extract?explain=true&property=Place+of+birth", `{"text": "a", "title": "T"}`, 200, `"document":"T","sentence":"","sentence_span":[0,0],"subject_span":[0,0],"object_span":[0,0],"path":"X > Y"`},
		{"POST /v1/extract?min_confidence=0.7", `{"text": "a"}`, 200, `{"facts":[]}`},
		{"POST /v1/extract?status=new&status=known", `{"text": "a"}`, 200, `{"facts":[]}`},
		{"POST /v1/extract/batch", `{"documents": [{"text": "a"}, {"text": "b"}]}`, 200, `"subject_label":"b"`},
		{"POST /v1/parse", `{"text": "Zoë Smith was born in Paris."}`, 200, `{"text":"Paris","span":[22,27],"type":"place"}`},

		{"POST /v1/extract", ``, 400, "body is required"},
		{"POST /v1/extract", `Ann was born.`, 400, "not valid JSON"},
		{"POST /v1/extract", `{"body": "a"}`, 400, `no \"text\" field`},
		{"POST /v1/extract", `{"text": "a", "links": [{"span": [0, 9]}]}`, 400, "outside the text"},
		{"POST /v1/extract", "{\"text\": \"\xff\"}", 400, "UTF-8"},
		{"POST /v1/extract?min_confidence=80", `{"text": "a"}`, 422, "query.min_confidence"},
		{"POST /v1/extract?min-confidence=0.8", `{"text": "a"}`, 422, "unknown query parameter"},
		{"POST /v1/extract?status=fresh", `{"text": "a"}`, 422, "query.status"},
		{"POST /v1/extract?property=P0", `{"text": "a"}`, 400, "the model has no property"},
		{"POST /v1/extract/batch", `{"text": "a"}`, 400, "the body must be"},
		{"POST /v1/extract/batch", `{"documents": [{"text": "a"}, 5]}`, 400, "documents[1]"},
		{"GET /v1/extract", ``, 405, ""},
		{"GET /metrics", ``, 200, `factmill_requests_total{route="POST /v1/extract",code="200"} 4`},
	})
}

func TestLookUps(t *testing.T) {
	converse(t, newServer(t, Config{Version: "v1"}), []exchange{
		{"GET /v1/entities/Q1", "", 200, `"object":"Q2","object_label":"London"`},
		{"GET /v1/entities/x%2Fy", "", 200, `"label":"Zoë"`},
		{"GET /v1/entities?name=ZOE", "", 200, `"id":"x/y"`},
		{"GET /v1/entities?name=nobody", "", 200, `{"entities":[]}`},
		{"GET /v1/entities/Q9", "", 404, "no entity"},
		{"GET /v1/info", "", 200, `"entities":4,"facts":3`},
		{"GET /healthz", "", 200, `"ok"`},
		{"GET /openapi.json", "", 200, `"/v1/extract":{"post"`},
		{"GET /", "", 200, "<title>factmill</title>"},
		{"GET /page/main.js", "", 200, "import"},
	})
}

func TestReviewAndExport(t *testing.T) {
	s, facts := newServer(t, Config{}), queuedFacts()
	conflict := review.IDOf(&facts[0]).String()
	extracted := send(s, "POST /v1/extract", `{"text": "Cy"}`).Body.String()
	converse(t, s, []exchange{
		{"GET /v1/facts?status=conflict", "", 200, `"kb_values":[{"id":"Q2","label":"London"}]}],"total":1}`},
		{"GET /v1/facts?order=confident&limit=1", "", 200, `"confidence":0.95`},
		{"GET /v1/facts?text=bo&below_confidence=0.91", "", 200, `"total":1`},
		{"POST /v1/reviews", `{"reviews": [{"id": "` + conflict + `", "review": "accepted"}]}`, 200, `{"action":1,"facts":1}`},
		{"GET /v1/facts/" + conflict, "", 200, `"review":"accepted"`},
		{"GET /v1/summary?min_confidence=0.9", "", 200, `"pending":2,`},
		{"POST /v1/reviews/accept-all?min_confidence=0.9&expect=3", "", 409, "2 pending facts match"},
		{"POST /v1/reviews/accept-all?min_confidence=0.9&expect=2", "", 200, `{"action":2,"facts":2}`},
		{"GET /v1/export?format=quickstatements", "", 200, "Q1\tP19\tQ3\nQ1\tP20\tQ2\n"},
		{"DELETE /v1/reviews/2", "", 200, `"facts":2`},
		{"POST /v1/facts", extracted, 200, `"added":1`},
		{"GET /v1/facts?review=pending", "", 200, `"total":3`},
		{"GET /v1/export?format=csv&unreviewed=true", "", 200, "Cy"},
		{"GET /metrics", "", 200, `factmill_queue_facts{review="accepted"} 1`},
		{"GET /v1/export?format=csv&unreviewed=true&min_unreviewed_confidence=0.93", "", 200, "Paris"},
		{"GET /v1/reviews", "", 200, `"counts":{"accepted":1},"first":{"subject":"Q1"`},
		{"GET /v1/reviews?before=1", "", 200, `{"actions":[]}`},
		{"GET /v1/facts?review=pending&reviewer=ann&limit=2", "", 200, `"total":3,"next"`},
		{"GET /v1/facts?review=pending&reviewer=bob", "", 200, `"total":3,"held":2}`},
		{"DELETE /v1/reviewers/ann", "", 200, ""},
		{"GET /v1/facts?review=pending&reviewer=bob", "", 200, `"total":3}`},

		{"POST /v1/reviews", `{"reviews": [{"id": "` + conflict + `", "review": "rejected", "was": "pending"}]}`, 409, "is now accepted"},
		{"DELETE /v1/reviews/2", "", 404, "undone already"},
		{"POST /v1/reviews/accept-all", "", 422, "query.expect"},
		{"POST /v1/reviews", `{"reviews": [{"id": "` + conflict + `", "review": "bulk-accepted"}]}`, 422, "body.reviews[0].review"},
		{"POST /v1/reviews", `{"reviews": [{"id": "x", "review": "accepted"}]}`, 404, "32 hexadecimal digits"},
		{"POST /v1/facts", strings.Replace(extracted, "0.6", "6", 1), 422, "between 0 and 1"},
		{"GET /v1/facts?after=z", "", 400, "earlier page"},
		{"GET /v1/export?format=ntriples&base_iri=x", "", 400, "base IRI"},
	})
	w := send(s, "GET /v1/export?format=tsv", "")
	if got, want := w.Header().Get("Factmill-Report"), `{"written":1,"left_out":[{"reason":"not reviewed","facts":3}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	w = send(s, "GET /v1/export?format=tsv&unreviewed=true&min_unreviewed_confidence=0.93", "")
	if got, want := w.Header().Get("Factmill-Report"), `{"written":2,"left_out":[{"reason":"not reviewed","facts":2}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, format := range export.Formats() {
		if w := send(s, "GET /v1/export?format="+format.Name, ""); w.Code != http.StatusOK || len(must(io.ReadAll(w.Body))) == 0 {
			t.Errorf("%s: got %d", format.Name, w.Code)
		}
	}
}
