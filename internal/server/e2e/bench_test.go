package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

// These benchmarks give the figures in docs/api.md and docs/review.md. Each is one long run: pass -benchtime 1x.

// leads returns the texts of the first n English Wikipedia leads.
func leads(b *testing.B, n int) (texts []string) {
	for doc, err := range corpus.Read(b.Context(), []string{testenv.Shared(b, "data/wiki/leads-enwiki.jsonl.gz")}, corpus.Options{}) {
		if texts = append(texts, must(doc, err).Text); len(texts) == n {
			break
		}
	}
	return texts
}

// timings calls do n times, and returns the milliseconds that each call took, sorted.
func timings(n int, do func(i int)) []float64 {
	taken := make([]float64, n)
	for i := range taken {
		began := time.Now()
		do(i)
		taken[i] = time.Since(began).Seconds() * 1000
	}
	slices.Sort(taken)
	return taken
}

func cpu(p *os.ProcessState) float64 { return (p.UserTime() + p.SystemTime()).Seconds() }

func BenchmarkMillionFacts(b *testing.B) {
	dir := b.TempDir()
	path := writeFacts(dir, 1_000_000, strings.SplitAfter(strings.Join(leads(b, 40_000), " "), ". "))
	binary()
	began := time.Now()
	s := serve(b, dir, "--facts", path)
	b.Logf("loaded %d MB in %.1f s (%.1f CPU-s); %.0f MB resident",
		must(os.Stat(path)).Size()/1e6, time.Since(began).Seconds(), s.metric("process_cpu_seconds_total"), s.metric(memoryMetric())/1e6)
	measure := func(name string, do func(int)) {
		b.Run(name, func(b *testing.B) {
			taken := timings(40, do)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(taken[len(taken)/2], "median-ms")
			b.ReportMetric(taken[len(taken)-1], "worst-ms")
		})
	}
	for _, query := range []string{
		"order=random", "order=uncertain", "order=confident", "property=P7&status=conflict&min_confidence=0.8",
		"text=london", "text=the+a+in", "text=nosuchword", "order=uncertain&limit=200",
	} {
		after := ""
		measure(query, func(int) { after = s.page("review=pending&" + query + "&after=" + after).Next })
	}
	measure("summary", func(int) { s.ok("GET /v1/summary", nil) })
	facts := s.page("limit=40").Facts
	measure("review", func(i int) {
		s.ok("POST /v1/reviews", fmt.Appendf(nil, `{"reviews": [{"id": %q, "review": "accepted"}]}`, facts[i].ID))
	})
	var matching struct{ Pending int }
	must(0, json.Unmarshal(s.ok("GET /v1/summary?min_confidence=0.9", nil), &matching))
	taken := timings(1, func(int) {
		s.ok(fmt.Sprint("POST /v1/reviews/accept-all?min_confidence=0.9&expect=", matching.Pending), nil)
	})
	b.Logf("accepted %d facts at once in %.1f s", matching.Pending, taken[0]/1000)
}

func BenchmarkTwoHundredWords(b *testing.B) {
	var docs [][]byte
	for _, text := range leads(b, 40_000) {
		if words := strings.Fields(text); len(words) >= 200 {
			docs = append(docs, documentOf(strings.Join(words[:200], " ")))
		}
	}
	s := serve(b, b.TempDir())
	b.ReportMetric(0, "ns/op")
	for name, query := range map[string]string{"": "", "explained-": "?explain=true"} {
		taken := timings(500, func(i int) { s.ok("POST /v1/extract"+query, docs[i]) })
		b.ReportMetric(taken[250], name+"median-ms")
		b.ReportMetric(taken[495], name+"p99-ms")
	}
}

// BenchmarkAgainstTheCommand gives words per CPU-second of the whole process, which leaves out the clients' work.
func BenchmarkAgainstTheCommand(b *testing.B) {
	var docs [][]byte
	words, dir := 0.0, b.TempDir()
	for _, text := range leads(b, 10_000) {
		docs, words = append(docs, documentOf(text)), words+float64(len(strings.Fields(text)))
	}
	command := exec.Command(binary(), "extract", save(dir, "docs.jsonl", string(bytes.Join(docs, []byte("\n")))))
	must(0, command.Run())
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(words/cpu(command.ProcessState), "command-words/CPU-s")

	var batches [][]byte
	for batch := range slices.Chunk(docs, 100) {
		batches = append(batches, fmt.Appendf(nil, `{"documents": [%s]}`, bytes.Join(batch, []byte(","))))
	}
	for route, bodies := range map[string][][]byte{"extract": docs, "extract/batch": batches} {
		s := serve(b, dir)
		parallel.For(4, len(bodies), func(_, i int) { s.ok("POST /v1/"+route, bodies[i]) })
		s.kill()
		b.ReportMetric(100*cpu(command.ProcessState)/cpu(s.ProcessState), route+"-%")
	}
}

func BenchmarkSoak(b *testing.B) {
	s, resident := runSoak(b, leads(b, 20_000), 64_000, 5*time.Minute, 250*time.Millisecond)
	for i := range resident {
		resident[i] /= 1e6
	}
	b.Logf("MB resident every 30 s: %.0f", resident)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(s.requests.Load()), "requests")
	b.ReportMetric(float64(s.reviews.Load()), "reviews")
	b.ReportMetric(float64(s.busy.Load()), "429s")
	b.ReportMetric(cpu(s.ProcessState), "server-CPU-s")
}
