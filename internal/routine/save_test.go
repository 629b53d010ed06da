package routine_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/routine"
	"bosun/internal/testkit/bosuntest"
)

// offer adds a tool of one change to the catalog, and counts how often that is sent.
func (w world) offer(name string, spec catalog.Spec) (sent *int) {
	sent = new(int)
	change := catalog.Change(spec, func(*catalog.Call, *struct{}) (*catalog.Proposal, error) {
		return &catalog.Proposal{Present: catalog.Reported, Prepare: func(context.Context) (*gate.Change, error) {
			return &gate.Change{Steps: []*gate.Step{{Key: name, Send: func(context.Context) error { *sent++; return nil }}}}, nil
		}}, nil
	})
	others := slices.DeleteFunc(slices.Clone(w.Core.Catalog.Tools()), func(t *catalog.Tool) bool { return t.Name == name })
	w.Core.Catalog.Swap(append(others, &catalog.Tool{Name: name, Group: "media", Operations: []*catalog.Operation{change}}), w.Core.Catalog.Stack())
	return sent
}

func TestABadRoutineIsRefusedWithItsReason(t *testing.T) {
	w := start(t, bosuntest.Options{Profile: gate.Unrestricted, File: "instances:\n  radarr:\n    read_only: true\n"})
	w.offer("tidies", catalog.Spec{Risk: gate.Write, PlanReads: true})
	film := w.Call("arr_library_query", args{"view": "movies", "instance": "radarr"}).Str("applications.0.data.items.0.reference")
	for step, reason := range map[string]string{
		`arr_library_change {"intent": "delete_media", "mode": "apply"}`:                              "delete_media is destructive",
		`arr_library_change {"intent": "rename", "mode": "plan"}`:                                     "rename is destructive",
		`downloads_change {"intent": "add_magnet", "mode": "apply", "magnet": "magnet:?xt=urn:btih"}`: "add_magnet is destructive",
		`seerr_request_media {}`: "a person's yes",
		`apps_run {"app": "maintainerr", "operation": "run_rule", "mode": "apply"}`: "run_rule is destructive",
		`apps_run {"app": "maintainerr", "operation": "gossip", "mode": "apply"}`:   "postpone",
		`tidies {"mode": "apply"}`:                           "plan this but not apply",
		`automations_manage {"intent": "list"}`:              "routines or connections",
		`connections_manage {"intent": "list"}`:              "routines or connections",
		`stack_undo {}`:                                      "cannot undo",
		`shell {}`:                                           "no such tool",
		`arr_activity_query {"view": "gossip"}`:              "one of: queue_status",
		`arr_activity_query {"view": "digest", "days": 900}`: "from 1 to 90",
		`arr_activity_query {"view": "queue", "password": "stray-credential"}`:            "not an argument",
		`arr_activity_query {"view": "queue", "media": ["` + film + `"]}`:                 "reference",
		`arr_library_query {"view": "lookup", "term": "` + film + `"}`:                    "reference",
		`arr_activity_query {"view": "queue", "cursor": "a-b-25"}`:                        "cursor",
		`arr_search_start {"mode": "apply", "plan": "pln_abcdefghijklmnop"}`:              "plan",
		`arr_search_start {"target": "backlog", "mode": "plan", "application": "sonarr"}`: "only plan",
		`arr_search_start {"target": "backlog", "mode": "apply"}`:                         "needs application",
		`arr_search_start {"target": "backlog", "mode": "apply", "instance": "radarr"}`:   "read-only",
	} {
		w.Fails(routine.Tool, applying("save", "chore", "steps", steps(status, step)), "Step 2", reason)
	}
	w.Fails(routine.Tool, applying("save", "chore", "steps", steps(slices.Repeat([]string{status}, 11)...)), "1 to 10 steps, and this has 11")
	w.Fails(routine.Tool, applying("save", "chore"), "1 to 10 steps")
	w.Fails(routine.Tool, applying("save", "two\nlines", "steps", steps(status)), "line break")
	w.Fails(routine.Tool, applying("save", "chore", "steps", steps(status), "schedule", "daily 25:00"), "between 00:00 and 23:59")
	w.Fails(routine.Tool, applying("save", "chore", "steps", steps(status), "schedule", "weekly 07:00"), "day of the week")
	w.Fails(routine.Tool, applying("run", "chore"), "no routine with that name")

	w.same("saved", w.listed("chore").Raw, nil)
	entries, _ := w.Core.Activity.List(t.Context(), activity.Filter{Viewer: w.Caller}, 100)
	w.same("a stray argument was logged", slices.ContainsFunc(entries, func(e activity.Entry) bool { return strings.Contains(e.Input, "stray-credential") }), false)
}

func TestASaveIsPlannedFirstAndKeepsWhatIsLeftOut(t *testing.T) {
	w := start(t, bosuntest.Options{})
	plan := w.Call(routine.Tool, args{"intent": "save", "name": "Chore", "steps": steps(status, disks), "schedule": "weekly fri 9:00"})
	w.says(plan.Text, "stack_status, then arr_activity_query disk_space", "weekly friday 09:00", "No scheduler is running")
	w.same("saved by a plan", w.listed("Chore").Raw, nil)
	w.Call(routine.Tool, args{"mode": "apply", "plan": plan.Str("plan")})
	w.same("next run", w.listed("Chore").Str("nextRun"), "2026-06-12T09:00:00Z")
	w.says(w.list().Text, "No scheduler is running")

	w.do("save", "chore", "schedule", "none")
	w.same("steps", w.listed("Chore").Str("does"), `["stack_status","arr_activity_query disk_space"]`)
	w.same("warnings", w.list().Str("warnings"), "")
	w.save("chore", "", disks, status)
	w.same("reordered", w.Call(routine.Tool, args{"intent": "list", "name": "chore"}).Str("routines.0.steps.0.arguments"), `{"view":"disk_space"}`)
	w.same("the same again", w.save("chore", "", disks, status).Str("status"), "unchanged")

	stale := w.Call(routine.Tool, args{"intent": "run", "name": "chore"})
	w.save("chore", "", backlog)
	w.Fails(routine.Tool, args{"mode": "apply", "plan": stale.Str("plan")}, "stale_plan")
	w.same("searches", w.searches(), 0)
}

func TestARoutineMayPlanWhatItMayNotApply(t *testing.T) {
	w := start(t, bosuntest.Options{})
	sent := w.offer("tidies", catalog.Spec{Risk: gate.Destructive, PlanReads: true})
	w.save("look", "", `tidies {}`)
	w.says(w.do("run", "look").Text, "status=planned")
	w.same("sent", *sent, 0)
}

func TestAStepThatHasBecomeDestructiveDoesNotRun(t *testing.T) {
	w := start(t, bosuntest.Options{Profile: gate.Unrestricted})
	w.offer("sweeps", catalog.Spec{Risk: gate.Write})
	w.save("sweep", "daily 13:00", `sweeps {"mode": "apply"}`)
	sent := w.offer("sweeps", catalog.Spec{Risk: gate.Destructive})
	w.later(day)
	w.Fails(routine.Tool, applying("run", "sweep"), "destructive")
	w.says(w.lastRun("sweep").Str("reason"), "destructive")
	w.same("sent", *sent, 0)
}

func TestTheToolNeedsAnAppAndAnObserverOnlyReads(t *testing.T) {
	w := start(t, bosuntest.Options{Apps: []string{}})
	w.same("not offered before set-up", w.Try(routine.Tool, args{"intent": "list"}).NotOffered, true)
	observer := world{bosuntest.Start(t, bosuntest.Options{Profile: gate.Observe})}
	observer.list()
	observer.Call(routine.Tool, args{"intent": "runs"})
	observer.Fails(routine.Tool, applying("run", "weekly-digest"), "one of: list, runs")
	_, err := observer.Core.Routines.Run(t.Context(), observer.Caller, "weekly-digest")
	w.says(err.Error(), "may not change or run")
}

func TestBelowAdminOneHasOnlyOnesOwn(t *testing.T) {
	w := start(t, bosuntest.Options{})
	guest, admin := w.remote("guest"), w.as("admin", gate.Admin)
	w.save("chore", "", disks)
	w.do("run", "chore")
	id := w.listed("chore").Str("id")
	w.same("listed for another", guest.listed("chore").Raw, nil)
	w.same("another's runs", guest.Call(routine.Tool, args{"intent": "runs"}).Str("run"), "")
	guest.Fails(routine.Tool, args{"intent": "runs", "run": 1}, "no run with that id")
	for _, intent := range []string{"run", "enable", "disable", "delete", "save"} {
		guest.Fails(routine.Tool, applying(intent, id), "There is no routine")
	}
	guest.save("chore", "", status)
	w.same("the first author's steps", w.listed("chore").Str("does"), `["arr_activity_query disk_space"]`)

	admin.Fails(routine.Tool, applying("delete", "chore"), "2 authors")
	admin.Fails(routine.Tool, applying("save", id, "steps", steps(`services_change {"intent": "disable", "instance": "sonarr", "mode": "apply"}`)), "Step 1", `"test"`)
	admin.do("delete", id)
	w.same("left", w.listed("chore").Str("author")+guest.listed("chore").Str("author"), "guest")
	w.same("runs left", len(w.runs()), 0)
}

func TestNobodyReachesBeyondTheirGroups(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("chore", "daily 03:00", disks, backlog)
	w.do("run", "chore")
	w.do("disable", "chore")
	narrow := w.as("narrow", gate.Admin, "automations", "stack")
	narrow.Fails(routine.Tool, applying("save", "mine", "steps", steps(disks)), "not_permitted")
	narrow.Fails(routine.Tool, applying("run", "chore"), "not_permitted")
	narrow.Fails(routine.Tool, applying("enable", "chore"), "not_permitted")
	narrow.Fails(routine.Tool, applying("enable", "backlog-search"), "None of its steps")
	w.says(narrow.lastRun("chore").Str("steps.0.output"), "Withheld")

	w.save("who", "", status)
	text := narrow.do("run", "who").Text
	w.says(text, "profile=manage", "groups=[stack, automations]")
}

func TestTheActivityKeepsWhatWasReplacedOrDeleted(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("chore", "weekly monday 08:00", disks)
	latest := func() string {
		id := w.Call("stack_activity", args{"tool": routine.Tool}).Get("entries.0.id").Raw
		return w.Call("stack_activity", args{"id": id}).Str("steps.0.before")
	}
	w.save("chore", "", backlog)
	w.says(latest(), "disk_space")
	w.do("delete", "chore")
	w.says(latest(), "backlog", "weekly monday 08:00")
}
