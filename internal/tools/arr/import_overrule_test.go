package arr_test

import (
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

func (w changeWorld) overruling(candidates ...string) changeCall {
	return w.importing("copy", candidates...).with("overrule", true)
}

func (w changeWorld) mapped(candidate string, series, episode int) string {
	w.T.Helper()
	mapping := bosuntest.Args{"episodes": []string{w.episode(series, episode)}}
	return w.rows("arr_import_inspect", "candidates", "source", "candidate_reprocess", "candidate", candidate, "mapping", mapping)[0].Str("reference")
}

func TestAPackWithUnreadableNamesIsImportedByOverruling(t *testing.T) {
	w := startChanges(t)
	w.Sim.ClearQueues()
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.UnreadableNames}, 62, 63, 64, 65)

	diagnosing := bosuntest.Args{"title": "Biały Młyn", "season": 2}
	w.says(w.Call("media_diagnose", diagnosing).Text, "overrule: true")
	w.says(w.Call("media_triage", nil).Text, "overrule: true")
	w.says(w.Call("arr_import_inspect", bosuntest.Args{"source": "queue_item", "queue": w.download("sonarr", "S02")}).Text, "overrule: true")
	observer := w.as("observer", gate.Observe)
	w.same("told to one who cannot import", strings.Contains(observer.Call("media_diagnose", diagnosing).Text, "overrule"), false)

	files := w.candidates("sonarr", "S02")
	w.refused(w.overruling(files...), "conflict", "map each")
	for i := range files {
		files[i] = w.mapped(files[i], 8, 62+i)
	}
	w.refused(w.importing("copy", files...), "upstream_rejection", "contains all episodes", "overrule: true")

	started := w.apply(w.overruling(files...))
	w.same("rejections in the question", strings.Count(started.Question, "Single episode file contains all episodes"), 4)
	w.Sim.Settle()
	w.same("job", w.job(started).Str("status"), "completed")
	w.same("files and queue rows", []any{w.state(w.sonarr, "series/8").Str("statistics.episodeFileCount"), w.queued(w.sonarr, "S02")}, "[7 0]")
}

// One file holds episodes 16 and 17.
func startWithHalves(t *testing.T) changeWorld {
	w := startChanges(t)
	w.Sim.ClearQueues()
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.Finished, Name: "Copper.Tide.S01E01.1080p.WEB-DL.x264-FIRST"}, 16)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.Finished, Name: "Copper.Tide.S01E02.1080p.WEB-DL.x264-SECOND"}, 17)
	w.Sim.Settle()
	return w
}

func TestOverrulingNamesTheOtherHalfOfADoubleEpisode(t *testing.T) {
	w := startWithHalves(t)
	first := w.candidates("sonarr", "FIRST")[0]
	second := w.candidates("sonarr", "SECOND")[0]
	w.says(w.Call("media_triage", nil).Text, "half of a double episode", "overrule: true")

	_, both := w.plan(w.overruling(first, second))
	w.same("with both halves, an episode is left without a file", strings.Contains(both.Text, "without a file"), false)

	w.Person = bosuntest.No
	asked := w.refused(w.overruling(second), "approval_declined").Question
	w.says(asked, "contains more episodes", "which holds 2 episodes", "That leaves S01E01 without a file", "for good")

	w.Person = bosuntest.Yes
	w.apply(w.overruling(first))
	w.Sim.Settle()
	w.same("which have files", []string{w.state(w.sonarr, "episode/16").Str("hasFile"), w.state(w.sonarr, "episode/17").Str("hasFile")}, "[true false]")
}

func TestOverrulingKeepsTheProtections(t *testing.T) {
	w := startWithHalves(t).as("script", gate.Unrestricted)
	w.Sim.Shows().Tag(2, "keep")

	w.refused(w.overruling(w.candidates("sonarr", "FIRST")...), "conflict", "keep")
}

func TestOnlyARejectionThatWasShownIsOverruled(t *testing.T) {
	w := startChanges(t)
	worse := w.overruling(w.candidates("radarr", "Charade")...)

	w.radarr.SetFreeSpace("/media", 1)
	w.refused(worse, "stale_reference", "now rejected", "free space")
	w.refused(w.overruling(w.candidates("radarr", "Charade")...), "conflict", "Free some space")

	w.radarr.SetFreeSpace("/media", 1e12)
	w.says(w.apply(worse).Question, "Not an upgrade", `It replaces "Charade`)
}

func TestAProgramOrAnUnmappedFileIsNeverOverruled(t *testing.T) {
	w := startChanges(t)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.LoneShortcut, Name: "The.Lighthouse.Ledger.S02E03.FAKE"}, 10)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.LoneShortcut, Name: "The.Lighthouse.Ledger.S00E01.SPECIAL"}, 1)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.RenamedProgram, Name: "The.Lighthouse.Ledger.S02E05.RENAMED"}, 12)

	for _, name := range []string{"FAKE", "SPECIAL", "RENAMED"} {
		shown := w.Call("arr_import_inspect", bosuntest.Args{"source": "queue_item", "queue": w.download("sonarr", name)})
		w.same("overruling is offered for "+name, strings.Contains(shown.Text, "overrule"), false)
		w.refused(w.overruling(w.candidates("sonarr", name)...), "upstream_rejection", "program")
	}
	w.refused(w.overruling(w.candidates("radarr", "Backyard")...), "invalid_input", "maps to no film")
}

func TestInspectingATitleWhoseFolderOrFileIsMissing(t *testing.T) {
	w := startChanges(t)
	inspecting := func(title string) bosuntest.Args { return bosuntest.Args{"source": "library_context", "media": title} }

	empty := w.Call("arr_import_inspect", inspecting(w.movie(14)))
	w.same("candidates", len(empty.List("applications.0.data.candidates")), 0)
	w.says(empty.Text, "has no folder")

	w.sonarr.RemoveFile(w.onDisk(w.sonarr, "/media/tv/The Lighthouse Ledger/Season 2")[0])
	w.Fails("arr_import_inspect", inspecting(w.series(1)), "conflict", "S02E01", "is not on the disk")

	w.Sim.Films().Unmount("/media/movies")
	w.Fails("arr_import_inspect", inspecting(w.movie(1)), "conflict", "mounted")
}

// Sonarr does not look for the running time of a special.
func TestAProgramDoesNotPassAsASpecial(t *testing.T) {
	w := startChanges(t)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.RenamedProgram, Name: "The.Lighthouse.Ledger.S02E05.RENAMED"}, 12)
	w.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.MatchedByID, Name: "The.Lighthouse.Ledger.S02E03.GENUINE"}, 10)

	program := w.mapped(w.candidates("sonarr", "RENAMED")[0], 1, 1)
	w.refused(w.overruling(program), "upstream_rejection", "program")

	video := w.mapped(w.candidates("sonarr", "GENUINE")[0], 1, 1)
	w.says(w.apply(w.overruling(video)).Question, "S00E01")
}
