package scenario

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/scenario/standin"
)

type (
	args   = bosuntest.Args
	value  = bosuntest.Value
	result = bosuntest.Result
)

// settingsFile lets the suite try a version that bosun does not support.
const settingsFile = `instances:
  sonarr: {allow_unsupported_version: true}
  radarr: {allow_unsupported_version: true}
  prowlarr: {allow_unsupported_version: true}
`

// world is a bosun on a back end, and the title that a scenario is about.
type world struct {
	t       *testing.T
	backend Backend
	setup   Setup
	bosun   *bosuntest.Bosun
	// ahead is how far bosun's clock is ahead of the real one.
	ahead *atomic.Int64

	title standin.Title
	// app is Radarr for a film and Sonarr for a series.
	app *API
}

func newWorld(t *testing.T, open Open, app Service) *world {
	w := &world{t: t, backend: open(t), ahead: new(atomic.Int64)}
	w.setup = w.backend.Setup()
	w.startBosun(w.setup.Env)
	return w.withNewTitle(app)
}

func (w *world) startBosun(env []string) {
	home := w.t.TempDir()
	if err := os.WriteFile(filepath.Join(home, config.FileName), []byte(settingsFile), 0o600); err != nil {
		w.t.Fatal(err)
	}
	settings, err := config.Load(apps.All, append([]string{"BOSUN_HOME=" + home, "TZ=UTC"}, env...))
	if err != nil {
		w.t.Fatal(err)
	}

	now := func() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }
	core := bosun.New(bosun.Options{Settings: settings, Now: now, Sleep: w.setup.Sleep, Log: io.Discard, Version: "test"})
	w.t.Cleanup(core.Close)
	w.bosun = &bosuntest.Bosun{T: w.t, Core: core, Caller: gate.Caller{Name: "test", Profile: gate.Manage}, Person: bosuntest.Yes}
}

// forgetClient goes on with a bosun that has no download client in its settings.
func (w *world) forgetClient() {
	w.startBosun(slices.DeleteFunc(slices.Clone(w.setup.Env), func(line string) bool { return strings.HasPrefix(line, "QBITTORRENT_") }))
}

var titlesMade atomic.Int64

// withNewTitle returns the same world, about a film or a series of three episodes that nothing has met before.
func (w *world) withNewTitle(app Service) *world {
	first := []string{"Amber", "Brass", "Cedar", "Dusky", "Ember", "Frosty", "Gilded", "Hollow", "Ivory", "Jade"}
	second := []string{"Anchor", "Beacon", "Compass", "Dinghy", "Estuary", "Ferryman", "Galley", "Haven", "Inlet", "Jetty"}
	n := int(titlesMade.Add(1))

	other := *w
	other.app = w.setup.Apps[app]
	other.title = standin.Title{ID: 700000 + n, Name: first[n%10] + " " + second[n/10%10], Year: 2015}
	if app == Sonarr {
		other.title.Seasons = []int{3}
	}
	return &other
}

// pick chooses by the kind of the title.
func (w *world) pick(film, series string) string {
	if w.title.IsSeries() {
		return series
	}
	return film
}

// later moves bosun's clock. The apps' clocks cannot be moved.
func (w *world) later(by time.Duration) { w.ahead.Add(int64(by)) }

// maxSteps is a minute or more on real apps.
const maxSteps = 100

// until lets time pass until done.
func (w *world) until(what string, done func() bool) {
	w.t.Helper()
	for step := 0; !done(); step++ {
		if step == maxSteps {
			w.t.Fatalf("gave up waiting for %s.\nqueue: %v\nhistory: %v", what, w.queue(), w.history(""))
		}
		w.backend.Step()
	}
}

// settle waits until the app has no command left to run.
func (w *world) settle() {
	w.t.Helper()
	w.backend.Step()
	w.until("the app's commands to end", w.app.isIdle)
}

// try calls a tool, and fails the test if the answer holds an app's key or password.
func (w *world) try(tool string, arguments args) result {
	w.t.Helper()
	got := w.bosun.Try(tool, arguments)
	w.t.Logf("%s %v: %s\n%s%s", tool, arguments, got.Status, got.Question, got.Text)

	for _, app := range w.setup.Apps {
		if strings.Contains(got.Question+got.Text+got.String(), app.Secret) {
			w.t.Errorf("%s leaks the secret of %s", tool, app.Service)
		}
	}
	return got
}

// call is try for a call that must succeed.
func (w *world) call(tool string, arguments args) result {
	w.t.Helper()
	got := w.try(tool, arguments)
	if got.Failed {
		w.t.Fatalf("%s failed", tool)
	}
	return got
}

// apply makes a change, which must be done in full or, if the app does it later, started.
func (w *world) apply(tool string, arguments args) result {
	w.t.Helper()
	got := w.call(tool, applying(arguments))
	if got.Status != gate.StatusSuccess && got.Status != gate.StatusStarted {
		w.t.Fatalf("%s has the status %s", tool, got.Status)
	}
	return got
}

// planAndApply is apply by way of a new plan, which acts even where the same call was just made.
func (w *world) planAndApply(tool string, arguments args) result {
	w.t.Helper()
	plan := w.call(tool, merge(arguments, args{"mode": "plan"}))
	return w.apply(tool, args{"plan": plan.Str("mutation.plan")})
}

func applying(arguments args) args { return merge(arguments, args{"mode": "apply"}) }

func merge(base, more args) args {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

// data is the answer of an arr tool for its one instance.
func data(got result) value { return got.Get("applications.0.data") }

// query reads from the title's app through an arr tool.
func (w *world) query(tool string, arguments args) value {
	w.t.Helper()
	return data(w.call(tool, merge(arguments, args{"instance": w.app.Service})))
}

func (w *world) equal(what string, got, want any) {
	w.t.Helper()
	if got != want {
		w.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// same compares two lists in any order.
func (w *world) same(what string, got []string, want ...string) {
	w.t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		w.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// column returns the distinct values of a field, such as the one name in the rows of a season pack.
func column(records []value, field string) (values []string) {
	for _, record := range records {
		if !slices.Contains(values, record.Str(field)) {
			values = append(values, record.Str(field))
		}
	}
	return values
}

func where(records []value, field string, want any) []value {
	return slices.DeleteFunc(records, func(record value) bool { return record.Str(field) != fmt.Sprint(want) })
}
