// Package host is what every simulated app stands on: a loopback port, a log
// of its exchanges, a place to inject faults, and the markers planted as secrets.
package host

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

// Config is what the stack decides for one app.
type Config struct {
	Now     func() time.Time
	URLBase string
	Gzip    bool
	Observe func(Exchange)
	Front   Front
}

// Front stands before every app, as a proxy would. x holds the request.
type Front = func(x Exchange, w http.ResponseWriter, r *http.Request, app http.Handler)

// Interceptor stands between the network and an app.
type Interceptor = func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Server serves one simulated app.
type Server struct {
	// URL is set by Listen, and ends with Base.
	URL string
	// Base is the path under which the app lives, or "". Its handler sees paths with it.
	Base string

	name        string
	config      Config
	handler     http.Handler
	log         exchangeLog
	interceptor atomic.Pointer[Interceptor]
	server      *http.Server
	cancel      context.CancelFunc
}

// New returns a server that is not listening yet. name is in lower case.
func New(name string, config Config, handler http.Handler) *Server {
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Server{name: name, config: config, handler: handler}
	if base := strings.Trim(config.URLBase, "/"); base != "" {
		s.Base = "/" + base + "/" + name
	}
	return s
}

// Now is the app's clock: UTC, in whole seconds.
func (a *Server) Now() time.Time { return a.config.Now().UTC().Truncate(time.Second) }

// Listen serves the app on a free loopback port.
func (a *Server) Listen() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the simulated %s: %w", a.name, err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	a.URL = "http://" + listener.Addr().String() + a.Base
	a.server = &http.Server{
		Handler:           a.Handler(),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	a.cancel = func() {
		cancel()
		// The server closes only a listener that Serve has already picked up.
		_ = listener.Close()
	}
	go func() { _ = a.server.Serve(listener) }()
	return nil
}

// Stop takes the app down: connections to its address are refused.
func (a *Server) Stop() {
	if address, err := url.Parse(a.URL); err == nil && a.server != nil {
		reserve(address.Host)
	}
	a.Close()
}

// Close frees the port and ends every connection. Observe is not called once it has returned.
func (a *Server) Close() {
	if a.server != nil {
		_ = a.server.Close()
		a.cancel()
	}
	a.log.stopObserving()
}

// Intercept puts f in front of the app; nil removes it.
func (a *Server) Intercept(f Interceptor) {
	if f == nil {
		a.interceptor.Store(nil)
		return
	}
	a.interceptor.Store(&f)
}
