package routine_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/bosun"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/routine"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const (
	day     = 24 * time.Hour
	disks   = `arr_activity_query {"view": "disk_space"}`
	status  = `stack_status {}`
	backlog = `arr_search_start {"target": "backlog", "mode": "apply", "application": "sonarr", "limit": 1}`
)

type world struct{ *bosuntest.Bosun }

func start(t *testing.T, options bosuntest.Options) world {
	t.Parallel()
	return world{bosuntest.Start(t, options)}
}

func (w world) as(name string, profile gate.Profile, groups ...gate.Group) world {
	return world{w.As(gate.Caller{Name: name, Profile: profile, Groups: groups})}
}

// remote makes a connection and returns bosun as it sees it.
func (w world) remote(name string) world {
	w.connections("create", name)
	p, _, err := w.Core.Connections.Named(w.T.Context(), name)
	w.same("error", err, nil)
	return world{w.As(p.Caller())}
}

func (w world) connections(intent, name string, pairs ...any) {
	w.as("owner", gate.Unrestricted).Call("connections_manage", applying(intent, name, pairs...))
}

// process is another bosun on the same home and clock.
func (w world) process() *bosun.Core {
	c := bosun.New(bosun.Options{Settings: w.Core.Settings(), Now: w.Clock.Now, Log: io.Discard})
	w.T.Cleanup(c.Close)
	return c
}

func (w world) later(by time.Duration) {
	w.Clock.Advance(by)
	w.Core.Scheduler.RunDue(w.T.Context())
}

func steps(calls ...string) (all []args) {
	for _, call := range calls {
		name, text, _ := strings.Cut(call, " ")
		var arguments args
		if err := json.Unmarshal([]byte(text), &arguments); err != nil {
			panic(err)
		}
		all = append(all, args{"tool": name, "arguments": arguments})
	}
	return all
}

func applying(intent, name string, pairs ...any) args {
	all := args{"intent": intent, "name": name, "mode": "apply"}
	for i := 0; i < len(pairs); i += 2 {
		all[pairs[i].(string)] = pairs[i+1]
	}
	return all
}

func (w world) do(intent, name string, pairs ...any) bosuntest.Result {
	w.T.Helper()
	return w.Call(routine.Tool, applying(intent, name, pairs...))
}

func (w world) save(name, schedule string, calls ...string) bosuntest.Result {
	w.T.Helper()
	return w.do("save", name, "schedule", schedule, "steps", steps(calls...))
}

func (w world) list() bosuntest.Result { return w.Call(routine.Tool, args{"intent": "list"}) }

func (w world) listed(name string) bosuntest.Value { return w.list().Row("routines", "name", name) }

func (w world) lastRun(name string) bosuntest.Value {
	return w.Call(routine.Tool, args{"intent": "runs", "name": name}).Get("run")
}

// runs is the caller, start and status of every run, oldest first.
func (w world) runs() (lines []string) {
	runs, err := w.Core.Routines.Runs(w.T.Context(), bosun.Owner("owner"), routine.RunQuery{})
	w.same("error", err, nil)
	for _, run := range runs {
		lines = append([]string{fmt.Sprint(run.Caller, " ", run.Started.UTC().In(w.Core.Settings().Zone).Format("01-02 15:04 MST "), run.Status)}, lines...)
	}
	return lines
}

// logged is the activity that the caller sees of a tool, newest first.
func (w world) logged(tool string) (lines []string) {
	entries, err := w.Core.Activity.List(w.T.Context(), activity.Filter{Viewer: w.Caller, Tool: tool}, 100)
	w.same("error", err, nil)
	for _, e := range entries {
		lines = append(lines, strings.Join([]string{e.Caller, e.Operation, string(e.Status)}, " "))
	}
	return lines
}

func (w world) searches() int { return len(w.Sim.Sonarr.Writes()) }

func (w world) same(what string, got, want any) {
	w.T.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.T.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (w world) says(text string, words ...string) {
	w.T.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			w.T.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}
