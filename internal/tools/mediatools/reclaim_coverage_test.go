package mediatools_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/sim/tautulli"
	"bosun/internal/testkit/bosuntest"
)

func startWithPlex(t *testing.T, plexTV bool, more ...string) *bosuntest.Bosun {
	return bosuntest.Start(t, bosuntest.Options{
		Apps: append([]string{"radarr", "plex"}, more...),
		Env:  []string{fmt.Sprint("PLEX_USE_PLEX_TV=", plexTV)},
	})
}

func TestPlexAloneCannotShowThatFriendsHaveNotBegunAFilm(t *testing.T) {
	b := startWithPlex(t, false)
	b.Person = bosuntest.Yes
	lost := reclaimLosses(b)

	result := b.Call(reclaimName, freeAllFilms())

	if got := result.Row("kept", "title", otherFilm+" (1923)").Str("cause"); got != "watch_unknown" {
		t.Errorf("kept as %q\n%s", got, result.Text)
	}
	says(t, result.Str("warnings"), "plex.tv", "Tautulli")
	lost()

	says(t, b.Call(reclaimName, bosuntest.Args{"title": otherFilm, "mode": "apply"}).Question, "plex does not tell whether")
	lost(otherFilm)
}

func TestPlexTVOrTautulliShowsWhatAFriendIsHalfwayThrough(t *testing.T) {
	for _, b := range []*bosuntest.Bosun{startWithPlex(t, true), startWithPlex(t, false, "tautulli")} {
		b.Sim.Plex.PartWatch(shelf.Guest, wantedFilm, 50, daysAgo(b, 150))
		b.Sim.Plex.PartWatch(shelf.Guest, otherFilm, 50, daysAgo(b, 150))
		b.Sim.Plex.Watch(shelf.Guest, otherFilm, daysAgo(b, 149))

		for title, want := range map[string]string{wantedFilm: "part_watched", otherFilm: "watched", "Sintel": "unwatched"} {
			if got := b.Call("media_find", bosuntest.Args{"title": title}).Str("titles.0.watched"); got != want {
				t.Errorf("%s is %q, want %s", title, got, want)
			}
		}
		keepsOnlyTheWantedFilm(t, b, "part_watched")
	}
}

func TestAHistoryCoversOnlyWhatArrivedAfterItBegan(t *testing.T) {
	b := startWithPlex(t, false, "tautulli")
	// The wanted film came 205 days ago, and the other 179.
	b.Sim.Tautulli.Configure(func(s *tautulli.Settings) { s.Installed = daysAgo(b, 195) })
	b.Sim.Plex.Watch(shelf.Guest, "Charade", daysAgo(b, 194))

	keepsOnlyTheWantedFilm(t, b, "watch_unknown", "history begins on")
}

func TestPlaysOfAFilmThatWasAddedAgainProtectIt(t *testing.T) {
	b := startWithPlex(t, true)
	b.Sim.Plex.Watch(shelf.Guest, wantedFilm, daysAgo(b, 3))
	b.Sim.Plex.AddAgain(wantedFilm)
	b.Sim.Plex.Watch(shelf.Guest, otherFilm, daysAgo(b, 150))
	b.Sim.Plex.AddAgainAt(otherFilm, daysAgo(b, 140))

	keepsOnlyTheWantedFilm(t, b, "recently_watched")
}

// household is a random stack, with the truth about which of its films may go.
type household struct {
	b      *bosuntest.Bosun
	random *rand.Rand
	plexTV bool
	// blind is set when someone's watching of any film cannot be known.
	blind bool
	// recorded is set when Tautulli has every play on Plex.
	recorded bool
	story    []string
}

func newHousehold(t *testing.T, seed uint64) *household {
	h := &household{random: rand.New(rand.NewPCG(seed, 1))}
	h.plexTV = h.random.IntN(2) == 0
	hasTautulli := h.random.IntN(4) > 0

	apps := []string{"jellyfin"}
	if hasTautulli {
		apps = append(apps, "tautulli")
	}
	h.b = startWithPlex(t, h.plexTV, apps...)
	h.b.Person = bosuntest.Yes
	h.tell("plex.tv %t, Tautulli %t", h.plexTV, hasTautulli)

	byPlexTV := h.plexTV
	byTautulli := hasTautulli
	stack := h.b.Sim
	mishap := h.random.IntN(16)
	switch mishap {
	case 0:
		stack.Plex.SetAccess(shelf.Guest, plex.Access{NoToken: true})
		byPlexTV = false
	case 1:
		stack.Tautulli.Configure(func(s *tautulli.Settings) { s.UnrecordedUsers = []string{shelf.Guest} })
		byTautulli = false
	case 2:
		stack.Tautulli.Configure(func(s *tautulli.Settings) { s.UnrecordedLibraries = []string{"Movies"} })
		byTautulli = false
	case 3:
		stack.Tautulli.Configure(func(s *tautulli.Settings) { s.Installed = daysAgo(h.b, 20) })
		byTautulli = false
	case 4:
		stack.Tautulli.Configure(func(s *tautulli.Settings) { s.ServerID = "another-server" })
		byTautulli = false
	case 5:
		stack.Tautulli.Stop()
		h.blind = hasTautulli
	case 6:
		stack.Plex.BreakHistory(true)
		h.blind = true
	case 7:
		stack.Jellyfin.BreakHistory(true)
		h.blind = true
	}

	h.blind = h.blind || !byPlexTV && !byTautulli
	h.recorded = byTautulli
	h.tell("mishap %d", mishap)
	return h
}

func (h *household) tell(format string, values ...any) {
	h.story = append(h.story, fmt.Sprintf(format, values...))
}

// live lets something happen to a film, and reports whether that is a reason to keep it.
func (h *household) live(film string) (wanted bool) {
	stack := h.b.Sim
	user := []string{shelf.Owner, shelf.Guest, shelf.Kids}[h.random.IntN(3)]
	server := stack.Shelves()[h.random.IntN(2)]
	days := []int{1, 80, 100, 150}[h.random.IntN(4)]
	at := daysAgo(h.b, days)
	recent := days < 90

	event := h.random.IntN(12)
	h.tell("%s: event %d, %s, %d days ago, on Plex %t", film, event, user, days, server == stack.Plex.Shelf)
	switch event {
	case 0:
		server.Watch(user, film, at)
		return recent
	case 1:
		server.PartWatch(user, film, 40, at)
		return true
	case 2:
		server.StartStream(user, film, shelf.Playback{})
		return true
	case 3:
		stack.Jellyfin.Restart(user, film, at)
		return recent
	case 4:
		stack.Jellyfin.MarkVersion(user, film, shelf.Mark{Plays: 1, Percent: 40, At: at})
		return true
	case 5:
		stack.Jellyfin.Block(user, film)
		return true
	case 6:
		stack.Jellyfin.Favourite(user, film)
		return true
	case 7:
		stack.Jellyfin.AddPlaylist(user, "Later", film)
		return true
	case 8:
		stack.Plex.Watch(user, film, at)
		stack.Plex.AddAgain(film)
		return recent || !h.recorded
	}
	return false
}

func TestInRandomHouseholdsJustTheUnwantedAndFullyKnownGoes(t *testing.T) {
	films := []string{wantedFilm, otherFilm, "Ebb/Flow"}
	gone := 0

	for seed := range uint64(48) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := newHousehold(t, seed)
			mayGo := slices.DeleteFunc(slices.Clone(films), func(film string) bool { return h.live(film) || h.blind })

			result := h.b.Try(reclaimName, freeAllFilms())

			for _, film := range films {
				deleted := !hasFilm(h.b, strings.ReplaceAll(film, "/", "+"))
				if deleted != slices.Contains(mayGo, film) {
					t.Errorf("%s is deleted: %t\n%s\n%s", film, deleted, strings.Join(h.story, "\n"), result.Text)
				}
			}
			gone += len(mayGo)
		})
	}

	if gone == 0 {
		t.Error("no household had a film to lose")
	}
}
