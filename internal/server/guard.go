package server

import (
	"bytes"
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/factmill/factmill/internal/stream/input"
)

// bytesPerRequest is how much body counts as one more request under way.
const bytesPerRequest = 256 << 10

// The page may run only its own scripts, reach only this server, and never parse a string as HTML.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began, reply := time.Now(), &reply{ResponseWriter: w}
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
	r.Header.Del("Accept") // There is only JSON to offer, and huma panics on some values.
	if refusal := s.serve(reply, r); refusal != nil {
		refuse(reply, refusal)
	}
	s.observe(r.Pattern, cmp.Or(reply.status, http.StatusOK), began)
}

func refuse(w http.ResponseWriter, refusal huma.StatusError) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(refusal.GetStatus())
	_ = json.NewEncoder(w).Encode(refusal) // The client may have gone.
}

// unrouted stands in for the mux's own 404 and 405, which are plain text.
func (s *Server) unrouted(w http.ResponseWriter, r *http.Request) {
	r.Pattern = ""
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		refuse(w, huma.Error404NotFound("there is no such path; /#api lists those that there are"))
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	refuse(w, huma.Error405MethodNotAllowed("this path takes "+strings.Join(allowed, " or ")))
}

// serve answers a request, or returns why it will not.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) huma.StatusError {
	path := r.URL.Path
	isPublic := path == "/" || strings.HasPrefix(path, "/page/") || path == "/openapi.json" || path == "/healthz"
	switch {
	case s.config.Token == "" && !isLoopbackName(r.Host):
		return huma.Error403Forbidden("this server answers only as localhost; to serve under another name, start it with FACTMILL_TOKEN set")
	case isForeign(r, isPublic):
		return huma.Error403Forbidden("pages from other sites may not use this server")
	case !isPublic && !s.hasToken(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return huma.Error401Unauthorized("send the server's token in the header Authorization: Bearer TOKEN")
	case r.ContentLength > s.config.MaxBody:
		return s.tooLarge()
	case isPublic || path == "/metrics": // These must answer when the server is full.
		s.mux.ServeHTTP(w, r)
		return nil
	}
	weight := s.weight(r)
	admitted := s.admitted.TryAcquire(weight)
	if !admitted {
		w.Header().Set("Retry-After", "1")
		return huma.Error429TooManyRequests("too much work is under way; try again shortly, or raise --max-requests")
	}
	defer s.admitted.Release(weight)
	if refusal := s.readBody(r); refusal != nil {
		return refusal
	}
	s.mux.ServeHTTP(w, r)
	return nil
}

// isLoopbackName stops DNS rebinding, by which another site's name comes to point at this machine.
// Any port will do, because a tunnel changes it.
func isLoopbackName(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

// isForeign reports whether a browser sent the request for another site's page. Such a page may link to ours.
func isForeign(r *http.Request, isPublic bool) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); !isPublic && (site == "cross-site" || site == "same-site") {
		return true
	}
	origin := r.Header.Get("Origin")
	_, host, _ := strings.Cut(origin, "://")
	return origin != "" && (host == "" || !strings.EqualFold(host, r.Host))
}

func (s *Server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return s.config.Token == "" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(s.config.Token)) == 1
}

func (s *Server) weight(r *http.Request) int64 {
	size := r.ContentLength
	if size < 0 { // Not known until it is read.
		size = s.config.MaxBody
	}
	return min(1+size/bytesPerRequest, int64(s.config.MaxRequests))
}

// readBody takes in the whole body, so that a broken upload is the client's error and no operation's.
func (s *Server) readBody(r *http.Request) huma.StatusError {
	if r.ContentLength == 0 {
		return nil
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return huma.Error415UnsupportedMediaType("send the body uncompressed, with no Content-Encoding")
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, s.config.MaxBody+1))
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return huma.NewError(http.StatusRequestTimeout, fmt.Sprint("the body did not arrive within ", patience))
	case err != nil:
		return huma.Error400BadRequest("the body is cut short or damaged: " + err.Error())
	case int64(len(body)) > s.config.MaxBody:
		return s.tooLarge()
	}
	r.Body = io.NopCloser(input.Text(bytes.NewReader(body)))
	r.Header.Set("Content-Type", "application/json") // Whatever it says: curl -d calls everything a form.
	return nil
}

func (s *Server) tooLarge() huma.StatusError {
	return huma.NewError(http.StatusRequestEntityTooLarge,
		fmt.Sprintf("the body is over %d bytes; send fewer documents at once, or raise --max-body", s.config.MaxBody))
}

// reply notes the status, and drops a client that stops reading.
type reply struct {
	http.ResponseWriter
	status int
}

func (r *reply) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Write reports no error. One would only mean that the client has gone, and huma answers that with a panic.
func (r *reply) Write(data []byte) (int, error) {
	_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now().Add(patience))
	_, _ = r.ResponseWriter.Write(data)
	return len(data), nil
}
