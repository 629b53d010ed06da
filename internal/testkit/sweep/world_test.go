package sweep

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/bosun"
	"bosun/internal/catalog"
	"bosun/internal/cli"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/stack"
	"bosun/internal/testkit/bosuntest"
)

// asProgram makes the test binary run as bosun, which spares a build.
const asProgram = "SWEEP_AS_BOSUN=1"

var (
	// full tries everything, where the default run tries a seeded sample.
	full    = os.Getenv("BOSUN_SWEEP") == "full"
	seed, _ = strconv.ParseUint(cmp.Or(os.Getenv("BOSUN_SWEEP_SEED"), "1"), 10, 64)
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Environ(), asProgram) {
		os.Exit(cli.Main())
	}
	debug.SetGCPercent(400) // Hundreds of small worlds come and go.
	var panics panicLog
	slog.SetDefault(slog.New(slog.NewTextHandler(&panics, nil)))
	code := m.Run()
	if testing.Verbose() {
		operations := 0
		for _, t := range allTools() {
			operations += len(t.Operations)
		}
		fmt.Printf("%d operations in %d calls: %d trials under faults, %d kills, %d results and %d pages searched\n",
			operations, len(calls()), tally.trials.Load(), tally.kills.Load(), tally.results.Load(), tally.pages.Load())
	}
	if code != 0 || panics.seen.Load() {
		os.Exit(1)
	}
}

// everyCallRuns reports whether the calls together can be held to have reached everything.
func everyCallRuns() bool {
	return !testing.Short() && !strings.Contains(flag.Lookup("test.run").Value.String(), "/")
}

var tally struct{ trials, kills, results, pages atomic.Int64 }

// panicLog notices a panic that fault.Guard caught, even one whose failure a tool then leaves out.
type panicLog struct{ seen atomic.Bool }

func (l *panicLog) Write(entry []byte) (int, error) {
	if strings.Contains(string(entry), "internal fault") {
		l.seen.Store(true)
	}
	return os.Stderr.Write(entry)
}

var allTools = sync.OnceValue(func() []*catalog.Tool {
	return bosun.New(bosun.Options{Settings: &config.Settings{}, Ephemeral: true}).Catalog.Tools()
})

func (c call) tool() string { return strings.Fields(c.name)[0] }

// operation is nil for one that the catalog lacks.
func (c call) operation() (*catalog.Tool, *catalog.Operation) {
	words := append(strings.Fields(c.name), "-")
	for _, t := range allTools() {
		for _, op := range t.Operations {
			if t.Name == words[0] && (op.Name == words[1] || len(t.Operations) == 1) {
				return t, op
			}
		}
	}
	return nil, nil
}

func (c call) changes() bool {
	_, op := c.operation()
	return op.Changes()
}

// planned reports whether the call applies a plan that was made before the faults began.
func (c call) planned() bool { return strings.HasPrefix(c.arguments, `"plan":`) }

// chooses reports whether the call picks its own work, and so does less or other work when it can read less.
func (c call) chooses() bool {
	return (c.tool() == "media_triage" || c.tool() == "media_reclaim") && !c.planned()
}

// local reports whether the call's tool changes bosun itself, and not an app.
func (c call) local() bool {
	return slices.Contains([]string{"backups_manage", "services_change", "automations_manage", "connections_manage"}, c.tool())
}

func (c call) reads() bool { return !c.changes() }

func anyCall(call) bool { return true }

// each runs a test for every call that is wanted, several at once since they mostly wait.
// A short run takes a seeded fifth of them.
func each(t *testing.T, wanted func(call) bool, test func(*testing.T, call)) {
	var running sync.WaitGroup
	turns := make(chan struct{}, 12)
	for _, c := range calls() {
		if testing.Short() && host.Draw(seed, t.Name(), c.name)%5 != 0 || !wanted(c) {
			continue
		}
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			t.Run(c.name, func(t *testing.T) { test(t, c) })
		})
	}
	running.Wait()
}

// world is the whole simulated stack behind a fault layer, and an admin who says yes.
type world struct {
	t      *testing.T
	sim    *sim.Stack
	faults *host.Faults
	client bosuntest.Caller
	// bosun is nil where the client speaks to another process.
	bosun *bosuntest.Bosun
	close func()
	// tokens are those that were shown, once, and must be nowhere else.
	tokens []string
}

const defaults = `instances:
  radarr: {quality_profile: HD-1080p, root_folder: /media/movies}
  sonarr: {quality_profile: HD-1080p, root_folder: /media/tv}
`

// start returns a world whose files are searched for secrets when it is closed, as it is when the test ends.
func start(t *testing.T, env ...string) *world {
	w := &world{t: t, faults: &host.Faults{}}
	w.bosun = bosuntest.Start(t, bosuntest.Options{Sim: w.simOptions(), Profile: gate.Admin, File: defaults, Env: env})
	w.sim, w.client, w.bosun.Person = w.bosun.Sim, w.bosun, bosuntest.Yes
	w.close = sync.OnceFunc(func() {
		w.screenFiles(w.bosun.Home) // While the database's side files are there.
		w.bosun.Core.Close()
		w.sim.Close()
	})
	t.Cleanup(w.close)
	return w
}

func (w *world) simOptions() sim.Options {
	return sim.Options{
		// A test is named for its call, and only Emby's own need a third server.
		Emby: strings.Contains(w.t.Name(), "emby."),
		// Each tool's own tests hold its requests to the apps' documents.
		Observe: func(sim.Exchange) {},
		Front: func(x sim.Exchange, out http.ResponseWriter, r *http.Request, app http.Handler) {
			w.faults.Serve(x, out, r, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				app.ServeHTTP(out, r)
				// A backup waits for the apps' commands.
				if strings.Contains(string(x.RequestBody), `"Backup"`) {
					for range 2 {
						w.stepper(x.App).Step()
					}
				}
			}))
		},
	}
}

func (w *world) stepper(app string) *sim.App {
	return map[string]*sim.App{"sonarr": w.sim.Sonarr, "radarr": w.sim.Radarr, "prowlarr": w.sim.Prowlarr, "lidarr": w.sim.Lidarr.App}[app]
}

// screen looks for the markers, and for the addresses and credentials that bosun was given.
func (w *world) screen(what, text string) {
	w.t.Helper()
	bosuntest.Screen(w.t, what, text)
	private := slices.Clone(w.tokens)
	for _, line := range w.sim.Env() {
		if name, value, _ := strings.Cut(line, "="); !strings.HasSuffix(name, "_USERNAME") && len(value) >= 8 {
			private = append(private, strings.TrimPrefix(value, "http://"))
		}
	}
	for _, value := range private {
		if at := strings.Index(text, value); at >= 0 {
			w.t.Errorf("%s leaks %s: …%.160s…", what, value, text[max(0, at-80):])
		}
	}
}

func (w *world) screenFiles(home string) {
	t := w.t
	t.Helper()
	files := os.DirFS(home)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		w.screen(path, printable(content))
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // A job's files come and go.
		t.Error(err)
	}
}

// printable drops the binary bulk of a file, which would take long to search.
func printable(content []byte) string {
	return string(slices.DeleteFunc(content, func(b byte) bool { return b < ' ' || b > '~' }))
}

const (
	planning = false
	applying = true
)

var finder = regexp.MustCompile(`\$\w+`)

// arguments finds what a call names, and adds its selector, its mode and full detail.
func (w *world) arguments(c call, apply bool) (args bosuntest.Args) {
	w.t.Helper()
	text := finder.ReplaceAllStringFunc(c.arguments, func(name string) string {
		encoded, _ := json.Marshal(w.find(name[1:]))
		return string(encoded)
	})
	if err := json.Unmarshal([]byte("{"+text+"}"), &args); err != nil {
		w.t.Fatal(err)
	}
	t, op := c.operation()
	if slices.ContainsFunc(op.Arguments(), func(a *catalog.Argument) bool { return a.Name == "detail" }) {
		args["detail"] = "full"
	}
	if app, name, named := strings.Cut(op.Name, "."); named {
		args = bosuntest.Args{"app": app, "operation": name, "arguments": args}
	} else if t.Selector != "" {
		args[t.Selector] = op.Name
	}
	return inMode(c, args, apply)
}

func inMode(c call, args bosuntest.Args, apply bool) bosuntest.Args {
	if t, op := c.operation(); op.Changes() {
		modes := cmp.Or(t.Modes, &catalog.PlanFirst)
		args["mode"] = map[bool]string{planning: modes.Plan, applying: modes.Apply}[apply]
	}
	return args
}

// reconnect forgets every cache and sign-in, so that a call makes all of its requests.
// Other than 0, timeout replaces the apps' own.
func (w *world) reconnect(timeout time.Duration) {
	tools := w.bosun.Core.Catalog
	old := tools.Stack()
	settings := *old.Settings
	settings.Instances = slices.Clone(settings.Instances)
	for i := range settings.Instances {
		settings.Instances[i].Timeout = cmp.Or(timeout, time.Minute)
	}
	tools.Swap(tools.Tools(), stack.New(&settings, w.bosun.Clock.Now))
	old.Close()
}

// harmless matches the requests other than GETs that change nothing, by the apps' own documents.
var harmless = regexp.MustCompile(`^(\w+ POST \S*/(manualimport|auth/login|search/\w+|books/query|books)\?|sabnzbd .*mode=(queue|history|get_config|version)&(output|nzo_ids|search|section)|sabnzbd .*limit=|` +
	`tautulli .*cmd=(get_|server_status)|nzbget .*"(version|status|listgroups|history)"|transmission .*"(\w+-get|session-stats|free-space)"|deluge .*"(auth\.|web\.|\w+\.get_))`)

func isWrite(x sim.Exchange) bool {
	if x.Method == http.MethodGet {
		return x.App == "plex" && (strings.HasSuffix(x.Path, "/refresh") || strings.HasSuffix(x.Path, "/:/progress"))
	}
	return !harmless.MatchString(x.Key())
}

// writes lists the changes that the apps accepted.
func writes(passed []host.Passage) (keys []string) {
	for _, p := range passed {
		if p.Status/100 == 2 && isWrite(p.Exchange) {
			keys = append(keys, identity(p.Exchange))
		}
	}
	return keys
}

// identity is a request's key with its JSON in one order.
func identity(x sim.Exchange) string {
	x.RequestBody = host.EditJSON(x.RequestBody, func(map[string]any) {})
	return x.Key()
}
