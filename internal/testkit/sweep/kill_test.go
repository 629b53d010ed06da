package sweep

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/store"
	"bosun/internal/testkit/bosuntest"
)

// moment is a point in a change.
type moment string

const (
	reading moment = "while it reads"
	// recording and finishing hold the database's lock, so that bosun waits there to be killed.
	recording moment = "before the record"
	sending   moment = "before the app takes write"
	waiting   moment = "after the app takes write"
	finishing moment = "before the finish"
)

// alwaysKilled are the changes of several writes that the default run kills at every moment. It kills a seeded few of the rest at one.
var alwaysKilled = []string{"media_add - extend", "media_triage", "media_reclaim - torrents", "arr_library_change delete_media", "apps_run lidarr.add", "stack_undo"}

func TestAKillLeavesATrueRecord(t *testing.T) {
	each(t, func(c call) bool { return c.changes() && c.name != "backups_manage run" }, func(t *testing.T, c call) {
		everyMoment := full || slices.Contains(alwaysKilled, c.name) && !testing.Short()
		if !everyMoment && host.Draw(seed, c.name)%8 != 0 {
			return
		}
		intended := writes(rehearsal(t, c).passed)
		type point struct {
			moment
			write int
		}
		points := []point{{recording, 0}}
		if len(intended) > 0 {
			points = append(points, point{finishing, len(intended)})
		}
		if len(intended) > 0 && c.tool() != "arr_release_grab" { // A grab reads nothing: its search has.
			points = append(points, point{reading, 0})
		}
		for n := range intended {
			points = append(points, point{sending, n + 1}, point{waiting, n + 1})
		}
		if !everyMoment {
			points = points[host.Draw(seed, c.name, "moment")%uint64(len(points)):][:1]
		}
		for _, p := range points {
			t.Run(fmt.Sprint(p.moment, " ", p.write), func(t *testing.T) { kill(t, c, p.moment, p.write, intended) })
		}
	})
}

// A change to bosun itself has no request to stop at, so it is killed as soon as it is seen to be in flight, and a little later.
func TestAKillLeavesBosunsOwnStateWhole(t *testing.T) {
	each(t, func(c call) bool { return c.changes() && c.local() }, func(t *testing.T, c call) {
		delays := []time.Duration{0, 500 * time.Microsecond, 2 * time.Millisecond, 10 * time.Millisecond}
		if !full {
			delays = delays[host.Draw(seed, c.name, "delay")%4:][:1]
		}
		for _, delay := range delays {
			t.Run(delay.String(), func(t *testing.T) { killInFlight(t, c, delay) })
		}
	})
}

func killInFlight(t *testing.T, c call, delay time.Duration) {
	tally.kills.Add(1)
	w, program, home := startApart(t, func(_ sim.Exchange, out http.ResponseWriter, r *http.Request, app http.Handler) {
		app.ServeHTTP(out, r)
	})
	args := w.arguments(c, applying)
	// state is what the next process finds. It must be able to start.
	state := func() (all string) {
		next := exec.Command(program.Path, "call", "--profile", "admin")
		next.Env = program.Env
		next.Stdin = strings.NewReader(`services_query {"view":"configured"}` + "\n" + `connections_manage {"intent":"list"}` + "\n" +
			`automations_manage {"intent":"list"}` + "\n" + `backups_manage {"intent":"list"}` + "\n")
		var log strings.Builder
		next.Stderr = &log
		said, err := next.Output()
		if err != nil {
			t.Errorf("the next process fails (%v):\n%s%s", err, said, &log)
		}
		return string(said)
	}
	was, before := state(), changesIn(t, home)
	w.faults.Set(0, nil)
	client, ended := w.client.(*bosuntest.Host), make(chan bosuntest.Result, 1)
	go func() { ended <- client.Try(c.tool(), args) }()
	for len(ended) == 0 {
		if leases, _ := os.ReadDir(filepath.Join(home, "in-flight")); len(leases) > 0 {
			break
		}
		time.Sleep(100 * time.Microsecond)
	}
	time.Sleep(delay)
	if err := program.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	result := <-ended
	_ = client.Close()
	is, after := state(), changesIn(t, home)
	added := after[:len(after)-len(before)]
	switch {
	case slices.ContainsFunc(added, func(e activity.Entry) bool { return e.Status == gate.StatusStarted }):
		t.Errorf("the log still has a change in flight: %+v", added)
	case len(added) == 0 && (is != was || !result.Failed || writes(w.faults.Passed()) != nil):
		t.Errorf("the log lacks a change from:\n%s\nto:\n%s", was, is)
	case len(added) > 0 && added[0].Status == gate.StatusSuccess && is == was && c.name != "backups_manage restore":
		t.Errorf("the log has %+v as done, and nothing changed:\n%s", added, is)
	}
}

// A backup goes on after its call's writes, as a job.
func TestAKilledBackupIsLoggedAsUnknown(t *testing.T) {
	tally.kills.Add(1)
	waiting := make(chan struct{})
	reach := sync.OnceFunc(func() { close(waiting) })
	w, program, home := startApart(t, func(x sim.Exchange, out http.ResponseWriter, r *http.Request, app http.Handler) {
		if x.Method != http.MethodGet || !strings.Contains(x.Path, "/command/") {
			app.ServeHTTP(out, r)
			return
		}
		reach()
		<-r.Context().Done()
	})
	client, ended := w.client.(*bosuntest.Host), make(chan bosuntest.Result, 1)
	go func() { ended <- client.Try("backups_manage", bosuntest.Args{"intent": "run", "mode": "apply"}) }()
	select {
	case <-waiting:
	case result := <-ended:
		t.Fatalf("the call ended first:\n%s", result.Text)
	}
	if err := program.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-ended
	_ = client.Close()
	if log := changesIn(t, home); len(log) != 2 || log[0].Operation != "run_ended" || log[0].Status != gate.StatusUnknown {
		t.Errorf("the log has %+v", log)
	}
}

// startApart returns a world whose bosun is another process, which speaks MCP. at sees each request before the app does.
func startApart(t *testing.T, at host.Front) (w *world, program *exec.Cmd, home string) {
	w, home = &world{t: t, faults: &host.Faults{}}, t.TempDir()
	options := w.simOptions()
	front := options.Front
	options.Now = bosuntest.NewClock().Now
	options.Front = func(x sim.Exchange, out http.ResponseWriter, r *http.Request, app http.Handler) {
		at(x, out, r, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) { front(x, out, r, app) }))
	}
	var err error
	if w.sim, err = sim.Start(options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.sim.Close)
	if err := os.WriteFile(filepath.Join(home, config.FileName), []byte(defaults), 0o600); err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	program = exec.Command(self, "mcp", "serve", "--profile", "admin")
	program.Env, program.Stderr = append(w.sim.Env(), asProgram, "BOSUN_HOME="+home, "TZ=UTC"), &log
	t.Cleanup(func() {
		w.screen("the log", log.String())
		w.screenFiles(home)
	})
	w.client = bosuntest.Connect(t, &mcp.CommandTransport{Command: program}, bosuntest.NewEra, bosuntest.Forms(bosuntest.Yes))
	return w, program, home
}

func kill(t *testing.T, c call, when moment, write int, intended []string) {
	tally.kills.Add(1)
	var mu sync.Mutex
	var db *sql.DB
	armed, arrived, reached := false, 0, make(chan struct{})
	lock := func() {
		if _, err := db.Exec("BEGIN IMMEDIATE"); err != nil {
			t.Error(err)
		}
	}
	w, program, home := startApart(t, func(x sim.Exchange, out http.ResponseWriter, r *http.Request, app http.Handler) {
		mu.Lock()
		if armed && isWrite(x) {
			arrived++
		}
		now := armed && (when == reading || when != recording && isWrite(x) && arrived == write)
		armed = armed && !now
		mu.Unlock()
		switch {
		case !now:
			app.ServeHTTP(out, r)
			return
		case when == finishing:
			lock()
			app.ServeHTTP(out, r)
			close(reached)
			return
		case when == waiting:
			app.ServeHTTP(httptest.NewRecorder(), r)
		}
		close(reached)
		<-r.Context().Done()
	})
	args := w.arguments(c, applying)
	w.must("stack_activity", ``) // The database exists from here on.
	db, err := sql.Open("sqlite", store.Address(filepath.Join(home, store.FileName))+"?_pragma=busy_timeout(60000)")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1)
	before := changesIn(t, home)
	w.faults.Set(0, nil)
	mu.Lock()
	armed = true
	mu.Unlock()
	if when == recording {
		lock()
		close(reached)
	}

	client, ended := w.client.(*bosuntest.Host), make(chan bosuntest.Result, 1)
	go func() { ended <- client.Try(c.tool(), args) }()
	select {
	case <-reached:
	case result := <-ended:
		t.Fatalf("the call ended first:\n%s", result.Text)
	}
	if when == recording || when == finishing {
		time.Sleep(300 * time.Millisecond) // If it is not at the lock yet, it is killed a little earlier, with the same result.
	}
	if err := program.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if result := <-ended; !result.Failed {
		t.Errorf("the call was answered:\n%s", result.Text)
	}
	_ = client.Close() // It waits for the process to be gone.
	_, _ = db.Exec("ROLLBACK")

	taken := write
	if when == sending {
		taken--
	}
	if sent := writes(w.faults.Passed()); len(sent) != taken || len(slices.Compact(sent)) != taken {
		t.Errorf("the apps took %.200q, want the first %d of %.200q", sent, taken, intended)
	}
	var integrity string
	if err := db.QueryRow("PRAGMA integrity_check").Scan(&integrity); integrity != "ok" {
		t.Errorf("the database is %q (%v)", integrity, err)
	}
	after := changesIn(t, home)
	added := after[:len(after)-len(before)]
	if write == 0 && len(added) != 0 || write > 0 && (len(added) != 1 || added[0].Status != gate.StatusUnknown || added[0].Tool != c.tool() || len(added[0].Steps()) == 0) {
		t.Errorf("the log gained %+v", added)
	}
	if left, _ := os.ReadDir(filepath.Join(home, "in-flight")); len(left) > 0 && write > 0 {
		t.Errorf("a lease is left: %v", left)
	}
}

// changesIn reads the log as the next process would.
func changesIn(t *testing.T, home string) []activity.Entry {
	log := &activity.Log{Store: store.In(home)}
	defer log.Store.Close()
	entries, err := log.List(t.Context(), activity.Filter{Viewer: bosun.Owner("owner"), ChangesOnly: true}, 100)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}
