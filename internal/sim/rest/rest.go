// Package rest is the plumbing of the simulated apps that are plain JSON over HTTP.
package rest

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"

	"bosun/internal/sim/host"
)

// Object is a JSON object.
type Object = map[string]any

// Handler answers one route, with the app's state locked. A nil body sends nothing.
type Handler func(r *http.Request) (status int, body any)

// App is one simulated app's front.
type App struct {
	*host.Server
	mux   http.ServeMux
	state sync.Mutex
}

// New returns an app that is not listening yet. Like the real ones, it answers any path outside its routes with its web page.
func New(name string, config host.Config) *App {
	a := &App{}
	a.Server = host.New(name, config, &a.mux)
	a.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte("<!doctype html><html><body></body></html>"))
	})
	return a
}

// Route registers a handler for a pattern such as "GET /api/roms/{id}".
func (a *App) Route(pattern string, handle Handler) {
	method, path, _ := strings.Cut(pattern, " ")
	a.mux.HandleFunc(method+" "+a.Base+path, func(w http.ResponseWriter, r *http.Request) {
		var status int
		var encoded []byte
		a.Locked(func() {
			var body any
			if status, body = handle(r); body != nil {
				encoded, _ = json.Marshal(body) // The simulator's own values.
				w.Header().Set("Content-Type", "application/json")
			}
		})
		w.WriteHeader(status)
		_, _ = w.Write(encoded)
	})
}

// Locked runs f while no request is served.
func (a *App) Locked(f func()) {
	a.state.Lock()
	defer a.state.Unlock()
	f()
}

// Decode reads a request's body, and reports whether it is JSON with no field that into lacks.
func Decode(r *http.Request, into any) bool {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into) == nil
}
