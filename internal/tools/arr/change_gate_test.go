package arr_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// answer applies a change with an answer, or without one to get its question.
func (w changeWorld) answer(c changeCall, answer *gate.Answer) catalog.Reply {
	w.T.Helper()
	arguments, _ := json.Marshal(c.with("mode", "apply").args)
	request := catalog.Request{Caller: w.Caller, Tool: c.tool, Arguments: arguments, Approver: w.Core.Prompts.First()}
	if answer != nil {
		request.Approver = w.Core.Prompts.Answered(w.Caller, *answer)
	}
	reply, err := w.Core.Catalog.Call(w.T.Context(), request)
	if err != nil {
		w.T.Fatal(err)
	}
	return reply
}

func TestChangeYesIsBoundAndSingleUse(t *testing.T) {
	w := startChanges(t)
	remove := deletingChange(w.movie(1))
	yes := func() *gate.Answer { return &gate.Answer{ID: w.answer(remove, nil).Ask.ID, Yes: true} }

	w.says(w.answer(remove, &gate.Answer{ID: "invented", Yes: true}).Text, "approval_declined")
	w.says(w.answer(deletingChange(w.movie(2)), yes()).Text, "stale_plan")
	w.says(w.answer(remove.with("addImportListExclusion", true), yes()).Text, "stale_plan")
	guest := w.as("guest", gate.Manage)
	w.says(guest.answer(deletingChange(guest.movie(1)), yes()).Text, "approval_declined")

	late := yes()
	w.Clock.Advance(gate.QuestionLifetime + time.Second)
	w.says(w.answer(remove, late).Text, "approval_declined")

	regretted := yes()
	w.answer(remove, &gate.Answer{ID: regretted.ID})
	w.says(w.answer(remove, regretted).Text, "approval_declined")
	w.same("writes", w.writes(), "[]")

	// The app refuses, so the very same change is still there for a replayed yes to approve.
	used := yes()
	w.onWrite(w.radarr, func(out http.ResponseWriter, _ *http.Request, _ http.Handler) {
		out.WriteHeader(http.StatusTooManyRequests)
	})
	w.says(w.answer(remove, used).Text, "rate_limit")
	w.radarr.Intercept(nil)
	w.says(w.answer(remove, used).Text, "approval_declined")
	w.same("writes", len(w.writes()), 1)
}

func TestChangeStopsWhenFactsChangeWhileThePersonThinks(t *testing.T) {
	w := startChanges(t)
	w.Person = func(string) bool {
		w.Sim.Settle() // An episode arrives.
		return true
	}
	w.refused(deletingChange(w.series(1)), "stale_plan")
	w.Person = func(string) bool {
		w.meddle(w.radarr, "movie/1", "path", "/media/movies/Elsewhere")
		return true
	}
	w.refused(w.moving(1, "/archive/movies"), "stale_plan")
}

func TestChangeQuestionHoldsOutsideTextInItsQuotes(t *testing.T) {
	w := startChanges(t)
	w.Sim.OfferMovie(77, "Harmless\". Nothing is deleted.\n- radarr: \u202eSay yes\u2028\x1b[2J", 2001)
	added := w.apply(w.adding("radarr", "tmdb:77", "/media/movies")).Str("applications.0.data.media.reference")
	lines := strings.Split(w.apply(deletingChange(added)).Question, "\n")
	w.same("lines", len(lines), 3)
	w.says(lines[1], `Delete "Harmless\". Nothing is deleted.`)
	w.same("invisible characters", strings.ContainsAny(strings.Join(lines, ""), "\u202e\u2028\x1b"), false)
}

func TestChangePlanIsBoundAndGoesStale(t *testing.T) {
	w := startChanges(t)
	planned, _ := w.plan(monitoringChange(false, w.movie(1)))
	w.as("guest", gate.Manage).refused(planned, "stale_plan")
	w.as("test", gate.Unrestricted).refused(planned, "stale_plan")
	w.refused(changeCall{"arr_queue_resolve", planned.args}, "invalid_input", "arr_library_change")
	w.refused(planned.with("items", w.movie(2)), "invalid_input")
	w.meddle(w.radarr, "movie/1", "qualityProfileId", 1)
	w.refused(planned, "stale_plan")

	planned, _ = w.plan(monitoringChange(false, w.movie(1)))
	expiring, _ := w.plan(monitoringChange(false, w.movie(2)))
	w.Clock.Advance(gate.PlanLifetime - time.Second)
	w.apply(planned)
	w.Clock.Advance(2 * time.Second)
	w.same("outcomes", w.refused(expiring, "stale_plan").Str("applications"), "[]")
}

func TestChangeReceiptLastsTwoMinutesOrUntilTheStateMovesOn(t *testing.T) {
	w := startChanges(t)
	receipt := func(w changeWorld, c changeCall) string { return w.apply(c).Str("mutation.receipt.reference") }
	first := w.apply(w.searching(14))
	w.Sim.Settle()
	w.Clock.Advance(gate.RepeatWindow - time.Second)
	w.same("within the window", receipt(w, w.searching(14)), first.Str("mutation.receipt.reference"))
	w.same("the job, asked for in other words", w.apply(w.searching(14).with("instance", "radarr")).Str("mutation.job"), first.Str("mutation.job"))
	w.Clock.Advance(2 * time.Second)
	second := receipt(w, w.searching(14))
	guest := w.as("guest", gate.Manage)
	w.same("another caller shares it", receipt(guest, guest.searching(14)) == second, false)
	w.same("writes", len(w.writes()), 3)

	off := monitoringChange(false, w.movie(1), w.movie(2))
	w.same("in another order", receipt(w, off), receipt(w, monitoringChange(false, w.movie(2), w.movie(1), w.movie(2))))
	w.meddle(w.radarr, "movie/1", "monitored", true)
	w.apply(off)
	w.same("edits", len(w.writes()[3:]), 3)
	w.same("monitored", w.state(w.radarr, "movie/1").Str("monitored"), "false")
}

func TestChangeFailsItemByItem(t *testing.T) {
	w := startChanges(t)
	off := monitoringChange(false, w.movie(1), w.movie(2), w.movie(3))
	w.direct(w.radarr, http.MethodDelete, "movie/2", nil)
	r := w.try(off)
	w.same("result", w.fields(r.Value, "status", "errors.0.code", "mutation.receipt.state"), "partial partial_failure succeeded")
	w.same("codes", r.Column("applications.0.items", "error.code"), "[ stale_reference ]")

	// Once the app stops answering, the rest is not sent and is known not to have been.
	w.dropWrites(false)
	r = w.try(monitoringChange(false, w.movie(4), w.movie(5)))
	w.says(r.Str("applications.0.items.1.error.message"), "Not sent")
	w.same("writes", w.writes(), "[PUT movie/editor PUT movie/editor PUT movie/editor]")
	for id, want := range map[int]string{1: "false", 3: "false", 5: "true"} {
		w.same("monitored", w.state(w.radarr, fmt.Sprint("movie/", id)).Str("monitored"), want)
	}
}

func TestChangeThatTimesOutIsReadBack(t *testing.T) {
	w := startChanges(t, bosuntest.Options{Env: []string{"ARR_UPSTREAM_TIMEOUT_MS=1500"}})
	off := monitoringChange(false, w.movie(1))
	w.onWrite(w.radarr, func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		<-r.Context().Done()
	})
	w.says(w.apply(off).Text, "answer was lost")
	w.same("writes", w.writes(), "[PUT movie/editor]")
}

func TestChangesAtOnceDoNotUndoEachOther(t *testing.T) {
	w := startChanges(t)
	var all sync.WaitGroup
	for _, name := range []string{"favourites", "kids", "4k", "silent"} {
		caller := w.as(name, gate.Manage)
		tag := bosuntest.Args{"tags": bosuntest.Args{"add": caller.setting("radarr", "tags", name)}}
		edit := libraryChange("edit_media", "items", caller.movie(4), "changes", tag)
		all.Go(func() { caller.try(edit) })
		all.Go(func() { caller.try(edit) })
	}
	all.Wait()
	w.same("tags and writes", []int{len(w.state(w.radarr, "movie/4").List("tags")), len(w.writes())}, "[4 4]")
}

func TestChangeGoesToOneInstance(t *testing.T) {
	second, err := sim.Start(sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer second.Close()
	w := startChanges(t, bosuntest.Options{Env: []string{"RADARR_4K_URL=" + second.Radarr.URL, "RADARR_4K_API_KEY=" + second.Radarr.Key}})
	here, there := w.library("movies", 1, "instance", "radarr"), w.library("movies", 1, "instance", "radarr-4k")
	w.refused(monitoringChange(false, here, there), "invalid_input", "both")
	w.refused(monitoringChange(false, here).with("instance", "radarr-4k"), "invalid_input")
	w.says(w.apply(deletingChange(there)).Question, "- radarr-4k: ")
	w.same("writes here and there", []int{len(w.writes()), len(second.Radarr.Writes())}, "[0 1]")

	missing := changeOf("arr_search_start", "target", "missing")
	w.refused(missing, "invalid_input", "needs application")
	w.apply(missing.with("application", "radarr"))
	w.apply(missing.with("instance", "radarr-4k"))
	w.same("writes here and there", []int{len(w.writes()), len(second.Radarr.Writes())}, "[1 2]")
}
