package mediatools_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

func reclaimTorrent(t *testing.T, b *bosuntest.Bosun, is func(downloader.Item) bool) string {
	t.Helper()
	items := b.Sim.QBittorrent.Items()
	at := slices.IndexFunc(items, is)
	if at < 0 {
		t.Fatal("there is no such torrent")
	}
	return items[at].ID
}

func reclaimPotemkin(t *testing.T, b *bosuntest.Bosun) string {
	return reclaimTorrent(t, b, func(i downloader.Item) bool { return i.Category == "movies" && !i.Private && i.Ratio > 2 })
}

// reclaimUncross gives the seeded cross-seed files of its own.
func reclaimUncross(t *testing.T, b *bosuntest.Bosun) {
	id := reclaimTorrent(t, b, func(i downloader.Item) bool { return i.Category == "cross-seed" })
	b.Sim.QBittorrent.Update(id, func(i *downloader.Item) {
		i.Name = "Other"
		i.ContentPath = "/downloads/Other"
		i.Size++
	})
}

func reclaimSeedOn(t *testing.T, b *bosuntest.Bosun, id string, ratio float64) {
	if !b.Sim.QBittorrent.Update(id, func(i *downloader.Item) { i.Ratio = ratio }) {
		t.Fatal("there is no such torrent")
	}
}

func TestReclaimClaimsNothingAcrossAnAppThatIsDown(t *testing.T) {
	for name, c := range map[string]struct {
		stop func(*sim.Stack)
		// forSpace is what goes for freeGB, and named whether Sintel then goes by name.
		forSpace []string
		named    bool
	}{
		"radarr":          {func(s *sim.Stack) { s.Radarr.Stop() }, nil, false},
		"plex":            {func(s *sim.Stack) { s.Plex.Stop() }, nil, false},
		"jellyfin":        {func(s *sim.Stack) { s.Jellyfin.Stop() }, nil, false},
		"seerr":           {func(s *sim.Stack) { s.Seerr.Stop() }, nil, true},
		"qbittorrent":     {func(s *sim.Stack) { s.QBittorrent.Stop() }, nil, true},
		"transmission":    {func(s *sim.Stack) { s.Transmission.Stop() }, nil, true},
		"deluge":          {func(s *sim.Stack) { s.Deluge.Stop() }, nil, true},
		"plex history":    {func(s *sim.Stack) { s.Plex.BreakHistory(true) }, nil, true},
		"jellyfin users":  {func(s *sim.Stack) { s.Jellyfin.BreakHistory(true) }, nil, true},
		"maintainerr":     {func(s *sim.Stack) { s.Maintainerr.Stop() }, nil, true},
		"radarr tags":     {func(s *sim.Stack) { refuse(s.Radarr, "", "/tag") }, []string{"Straße der Uhren"}, false},
		"radarr queue":    {func(s *sim.Stack) { refuse(s.Radarr, "", "/queue") }, []string{"Straße der Uhren"}, false},
		"radarr commands": {func(s *sim.Stack) { refuse(s.Radarr, "", "/command") }, []string{"Straße der Uhren"}, false},
		"radarr history":  {func(s *sim.Stack) { refuse(s.Radarr, "", "/history") }, []string{"Straße der Uhren"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := reclaimStart(t, bosuntest.Options{})
			b.Person = bosuntest.Yes
			lost := reclaimLosses(b)
			c.stop(b.Sim)
			result := b.Call(reclaimName, bosuntest.Args{"freeGB": 500, "removeTorrents": true, "mode": "apply"})
			if !slices.Contains(result.Column("unchecked", "instance"), strings.Fields(name)[0]) || result.Str("goalReached") != "false" {
				t.Error(result.Text)
			}
			lost(c.forSpace...)
			byName := b.Try(reclaimName, bosuntest.Args{"title": "Sintel", "type": "movie", "mode": "apply"})
			if c.named {
				says(t, byName.Question, "is unknown")
				c.forSpace = append(c.forSpace, "Sintel")
			}
			lost(c.forSpace...)
		})
	}
}

func TestReclaimWithRadarrAloneDeletesOnlyByName(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Apps: []string{"radarr"}})
	b.Person = bosuntest.Yes
	lost := reclaimLosses(b)
	says(t, b.Call(reclaimName, bosuntest.Args{"freeGB": 5, "mode": "apply"}).Text, "status=unchanged", "No media server is configured", "watch_unknown")
	lost()
	question := b.Call(reclaimName, bosuntest.Args{"title": "Battleship Potemkin", "mode": "apply"}).Question
	says(t, question, "who has watched it is unknown", "not connected to", "0 bytes to 4.5 GB")
	if strings.Contains(question, "no play") || strings.Contains(question, "watchlist") {
		t.Error(question)
	}
	lost("/Броненосец Потёмкин (1925)/")
}

func TestReclaimCountsPlaysUnderAWrongMatchAndKeepsWhatNoServerLists(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Sim.Jellyfin.Watch("kids", "Sintel", b.Clock.Now())
	b.Sim.Jellyfin.Mismatch("Sintel", "Another Film", 77)
	for _, shelf := range b.Sim.Shelves() {
		shelf.Drop("Ebb/Flow")
	}
	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500})
	if plan.Row("kept", "title", "Sintel (2010)").Str("cause") != "recently_watched" || plan.Row("kept", "title", "Ebb/Flow (2014)").Str("cause") != "watch_unknown" {
		t.Error(plan.Text)
	}
}

func TestReclaimNamesRequestersAndKeepsRecentRequests(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	const guest = 2
	for tmdb, days := range map[int]int{45745: 300, 900019: 150, 900020: 10} {
		b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(tmdb), Status: seerr.Completed, By: guest, Created: b.Clock.Now().AddDate(0, 0, -days)})
	}
	b.Sim.Plex.Watch("guest", "Sintel", b.Clock.Now().AddDate(0, 0, -200))
	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500})
	items := plan.List("items")
	says(t, items[0].String(), "Sintel", `requested by \"guest\", who has watched it`)
	says(t, items[len(items)-1].String(), "Cinder", `requested by \"guest\", who has not finished it`)
	says(t, plan.Row("kept", "title", "Ebb/Flow (2014)").String(), "recently_requested", `\"guest\" requested it on 2026-05-31`)

	b.Caller.SeerrUser = guest
	if plan = b.Call(reclaimName, bosuntest.Args{"freeGB": 500}); len(plan.List("items")) > 0 || !strings.Contains(plan.Text, "only their own requests") {
		t.Error(plan.Text)
	}
}

func TestReclaimRemovesOnlyTorrentsThatOweAndShareNothing(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	potemkin := reclaimPotemkin(t, b)
	private := reclaimTorrent(t, b, func(i downloader.Item) bool {
		return i.Category == "movies" && strings.Contains(i.ContentPath, "seeding/") && i.Private
	})
	args := bosuntest.Args{"titles": []string{"Battleship Potemkin", "The Jellyfish Summer"}, "removeTorrents": true}
	if plan := b.Call(reclaimName, args); len(plan.List("effects")) != 2 || plan.Str("freedGB.min") != "0" {
		t.Fatal(plan.Text)
	}
	// The client's own goal is met, but not the ratio of 1.5 that the indexer is set up with.
	b.Sim.QBittorrent.Update(private, func(i *downloader.Item) { i.Ratio, i.RatioGoal = 1.2, 1 })
	reclaimUncross(t, b)
	held := len(b.Sim.QBittorrent.Items())
	data, _ := b.Sim.QBittorrent.Item(potemkin)
	lost := reclaimLosses(b)
	applied := b.Call(reclaimName, applyingPlan(b.Call(reclaimName, args)))
	says(t, applied.Question, "qbittorrent: Remove", "stops seeding at ratio 2.6", "It is public", "Seeding stops for 1 torrent.", "may still owe seeding")
	lost("/Броненосец Потёмкин (1925)/", "/L'Été des méduses (2016)/", data.ContentPath)
	if _, stays := b.Sim.QBittorrent.Item(potemkin); stays || len(b.Sim.QBittorrent.Items()) != held-1 {
		t.Error(applied.Text)
	}
}

func TestReclaimKeepsATorrentWhoseTitleWasNotDeleted(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Profile: gate.Unrestricted})
	reclaimUncross(t, b)
	refuse(b.Sim.Radarr, http.MethodDelete, "/movie/21")
	lost := reclaimLosses(b)
	applied := b.Call(reclaimName, bosuntest.Args{"titles": []string{"Battleship Potemkin", "Sintel"}, "removeTorrents": true, "mode": "apply"})
	if applied.Str("status") != "partial" || applied.Str("items.0.state") != "failed" || applied.Str("freedGB.max") != "3.99" {
		t.Error(applied.Text)
	}
	lost("Sintel")
	reclaimPotemkin(t, b)
}

func TestReclaimSaysWhatABinHoldsAndWhatCouldComeBack(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	editAsOwner(t, b.Sim.Radarr, "config/mediamanagement", "/1", bosuntest.Args{"recycleBin": "/archive/bin"})
	editAsOwner(t, b.Sim.Radarr, "collection/1", "", bosuntest.Args{"monitored": true})
	applied := b.Call(reclaimName, bosuntest.Args{"freeGB": 3.9, "type": "movie", "mode": "apply"})
	says(t, applied.Question, "Sintel", "recycle bin for 7 days", "holds back 4.0 GB", `"Open Movie Collection" is monitored`)
	if applied.Str("goalReached") != "false" || applied.Str("freedGB.max") != "0" || applied.Str("recycleBinGB") != "3.99" || !strings.Contains(applied.Text, "once the recycle bin") {
		t.Error(applied.Text)
	}
	if !slices.ContainsFunc(reclaimDisk(b), func(path string) bool { return strings.HasPrefix(path, "/archive/bin/Sintel") }) {
		t.Error("the film is not in the bin")
	}
}

func TestReclaimNeverDeletesAFolderThatIsInOtherUse(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Profile: gate.Unrestricted})
	editAsOwner(t, b.Sim.Radarr, "movie/14", "", bosuntest.Args{"path": "/archive/tv/Straße der Uhren/Film"})
	b.Sim.Deluge.Add(downloader.Item{Name: "Sintel.mkv", SavePath: "/archive/movies/Sintel (2010)", Size: 1e9})
	lost := reclaimLosses(b)
	b.Fails(reclaimName, bosuntest.Args{"titles": []string{"Straße der Uhren", "Sintel"}, "mode": "apply"}, "London After Midnight (1927) in radarr", "deluge seeds from its folder")
	lost()
}

func TestReclaimLooksAtEveryInstance(t *testing.T) {
	b, second := withSecond(t, bosuntest.Options{Profile: gate.Unrestricted, File: "instances:\n  sonarr:\n    read_only: true\n"})
	lost := reclaimLosses(b)
	b.Fails(reclaimName, bosuntest.Args{"title": "Sintel", "mode": "apply"}, "several instances", "radarr-4k")
	b.Fails(reclaimName, bosuntest.Args{"title": "Sintel", "instance": "radarr", "mode": "apply"}, "Sintel (2010) in radarr-4k")
	b.Fails(reclaimName, bosuntest.Args{"title": "Straße der Uhren", "instance": "sonarr", "mode": "apply"}, "read-only")
	says(t, b.Call(reclaimName, bosuntest.Args{"freeGB": 500, "mode": "apply"}).Text, "status=unchanged", "shared_folder", "read_only")
	second.Radarr.Stop()
	b.Fails(reclaimName, bosuntest.Args{"title": "Sintel", "instance": "radarr", "mode": "apply"}, "record_unknown")
	lost()
}

func TestReclaimCatchesAMisspeltKeepTagWhileAnotherAppIsUnread(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	refuse(b.Sim.Sonarr, "", "/queue")
	b.Fails(reclaimName, bosuntest.Args{"freeGB": 500, "keepTags": "kidz"}, "No instance that could be read has the tag")
}

func TestReclaimKeepsTheRecordsOfADiskThatHasGone(t *testing.T) {
	t.Parallel()
	b := reclaimStart(t, bosuntest.Options{Sim: sim.Options{Movies: 600, Observe: func(sim.Exchange) {}}})
	b.Person = bosuntest.Yes
	b.Sim.Films().Unmount("/media/movies")
	b.Sim.Films().Unmount("/archive/movies")
	says(t, b.Try(reclaimName, bosuntest.Args{"title": "Sintel", "mode": "apply"}).Text, "is kept", "Mount the folder")
	before := len(b.Sim.Radarr.Requests())
	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 5000})
	asked := len(b.Sim.Radarr.Requests()) - before
	got := b.Call(reclaimName, applyingPlan(plan))
	if asked > reclaim.MaxInspected || len(b.Sim.Radarr.Writes()) > 0 {
		t.Errorf("Radarr got %d requests, and these changes:\n%s", asked, sentTo(b.Sim.Radarr))
	}
	if !slices.Equal(got.Column("items", "instance"), []string{"sonarr"}) || !strings.Contains(got.Text, "folder_offline") {
		t.Error(got.Text)
	}
}

func TestReclaimCountsNoSpaceInAFolderThatIsEmpty(t *testing.T) {
	t.Parallel()
	b := reclaimStart(t, bosuntest.Options{})
	b.Sim.Films().Unmount("/archive/movies/Sintel (2010)")
	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500})
	if plan.Row("kept", "title", "Sintel (2010)").Str("cause") != "folder_offline" || !slices.Contains(plan.Column("items", "title"), "Ebb/Flow (2014)") {
		t.Error(plan.Text)
	}
}
