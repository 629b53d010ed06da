package arr_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

func (w changeWorld) searching(movie int) changeCall {
	return changeOf("arr_search_start", "target", "radarr_movie", "movies", w.movie(movie))
}

func (changeWorld) failing(records ...string) changeCall {
	return changeOf("arr_activity_change", "intent", "mark_history_failed", "records", records)
}

func (changeWorld) importing(mode string, candidates ...string) changeCall {
	return changeOf("arr_import_execute", "importMode", mode, "candidates", candidates)
}

func TestChangeSearchesFillTheLibrary(t *testing.T) {
	for _, c := range changeCases() {
		want, isSearch := map[string]string{
			"sonarr_episode": "EpisodeSearch episode/10", "sonarr_season": "SeasonSearch episode/65", "sonarr_series": "SeriesSearch episode/62",
			"missing": "MissingEpisodeSearch episode/30", "radarr_movie": "MoviesSearch movie/4", "cutoff_unmet": "MoviesSearch movie/2",
		}[c.name]
		if !isSearch {
			continue
		}
		w := startChanges(t)
		command, route, _ := strings.Cut(want, " ")
		app, file := w.sonarr, "episodeFileId"
		if strings.HasPrefix(route, "movie") {
			app, file = w.radarr, "movieFileId"
		}
		before, started := w.state(app, route).Str(file), w.apply(c.call(w))
		w.same(c.name, w.fields(started.Get("applications.0.data"), "stage", "job.command.name", "job.status", "job.cancellable"), "started "+command+" queued true")
		w.Sim.Settle()
		w.same(c.name+" ended", w.job(started).Str("terminal.result"), "succeeded")
		w.same(c.name+" brought a file", w.state(app, route).Str(file) != before, true)
	}
}

func TestChangeCancelsAQueuedCommand(t *testing.T) {
	w := startChanges(t)
	started := w.apply(w.searching(4))
	cancel := changeOf("arr_job_cancel", "job", started.Str("mutation.job"))
	w.as("guest", gate.Manage).refused(cancel, "stale_reference")
	planned, _ := w.plan(cancel)
	w.same("cancel", w.fields(w.apply(planned).Get("applications.0.data"), "stage", "outcome", "status"), "applied cancelled cancelled")
	w.Sim.Settle()
	w.same("job", w.fields(w.job(started).Value, "status", "terminal.result", "cancellable"), "cancelled cancelled false")
	w.same("has a file", w.state(w.radarr, "movie/4").Str("hasFile"), false)

	again := w.apply(w.searching(4))
	cancel = cancel.with("job", again.Str("mutation.job"))
	planned, _ = w.plan(cancel)
	w.Sim.Step()
	w.refused(planned, "stale_plan")
	w.same("once started", w.apply(cancel).Str("applications.0.data.outcome"), "uncancellable")
	w.Sim.Settle()
	w.same("once ended", w.apply(cancel).Str("applications.0.data.outcome"), "completed")

	lost := w.apply(w.searching(17))
	w.dropWrites(true)
	w.same("with its answer lost", w.apply(cancel.with("job", lost.Str("mutation.job"))).Str("applications.0.data.outcome"), "cancelled")
}

func TestChangeJobOutlivesTheAppsMemory(t *testing.T) {
	w := startChanges(t)
	seen, unseen, checked := w.apply(w.searching(4)), w.apply(w.searching(17)), w.apply(libraryChange("rename", "media", w.movie(3)))
	w.Sim.Settle()
	w.job(seen)
	w.Clock.Advance(10 * time.Minute)
	w.Sim.Step()
	w.same("after the result decays", []string{w.job(seen).Str("status"), w.job(unseen).Str("status"), w.job(checked).Str("status")}, "[completed completed completed]")

	waiting := w.apply(w.searching(14))
	w.radarr.Stop()
	w.says(w.job(waiting).Text, "last known status", "unavailable_application")
}

func TestChangeJobIsNoSuccessUntilChecked(t *testing.T) {
	w := startChanges(t)
	started := w.apply(libraryChange("rename", "media", w.movie(3)))
	w.Sim.Settle()
	w.radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/rename") {
			out.WriteHeader(http.StatusInternalServerError)
		} else {
			next.ServeHTTP(out, r)
		}
	})
	w.same("unchecked", w.fields(w.job(started).Value, "status", "terminal"), "unknown ")
	w.radarr.Intercept(nil)
	w.same("checked", w.job(started).Str("terminal.result"), "succeeded")
}

func TestChangeGrabs(t *testing.T) {
	w := startChanges(t)
	found := w.releases(4)
	good, dead, unrelated := found[0].Str("reference"), w.pick(found, "title", "DEADLINK")[0], w.pick(found, "title", "Unrelated")[0]
	grab := changeOf("arr_release_grab", "releases", []string{dead, good, good, unrelated})
	r := w.try(grab)
	w.same("result", w.fields(r.Value, "status", "mutation.receipt.state", "applications.0.data.requested", "applications.0.data.accepted"), "partial succeeded 3 1")
	w.same("codes", r.Column("applications.0.items", "error.code"), "[conflict  upstream_rejection]")
	w.says(w.apply(grab.with("releases", good)).Text, "not sent again")
	w.same("downloads", w.queued(w.radarr, "Living"), 1)

	w.radarr.ExpireReleases()
	w.says(w.try(grab.with("releases", found[1].Str("reference"))).Text, "error stale_reference", "Search again")

	listed := w.rows("arr_release_search", "releases", "target", "prowlarr_aggregate", "term", "Sintel")[0]
	w.apply(grab.with("releases", listed.Str("reference")))
	w.same("Prowlarr's write", w.Sim.Prowlarr.Writes()[0].Path, "/api/v1/search")
}

// A torrent keeps its id when it is grabbed again, and must not be mistaken for the one already dealt with.
func TestChangeDealsWithTheSameTorrentTwice(t *testing.T) {
	w := startChanges(t)
	w.meddle(w.radarr, "config/downloadclient/1", "autoRedownloadFailed", false)
	grab := changeOf("arr_release_grab", "releases", w.pick(w.releases(17), "protocol", "torrent")[0])
	for range 2 {
		w.apply(grab)
		w.same("after the grab", w.queued(w.radarr, "Ferry"), 1)
		w.apply(queueChange("remove_from_client_and_delete_data", w.download("radarr", "Ferry")))
		w.same("after removal", w.queued(w.radarr, "Ferry"), 0)
	}
	for round := range 2 {
		w.apply(grab)
		w.says(w.apply(w.failing(w.grabs(w.movie(17))[0])).Question, "will not follow")
		w.same("blocklist rows", w.state(w.radarr, "blocklist?movieIds=17").Str("totalRecords"), round+1)
	}
}

func TestChangeTreatsASeasonPackAsOneDownload(t *testing.T) {
	w := startChanges(t)
	w.same("rows", w.queued(w.sonarr, "Copper"), 4)
	w.apply(queueChange("blocklist_and_remove", w.download("sonarr", "Copper")).with("replacementSearch", "suppress"))
	w.Sim.Settle()
	w.same("rows and files afterwards", []any{w.queued(w.sonarr, "Copper"), w.state(w.sonarr, "episode/21").Str("hasFile")}, "[0 false]")
	w.same("writes", len(w.writes()), 1)

	w = startChanges(t)
	r := w.apply(w.failing(w.grabs(w.series(2))[:4]...))
	w.same("items and writes", []int{len(r.List("applications.0.items")), len(w.writes())}, "[4 1]")
}

func TestChangeRefusesTheWrongQueueRowOrEvent(t *testing.T) {
	w := startChanges(t)
	w.refused(queueChange("remove_pending", w.download("radarr", "Caligari")), "invalid_input", "tracked_download")
	w.refused(queueChange("remove_from_client_and_delete_data", w.download("radarr", "Detour")), "invalid_input", "pending_release")
	w.refused(queueChange("remove_from_client_and_delete_data", w.download("radarr", "Kid")), "conflict", "unavailable")
	w.refused(queueChange("change_category_mark_imported", w.download("radarr", "Tears")), "conflict", "not finished")
	w.refused(queueChange("route_to_manual_import", w.download("radarr", "Safety")), "conflict", "paused")
	w.refused(queueChange("blocklist_and_remove", w.download("radarr", "Caligari")), "invalid_input", "replacementSearch")
	w.refused(queueChange("ignore_tracking", w.download("radarr", "Caligari"), w.download("sonarr", "Copper")), "invalid_input", "both")
	imported := w.pick(w.rows("arr_activity_query", "items", "view", "history", "media", w.movie(1)), "eventType", "imported")[0]
	w.refused(w.failing(imported), "conflict", "only a grab")
	w.refused(w.failing(w.blocked("radarr")[0]), "invalid_input", "his_")
	_, plan := w.plan(queueChange("blocklist_and_remove", w.download("radarr", "Backyard")).with("replacementSearch", "allow"))
	w.says(plan.Text, "cannot be blocklisted")

	planned, _ := w.plan(queueChange("ignore_tracking", w.download("radarr", "Tears")))
	finishing, _ := w.plan(queueChange("ignore_tracking", w.download("sonarr", "Copper")))
	w.Sim.Step()
	w.apply(planned) // Progress alone does not make a plan stale.
	w.Sim.Settle()
	w.refused(finishing, "stale_plan")
}

func TestChangeImports(t *testing.T) {
	w := startChanges(t)
	started := w.apply(w.importing("move", w.candidates("sonarr", "Meridian")...))
	w.same("data", w.fields(started.Get("applications.0.data"), "job", "importMode"), started.Str("mutation.job")+" move")
	w.Sim.Settle()
	w.same("job", w.fields(w.job(started).Value, "status", "progress"), `completed {"completed":2,"total":2}`)
	w.same("files and queue rows", []any{w.state(w.sonarr, "series/4").Str("statistics.episodeFileCount"), w.queued(w.sonarr, "Meridian")}, "[4 0]")

	w.refused(w.importing("auto", w.candidates("radarr", "Charade")...), "upstream_rejection", "Not an upgrade")
	own := w.rows("arr_import_inspect", "candidates", "source", "library_context", "media", w.movie(1))[0]
	w.refused(w.importing("auto", own.Str("reference")), "invalid_input", "already in the library")
}

func TestChangeImportChecksTheFileAgain(t *testing.T) {
	w := startChanges(t)
	friday := w.importing("copy", w.candidates("radarr", "Friday")...)
	w.radarr.SetFreeSpace("/media", 1)
	w.refused(friday, "stale_reference", "now rejected", "free space")
	w.sonarr.SetFreeSpace("/media", 2e9) // Enough for either file, and not for both.
	w.refused(w.importing("copy", w.candidates("sonarr", "Meridian")...), "conflict", "need 2.", "2.0 GB free")
	w.radarr.SetFreeSpace("/media", 1e12)

	// Remapped onto a film that has a file, it must say what is lost.
	remapped := w.rows("arr_import_inspect", "candidates", "source", "candidate_reprocess", "candidate", w.candidates("radarr", "Backyard")[0],
		"mapping", bosuntest.Args{"media": w.movie(2), "quality": "Bluray-1080p"})[0].Str("reference")
	_, plan := w.plan(w.importing("copy", remapped))
	w.says(plan.Text, `as "Metropolis (1927)"`, "It replaces \"Metropolis", "HDTV-720p", "for good")

	started := w.apply(friday)
	for _, path := range w.onDisk(w.radarr, "Friday") {
		w.radarr.RemoveFile(path)
	}
	w.Sim.Settle()
	w.same("a job whose file vanished", w.job(started).Str("status"), "failed")

	meridian := w.importing("copy", w.candidates("sonarr", "Meridian")...)
	for _, path := range w.onDisk(w.sonarr, "/downloads/") {
		w.sonarr.ResizeFile(path, 2e9)
	}
	w.refused(meridian, "stale_reference", "inspected")
}

func TestChangeJobReadsEveryEnding(t *testing.T) {
	w := startChanges(t)
	for ending, want := range map[string]string{
		`"status":"completed"`:                         "completed succeeded",
		`"status":"completed","result":"unsuccessful"`: "failed failed",
		`"status":"failed"`:                            "failed failed",
		`"status":"orphaned"`:                          "aborted aborted",
		`"status":"canceled"`:                          "cancelled cancelled",
		`"status":"running"`:                           "started ",
		`"status":"novel"`:                             "unknown ",
	} {
		w.radarr.Intercept(nil)
		w.Clock.Advance(gate.RepeatWindow + time.Second)
		started := w.apply(w.searching(14))
		w.radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
			if !strings.Contains(r.URL.Path, "/command/") {
				next.ServeHTTP(out, r)
				return
			}
			out.Header().Set("Content-Type", "application/json")
			_, _ = out.Write([]byte(`{"id":` + started.Str("applications.0.data.job.command.upstreamId") + "," + ending + "}"))
		})
		w.same(ending, w.fields(w.job(started).Value, "status", "terminal.result"), want)
	}
}

func TestChangeResolvesTheQueueAndBlocklist(t *testing.T) {
	w := startChanges(t)
	before := w.radarr.DiskFiles()
	w.apply(queueChange("ignore_tracking", w.download("radarr", "Friday")))
	w.same("rows of an ignored download", w.queued(w.radarr, "Friday"), 0)
	w.same("disk", w.radarr.DiskFiles(), before)
	w.apply(changeOf("arr_activity_change", "intent", "remove_blocklist_record", "records", w.blocked("radarr")))
	w.apply(queueChange("blocklist_pending", w.download("radarr", "Kid")))
	w.same("blocklisted films", w.state(w.radarr, "blocklist").Column("records", "movieId"), "[12]")
	w.apply(queueChange("force_pending_grab", w.download("radarr", "Detour")))
	w.Sim.Settle()
	w.same("the held film arrived", w.state(w.radarr, "movie/11").Str("hasFile"), true)
}
