package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/output"
)

const clients = 64

// writeFacts makes up facts over 300 properties, each with one to three of the sentences, most confident first.
func writeFacts(dir string, n int, sentences []string) string {
	path, r := filepath.Join(dir, "facts.jsonl"), rand.New(rand.NewPCG(1, 2))
	properties := rand.NewZipf(r, 1.2, 2, 299)
	must(0, output.Write(path, nil, func(w io.Writer) error {
		return fact.Write(w, func(yield func(fact.Fact, error) bool) {
			for i := range n {
				f := fact.Fact{
					Subject: fact.ID(fmt.Sprint("Q", i/4+1)), Property: fmt.Sprint("P", properties.Uint64()+1), Object: fact.ID(fmt.Sprint("Q", i+1)),
					Confidence: 1 - 0.95*float64(i)/float64(n), Status: []fact.Status{fact.New, fact.New, fact.New, fact.Conflict}[r.IntN(4)],
				}
				for range 1 + r.IntN(4)/3 + r.IntN(8)/7 {
					s := sentences[r.IntN(len(sentences))]
					f.SubjectLabel, f.ObjectLabel = fmt.Sprintf("%.16s", s), fmt.Sprintf("%.10s", s)
					f.Evidence = append(f.Evidence, fact.Evidence{Document: f.SubjectLabel, Sentence: s})
				}
				if !yield(f, nil) {
					return
				}
			}
		})
	}))
	return path
}

func documentOf(text string) []byte { return must(json.Marshal(map[string]string{"text": text})) }

// soak is a crowd of clients, good and bad, on one server.
type soak struct {
	testing.TB
	*server
	texts     []string
	oversized []byte
	requests  atomic.Int64
	reviews   atomic.Int64
	busy      atomic.Int64
}

// runSoak lets the clients run, kills the server, and checks that a new one has every review that was acknowledged.
// It returns the server's resident memory at each tenth of the time.
func runSoak(t testing.TB, texts []string, facts int, length, pause time.Duration) (s *soak, resident []float64) {
	dir := t.TempDir()
	args := []string{"--facts", writeFacts(dir, facts, texts)}
	s = &soak{TB: t, server: serve(t, dir, args...), texts: texts, oversized: bytes.Repeat([]byte(" "), 9<<20)}
	want := s.states()
	ids := slices.Sorted(maps.Keys(want))
	ctx, stop := context.WithCancel(t.Context())
	var crowd sync.WaitGroup
	decided := make([]map[string]string, clients)
	for i := range clients {
		crowd.Go(func() { decided[i] = s.visit(ctx, uint64(i), ids[i*facts/clients:(i+1)*facts/clients], pause) })
	}
	for range 10 {
		time.Sleep(length / 10)
		resident = append(resident, s.metric(memoryMetric()))
	}
	stop()
	crowd.Wait()
	if metrics := string(s.ok("GET /metrics", nil)); strings.Contains(metrics, `code="5`) {
		t.Errorf("the server counted failures:\n%s", metrics)
	}
	s.kill()
	for _, states := range decided {
		maps.Copy(want, states)
	}
	if got := serve(t, dir, args...).states(); !maps.Equal(got, want) || s.reviews.Load() == 0 {
		t.Errorf("the %d acknowledged reviews are not those that survived", s.reviews.Load())
	}
	return s, resident
}

// visit is one client. It returns the last acknowledged state of each fact that it reviewed. No other client has its ids.
func (s *soak) visit(ctx context.Context, seed uint64, ids []string, pause time.Duration) map[string]string {
	r, decided := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
	for ctx.Err() == nil {
		time.Sleep(time.Duration(r.Int64N(int64(2 * pause))))
		doc := documentOf(s.texts[r.IntN(len(s.texts))])
		switch roll := r.IntN(100); {
		case roll < 40:
			s.expect(http.StatusOK, "POST /v1/extract?explain="+fmt.Sprint(roll < 10), doc)
		case roll < 45:
			s.expect(http.StatusOK, "POST /v1/parse", doc)
		case roll < 60:
			s.expect(http.StatusOK, []string{"GET /v1/facts?review=pending", "GET /v1/facts?order=uncertain&text=b", "GET /v1/summary"}[roll%3], nil)
		case roll < 80:
			id, state := ids[r.IntN(len(ids))], []string{"accepted", "rejected", "skipped"}[roll%3]
			if s.expect(http.StatusOK, "POST /v1/reviews", fmt.Appendf(nil, `{"reviews": [{"id": %q, "review": %q}]}`, id, state)) {
				decided[id] = state
				s.reviews.Add(1)
			}
		case roll < 90:
			s.expect(http.StatusBadRequest, []string{"POST /v1/extract", "POST /v1/reviews"}[roll%2], doc[:r.IntN(len(doc))])
		case roll < 95:
			s.expect(http.StatusRequestEntityTooLarge, "POST /v1/extract", s.oversized)
		default:
			s.hangUp(doc, r.IntN(2)*len(doc)/2)
		}
	}
	return decided
}

func (s *soak) expect(want int, request string, body []byte) bool {
	s.requests.Add(1)
	status, reply, err := s.do(request, body)
	if status == http.StatusTooManyRequests {
		s.busy.Add(1)
	} else if status != want || err != nil {
		s.Errorf("%s: got %d %.200s %v, want %d", request, status, reply, err, want)
	}
	return status == want
}

// hangUp sends a request, or all but its end, and leaves without the reply.
func (s *soak) hangUp(doc []byte, missing int) {
	s.requests.Add(1)
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
	must(fmt.Fprintf(conn, "POST /v1/extract HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(doc), doc[:len(doc)-missing]))
	must(0, conn.Close())
}

func TestACrowdCausesNoFailureAndLosesNoReview(t *testing.T) {
	runSoak(t, []string{"Ada Lovelace was born in London.", "Zoë founded Acme in 1999. She lives in Malmö."}, 640, time.Second, 50*time.Millisecond)
}

// memoryMetric is the resident size where the server can tell it, which includes SQLite's own memory.
func memoryMetric() string {
	if runtime.GOOS == "linux" {
		return "process_resident_memory_bytes"
	}
	return "go_memstats_sys_bytes"
}
