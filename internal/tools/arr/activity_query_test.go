package arr_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/testkit/bosuntest"
)

func TestActivityViews(t *testing.T) {
	newReader(t, bosuntest.Options{}).expect([]readCase{
		{`activity "view":"queue_status"`, "application totalCount count unknownCount errors warnings", "sonarr|13|12|1|false|true; radarr|8|7|1|false|true"},
		{`activity "view":"queue","instance":"radarr"`, "media.id kind evidence.status evidence.trackedState",
			"9|tracked_download|completed|import_blocked; 10|tracked_download|completed|import_pending; |tracked_download|completed|import_blocked; " +
				"7|tracked_download|downloading|downloading; 11|pending_release|delay|; 13|tracked_download|paused|downloading; " +
				"8|tracked_download|warning|downloading; 12|pending_release|download_client_unavailable|"},
		{`activity "view":"queue","media":[$series/2]`, "episode.id episodes.0.name episodes.3.name episodes.4 progress.sizeBytes progress.timeLeft origin.protocol languages",
			"21|S02E01|S02E04||10735074304|00:20:00|torrent|"},
		{`activity "view":"queue_details","queue":$queue/Signal,"detail":"full"`, "media.name quality languages evidence.trackedStatus evidence.statusMessages.0.title",
			`Signal/Noise|WEBDL-720p|["English"]|warning|One or more files were not imported from [redacted path]`},
		{`activity "view":"queue_details","queue":$queue/Safety`, "evidence.errorMessage", "Tracker [redacted url] did not answer for [redacted id]"},
		{`activity "view":"queue_details","queue":$queue/Backyard`, "application media origin.downloadClient", "sonarr||qBittorrent"},
		{`activity "view":"history","pageSize":1,"detail":"full"`, "eventType media.id episode.id indexer.name successful data.protocol data.downloadClient data.elapsedTimeMs",
			"grabbed|1|11|||usenet|SABnzbd|; grabbed|7||||usenet|SABnzbd|; indexer_rss|||Night Owl|false|||240"},
		{`activity "view":"history","media":[$movie/4]`, "eventType data", "download_failed|; grabbed|; download_failed|; grabbed|"},
		{`activity "view":"history","media":[$movie/7,$movie/9,$movie/8],"since":"2026-06-09T00:00:00Z"`, "media.id", "7; 9"},
		{`activity "view":"history","instance":"radarr","since":"2026-06-09T16:00:00Z","until":"2026-06-10T03:00:00Z"`, "media.id", "10; 9"},
		{`activity "view":"history","instance":"radarr","until":"2026-06-09T16:00:00Z","pageSize":2`, "media.id", "9; 13"},
		{`activity "view":"history","instance":"prowlarr","since":"2026-06-10T11:00Z"`, "id", "10"},
		{`activity "view":"blocklist","media":[$series/1]`, "id media.id episodes.0.id protocol message",
			"2|1|10|torrent|Manually marked as failed; 1|1|10|usenet|Aborted, cannot be completed - [redacted url]"},
		{`activity "view":"blocklist","media":[$movie/1]`, "id", ""},
		{`activity "view":"blocklist","since":"2026-06-05T13:00:00Z"`, "application id", "sonarr|2; radarr|2"},
		{`activity "view":"blocklist","until":"2026-06-05T12:59:59Z"`, "application id", "sonarr|1; radarr|1"},
		{`activity "view":"health","applications":["prowlarr","radarr"]`, "application severity source",
			"radarr|warning|IndexerStatusCheck; radarr|error|DownloadClientCheck; prowlarr|warning|IndexerStatusCheck; prowlarr|notice|IndexerProxyCheck"},
		{`activity "view":"commands","instance":"prowlarr"`, "id name status trigger ended", "1|ApplicationIndexerSync|completed|scheduled|2026-06-10T11:59:02Z"},
		{`activity "view":"disk_space","instance":"sonarr"`, "label freeBytes", "/|150323855360; downloads|440234147840; media|2469606195200; Archive|2469606195200"},
		{`activity "view":"indexer_status"`, "indexer disabledUntil", `{"application":"prowlarr","indexerId":4,"name":"Night Owl"}|2026-06-10T18:00:00Z`},
		{`activity "view":"indexer_statistics"`, "indexer.indexerId queries grabs failedQueries", "1|1|1|0; 2|1|0|0; 3|1|0|0; 4|1|0|1"},
		{`activity "view":"indexer_statistics","since":"2026-06-10T10:30:00Z"`, "indexer.name queries failedRssQueries", "Night Owl|0|1"},
	}...)
}

func TestADownloadHasOneIdentityInQueueAndHistory(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	identity := r.show(r.rows(r.ask(`activity "view":"queue","media":[$movie/7]`)), "origin.downloadIdentity")
	if len(identity) != 16 {
		t.Fatalf("identity %q", identity)
	}
	r.expect(readCase{`activity "view":"history","media":[$movie/7]`, "downloadIdentity", identity})
}

func TestASeriesHistoryNamesItsEpisodes(t *testing.T) {
	newReader(t, bosuntest.Options{}).expect(
		readCase{`activity "view":"history","media":[$series/1],"pageSize":1`, "episode.id episode.name", "11|S02E04"},
		readCase{`activity "view":"history","media":[$movie/7]`, "eventType episode", "grabbed|"},
	)
}

func TestAQueueThatLacksAClientsDownloadsSaysSo(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	warnings := func() string {
		return r.ask(`activity "view":"queue","instance":"radarr"`).Str("applications.0.warnings")
	}

	if got := warnings(); strings.Contains(got, "cannot reach") {
		t.Errorf("a queue with downloads warns %s", got)
	}

	r.Sim.Films().SetClientsDown(true)
	if got := warnings(); !strings.Contains(got, "cannot reach") || !strings.Contains(got, "qBittorrent") {
		t.Errorf("with the client down, the warnings are %s", got)
	}

	r.Sim.Films().SetClientsDown(false)
	r.Sim.ClearQueues()
	r.Sim.Radarr.Revise("health", func([]map[string]any) []map[string]any { return nil })
	if got := warnings(); strings.Contains(got, "cannot reach") {
		t.Errorf("a queue that is really empty warns %s", got)
	}
}

func TestWindowsDrivesKeepTheirLetters(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	r.answerWith(r.Sim.Sonarr, "diskspace", http.StatusOK, `[{"path":"C:\\","label":""},{"path":"D:\\","label":"Films"},{"path":"\\\\nas\\tv\\"}]`)

	// The simulator's two root folders are on none of these, and so follow as shares.
	r.expect(readCase{`activity "view":"disk_space","instance":"sonarr"`, "label freeBytes", "C:|; Films|; tv|; tv|2469606195200; tv|2469606195200"})
}

func TestConfigDomains(t *testing.T) {
	newReader(t, bosuntest.Options{}).expect([]readCase{
		{`config "domain":"indexers","instance":"sonarr"`, "family protocol enabled fields", "provider|usenet|true|; provider|torrent|true|; provider|torrent|true|; provider|torrent|true|"},
		{`config "domain":"indexers","instance":"prowlarr","detail":"full","pageSize":2`, "implementation fields secrets.0 secrets.2.name",
			`Newznab|[]|{"masked":true,"name":"apiKey","state":"configured"}|; Cardigann|[]|{"masked":false,"name":"username","state":"configured"}|cookie`},
		{`config "domain":"download_clients","instance":"radarr","detail":"full","pageSize":1`, "name priority fields.1 withheld.count", `qBittorrent|1|{"name":"movieCategory","value":"movies"}|7`},
		{`config "domain":"applications"`, "name syncLevel", "Sonarr|fullSync; Radarr|fullSync"},
		{`config "domain":"notifications","pageSize":1,"detail":"full"`, "implementation fields", "Discord|[]; Discord|[]; Discord|[]"},
		{`config "domain":"import_lists"`, "name enabled", "Watchlist|true; Watchlist|true"},
		{`config "domain":"metadata","instance":"radarr"`, "name enabled", "Kodi (XBMC) / Emby|false"},
		{`config "domain":"proxies"`, "name configContract", "FlareSolverr|FlareSolverrSettings"},
		{`config "domain":"quality_profiles","instance":"sonarr","detail":"full","pageSize":2`, "family name fields.0.value fields.5.name fields.5.value entries.1 entries.18",
			`profile|Any|false|cutoffName|SDTV|{"allowed":true,"name":"SDTV"}|{"name":"Trusted Group","score":50}; ` +
				`profile|HD-1080p|true|cutoffName|WEB 1080p|{"allowed":false,"name":"SDTV"}|{"name":"Trusted Group","score":50}`},
		{`config "domain":"custom_formats","instance":"sonarr"`, "name entries", `Trusted Group|[{"name":"Lantern"}]`},
		{`config "domain":"release_profiles","detail":"full"`, "fields.3", `{"name":"ignored","value":["hardsub"]}`},
		{`config "domain":"delay_profiles","instance":"radarr","detail":"full"`, "fields.4", `{"name":"torrentDelay","value":120}`},
		{`config "domain":"app_profiles","detail":"full"`, "name fields.3.name", "Standard|minimumSeeders"},
		{`config "domain":"tags","instance":"radarr"`, "name", "4k; favourites; kids; silent"},
		{`config "domain":"root_folders"`, "family name", "resource|/media/tv; resource|/archive/tv; resource|/media/movies; resource|/archive/movies"},
		{`config "domain":"remote_path_mappings","instance":"sonarr"`, "name", "/data/ → /downloads/"},
		{`config "domain":"import_list_exclusions","detail":"full"`, "name fields.0.value", "Shopping Hour|810105; Reefer Madness|37833"},
	}...)
}

func TestLibraryRowsAndSettingsShareReferences(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	film := r.rows(r.ask(`library "view":"movies","tmdbId":653,"detail":"full"`))[0]
	for domain, path := range map[string]string{"tags": "tags.0", "quality_profiles": "qualityProfile", "root_folders": "rootFolder"} {
		if all := r.walk(fmt.Sprintf(`config "domain":%q,"instance":"radarr"`, domain), "reference"); !slices.Contains(all, film.Str(path+".reference")) {
			t.Errorf("%s is not among %s %v", film.Str(path), domain, all)
		}
	}
}

func TestPagesAddUpToTheWholeList(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	for _, c := range []struct {
		call, path string
		count      int
	}{
		{`library "view":"episodes","series":$series/1`, "id", 15},
		{`library "view":"missing_episodes"`, "media.id", 17},
		{`library "view":"missing_movies"`, "media.id", 11},
		{`activity "view":"queue","instance":"sonarr"`, "reference", 9},
		{`activity "view":"history","instance":"sonarr"`, "id", 26},
		{`activity "view":"history","instance":"radarr","until":"2026-06-10T00:00:00Z"`, "id", 17},
		{`activity "view":"history","instance":"radarr","since":"2026-06-07T12:00:00Z"`, "id", 5},
		{`config "domain":"indexers","instance":"prowlarr"`, "name", 5},
		{`inspect "source":"library_context","media":$series/1`, "fileName", 8},
	} {
		whole := r.walk(c.call, c.path)
		for _, size := range []int{1, 4, c.count} {
			if paged := r.walk(fmt.Sprintf(`%s,"pageSize":%d`, c.call, size), c.path); len(whole) != c.count || !slices.Equal(paged, whole) {
				t.Errorf("%s by %d: %s, want the %d of %s", c.call, size, strings.Join(paged, " "), c.count, strings.Join(whole, " "))
			}
		}
	}
}
