package main

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func twinHosts(t *testing.T, env []string) (one, other *bosuntest.Host) {
	start := func() *bosuntest.Host { return overStdio(t, command(t, env, "mcp", "serve"), bosuntest.NewEra) }
	return start(), start()
}

func isMonitored(h *bosuntest.Host, title string) bool {
	found := h.Call("arr_library_query", bosuntest.Args{"view": "movies", "query": title, "fresh": true})
	return found.Str("applications.0.data.items.0.monitoring.monitored") == "true"
}

// holdFirstWrite keeps an app's first write waiting until release is called.
func holdFirstWrite(t *testing.T, app *sim.App) (arrived <-chan struct{}, release func()) {
	came := make(chan struct{})
	released := make(chan struct{})
	var held atomic.Bool
	app.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodGet && !held.Swap(true) {
			close(came)
			<-released
		}
		next.ServeHTTP(w, r)
	})

	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return came, release
}

func TestTwoProcessesTakeTurnsOnlyOnTheInstanceThatTheyWrite(t *testing.T) {
	stack, env := simulate(t, sim.Options{})
	one, other := twinHosts(t, env)

	tags := other.Call("arr_config_observe", bosuntest.Args{"domain": "tags", "instance": "radarr"})
	tagging := bosuntest.Args{
		"intent": "edit_media", "mode": "apply", "items": bosuntest.Film(other, "sintel"),
		"changes": bosuntest.Args{"tags": bosuntest.Args{"add": tags.Row("applications.0.data.records", "name", "favourites").Str("reference")}},
	}
	unmonitoring := bosuntest.Unmonitoring(one, "sintel")
	arrived, release := holdFirstWrite(t, stack.Radarr)

	var calls sync.WaitGroup
	calls.Go(func() { one.Try("arr_library_change", unmonitoring) })
	<-arrived
	calls.Go(func() { other.Try("arr_library_change", tagging) })

	// Radarr's turn is taken, and Sonarr's is free.
	other.Call("media_add", bosuntest.Args{"tvdbId": 810101, "qualityProfile": "HD-1080p", "rootFolder": "/media/tv", "mode": "apply"})
	if tagged := stack.Films().Tags(5); slices.Contains(tagged, "favourites") {
		t.Error("the second process wrote during the first one's turn")
	}

	release()
	calls.Wait()
	if tagged := stack.Films().Tags(5); !slices.Contains(tagged, "favourites") || isMonitored(one, "sintel") {
		t.Errorf("a change was lost: the tags are %v", tagged)
	}
}

func TestATagThatIsAddedDuringAnEditStays(t *testing.T) {
	stack, env := simulate(t, sim.Options{})
	h := overStdio(t, command(t, env, "mcp", "serve"), bosuntest.NewEra)
	unmonitoring := bosuntest.Unmonitoring(h, "sintel")
	arrived, release := holdFirstWrite(t, stack.Radarr)
	go func() {
		<-arrived
		stack.Films().Tag(5, "keep")
		release()
	}()

	h.Call("arr_library_change", unmonitoring)
	if tagged := stack.Films().Tags(5); !slices.Contains(tagged, "keep") {
		t.Errorf("the tags are %v", tagged)
	}
}

func TestUndoTakesAHostsOwnChange(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	one, other := twinHosts(t, env)
	one.Call("arr_library_change", bosuntest.Unmonitoring(one, "sintel"))
	other.Call("arr_library_change", bosuntest.Unmonitoring(other, "nosferatu"))

	undo := bosuntest.Args{"mode": "apply"}
	one.Call("stack_undo", undo)
	if !isMonitored(one, "sintel") || isMonitored(one, "nosferatu") {
		t.Fatal("it did not undo its own change alone")
	}
	wantText(t, one.Try("stack_undo", undo).Text, "no such change")

	// A host that has been restarted takes over from the process that it was.
	_ = other.Close()
	restarted := overStdio(t, command(t, env, "mcp", "serve"), bosuntest.NewEra)
	restarted.Call("stack_undo", undo)
	if !isMonitored(one, "nosferatu") {
		t.Error("a change from before a restart was not undone")
	}
}

func TestAfterAKillTheLogSaysWhichStepsWereDone(t *testing.T) {
	stack, env := simulate(t, sim.Options{})
	reclaiming := command(t, env, "call", "--profile", "unrestricted", "media_reclaim", `{"titles":["Sintel","Die Straße","Salt & Cinder"],"mode":"apply"}`)

	second := make(chan struct{})
	var deletions atomic.Int32
	stack.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodDelete && deletions.Add(1) == 2 {
			close(second)
			<-r.Context().Done()
			return
		}
		next.ServeHTTP(w, r)
	})
	if err := reclaiming.Start(); err != nil {
		t.Fatal(err)
	}
	<-second
	_ = reclaiming.Process.Kill()
	_ = reclaiming.Wait()

	entry := rows(t, terminalOf(env), "activity", "--limit", "1")[0]
	wantText(t, entry.Str("status"), "outcome_unknown")
	wantText(t, entry.Str("outcome"), "1 done, 0 failed, 1 unknown, 1 not sent", "Done: Sintel (2010).")
}
