// Package rest is the plumbing of the simulated apps that are plain JSON over HTTP.
package rest

import (
	"encoding/json"
	"net/http"
	"strconv"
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

// Int reads a number, or else gives fallback.
func Int(text string, fallback int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return fallback
}

// Render converts the records to keep, or with a nil keep all of them. The result encodes as [] when empty.
func Render[T any](records []T, keep func(T) bool, render func(T) Object) []Object {
	rendered := []Object{}
	for _, record := range records {
		if keep == nil || keep(record) {
			rendered = append(rendered, render(record))
		}
	}
	return rendered
}

// Window returns at most length records from offset on.
func Window[T any](records []T, offset, length int) []T {
	offset = min(max(offset, 0), len(records))
	return records[offset:min(offset+length, len(records))]
}

// Fill gives one value to each of the fields, whose names are separated by spaces.
func Fill(object Object, value any, fields string) Object {
	for field := range strings.FieldsSeq(fields) {
		object[field] = value
	}
	return object
}

// OrNull is nil for a zero value.
func OrNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// Holds is a search without regard to case.
func Holds(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
