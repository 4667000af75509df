// Package server is the HTTP API and the page that uses it.
//
// Operations are declared with huma, which checks their parameters and writes the OpenAPI
// document from the same types. Every request first passes the checks in guard.go. The page
// is plain files with no build step, and it uses nothing but the public API.
package server

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/sync/semaphore"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
	"github.com/factmill/factmill/schema"
)

// The default limits.
const (
	DefaultMaxBody     = 8 << 20
	DefaultMaxRequests = 256
)

// patience is how long a client may take to send a request, or to take the next piece of a reply.
const patience = time.Minute

//go:embed page
var page embed.FS

// Extract finds the facts of documents that pass a filter. With explain, their evidence has a path and reasons.
type Extract func(ctx context.Context, docs []corpus.Document, filter fact.Filter, explain bool) ([]fact.Fact, error)

// Extractor is a model that is ready for requests.
type Extractor struct {
	Extract     Extract
	CheckFilter func(fact.Filter) error // Refuses a property that Extract cannot find.
}

// Config is what a Server serves.
type Config struct {
	Extractor
	// WithSchema returns an Extractor that also finds the relations of a request's schema, or says why it cannot.
	WithSchema func(context.Context, *schema.Schema) (Extractor, error)
	Properties []review.Property // Those that Extract can find.
	Parser     *nlp.Pipeline
	KB         *kb.KB // May be nil.
	Queue      *review.Queue
	Version    string

	// Token, if set, must come with every request for data. With none, only requests to a loopback name are served.
	Token       string
	MaxBody     int64 // In bytes.
	MaxRequests int   // Under way at once. A large one counts as several.
	Threads     int

	Logf func(format string, args ...any) // Told of failures that are not the client's.
}

// Server is an http.Handler.
type Server struct {
	config   Config
	mux      *http.ServeMux
	openAPI  *huma.OpenAPI
	admitted *semaphore.Weighted // Bounds the memory of requests under way.
	working  *semaphore.Weighted // Bounds how many of them hold a parser.
	metrics  *metrics.Set
	schemas  *schemaCache
}

// New returns a server.
func New(config Config) *Server {
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	config.MaxRequests = cmp.Or(config.MaxRequests, DefaultMaxRequests)
	s := &Server{
		config:   config,
		mux:      http.NewServeMux(),
		admitted: semaphore.NewWeighted(int64(config.MaxRequests)),
		working:  semaphore.NewWeighted(4 * int64(parallel.Threads(config.Threads))), // Room for short texts to pass long ones.
		metrics:  metrics.NewSet(),
		schemas:  newSchemaCache(config.WithSchema),
	}
	api := s.newAPI()
	s.openAPI = api.OpenAPI()
	s.addExtraction(api)
	s.addEntities(api)
	s.addReviews(api)
	s.addNodes(api)
	s.addExport(api)
	s.addStatus(api)
	files, _ := fs.Sub(page, "page") // The folder is embedded.
	s.mux.Handle("GET /{$}", http.FileServerFS(files))
	s.mux.Handle("GET /page/{file}", http.FileServerFS(page))
	s.mux.HandleFunc("/", s.unrouted)
	return s
}

// Listen opens an address. Unless it is a loopback address, there must be a token.
func Listen(address, token string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; write the address as HOST:PORT, like 127.0.0.1:8080", err)
	}
	if !resolved.IP.IsLoopback() && token == "" {
		return nil, fmt.Errorf("other machines can reach %s, so it needs a token: set FACTMILL_TOKEN to a long random string, or listen on 127.0.0.1:%d", address, resolved.Port)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, nil
}

// Serve answers requests until ctx ends, and then finishes those that are open.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: patience, IdleTimeout: 2 * patience, MaxHeaderBytes: 64 << 10}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
