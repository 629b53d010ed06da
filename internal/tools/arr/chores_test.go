package arr_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

func (w changeWorld) backlog(app string, pairs ...any) bosuntest.Result {
	w.T.Helper()
	return w.apply(changeOf("arr_search_start", append([]any{"target", "backlog", "application", app}, pairs...)...))
}

// searched is the ids in each search that an app was sent.
func searched(app *sim.App) string {
	var batches []string
	for _, x := range app.Writes() {
		_, rest, _ := strings.Cut(string(x.RequestBody), "[")
		ids, _, _ := strings.Cut(rest, "]")
		batches = append(batches, ids)
	}
	return strings.Join(batches, "; ")
}

func TestBacklogLeavesOutWhatIsUnairedUnmonitoredOrQueued(t *testing.T) {
	w := startChanges(t)
	w.Sim.Sonarr.Revise("health", func([]servarr.Object) []servarr.Object {
		return []servarr.Object{w.Sim.Sonarr.Health("IndexerStatusCheck", "warning", "Indexers unavailable due to failures: Open Reel (Prowlarr)")}
	})
	w.says(w.backlog("sonarr").Text, "leaves failing indexers out", "Open Reel")
	w.backlog("radarr")
	w.same("episodes", searched(w.Sim.Sonarr), "10,30,62,63,64,65")
	w.same("films", searched(w.Sim.Radarr), "4,14,17")
}

func TestBacklogTakesTurnsAndRests(t *testing.T) {
	w := startChanges(t)
	w.backlog("sonarr", "limit", 4)
	w.Sim.Settle()
	w.Clock.Advance(24 * time.Hour)
	w.backlog("sonarr", "limit", 2)
	w.same("batches", searched(w.Sim.Sonarr), "10,30,62,63; 64,65")
}

func TestBacklogFindsTheNeverSearchedAtTheEndOfALongList(t *testing.T) {
	w := startChanges(t)
	const total = 300
	reader{w.Bosun}.answer(w.Sim.Radarr, "wanted/missing", func(out http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		size, _ := strconv.Atoi(r.URL.Query().Get("pageSize"))
		var rows []string
		for i := (page - 1) * size; i < min(page*size, total); i++ {
			when := fmt.Sprintf(`,"lastSearchTime":%q`, w.Clock.Now().AddDate(0, 0, i-total).Format(time.RFC3339))
			if i == total-1 {
				when = "" // PostgreSQL sorts it last.
			}
			rows = append(rows, fmt.Sprintf(`{"id":%d,"title":"Film","status":"released","isAvailable":true%s}`, 1000+i, when))
		}
		fmt.Fprintf(out, `{"totalRecords":%d,"records":[%s]}`, total, strings.Join(rows, ","))
	})
	for rest, want := range map[int]string{7: "[1299 1000 1001]", 300: "[1299 1000]"} {
		_, plan := w.plan(changeOf("arr_search_start", "target", "backlog", "application", "radarr", "limit", 3, "restDays", rest))
		w.same("picked", fmt.Sprint(plan.Column("applications.0.data.media", "id")), want)
	}
}

func TestBacklogSearchesNothingWithoutAnIndexer(t *testing.T) {
	for health, searches := range map[string]bool{
		`{"source":"IndexerStatusCheck","type":"error","message":"All indexers are unavailable due to failures"}`:                                    false,
		`{"source":"IndexerSearchCheck","type":"warning","message":"Keine","wikiUrl":"https://wiki/#indexers-are-unavailable-due-to-failures"}`:      false,
		`{"source":"IndexerSearchCheck","type":"warning","message":"Keine","wikiUrl":"https://wiki/#no-indexers-available-with-interactive-search"}`: true,
	} {
		w := startChanges(t)
		reader{w.Bosun}.answerWith(w.Sim.Sonarr, "health", http.StatusOK, "["+health+"]")
		w.same("said so for "+health, strings.Contains(w.backlog("sonarr").Text, "no indexer to ask"), !searches)
		w.same("searched for "+health, searched(w.Sim.Sonarr) != "", searches)
	}
	w := startChanges(t)
	reader{w.Bosun}.answerWith(w.Sim.Sonarr, "health", http.StatusInternalServerError, "")
	w.same("failed", w.try(changeOf("arr_search_start", "target", "backlog", "application", "sonarr")).Failed, true)
	w.same("searches when health is unknown", searched(w.Sim.Sonarr), "")
}

func TestDigestFollowsADownloadAndADeletion(t *testing.T) {
	w := startChanges(t)
	w.Clock.Advance(30 * 24 * time.Hour)
	w.apply(changeOf("arr_search_start", "target", "sonarr_season", "series", w.series(8), "seasonNumber", 2))
	w.Sim.Settle()
	w.apply(libraryChange("delete_file", "files", w.episodeFile(1, "S01E02")))
	result := w.Call("arr_activity_query", bosuntest.Args{"view": "digest", "instance": "sonarr"})
	w.same("arrived", result.Row("applications.0.data.items", "title", "Biały Młyn").Str("episodes"), "S02E01-E04")
	deleted := result.Row("applications.0.data.items", "event", "deleted")
	w.same("deleted", deleted.Str("title")+" "+deleted.Str("episodes"), "The Lighthouse Ledger S01E02")
	w.same("old failures", result.Str("applications.0.data.totals.failed"), "0")
}

func TestDigestTellsUpgradesFromArrivalsAndDeletions(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	var rows []string
	for i, event := range []string{
		"1 downloadFolderImported", "1 movieFileDeleted Upgrade", "1 downloadFolderImported",
		"2 movieFileDeleted Upgrade", "2 downloadFolderImported",
		"3 downloadFailed", "3 downloadFailed", "3 grabbed",
		"4 movieFileDeleted MissingFromDisk", "5 movieFileDeleted Upgrade", "6 movieFileRenamed",
	} {
		f := append(strings.Fields(event), "")
		rows = append(rows, fmt.Sprintf(`{"id":%d,"movieId":%s,"movie":{"title":"F%[2]s"},"eventType":%q,"date":"2026-06-09T%02[1]d:00:00Z","data":{"reason":%[4]q}}`, i+1, f[0], f[1], f[2]))
	}
	r.answerWith(r.Sim.Radarr, "history/since", http.StatusOK, "["+strings.Join(rows, ",")+"]")
	result := r.ask(`activity "view":"digest","instance":"radarr"`)
	got := fmt.Sprint(result.Column("applications.0.data.items", "event"), result.Column("applications.0.data.items", "title"), result.Str("applications.0.data.totals"))
	if want := `[failed deleted deleted arrived upgraded] [F3 F5 F4 F1 F2]{"arrived":1,"deleted":2,"failed":1,"since":"2026-06-03T12:00:00Z","upgraded":1}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
