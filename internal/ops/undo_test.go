package ops_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func TestEditIsPutBackExactly(t *testing.T) {
	w := start(t)
	before := w.title("movies", "Nosferatu")
	plan := w.change("edit_media", args{"items": before.Str("reference"), "changes": args{
		"monitored": false, "qualityProfile": w.setting("quality_profiles", "Ultra-HD"), "rootFolder": w.setting("root_folders", "/archive"),
		"tags": args{"add": w.setting("tags", "kids"), "remove": w.setting("tags", "silent")},
	}})
	if plan.Str("mutation.undoable") != "true" || w.title("movies", "Nosferatu").String() == before.String() {
		t.Fatalf("not undoable, or nothing changed:\n%s", plan.Text)
	}
	writes := len(w.Sim.Radarr.Writes())
	undo := w.Call("stack_undo", nil)
	if !strings.Contains(undo.Text, "HD-1080p") || len(w.Sim.Radarr.Writes()) != writes {
		t.Errorf("the plan wrote, or does not name the profile:\n%s", undo.Text)
	}
	if done := w.Call("stack_undo", args{"mode": "apply", "plan": undo.Str("plan")}); done.Question != "" || done.Str("status") != "applied" {
		t.Errorf("asked %q:\n%s", done.Question, done.Text)
	}
	if after := w.title("movies", "Nosferatu"); after.String() != before.String() {
		t.Errorf("got  %s\nwant %s", after, before)
	}
	if again := w.Try("stack_undo", apply); !strings.Contains(again.Text, "no such change") || len(w.Sim.Radarr.Writes()) != writes+1 {
		t.Errorf("a second undo did something:\n%s", again.Text)
	}
}

func TestSeasonComesBackWithItsEpisodesOwnFlags(t *testing.T) {
	w := start(t)
	series := w.title("series", "Lighthouse Ledger").Str("reference")
	episodes := func() bosuntest.Result {
		return w.Call("arr_library_query", args{"view": "episodes", "series": series, "seasonNumber": 2})
	}
	w.unmonitor(episodes().Str(items + ".2.reference"))
	before := episodes().Column(items, "monitoring.monitored")
	season := w.Call("arr_library_query", args{"view": "seasons", "series": series}).Str(items + ".2.reference")
	w.unmonitor(season)
	if slices.Contains(episodes().Column(items, "monitoring.monitored"), "true") || !slices.Contains(before, "true") {
		t.Fatal("the season's episodes were not unmonitored")
	}
	w.Call("stack_undo", apply)
	if after := episodes().Column(items, "monitoring.monitored"); !slices.Equal(after, before) {
		t.Errorf("got %v, want %v", after, before)
	}
}

func TestWhatChangedSinceIsLeftAlone(t *testing.T) {
	w := start(t)
	movie := w.title("movies", "Nosferatu").Str("reference")
	setProfile := func(name string) {
		w.change("edit_media", args{"items": movie, "changes": args{"qualityProfile": w.setting("quality_profiles", name)}})
	}
	setProfile("Ultra-HD")
	first := w.lastChange()
	setProfile("Any")
	writes := len(w.Sim.Radarr.Writes())
	w.Fails("stack_undo", args{"id": first, "mode": "apply"}, "changed again")
	if len(w.Sim.Radarr.Writes()) != writes {
		t.Error("it wrote all the same")
	}
}

func TestUndoingAnAddAsksAndStopsAtFiles(t *testing.T) {
	w := start(t)
	w.add("Sherlock Jr.")
	w.Person = bosuntest.No
	if refused := w.Fails("stack_undo", apply, "approval_declined"); !strings.Contains(refused.Question, "Sherlock Jr.") || w.title("movies", "Sherlock Jr").Raw == nil {
		t.Errorf("asked %q, or removed it after a no", refused.Question)
	}
	w.Person = bosuntest.Yes
	if w.Call("stack_undo", apply); w.title("movies", "Sherlock Jr").Raw != nil {
		t.Error("it is still there")
	}

	w.add("The Gold Rush")
	added := w.lastChange()
	w.Call("arr_search_start", args{"mode": "apply", "target": "radarr_movie", "movies": w.title("movies", "Gold Rush").Str("reference")})
	w.Sim.Settle()
	w.Fails("stack_undo", args{"id": added, "mode": "apply"}, "has got files")
}

func TestRemovedRecordComesBackOnItsFolder(t *testing.T) {
	for view, name := range map[string]string{"movies": "The General", "series": "Straße der Uhren"} {
		w := start(t)
		w.Sim.Settle()
		before := w.title(view, name)
		w.change("delete_media", args{"items": before.Str("reference"), "deleteFiles": false, "addImportListExclusion": false})
		w.Call("stack_undo", apply)
		w.Sim.Settle()
		after := w.title(view, name)
		for _, path := range []string{"title", "monitoring.monitored", "qualityProfile.id", "tags", "rootFolder.id", "detail.path", "radarr.minimumAvailability", "sonarr.seriesType"} {
			if after.Str(path) != before.Str(path) {
				t.Errorf("%s %s: got %s, want %s", name, path, after.Str(path), before.Str(path))
			}
		}
		app := map[string]interface{ Writes() []sim.Exchange }{"movies": w.Sim.Radarr, "series": w.Sim.Sonarr}[view]
		if sent := string(app.Writes()[1].RequestBody); !strings.Contains(sent, "General, The (1926)") && !strings.Contains(sent, `"path":"/archive/tv/`) {
			t.Errorf("not on its old folder: %s", sent)
		}
	}
}

func TestDeletedFilesCannotBeUndoneAndNoOlderChangeStandsIn(t *testing.T) {
	w := start(t)
	w.unmonitor(w.title("movies", "Sintel").Str("reference"))
	plan := w.change("delete_media", args{"items": w.title("movies", "Nosferatu").Str("reference"), "deleteFiles": true, "addImportListExclusion": false})
	if !strings.Contains(plan.Text, "undoable: false") {
		t.Errorf("the plan does not say so:\n%s", plan.Text)
	}
	w.Fails("stack_undo", apply, "cannot be undone")
}

func TestUndoNeedsTheInversesAuthorityAndOwnership(t *testing.T) {
	w := start(t)
	narrow := w.As(gate.Caller{Name: "narrow", Profile: gate.Admin, Groups: []gate.Group{"stack"}})
	w.unmonitor(w.title("movies", "Sintel").Str("reference"))
	undo := args{"id": w.lastChange(), "mode": "apply"}
	narrow.Fails("stack_undo", undo, "not_permitted")
	w.As(gate.Caller{Name: "other", Profile: gate.Manage}).Fails("stack_undo", undo, "no such change")
	if !w.As(gate.Caller{Name: "reader", Profile: gate.Observe}).Try("stack_undo", undo).NotOffered {
		t.Error("observe is offered undo")
	}
	if w.title("movies", "Sintel").Str("monitoring.monitored") != "false" {
		t.Fatal("one of them undid it")
	}
	w.As(gate.Caller{Name: "owner", Profile: gate.Admin}).Call("stack_undo", undo)
	if w.title("movies", "Sintel").Str("monitoring.monitored") != "true" {
		t.Error("an admin could not undo it")
	}
}

func TestAPauseOfAWholeQueueIsUndoneOnce(t *testing.T) {
	w := start(t)
	pause := w.Call("downloads_change", args{"intent": "pause_usenet_queue", "instance": "sabnzbd"})
	w.Call("downloads_change", args{"mode": "apply", "plan": pause.Str("plan")})
	if pause.Str("undoable") != "true" || !w.Sim.SABnzbd.State().Held {
		t.Fatalf("not undoable, or not paused:\n%s", pause.Text)
	}
	undo := args{"mode": "apply", "id": w.lastChange()}
	for _, want := range []string{"applied", "unchanged"} {
		w.Clock.Advance(gate.RepeatWindow + time.Second)
		if got := w.Call("stack_undo", undo); got.Str("status") != want || w.Sim.SABnzbd.State().Held {
			t.Errorf("want %s and running:\n%s", want, got.Text)
		}
	}
}

func TestUndoWalksBack(t *testing.T) {
	w := start(t)
	monitored := func() []string {
		return lists.Map([]film{sintel, cinder}, func(f film) string { return w.title("movies", f.name).Str("monitoring.monitored") })
	}
	w.unmonitor(w.reference(sintel))
	w.unmonitor(w.reference(cinder))

	for _, want := range []string{"[false true]", "[true true]"} {
		w.Call("stack_undo", apply)
		w.same("monitored", monitored(), want)
	}
}
