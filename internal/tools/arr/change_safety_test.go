package arr_test

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

func TestNoProgramIsImported(t *testing.T) {
	w := startChanges(t)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.LoneShortcut, Name: "The.Lighthouse.Ledger.S02E03.FAKE"}, 10)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.MatchedByID, Name: "The.Lighthouse.Ledger.S02E04.exe.lnk.REAL"}, 11)

	shown := w.rows("arr_import_inspect", "candidates", "source", "queue_item", "queue", w.download("sonarr", "FAKE"))[0]
	w.same("importable, and the app's own rejection", w.fields(shown, "decision.importable", "decision.rejections.1.reason"), "false Unable to determine if file is a sample")

	for _, mode := range []string{"auto", "move", "copy"} {
		w.refused(w.importing(mode, shown.Str("reference")), "upstream_rejection", "program or script")
	}
	remapped := w.rows("arr_import_inspect", "candidates", "source", "candidate_reprocess", "candidate", shown.Str("reference"),
		"mapping", bosuntest.Args{"quality": "Bluray-1080p"})[0]
	video := w.candidates("sonarr", "REAL")[0]
	w.refused(w.importing("copy", video, remapped.Str("reference")), "upstream_rejection", "program or script")

	w.apply(w.importing("copy", video))
	w.Sim.Settle()
	w.same("which have files", []string{w.state(w.sonarr, "episode/10").Str("hasFile"), w.state(w.sonarr, "episode/11").Str("hasFile")}, "[false true]")
}

func (w changeWorld) searched(app *sim.App, route string) bool {
	return w.state(app, route).Str("lastSearchTime") != ""
}

// Films 24 and 25 are not out, and Radarr is set to count them as available.
func startWithEarlyFilms(t *testing.T) changeWorld {
	w := startChanges(t)
	w.meddle(w.radarr, "movie/24", "minimumAvailability", "announced")
	w.meddle(w.radarr, "movie/25", "minimumAvailability", "announced")
	return w
}

func TestNoBulkSearchTakesAFilmThatIsNotOut(t *testing.T) {
	for name, call := range map[string]func(changeWorld) changeCall{
		"missing": func(changeWorld) changeCall {
			return changeOf("arr_search_start", "target", "missing", "application", "radarr")
		},
		"backlog": func(changeWorld) changeCall {
			return changeOf("arr_search_start", "target", "backlog", "application", "radarr", "limit", 50, "restDays", 1)
		},
		"several": func(w changeWorld) changeCall {
			return changeOf("arr_search_start", "target", "radarr_movie", "movies", []string{w.movie(4), w.movie(24), w.movie(25)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := startWithEarlyFilms(t)
			got := w.try(call(w))
			w.Sim.Settle()

			if w.searched(w.radarr, "movie/24") || w.searched(w.radarr, "movie/25") || w.state(w.radarr, "movie/4").Str("hasFile") != "true" {
				t.Errorf("wrote %v\n%s", w.radarr.Writes(), got.Text)
			}
		})
	}
}

func TestAFilmThatIsNotOutIsSearchedForOnlyWhenNamedAlone(t *testing.T) {
	w := startWithEarlyFilms(t)
	w.says(w.apply(w.searching(24)).Text, "may be a fake")
	w.Sim.Settle()
	w.same("searched", w.searched(w.radarr, "movie/24"), true)
}

func TestNoUpgradeIsSoughtForWhatIsNotOut(t *testing.T) {
	w := startWithEarlyFilms(t)
	w.Sim.SnagMovie(pvr.Snag{Plight: pvr.Finished}, 24)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.Finished}, 13)
	w.Sim.Step()
	for app, route := range map[*sim.App]string{
		w.radarr: "moviefile/" + w.state(w.radarr, "movie/24").Str("movieFileId"),
		w.sonarr: "episodefile/" + w.state(w.sonarr, "episode/13").Str("episodeFileId"),
	} {
		w.meddle(app, route, "quality", bosuntest.Args{"quality": bosuntest.Args{"id": 1}, "revision": bosuntest.Args{"version": 1}})
	}

	for _, app := range []string{"sonarr", "radarr"} {
		w.says(w.apply(changeOf("arr_search_start", "target", "cutoff_unmet", "application", app)).Text, "not out yet")
	}
	w.apply(changeOf("arr_search_start", "target", "sonarr_series", "series", w.series(1)))
	w.Sim.Settle()

	w.same("early ones searched", []bool{w.searched(w.radarr, "movie/24"), w.searched(w.sonarr, "episode/13")}, "[false false]")
	w.same("others searched", []bool{w.searched(w.radarr, "movie/2"), w.searched(w.sonarr, "episode/25")}, "[true true]")
}

func TestASearchOfARunningShowTakesOnlyWhatHasAired(t *testing.T) {
	for _, target := range []string{"sonarr_season", "sonarr_series"} {
		t.Run(target, func(t *testing.T) {
			w := startChanges(t)
			call := changeOf("arr_search_start", "target", target, "series", w.series(1))
			if target == "sonarr_season" {
				call = call.with("seasonNumber", 2)
			}

			w.says(w.apply(call).Text, "not out yet", "S02E05")
			w.Sim.Settle()

			w.same("aired has a file", w.state(w.sonarr, "episode/10").Str("hasFile"), true)
			w.same("unaired searched", w.searched(w.sonarr, "episode/12"), false)
		})
	}
}

func TestNeitherAnAddNorABlocklistingSearchesForWhatIsNotOut(t *testing.T) {
	w := startChanges(t)
	tmdb := w.state(w.radarr, "movie/25").Str("tmdbId")
	w.direct(w.radarr, http.MethodDelete, "movie/25", nil)

	for term, want := range map[string]string{"tmdb:" + tmdb: `"searchForMovie":false`, "Sherlock": `"searchForMovie":true`} {
		w.apply(w.adding("radarr", term, "/media/movies").with("searchOnAdd", true))
		writes := w.radarr.Writes()
		w.says(string(writes[len(writes)-1].RequestBody), want)
	}

	for episode, want := range map[int]string{12: "skipRedownload=true", 10: "skipRedownload=false"} {
		w.Sim.ClearQueues()
		w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.Executable}, episode)
		w.apply(queueChange("blocklist_and_remove", w.download("sonarr", "SNAG")).with("replacementSearch", "allow"))
		writes := w.sonarr.Writes()
		w.says(writes[len(writes)-1].Query.Encode(), want)
	}
}

func TestAMoveOverwritesNothing(t *testing.T) {
	w := startChanges(t)
	move := libraryChange("move_media", "media", w.series(8), "rootFolder", w.setting("sonarr", "root_folders", "/media/tv"))
	own := w.onDisk(w.sonarr, "/archive/tv/Biały")[0]
	twin := strings.Replace(own, "/archive/", "/media/", 1)
	w.sonarr.ResizeFile(path.Dir(own)+"/notes.srt", 1)

	w.sonarr.ResizeFile(path.Dir(own)+"/r\u00e9sum\u00e9.srt", 1)

	for _, inTheWay := range []string{twin, path.Dir(twin) + "/NOTES.srt", path.Dir(twin) + "/re\u0301sume\u0301.srt"} {
		w.sonarr.ResizeFile(inTheWay, 7)
		w.refused(move, "conflict", "would overwrite 1 file", path.Base(inTheWay))
		w.sonarr.RemoveFile(inTheWay)
	}

	// One that arrives after the last plan is seen just before the step.
	looks := 0
	w.sonarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(out, r)
		if strings.HasSuffix(r.URL.Path, "/filesystem") {
			looks++
		}
		if looks == 1 {
			w.sonarr.ResizeFile(twin, 7)
		}
	})
	script := w.as("script", gate.Unrestricted)
	script.refused(move.with("media", script.series(8)).with("rootFolder", script.setting("sonarr", "root_folders", "/media/tv")), "conflict", "would overwrite")
	w.sonarr.RemoveFile(twin)

	stray := path.Dir(twin) + "/Home video.mkv"
	w.sonarr.ResizeFile(stray, 7)
	w.says(w.apply(move).Question, "already holds", "Home video.mkv")
	w.Sim.Settle()
	if files := w.onDisk(w.sonarr, "/media/tv/Biały"); len(files) != 6 || !slices.Contains(files, stray) {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAChangeOfPathAndItsUndoTouchNoFile(t *testing.T) {
	w := startChanges(t)
	w.Sim.ClearQueues()
	w.radarr.ResizeFile(strings.Replace(w.onDisk(w.radarr, "/media/movies/Nosferatu")[0], "/media/", "/archive/", 1), 7)
	before := w.radarr.DiskFiles()

	w.apply(libraryChange("edit_media", "items", []string{w.movie(1)}, "changes", bosuntest.Args{"rootFolder": w.setting("radarr", "root_folders", "/archive/movies")}))
	w.Sim.Settle()
	w.same("files after the change", w.radarr.DiskFiles(), before)

	w.Call("stack_undo", bosuntest.Args{"mode": "apply"})
	w.Sim.Settle()
	w.says(w.state(w.radarr, "movie/1").Str("path"), "/media/movies/")
	w.same("files after the undo", w.radarr.DiskFiles(), before)
}

func TestARenameLeavesOutANameThatIsTaken(t *testing.T) {
	w := startChanges(t)
	rename := libraryChange("rename", "media", w.series(2))
	first := w.state(w.sonarr, "rename?seriesId=2").Get("0")
	w.sonarr.ResizeFile(w.state(w.sonarr, "series/2").Str("path")+"/"+first.Str("newPath"), 7)

	started := w.apply(rename)
	w.Sim.Settle()

	w.says(started.Question, "renaming 2 files", "another file has the new name")
	w.same("job", w.fields(w.job(started).Value, "status", "progress"), `completed {"completed":2,"total":2}`)
	w.same("left to rename", w.state(w.sonarr, "rename?seriesId=2").Raw, []any{first.Raw})
	w.refused(rename, "conflict", path.Base(first.Str("newPath")))
}
