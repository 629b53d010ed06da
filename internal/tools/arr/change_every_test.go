package arr_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

// changeCase is one operation, with the write that it makes and what a person is told first.
type changeCase struct {
	name  string
	call  func(changeWorld) changeCall
	write string
	// question is nil for an operation that does not ask.
	question []string
	// unreadable is set where no read can tell whether a lost write took effect.
	unreadable bool
}

func changeCases() []changeCase {
	const ignore, search = "blocklist=false&changeCategory=false&removeFromClient=false&skipRedownload=true", "arr_search_start"
	queue := func(intent, app, part string) func(changeWorld) changeCall {
		return func(w changeWorld) changeCall { return queueChange(intent, w.download(app, part)) }
	}
	return []changeCase{
		{name: "add_media", write: "POST movie", call: func(w changeWorld) changeCall { return w.adding("radarr", "tmdb:992", "/media/movies") }},
		{name: "set_monitoring", write: "PUT episode/monitor", call: func(w changeWorld) changeCall { return monitoringChange(false, w.episode(1, 10)) }},
		{name: "edit_media", write: "PUT series/editor", call: func(w changeWorld) changeCall {
			return libraryChange("edit_media", "items", w.series(1), "changes", bosuntest.Args{"seriesType": "daily"})
		}},
		{
			name: "delete_media", write: "DELETE series/2?addImportListExclusion=false&deleteFiles=true",
			call:     func(w changeWorld) changeCall { return deletingChange(w.series(2)) },
			question: []string{`"Copper & Tide`, " files, ", " GB", "for good"},
		},
		{name: "update_file_metadata", write: "PUT episodefile/bulk", call: func(w changeWorld) changeCall {
			return libraryChange("update_file_metadata", "files", w.episodeFile(1, "S01E02"), "changes", bosuntest.Args{"releaseGroup": "NEW"})
		}},
		{
			name: "delete_file", write: "DELETE episodefile/",
			call:     func(w changeWorld) changeCall { return libraryChange("delete_file", "files", w.episodeFile(2, "E01")) },
			question: []string{`1 file of "Copper & Tide`, " GB, holding 2 episodes"},
		},
		{
			name: "rename", write: "POST command", unreadable: true,
			call:     func(w changeWorld) changeCall { return libraryChange("rename", "media", w.series(2)) },
			question: []string{`Start renaming 3 files of "Copper & Tide`},
		},
		{
			name: "move_media", write: "PUT movie/1?moveFiles=true",
			call:     func(w changeWorld) changeCall { return w.moving(1, "/archive/movies") },
			question: []string{`"Nosferatu (1922)" (1 file, `, " GB", `to "/archive/movies/Nosferatu (1922)"`},
		},
		{name: "sonarr_episode", write: "POST command", unreadable: true, call: func(w changeWorld) changeCall {
			return changeOf(search, "target", "sonarr_episode", "episodes", w.episode(1, 10))
		}},
		{name: "sonarr_season", write: "POST command", unreadable: true, call: func(w changeWorld) changeCall {
			return changeOf(search, "target", "sonarr_season", "series", w.series(8), "seasonNumber", 2)
		}},
		{name: "sonarr_series", write: "POST command", unreadable: true, call: func(w changeWorld) changeCall {
			return changeOf(search, "target", "sonarr_series", "series", w.series(8))
		}},
		{name: "radarr_movie", write: "POST command", unreadable: true, call: func(w changeWorld) changeCall { return w.searching(4) }},
		{name: "missing", write: "POST command", unreadable: true, call: func(changeWorld) changeCall {
			return changeOf(search, "target", "missing", "application", "sonarr", "monitoredOnly", true)
		}},
		{name: "cutoff_unmet", write: "POST command", unreadable: true, call: func(changeWorld) changeCall {
			return changeOf(search, "target", "cutoff_unmet", "application", "radarr", "monitoredOnly", true)
		}},
		{name: "backlog", write: "POST command", unreadable: true, call: func(changeWorld) changeCall {
			return changeOf(search, "target", "backlog", "application", "sonarr")
		}},
		{name: "arr_release_grab", write: "POST release", unreadable: true, call: func(w changeWorld) changeCall {
			return changeOf("arr_release_grab", "releases", w.releases(4)[0].Str("reference"))
		}},
		{name: "ignore_tracking", write: ignore, call: queue("ignore_tracking", "radarr", "Caligari")},
		{
			name: "remove_from_client_and_delete_data", write: "blocklist=false&changeCategory=false&removeFromClient=true&skipRedownload=true",
			call:     queue("remove_from_client_and_delete_data", "sonarr", "Copper"),
			question: []string{" GB, one download of 4 episodes", `for "Copper & Tide"`, "delete its data", "hit and run"},
		},
		{
			name: "blocklist_and_remove", write: "blocklist=true&changeCategory=false&removeFromClient=true&skipRedownload=false",
			call: func(w changeWorld) changeCall {
				return queue("blocklist_and_remove", "radarr", "Caligari")(w).with("replacementSearch", "allow")
			},
			question: []string{" GB", "hit and run", "search for a replacement"},
		},
		{
			name: "change_category_mark_imported", write: "blocklist=false&changeCategory=true&removeFromClient=false&skipRedownload=true",
			call: queue("change_category_mark_imported", "radarr", "Friday"),
		},
		{name: "route_to_manual_import", call: queue("route_to_manual_import", "radarr", "Friday")},
		{name: "force_pending_grab", write: "POST queue/grab/", call: queue("force_pending_grab", "radarr", "Detour")},
		{name: "remove_pending", write: ignore, call: queue("remove_pending", "radarr", "Kid")},
		{
			name: "blocklist_pending", write: "blocklist=true&changeCategory=false&removeFromClient=false&skipRedownload=true",
			call: queue("blocklist_pending", "radarr", "Detour"), question: []string{"Detour", "Blocklist"},
		},
		{
			name: "mark_history_failed", write: "POST history/failed/",
			call:     func(w changeWorld) changeCall { return w.failing(w.grabs(w.movie(1))[0]) },
			question: []string{`"Nosferatu (1922)"`, "blocklist it", "will follow"},
		},
		{name: "remove_blocklist_record", write: "DELETE blocklist/", call: func(w changeWorld) changeCall {
			return changeOf("arr_activity_change", "intent", "remove_blocklist_record", "records", w.blocked("sonarr")[0])
		}},
		{
			name: "arr_import_execute", write: "POST command", unreadable: true,
			call:     func(w changeWorld) changeCall { return w.importing("move", w.candidates("sonarr", "Meridian")...) },
			question: []string{" GB", "S01E03", "S01E04", "replaces no file", "ends any seeding"},
		},
	}
}

func forEachChange(t *testing.T, check func(changeWorld, changeCase)) {
	for _, c := range changeCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			check(startChanges(t), c)
		})
	}
}

func (w changeWorld) wroteOnce(c changeCase) {
	w.T.Helper()
	if sent := w.writes(); len(sent) != min(1, len(c.write)) || !strings.Contains(strings.Join(sent, ""), c.write) {
		w.T.Errorf("wrote %q, want %q once", sent, c.write)
	}
}

func TestChangeCasesCoverTheCatalog(t *testing.T) {
	w := startChanges(t)
	for _, offered := range w.Core.Catalog.Offer(w.Caller) {
		if !strings.HasPrefix(offered.Name, "arr_") || !offered.Changes() || offered.Name == "arr_job_cancel" {
			continue
		}
		for _, op := range offered.Operations {
			if !slices.ContainsFunc(changeCases(), func(c changeCase) bool { return c.name == op.Name || c.name == offered.Name }) {
				t.Errorf("no case for %s %s", offered.Name, op.Name)
			}
		}
	}
}

func TestChangeIsPlannedThenSentOnce(t *testing.T) {
	forEachChange(t, func(w changeWorld, c changeCase) {
		call := c.call(w)
		planned, plan := w.plan(call)
		w.same("effects were listed", len(plan.List("mutation.requestedEffects")) > 0, true)
		w.same("effects were predicted", len(plan.List("mutation.predictedEffects")) > 0, c.write != "" && c.name != "arr_import_execute")

		first := w.apply(planned)
		w.same("asked", first.Question != "", c.question != nil)
		w.says(first.Question, c.question...)
		w.same("receipt", first.Str("mutation.receipt.state"), "succeeded")
		w.same("predicted after applying", first.Str("mutation.predictedEffects"), "[]")

		for _, repeat := range []changeCall{planned, call} {
			again := w.apply(repeat)
			if c.write == "" {
				continue // Nothing was sent, so no receipt answers.
			}
			for _, path := range []string{"mutation.receipt", "mutation.job", "applications.0.items"} {
				w.same("repeated "+path, again.Str(path), first.Str(path))
			}
			w.same("a repeat's question, data and effects", again.Question+again.Str("applications.0.data")+again.Str("mutation.requestedEffects"), "[]")
		}
		w.wroteOnce(c)
	})
}

func TestChangeFollowsTheProfile(t *testing.T) {
	forEachChange(t, func(w changeWorld, c changeCase) {
		call := c.call(w)
		w.same("offered to observe", !w.as("guest", gate.Observe).Try(call.tool, call.with("mode", "plan").args).NotOffered, false)
		if c.question != nil {
			for _, profile := range []gate.Profile{gate.Manage, gate.Admin} {
				asked := w.as("owner", profile)
				asked.Person = bosuntest.No
				w.same("a receipt after no", asked.refused(c.call(asked), "approval_declined").Str("mutation.receipt"), "")
				asked.Person = nil
				asked.refused(c.call(asked), "approval_unavailable", "bosun call")
			}
		}
		free := w.as("owner", gate.Unrestricted)
		free.Person = nil
		free.apply(c.call(free))
		w.wroteOnce(c)
	})
}

func TestChangeWhoseAnswerIsLostIsReadBack(t *testing.T) {
	forEachChange(t, func(w changeWorld, c changeCase) {
		call, want := c.call(w), "succeeded"
		if c.unreadable {
			want = "outcome_unknown"
		}
		w.dropWrites(true)
		for range 2 {
			r := w.try(call)
			w.same("receipt", r.Str("mutation.receipt.state"), want)
			w.same("failed", r.Failed, c.unreadable)
		}
		w.wroteOnce(c)
	})
}

func TestChangeThatNeverArrivedIsNotASuccess(t *testing.T) {
	forEachChange(t, func(w changeWorld, c changeCase) {
		call := c.call(w)
		w.dropWrites(false)
		switch r := w.try(call); c.name {
		case "route_to_manual_import":
		case "remove_blocklist_record":
			w.same("receipt", r.Str("mutation.receipt.state")+" "+r.Str("applications.0.error.code"), "failed conflict")
		default:
			w.same("receipt", r.Str("mutation.receipt.state")+" "+r.Str("status"), "outcome_unknown error")
			w.same("repeat", w.try(call).Str("mutation.receipt"), r.Str("mutation.receipt"))
		}
		w.wroteOnce(c)
	})
}

func TestChangeIsRefusedOnAReadOnlyInstance(t *testing.T) {
	w := startChanges(t, bosuntest.Options{
		Profile: gate.Unrestricted, File: "instances:\n  sonarr:\n    read_only: true\n  radarr:\n    read_only: true\n",
	})
	for _, c := range changeCases() {
		w.refused(c.call(w), "not_permitted", "read-only")
	}
}
