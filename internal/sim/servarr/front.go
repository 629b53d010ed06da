package servarr

import (
	"bufio"
	"compress/gzip"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Handler answers one route. It runs with the app's state locked.
type Handler func(*Request) Reply

// Route registers a handler for a pattern such as "GET series/{id}".
func (a *App) Route(pattern string, h Handler) {
	method, path, _ := strings.Cut(pattern, " ")
	if a.routes[path] == nil {
		a.routes[path] = map[string]Handler{}
	}
	a.routes[path][method] = h
}

// Routes lists every registered pattern, in no particular order.
func (a *App) Routes() []string {
	var patterns []string
	for path, methods := range a.routes {
		for method := range methods {
			patterns = append(patterns, method+" "+path)
		}
	}
	return patterns
}

// serve takes the steps in the apps' order: the key is checked before the URL base.
func (a *App) serve(w http.ResponseWriter, r *http.Request) {
	path, hasBase := strings.CutPrefix(r.URL.Path, a.Base)
	path = strings.ToLower(path)
	isAPI := strings.HasPrefix(path, "/api/")
	switch {
	case isAPI && presentedKey(r) != a.Key:
		w.WriteHeader(http.StatusUnauthorized)
	case !hasBase:
		w.Header().Set("Location", a.Base+r.URL.RequestURI())
		w.WriteHeader(http.StatusTemporaryRedirect)
	case isAPI:
		a.write(w, r, a.dispatch(r, path))
	case strings.Contains(path, "/api/"):
		// Under a wrong base path it is no API request, so the 404 lacks the version header.
		a.write(w, r, answer{status: http.StatusNotFound, chunks: Problem(http.StatusNotFound).encode()})
	default:
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<!doctype html><html><head><title>"+a.Name()+`</title></head><body><div id="root"></div></body></html>`)
	}
}

func presentedKey(r *http.Request) string {
	if query := r.URL.Query(); query.Has("apikey") {
		return query.Get("apikey")
	}
	if key := r.Header.Get("X-Api-Key"); key != "" {
		return key
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// answer is a reply that is encoded, so it can be sent after the lock is released.
type answer struct {
	status int
	// version is empty after an exception, whose handler clears the headers.
	version string
	chunks  [][]byte
}

func (a *App) dispatch(r *http.Request, path string) (out answer) {
	request := newRequest(r)
	path = strings.TrimSuffix(strings.TrimPrefix(path, "/api/"+a.identity.APIVersion+"/"), "/")
	last := strings.LastIndexByte(path, '/') + 1
	if id, err := strconv.ParseInt(path[last:], 10, 32); err == nil {
		request.ID, path = int(id), path[:last]+"{id}"
	}
	methods := a.routes[path]
	a.Locked(func() {
		var reply Reply
		version := a.version
		switch handler := methods[r.Method]; {
		case methods == nil:
			reply.Status = http.StatusNotFound
		case handler == nil:
			reply.Status = http.StatusMethodNotAllowed
		default:
			if fault := catch(func() { reply = handler(request) }); fault != nil {
				reply = fault.Reply
				if !fault.framework {
					version = ""
				}
			}
		}
		out = answer{status: reply.Status, version: version, chunks: reply.encode()}
	})
	return out
}

func (a *App) write(w http.ResponseWriter, r *http.Request, out answer) {
	if out.version != "" {
		w.Header().Set("X-Application-Version", out.version)
	}
	if out.chunks == nil {
		w.WriteHeader(out.status)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	var sink io.Writer = w
	if a.config.Gzip && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		compressor, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer func() { _ = compressor.Close() }()
		sink = compressor
	}
	w.WriteHeader(out.status)
	if len(out.chunks) > 1 {
		buffered := bufio.NewWriterSize(sink, 256<<10)
		defer func() { _ = buffered.Flush() }()
		sink = buffered
	}
	for _, chunk := range out.chunks {
		if _, err := sink.Write(chunk); err != nil {
			return
		}
	}
}
