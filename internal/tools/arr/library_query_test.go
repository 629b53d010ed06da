package arr_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func TestLibraryViews(t *testing.T) {
	newReader(t, bosuntest.Options{}).expect([]readCase{
		{`library "view":"series","media":[$series/1]`,
			"kind application id title sortTitle year status monitoring statistics.fileCount qualityProfile.kind qualityProfile.id qualityProfile.name tags.0.name sonarr detail rootFolder",
			`series|sonarr|1|The Lighthouse Ledger|lighthouse ledger|2021|continuing|{"monitored":true,"monitoredChildren":2,"totalChildren":3}|8|quality_profile|4|HD-1080p|favourites|` +
				`{"ended":false,"network":"Channel Meridian","seasonCount":2,"seriesType":"standard","tvdbId":810001}||`},
		{`library "view":"series","tvdbId":810008,"detail":"full"`, "rootFolder.kind rootFolder.id detail.path detail.alternateTitles",
			`root_folder|/archive/tv|/archive/tv/Biały Młyn|["The White Mill"]`},
		{`library "view":"movies","tmdbId":45745`, "kind id radarr.imdbId radarr.hasFile radarr.collection radarr.releaseDates.inCinemas statistics",
			`movie|5|tt1727587|true|{"title":"Open Movie Collection","tmdbId":900100}|2010-03-04T00:00:00Z|{"fileCount":1,"sizeOnDiskBytes":3989088000}`},
		{`library "view":"seasons","series":$series/1,"monitored":true`, "kind id title sonarr.episodeFileCount sonarr.episodeCount sonarr.totalEpisodeCount",
			"season|1/1|The Lighthouse Ledger — Season 1|6|6|6; season|1/2|The Lighthouse Ledger — Season 2|2|4|8"},
		{`library "view":"episodes","series":$series/1,"seasonNumber":0`, "kind id sonarr.seasonNumber sonarr.seriesTitle", "episode|1|0|The Lighthouse Ledger"},
		{`library "view":"episodes","series":$series/1,"monitored":false`, "id", "1"},
		{`library "view":"episodes","series":$series/8,"seasonNumber":2`, "id sonarr.hasFile", "62|false; 63|false; 64|false; 65|false"},
		{`library "view":"episode_files","series":$series/2`, "sonarr.episodeIds", "[16,17]; [18]; [19]; [20]"},
		{`library "view":"episode_files","series":$series/1,"seasonNumber":2`, "kind parent.id quality languages sonarr.episodeIds detail",
			`episode_file|1|WEBDL-1080p|["English"]|[8]|; episode_file|1|WEBDL-1080p|["English"]|[9]|`},
		{`library "view":"movie_files","movie":$movie/1,"detail":"full"`, "kind radarr.movieId releaseGroup detail.path detail.mediaInfo.audioChannels",
			"movie_file|1|TIDE|/media/movies/Nosferatu (1922)/Nosferatu (1922) Bluray-1080p.mkv|5.1"},
		{`library "view":"movie_files","movie":$movie/4`, "id", ""},
		{`library "view":"missing_episodes","pageSize":1`, "media.id media.sonarr.seriesTitle wanted.reason wanted.expectedAt", "34|Café Meridian|missing|2026-06-06T00:15:00Z"},
		{`library "view":"cutoff_unmet_episodes"`, "media.id wanted.reason", "27|cutoff_unmet; 26|cutoff_unmet; 25|cutoff_unmet"},
		{`library "view":"missing_movies","monitored":false`, "media.id wanted.expectedAt", "23|1915-09-04T00:00:00Z"},
		{`library "view":"cutoff_unmet_movies"`, "media.title media.radarr.hasFile", "Metropolis|true; Salt & Cinder|true"},
		{`library "view":"collections"`, "kind title radarr.movieCount radarr.tmdbId", "collection|Open Movie Collection|4|900100"},
		{`library "view":"collections","monitored":true`, "id", ""},
		{`library "view":"lookup","term":"lighthouse"`, "application existing.id sonarr.tvdbId radarr.tmdbId", "sonarr|1|810001|; sonarr||810104|; radarr|16||900016"},
		{`library "view":"lookup","term":"tmdb:992","applications":["radarr"]`, "title year radarr.imdbId existing", "Sherlock Jr.|1924|tt0015324|"},
	}...)
}

func TestTitleSearchFiltersAndSort(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	for filters, ids := range map[string]string{
		`"query":"LIVING dead"`: "4", `"query":"ferat"`: "1", `"query":"ete des meduses"`: "15", `"query":"mala"`: "16",
		`"query":"rodby"`: "17", `"query":"strasse"`: "18", `"query":"salt and cinder"`: "19", `"query":"Ebb/Flow"`: "20",
		`"query":"dr caligari"`: "8", `"query":"potemkin"`: "21", `"query":"ПОТЕМКИН"`: "21", `"query":"alice (1915)"`: "23",
		`"query":"no such film"`: "",

		`"year":1927`: "2; 14", `"year":1927,"hasFile":false`: "14", `"monitored":false`: "22; 23", `"imdbId":"TT0013442"`: "1",
		`"tag":"Kids"`: "6; 12; 16; 22", `"tag":$tag/4k`: "5; 19", `"qualityProfile":"ultra-hd"`: "5; 19",
		`"media":[$movie/3,$movie/2]`: "2; 3", `"year":0,"query":"","tmdbId":19,"series":""`: "2",

		`"sort":"title","pageSize":3`: "22; 23; 6", `"sort":"title_desc","pageSize":2`: "21; 24", `"sort":"year","pageSize":3`: "22; 23; 8",
		`"sort":"year_desc","pageSize":3`: "25; 24; 19", `"sort":"added_desc","pageSize":2`: "25; 24", `"sort":"size_desc","pageSize":3`: "19; 10; 15",
	} {
		r.expect(readCase{`library "view":"movies",` + filters, "id", ids})
	}
	r.expect(
		readCase{`library "view":"series","query":"copper and tide"`, "title", "Copper & Tide"},
		readCase{`library "view":"series","query":"signal noise"`, "title", "Signal/Noise"},
		readCase{`library "view":"series","query":"郵便"`, "id", "6"},
		readCase{`library "view":"series","genre":"mystery","query":"ledger"`, "id", "1"},
		readCase{`library "view":"series","genre":"comedy","query":"ledger"`, "id", ""},
	)
	if text := r.ask(`library "view":"series","genre":"whodunit"`).Text; !strings.Contains(text, `No title has the genre "whodunit"`) || !strings.Contains(text, "Mystery") {
		t.Errorf("an unknown genre passed for an empty one:\n%s", text)
	}
}

func TestCalendarDaysAreWholeInTheUsersZone(t *testing.T) {
	// Episode 12 airs on the 11th at 23:30 UTC and 35 on the 13th at 00:15. Film 24 is out on the 13th.
	for _, c := range []struct{ zone, day, want string }{
		{"UTC", "2026-06-11", "12|2026-06-11T23:30:00Z"},
		{"Europe/Berlin", "2026-06-11", ""},
		{"Europe/Berlin", "2026-06-12", "12|2026-06-12T01:30:00+02:00"},
		{"America/Los_Angeles", "2026-06-12", "35|2026-06-12T17:15:00-07:00"},
		{"America/Los_Angeles", "2026-06-13", "24|"},
	} {
		t.Run(c.zone+" "+c.day, func(t *testing.T) {
			newReader(t, bosuntest.Options{Env: []string{"TZ=" + c.zone}}).
				expect(readCase{fmt.Sprintf(`library "view":"calendar","start":%q,"end":%[1]q`, c.day), "media.id localStart", c.want})
		})
	}
}

func TestCalendarRows(t *testing.T) {
	const week = `library "view":"calendar","start":"2026-06-10","end":"2026-06-16"`
	newReader(t, bosuntest.Options{}).expect([]readCase{
		{week + `,"applications":["radarr"]`, "media.id start end radarr.anchor",
			"24|2026-06-13T00:00:00Z|2026-06-13T01:49:00Z|digitalRelease; 25|2026-06-15T00:00:00Z|2026-06-15T01:49:00Z|inCinemas"},
		{`library "view":"calendar","start":"2026-07-10","end":"2026-07-10","instance":"radarr"`, "media.id radarr.anchor", "24|physicalRelease"},
		{week + `,"monitored":true`, "media.id", "12; 35; 24; 25"},
		{week + `,"monitored":false`, "media.id seriesUnmonitored end", "57|true|2026-06-14T19:45:00Z"},
	}...)
}

func TestSnapshotIsSharedForAMinute(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	const call = `library "view":"movies","pageSize":20`
	expect := func(call, want string, reads int) {
		t.Helper()
		r.expectOutcomes(readCase{call, "continuation.total snapshotAgeSeconds", want})
		if got := r.asked(r.Sim.Radarr, "movie"); got != reads {
			t.Errorf("%s: the library was read %d times, want %d", call, got, reads)
		}
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() { r.try(call) })
	}
	callers.Wait()
	second := r.next(call, r.ask(call))

	r.remove(r.Sim.Radarr, "movie/25")
	r.Clock.Advance(59 * time.Second)
	expect(call, "25|59", 1)
	r.Clock.Advance(time.Second)
	expect(call, "24|0", 2)
	r.remove(r.Sim.Radarr, "movie/1")
	expect(call+`,"fresh":true`, "23|0", 3)
	expect(call, "23|0", 3)
	expect(second, "25|60", 3)
	r.expect(readCase{second, "id", "21; 22; 23; 24; 25"})
	if got := r.asked(r.Sim.Radarr, "system/status"); got != 1 {
		t.Errorf("the version was checked %d times", got)
	}
}

func TestEveryTitleOfALargeLibraryIsReachable(t *testing.T) {
	const seeded, generated = 25, 50_000
	if testing.Short() {
		t.Skip("builds a library of 50,000 films")
	}
	r := newReader(t, bosuntest.Options{Sim: sim.Options{Movies: generated - seeded}, Env: []string{"ARR_UPSTREAM_TIMEOUT_MS=600000"}})
	ids := r.walk(`library "view":"movies","pageSize":100,"projection":["items.id"]`, "id")
	for i, id := range ids {
		if id != strconv.Itoa(i+1) {
			t.Fatalf("record %d is %s", i+1, id)
		}
	}
	if reads := r.asked(r.Sim.Radarr, "movie"); len(ids) != generated || reads != 1 {
		t.Fatalf("%d records from %d reads", len(ids), reads)
	}
	last := r.rows(r.ask(fmt.Sprintf(`library "view":"movies","tmdbId":%d`, 2_000_000+generated-seeded-1)))[0]
	found := r.walk(fmt.Sprintf(`library "view":"movies","query":%q`, strings.ToLower(last.Str("title"))), "id")
	if slices.Index(found, "50000") != 0 {
		t.Errorf("searching for %s found %v", last.Str("title"), found)
	}
}
