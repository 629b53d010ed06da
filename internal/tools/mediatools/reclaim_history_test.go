package mediatools_test

import (
	"strings"
	"testing"

	"bosun/internal/sim/seerr"
	"bosun/internal/sim/shelf"
	"bosun/internal/sim/tautulli"
	"bosun/internal/sim/tracearr"
	"bosun/internal/testkit/bosuntest"
)

// startWithKeeper has a Plex that tells only other users' finished plays, and one keeper of its history.
func startWithKeeper(t *testing.T, keeper string) *bosuntest.Bosun {
	t.Parallel()

	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "plex", keeper}, Env: []string{"PLEX_USE_PLEX_TV=false"}})
	// Tracearr's history begins with its first play.
	b.Sim.Plex.Watch(shelf.Owner, "Nosferatu", daysAgo(b, 3000))
	return b
}

func TestAKeptHistoryShowsWhatAFriendLeftUnfinished(t *testing.T) {
	for _, keeper := range []string{"tautulli", "tracearr"} {
		t.Run(keeper, func(t *testing.T) {
			b := startWithKeeper(t, keeper)
			b.Sim.Plex.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 150))

			keepsOnlyTheWantedFilm(t, b, "part_watched", "guest")
		})
	}
}

func TestAKeptHistoryVouchesOnlyForWhatItRecorded(t *testing.T) {
	missGuest := func(b *bosuntest.Bosun, from, to int) func(shelf.Sitting) bool {
		return func(s shelf.Sitting) bool {
			return s.User.Name == shelf.Guest && s.Stopped.After(daysAgo(b, from)) && s.Stopped.Before(daysAgo(b, to))
		}
	}

	tests := []struct {
		name     string
		words    string
		tautulli func(*bosuntest.Bosun, *tautulli.Settings)
		tracearr func(*bosuntest.Bosun, *tracearr.Settings)
	}{
		{
			name: "installed since", words: "Tautulli's history begins on 2026-05-11",
			tautulli: func(b *bosuntest.Bosun, s *tautulli.Settings) { s.Installed = daysAgo(b, 30) },
		},
		{
			name: "off for a user", words: "Keep History is off for them",
			tautulli: func(_ *bosuntest.Bosun, s *tautulli.Settings) { s.UnrecordedUsers = []string{shelf.Guest} },
		},
		{
			name: "off for the library", words: "off for some libraries",
			tautulli: func(_ *bosuntest.Bosun, s *tautulli.Settings) { s.UnrecordedLibraries = []string{"Movies"} },
		},
		{
			name:     "the library deleted",
			tautulli: func(_ *bosuntest.Bosun, s *tautulli.Settings) { s.DeletedLibraries = []string{"Movies"} },
		},
		{
			name: "only just switched on for a user", words: "lacks a play of 2026-06-05",
			tautulli: func(b *bosuntest.Bosun, s *tautulli.Settings) { s.Missed = missGuest(b, 9000, 0) },
		},
		{
			name: "down for a while", words: "lacks a play of 2026-05-31",
			tautulli: func(b *bosuntest.Bosun, s *tautulli.Settings) { s.Missed = missGuest(b, 160, 8) },
		},
		{
			name:     "of another server",
			tautulli: func(_ *bosuntest.Bosun, s *tautulli.Settings) { s.ServerID = "another" },
		},
		{
			name: "disconnected", words: "not connected to Plex",
			tautulli: func(_ *bosuntest.Bosun, s *tautulli.Settings) { s.Disconnected = true },
		},
		{
			name: "its database broken", words: "could not read its",
			tautulli: func(_ *bosuntest.Bosun, s *tautulli.Settings) { s.DatabaseBroken = true },
		},
		{
			name: "Tracearr installed since", words: "Tracearr's history begins on 2026-05-31",
			tracearr: func(b *bosuntest.Bosun, s *tracearr.Settings) { s.Installed = daysAgo(b, 30) },
		},
		{
			name:     "Tracearr has another name for the server",
			tracearr: func(_ *bosuntest.Bosun, s *tracearr.Settings) { s.ServerName = "Attic" },
		},
		{
			name:     "Tracearr 1",
			tracearr: func(_ *bosuntest.Bosun, s *tracearr.Settings) { s.Version1 = true },
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var b *bosuntest.Bosun
			if test.tautulli != nil {
				b = startWithKeeper(t, "tautulli")
				b.Sim.Tautulli.Configure(func(s *tautulli.Settings) { test.tautulli(b, s) })
			} else {
				b = startWithKeeper(t, "tracearr")
				b.Sim.Tracearr.Configure(func(s *tracearr.Settings) { test.tracearr(b, s) })
			}
			b.Person = bosuntest.Yes

			result := b.Try(reclaimName, freeAllFilms())

			says(t, result.Text, "watch_unknown", test.words)
			if !hasFilm(b, wantedFilm) || !hasFilm(b, otherFilm) {
				t.Errorf("a film was deleted\n%s", result.Text)
			}
		})
	}
}

func TestAGapElsewhereInTheHistoryKeepsNothingMore(t *testing.T) {
	b := startWithKeeper(t, "tautulli")
	b.Sim.Plex.Watch(shelf.Guest, "Charade", daysAgo(b, 2900))
	b.Sim.Plex.Watch(shelf.Guest, "Signal/Noise", daysAgo(b, 2850))
	b.Sim.Plex.Watch(shelf.Guest, "The General", daysAgo(b, 2800))
	b.Sim.Plex.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 150))
	b.Sim.Tautulli.Configure(func(s *tautulli.Settings) {
		s.UnrecordedLibraries = []string{"TV Shows"}
		s.Missed = func(sitting shelf.Sitting) bool { return sitting.Stopped.Equal(daysAgo(b, 2900)) }
	})

	keepsOnlyTheWantedFilm(t, b, "part_watched")
}

func TestPeopleJoinsALocalRequesterToTheirViewing(t *testing.T) {
	const watched = "who has watched it"

	for name, people := range map[string]string{"joined": "people: {Kids: {seerr: 9, plex: kids}}", "of the same name only": ""} {
		t.Run(name, func(t *testing.T) {
			b := bosuntest.Start(t, bosuntest.Options{File: people})
			b.Sim.Seerr.PutUser(seerr.User{ID: 9, Username: shelf.Kids})
			b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(45745), Status: seerr.Completed, By: 9, Created: daysAgo(b, 300)})
			b.Sim.Plex.Watch(shelf.Kids, "Sintel", daysAgo(b, 200))

			plan := b.Call(reclaimName, bosuntest.Args{"titles": []string{"Sintel"}})

			says(t, plan.Text, "requested by")
			if strings.Contains(plan.Text, watched) != (people != "") {
				t.Error(plan.Text)
			}
		})
	}
}
