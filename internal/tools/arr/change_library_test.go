package arr_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func (w changeWorld) adding(app, term, root string) changeCall {
	return libraryChange("add_media", "application", app, "lookup", w.lookup(app, term), "monitor", "all", "searchOnAdd", false,
		"rootFolder", w.setting(app, "root_folders", root), "qualityProfile", w.setting(app, "quality_profiles", "HD-1080p"))
}

func (w changeWorld) moving(movie int, root string) changeCall {
	return libraryChange("move_media", "media", w.movie(movie), "rootFolder", w.setting("radarr", "root_folders", root))
}

func (w changeWorld) fields(record bosuntest.Value, paths ...string) string {
	for i, path := range paths {
		paths[i] = record.Str(path)
	}
	return strings.Join(paths, " ")
}

func TestChangeAddsAMovie(t *testing.T) {
	w := startChanges(t)
	w.movie(1) // The snapshot now lacks the film.
	add := w.adding("radarr", "tmdb:992", "/archive/movies").with("searchOnAdd", true).with("tags", w.setting("radarr", "tags", "silent"))
	created := w.apply(add).Get("applications.0.data.media")
	w.same("reference in the snapshot", w.library("movies", created.Str("id")), created.Str("reference"))
	w.Sim.Settle()
	w.same("record", w.fields(w.state(w.radarr, "movie/"+created.Str("id")), "tmdbId", "path", "qualityProfileId", "tags", "monitored", "minimumAvailability", "hasFile"),
		"992 /archive/movies/Sherlock Jr. (1924) 4 [4] true released true")

	w.refused(add.with("searchOnAdd", false), "conflict", created.Str("reference"))
	w.apply(deletingChange(created.Str("reference")))
	w.same("added again after a delete", w.apply(add).Str("applications.0.data.media.id") != created.Str("id"), true)

	other := w.adding("radarr", "tmdb:962", "/media/movies")
	w.refused(other.with("monitor", "future"), "unsupported_capability")
	w.refused(other.with("lookup", w.movie(1)), "invalid_input", "lookup")
	w.refused(other.with("rootFolder", other.args["qualityProfile"]), "invalid_input", "rootFolder")
	idle := w.apply(other.with("monitor", "none").with("searchOnAdd", true))
	w.says(idle.Text, "Nothing is monitored")
	w.same("monitored", w.state(w.radarr, "movie/"+idle.Str("applications.0.data.media.id")).Str("monitored"), false)
}

func TestChangeAddsASeriesWithTheDefaults(t *testing.T) {
	w := startChanges(t, bosuntest.Options{File: "instances:\n  sonarr:\n    root_folder: /archive/tv/\n    quality_profile: hd-1080p\n"})
	add := libraryChange("add_media", "lookup", w.lookup("sonarr", "tvdb:810101"), "monitor", "all", "searchOnAdd", true)
	planned, _ := w.plan(add)
	id := w.apply(planned).Str("applications.0.data.media.id")
	w.Sim.Settle()
	w.same("record", w.fields(w.state(w.sonarr, "series/"+id), "rootFolderPath", "qualityProfileId", "seasonFolder", "statistics.episodeFileCount"), "/archive/tv 4 true 8")
	w.refused(add.with("lookup", w.lookup("radarr", "tmdb:992")), "invalid_input", "needs rootFolder", w.setting("radarr", "root_folders", "/media/movies"))
}

func TestChangePassesOnAValidationMessageRedacted(t *testing.T) {
	w := startChanges(t)
	add := w.adding("radarr", "tmdb:992", "/media/movies")
	w.onWrite(w.radarr, func(out http.ResponseWriter, _ *http.Request, _ http.Handler) {
		out.Header().Set("Content-Type", "application/json")
		out.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(out, fmt.Sprintf(`[{"propertyName":"Path","errorMessage":"Folder is not writable, see %s/x?apikey=%s","attemptedValue":%q}]`,
			w.radarr.URL, w.radarr.Key, sim.Secrets()[0]))
	})
	failed := w.try(add)
	w.says(failed.Text, "upstream_rejection", "Path: Folder is not writable", ": failed")
	w.same("leaked", strings.Contains(failed.Text, w.radarr.Key) || strings.Contains(failed.Text, w.radarr.URL), false)
	w.radarr.Intercept(nil)
	w.same("a failed change runs again under its receipt", w.apply(add).Str("mutation.receipt.reference"), failed.Str("mutation.receipt.reference"))
}

func TestChangeMonitorOffOnOffEndsOff(t *testing.T) {
	w := startChanges(t)
	for _, c := range []struct {
		app               *sim.App
		item, route, path string
	}{
		{w.radarr, w.movie(1), "movie/1", "monitored"},
		{w.radarr, w.library("collections", 1), "collection/1", "monitored"},
		{w.sonarr, w.series(1), "series/1", "monitored"},
		{w.sonarr, w.season(8, 2), "episode/62", "monitored"},
		{w.sonarr, w.episode(3, 30), "episode/30", "monitored"},
	} {
		for _, monitored := range []bool{false, true, false} {
			w.apply(monitoringChange(monitored, c.item))
			w.same(c.route, w.state(c.app, c.route).Str(c.path), monitored)
		}
	}
	w.same("in the snapshot", w.library("movies", 1, "monitored", false), w.movie(1))
	_, plan := w.plan(monitoringChange(true, w.library("collections", 1)))
	w.says(plan.Text, "adds the films of the collection")
}

func TestChangeMergesSeasonsIntoOneWrite(t *testing.T) {
	w := startChanges(t)
	r := w.apply(monitoringChange(false, w.season(1, 1), w.series(1), w.season(1, 2), w.series(7)))
	w.same("writes", w.writes(), "[PUT series/1]")
	w.same("items", r.Column("applications.0.items", "status"), "[ok ok ok ok]")
	w.says(r.Str("applications.0.items.3.warnings"), "already as requested")
	w.same("flags", w.fields(w.state(w.sonarr, "series/1"), "monitored", "seasons.1.monitored", "seasons.2.monitored"), "false false false")
}

func TestChangeWarnsWhenItWillNotDoWhatItSeemsTo(t *testing.T) {
	w := startChanges(t)
	w.says(w.apply(monitoringChange(true, w.season(7, 1))).Text, "itself is not monitored")
	w.says(w.apply(monitoringChange(true, w.season(1, 1))).Text, "episodes keep their own flags")
	w.says(w.apply(w.searching(25)).Text, "not out yet")

	w.apply(w.adding("sonarr", "tvdb:810101", "/media/tv"))
	w.says(w.apply(monitoringChange(false, w.season(9, 1))).Text, "still being added")
	w.Sim.Settle()
	w.same("warnings once added", w.apply(monitoringChange(false, w.season(9, 2))).Str("applications.0.warnings"), "[]")
}

func TestChangeEditsOnlyWhatItNames(t *testing.T) {
	// The published document is not consulted: it would object to the unknown property.
	w := startChanges(t, bosuntest.Options{Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	tag := func(name string) string { return w.setting("radarr", "tags", name) }
	want := w.state(w.radarr, "movie/1").Raw.(map[string]any)
	w.apply(libraryChange("edit_media", "items", w.movie(1), "changes", bosuntest.Args{
		"qualityProfile": w.setting("radarr", "quality_profiles", "Any"), "minimumAvailability": "in_cinemas",
		"tags": bosuntest.Args{"add": tag("kids"), "remove": tag("favourites")},
	}))
	want["qualityProfileId"], want["minimumAvailability"] = 1, "inCinemas"
	want["tags"], want["releaseDate"] = []int{2, 4}, want["inCinemas"] // The app works that date out from the availability.
	for name, value := range w.state(w.radarr, "movie/1").Raw.(map[string]any) {
		w.same(name, value, want[name])
		delete(want, name)
	}
	w.same("lost", want, "map[]")

	// A property from a later version of the app, and a number that a float would round.
	const unknown = `"later":{"id":9007199254740993}`
	w.sonarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodGet || !strings.HasSuffix(r.URL.Path, "/series/2") {
			next.ServeHTTP(out, r)
			return
		}
		next.ServeHTTP(changeRewriter{out, `"seasonFolder":`, unknown + `,"seasonFolder":`}, r)
	})
	w.apply(monitoringChange(false, w.season(2, 1)))
	w.says(string(w.sonarr.Writes()[0].RequestBody), unknown)
}

// changeRewriter replaces text in an answer.
type changeRewriter struct {
	http.ResponseWriter
	from, to string
}

func (r changeRewriter) Write(body []byte) (int, error) {
	_, err := io.WriteString(r.ResponseWriter, strings.ReplaceAll(string(body), r.from, r.to))
	return len(body), err
}

func TestChangeOfRootFolderMovesNoFiles(t *testing.T) {
	w := startChanges(t)
	before := w.radarr.DiskFiles()
	edit := libraryChange("edit_media", "items", w.movie(1), "changes", bosuntest.Args{"rootFolder": w.setting("radarr", "root_folders", "/archive/movies")})
	w.says(w.apply(edit).Text, "No files are moved")
	w.Sim.Step()
	w.Sim.Step()
	w.same("path", w.state(w.radarr, "movie/1").Str("path"), "/archive/movies/Nosferatu (1922)")
	w.same("disk", w.radarr.DiskFiles(), before)
	w.apply(edit.with("items", w.library("collections", 1)))
	w.same("collection", w.state(w.radarr, "collection/1").Str("rootFolderPath"), "/archive/movies")
	w.refused(edit.with("changes", bosuntest.Args{"seriesType": "anime"}), "unsupported_capability")
	w.refused(edit.with("changes", bosuntest.Args{}), "invalid_input", "changes")
	w.refused(edit.with("items", w.episode(1, 10)).with("changes", bosuntest.Args{"monitored": true}), "unsupported_capability")
}

func TestChangePlanKeepsTheOrderOfLists(t *testing.T) {
	w := startChanges(t)
	tags := slices.Sorted(slices.Values([]string{w.setting("radarr", "tags", "kids"), w.setting("radarr", "tags", "4k")}))
	slices.Reverse(tags)
	for _, call := range []changeCall{
		w.adding("radarr", "tmdb:992", "/media/movies").with("tags", tags),
		libraryChange("edit_media", "items", w.movie(4), "changes", bosuntest.Args{"tags": bosuntest.Args{"add": tags}}),
		libraryChange("update_file_metadata", "files", w.movieFile(1), "changes", bosuntest.Args{"languages": []string{"German", "French"}}),
	} {
		planned, _ := w.plan(call)
		w.apply(planned)
	}
	movies := slices.Sorted(slices.Values([]string{w.movie(1), w.movie(2)}))
	slices.Reverse(movies)
	planned, _ := w.plan(monitoringChange(false, movies...))
	w.same("items", w.apply(planned).Column("applications.0.items", "reference"), movies)
}

func TestChangeDeletesTitles(t *testing.T) {
	w := startChanges(t)
	asked := w.apply(deletingChange(w.movie(1), w.movie(2)).with("addImportListExclusion", true)).Question
	w.says(asked, "In all: 2 titles removed; 2 files, ")
	w.apply(deletingChange(w.movie(3)).with("deleteFiles", false))
	w.Sim.Settle()
	w.same("files deleted, then kept", []int{len(w.onDisk(w.radarr, "/media/movies/Nosferatu")), len(w.onDisk(w.radarr, "/media/movies/General, The"))}, "[0 1]")
	w.says(w.state(w.radarr, "exclusions/paged").Str("records"), `"tmdbId":653`)
	w.same("films in the snapshot", len(w.rows("arr_library_query", "items", "view", "movies")), 22)

	w.meddle(w.radarr, "config/mediamanagement/1", "recycleBin", "/media/bin")
	planned, plan := w.plan(deletingChange(w.movie(5)))
	w.says(plan.Text, "recycle bin")
	w.meddle(w.radarr, "config/mediamanagement/1", "recycleBin", "")
	w.refused(planned, "stale_plan")
	w.meddle(w.radarr, "config/mediamanagement/1", "recycleBin", " ")
	w.says(w.apply(deletingChange(w.movie(5))).Question, ", for good. ")
	w.same("the film", w.state(w.radarr, "movie/5").Raw, nil)
	w.refused(deletingChange(w.season(1, 1)), "unsupported_capability")
}

func TestChangeEditsAndDeletesFiles(t *testing.T) {
	w := startChanges(t)
	edit := libraryChange("update_file_metadata", "files", w.episodeFile(1, "S01E02"),
		"changes", bosuntest.Args{"quality": "bluray-720P", "languages": []string{"french"}})
	route := "episodefile/" + w.state(w.sonarr, "episode/3").Str("episodeFileId")
	kept := w.fields(w.state(w.sonarr, route), "quality.revision", "releaseGroup", "path")
	w.apply(edit)
	w.same("file", w.fields(w.state(w.sonarr, route), "quality.quality.name", "languages.0.name", "quality.revision", "releaseGroup", "path"), "Bluray-720p French "+kept)
	w.refused(edit.with("changes", bosuntest.Args{"quality": "Betamax"}), "invalid_input", "Bluray-720p")

	w.refused(libraryChange("delete_file", "files", []string{w.movieFile(1), w.movieFile(2)}), "invalid_input", "more than one title")
	w.apply(libraryChange("delete_file", "files", []string{w.episodeFile(1, "S01E02"), w.episodeFile(1, "S01E03")}))
	w.same("files left", len(w.onDisk(w.sonarr, "/media/tv/The Lighthouse Ledger")), 6)
	w.says(w.Call("arr_library_query", bosuntest.Args{"view": "series", "media": w.series(1)}).Str("applications.0.data.items.0.statistics"), `"fileCount":6`)
}

func TestChangeRenames(t *testing.T) {
	w := startChanges(t)
	rename := libraryChange("rename", "media", w.movie(3))
	started := w.apply(rename)
	w.Sim.Settle()
	w.same("job", w.fields(w.job(started).Value, "status", "progress"), `completed {"completed":1,"total":1}`)
	w.same("left to rename", w.state(w.radarr, "rename?movieId=3"), "[]")

	// The quality is part of the name, so the same call has new work at once.
	w.apply(libraryChange("update_file_metadata", "files", w.movieFile(3), "changes", bosuntest.Args{"quality": "DVD"}))
	w.apply(rename)
	w.Sim.Settle()
	w.says(w.onDisk(w.radarr, "/media/movies/General, The")[0], "DVD")

	tidy := libraryChange("rename", "media", w.movie(1))
	w.same("question and job with nothing to rename", w.apply(tidy).Question+w.apply(tidy).Str("mutation.job"), "")
	w.apply(libraryChange("update_file_metadata", "files", w.movieFile(1), "changes", bosuntest.Args{"quality": "DVD"}))
	w.says(w.apply(tidy).Question, "DVD")
}

func TestChangeMovesFilesAndRecord(t *testing.T) {
	w := startChanges(t)
	started := w.apply(libraryChange("move_media", "media", w.series(8), "rootFolder", w.setting("sonarr", "root_folders", "/media/tv")))
	w.same("cancel", w.apply(changeOf("arr_job_cancel", "job", started.Str("mutation.job"))).Str("applications.0.data.outcome"), "uncancellable")
	w.Sim.Settle()
	w.same("job", w.job(started).Str("terminal.result"), "succeeded")
	w.says(w.state(w.sonarr, "series/8").Str("path"), "/media/tv/Biały Młyn")
	w.same("files here and there", []int{len(w.onDisk(w.sonarr, "/media/tv/Biały")), len(w.onDisk(w.sonarr, "/archive/tv/Biały"))}, "[3 0]")
	w.same("a question when already there", w.apply(w.moving(2, "/media/movies")).Question, "")

	// The app can take a second move of a title for the first, which would part the record from its files.
	started = w.apply(w.moving(1, "/archive/movies"))
	w.refused(w.moving(1, "/media/movies"), "conflict", "still being moved")
	w.refused(deletingChange(w.movie(1)), "conflict", "still being moved")
	w.refused(libraryChange("rename", "media", w.movie(1)), "conflict", "still being moved")

	w.radarr.SetFreeSpace("/archive", 1)
	w.Sim.Settle()
	failed := w.job(started)
	w.same("a move that the app gave up", failed.Str("status"), "failed")
	w.says(failed.Text, "old path was put back")
	w.refused(w.moving(1, "/archive/movies"), "conflict", "free")
}
