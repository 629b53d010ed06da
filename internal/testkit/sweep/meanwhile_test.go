package sweep

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

// interference is something that happens while a call is under way, and has to stop one of its writes.
type interference struct {
	name string
	// prepare returns what makes it happen to the write's subject, or nil if it has no bearing on that write.
	// rehearsed is all that the call exchanged when nothing interfered.
	prepare func(w *world, c call, write sim.Exchange, rehearsed []host.Passage) func()
}

var interferences = []interference{
	{name: "a stream starts", prepare: startStream},
	{name: "a keep tag is set", prepare: tagKeep},
	{name: "a download is queued", prepare: enqueue},
	{name: "a cross-seed is added", prepare: addCrossSeed},
}

func TestAStepIsSkippedWhenTheStateChangesBeforeIt(t *testing.T) {
	var tried sync.Map
	each(t, func(c call) bool { return c.changes() && !c.local() }, func(t *testing.T, c call) {
		rehearsed := rehearsal(t, c).passed
		for place, write := range acceptedWrites(rehearsed) {
			if !destructive.MatchString(write.Key()) {
				continue
			}

			for _, event := range interferences {
				t.Run(fmt.Sprint(event.name, " before write ", place+1), func(t *testing.T) {
					w := start(t)
					args := w.arguments(c, applying)
					if happen := event.prepare(w, c, write.Exchange, rehearsed); happen != nil {
						tried.Store(event.name, true)
						w.interfere(c, args, place, write.Exchange, happen)
					}
				})
			}
		}
	})

	for _, event := range interferences {
		if _, seen := tried.Load(event.name); !seen && everyCallRuns() {
			t.Errorf("no call was made while %s", event.name)
		}
	}
}

// interfere lets something happen before a call's write: for its first once it has done its
// reads and is on record, and for a later one as the write before it arrives.
func (w *world) interfere(c call, args bosuntest.Args, place int, write sim.Exchange, happen func()) {
	w.t.Helper()
	tally.trials.Add(1)
	w.reconnect(0)

	var happened atomic.Bool
	arrived := map[string]bool{}
	got := w.attempt(c, args, "interference", 0, func(x sim.Exchange) host.Fault {
		if isWrite(x) {
			arrived[identity(x)] = true
		}
		if len(arrived) >= place && w.bosun.ChangeInFlight() && !happened.Swap(true) {
			happen()
		}
		return ""
	})

	if !happened.Load() {
		w.t.Fatalf("the call never got as far:\n%s", got.Text)
	}
	if slices.Contains(writes(got.passed), identity(write)) {
		w.t.Fatalf("it went on to write %.200s", identity(write))
	}
	w.wantSkipped(got)
}

var saysSkipped = regexp.MustCompile(`(?i)skipped|not sent|kept after all|left alone`)

func (w *world) wantSkipped(got outcome) {
	w.t.Helper()
	if got.done() || !saysSkipped.MatchString(got.Text) {
		w.t.Errorf("the result has the status %s, and should say that a step was skipped:\n%.800s", got.Status, got.Text)
	}
	if got.logged.Status == gate.StatusSuccess || got.stepsThat(gate.Skipped) == 0 {
		w.t.Errorf("the log says %s, of %+v", got.logged.Status, got.logged.Steps())
	}
}

const (
	deletesTitle  = `^(?:sonarr|radarr) DELETE /api/v3/(?:movie|series)/(\d+)\?.*deleteFiles=true`
	deletesFile   = `^(?:sonarr|radarr) DELETE /api/v3/(?:movie|episode)file/(\d+)`
	erasesQueued  = `^(?:sonarr|radarr) DELETE /api/v3/queue/.*removeFromClient=true`
	erasesTorrent = `^qbittorrent .*torrents/delete.*deleteFiles=true|^transmission .*"delete-local-data":true|^deluge .*"core.remove_torrent`
	stopsServer   = `^docker POST .*/(stop|restart)\?`
)

var destructive = regexp.MustCompile(strings.Join([]string{deletesTitle, deletesFile, erasesQueued, erasesTorrent, stopsServer}, "|"))

func matches(pattern string, x sim.Exchange) bool {
	return regexp.MustCompile(pattern).MatchString(x.Key())
}

// titleDeletedBy returns the title whose files a write deletes. Its id is 0 if there is none.
func (w *world) titleDeletedBy(write sim.Exchange) (app *pvr.App, titleID int) {
	app = w.sim.Films()
	if write.App == "sonarr" {
		app = w.sim.Shows()
	}

	id, _ := strconv.Atoi(filepath.Base(write.Path)) // Only the writes below end in one.
	switch {
	case matches(deletesTitle, write):
		return app, id
	case matches(deletesFile, write):
		return app, app.TitleOfFile(id)
	}
	return app, 0
}

func startStream(w *world, c call, write sim.Exchange, _ []host.Passage) func() {
	if matches(stopsServer, write) && strings.Contains(c.arguments, `"plex"`) {
		return func() { w.sim.Plex.StartStream("guest", "Nosferatu", shelf.Playback{}) }
	}

	app, id := w.titleDeletedBy(write)
	if id == 0 || !w.sim.Plex.Has(app.TitleName(id)) {
		return nil
	}
	return func() { w.sim.StreamTitle(app, id) }
}

func tagKeep(w *world, _ call, write sim.Exchange, _ []host.Passage) func() {
	app, id := w.titleDeletedBy(write)
	if id == 0 {
		return nil
	}
	return func() { app.Tag(id, "keep") }
}

func enqueue(w *world, _ call, write sim.Exchange, _ []host.Passage) func() {
	app, id := w.titleDeletedBy(write)
	if id == 0 {
		return nil
	}
	return func() { app.Enqueue(id) }
}

func addCrossSeed(w *world, _ call, write sim.Exchange, rehearsed []host.Passage) func() {
	client := w.sim.QBittorrent.Client
	switch write.App {
	case "transmission":
		client = w.sim.Transmission.Client
	case "deluge":
		client = w.sim.Deluge.Client
	}

	var named string
	switch {
	case matches(erasesTorrent, write):
		named = string(write.RequestBody)
	case matches(erasesQueued, write):
		named = downloadIDsOf(write, rehearsed)
	}

	for _, torrent := range client.Items() {
		if strings.Contains(strings.ToLower(named), torrent.ID) {
			twin := downloader.Item{Name: torrent.Name, Category: "cross-seed", SavePath: torrent.SavePath, ContentPath: torrent.ContentPath, Size: torrent.Size}
			twin.ID = strings.Repeat("c5", 20)
			return func() { client.Add(twin) }
		}
	}
	return nil
}

// downloadIDsOf lists the download ids of the queue rows that a write removes, as the app listed them.
func downloadIDsOf(write sim.Exchange, rehearsed []host.Passage) (downloadIDs string) {
	rows := regexp.MustCompile(`\d+`).FindAllString(cmp.Or(string(write.RequestBody), filepath.Base(write.Path)), -1)
	for _, p := range rehearsed {
		if p.App != write.App || !strings.Contains(p.Path, "/queue") {
			continue
		}

		host.EditJSON(p.ResponseBody, func(row map[string]any) {
			if id, ok := row["downloadId"].(string); ok && slices.Contains(rows, bosuntest.Value{Raw: row["id"]}.String()) {
				downloadIDs += id + " "
			}
		})
	}
	return downloadIDs
}

func TestARevokedConnectionSendsNothingMore(t *testing.T) {
	each(t, func(c call) bool { return c.changes() && !c.local() }, func(t *testing.T, c call) {
		rehearsed := rehearsal(t, c)
		if writes(rehearsed.passed) == nil {
			return
		}

		if !isWrite(rehearsed.passed[0].Exchange) { // A grab reads nothing: its search has.
			t.Run("during the reads", func(t *testing.T) { revokeDuring(t, c, rehearsed, 0) })
		}
		if len(rehearsed.logged.Steps()) > 1 {
			t.Run("at the first write", func(t *testing.T) { revokeDuring(t, c, rehearsed, 1) })
		}
	})
}

// revokeDuring makes a call as a connection that is revoked once so many writes have arrived.
// With none, that is during the reads that follow the last question.
func revokeDuring(t *testing.T, c call, rehearsed outcome, allowed int) {
	tally.trials.Add(1)
	w := start(t)
	connectionID := w.becomeConnection()
	args := w.arguments(c, applying)
	w.reconnect(0)

	var answered, revoked atomic.Bool
	answered.Store(rehearsed.Question == "")
	w.bosun.Person = func(string) bool {
		answered.Store(true)
		return true
	}

	got := w.attempt(c, args, "a revocation", 0, func(x sim.Exchange) host.Fault {
		due := answered.Load() && (allowed == 0 || isWrite(x))
		if due && !revoked.Swap(true) {
			if _, err := w.bosun.Core.Connections.Revoke(t.Context(), connectionID); err != nil {
				t.Error(err)
			}
		}
		return ""
	})

	if !revoked.Load() {
		t.Fatalf("the call never got as far:\n%s", got.Text)
	}
	if sent := writes(got.passed); len(sent) != allowed {
		t.Fatalf("the apps took %.200q, want %d writes", sent, allowed)
	}
	w.wantSkipped(got)
}

// becomeConnection makes the world's caller a remote admin whose host can ask, and returns its id.
func (w *world) becomeConnection() string {
	w.t.Helper()
	registry := w.bosun.Core.Connections
	wanted := connections.Connection{Name: "phone", Profile: gate.Admin, Approvals: gate.ByPrompt}
	if _, err := registry.Create(w.t.Context(), w.bosun.Caller, wanted); err != nil {
		w.t.Fatal(err)
	}

	made, _, err := registry.Named(w.t.Context(), wanted.Name)
	if err != nil {
		w.t.Fatal(err)
	}
	w.bosun.Caller = made.Caller()
	return made.ID
}
