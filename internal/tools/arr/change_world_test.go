package arr_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// changeWorld is a bosun whose person says yes, with ways to find references and to look behind it.
type changeWorld struct {
	*bosuntest.Bosun
	sonarr, radarr *sim.App
}

func startChanges(t *testing.T, options ...bosuntest.Options) changeWorld {
	t.Helper()
	b := bosuntest.Start(t, append(options, bosuntest.Options{})[0])
	b.Person = bosuntest.Yes
	return changeWorld{b, b.Sim.Sonarr, b.Sim.Radarr}
}

func (w changeWorld) as(name string, profile gate.Profile) changeWorld {
	w.Bosun = w.As(gate.Caller{Name: name, Profile: profile})
	return w
}

// changeCall is a change without its mode.
type changeCall struct {
	tool string
	args bosuntest.Args
}

func changeOf(tool string, pairs ...any) changeCall {
	args := bosuntest.Args{}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return changeCall{tool, args}
}

func libraryChange(intent string, pairs ...any) changeCall {
	return changeOf("arr_library_change", append(pairs, "intent", intent)...)
}

func queueChange(intent string, items ...string) changeCall {
	return changeOf("arr_queue_resolve", "intent", intent, "items", items)
}

func monitoringChange(monitored bool, items ...string) changeCall {
	return libraryChange("set_monitoring", "items", items, "monitored", monitored)
}

func deletingChange(items ...string) changeCall {
	return libraryChange("delete_media", "items", items, "deleteFiles", true, "addImportListExclusion", false)
}

func (c changeCall) with(name string, value any) changeCall {
	c.args = maps.Clone(c.args)
	c.args[name] = value
	return c
}

func (w changeWorld) try(c changeCall) bosuntest.Result {
	w.T.Helper()
	return w.Try(c.tool, c.with("mode", "apply").args)
}

// apply must succeed in full.
func (w changeWorld) apply(c changeCall) bosuntest.Result {
	w.T.Helper()
	r := w.try(c)
	if r.Str("status") != "ok" {
		w.T.Fatalf("%v:\n%s", c, r.Text)
	}
	return r
}

// plan returns the call that applies the plan, having checked that planning asks and writes nothing.
func (w changeWorld) plan(c changeCall) (changeCall, bosuntest.Result) {
	w.T.Helper()
	before := w.writes()
	r := w.Call(c.tool, c.with("mode", "plan").args)
	if r.Question != "" || r.Str("mutation.plan") == "" || r.Str("mutation.receipt") != "" || !slices.Equal(before, w.writes()) {
		w.T.Fatalf("planning %v wrote %v:\n%s", c, w.writes(), r.Text)
	}
	return changeOf(c.tool, "plan", r.Str("mutation.plan")), r
}

// refused must fail with the code and words, and write nothing of its own.
func (w changeWorld) refused(c changeCall, code string, words ...string) bosuntest.Result {
	w.T.Helper()
	before := w.writes()
	r := w.Fails(c.tool, c.with("mode", "apply").args, append(words, "error "+code+":")...)
	w.same("writes", w.writes(), before)
	return r
}

// writes lists what bosun sent that changes anything.
func (w changeWorld) writes() (sent []string) {
	for _, app := range w.Sim.Apps() {
		for _, x := range app.Writes() {
			if x.Header.Get("X-Test") == "" && !strings.HasSuffix(x.Path, "/manualimport") {
				sent = append(sent, strings.TrimSuffix(x.Method+" "+x.Path[len("/api/v3/"):]+"?"+x.Query.Encode(), "?"))
			}
		}
	}
	return sent
}

// direct asks the app itself, as its own web page would.
func (w changeWorld) direct(app *sim.App, method, route string, body any) (answer bosuntest.Value) {
	w.T.Helper()
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body)
	}
	request, recorder := httptest.NewRequest(method, "/api/v3/"+route, bytes.NewReader(encoded)), httptest.NewRecorder()
	request.Header = http.Header{"X-Api-Key": {app.Key}, "Content-Type": {"application/json"}, "X-Test": {"1"}}
	if app.Handler().ServeHTTP(recorder, request); recorder.Code < 300 {
		_ = json.Unmarshal(recorder.Body.Bytes(), &answer.Raw)
	} else if method != http.MethodGet {
		w.T.Fatalf("%s %s: %d %s", method, route, recorder.Code, recorder.Body)
	}
	return answer
}

func (w changeWorld) state(app *sim.App, route string) bosuntest.Value {
	return w.direct(app, http.MethodGet, route, nil)
}

// meddle changes one property behind bosun's back.
func (w changeWorld) meddle(app *sim.App, route, name string, value any) {
	w.T.Helper()
	record := w.state(app, regexp.MustCompile(`^(config/.*)/1$`).ReplaceAllString(route, "$1")).Raw.(map[string]any)
	record[name] = value
	w.direct(app, http.MethodPut, route, record)
}

// onWrite puts f in front of bosun's writes to an app.
func (w changeWorld) onWrite(app *sim.App, f func(http.ResponseWriter, *http.Request, http.Handler)) {
	app.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodGet || r.Header.Get("X-Test") != "" || strings.HasSuffix(r.URL.Path, "/manualimport") {
			next.ServeHTTP(out, r)
		} else {
			f(out, r, next)
		}
	})
}

// dropWrites cuts the connection of every write, after the app has acted on it or before.
func (w changeWorld) dropWrites(acted bool) {
	for _, app := range w.Sim.Apps() {
		w.onWrite(app, func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
			if acted {
				next.ServeHTTP(httptest.NewRecorder(), r)
			}
			panic(http.ErrAbortHandler)
		})
	}
}

func (w changeWorld) onDisk(app *sim.App, part string) []string {
	return slices.DeleteFunc(app.DiskFiles(), func(path string) bool { return !strings.Contains(path, part) })
}

func (w changeWorld) same(what string, got, want any) {
	w.T.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.T.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func (w changeWorld) says(text string, words ...string) {
	w.T.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			w.T.Errorf("no %q in:\n%s", word, text)
		}
	}
}

// rows reads one list of a query tool.
func (w changeWorld) rows(tool, list string, pairs ...any) []bosuntest.Value {
	w.T.Helper()
	return w.Call(tool, changeOf(tool, pairs...).with("pageSize", 100).args).List("applications.0.data." + list)
}

// pick returns the references of the rows whose field holds part, or is the rest of it after "=".
func (w changeWorld) pick(rows []bosuntest.Value, field, part string) (references []string) {
	w.T.Helper()
	for _, row := range rows {
		if text := row.Str(field); "="+text == part || strings.Contains(text, part) {
			references = append(references, row.Str("reference"))
		}
	}
	if references == nil {
		w.T.Fatalf("no row has %s %q in %v", field, part, rows)
	}
	return references
}

func (w changeWorld) library(view string, id any, pairs ...any) string {
	w.T.Helper()
	return w.pick(w.rows("arr_library_query", "items", append(pairs, "view", view)...), "id", fmt.Sprint("=", id))[0]
}

func (w changeWorld) movie(id int) string  { return w.library("movies", id) }
func (w changeWorld) series(id int) string { return w.library("series", id) }

func (w changeWorld) season(series, number int) string {
	return w.library("seasons", fmt.Sprintf("%d/%d", series, number), "series", w.series(series))
}

func (w changeWorld) episode(series, id int) string {
	return w.library("episodes", id, "series", w.series(series))
}

func (w changeWorld) movieFile(movie int) string {
	return w.rows("arr_library_query", "items", "view", "movie_files", "movie", w.movie(movie))[0].Str("reference")
}

func (w changeWorld) episodeFile(series int, part string) string {
	return w.pick(w.rows("arr_library_query", "items", "view", "episode_files", "series", w.series(series)), "relativePath", part)[0]
}

func (w changeWorld) lookup(app, term string) string {
	return w.rows("arr_library_query", "items", "view", "lookup", "instance", app, "term", term)[0].Str("reference")
}

func (w changeWorld) setting(app, domain, name string) string {
	w.T.Helper()
	return w.pick(w.rows("arr_config_observe", "records", "domain", domain, "instance", app), "name", "="+name)[0]
}

func (w changeWorld) download(app, part string) string {
	w.T.Helper()
	return w.pick(w.rows("arr_activity_query", "items", "view", "queue", "instance", app), "title", part)[0]
}

// grabs returns a title's grabbed events, newest first.
func (w changeWorld) grabs(title string) []string {
	return w.pick(w.rows("arr_activity_query", "items", "view", "history", "media", title), "eventType", "=grabbed")
}

func (w changeWorld) blocked(app string) []string {
	return w.pick(w.rows("arr_activity_query", "items", "view", "blocklist", "instance", app), "id", "")
}

func (w changeWorld) releases(movie int) []bosuntest.Value {
	return w.rows("arr_release_search", "releases", "target", "radarr_movie", "movie", w.movie(movie))
}

func (w changeWorld) candidates(app, download string) []string {
	return w.pick(w.rows("arr_import_inspect", "candidates", "source", "queue_item", "queue", w.download(app, download)), "fileName", "")
}

func (w changeWorld) job(started bosuntest.Result) bosuntest.Result {
	w.T.Helper()
	r := w.Call("arr_job_get", bosuntest.Args{"job": started.Str("mutation.job")})
	r.Value = r.Get("applications.0.data")
	return r
}

// queued counts the app's queue rows whose title holds part.
func (w changeWorld) queued(app *sim.App, part string) (count int) {
	for _, row := range w.state(app, "queue/details").Raw.([]any) {
		if strings.Contains(bosuntest.Value{Raw: row}.Str("title"), part) {
			count++
		}
	}
	return count
}
