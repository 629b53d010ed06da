package ops_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const items = "applications.0.data.items"

var apply = args{"mode": "apply"}

type world struct{ *bosuntest.Bosun }

func start(t *testing.T) world { return startAs(t, gate.Manage) }

func (w world) title(view, name string) bosuntest.Value {
	return w.Call("arr_library_query", args{"view": view, "query": name, "fresh": true, "detail": "full"}).Get(items + ".0")
}

func (w world) setting(domain, name string) string {
	for _, row := range w.Call("arr_config_observe", args{"domain": domain, "instance": "radarr"}).List("applications.0.data.records") {
		if strings.Contains(row.String(), name) {
			return row.Str("reference")
		}
	}
	w.T.Fatalf("no %s %s", domain, name)
	return ""
}

func (w world) change(intent string, a args) bosuntest.Result {
	w.T.Helper()
	a["intent"], a["mode"] = intent, "plan"
	plan := w.Call("arr_library_change", a)
	w.Call("arr_library_change", args{"mode": "apply", "plan": plan.Str("mutation.plan")})
	return plan
}

func (w world) unmonitor(reference string) {
	w.change("set_monitoring", args{"items": reference, "monitored": false})
}

func (w world) lastChange() string {
	return w.Call("stack_activity", args{"changesOnly": true}).Str("entries.0.id")
}

func (w world) add(term string) {
	found := w.Call("arr_library_query", args{"view": "lookup", "term": term, "instance": "radarr"}).Str(items + ".0.reference")
	w.change("add_media", args{
		"lookup": found, "monitor": "all", "searchOnAdd": false,
		"rootFolder": w.setting("root_folders", "/media/movies"), "qualityProfile": w.setting("quality_profiles", "HD-1080p"),
	})
}

func startAs(t *testing.T, profile gate.Profile) world {
	b := bosuntest.Start(t, bosuntest.Options{Profile: profile})
	b.Person = bosuntest.Yes
	return world{b}
}

// call is a change without its mode.
type call struct {
	tool string
	args args
}

func (c call) in(mode string) args {
	with := maps.Clone(c.args)
	with["mode"] = mode
	return with
}

func (w world) apply(c call) bosuntest.Result {
	w.T.Helper()
	return w.Try(c.tool, c.in("apply"))
}

// plan returns the call that applies the plan.
func (w world) plan(c call) call {
	w.T.Helper()
	planned := w.Call(c.tool, c.in("plan"))
	return call{c.tool, args{"plan": cmp.Or(planned.Str("plan"), planned.Str("mutation.plan"))}}
}

// film is one of the simulator's that has a file and that nothing protects.
type film struct {
	id   int
	name string
}

var (
	sintel   = film{id: 5, name: "Sintel"}
	strasse  = film{id: 18, name: "Die Straße"}
	cinder   = film{id: 19, name: "Salt & Cinder"}
	potemkin = film{id: 21, name: "Броненосец Потёмкин"}
)

func (w world) reference(f film) string { return w.title("movies", f.name).Str("reference") }

func (w world) deleting(films ...film) call {
	return call{"arr_library_change", args{
		"intent": "delete_media", "items": lists.Map(films, w.reference), "deleteFiles": true, "addImportListExclusion": false,
	}}
}

func (w world) deletingFile(f film) call {
	file := w.Call("arr_library_query", args{"view": "movie_files", "movie": w.reference(f)}).Str(items + ".0.reference")
	return call{"arr_library_change", args{"intent": "delete_file", "files": file}}
}

func (w world) reclaiming(films ...film) call {
	return call{"media_reclaim", args{"titles": lists.Map(films, func(f film) string { return f.name })}}
}

func (w world) onDisk(f film) bool {
	return slices.ContainsFunc(w.Sim.Radarr.DiskFiles(), func(path string) bool {
		return strings.Contains(path, "/movies/"+f.name) && !strings.HasPrefix(path, "/downloads")
	})
}

// sent counts Radarr's writes with that method whose path ends so.
func (w world) sent(method, ending string) int {
	return len(lists.Where(w.Sim.Radarr.Writes(), func(x sim.Exchange) bool {
		return x.Method == method && strings.HasSuffix(x.Path, ending)
	}))
}

func (w world) afterFirstDeletion(happen func()) {
	var seen atomic.Bool
	w.Sim.Radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(out, r)
		if r.Method == http.MethodDelete && !seen.Swap(true) {
			happen()
		}
	})
}

// logged returns the log's entry for the last change.
func (w world) logged() bosuntest.Value {
	return w.Call("stack_activity", args{"changesOnly": true}).Get("entries.0")
}

func (w world) same(what string, got, want any) {
	w.T.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.T.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func (w world) says(text string, words ...string) {
	w.T.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			w.T.Errorf("no %q in:\n%s", word, text)
		}
	}
}

func (w world) ended(result bosuntest.Result, want gate.Status, words ...string) {
	w.T.Helper()
	if result.Status != want {
		w.T.Errorf("the status is %s, want %s:\n%s", result.Status, want, result.Text)
	}
	w.says(result.Text, words...)
}
