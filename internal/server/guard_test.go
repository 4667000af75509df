package server

import (
	"bufio"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"pgregory.net/rapid"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/testenv"
)

func TestWhoIsAnswered(t *testing.T) {
	open, locked := newServer(t, Config{}), newServer(t, Config{Token: "s3cret"})
	for _, c := range []struct {
		server  *Server
		request string
		headers []string
		want    int
	}{
		{open, "GET /v1/facts", []string{"Host", "127.0.0.1:9000"}, 200},
		{open, "GET /v1/facts", []string{"Host", "[::1]:8080", "Origin", "http://[::1]:8080"}, 200},
		{open, "GET /v1/facts", []string{"Host", "other.example:8080"}, 403},
		{open, "GET /", []string{"Host", "localhost.other.example"}, 403},
		{open, "POST /v1/reviews", []string{"Origin", "https://other.example"}, 403},
		{open, "POST /v1/reviews", []string{"Origin", "http://localhost:3000"}, 403},
		{open, "POST /v1/reviews", []string{"Origin", "null"}, 403},
		{open, "GET /v1/export?format=csv", []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{open, "GET /", []string{"Sec-Fetch-Site", "cross-site"}, 200},

		{locked, "GET /v1/facts", nil, 401},
		{locked, "GET /metrics", nil, 401},
		{locked, "GET /page/../v1/facts", nil, 307},
		{locked, "GET /v1/facts", []string{"Authorization", "Bearer s3cre"}, 401},
		{locked, "GET /v1/facts", []string{"Authorization", "bearer s3cret", "Host", "facts.example"}, 200},
		{locked, "GET /v1/facts", []string{"Authorization", "Bearer s3cret", "Origin", "https://other.example"}, 403},
		{locked, "GET /healthz", nil, 200},
		{locked, "GET /", nil, 200},
	} {
		if got := send(c.server, c.request, "", c.headers...).Code; got != c.want {
			t.Errorf("%s %q: got %d, want %d", c.request, c.headers, got, c.want)
		}
	}
}

func TestEveryRefusalIsAProblemDocument(t *testing.T) {
	s := newServer(t, Config{})
	for request, want := range map[string]int{"GET /v1/nothing": 404, "GET /v1/extract": 405, "POST /v1/extract": 415} {
		body := ""
		if want == 415 {
			body = "\x1f\x8b"
		}
		w := send(s, request, body, "Content-Encoding", "gzip")
		if w.Code != want || w.Header().Get("Content-Type") != "application/problem+json" || want == 405 && w.Header().Get("Allow") != "POST" {
			t.Errorf("%s: got %d, %v", request, w.Code, w.Header())
		}
	}
}

func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	// These are refused before any socket is opened.
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(address, ""); err == nil || !strings.Contains(err.Error(), "needs a token") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

// start serves on loopback until stop, which returns what Serve did.
func start(t *testing.T, s *Server) (address string, stop func() error) {
	listener := must(Listen("127.0.0.1:0", ""))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- s.Serve(ctx, listener) }()
	return listener.Addr().String(), func() error { cancel(); return <-done }
}

func TestBadUploads(t *testing.T) {
	address, stop := start(t, newServer(t, Config{MaxBody: 20}))
	const head = "POST /v1/extract HTTP/1.1\r\nHost: localhost\r\n"
	for request, want := range map[string]int{
		head + "Content-Length: 20\r\n\r\n" + `{"text": "12345678"}`:                                  200,
		head + "Content-Length: 21\r\n\r\n" + `{"text": "123456789"}`:                                 413,
		head + "Transfer-Encoding: chunked\r\n\r\n15\r\n" + `{"text": "123456789"}` + "\r\n0\r\n\r\n": 413,
		head + "Content-Length: 20\r\n\r\n" + `{"text": `:                                             400,
		head + "Transfer-Encoding: chunked\r\n\r\nzz\r\n":                                             400,
	} {
		conn := must(net.Dial("tcp", address))
		must(io.WriteString(conn, request))
		if want == http.StatusBadRequest {
			must(0, conn.(*net.TCPConn).CloseWrite())
		}
		if got := must(http.ReadResponse(bufio.NewReader(conn), nil)).StatusCode; got != want {
			t.Errorf("%q: got %d, want %d", request, got, want)
		}
		must(0, conn.Close())
	}
	must(0, stop())
}

func TestAFullServerRefusesWorkAndFinishesItOnShutdown(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	s := newServer(t, Config{MaxRequests: 3, Extractor: Extractor{Extract: func(ctx context.Context, _ []corpus.Document, _ fact.Filter, _ bool) ([]fact.Fact, error) {
		entered <- struct{}{}
		<-release
		return nil, ctx.Err()
	}}})
	address, stop := start(t, s)
	statuses := make(chan int)
	for _, size := range []int{1, bytesPerRequest} { // The second counts twice.
		go func() {
			reply := must(http.Post("http://"+address+"/v1/extract", "", strings.NewReader(`{"text": "`+strings.Repeat("a", size)+`"}`)))
			must(0, reply.Body.Close())
			statuses <- reply.StatusCode
		}()
		<-entered
	}
	if w := send(s, "GET /v1/facts", ""); w.Code != http.StatusTooManyRequests || w.Header().Get("Retry-After") == "" {
		t.Errorf("a full server gave %d", w.Code)
	}
	if w := send(s, "GET /healthz", ""); w.Code != http.StatusOK {
		t.Errorf("a full server's health is %d", w.Code)
	}

	stopped := make(chan error)
	go func() { stopped <- stop() }()
	for conn, err := net.Dial("tcp", address); err == nil; conn, err = net.Dial("tcp", address) {
		must(0, conn.Close())
	}
	close(release)
	if a, b, err := <-statuses, <-statuses, <-stopped; a != http.StatusOK || b != http.StatusOK || err != nil {
		t.Errorf("open requests ended with %d and %d, and the server with %v", a, b, err)
	}
	if w := send(s, "GET /v1/facts", ""); w.Code != http.StatusOK {
		t.Errorf("an idle server gave %d", w.Code)
	}
}

type goneClient struct{ *httptest.ResponseRecorder }

func (goneClient) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestAClientThatLeavesIsNoFailure(t *testing.T) {
	s := newServer(t, Config{})
	s.ServeHTTP(goneClient{httptest.NewRecorder()}, httptest.NewRequest(http.MethodGet, "http://localhost/v1/facts", nil))
	converse(t, s, []exchange{{"GET /metrics", "", 200, `{route="GET /v1/facts",code="200"} 1`}})
}

func TestNoRequestIsAServerError(t *testing.T) {
	s := newServer(t, Config{})
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", ";A,", "0", "-1", "1e999", "NaN", "true", "null", "csv", "new", "ffffffffffffffff--1", "[", "[null]", "{}", `"a"`}))
	var requests []string
	parameters := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(s.openAPI.Paths)) {
		item := s.openAPI.Paths[path]
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Delete} {
			if op != nil {
				requests = append(requests, op.Method+" "+path)
				for _, p := range op.Parameters {
					parameters[op.Method+" "+path] = append(parameters[op.Method+" "+path], p.Name)
				}
			}
		}
	}
	testenv.Check(t, func(t *rapid.T) {
		for _, request := range requests {
			query := url.Values{}
			for _, name := range parameters[request] {
				if strings.Contains(request, "{"+name+"}") {
					request = strings.Replace(request, "{"+name+"}", url.PathEscape(pieces.Draw(t, name)), 1)
				} else if rapid.IntRange(0, 3).Draw(t, "given") == 3 {
					query.Set(name, pieces.Draw(t, name))
				}
			}
			body := `{"` + rapid.SampledFrom([]string{"text", "documents", "facts", "reviews"}).Draw(t, "field") + `": ` + pieces.Draw(t, "value") + "}"
			if w := send(s, request+"?"+query.Encode(), body, "Accept", pieces.Draw(t, "accept")); w.Code >= 500 {
				t.Fatalf("%s?%s %s: %d %s", request, query.Encode(), body, w.Code, w.Body)
			}
		}
	})
}
