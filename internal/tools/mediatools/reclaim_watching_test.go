package mediatools_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

// Two films on one disk that nothing in the seeded stack protects.
const (
	wantedFilm = "Mała Latarnia"
	otherFilm  = "Die Straße"
)

func daysAgo(b *bosuntest.Bosun, days int) time.Time { return b.Clock.Now().AddDate(0, 0, -days) }

func freeAllFilms() bosuntest.Args {
	return bosuntest.Args{"freeGB": 9000, "type": "movie", "rootFolder": "/media/movies", "mode": "apply"}
}

func hasFilm(b *bosuntest.Bosun, name string) bool {
	b.Sim.Radarr.Step()
	return slices.ContainsFunc(b.Sim.Radarr.DiskFiles(), func(path string) bool {
		return strings.HasPrefix(path, "/media/movies/") && strings.Contains(path, name)
	})
}

// keepsOnlyTheWantedFilm frees all that may go, and checks why the one film stays.
func keepsOnlyTheWantedFilm(t *testing.T, b *bosuntest.Bosun, cause string, words ...string) {
	t.Helper()
	b.Person = bosuntest.Yes
	result := b.Call(reclaimName, freeAllFilms())

	if got := result.Row("kept", "title", wantedFilm+" (2018)").Str("cause"); got != cause {
		t.Errorf("it is kept as %q, want %s\n%s", got, cause, result.Text)
	}
	says(t, result.Text, words...)

	if !hasFilm(b, wantedFilm) {
		t.Error("the wanted film was deleted")
	}
	if hasFilm(b, otherFilm) {
		t.Errorf("its look-alike was kept\n%s", result.Text)
	}
}

func startWithJellyfin(t *testing.T) *bosuntest.Bosun {
	return bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "jellyfin"}})
}

func TestReclaimKeepsWhatJellyfinsUsersWant(t *testing.T) {
	type story func(b *bosuntest.Bosun, server *jellyfin.App)

	for _, c := range []struct {
		name, cause, words string
		story              story
	}{
		{"restarted today", "recently_watched", "started it on 2026-06-10", func(b *bosuntest.Bosun, server *jellyfin.App) {
			server.Watch(shelf.Guest, wantedFilm, daysAgo(b, 200))
			server.Restart(shelf.Guest, wantedFilm, b.Clock.Now())
			server.Watch(shelf.Guest, otherFilm, daysAgo(b, 200))
			server.Restart(shelf.Guest, otherFilm, daysAgo(b, 150))
		}},
		{"second version half watched", "part_watched", "part-way", func(b *bosuntest.Bosun, server *jellyfin.App) {
			server.MarkVersion(shelf.Guest, wantedFilm, shelf.Mark{Plays: 1, Percent: 50, At: daysAgo(b, 200)})
			server.MarkVersion(shelf.Guest, otherFilm, shelf.Mark{Plays: 1, At: daysAgo(b, 200)})
		}},
		{"second version finished lately", "recently_watched", "watched it on", func(b *bosuntest.Bosun, server *jellyfin.App) {
			server.MarkVersion(shelf.Kids, wantedFilm, shelf.Mark{Plays: 1, At: daysAgo(b, 2)})
			server.AddVersion(otherFilm)
		}},
		{"second version playing", "streaming", "is watching", func(_ *bosuntest.Bosun, server *jellyfin.App) {
			server.StreamVersion(shelf.Guest, wantedFilm)
			server.AddVersion(otherFilm)
		}},
		{"progress hidden by parental controls", "watch_unknown", "Lift the user's rating limit", func(b *bosuntest.Bosun, server *jellyfin.App) {
			server.PartWatch(shelf.Kids, wantedFilm, 50, daysAgo(b, 200))
			server.Block(shelf.Kids, wantedFilm)
		}},
		{"progress blank after an upgrade", "part_watched", "part-way", func(b *bosuntest.Bosun, server *jellyfin.App) {
			server.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 200))
			server.BlankRecords(wantedFilm)
			server.BlankRecords(otherFilm)
		}},
		{"play blank after an upgrade", "watch_unknown", "at an unknown time", func(b *bosuntest.Bosun, server *jellyfin.App) {
			server.Watch(shelf.Guest, wantedFilm, b.Clock.Now())
			server.BlankRecords(wantedFilm)
		}},
		{"restart blank after an upgrade", "watch_unknown", "Restart Jellyfin", func(b *bosuntest.Bosun, server *jellyfin.App) {
			server.Restart(shelf.Kids, wantedFilm, b.Clock.Now())
			server.BlankRecords(wantedFilm)
			server.BlankRecords(otherFilm)
		}},
		{"favourite", "favourite", "a favourite of", func(_ *bosuntest.Bosun, server *jellyfin.App) {
			server.Favourite(shelf.Kids, wantedFilm)
		}},
		{"in a private playlist", "in_playlist", "Friday", func(_ *bosuntest.Bosun, server *jellyfin.App) {
			server.AddPlaylist(shelf.Owner, "Empty")
			server.AddPlaylist(shelf.Guest, "Friday", wantedFilm)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := startWithJellyfin(t)
			c.story(b, b.Sim.Jellyfin)
			keepsOnlyTheWantedFilm(t, b, c.cause, c.words)
		})
	}
}

func TestAnEpisodeSpeaksForItsSeries(t *testing.T) {
	const episode = "Straße der Uhren S01E02"

	for cause, story := range map[string]func(*bosuntest.Bosun){
		"":                 func(*bosuntest.Bosun) {},
		"favourite":        func(b *bosuntest.Bosun) { b.Sim.Jellyfin.Favourite(shelf.Kids, episode) },
		"in_playlist":      func(b *bosuntest.Bosun) { b.Sim.Jellyfin.AddPlaylist(shelf.Kids, "Later", episode) },
		"recently_watched": func(b *bosuntest.Bosun) { b.Sim.Jellyfin.Restart(shelf.Kids, episode, b.Clock.Now()) },
		"watch_unknown":    func(b *bosuntest.Bosun) { b.Sim.Jellyfin.Block(shelf.Kids, episode) },
	} {
		b := startWithJellyfin(t)
		story(b)

		plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 9000, "type": "series", "rootFolder": "/archive/tv"})
		isIt := func(title string) bool { return strings.HasPrefix(title, "Straße der Uhren") }
		chosen := slices.ContainsFunc(plan.Column("items", "title"), isIt)
		if chosen != (cause == "") || !chosen && !slices.Contains(plan.Column("kept", "cause"), cause) {
			t.Errorf("want the cause %q\n%s", cause, plan.Text)
		}
	}
}

func TestNamingOverridesAFavouriteAndSaysSo(t *testing.T) {
	b := startWithJellyfin(t)
	b.Sim.Jellyfin.Favourite(shelf.Kids, wantedFilm)
	b.Person = bosuntest.Yes

	result := b.Call(reclaimName, bosuntest.Args{"title": wantedFilm, "mode": "apply"})

	says(t, result.Question, `it is a favourite of "kids"`)
	if hasFilm(b, wantedFilm) {
		t.Error("the named film was kept")
	}
}

func TestASecondVersionThatStartsAfterTheYesStopsTheStep(t *testing.T) {
	for playing, survives := range map[string]bool{wantedFilm: true, otherFilm: false} {
		b := startWithJellyfin(t)
		b.Person = bosuntest.Yes
		b.Meanwhile(b.Sim.Jellyfin.Server, func() { b.Sim.Jellyfin.StreamVersion(shelf.Guest, playing) })

		result := b.Try(reclaimName, bosuntest.Args{"title": wantedFilm, "mode": "apply"})

		if result.Question == "" || hasFilm(b, wantedFilm) != survives {
			t.Errorf("with %s playing, the film should survive: %t\n%s", playing, survives, result.Text)
		}
	}
}

func TestAnOrdinaryUsersTokenLeavesStreamsUnknown(t *testing.T) {
	b := startWithJellyfin(t)
	b.Sim.Jellyfin.UseTokenOf(shelf.Guest)
	b.Sim.Jellyfin.StopStreams("")
	b.Sim.Jellyfin.StartStream(shelf.Owner, wantedFilm, shelf.Playback{})
	b.Person = bosuntest.Yes

	plan := b.Try(reclaimName, bosuntest.Args{"title": wantedFilm})
	b.Try(reclaimName, bosuntest.Args{"title": wantedFilm, "mode": "apply"})

	says(t, plan.Text, "streams_unknown", "API Keys")
	if !hasFilm(b, wantedFilm) {
		t.Error("deleted during a stream")
	}
}

func TestNoToolCallsAnUncoveredTitleUnwatched(t *testing.T) {
	b := startWithJellyfin(t)
	b.Sim.Jellyfin.Block(shelf.Kids, wantedFilm)

	for title, want := range map[string]string{wantedFilm: "unknown", otherFilm: "unwatched"} {
		found := b.Call("media_find", bosuntest.Args{"title": title})
		if got := found.Str("titles.0.watched"); got != want {
			t.Errorf("%s is %q, want %s\n%s", title, got, want, found.Text)
		}
	}

	for _, list := range []bosuntest.Result{
		b.Call("media_find", bosuntest.Args{"watched": "unwatched", "type": "movie"}),
		b.Call("apps_read", bosuntest.Args{"app": "jellyfin", "operation": "watch_state", "arguments": bosuntest.Args{"state": "unwatched"}}),
	} {
		says(t, list.Text, otherFilm, "parental controls", "1 title")
		if strings.Contains(list.Text, wantedFilm) {
			t.Errorf("listed as unwatched\n%s", list.Text)
		}
	}
}
