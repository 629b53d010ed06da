package diagnose

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/media"
)

var judgedAt = time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)

func inDays(days int) media.Time { return media.At(judgedAt.AddDate(0, 0, days)) }

// missingFilm is out, monitored and never searched for, with every fact known.
func missingFilm() (*Facts, *Copy) {
	title := &media.Title{
		Kind: media.KindMovie, ID: 1, TMDB: 7, Name: "Film", Year: 2000, Status: "released", Monitored: true, Runtime: 90, Path: "/films/Film",
		Movie: &media.MovieFacts{Available: true, Digital: inDays(-100)},
	}
	c := &Copy{
		Manager: &Manager{Name: "radarr"}, Title: title, Files: Known([]media.File{}), History: Known([]media.Event{}), Queue: Known([]Download{}),
		Indexers: Known(Indexers{Links: []media.IndexerLink{{Name: "One", RSS: true, Automatic: true, Interactive: true}, {Name: "One Two", Automatic: true}}}),
	}
	return &Facts{Now: judgedAt, Title: title, Copies: []*Copy{c}}, c
}

const filmPath = "/films/Film/Film.mkv"

func putOnDisk(c *Copy) {
	c.Title.FileCount = 1
	c.Files.Value = []media.File{{Path: filmPath, Added: inDays(-9), Streams: media.Streams{RunTime: "1:30:00", Resolution: "1920x1080", AudioCodec: "AAC"}}}
	c.Folders = map[string]map[string]bool{"/films/Film/": {"film.MKV": true}}
}

func serverWith(libraries []media.ServerLibrary, items ...*media.Item) []Server {
	return []Server{{Name: "plex", Index: media.NewItemIndex(judgedAt, libraries, items)}}
}

func listed(tmdb int, path string) *media.Item {
	return &media.Item{ID: path, Kind: media.KindMovie, ProviderIDs: media.ProviderIDs{TMDB: tmdb}, Paths: []string{path}}
}

func deskWith(stock media.RequestLabel, requests ...media.Request) []Desk {
	return []Desk{{Name: "seerr", Services: Known([]media.RequestService{{IsDefault: true}}), Title: media.Requestable{
		Type: media.RequestMovie, Stock: media.Stock{Standard: media.RequestState{Label: stock}}, Requests: requests,
	}}}
}

func requestThatIs(label media.RequestLabel, is4K bool) media.Request {
	return media.Request{Type: media.RequestMovie, Status: media.RequestState{Label: label}, Is4K: is4K}
}

// judged writes findings as "cause:action".
func judged(findings []Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, strings.TrimSuffix(string(f.Cause)+":"+string(f.Action), ":"))
	}
	return strings.Join(all, " ")
}

func TestJudge(t *testing.T) {
	past := func(c *Copy, kinds ...string) {
		for at, kind := range kinds {
			c.History.Value = append(c.History.Value, media.Event{Type: kind, Date: inDays(-at - 2), ClientID: "id"})
		}
	}
	unmanaged := func(f *Facts, desks []Desk) { f.Copies, f.Lacking, f.Desks = nil, []string{"radarr"}, desks }
	for _, c := range []struct {
		name, want string
		change     func(*Facts, *Copy)
	}{
		{"missing", "never_searched:get", func(*Facts, *Copy) {}},
		{"available by its setting, but not out", "not_released", func(_ *Facts, c *Copy) { c.Title.Movie.Digital = inDays(1) }},
		{"out on disc before digital", "never_searched:get", func(_ *Facts, c *Copy) { c.Title.Movie.Digital, c.Title.Movie.Physical = inDays(9), inDays(-1) }},
		{"no home date, in cinemas", "not_released", func(_ *Facts, c *Copy) { c.Title.Movie.Digital, c.Title.Status = 0, "inCinemas" }},
		{"no home date, long out", "never_searched:get", func(_ *Facts, c *Copy) { c.Title.Movie.Digital = 0 }},
		{"held by the availability delay", "not_released", func(_ *Facts, c *Copy) { c.Title.Movie.Available = false }},
		{"one indexer's name begins the other's", "never_searched:get", func(_ *Facts, c *Copy) { c.Indexers.Value.Warnings = []string{"Ausgefallen: One Two"} }},
		{"both are named, in any language", "indexers_failing", func(_ *Facts, c *Copy) { c.Indexers.Value.Warnings = []string{"Ausgefallen: One Two, One"} }},
		{"both are named, in Chinese", "indexers_failing", func(_ *Facts, c *Copy) {
			c.Indexers.Value.Warnings = []string{"下列索引器因错误不可用：One, One Two"}
		}},
		{"both are named, before a full stop", "indexers_failing", func(_ *Facts, c *Copy) {
			c.Indexers.Value.Warnings = []string{"Eivät käytettävissä: One, One Two."}
		}},
		{"no indexer at all", "no_usable_indexer", func(_ *Facts, c *Copy) { c.Indexers.Value = Indexers{AllFailing: true} }},
		{"an empty search that asked nobody", "no_usable_indexer", func(_ *Facts, c *Copy) {
			c.Indexers.Value.Links[0].Interactive, c.Releases = false, map[int][]media.Release{1: {}}
		}},
		{"an empty search of unknown indexers", "", func(_ *Facts, c *Copy) { c.Indexers, c.Releases = Read[Indexers]{}, map[int][]media.Release{1: {}} }},
		{"the last event decides", "download_lost:get", func(_ *Facts, c *Copy) { past(c, "grabbed", "download_failed") }},
		{"a rename is passed over", "file_deleted:get", func(_ *Facts, c *Copy) { past(c, "movie_file_renamed", "download_folder_imported") }},
		{"deleted while its imported download lingers", "file_deleted:get", func(_ *Facts, c *Copy) {
			c.History.Value = []media.Event{{Type: "movie_file_deleted", Details: media.EventDetails{Reason: "Manual"}}}
			c.Queue.Value = []Download{{Manager: c.Manager}}
			c.Queue.Value[0].Evidence.Status = "completed"
			c.Queue.Value[0].Evidence.TrackedState = "imported"
		}},
		{"lost, but in the client", "download_lost", func(_ *Facts, c *Copy) { past(c, "grabbed"); c.Transfers = map[string]*media.Transfer{"id": {}} }},
		{"failed and searched for since", "download_failed:ask_indexers", func(_ *Facts, c *Copy) { past(c, "download_failed"); c.Title.Movie.LastSearched = inDays(-1) }},
		{"a grab with the queue unread", "", func(_ *Facts, c *Copy) { past(c, "grabbed"); c.Queue.Known = false }},
		{"failed, with no indexer left", "indexers_failing download_failed", func(_ *Facts, c *Copy) { past(c, "download_failed"); c.Indexers.Value.AllFailing = true }},

		{"on disk", "none", func(_ *Facts, c *Copy) { putOnDisk(c) }},
		{"never looked into", "none", func(_ *Facts, c *Copy) { putOnDisk(c); c.Files.Value[0].Streams = media.Streams{} }},
		{"no picture", "file_unplayable", func(_ *Facts, c *Copy) { putOnDisk(c); c.Files.Value[0].Streams.Resolution = "0x0" }},
		{"an issue with the file before it", "none", func(f *Facts, c *Copy) {
			putOnDisk(c)
			f.Desks = deskWith(media.StockAvailable)
			f.Desks[0].Title.OpenIssues = []media.RequestIssue{{Kind: "video", Created: inDays(-10)}}
		}},
		{"an empty folder in a root that is unread", "", func(_ *Facts, c *Copy) { putOnDisk(c); clear(c.Folders["/films/Film/"]) }},
		{"listed under another mount", "none", func(f *Facts, c *Copy) { putOnDisk(c); f.Servers = serverWith(nil, listed(7, `D:\Film\Film.mkv`)) }},
		{"listed with the file before an upgrade", "server_not_scanned:scan", func(f *Facts, c *Copy) { putOnDisk(c); f.Servers = serverWith(nil, listed(7, "/films/Film/Old.mkv")) }},
		{"mismatched under another mount", "server_mismatched", func(f *Facts, c *Copy) { putOnDisk(c); f.Servers = serverWith(nil, listed(8, "/data/Film/Film.mkv")) }},
		{"a scan is running", "server_not_scanned", func(f *Facts, c *Copy) {
			putOnDisk(c)
			f.Servers = serverWith([]media.ServerLibrary{{Folders: []string{"/films"}, Scanning: true}})
		}},
		{"Seerr has had no time", "none", func(f *Facts, c *Copy) {
			putOnDisk(c)
			f.Desks, c.Files.Value[0].Added = deskWith(media.StockProcessing), inDays(0)
		}},
		{"Seerr may be right, with the server unread", "never_searched:get", func(f *Facts, _ *Copy) { f.Desks, f.Servers = deskWith(media.StockAvailable), []Server{{}} }},
		{"4K approved with no 4K server", "request_not_routed none", func(f *Facts, c *Copy) {
			putOnDisk(c)
			f.Desks = deskWith(media.StockAvailable, requestThatIs(media.RequestApproved, true))
		}},
		{"4K approved, and the 4K instance has it", "never_searched:get", func(f *Facts, c *Copy) {
			c.Manager.Name, f.Desks = "radarr-4k", deskWith(media.StockUnknown, requestThatIs(media.RequestApproved, true))
		}},

		{"unmanaged", "not_in_library:get", func(f *Facts, _ *Copy) { unmanaged(f, nil) }},
		{"unmanaged and unreleased", "not_in_library:monitor not_released", func(f *Facts, _ *Copy) { unmanaged(f, nil); f.Title.Movie.Digital = inDays(5) }},
		{"unmanaged, but on the server", "none", func(f *Facts, _ *Copy) { unmanaged(f, nil); f.Servers = serverWith(nil, listed(7, filmPath)) }},
		{"approved, with a library unread", "", func(f *Facts, _ *Copy) {
			unmanaged(f, deskWith(media.StockProcessing, requestThatIs(media.RequestApproved, false)))
			f.LibraryUnread = true
		}},
	} {
		facts, held := missingFilm()
		c.change(facts, held)
		if got := judged(Judge(facts)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAnEpisodeUnderAnotherNumberIsMismatched(t *testing.T) {
	f, c := missingFilm()
	putOnDisk(c)
	c.Title.Kind, c.Title.Movie, c.Title.Series = media.KindSeries, nil, &media.SeriesFacts{}
	c.Episodes = Known([]media.Episode{{ID: 1, Season: 2, Number: 1, HasFile: true}})
	f.Servers = serverWith(nil, &media.Item{ID: "s", Kind: media.KindSeries, ProviderIDs: media.ProviderIDs{TMDB: 7}})
	if got := judged(Judge(f)); got != "" {
		t.Errorf("with its episodes unread: %s", got)
	}
	f.Servers[0].Entries = map[string][]*media.Item{"s": {{Kind: media.KindEpisode, Season: 1, Number: 13, Paths: []string{filmPath}}}}
	if got := Judge(f); judged(got) != "server_mismatched" || got[0].Evidence[0] != "S02E01 is listed as S01E13" {
		t.Errorf("%+v", got)
	}
}

// The texts are from the apps' DecisionEngine, with their blanks filled in.
func TestRejectionTexts(t *testing.T) {
	for cause, reasons := range map[Cause][]string{
		RejectedQuality:     {"Bluray-2160p Remux is not wanted in profile"},
		RejectedFormatScore: {"Custom Formats  have score 0 below Series profile minimum 10", "Custom Formats LQ have score -9 below Movie's profile minimum 0"},
		RejectedLanguage:    {"German is wanted, but found English", "Original Language (French) is wanted, but found English"},
		RejectedSize: {
			"9 GB is larger than maximum allowed 4 GB (for 45min)", "9 MB is smaller than minimum allowed 90 MB (for 45min)",
			"90 GB is too big, maximum size is 50 GB (Settings->Indexers->Maximum Size)",
			"Runtime of all episodes is 0, unable to validate size until it is available", "Movie runtime is 0, unable to validate size until it is available",
		},
		RejectedRule: {
			"Does not contain one of the required terms: Wrong movie", "Contains these ignored terms: Not enough seeders", "Torrent is not enabled for this series",
			"Older than configured retention", "Unable to determine release group for this release", "Hardcode subs found: Generic Hardcoded Subs", "Raw Bluray release", "Sample",
			"Existing file on disk has a equal or higher Custom Format score: 5", "Series tags do not match any of the indexer tags",
		},
		RejectedSeeders:     {"Not enough seeders: 0. Minimum seeders: 1"},
		RejectedBlocklisted: {"Release is blocklisted"},
		RejectedMismatch: {
			"Unknown Series", "Unknown Movie. Unable to match to correct movie using release title.", "Wrong season", "Wrong movie", "Unable to parse release",
			"Unable to identify correct episode(s) using release name and scene mappings", "Multi-season releases are not supported", "Episode wasn't requested: 1x2",
			"Other matches an alias for series with TVDB ID: 5", "Full season pack",
		},
		DiskFull:        {"Importing after download will exceed available disk space", "Not enough free space (100 MB) to import after download: 9 MB. (Settings: Media Management: Minimum Free Space)"},
		IndexersFailing: {"Indexer One is blocked till 06/10/2026 18:00:00 due to failures, cannot grab release."},
		DelayProfile:    {"Waiting for better quality release", "Only 3 minutes old, minimum age is 30 minutes"},
	} {
		for _, reason := range reasons {
			if got := rejectionRules[ruleOf(reason)].cause; got != cause {
				t.Errorf("%q is %s, want %s", reason, got, cause)
			}
		}
	}
}

func TestTheNearestReleasesAreBlamed(t *testing.T) {
	const quality, seeders, wrong, sample = "SDTV is not wanted in profile", "Not enough seeders: 0", "Wrong movie", "Sample"
	for want, releases := range map[string][][]string{
		"rejected_seeders":                  {{quality, seeders}, {quality, seeders}, {seeders}},
		"rejected_quality rejected_seeders": {{seeders}, {quality}, {quality}, {wrong}, {wrong}, {wrong}, {sample}},
		"rejected_mismatch":                 {{wrong, quality}, {sample, wrong}},
		"rejected_rule":                     {{wrong}, {sample, seeders}},
	} {
		f, c := missingFilm()
		c.Releases = map[int][]media.Release{}
		for _, reasons := range releases {
			var r media.Release
			for _, reason := range reasons {
				r.Rejections = append(r.Rejections, media.Rejection{Reason: reason})
			}
			c.Releases[1] = append(c.Releases[1], r)
		}
		if got := judged(Judge(f)); got != want {
			t.Errorf("%v: got %q, want %q", releases, got, want)
		}
	}
}

func TestRuns(t *testing.T) {
	var all []media.Episode
	for n := range 50 {
		all = append(all, media.Episode{Season: n/10 + 1, Number: n%10 + 1})
	}
	for want, keep := range map[string]func(n int) bool{
		"seasons 1-5":                   func(int) bool { return true },
		"S01E09-E10, season 2, S03E01":  func(n int) bool { return n >= 8 && n <= 20 },
		"seasons 1-2, season 4, S05E03": func(n int) bool { return n < 20 || n/10 == 3 || n == 42 },
		"S01E01, S01E06, S02E01, S02E06, S03E01, S03E06, S04E01, S04E06 and 2 more": func(n int) bool { return n%5 == 0 },
	} {
		some := slices.DeleteFunc(slices.Clone(all), func(e media.Episode) bool { return !keep(slices.Index(all, e)) })
		if got := runs(some, all); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryCauseHasOneRank(t *testing.T) {
	if !slices.Equal(slices.Sorted(slices.Values(decisiveness[:])), slices.Sorted(slices.Values(Causes()))) {
		t.Error("decisiveness and Causes differ")
	}
}

func TestNothingUnreleasedIsSearchedForAndNoMalwareImported(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	maybe := func() bool { return random.IntN(2) == 0 }
	remarks := []string{"Caution: Found executable file", "Sample", "Found matching movie via grab history", "No audio tracks detected"}
	for range 3000 {
		f, c := missingFilm()
		early, malware := maybe(), false
		if early {
			c.Title.Movie.Digital = inDays(1 + random.IntN(90))
		}
		c.Title.Monitored, c.Title.Movie.Available, c.History.Known, c.Indexers.Known = maybe(), maybe(), maybe(), maybe()
		c.History.Value = []media.Event{{Type: []string{"grabbed", "download_failed", "movie_file_deleted", "unknown"}[random.IntN(4)]}}
		for range random.IntN(3) {
			said := []string{remarks[random.IntN(len(remarks))], remarks[random.IntN(len(remarks))]}
			malware = malware || slices.Contains(said, remarks[0])
			c.Queue.Value = append(c.Queue.Value, Download{Manager: c.Manager, Download: media.Download{
				Evidence: media.Evidence{Status: "completed", Messages: []media.StatusMessage{{Messages: said}}},
			}})
		}
		findings := Judge(f)
		if malware && findings[0].Cause != DangerousFile {
			t.Fatalf("malware does not come first: %s", judged(findings))
		}
		for _, finding := range findings {
			if advice := strings.ToLower(finding.Advice); early && (finding.Action == Get || finding.Action == AskIndexers || strings.Contains(advice, "search") || f.WorthAsking(c) != nil) {
				t.Fatalf("an unreleased film is searched for: %+v", finding)
			}
		}
	}
}
