package arr_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/testkit/bosuntest"
)

func TestReleaseTargets(t *testing.T) {
	newReader(t, bosuntest.Options{}).expect([]readCase{
		{`releases "target":"sonarr_episode","episode":$episode/1.10,"pageSize":2,"detail":"full"`, "indexer.id protocol seeders decision quality.name detail.customFormatScore sonarr.episodeNumbers",
			`1|usenet||{"approved":true,"rejections":[]}|Bluray-1080p|50|[3]; 2|torrent|60|{"approved":true,"rejections":[]}|Bluray-1080p|0|[3]`},
		{`releases "target":"sonarr_season","series":$series/8,"seasonNumber":2,"pageSize":1`, "sonarr.seasonNumber sonarr.fullSeason decision.approved detail", "2|true|true|"},
		{`releases "target":"radarr_movie","movie":$movie/1,"pageSize":1`, "title radarr.movieTitles ageMinutes decision.approved decision.rejections.0",
			`Nosferatu.1922.2160p.BluRay.x264-LANTERN|["Nosferatu"]|180|false|{"reason":"Bluray-2160p is not wanted in profile","type":"unknown"}`},
		{`releases "target":"prowlarr_aggregate","term":"sintel","pageSize":2,"detail":"full"`, "indexer.name publishedAt decision detail.categories detail.indexerFlags prowlarr.grabs",
			`Lantern News|2026-06-10T05:00:00Z||["Movies/HD"]||400; Harbour Tracker|2026-06-09T22:00:00Z||["Movies/HD"]|["freeleech"]|400`},
	}...)
}

func TestPagingDoesNotSearchAgain(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	films := r.walk(`releases "target":"radarr_movie","movie":$movie/4,"pageSize":10`, "reference")
	listed := r.walk(`releases "target":"prowlarr_aggregate","term":"sintel","pageSize":10`, "publishedAt")
	if slices.Sort(films); len(slices.Compact(films)) != 38 || r.asked(r.Sim.Radarr, "release") != 1 {
		t.Errorf("%d releases from %d searches", len(films), r.asked(r.Sim.Radarr, "release"))
	}
	if slices.Reverse(listed); len(listed) != 36 || !slices.IsSorted(listed) || r.asked(r.Sim.Prowlarr, "search") != 3 {
		t.Errorf("%d searches gave, oldest first, %v", r.asked(r.Sim.Prowlarr, "search"), listed)
	}
}

func TestAggregateSearchNamesTheIndexersItLacks(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	const call = `releases "target":"prowlarr_aggregate","term":"sintel","pageSize":20`
	r.Sim.Prowlarr.Intercept(func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if req.URL.Query().Get("indexerIds") == "2" {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		next.ServeHTTP(w, req)
	})
	for _, page := range []string{call, r.next(call, r.ask(call))} {
		result := r.ask(page)
		outcome := result.Get("applications.0")
		got := r.show([]bosuntest.Value{outcome}, "status data.completeness.complete data.completeness.queried data.completeness.succeeded") +
			"; " + r.show(outcome.List("data.completeness.indexers"), "indexer.id state releases")
		if want := "ok|false|4|2; 1|succeeded|12; 2|failed|0; 3|succeeded|12; 4|blocked|0"; got != want || !strings.Contains(result.Text, `lack indexer "Harbour Tracker"`) {
			t.Errorf("got %s, want %s\n%s", got, want, result.Text)
		}
	}
	r.answerWith(r.Sim.Prowlarr, "search", http.StatusUnauthorized, "")
	r.expectOutcomes(readCase{call, "status error.code", "error|upstream_authentication"})
}

func TestImportSources(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	r.expect([]readCase{
		{`inspect "source":"queue_item","queue":$queue/Cafe`, "media.name episodes.0.name seasonNumber decision.importable existingLibraryFile sourceKind",
			"Café Meridian|S01E03|1|true|false|tracked_download; Café Meridian|S01E04|1|true|false|tracked_download"},
		{`inspect "source":"queue_item","queue":$queue/Charade`, "fileName media.id quality.name decision.importable decision.rejections.0.type",
			"Charade.1963.720p.WEB-DL.x264-TIDE.mkv|10|WEBDL-720p|false|permanent"},
		{`inspect "source":"queue_item","queue":$queue/Backyard`, "media decision.rejections.0.reason", "|Unknown Series"},
		{`inspect "source":"library_context","media":$series/1,"seasonNumber":2`, "episodes.0.id existingLibraryFile sourceKind", "8|true|library_context; 9|true|library_context"},
		{`inspect "source":"library_context","media":$movie/1,"seasonNumber":0`, "fileName existingLibraryFile", "Nosferatu (1922) Bluray-1080p.mkv|true"},
	}...)
	r.expectOutcomes([]readCase{
		{`inspect "source":"queue_item","queue":$queue/Tears`, "error.code", "invalid_input"},
		{`inspect "source":"library_context","media":$episode/1.2`, "error.code", "invalid_input"},
		{`inspect "source":"library_context","media":$movie/1,"seasonNumber":1`, "error.code", "invalid_input"},
	}...)
}

func TestReprocessBuildsOnEarlierCorrections(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	disk := r.Sim.Sonarr.DiskFiles()
	file := r.rows(r.ask(`inspect "source":"queue_item","queue":$queue/Backyard`))[0]
	reprocess := func(mapping string) string {
		return `inspect "source":"candidate_reprocess","candidate":"` + file.Str("reference") + `","mapping":{` + mapping + `}`
	}
	r.expectOutcomes(readCase{reprocess(""), "error.code error.remediation", "invalid_input|Name one in mapping.media."})
	for _, c := range []struct{ mapping, want string }{
		{`"episodes":[$episode/8.62]`, "8|2|62|WEBDL-1080p|HOME|true"},
		{`"quality":"bluray-1080P","languages":["german"],"releaseGroup":"OWN"`, "8|2|62|Bluray-1080p|OWN|true"},
		{`"media":$series/1,"episodes":[$episode/1.10]`, "1|2|10|Bluray-1080p|OWN|true"},
		{`"media":$series/3`, "3|1|25|Bluray-1080p|OWN|true"}, // Sonarr reads S01E01 from the name again.
	} {
		before, result := file.Str("reference"), r.ask(reprocess(c.mapping))
		file = r.rows(result)[0]
		got := r.show(r.rows(result), "media.id seasonNumber episodes.0.id quality.name releaseGroup decision.importable")
		if got != c.want || file.Str("reference") == before || file.Str("sizeBytes") != "2147483648" || result.Str("applications.0.continuation") != "" {
			t.Errorf("%s: got %s, want %s\n%s", c.mapping, got, c.want, result.Text)
		}
	}
	if got := file.Str("languages"); got != `["German"]` {
		t.Errorf("languages %s", got)
	}
	for _, mapping := range []string{`"quality":"splendid"`, `"languages":["Klingon"]`, `"episodes":[$episode/1.10]`, `"media":$episode/1.10`} {
		r.expectOutcomes(readCase{reprocess(mapping), "error.code", "invalid_input"})
	}
	if !slices.Equal(disk, r.Sim.Sonarr.DiskFiles()) {
		t.Error("inspecting changed the disk")
	}
	r.Sim.Sonarr.RemoveFile(disk[slices.IndexFunc(disk, func(path string) bool { return strings.HasSuffix(path, file.Str("fileName")) })])
	r.expectOutcomes(readCase{reprocess(""), "error.code", "stale_reference"})
}

func TestAStrayFileIsNotJudgedUntilReprocessed(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	const name = "The.Lighthouse.Ledger.S02E03.1080p.WEB-DL.x264-TIDE.mkv"
	r.Sim.Sonarr.ResizeFile("/media/tv/The Lighthouse Ledger/"+name, 2<<30)
	result := r.ask(`inspect "source":"library_context","media":$series/1`)
	file := result.Row("applications.0.data.candidates", "fileName", name)
	if file.Str("existingLibraryFile") != "false" || !strings.Contains(result.Text, "not been judged") {
		t.Fatalf("want the file and a warning:\n%s", result.Text)
	}
	r.expect(readCase{`inspect "source":"candidate_reprocess","candidate":"` + file.Str("reference") + `"`, "episodes.0.id quality.name decision.importable", "10|WEBDL-1080p|true"})
	r.expectOutcomes(readCase{`inspect "source":"library_context","media":$series/2`, "warnings", "[]"})
}
