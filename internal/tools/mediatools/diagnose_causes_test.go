package mediatools_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/sim"
	"bosun/internal/sim/docker"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/seerr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

// diagnoseScene is a state of the stack and what a diagnosis of it must say.
type diagnoseScene struct {
	name    string
	arrange func(*bosuntest.Bosun)
	ask     bosuntest.Args
	// causes is every finding's, in order. fix is the first one's tool, or blank for words alone.
	causes, fix, says string
}

// The film London After Midnight and S02E01 of Biały Młyn are monitored, missing and never searched for.
const diagnoseFilm, diagnoseSeries, diagnoseEpisode = 14, 8, 62

func diagnoseAsk(title string, more ...any) bosuntest.Args {
	args := bosuntest.Args{"title": title}
	for pair := range slices.Chunk(more, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return args
}

func diagnoseRevise(app *sim.App, list string, change func(servarr.Object)) {
	app.Revise(list, func(records []servarr.Object) []servarr.Object {
		for _, record := range records {
			change(record)
		}
		return records
	})
}

func diagnoseWarn(app *sim.App, source, severity, message string) {
	app.Revise("health", func([]servarr.Object) []servarr.Object {
		return []servarr.Object{app.Health(source, severity, message)}
	})
}

func diagnoseScenes() []diagnoseScene {
	type bosun = *bosuntest.Bosun
	ask := diagnoseAsk
	film, searched := ask("London After Midnight"), ask("London After Midnight", "searchReleases", true)
	episode := ask("Biały Młyn", "season", 2, "episode", 1)
	snag := func(s pvr.Snag) func(bosun) { return func(b bosun) { b.Sim.SnagMovie(s, diagnoseFilm) } }
	plight := func(p pvr.Plight) func(bosun) { return snag(pvr.Snag{Plight: p, Age: time.Hour}) }
	offers := func(releases ...[]string) func(bosun) {
		return func(b bosun) { b.Sim.Films().OfferOnly(diagnoseFilm, releases...) }
	}
	rejected := func(reasons ...string) func(bosun) { return offers(reasons, []string{"Wrong movie"}) }
	beside := func(reason string) func(bosun) { return offers([]string{}, []string{reason}) }
	request := func(r seerr.Request) func(bosun) { return func(b bosun) { b.Sim.Seerr.Put(r) } }
	const day = 24 * time.Hour
	return []diagnoseScene{
		{"nobody asked", nil, ask("Sherlock Jr."), "not_requested not_in_library", "seerr_request_media", ""},
		{"nobody asked for a series", nil, ask("Moss Valley Vets"), "not_requested not_in_library", "seerr_request_media", ""},
		{"another season was asked for", request(seerr.Request{Title: seerr.Show(910101), Seasons: []int{1}}),
			ask("The Cartographers' Club", "season", 2), "not_requested not_in_library", "seerr_request_media", "season 2"},
		{"blocklisted in Seerr", nil, ask("Reefer Madness"), "request_refused", "", "blocklist"},
		{"quota used up", func(b bosun) { b.Sim.Seerr.UseUpQuota(2); b.Caller.SeerrUser = 2 }, ask("Sherlock Jr."), "request_refused", "", "1 of 1"},
		{"someone else's quota used up", func(b bosun) { b.Sim.Seerr.UseUpQuota(2) }, ask("Sherlock Jr."), "not_requested not_in_library", "seerr_request_media", ""},
		{"no right to request", func(b bosun) { b.Caller.SeerrUser = 4 }, ask("Sherlock Jr."), "request_refused", "", "permission"},
		{"pending", nil, ask("The Gold Rush"), "request_pending", "", "request 8"},
		{"pending in 4K beside an HD copy", request(seerr.Request{Title: seerr.Movie(653), Is4K: true}), ask("Nosferatu"), "request_pending none", "", "in 4K"},
		{"pending, but the library is after it anyway", request(seerr.Request{Title: seerr.Movie(900014)}), film, "never_searched", "media_add", ""},
		{"pending for an unmonitored film", func(b bosun) {
			b.Sim.Films().SetMonitored(diagnoseFilm, false)
			b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(900014)})
		}, film, "request_pending title_unmonitored", "", ""},
		{"declined", nil, ask("Shopping Hour"), "request_declined", "", "guest"},
		{"declined and asked for again", request(seerr.Request{Title: seerr.Show(910105), Seasons: []int{1}}), ask("Shopping Hour"), "request_pending", "", ""},
		{"failed hand-off", nil, ask("Steamboat Bill, Jr."), "request_failed", "", "retry"},
		{"failed hand-off, retried", func(b bosun) { b.Sim.Seerr.Retry(6); b.Sim.Step(); b.Sim.Step() }, ask("Steamboat Bill, Jr."), "never_searched", "media_add", ""},
		{"no default server", func(b bosun) {
			b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr[0].IsDefault = false })
			b.Sim.Seerr.Approve(8)
		}, ask("The Gold Rush"), "request_not_routed", "media_add", "no default server"},
		{"approved and routed", func(b bosun) { b.Sim.Seerr.Approve(8); b.Sim.Step(); b.Sim.Step() }, ask("The Gold Rush"), "never_searched", "media_add", "A search is under way"},
		{"no TVDB id", func(b bosun) { b.Sim.Seerr.DropTVDB(910103) }, ask("Moss Valley Vets"), "no_tvdb_match not_in_library", "", "TMDB 910103"},
		{"no TVDB id, but in Sonarr", func(b bosun) { b.Sim.Seerr.DropTVDB(910005) }, ask("Signal/Noise"), "none", "", ""},
		{"removed since its request", request(seerr.Request{Title: seerr.Movie(992), Status: seerr.Completed}), ask("Sherlock Jr."), "not_in_library", "media_add", "removed since"},
		{"deleted at TMDB", func(b bosun) { b.Sim.Films().Delist(diagnoseFilm) }, film, "metadata_removed", "", "TMDB"},
		{"deleted at TheTVDB", func(b bosun) { b.Sim.Shows().Delist(diagnoseSeries) }, episode, "metadata_removed", "", "TheTVDB"},
		{"deleted at TMDB, but on disk", func(b bosun) { b.Sim.Films().Delist(1) }, ask("Nosferatu"), "none", "", ""},

		{"unmonitored film", nil, ask("Alice in Wonderland", "year", 1915), "title_unmonitored", "media_add", ""},
		{"unmonitored film on disk", nil, ask("Alice in Wonderland", "year", 1903), "none", "", ""},
		{"unmonitored series", nil, ask("Straße der Uhren", "season", 1), "title_unmonitored none", "media_add", "S01E03-E04"},
		{"unmonitored episode", func(b bosun) { b.Sim.Shows().SetEpisodesMonitored(false, diagnoseEpisode, diagnoseEpisode+1) },
			episode, "episode_unmonitored", "media_add", "also monitors 1 other episode"},
		{"its neighbour is unmonitored", func(b bosun) { b.Sim.Shows().SetEpisodesMonitored(false, diagnoseEpisode+1) }, episode, "never_searched", "media_add", ""},
		{"airs tomorrow", nil, ask("The Lighthouse Ledger", "season", 2, "episode", 5), "not_aired", "", "2026-06-11T23:30:00Z"},
		{"has just aired", func(b bosun) { b.Clock.Advance(36 * time.Hour) }, ask("The Lighthouse Ledger", "season", 2, "episode", 5), "never_searched", "media_add", "aired only"},
		{"a season that is not announced", nil, ask("The Lighthouse Ledger", "season", 9), "not_aired", "", "S02E08"},
		{"only in cinemas", nil, ask("Winter Signal", "searchReleases", true), "not_released", "", "2026-06-13"},
		{"unreleased and unmonitored", func(b bosun) { b.Sim.Films().SetMonitored(25, false) }, ask("The Glass Orchard"), "not_released title_unmonitored", "", "search=false"},
		{"released since", func(b bosun) { b.Clock.Advance(4 * day) }, ask("Winter Signal"), "never_searched", "media_add", ""},

		{"no indexer searches", func(b bosun) {
			diagnoseRevise(b.Sim.Radarr, "indexer", func(x servarr.Object) { x["enableAutomaticSearch"] = false })
		}, searched, "no_usable_indexer", "", "automatic search"},
		{"indexers are for another tag", func(b bosun) {
			diagnoseRevise(b.Sim.Radarr, "indexer", func(x servarr.Object) { x["tags"] = []int{2} })
		}, film, "no_usable_indexer", "", "tags"},
		{"indexers are for its tag", func(b bosun) {
			diagnoseRevise(b.Sim.Radarr, "indexer", func(x servarr.Object) { x["tags"] = []int{2, 4} })
		}, film, "never_searched", "media_add", ""},
		{"all indexers fail", func(b bosun) {
			diagnoseWarn(b.Sim.Radarr, "IndexerStatusCheck", "error", "All indexers are unavailable due to failures")
		}, searched, "indexers_failing", "", "All indexers"},
		{"Prowlarr rests the only indexer", func(b bosun) {
			diagnoseRevise(b.Sim.Radarr, "indexer", func(x servarr.Object) { x["enableAutomaticSearch"] = x["id"] == 4 })
			b.Sim.Radarr.Revise("health", func([]servarr.Object) []servarr.Object { return nil })
		}, film, "indexers_failing", "", "2026-06-10T18:00:00Z"},
		{"never searched, with one indexer failing", nil, film, "never_searched", "media_add", ""},
		{"an acceptable release exists", offers([]string{}, []string{"Release is blocklisted"}), searched, "never_searched", "media_add", "acceptable"},
		{"nothing at the indexers", offers(), searched, "no_releases", "", "3 indexers"},
		{"searched in vain", func(b bosun) { b.Sim.Shows().NoteSearch(diagnoseEpisode) }, episode, "not_grabbed", "media_diagnose", "may only have listed releases"},

		{"quality", rejected("HDTV-720p is not wanted in profile"), searched, "rejected_quality", "", "HDTV-720p"},
		{"format score", rejected("Custom Formats x265 have score -100 below Movie's profile minimum 0"), searched, "rejected_format_score", "", ""},
		{"language", rejected("Original Language (English) is wanted, but found French"), searched, "rejected_language", "", ""},
		{"size", rejected("41.2 GB is larger than maximum allowed 6.7 GB (for London After Midnight)"), searched, "rejected_size", "", ""},
		{"rule", rejected("Contains these ignored terms: is not wanted in profile"), searched, "rejected_rule", "", ""},
		{"seeders, among samples and other qualities", nil, searched, "rejected_seeders rejected_unknown", "", "Minimum seeders"},
		{"a reason in another language", rejected("Qualität ist im Profil nicht erwünscht"), searched, "rejected_unknown", "", "does not understand"},
		{"retention", rejected("Older than configured retention"), searched, "rejected_rule", "", "retention"},
		{"blocklist", rejected("Release is blocklisted"), searched, "rejected_blocklisted", "", ""},
		{"mismatch", func(b bosun) {
			b.Sim.Shows().OfferOnly(diagnoseSeries, []string{"Wrong episode"}, []string{"Unknown Series"})
		},
			ask("Biały Młyn", "season", 2, "episode", 1, "searchReleases", true), "rejected_mismatch", "", ""},
		{"a low score beside an acceptable release", beside("Custom Formats x265 have score -100 below Movie's profile minimum 0"), searched, "never_searched", "media_add", "acceptable"},
		{"another film in another language", offers([]string{"Wrong movie", "Original Language (English) is wanted, but found French"}), searched, "rejected_mismatch", "", ""},
		{"a sample that is too small", offers([]string{"Sample", "12 MB is smaller than minimum allowed 600 MB"}), searched, "rejected_rule", "", "samples"},
		{"another film with few seeders", offers([]string{"Unknown Movie", "Not enough seeders: 0. Minimum seeders: 1"}), searched, "rejected_mismatch", "", ""},
		{"no room for any release", rejected("Importing after download will exceed available disk space"), searched, "disk_full", "", ""},

		{"delayed", nil, ask("Detour"), "delay_profile", "", "2026-06-10T13:35:00Z"},
		{"client down", nil, ask("The Kid"), "client_unavailable", "", ""},
		{"VPN unhealthy", func(b bosun) { b.Sim.Docker.Edit("gluetun", func(c *docker.Container) { c.Health = "unhealthy" }) },
			ask("The Cabinet of Dr. Caligari"), "client_offline", "", "gluetun"},
		{"client disconnected", func(b bosun) { b.Sim.QBittorrent.Change(func(s *downloader.State) { s.Connection = "disconnected" }) },
			ask("The Cabinet of Dr. Caligari"), "client_offline", "", "Blocklist nothing"},
		{"paused", nil, ask("Safety Last!"), "download_paused", "", ""},
		{"downloading, with another client down", nil, ask("Tears of Steel"), "downloading", "", ""},
		{"resumed in the client, ahead of the queue", func(b bosun) { b.Sim.QBittorrent.Update("Safety", func(i *downloader.Item) { i.Paused = false }) }, ask("Safety Last!"), "downloading", "", ""},
		{"a season pack", nil, ask("Copper & Tide", "season", 2), "downloading", "", "season 2"},
		{"dead torrent", snag(pvr.Snag{Plight: pvr.Stalled, Age: 3 * day}), film, "download_stalled", "media_triage", "dead"},
		{"stalled, in German and with its client unknown to bosun", func(b bosun) {
			b.Sim.Radarr.SpeakGerman()
			b.Sim.QBittorrent.Update(b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled}, diagnoseFilm), func(i *downloader.Item) { i.ID = strings.Repeat("0", 40) })
		}, film, "download_unclear", "", "does not understand"},
		{"stalled, in German", func(b bosun) { b.Sim.Radarr.SpeakGerman(); plight(pvr.Stalled)(b) }, film, "download_stalled", "", "Wait"},
		{"briefly stalled", plight(pvr.Stalled), film, "download_stalled", "", "Wait"},
		{"dead torrent of an unreleased film", func(b bosun) { b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: 3 * day}, 25) },
			ask("The Glass Orchard"), "download_stalled not_released", "", "probably fake"},
		{"failed", nil, ask("Night of the Living Dead"), "download_failed", "media_add", "Manually marked"},
		{"failed, and a new one is coming", func(b bosun) { b.Sim.SnagMovie(pvr.Snag{}, 4) }, ask("Night of the Living Dead"), "downloading", "", ""},
		{"failed, and the rest are blocklisted", func(b bosun) { b.Sim.Films().OfferOnly(4, []string{"Release is blocklisted"}) },
			ask("Night of the Living Dead", "searchReleases", true), "rejected_blocklisted download_failed", "", ""},
		{"ignored", nil, ask("Rødby Ferry"), "download_lost", "media_add", "ignored"},
		{"taken from the client", func(b bosun) { b.Sim.Films().Withdraw(b.Sim.SnagMovie(pvr.Snag{Age: time.Hour}, diagnoseFilm), true) }, film, "download_lost", "media_add", ""},
		{"grabbed, and not in the queue yet", func(b bosun) { b.Sim.Films().Withdraw(b.Sim.SnagMovie(pvr.Snag{}, diagnoseFilm), true) }, film, "downloading", "", "just been grabbed"},

		{"an executable", plight(pvr.Executable), film, "dangerous_file", "media_triage", "Never open or import"},
		{"an executable as an upgrade", func(b bosun) { b.Sim.SnagMovie(pvr.Snag{Plight: pvr.DangerousFile}, 1) }, ask("Nosferatu"), "dangerous_file none", "media_triage", ""},
		{"a release named like a warning", snag(pvr.Snag{Name: "Caution: Found executable file"}), film, "downloading", "", ""},
		{"a release named like a path", snag(pvr.Snag{Plight: pvr.NoAudio, Name: "[x] is not a valid local path"}), film, "import_rejected", "media_triage", "no sound"},
		{"a release named like an archive", snag(pvr.Snag{Plight: pvr.NotInRelease, Name: "Found archive file"}), film, "import_unmatched", "", ""},
		{"a release named like a TBA title", func(b bosun) {
			b.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.NotInRelease, Name: "Episode has a TBA title"}, diagnoseEpisode)
		}, episode, "import_unmatched", "", ""},
		{"finished, and about to be imported", plight(pvr.Finished), film, "downloading", "", "about to be imported"},
		{"write failed for want of room", func(b bosun) { plight(pvr.WriteFailed)(b); b.Sim.Radarr.SetFreeSpace("/media", 1<<20) }, film, "disk_full", "", ""},
		{"foreign path", plight(pvr.ForeignPath), film, "import_path", "", ""},
		{"write failed", plight(pvr.WriteFailed), film, "import_write_failed", "", ""},
		{"no room to import", plight(pvr.NoSpace), film, "disk_full", "", ""},
		{"full before any grab", func(b bosun) { b.Sim.Radarr.SetFreeSpace("/media", 1<<20) }, film, "disk_full", "", ""},
		{"another disk is full", func(b bosun) { b.Sim.Radarr.SetFreeSpace("/archive", 1<<20) }, film, "never_searched", "media_add", ""},
		{"archive", plight(pvr.Archive), film, "import_archive", "", ""},
		{"matched by id", nil, ask("His Girl Friday"), "import_unmatched", "media_triage", ""},
		{"title TBA", func(b bosun) { b.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.TitleTBA}, diagnoseEpisode) }, episode, "import_title_tba", "", ""},
		{"sample", plight(pvr.Sample), film, "import_rejected", "media_triage", ""},
		{"a refused upgrade", nil, ask("Charade"), "none", "", "another copy"},
		{"imports off", func(b bosun) { b.Sim.SetImports(false); plight(pvr.Finished)(b) }, film, "import_disabled", "", ""},
		{"imports off, with nothing to import", func(b bosun) { b.Sim.SetImports(false) }, ask("Nosferatu"), "none", "", ""},

		{"root inaccessible", func(b bosun) {
			diagnoseRevise(b.Sim.Radarr, "rootfolder", func(root servarr.Object) { root["accessible"] = root["path"] != "/media/movies" })
		}, searched, "storage_offline", "", ""},
		{"root empty", func(b bosun) { b.Sim.Films().Unmount("/media/movies"); b.Sim.Plex.Rescan() }, ask("Nosferatu"), "storage_offline", "", "before any scan"},
		{"another root empty", func(b bosun) { b.Sim.Films().Unmount("/archive/movies") }, ask("Nosferatu"), "none", "", ""},
		{"deleted by hand", func(b bosun) { b.Sim.Shows().EraseFile(59, "Manual") }, ask("Biały Młyn", "season", 1), "file_deleted none", "media_add", "S01E01"},
		{"deleted and unmonitored", func(b bosun) { b.Sim.Films().EraseFile(22, "MissingFromDisk") },
			ask("Alice in Wonderland", "year", 1903), "file_deleted title_unmonitored", "media_add", "vanished"},
		{"gone behind the app's back", func(b bosun) { b.Sim.Films().EraseFile(1, "") }, ask("Nosferatu"), "file_deleted", "", "yet to notice"},
		{"deleted for an upgrade that came", nil, ask("Nosferatu"), "none", "", "plex and jellyfin"},
		{"cut short", func(b bosun) { b.Sim.Films().Probe(1, func(m *pvr.MediaInfo) { m.RunTime = "1:58" }) }, ask("Nosferatu"), "file_unplayable", "", "1:58 of 94"},
		{"a short film", nil, ask("Big Buck Bunny"), "none", "", ""},
		{"no sound", func(b bosun) {
			b.Sim.Films().Probe(6, func(m *pvr.MediaInfo) { m.AudioCodec, m.AudioChannels = "", 0 })
		}, ask("Big Buck Bunny"), "file_unplayable", "", "no sound"},
		{"a silent film", func(b bosun) {
			b.Sim.Films().Probe(1, func(m *pvr.MediaInfo) { m.AudioCodec, m.AudioChannels = "", 0 })
		}, ask("Nosferatu"), "none", "", ""},
		{"a reported fault", nil, ask("Metropolis"), "file_unplayable", "", "video issue"},
		{"reported subtitles", func(b bosun) { b.Sim.Seerr.Report(seerr.Movie(653), seerr.Issue{Type: seerr.SubtitleIssue}) }, ask("Nosferatu"), "none", "", ""},

		{"not on Plex", func(b bosun) { b.Sim.Plex.Drop("Sintel") }, ask("Sintel"), "server_not_scanned", "plex_change", "plays on jellyfin"},
		{"an episode not on Jellyfin", func(b bosun) { b.Sim.Jellyfin.Drop("Signal/Noise S01E03") }, ask("Signal/Noise"), "server_not_scanned none", "apps_run", "S01E01-E02, S01E04"},
		{"two episodes in one file", nil, ask("Copper & Tide", "season", 1, "episode", 2), "none", "", ""},
		{"outside the library's folders", func(b bosun) { b.Sim.Plex.SetFolders("Movies", "/media/movies"); b.Sim.Plex.Drop("Sintel") },
			ask("Sintel"), "server_not_scanned", "plex_change", "includes its folder"},
		{"taken for another film", func(b bosun) { b.Sim.Plex.Mismatch("Sintel", "Tinsel", 777) }, ask("Sintel"), "server_mismatched", "", "Tinsel"},
		{"an unmatched series", func(b bosun) { b.Sim.Jellyfin.Mismatch("Signal/Noise", "signal", 0) }, ask("Signal/Noise"), "server_mismatched", "", "season 1"},
		{"hidden from its requester", func(b bosun) { b.Sim.Jellyfin.Hide("Movies", "guest") }, ask("Big Buck Bunny"), "server_no_access", "", "guest"},
		{"hidden from someone else", func(b bosun) { b.Sim.Jellyfin.Hide("Movies", "kids") }, ask("Big Buck Bunny"), "none", "", "hidden from kids"},
		{"hidden from the user named", func(b bosun) { b.Sim.Jellyfin.Hide("Movies", "kids") }, ask("Big Buck Bunny", "user", "Kids"), "server_no_access", "", ""},
		{"another library is hidden", func(b bosun) { b.Sim.Jellyfin.Hide("TV Shows", "guest") }, ask("Big Buck Bunny"), "none", "", ""},
		{"Seerr still waits", func(b bosun) { b.Sim.Seerr.Pin(seerr.Movie(653), seerr.Status{Standard: seerr.Processing}) }, ask("Nosferatu"), "request_status_stale none", "", "processing"},
		{"Seerr has it, and nobody else", func(b bosun) { b.Sim.Seerr.Pin(seerr.Movie(900014), seerr.Status{Standard: seerr.Available}) },
			film, "never_searched request_status_stale", "media_add", "Availability Sync"},
	}
}

// lookAlikes names for each cause a scene that has part of its evidence, and must not be taken for it.
var lookAlikes = map[diagnose.Cause]string{
	"not_requested":         "removed since its request",
	"request_refused":       "someone else's quota used up",
	"request_pending":       "pending, but the library is after it anyway",
	"request_declined":      "declined and asked for again",
	"request_failed":        "failed hand-off, retried",
	"request_not_routed":    "approved and routed",
	"no_tvdb_match":         "no TVDB id, but in Sonarr",
	"not_in_library":        "unmonitored film",
	"metadata_removed":      "deleted at TMDB, but on disk",
	"title_unmonitored":     "unmonitored film on disk",
	"episode_unmonitored":   "its neighbour is unmonitored",
	"not_aired":             "has just aired",
	"not_released":          "released since",
	"no_usable_indexer":     "indexers are for its tag",
	"indexers_failing":      "never searched, with one indexer failing",
	"never_searched":        "searched in vain",
	"not_grabbed":           "nothing at the indexers",
	"rejected_unknown":      "retention",
	"no_releases":           "all indexers fail",
	"rejected_quality":      "rule",
	"rejected_format_score": "a low score beside an acceptable release",
	"rejected_language":     "another film in another language",
	"rejected_size":         "a sample that is too small",
	"rejected_rule":         "format score",
	"rejected_seeders":      "another film with few seeders",
	"rejected_blocklisted":  "an acceptable release exists",
	"rejected_mismatch":     "quality",
	"delay_profile":         "client down",
	"client_unavailable":    "downloading, with another client down",
	"client_offline":        "dead torrent",
	"download_paused":       "resumed in the client, ahead of the queue",
	"downloading":           "briefly stalled",
	"download_stalled":      "VPN unhealthy",
	"download_failed":       "failed, and a new one is coming",
	"download_unclear":      "stalled, in German",
	"download_lost":         "grabbed, and not in the queue yet",
	"dangerous_file":        "a release named like a warning",
	"import_path":           "a release named like a path",
	"import_write_failed":   "write failed for want of room",
	"disk_full":             "another disk is full",
	"import_archive":        "a release named like an archive",
	"import_unmatched":      "finished, and about to be imported",
	"import_title_tba":      "a release named like a TBA title",
	"import_rejected":       "a refused upgrade",
	"import_disabled":       "imports off, with nothing to import",
	"storage_offline":       "another root empty",
	"file_deleted":          "deleted for an upgrade that came",
	"file_unplayable":       "a silent film",
	"server_not_scanned":    "two episodes in one file",
	"server_mismatched":     "not on Plex",
	"server_no_access":      "hidden from someone else",
	"request_status_stale":  "pending in 4K beside an HD copy",
}

func sceneNamed(t *testing.T, name string) diagnoseScene {
	t.Helper()
	scenes := diagnoseScenes()
	at := slices.IndexFunc(scenes, func(s diagnoseScene) bool { return s.name == name })
	if at < 0 {
		t.Fatalf("no scene is named %q", name)
	}
	return scenes[at]
}

func diagnoseCauses(r bosuntest.Result) string {
	return strings.Join(r.Column("findings", "cause"), " ")
}

func TestDiagnoseHasASceneAndALookAlikeForEveryCause(t *testing.T) {
	causes := diagnose.Causes()
	if len(causes) != 52+1 {
		t.Errorf("there are %d causes with none", len(causes))
	}
	scenes := diagnoseScenes()
	for _, cause := range causes {
		if !slices.ContainsFunc(scenes, func(s diagnoseScene) bool { return strings.Fields(s.causes)[0] == string(cause) }) {
			t.Errorf("no scene leads with %s", cause)
		}
		if cause != diagnose.None && slices.Contains(strings.Fields(sceneNamed(t, lookAlikes[cause]).causes), string(cause)) {
			t.Errorf("the look-alike of %s has it", cause)
		}
	}
}

func TestDiagnoseFindsEachCauseAndNoLookAlike(t *testing.T) {
	for at, scene := range diagnoseScenes() {
		// The scenes differ in their facts, and hardly in how those are gathered.
		if testing.Short() && at%4 != 0 {
			continue
		}
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			b := bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Observe: bosuntest.CheckLater(t)}})
			if scene.arrange != nil {
				scene.arrange(b)
			}
			got := b.Call("media_diagnose", scene.ask)
			if diagnoseCauses(got) != scene.causes || got.Str("findings.0.fix.tool") != scene.fix || !strings.Contains(got.Text, scene.says) || got.Str("unchecked") != "[]" {
				t.Fatalf("want %s, fixed by %q, saying %q:\n%s", scene.causes, scene.fix, scene.says, got.Text)
			}
			if sent := sentTo(b.Sim.Sonarr) + sentTo(b.Sim.Radarr); sent != "" || scene.ask["searchReleases"] == nil && diagnoseSearches(b) > 0 {
				t.Errorf("it wrote %q and searched %d times", sent, diagnoseSearches(b))
			}
			for at, finding := range got.List("findings") {
				if finding.Str("evidence") == "[]" || finding.Str("instance") == "" || at == 0 && finding.Str("cause") != "none" && finding.Str("fix.advice") == "" {
					t.Errorf("incomplete: %s", finding)
				}
				if name := finding.Str("fix.tool"); name != "" {
					answer := b.Call(name, finding.Get("fix.arguments").Raw.(map[string]any))
					if strings.HasPrefix(name, "media_") && name != "media_diagnose" && answer.Str("status") != "planned" {
						t.Errorf("the fix for %s would do nothing:\n%s", finding.Str("cause"), answer.Text)
					}
				}
			}
			// With nothing but the media group, a fix is still a call that works, or else words.
			narrow := b.As(gate.Caller{Name: "narrow", Profile: gate.Manage, Groups: []gate.Group{"media"}})
			if narrow.Person = bosuntest.Yes; scene.fix == "" || scene.ask["searchReleases"] != nil {
				return
			}
			fix := narrow.Call("media_diagnose", scene.ask).Get("findings.0.fix")
			if offered := fix.Str("tool"); (offered != "") != strings.HasPrefix(scene.fix, "media_") || fix.Str("advice") == "" {
				t.Errorf("the media group is offered %s", fix)
			} else if offered != "" && offered != "media_diagnose" {
				if done := narrow.Call(offered, applying(fix.Get("arguments").Raw.(map[string]any))); done.Str("status") != "applied" {
					t.Error(done.Text)
				}
			}
		})
	}
}
