package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"bosun/internal/server/mcpserver"
)

// MaxConnections is how many are served at once. As many again are told so, and the rest are closed.
const MaxConnections = 1024

type surplusKey struct{}

// limitConnections bounds what clients can hold open, token or none.
func limitConnections(server *http.Server, limit int64) {
	var open atomic.Int64
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context {
		number := open.Add(1)
		if number > 2*limit {
			_ = c.Close()
		}
		return context.WithValue(ctx, surplusKey{}, number > limit)
	}
	server.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed || state == http.StateHijacked {
			open.Add(-1)
		}
	}
	next := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(surplusKey{}) != true {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Connection", "close")
		w.Header().Set("Retry-After", "1")
		mcpserver.Refuse(w, http.StatusServiceUnavailable, fmt.Sprintf("bosun is at its limit of %d open network connections. Close some, or try again shortly.", limit))
	})
}
