package routine_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/routine"
	"bosun/internal/testkit/bosuntest"
)

func TestARunPassesTheGateAndARetrySendsNothingTwice(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("chore", "daily 03:00", backlog, disks)
	w.do("disable", "chore")
	first := w.do("run", "chore")
	w.same("steps", first.Column("run.steps", "status"), "[success success]")
	w.says(first.Text, "step 1, arr_search_start backlog: success", "  requested (consequential): Search for")

	again := w.do("run", "chore")
	w.says(again.Text, "run 2 of", "Nothing was sent again", "freeBytes")
	w.later(day)
	w.same("searches", w.searches(), 1)
	w.same("the search's log", w.logged("arr_search_start")[1:], "[test backlog success]")
	w.same("the routine's log", w.logged(routine.Tool), "[test run success test run success test disable success test save success]")
}

func TestARunStopsAtTheFirstFailureButNotAtAPartialRead(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("chore", "", disks, backlog, status)
	w.Sim.Sonarr.Stop()
	failed := w.Fails(routine.Tool, applying("run", "chore"), "stopped at step 2", "unavailable_application")
	w.same("steps", failed.Column("run.steps", "status"), "[partial error skipped]")
	w.same("kept steps", w.lastRun("chore").Str("steps"), failed.Str("run.steps"))
	w.same("last status", w.listed("chore").Str("lastStatus"), "error")
	w.same("calls of the skipped step", w.logged("stack_status"), "[]")

	w.save("chore", "", disks)
	w.same("status", w.do("run", "chore").Str("status"), "partial")
}

func TestANamedOperationRunsAsItWasSaved(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("chore", "", `apps_read {"app": "lidarr", "operation": "library", "pageSize": 1, "arguments": {}}`)
	w.says(w.do("run", "chore").Text, "step 1, apps_read library: success")
	w.same("saved", w.Call(routine.Tool, args{"intent": "list", "name": "chore"}).Str("routines.0.steps.0.arguments.arguments"), "{}")
}

func TestAnAppThatIsNotSetUpIsNoTrouble(t *testing.T) {
	w := start(t, bosuntest.Options{Apps: []string{"sonarr"}})
	w.save("chore", "", disks)
	for _, name := range []string{"chore", "weekly-digest", "backlog-search"} {
		w.same(name, w.do("run", name).Column("run.steps", "status"), "[success]")
	}
}

func TestAWriteWhoseAnswerIsLostLeavesTheRunUnknown(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("chore", "", backlog, status)
	w.Sim.Sonarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(out, r)
	})
	result := w.Fails(routine.Tool, applying("run", "chore"))
	w.same("outcome", fmt.Sprint(result.Str("status"), result.Column("run.steps", "status")), "outcome_unknown[outcome_unknown skipped]")
}

func TestARunWhoseProcessDiedBecomesUnknown(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("chore", "", status, backlog, status)
	var seen []string
	w.Sim.Sonarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			for range 2 {
				run := w.lastRun("chore")
				seen = append(seen, fmt.Sprint(run.Str("status"), run.Column("steps", "status")))
				w.Clock.Advance(time.Hour)
			}
		}
		next.ServeHTTP(out, r)
	})
	w.do("run", "chore")
	w.same("midway", seen, "[started[success started skipped] outcome_unknown[success outcome_unknown skipped]]")
}

func TestOneRunAcrossRestartsTwoProcessesAndBothClockChanges(t *testing.T) {
	w := start(t, bosuntest.Options{Env: []string{"TZ=Europe/Berlin"}, Apps: []string{"sonarr"}})
	for _, eve := range []time.Time{time.Date(2026, 10, 24, 23, 0, 0, 0, time.UTC), time.Date(2027, 3, 27, 23, 0, 0, 0, time.UTC)} {
		w.Clock.Advance(eve.Sub(w.Clock.Now()))
		w.save("chore", "daily 02:30", backlog)
		w.do("enable", "chore")
		for range 8 {
			w.Clock.Advance(30 * time.Minute)
			restarted := w.process()
			var both sync.WaitGroup
			both.Go(func() { w.Core.Scheduler.RunDue(t.Context()) })
			both.Go(func() { restarted.Scheduler.RunDue(t.Context()) })
			both.Wait()
		}
		w.do("disable", "chore")
	}
	w.same("runs", w.runs(), "[scheduler 10-25 02:30 CEST success scheduler 03-28 03:00 CEST success]")
	w.same("searches", w.searches(), 2)
	w.same("the author's log", w.logged("arr_search_start"), "[scheduler backlog success scheduler backlog success]")
	w.says(fmt.Sprint(w.logged(routine.Tool)), "scheduler run success")
}

func TestAScheduledRunHasItsConnectionsAuthorityOfTheDay(t *testing.T) {
	w := start(t, bosuntest.Options{})
	guest := w.remote("guest")
	guest.save("chore", "daily 11:00", backlog)
	w.later(0)
	w.later(day)
	w.connections("update", "guest", "profile", "observe")
	w.later(day)
	w.connections("update", "guest", "profile", "manage")
	w.later(day)
	w.connections("revoke", "guest")
	w.later(day)
	w.same("runs", w.runs(), "[scheduler 06-11 12:00 UTC success scheduler 06-12 12:00 UTC denied scheduler 06-13 12:00 UTC success scheduler 06-14 12:00 UTC denied]")
	w.same("searches", w.searches(), 2)
	admin := w.as("admin", gate.Admin)
	w.says(admin.listed("chore").Str("blocked"), "revoked")
	admin.Fails(routine.Tool, applying("run", "chore"), "revoked")
	admin.do("disable", "chore")
}

func TestAScheduleStopsOnceItsAuthorMayNotRunRoutines(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.remote("kids").save("chore", "daily 11:00", backlog)
	w.connections("update", "kids", "groups", []string{"arr"})
	w.later(day)
	w.same("runs", w.runs(), "[scheduler 06-11 12:00 UTC denied]")
	w.same("searches", w.searches(), 0)
}

func TestARevocationStopsARunUnderWay(t *testing.T) {
	w := start(t, bosuntest.Options{})
	guest := w.remote("guest")
	guest.save("chore", "daily 11:00", disks, backlog)
	var once sync.Once
	w.Sim.Radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		once.Do(func() { w.connections("revoke", "guest") })
		next.ServeHTTP(out, r)
	})
	w.later(day)
	w.same("steps", guest.lastRun("chore").Column("steps", "status"), "[success denied]")
	w.same("searches", w.searches(), 0)
}

func TestTheReadyRoutinesRunOnTheirSchedules(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.later(day)
	w.same("runs before any is enabled", w.runs(), "[]")
	for name, when := range map[string]string{"morning-report": "daily 07:30", "weekly-digest": "weekly sunday 18:00", "backlog-search": "daily 03:30"} {
		w.says(w.do("enable", name).Text, when)
	}
	w.later(4 * day)
	w.same("runs", len(w.runs()), 3)
	morning := w.lastRun("morning-report")
	w.same("the morning's downloads", morning.Column("steps", "step")[len(morning.List("steps"))-2:], "[downloads_query list downloads_query list]")
	w.same("the morning's health", morning.Str("steps.0.step")+" "+morning.Str("status"), "health_check attention")
	w.says(morning.Str("steps"), "Caligari")
	w.says(w.lastRun("weekly-digest").Str("steps"), "totals.arrived")
	w.same("searches", []int{w.searches(), len(w.Sim.Radarr.Writes())}, "[1 1]")
}

func TestAnswersStaySmallAndOldRunsGo(t *testing.T) {
	w := start(t, bosuntest.Options{})
	w.save("long", "", slices.Repeat([]string{`arr_activity_query {"view": "queue", "detail": "full"}`}, 10)...)
	w.save("short", "", status)
	for range routine.KeptRuns + 2 {
		w.do("run", "short")
	}
	kept, _ := w.Core.Routines.Runs(t.Context(), w.Caller, routine.RunQuery{Limit: 1000})
	w.same("kept", len(kept), routine.KeptRuns)
	ran := w.do("run", "long")
	whole := w.Call(routine.Tool, args{"intent": "runs", "name": "long", "step": 3})
	for _, result := range []bosuntest.Result{ran, whole, w.Call(routine.Tool, args{"intent": "runs"})} {
		if size := max(len(result.Text), len(result.String())); size >= 10_000 {
			t.Errorf("an answer has %d bytes", size)
		}
	}
	w.says(ran.Text, "more lines")
	w.same("one step shows more", len(whole.Str("run.steps.2.output")) > 5*len(ran.Str("run.steps.2.output")), true)
}
