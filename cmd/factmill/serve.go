package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"runtime/debug"

	"github.com/factmill/factmill"
	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/server"
	"github.com/factmill/factmill/schema"
)

func init() {
	addCommand("serve", "Serve the HTTP API, and the page to try and review facts.", &serveCmd{})
}

const (
	defaultReviews = "factmill-reviews.db"
	gcHeadroom     = 48 << 20
)

type serveCmd struct {
	Facts       string `placeholder:"FACTS" help:"Facts to review, as JSON Lines."`
	Reviews     string `placeholder:"DB" help:"The SQLite file that keeps the reviews (default: factmill-reviews.db)."`
	Listen      string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Listen here (default: 127.0.0.1:8080). An address that is not loopback needs a token."`
	Token       string `env:"FACTMILL_TOKEN" placeholder:"SECRET" help:"Require this bearer token. Other users of the machine can see a flag, so prefer the variable"`
	MaxBody     uint16 `default:"8" placeholder:"MIB" help:"Refuse a request body over this many MiB, with 413 (default: 8)."`
	MaxRequests uint16 `default:"256" placeholder:"N" help:"Refuse more requests than this at once, with 429. Each 256 KiB of body counts as one more (default: 256)."`
	modelFlags
	kbFlags
}

func (*serveCmd) Help() string {
	return `With no flags it serves the default model. The page describes the API, as does /openapi.json.

    factmill serve --kb people.kb --facts facts.jsonl --reviews reviews.db
    curl localhost:8080/v1/extract -d '{"text": "Ada Lovelace was born in London."}'`
}

func (c *serveCmd) Run(s *session) (err error) {
	if c.MaxBody == 0 || c.MaxRequests == 0 {
		return errors.New("--max-body and --max-requests must be at least 1")
	}
	// The collector runs when the heap doubles, which for a small heap is every few requests.
	// This block is never touched, so it takes no memory, and it spaces the collections out.
	defer runtime.KeepAlive(make([]byte, gcHeadroom))

	// Listening comes first, so that a port in use is reported before a long load.
	listener, err := server.Listen(c.Listen, c.Token)
	if err != nil {
		return err
	}
	defer listener.Close() //nolint:errcheck // Serve has closed it, unless we failed earlier.
	config := server.Config{
		Token: c.Token, MaxBody: int64(c.MaxBody) << 20, MaxRequests: int(c.MaxRequests), Threads: s.threads,
		Logf: func(format string, args ...any) { _, _ = fmt.Fprintf(s.stderr, "factmill: "+format+"\n", args...) },
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		config.Version = info.Main.Version
	}
	c.private = true // A server outlives its files.
	if config.KB, err = c.open(s); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, config.KB.Close()) }()
	if err := c.loadModel(s, &config); err != nil {
		return err
	}
	store, err := review.New(cmp.Or(c.Reviews, defaultReviews))
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, store.Close()) }()
	if config.Queue, err = c.loadQueue(s, store); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, config.Queue.Close()) }()

	if c.Facts != "" {
		debug.FreeOSMemory() // Loading leaves as much garbage as it keeps.
	}
	handler := server.New(config)
	s.notef("%d facts in the queue; reviews are kept in %s", config.Queue.Len(), store.Path())
	config.Logf("serving on %s", browsable(listener.Addr().(*net.TCPAddr))) // Even when quiet: with port 0 it is the only way to know.
	return handler.Serve(s.ctx, listener)
}

func (c *serveCmd) loadModel(s *session, served *server.Config) error {
	config, err := c.config(s)
	if err != nil {
		return err
	}
	config.KB = served.KB
	extractor, err := factmill.NewExtractor(config)
	if err != nil {
		return err
	}
	served.Parser, served.Extractor = config.Parser, forRequests(extractor)
	served.WithSchema = func(ctx context.Context, relations *schema.Schema) (_ server.Extractor, err error) {
		own := config
		own.Schema, own.Warn = nil, func(error) {} // The model has the server's schema, and its warnings were given.
		if own.Model, err = extractor.Model().WithSchema(ctx, relations); err != nil {
			return server.Extractor{}, err
		}
		extended, err := factmill.NewExtractor(own)
		return forRequests(extended), err
	}
	for _, p := range extractor.Model().Properties() {
		served.Properties = append(served.Properties, review.Property{ID: p.ID, Label: p.Label})
	}
	return nil
}

func forRequests(e *factmill.Extractor) server.Extractor {
	return server.Extractor{
		Extract: func(ctx context.Context, docs []factmill.Document, filter fact.Filter, explain bool) ([]fact.Fact, error) {
			return e.With(filter, explain).Extract(ctx, docs...)
		},
		CheckFilter: func(filter fact.Filter) error { return e.With(filter, false).CheckFilter() },
	}
}

// loadQueue queues the file's facts or, with no file, those that were reviewed before.
func (c *serveCmd) loadQueue(s *session, store *review.Store) (*review.Queue, error) {
	facts := store.Facts(s.ctx)
	if c.Facts != "" {
		facts = fact.Read(c.Facts)
	}
	queue, err := review.Load(s.ctx, store, withProgress(s, "loading", facts))
	// Someone who comes to review learns now that the file cannot be written. Someone who only extracts gets no file.
	if err == nil && (c.Facts != "" || c.Reviews != "") {
		if err := store.Create(); err != nil {
			return nil, errors.Join(err, queue.Close())
		}
	}
	return queue, err
}

func browsable(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d and every other address of this machine", address.Port)
	}
	return "http://" + address.String()
}
