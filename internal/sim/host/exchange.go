package host

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Exchange is one request and its answer.
type Exchange struct {
	// App is the app's name in lower case.
	App    string
	Method string
	// Path has no URL base: "/api/v3/movie/7".
	Path        string
	Query       url.Values
	Header      http.Header
	RequestBody []byte
	// Status is 0 while nothing has been answered.
	Status int
	// ResponseBody is uncompressed. Only Observe gets it.
	ResponseBody []byte
}

const logLimit = 10_000

type exchangeLog struct {
	mu      sync.Mutex
	entries []*Exchange
	sent    atomic.Int64

	observing sync.RWMutex
	stopped   bool
}

func (l *exchangeLog) add(x *Exchange) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.entries) == logLimit {
		l.entries = l.entries[1:]
	}
	l.entries = append(l.entries, x)
}

func (l *exchangeLog) stopObserving() {
	l.observing.Lock()
	defer l.observing.Unlock()
	l.stopped = true
}

// Requests returns the last 10,000 requests in order of arrival, without their answers' bodies.
func (a *Server) Requests() []Exchange {
	a.log.mu.Lock()
	defer a.log.mu.Unlock()
	all := make([]Exchange, len(a.log.entries))
	for i, x := range a.log.entries {
		all[i] = *x
	}
	return all
}

// Writes returns those of Requests that are not GETs.
func (a *Server) Writes() []Exchange {
	return slices.DeleteFunc(a.Requests(), func(x Exchange) bool { return x.Method == http.MethodGet })
}

// BytesSent is the size of all answers' bodies so far, as sent.
func (a *Server) BytesSent() int64 { return a.log.sent.Load() }

// Handler is the whole app, with its log and interceptor.
func (a *Server) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body []byte
		if r.Body != nil {
			var err error
			if body, err = io.ReadAll(r.Body); err != nil {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		rec := &recorder{ResponseWriter: w, app: a, exchange: &Exchange{
			App: a.name, Method: r.Method, Path: strings.TrimPrefix(r.URL.Path, a.Base),
			Query: r.URL.Query(), Header: r.Header.Clone(), RequestBody: body,
		}}
		a.log.add(rec.exchange)
		defer rec.observe()
		if a.config.Front != nil {
			a.config.Front(*rec.exchange, rec, r, http.HandlerFunc(a.intercepted))
			return
		}
		a.intercepted(rec, r)
	})
}

func (a *Server) intercepted(w http.ResponseWriter, r *http.Request) {
	if intercept := a.interceptor.Load(); intercept != nil {
		(*intercept)(w, r, a.handler)
		return
	}
	a.handler.ServeHTTP(w, r)
}

// recorder notes what is really sent, so it sits outside the interceptor.
type recorder struct {
	http.ResponseWriter
	app      *Server
	exchange *Exchange
	body     bytes.Buffer
}

func (r *recorder) WriteHeader(status int) {
	r.app.log.mu.Lock()
	r.exchange.Status = status
	r.app.log.mu.Unlock()
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Write(p []byte) (int, error) {
	if r.exchange.Status == 0 {
		r.WriteHeader(http.StatusOK)
	}
	if r.app.config.Observe != nil {
		r.body.Write(p)
	}
	r.app.log.sent.Add(int64(len(p)))
	return r.ResponseWriter.Write(p)
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *recorder) Flush() { _ = http.NewResponseController(r.ResponseWriter).Flush() }

func (r *recorder) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return http.NewResponseController(r.ResponseWriter).Hijack()
}

func (r *recorder) observe() {
	if r.app.config.Observe == nil {
		return
	}
	x := *r.exchange
	x.ResponseBody = r.body.Bytes()
	if r.Header().Get("Content-Encoding") == "gzip" {
		if plain, err := gzip.NewReader(&r.body); err == nil {
			x.ResponseBody, _ = io.ReadAll(plain)
		}
	}
	r.app.log.observing.RLock()
	defer r.app.log.observing.RUnlock()
	if !r.app.log.stopped {
		r.app.config.Observe(x)
	}
}
