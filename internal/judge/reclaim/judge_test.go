package reclaim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/media"
)

const gb = int64(1e9)

var (
	now      = time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)
	defaults = Rules{Now: now, UnwatchedDays: DefaultUnwatchedDays}
)

func ago(days int) media.Time { return media.At(now.AddDate(0, 0, -days)) }

// film is one that nothing protects.
func film(id int, size int64) *Title {
	return &Title{
		Title:    &media.Title{Kind: media.KindMovie, ID: id, TMDB: id, Name: fmt.Sprint("Film ", id), Path: fmt.Sprint("/movies/", id), Added: ago(400), FileCount: 1, SizeOnDisk: size},
		Instance: "radarr", Listed: true, Disposal: media.Disposal{Hardlinks: true},
		Detail: &Detail{Files: []media.File{{ID: id, Size: size, Added: ago(399)}}},
	}
}

func torrent(private media.Privacy, ratio, goal float64) Torrent {
	return Torrent{Client: "qbittorrent", Imported: 10 * gb, Transfer: media.Transfer{
		ID: "a", ContentPath: "/downloads/a", Size: 10 * gb, Progress: 1, State: media.TransferSeeding, Private: private, Ratio: ratio, RatioGoal: goal,
	}}
}

func played(user string, days int) []media.Viewer {
	return []media.Viewer{{User: user, UserID: user, Finished: 1, LastPlayed: ago(days)}}
}

func requested(user string, days int, state media.RequestLabel) []media.Request {
	by := media.Requester{DisplayName: user, Accounts: []media.AccountKey{media.KeyOf("", strings.ToLower(user))}}
	return []media.Request{{By: by, Created: ago(days), Status: media.RequestState{Label: state}}}
}

// hazards are the ways to protect a title, each with its cause and whether naming the title overrides it.
var hazards = []struct {
	name        string
	cause       Cause
	overridable bool
	apply       func(*Title)
}{
	{"read-only", ReadOnly, false, func(t *Title) { t.ReadOnly = true }},
	{"streaming", Streaming, false, func(t *Title) { t.Streams = []string{"guest is watching it"} }},
	{"standing tag", KeepTag, false, func(t *Title) { t.Tags = []string{"4k", "Favorites"} }},
	{"downloading", Downloading, false, func(t *Title) { t.Downloading = true }},
	{"moving", Moving, false, func(t *Title) { t.Moving = true }},
	{"unmounted", Offline, false, func(t *Title) { t.Offline = true }},
	{"not on disk", Offline, false, func(t *Title) { t.Detail.Absent = true }},
	{"shared folder", SharedFolder, false, func(t *Title) { t.SharedWith = "another" }},
	{"record unread", RecordUnknown, false, func(t *Title) { t.Unread.Record = true }},
	{"streams unread", StreamUnknown, false, func(t *Title) { t.Unread.Streams = true }},
	{"seeds in place", SeedsInPlace, false, func(t *Title) {
		t.Detail.Torrents = append(t.Detail.Torrents, Torrent{InPlace: true, Transfer: media.Transfer{Private: media.PublicTorrent}})
	}},
	{"watching unread", WatchUnknown, true, func(t *Title) { t.Unread.Watch = true }},
	{"on no server", WatchUnknown, true, func(t *Title) { t.Listed = false }},
	{"an account not covered", WatchUnknown, true, func(t *Title) { t.Uncovered = []media.WatchGap{{Server: "plex", User: "guest"}} }},
	{"begun lately", RecentlyWatched, true, func(t *Title) { t.Viewers = append(t.Viewers, media.Viewer{User: "kids", LastPlayed: ago(1)}) }},
	{"favourite", Favourite, true, func(t *Title) { t.Saved = append(t.Saved, media.Saved{User: "kids"}) }},
	{"in a playlist", InPlaylist, true, func(t *Title) { t.Saved = append(t.Saved, media.Saved{Playlist: "Friday"}) }},
	{"favourites unread", FavouritesUnknown, true, func(t *Title) { t.Unread.Saved = true }},
	{"undated play", WatchUnknown, true, func(t *Title) { t.Viewers = append(t.Viewers, media.Viewer{User: "owner", Finished: 1}) }},
	{"left half-way long ago", PartWatched, true, func(t *Title) {
		t.Viewers = append(t.Viewers, media.Viewer{User: "kids", PartWatched: true, LastPlayed: ago(900)})
	}},
	{"one of two played lately", RecentlyWatched, true, func(t *Title) { t.Viewers = slices.Concat(t.Viewers, played("owner", 300), played("guest", 90)) }},
	{"requests unread", RequestsUnknown, true, func(t *Title) { t.Unread.Requests = true }},
	{"recent request", RecentlyRequested, true, func(t *Title) { t.Requests = append(t.Requests, requested("guest", 89, media.RequestCompleted)...) }},
	{"old pending request", RecentlyRequested, true, func(t *Title) { t.Requests = append(t.Requests, requested("guest", 300, media.RequestPending)...) }},
	{"new title", RecentlyAdded, true, func(t *Title) { t.Added = ago(5) }},
	{"new file", RecentlyAdded, true, func(t *Title) { t.Detail.Files[0].Added = ago(5) }},
	{"undated file", RecentlyAdded, true, func(t *Title) { t.Detail.Files[0].Added = 0 }},
	{"running series", StillAiring, true, func(t *Title) { t.Series, t.Monitored = &media.SeriesFacts{}, true }},
	{"client unread", SeedingUnknown, true, func(t *Title) { t.Unread.Seeding = true }},
	{"client not connected", SeedingUnknown, true, func(t *Title) { t.Detail.Unseen = 1 }},
	{"private, goal unmet", SeedingDuty, true, func(t *Title) { t.Detail.Torrents = append(t.Detail.Torrents, torrent(media.PrivateTorrent, 0.4, 1)) }},
	{"privacy unknown, no goal", SeedingDuty, true, func(t *Title) { t.Detail.Torrents = append(t.Detail.Torrents, torrent(media.PrivacyUnknown, 9, 0)) }},
	{"cross-seeded", LinkedToTorrent, true, func(t *Title) {
		shared := torrent(media.PublicTorrent, 2, 0)
		shared.Shared = true
		t.Detail.Torrents = append(t.Detail.Torrents, shared)
	}},
}

func TestEachHazardKeepsATitleAndOnlySomeYieldToNaming(t *testing.T) {
	for _, h := range hazards {
		title := film(1, 10*gb)
		h.apply(title)
		if v := Judge(title, defaults); len(v.Concerns) == 0 || v.Concerns[0].Cause != h.cause {
			t.Errorf("%s: concerns are %v, want %s first", h.name, v.Concerns, h.cause)
		}
		if plan := Named([]*Title{title}, defaults); (len(plan.Delete) == 1) != h.overridable {
			t.Errorf("%s: naming deletes %d, but overridable is %t", h.name, len(plan.Delete), h.overridable)
		}
	}
}

func TestLookAlikesProtectNothing(t *testing.T) {
	for name, apply := range map[string]func(*Title){
		"nothing":            func(*Title) {},
		"another tag":        func(t *Title) { t.Tags = []string{"keeper-of-bees"} },
		"played 91 days ago": func(t *Title) { t.Viewers = played("owner", 91) },
		"declined request":   func(t *Title) { t.Requests = requested("guest", 1, media.RequestDeclined) },
		"old request":        func(t *Title) { t.Requests = requested("guest", 200, media.RequestApproved) },
		"ended series":       func(t *Title) { t.Series, t.Monitored = &media.SeriesFacts{Ended: true}, true },
		"abandoned series":   func(t *Title) { t.Series = &media.SeriesFacts{} },
		"copied from a torrent": func(t *Title) {
			t.Disposal.Hardlinks, t.Detail.Torrents = false, []Torrent{torrent(media.PublicTorrent, 0, 0)}
		},
	} {
		title := film(1, 10*gb)
		if apply(title); Judge(title, defaults).Concerns != nil {
			t.Errorf("%s: %v", name, Judge(title, defaults).Concerns)
		}
	}
}

func TestRulesNarrowButCannotLiftTheStandingProtections(t *testing.T) {
	rules := Rules{Now: now, UnwatchedDays: 1, KeepTags: []string{" KIDS"}}
	for want, apply := range map[string]func(*Title){
		"tagged kids":  func(t *Title) { t.Tags = []string{"kids"} },
		"tagged keep":  func(t *Title) { t.Tags = []string{"keep"} },
		"arrived on":   func(t *Title) { t.Added = ago(29) },
		"requested it": func(t *Title) { t.Requests = requested("guest", 29, media.RequestCompleted) },
	} {
		title := film(1, gb)
		if apply(title); !strings.Contains(fmt.Sprint(Judge(title, rules).Concerns), want) {
			t.Errorf("no concern says %q", want)
		}
	}
}

func TestReasonsClaimOnlyWhatIsKnown(t *testing.T) {
	asked := requested("Guest", 300, media.RequestCompleted)
	for want, apply := range map[string]func(*Title){
		"no play since it arrived on 2025-05-07":                                         func(t *Title) { t.Viewers = played("owner", 500) },
		`last played by "guest" on 2025-11-22; requested by "Guest", who has watched it`: func(t *Title) { t.Viewers, t.Requests = played("guest", 200), asked },
		`no play since it arrived on 2025-05-07; requested by "Guest", who has not finished it`: func(t *Title) {
			t.Viewers, t.Requests = played("guest", 500), asked
		},
		`last played by "guest" on 2025-11-22; requested by "Guest", whose viewing is unknown`: func(t *Title) {
			t.Viewers = played("guest", 200)
			t.Viewers[0].UserID = "a namesake"
			t.Requests = asked
		},
		`requested by "Guest", whose viewing is unknown`: func(t *Title) { t.Unread.Watch, t.Requests = true, asked },
		"": func(t *Title) { t.Listed = false },
	} {
		title := film(1, gb)
		apply(title)
		if got := strings.Join(Judge(title, defaults).Reasons(), "; "); got != want {
			t.Errorf("reasons are %q, want %q", got, want)
		}
	}
}

func TestATorrentGoesOnlyIfNothingIsLost(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Torrent)
		stays  string
	}{
		"goal met":              {func(*Torrent) {}, ""},
		"time met, ratio not":   {func(t *Torrent) { t.Ratio, t.SeedSeconds, t.SeedSecondsGoal = 0, 9, 9 }, ""},
		"only the indexer's":    {func(t *Torrent) { t.RatioGoal, t.Rule.Ratio = 0, 1.5 }, ""},
		"public with no ratio":  {func(t *Torrent) { t.Private, t.Ratio = media.PublicTorrent, 0 }, ""},
		"indexer asks for more": {func(t *Torrent) { t.Rule.Seconds = 60 }, "owe"},
		"no goal":               {func(t *Torrent) { t.RatioGoal = 0 }, "owe"},
		"no path":               {func(t *Torrent) { t.ContentPath = "" }, "share"},
		"a pack of films":       {func(t *Torrent) { t.Size *= 2 }, "more than"},
		"being checked":         {func(t *Torrent) { t.State = media.TransferChecking }, "rest"},
		"read-only client":      {func(t *Torrent) { t.ReadOnly = true }, "read-only"},
	} {
		one := torrent(media.PrivateTorrent, 2, 1)
		c.change(&one)
		if got := one.Stays(); (got == "") != (c.stays == "") || !strings.Contains(got, c.stays) {
			t.Errorf("%s: stays is %q, want %q", name, got, c.stays)
		}
	}
}

func TestSpaceIsARangeWhereLinksAreUnknown(t *testing.T) {
	seeded := func(t *Title) { t.Detail.Torrents = []Torrent{torrent(media.PublicTorrent, 1, 0)} }
	for name, c := range map[string]struct {
		apply  func(*Title)
		remove bool
		want   Space
	}{
		"no torrent":      {func(*Title) {}, false, Space{10, 10, 0, 10}},
		"torrent stays":   {seeded, false, Space{0, 10, 0, 0}},
		"torrent goes":    {seeded, true, Space{10, 20, 0, 10}},
		"copies":          {func(t *Title) { seeded(t); t.Disposal.Hardlinks = false }, false, Space{10, 10, 0, 10}},
		"a client down":   {func(t *Title) { seeded(t); t.Unread.Seeding = true }, true, Space{0, 10, 0, 0}},
		"part unseen":     {func(t *Title) { t.Detail.Unseen = 4 * gb }, false, Space{6, 10, 0, 6}},
		"bin":             {func(t *Title) { t.Disposal.Bin = true }, false, Space{0, 0, 10, 10}},
		"bin and torrent": {func(t *Title) { seeded(t); t.Disposal.Bin = true }, true, Space{0, 10, 10, 10}},
	} {
		title, rules := film(1, 10*gb), defaults
		c.apply(title)
		rules.RemoveTorrents = c.remove
		s := Judge(title, rules).Space
		if got := (Space{s.Least / gb, s.Most / gb, s.Binned / gb, s.Eventual / gb}); got != c.want {
			t.Errorf("%s: space is %+v, want %+v", name, got, c.want)
		}
	}
}

func TestFoldersFindWhatElseADeletionWouldTake(t *testing.T) {
	for _, c := range []struct{ own, other, want string }{
		{"/movies/A", "/movies/A/", "Film 2"},
		{"/movies/A", "/movies/A/extras/B", "Film 2"},
		{"/movies/A/B", "/movies/A", "Film 2"},
		{`D:\Films\A`, `d:/films/a`, "Film 2"},
		{"/movies", "/other/B", "library"},
		{"/data", "/other/B", "library"},
		{"/", "/other/B", "library"},
		{"", "/other/B", "library"},
		{"/movies/A", "/movies/A 2", ""},
		{"/movies/A", "/movies/a", ""},
	} {
		own, other := film(1, gb), film(2, gb)
		own.Path, other.Path = c.own, c.other
		got := NewFolders([]*Title{own, other}, []string{"/movies/", "/data/tv"}).SharedWith(own)
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%q beside %q is shared with %q, want %q", c.own, c.other, got, c.want)
		}
	}
	own, remounted, better := film(1, gb), film(1, gb), film(1, 4*gb)
	remounted.Path, remounted.Instance, better.Path = "/mnt/1", "radarr-2", "/4k/1"
	if f := NewFolders([]*Title{own, remounted, better}, nil); f.SharedWith(own) != "Film 1 in radarr-2" || f.SharedWith(better) != "" {
		t.Errorf("the same files mounted twice give %q, and another quality %q", f.SharedWith(own), f.SharedWith(better))
	}
}

func TestTorrentsAreJoinedByHashAndThenByData(t *testing.T) {
	at := func(id, name, path string) Torrent {
		return Torrent{Transfer: media.Transfer{ID: id, Name: name, ContentPath: path}}
	}
	title, neighbour := film(1, gb), film(2, gb)
	folders := NewFolders([]*Title{title, neighbour}, []string{"/movies"})
	from := func(hash string, file int, app string) []media.TorrentImport {
		return []media.TorrentImport{{Hash: hash, FileID: file, ClientApp: app}, {Hash: hash, FileID: file, ClientApp: app}}
	}
	for name, c := range map[string]struct {
		torrents []Torrent
		imports  []media.TorrentImport
		want     string
	}{
		"its source":       {[]Torrent{at("a", "A", "/dl/A"), at("b", "B", "/dl/A 2")}, from("a", 1, "deluge"), "a:1 unseen 0"},
		"a replaced file":  {[]Torrent{at("a", "A", "/dl/A")}, from("a", 7, "deluge"), "unseen 0"},
		"old history":      {[]Torrent{at("a", "A", "/dl/A")}, from("a", 0, ""), "a:1 unseen 0"},
		"a cross-seed":     {[]Torrent{at("b", "B", "/dl/A/a.mkv"), at("a", "A", "/dl/A")}, from("a", 1, "deluge"), "b:0 shared a:1 shared unseen 0"},
		"mounted apart":    {[]Torrent{at("a", "A", "/dl/A"), at("b", "A", "/data/A")}, from("a", 1, "deluge"), "a:1 shared b:0 shared unseen 0"},
		"in another title": {[]Torrent{at("a", "A", "/movies/2/a.mkv")}, from("a", 1, "deluge"), "a:1 shared unseen 0"},
		"in its folder":    {[]Torrent{at("z", "Z", "/movies/1/a.mkv")}, nil, "z:0 in place unseen 0"},
		"since removed":    {nil, from("a", 1, "deluge"), "unseen 0"},
		"another client":   {nil, from("a", 1, "rtorrent"), "unseen 1"},
	} {
		d := (&TorrentIndex{Torrents: c.torrents, Apps: []string{"deluge"}}).Detail(title, title.Detail.Files, c.imports, nil, folders)
		var torrents []string
		for _, one := range d.Torrents {
			torrents = append(torrents, fmt.Sprintf("%s:%d ", one.ID, one.Imported/gb)+map[bool]string{true: "shared "}[one.Shared]+map[bool]string{true: "in place "}[one.InPlace])
		}
		if got := strings.Join(torrents, "") + fmt.Sprint("unseen ", d.Unseen/gb); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
