package servarr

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
	// App is "sonarr", "radarr" or "prowlarr".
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
func (a *App) Requests() []Exchange {
	a.log.mu.Lock()
	defer a.log.mu.Unlock()
	return Map(a.log.entries, func(x *Exchange) Exchange { return *x })
}

// Writes returns those of Requests that are not GETs.
func (a *App) Writes() []Exchange {
	return slices.DeleteFunc(a.Requests(), func(x Exchange) bool { return x.Method == http.MethodGet })
}

// BytesSent is the size of all answers' bodies so far, as sent.
func (a *App) BytesSent() int64 { return a.log.sent.Load() }

// Handler is the whole app, with its log and interceptor.
func (a *App) Handler() http.Handler {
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
			App: a.slug(), Method: r.Method, Path: strings.TrimPrefix(r.URL.Path, a.urlBase),
			Query: r.URL.Query(), Header: r.Header.Clone(), RequestBody: body,
		}}
		a.log.add(rec.exchange)
		defer rec.observe()
		if intercept := a.interceptor.Load(); intercept != nil {
			(*intercept)(rec, r, http.HandlerFunc(a.serve))
			return
		}
		a.serve(rec, r)
	})
}

// recorder notes what is really sent, so it sits outside the interceptor.
type recorder struct {
	http.ResponseWriter
	app      *App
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
