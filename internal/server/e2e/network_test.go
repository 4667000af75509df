package e2e

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// network lies between the browser and a server. It can delay replies, or lose them after the server has acted.
type network struct {
	url      string
	answered atomic.Int64 // Replies that were then delayed or lost.

	mu     sync.Mutex
	spoilt string        // The start of the requests concerned, such as "POST /v1/reviews".
	mended chan struct{} // nil if replies are lost.
}

func between(t *testing.T, s *server) *network {
	n, proxy := &network{}, httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
	proxy.Transport, proxy.ErrorHandler = s.client.Transport, func(http.ResponseWriter, *http.Request, error) {}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // The server reports one that is cut short.
		r.Body = io.NopCloser(bytes.NewReader(body))
		reply := httptest.NewRecorder()
		proxy.ServeHTTP(reply, r)
		n.mu.Lock()
		spoilt, mended := n.spoilt, n.mended
		n.mu.Unlock()
		if spoilt != "" && strings.HasPrefix(r.Method+" "+r.URL.Path, spoilt) {
			n.answered.Add(1)
			if mended == nil {
				panic(http.ErrAbortHandler)
			}
			<-mended
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes()) // The page may have gone.
	}))
	t.Cleanup(func() { n.mend(); front.CloseClientConnections(); front.Close() })
	n.url = front.URL
	return n
}

func (n *network) delay(requests string) { n.set(requests, make(chan struct{})) }
func (n *network) lose(requests string)  { n.set(requests, nil) }
func (n *network) mend()                 { n.set("", nil) }

func (n *network) set(requests string, mended chan struct{}) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.mended != nil {
		close(n.mended)
	}
	n.spoilt, n.mended = requests, mended
	n.answered.Store(0)
}
