// Package web is the HTTP server of `bosun serve`.
package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"bosun/internal/bosun"
	"bosun/internal/server/mcpserver"
)

const (
	// shutdownGrace is how long calls may take to finish before they are cancelled.
	shutdownGrace = 8 * time.Second
	sweepInterval = 10 * time.Second
)

// Options describe one server.
type Options struct {
	Core *bosun.Core
	// Remote turns /mcp on, whatever the settings say.
	Remote bool
	// Dashboard, if set, answers every other path while the settings leave it on.
	Dashboard http.Handler
}

// Server is all of bosun's routes.
type Server struct {
	Options
	endpoint *mcpserver.Endpoint
	routes   *http.ServeMux
}

// New returns a server. It does no I/O.
func New(options Options) *Server {
	s := &Server{Options: options, endpoint: mcpserver.NewEndpoint(options.Core), routes: http.NewServeMux()}
	s.routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	s.routes.HandleFunc("/mcp", s.serveMCP)
	s.routes.HandleFunc("/mcp/{$}", s.serveMCP)
	s.routes.HandleFunc("/", s.serveDashboard)
	return s
}

// RemoteIsOn reports whether /mcp answers.
func (s *Server) RemoteIsOn() bool { return s.Remote || s.Core.Settings().Remote.Enabled }

// ServeHTTP takes paths with or without the prefix, since some proxies strip it and some do not.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if base := s.Core.Settings().Remote.BasePath; base != "" && strings.HasPrefix(r.URL.Path, base+"/") {
		http.StripPrefix(base, s.routes).ServeHTTP(w, r)
		return
	}
	s.routes.ServeHTTP(w, r)
}

func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request) {
	if !s.RemoteIsOn() {
		mcpserver.Refuse(w, http.StatusNotFound, "The remote endpoint is off. Start bosun with `serve --remote`, or set remote.enabled.")
	} else if refusal := foreign(r, s.Core.Settings().Remote); refusal != "" {
		mcpserver.Refuse(w, http.StatusForbidden, refusal)
	} else {
		s.endpoint.ServeHTTP(w, r)
	}
}

func (s *Server) serveDashboard(w http.ResponseWriter, r *http.Request) {
	if settings := s.Core.Settings(); s.Dashboard == nil || !settings.Dashboard {
		http.NotFound(w, r)
	} else if refusal := foreign(r, settings.Remote); refusal != "" {
		http.Error(w, refusal, http.StatusForbidden)
	} else {
		s.Dashboard.ServeHTTP(w, r)
	}
}

// Listen opens the address, with TLS if the settings name a certificate, and returns the URL that it serves.
func (s *Server) Listen(address string) (listener net.Listener, url string, err error) {
	remote, scheme := s.Core.Settings().Remote, "http"
	if listener, err = net.Listen("tcp", address); err != nil {
		return nil, "", fmt.Errorf("--listen cannot be used (%w). Give a free HOST:PORT, such as 127.0.0.1:7744", err)
	}
	if remote.CertificateFile != "" {
		load := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(remote.CertificateFile, remote.KeyFile) // Each time, so that a renewal needs no restart.
			return &pair, err
		}
		if _, err := load(nil); err != nil {
			_ = listener.Close()
			return nil, "", errors.New("remote.tls_cert_file and remote.tls_key_file are not a readable PEM certificate and its key. Check both")
		}
		listener, scheme = tls.NewListener(listener, &tls.Config{GetCertificate: load, NextProtos: []string{"h2", "http/1.1"}}), "https"
	}
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return listener, scheme + "://" + net.JoinHostPort(host, port) + remote.BasePath, nil
}

// Serve answers until ctx ends. Then calls get a few seconds to finish, and a write that has begun is seen through.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.Core.Log.Handler(), slog.LevelWarn),
	}
	limitConnections(server, MaxConnections)
	server.RegisterOnShutdown(s.endpoint.EndWaits)
	defer s.endpoint.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	for sweeps := time.Tick(sweepInterval); ; {
		select {
		case <-sweeps:
			s.endpoint.Sweep(ctx)
		case err := <-failed:
			return err
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
			defer cancel()
			if server.Shutdown(grace) != nil {
				return server.Close()
			}
			return nil
		}
	}
}
