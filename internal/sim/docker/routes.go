package docker

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

// A line longer than this is stored, and sent, in pieces.
const longestFrame = 16 << 10

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	reply(w, status, object{"message": fmt.Sprintf(format, args...)})
}

func isSet(query url.Values, name string) bool {
	return !slices.Contains([]string{"", "0", "no", "false", "none"}, query.Get(name))
}

func (e *Engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	path, level := strings.TrimPrefix(r.URL.Path, e.Base), e.newest
	if _, err := fmt.Sscanf(path, "/v1.%d/", &level); err == nil {
		path = strings.TrimPrefix(path, fmt.Sprintf("/v1.%d", level))
	}
	if !e.proxy.allows(r.Method, path) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, "<html><body><h1>403 Forbidden</h1>\nRequest forbidden by administrative rules.\n</body></html>\n")
		return
	}
	w.Header().Set("Api-Version", fmt.Sprintf("1.%d", e.newest))
	switch route := r.Method + " " + path; {
	case level < e.oldest:
		refuse(w, http.StatusBadRequest, "client version 1.%d is too old. Minimum supported API version is 1.%d, please upgrade your client to a newer version", level, e.oldest)
	case level > e.newest:
		refuse(w, http.StatusBadRequest, "client version 1.%d is too new. Maximum supported API version is 1.%d", level, e.newest)
	case route == "GET /_ping":
		fmt.Fprint(w, "OK")
	case route == "GET /version":
		reply(w, http.StatusOK, object{
			"Version": "29.1.0", "ApiVersion": fmt.Sprintf("1.%d", e.newest), "MinAPIVersion": fmt.Sprintf("1.%d", e.oldest),
			"Os": "linux", "Arch": "arm64", "Components": []object{{"Name": "Engine", "Version": "29.1.0"}},
		})
	case route == "GET /containers/json":
		e.list(w, r.URL.Query())
	default:
		e.serveContainer(w, r, path)
	}
}

// allows takes the rules in the order that the proxies do.
func (p *Proxy) allows(method, route string) bool {
	if p == nil {
		return true
	}

	action := path.Base(route)
	actionAllowed := p.allowsAction(action)

	switch {
	case p.LinuxServer && action == "logs" && !p.AllowLogs:
		return false
	case p.LinuxServer && actionAllowed:
		return true
	case method != http.MethodGet && !p.Post:
		return false
	}
	return actionAllowed || route == "/_ping" || route == "/version" && p.Version || strings.HasPrefix(route, "/containers") && p.Containers
}

func (p *Proxy) allowsAction(action string) bool {
	switch action {
	case "start":
		return p.AllowStart
	case "stop":
		return p.AllowStop || p.AllowRestarts
	case "restart":
		return p.AllowRestarts
	}
	return false
}

func (e *Engine) list(w http.ResponseWriter, query url.Values) {
	limit, _ := strconv.Atoi(query.Get("limit"))
	rows := []object{}
	for _, c := range slices.Backward(e.containers) {
		if (c.up() || isSet(query, "all") || limit > 0) && (limit <= 0 || len(rows) < limit) {
			rows = append(rows, c.summary())
		}
	}
	reply(w, http.StatusOK, rows)
}

func (e *Engine) serveContainer(w http.ResponseWriter, r *http.Request, path string) {
	name, action, _ := strings.Cut(strings.TrimPrefix(path, "/containers/"), "/")
	c, query := e.find(name), r.URL.Query()
	switch route := r.Method + " " + action; {
	case c == nil:
		refuse(w, http.StatusNotFound, "No such container: %s", name)
	case route == "GET json":
		reply(w, http.StatusOK, c.detail())
	case route == "GET stats":
		reply(w, http.StatusOK, c.stats(e.Now(), isSet(query, "one-shot")))
	case route == "GET logs":
		c.writeLog(w, query)
	case route == "POST start" && c.State == "paused":
		refuse(w, http.StatusConflict, "cannot start a paused container, try unpause instead")
	case route == "POST start" && c.up(), route == "POST stop" && !c.up():
		w.WriteHeader(http.StatusNotModified)
	case route == "POST stop":
		c.stop()
		w.WriteHeader(http.StatusNoContent)
	case route == "POST start", route == "POST restart":
		if c.stop(); c.StartFailure != "" {
			refuse(w, http.StatusInternalServerError, "%s", c.StartFailure)
			return
		}
		c.start(e.Now())
		w.WriteHeader(http.StatusNoContent)
	default:
		refuse(w, http.StatusNotFound, "page not found")
	}
}

func (c *Container) up() bool {
	return c.State == "running" || c.State == "paused" || c.State == "restarting"
}

// stop leaves the verdict "unhealthy" behind, as Docker does.
func (c *Container) stop() {
	c.State, c.ExitCode = "exited", 0
	if c.Health != "" {
		c.Health = "unhealthy"
	}
}

func (c *Container) start(now time.Time) {
	if !now.After(c.Started) {
		now = c.Started.Add(time.Millisecond) // The clock may stand still.
	}
	c.State, c.Started, c.Restarts, c.OOMKilled = "running", now, 0, false
	if c.Health != "" {
		c.Health = "healthy"
	}
}

func (c *Container) writeLog(w http.ResponseWriter, query url.Values) {
	if !isSet(query, "stdout") && !isSet(query, "stderr") {
		refuse(w, http.StatusBadRequest, "Bad parameters: you must choose at least one stream")
		return
	}
	lines := c.Log
	if tail, err := strconv.Atoi(query.Get("tail")); err == nil && tail >= 0 {
		lines = lines[max(0, len(lines)-tail):]
	}
	since, _ := strconv.ParseInt(query.Get("since"), 10, 64)
	w.Header().Set("Content-Type", "application/vnd.docker.multiplexed-stream")
	ending := "\n"
	if c.TTY {
		w.Header().Set("Content-Type", "application/vnd.docker.raw-stream")
		ending = "\r\n"
	}
	w.WriteHeader(http.StatusOK)
	for _, line := range lines {
		stream, name := byte(1), "stdout"
		if line.Stderr {
			stream, name = 2, "stderr"
		}
		if line.At.Unix() < since || !isSet(query, name) {
			continue
		}
		for piece := range slices.Chunk([]byte(line.Text+ending), longestFrame) {
			if isSet(query, "timestamps") {
				piece = append([]byte(line.At.Format("2006-01-02T15:04:05.000000000Z ")), piece...)
			}
			if !c.TTY {
				_, _ = w.Write(binary.BigEndian.AppendUint32([]byte{stream, 0, 0, 0}, uint32(len(piece))))
			}
			_, _ = w.Write(piece)
		}
	}
}
