package mediatools_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

const potemkin = "Броненосец Потёмкин (1925)"

func TestReclaimSeesATorrentInTheLibraryUnderAnotherMount(t *testing.T) {
	for name, c := range map[string]struct {
		remote, local string
		savePath      string
		want          string
	}{
		"mapped":                {remote: "/films/", local: "/archive/movies/", savePath: "/films/Sintel (2010)", want: "seeds_in_place"},
		"mapped from Windows":   {remote: `D:\Films\`, local: "/archive/movies/", savePath: `d:\films\Sintel (2010)`, want: "seeds_in_place"},
		"mapped under its name": {remote: "/seed/", local: "/archive/movies/Sintel (2010)/", savePath: "/seed", want: "seeds_in_place"},
		"with no mapping":       {savePath: "/films/Sintel (2010)", want: "seeding_unknown"},
		"beside the mapping":    {remote: "/seed/", local: "/archive/movies/Sintel (2010)/", savePath: "/seedbox", want: "deleted"},
		"in another folder":     {remote: "/films/", local: "/archive/movies/", savePath: "/films/Sintel (2010) Soundtrack", want: "deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			b := reclaimStart(t, bosuntest.Options{})
			if c.remote != "" {
				b.Sim.Films().MapPath(c.remote, c.local)
			}
			b.Sim.QBittorrent.Add(downloader.Item{Name: "video.mkv", SavePath: c.savePath, Size: 1e9 + 1, Private: true})
			wantVerdict(b, sintel, c.want)
		})
	}
}

func TestReclaimSelectsNothingWhileATorrentsPlaceIsUnknown(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Sim.QBittorrent.Add(downloader.Item{Name: "Magnet", Phase: downloader.NoMetadata})
	wantVerdict(b, sintel, "deleted")

	refuse(b.Sim.Radarr, "", "/remotepathmapping")
	wantVerdict(b, sintel, "seeding_unknown")
	wantVerdict(b, strasse, "deleted")

	b.Sim.QBittorrent.Update(b.Sim.QBittorrent.Add(downloader.Item{Name: "Lost", Size: 1}), func(i *downloader.Item) {
		i.SavePath = ""
		i.ContentPath = ""
	})
	wantVerdict(b, strasse, "seeding_unknown")
}

func TestARemovalNamesTheLibraryBehindAnotherMount(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Person = bosuntest.No
	ask := func(words string) string {
		return b.Fails("downloads_change", removing(b, "qbittorrent", words), "approval_declined").Question
	}
	b.Sim.QBittorrent.Add(downloader.Item{Name: "Reel.mkv", SavePath: "/films/Nosferatu (1922)", Size: 1e9})
	b.Sim.QBittorrent.Add(downloader.Item{Name: "Poster.png", SavePath: "/pictures/Nosferatu", Size: 1e9})

	says(t, ask("Reel.mkv"), "Where its files lie is not certain", `"Nosferatu (1922)" may have its folder there, and is protected`)
	b.Sim.Films().MapPath("/films/", "/media/movies/")
	says(t, ask("Reel.mkv"), "inside a library folder of radarr", `"Nosferatu (1922)" has its folder there, and is protected`)
	if question := ask("Poster.png"); strings.Contains(question, "own copy") {
		t.Error(question)
	}

	unasked := b.As(gate.Caller{Name: "script", Profile: gate.Unrestricted})
	unasked.Fails("downloads_change", removing(unasked, "qbittorrent", "Reel.mkv"), "is kept")
}

func TestTriageSparesFilesThatAreInUseUnderAnotherMount(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*sim.Stack, downloader.Item)
		erased  bool
	}{
		"by another torrent": {arrange: func(s *sim.Stack, dead downloader.Item) {
			s.Films().MapPath("/seed/", dead.ContentPath+"/")
			s.Deluge.Add(downloader.Item{Name: "part.mkv", SavePath: "/seed", Size: 7})
		}},
		"by another instance's library": {arrange: func(s *sim.Stack, dead downloader.Item) {
			s.Shows().MapPath(dead.SavePath+"/", "/media/tv/")
		}},
		"by nothing": {erased: true, arrange: func(s *sim.Stack, dead downloader.Item) {
			s.Films().MapPath("/seed/", dead.ContentPath+"/")
			s.Deluge.Add(downloader.Item{Name: "part.mkv", SavePath: "/seedbox", Size: 7})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{})
			b.Person = bosuntest.Yes
			b.Sim.SnagMovie(pvr.Snag{}, 25)
			id := b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: 10 * 24 * time.Hour, Percent: 20}, 1)
			dead, _ := b.Sim.QBittorrent.Item(id)
			c.arrange(b.Sim, dead)

			result := b.Call("media_triage", bosuntest.Args{"mode": "apply"})
			if _, stays := b.Sim.QBittorrent.Item(id); stays == c.erased {
				t.Errorf("it stays: %t\n%s", stays, result.Text)
			}
		})
	}
}

func TestACrossSeedHoldsTheSpaceAfterItsOriginalHasGone(t *testing.T) {
	for name, c := range map[string]struct {
		rename   bool
		moreSize int64
		want     string
	}{
		"under the release's name":   {moreSize: 4096, want: "linked_to_torrent"},
		"renamed, of the same size":  {rename: true, want: "linked_to_torrent"},
		"renamed, and a byte larger": {rename: true, moreSize: 1, want: "deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			b := reclaimStart(t, bosuntest.Options{})
			b.Person = bosuntest.Yes
			crossSeed := reclaimTorrent(t, b, func(i downloader.Item) bool { return i.Category == "cross-seed" })
			original := reclaimPotemkin(t, b)
			b.Sim.QBittorrent.Update(crossSeed, func(i *downloader.Item) {
				if c.rename {
					i.Name = "Other"
				}
				i.ContentPath = "/downloads/links/" + i.Name
				i.Size += c.moreSize
				i.Private = false
			})
			b.Sim.Films().Withdraw(strings.ToUpper(original), true)
			if _, stays := b.Sim.QBittorrent.Item(original); stays {
				t.Fatal("the original is still there")
			}

			wantVerdict(b, potemkin, c.want)
			applied := b.Call(reclaimName, bosuntest.Args{"title": "Battleship Potemkin", "removeTorrents": true, "mode": "apply"})
			_, stays := b.Sim.QBittorrent.Item(crossSeed)
			if freesNothing := applied.Str("freedGB.min") == "0"; !stays || freesNothing != (c.want != "deleted") {
				t.Errorf("the cross-seed stays: %t\n%s", stays, applied.Text)
			}
		})
	}
}

func TestATorrentHasMetItsGoalOnlyWhereItsClientWouldStop(t *testing.T) {
	const week = 7 * 24 * time.Hour
	matchAll := map[string]string{"": "MatchAll"}

	for name, c := range map[string]struct {
		item  downloader.Item
		modes map[string]string
		goes  bool
	}{
		"the ratio is met":            {item: downloader.Item{SeedGoal: week}, goes: true},
		"force-started":               {item: downloader.Item{Forced: true}},
		"force-started, then stopped": {item: downloader.Item{Forced: true, Paused: true}, goes: true},
		"set to have no limits":       {item: downloader.Item{NoLimits: true}},
		"it must match all":           {item: downloader.Item{SeedGoal: week, LimitsMode: "MatchAll"}, modes: map[string]string{}},
		"all must, globally":          {item: downloader.Item{SeedGoal: week}, modes: matchAll},
		"all must, in its parent":     {item: downloader.Item{SeedGoal: week}, modes: map[string]string{"movies": "MatchAll", "movies/old": "Default"}},
		"all must, and it is active":  {item: downloader.Item{IdleGoal: week}, modes: matchAll},
		"all must, and do":            {item: downloader.Item{SeedGoal: time.Hour}, modes: matchAll, goes: true},
		"any may, in its category":    {item: downloader.Item{SeedGoal: week}, modes: map[string]string{"": "MatchAll", "movies/old": "MatchAny"}, goes: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := reclaimStart(t, bosuntest.Options{})
			reclaimUncross(t, b)
			b.Sim.QBittorrent.Change(func(s *downloader.State) { s.LimitsModes = c.modes })
			b.Sim.QBittorrent.Update(reclaimPotemkin(t, b), func(i *downloader.Item) {
				i.Category = "movies/old"
				i.Private = true
				i.RatioGoal = 2
				i.SeedTime = 24 * time.Hour
				i.SeedGoal = c.item.SeedGoal
				i.IdleGoal = c.item.IdleGoal
				i.LimitsMode = c.item.LimitsMode
				i.Forced = c.item.Forced
				i.NoLimits = c.item.NoLimits
				i.Paused = c.item.Paused
			})

			plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500, "removeTorrents": true})
			goes := slices.Contains(plan.Column("items", "title"), potemkin)
			if goes != c.goes || !goes && plan.Row("kept", "title", potemkin).Str("cause") != "seeding_duty" {
				t.Error(plan.Text)
			}
		})
	}
}

func TestARemovalSaysThatATorrentIsSetToSeedOn(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Person = bosuntest.No
	b.Sim.QBittorrent.Add(downloader.Item{Name: "Pinned", Size: 1, Private: true, Ratio: 3, RatioGoal: 1, Forced: true})
	b.Sim.Transmission.Add(downloader.Item{Name: "Pinned", Size: 2, Private: true, Ratio: 3, NoLimits: true})
	b.Sim.Deluge.Add(downloader.Item{Name: "Pinned", Size: 3, Private: true, Ratio: 3, Forced: true})
	b.Sim.Deluge.Add(downloader.Item{Name: "Capped", Size: 4, Private: true, Ratio: 3, RatioGoal: 1, Forced: true})

	for _, client := range []string{"qbittorrent", "transmission", "deluge"} {
		says(t, b.Fails("downloads_change", removing(b, client, "Pinned")).Question, "set to go on seeding it", "hit and run")
	}
	says(t, b.Fails("downloads_change", removing(b, "deluge", "Capped")).Question, "has met its goal of ratio 1")
}
