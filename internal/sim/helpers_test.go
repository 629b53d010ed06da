package sim_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/testkit/contract"
)

// world is a stack with a clock that tests can move. Each answer from a documented route is
// checked against the documents, where those are available.
type world struct {
	*sim.Stack
	sonarr, radarr, prowlarr client
	elapsed                  atomic.Int64
}

func start(t *testing.T, options sim.Options) *world {
	t.Helper()
	w := &world{}
	options.Now = func() time.Time {
		return time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC).Add(time.Duration(w.elapsed.Load()))
	}
	if options.Observe == nil && contract.HasShared() {
		options.Observe = func(x sim.Exchange) {
			if err := contract.CheckAnswer(x.App, x); err != nil && len(x.ResponseBody) > 0 && strings.HasPrefix(x.Path, "/api/") {
				t.Error(err)
			}
		}
	}
	stack, err := sim.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)
	w.Stack, w.sonarr, w.radarr, w.prowlarr = stack, client{t, stack.Sonarr, "v3"}, client{t, stack.Radarr, "v3"}, client{t, stack.Prowlarr, "v1"}
	return w
}

func (w *world) wait(d time.Duration) { w.elapsed.Add(int64(d)) }

type client struct {
	t *testing.T
	*sim.App
	version string
}

// call sends "METHOD route" and insists on the status.
func (c client) call(status int, request, body string) value {
	c.t.Helper()
	method, route, _ := strings.Cut(request, " ")
	r, err := http.NewRequest(method, c.URL+"/api/"+c.version+"/"+strings.ReplaceAll(route, " ", "%20"), strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	r.Header.Set("X-Api-Key", c.Key)
	r.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		c.t.Fatalf("%s %s: status %d, want %d (%v): %.400s", c.Name(), request, response.StatusCode, status, err, data)
	}
	v := value{t: c.t}
	if len(data) > 0 {
		if err := json.Unmarshal(data, &v.json); err != nil {
			c.t.Fatal(err)
		}
	}
	return v
}

func (c client) get(route string, args ...any) value {
	c.t.Helper()
	return c.call(http.StatusOK, "GET "+fmt.Sprintf(route, args...), "")
}

// command queues a command and returns its id.
func (c client) command(body string, args ...any) string {
	c.t.Helper()
	return c.call(http.StatusCreated, "POST command", fmt.Sprintf(body, args...)).text("id")
}

func (c client) onDisk(fragment string, want int) {
	c.t.Helper()
	files := slices.DeleteFunc(c.DiskFiles(), func(path string) bool { return !strings.Contains(path, fragment) })
	if len(files) != want {
		c.t.Errorf("%d files match %q, want %d: %q", len(files), fragment, want, files)
	}
}

// value is decoded JSON, read by dotted paths in which "#" is a length.
type value struct {
	t    *testing.T
	json any
}

func (v value) at(path string) value {
	for key := range strings.SplitSeq(path, ".") {
		switch node := v.json.(type) {
		case map[string]any:
			v.json = node[key]
		case []any:
			v.json = nil
			if i, err := strconv.Atoi(key); key == "#" {
				v.json = len(node)
			} else if err == nil && i < len(node) {
				v.json = node[i]
			}
		default:
			v.json = nil
		}
	}
	return v
}

func (v value) String() string {
	if text, ok := v.json.(string); ok {
		return text
	}
	data, _ := json.Marshal(v.json)
	return string(data)
}

func (v value) text(path string) string { return v.at(path).String() }

// is takes pairs of a path and what it holds; nil means absent.
func (v value) is(pairs ...any) value {
	v.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got, want := v.text(pair[0].(string)), (value{json: pair[1]}).String(); got != want {
			v.t.Errorf("%s is %.300s, want %s", pair[0], got, want)
		}
	}
	return v
}

func (v value) mentions(path, fragment string) {
	v.t.Helper()
	if got := v.text(path); !strings.Contains(got, fragment) {
		v.t.Errorf("%s is %.300s, want it to mention %q", path, got, fragment)
	}
}

// where keeps the elements of a list that hold want at path.
func (v value) where(path string, want any) value {
	list, _ := v.json.([]any)
	v.json = slices.DeleteFunc(slices.Clone(list), func(element any) bool {
		return value{json: element}.text(path) != value{json: want}.String()
	})
	return v
}

// with returns the object as JSON with some properties replaced.
func (v value) with(pairs ...any) string {
	for pair := range slices.Chunk(pairs, 2) {
		v.json.(map[string]any)[pair[0].(string)] = pair[1]
	}
	return v.String()
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
