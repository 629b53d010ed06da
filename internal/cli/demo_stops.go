package cli

import (
	"fmt"
	"slices"
	"strconv"

	"bosun/internal/catalog/jsontree"
)

// tourStops is the demo: what a person might say, and the calls that answer it.
var tourStops = []struct {
	wish  string
	visit func(*tour)
}{
	{"What should I watch tonight?", discover(`{"viewer":"owner","pageSize":3}`)},
	{"A short comedy for a seven-year-old?", discover(`{"genre":"Comedy","maxRuntimeMinutes":80,"forAge":7,"pageSize":3}`)},
	{"What is like Nosferatu?", discover(`{"source":"similar","title":"Nosferatu","pageSize":3}`)},
	{"What have neither of us seen?", discover(`{"viewer":["owner","guest"],"pageSize":3}`)},
	{"What was I watching?", discover(`{"source":"continue","viewer":"owner"}`)},
	{"What did Buster Keaton direct?", discover(`{"source":"person","person":"Buster Keaton","role":"director"}`)},
	{"Get The Gold Rush and A Trip to the Moon.", getTitles},
	{"Could you undo that?", planUndo},
	{"What airs this week?", findAiring},
	{"Why can't I watch season 2 of The Lighthouse Ledger?", diagnoseSeason},
	{"Ask for season 1 of The Cartographers' Club.", previewRequest},
	{"Clear the stuck downloads.", planTriage},
	{"Free 10 GB.", planReclaim},
	{"Now step by step: do we have Sherlock Jr.?", lookUpFilm},
	{"Add it.", addFilm},
	{"Which releases are there?", searchReleases},
	{"Get the first one.", grabRelease},
	{"Is it here yet?", showImported},
}

func discover(arguments string) func(*tour) {
	return func(t *tour) {
		for _, title := range t.call("media_discover", "%s", arguments).List("titles") {
			label := fmt.Sprintf("%s (%s)", title.Str("title"), title.Str("year"))
			t.say("%-36s %-15s %s", label, title.Str("status"), title.Str("why"))
		}
	}
}

func lookUpFilm(t *tour) {
	found := t.rows(t.call("arr_library_query", `{"view":"lookup","term":"Sherlock Jr.","applications":["radarr"]}`), "items")[0]
	t.lookup = found.Str("reference")
	where := "is not in the library"
	if found.Get("existing") != nil {
		where = "is in the library"
	}
	t.say("%s (%s) %s.", found.Str("title"), found.Str("year"), where)
}

func addFilm(t *tour) {
	root, profile := t.setting("root_folders", "/media/movies"), t.setting("quality_profiles", "HD-1080p")
	plan := t.call("arr_library_change",
		`{"intent":"add_media","mode":"plan","lookup":%q,"rootFolder":%q,"qualityProfile":%q,"monitor":"all","searchOnAdd":false}`, t.lookup, root, profile)
	t.sayEffects("Plan", plan)
	applied := t.call("arr_library_change", `{"mode":"apply","plan":%q}`, plan.Get("mutation").Str("plan"))
	for _, outcome := range applied.List("applications") {
		added := outcome.Get("data").Get("media")
		t.movie = added.Str("reference")
		t.say("Added %s.", added.Str("name"))
	}
}

// setting returns the reference of one of Radarr's settings.
func (t *tour) setting(domain, name string) string {
	records := t.rows(t.call("arr_config_observe", `{"domain":%q,"applications":["radarr"]}`, domain), "records")
	chosen := records[max(0, slices.IndexFunc(records, func(record *jsontree.Node) bool { return record.Str("name") == name }))]
	t.say("%s, out of %d.", chosen.Str("name"), len(records))
	return chosen.Str("reference")
}

func searchReleases(t *tour) {
	releases := t.rows(t.call("arr_release_search", `{"target":"radarr_movie","movie":%q,"pageSize":3}`, t.movie), "releases")
	t.release = releases[0].Str("reference")
	for _, release := range releases {
		t.say("%-48s %7s  %s", release.Str("title"), gigabytes(release), release.Get("indexer").Str("name"))
	}
}

func grabRelease(t *tour) {
	t.sayEffects("Done", t.call("arr_release_grab", `{"mode":"apply","releases":[%q]}`, t.release))
	t.sim.Step()
	download := t.rows(t.call("arr_activity_query", `{"view":"queue","media":[%q]}`, t.movie), "items")[0]
	t.say("%s is %s in %s.", download.Str("title"), download.Get("evidence").Str("status"), download.Get("origin").Str("downloadClient"))
}

func showImported(t *tour) {
	t.sim.Settle()
	file := t.rows(t.call("arr_library_query", `{"view":"movie_files","movie":%q}`, t.movie), "items")[0]
	t.say("Imported: %s, %s.", file.Str("relativePath"), gigabytes(file))
}

func getTitles(t *tour) {
	added := t.call("media_add", `{"titles":["The Gold Rush","A Trip to the Moon"],"qualityProfile":"HD-1080p","rootFolder":"/media/movies","mode":"apply"}`)
	for _, effect := range added.List("effects") {
		t.say("Done: %s", effect.Str("summary"))
	}
}

func planUndo(t *tour) {
	for _, effect := range t.call("stack_undo", `{}`).List("effects") {
		t.say("Plan: %s", effect.Str("summary"))
	}
}

func findAiring(t *tour) {
	for _, title := range t.call("media_find", `{"airing":"week"}`).List("titles") {
		t.say("%-22s %s", title.Str("title"), title.List("airs")[0].Value)
	}
}

func diagnoseSeason(t *tour) {
	for _, finding := range t.call("media_diagnose", `{"title":"The Lighthouse Ledger","season":2}`).List("findings") {
		t.say("%-40s %-9s %s", finding.Str("subject"), finding.Str("instance"), finding.Str("summary"))
	}
}

func previewRequest(t *tour) {
	for _, show := range t.call("seerr_search_media", `{"query":"The Cartographers' Club","limit":1}`).List("results") {
		t.say("%s (%s) is TMDB %s.", show.Str("title"), show.Str("year"), show.Str("tmdbId"))
		t.say("%s", t.call("seerr_request_media", `{"mediaType":"tv","tmdbId":%s,"seasons":[1]}`, show.Str("tmdbId")).Str("notice"))
	}
}

func planTriage(t *tour) {
	for _, group := range t.call("media_triage", `{}`).List("groups") {
		t.say("%s × %-19s %s", group.Str("count"), group.Str("cause"), group.Str("action"))
	}
}

func planReclaim(t *tour) {
	plan := t.call("media_reclaim", `{"freeGB":10}`)
	for _, item := range plan.List("items") {
		t.say("Would delete %s, %s GB.", item.Str("title"), item.Str("sizeGB"))
	}
	t.say("%d titles are protected, and nothing goes without your yes.", len(plan.List("kept")))
}

func gigabytes(row *jsontree.Node) string {
	size, _ := strconv.ParseFloat(row.Str("sizeBytes"), 64) // A row is nil once the tour has failed.
	return fmt.Sprintf("%.1f GB", size/1e9)
}
