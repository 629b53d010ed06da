package mediatools_test

import (
	"testing"

	"bosun/internal/sim/shelf"
	"bosun/internal/sim/tautulli"
	"bosun/internal/testkit/bosuntest"
)

func wantChosen(t *testing.T, b *bosuntest.Bosun, film string, want bool) bosuntest.Result {
	t.Helper()
	b.Person = bosuntest.Yes

	result := b.Try(reclaimName, freeAllFilms())
	if deleted := !hasFilm(b, film); deleted != want {
		t.Errorf("%s is deleted: %t\n%s", film, deleted, result.Text)
	}
	return result
}

func TestAPlayThatAHistoryMissedIsAGapForEveryone(t *testing.T) {
	b := startWithKeeper(t, "tautulli")
	b.Sim.Tautulli.Configure(func(s *tautulli.Settings) {
		s.Missed = func(sitting shelf.Sitting) bool {
			return sitting.Stopped.After(daysAgo(b, 4)) && sitting.Stopped.Before(daysAgo(b, 1))
		}
	})
	b.Sim.Plex.Watch(shelf.Owner, "Charade", daysAgo(b, 3))
	b.Sim.Plex.Watch(shelf.Owner, "The General", daysAgo(b, 2))
	b.Sim.Plex.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 2))

	says(t, wantChosen(t, b, wantedFilm, false).Text, "watch_unknown", "lacks a play of")
}

func TestAPlayMissedWhileAnotherWasRecordedIsNoOutage(t *testing.T) {
	b := startWithKeeper(t, "tautulli")
	b.Sim.Tautulli.Configure(func(s *tautulli.Settings) {
		s.Missed = func(sitting shelf.Sitting) bool {
			return sitting.User.Name == shelf.Owner && sitting.Stopped.Equal(daysAgo(b, 3))
		}
	})
	b.Sim.Plex.Watch(shelf.Owner, "Charade", daysAgo(b, 3))
	b.Sim.Plex.Watch(shelf.Guest, "The General", daysAgo(b, 3))

	wantChosen(t, b, wantedFilm, true)
}

func TestALookupFindsAPlayThatOnlyAHistoryHolds(t *testing.T) {
	for _, keeper := range []string{"tautulli", "tracearr"} {
		b := startWithPlex(t, true, keeper)
		b.Sim.Plex.Watch(shelf.Owner, "Nosferatu", daysAgo(b, 3000))
		b.Sim.Plex.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 2))
		b.Sim.Plex.AddAgain(wantedFilm)

		for title, want := range map[string]string{wantedFilm: "part_watched", otherFilm: "unwatched"} {
			if got := b.Call("media_find", bosuntest.Args{"title": title}).Str("titles.0.watched"); got != want {
				t.Errorf("with %s, %s is %q, want %s", keeper, title, got, want)
			}
		}
	}
}

func TestPlexCoversATitleOnlySinceItAddedItAgain(t *testing.T) {
	b := startWithPlex(t, true)
	b.Sim.Plex.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 2))
	b.Sim.Plex.AddAgain(wantedFilm)
	b.Sim.Plex.AddAgainAt(otherFilm, daysAgo(b, 100))

	for title, want := range map[string]string{wantedFilm: "unknown", otherFilm: "unwatched"} {
		if got := b.Call("media_find", bosuntest.Args{"title": title}).Str("titles.0.watched"); got != want {
			t.Errorf("%s is %q, want %s", title, got, want)
		}
	}
	keepsOnlyTheWantedFilm(t, b, "watch_unknown", "well after their files arrived", "added it on 2026-03-02")
}

// Jellyfin dates an item by its file, and gives a removed item's records to the one that takes its place.
func TestALateDateOnJellyfinHidesNothing(t *testing.T) {
	b := startWithJellyfin(t)
	b.Sim.Jellyfin.AddAgain(otherFilm)

	if got := b.Call("media_find", bosuntest.Args{"title": otherFilm}).Str("titles.0.watched"); got != "unwatched" {
		t.Errorf("%s is %q", otherFilm, got)
	}
}

func TestAHistoryCoversATitleFromBeforeItWasAddedAgain(t *testing.T) {
	b := startWithPlex(t, true, "tautulli")
	b.Sim.Plex.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 2))
	b.Sim.Plex.AddAgain(wantedFilm)
	b.Sim.Plex.AddAgain(otherFilm)

	keepsOnlyTheWantedFilm(t, b, "part_watched")
}
