package shelf

import (
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/host"
)

// Object is a JSON object.
type Object = map[string]any

// Raw is a body that is not sent as JSON.
type Raw struct{ ContentType, Text string }

// Handler answers with a status and a body, which may be nil. It runs with the world locked.
type Handler func(*World, *http.Request) (status int, body any)

// Serve returns the server of an app that works on the shelf. routes maps
// patterns of http.ServeMux to handlers, and is called on first use. guard
// comes before every handler, and returns status 0 to let a request through. Every answer carries header.
func (s *Shelf) Serve(name string, config host.Config, header http.Header, guard Handler, routes func() map[string]Handler) (server *host.Server) {
	mux := sync.OnceValue(func() http.Handler {
		mux := http.NewServeMux()
		for pattern, handler := range routes() {
			mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
				var status int
				var body any
				s.Locked(func(world *World) {
					if status, body = guard(world, r); status == 0 {
						status, body = handler(world, r)
					}
				})
				write(w, status, body)
			})
		}
		return http.StripPrefix(server.Base, mux)
	})
	return host.New(name, config, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		maps.Copy(w.Header(), header)
		mux().ServeHTTP(w, r)
	}))
}

func write(w http.ResponseWriter, status int, body any) {
	switch body := body.(type) {
	case nil:
		w.WriteHeader(status)
	case Raw:
		w.Header().Set("Content-Type", body.ContentType)
		w.WriteHeader(status)
		_, _ = strings.NewReader(body.Text).WriteTo(w)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.MarshalWrite(w, body) // It fails only when the client has gone.
	}
}
