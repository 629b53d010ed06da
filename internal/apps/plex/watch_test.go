package plex_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/media"
	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/stack"
	"bosun/internal/testkit/bosuntest"
)

const (
	// Nobody has watched these, and nothing else keeps the films.
	film      = "Sintel"
	lookAlike = "Salt & Cinder"
	series    = "Fjørd Patrol"

	plexTVOff = "PLEX_USE_PLEX_TV="
	day       = 24 * time.Hour
)

type args = bosuntest.Args

// household has Plex as its only source of who has watched what.
type household struct {
	*bosuntest.Bosun
	plex *plex.App
}

func start(t *testing.T, env ...string) household {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "plex"}, Env: env})
	return household{Bosun: b, plex: b.Sim.Plex}
}

func (h household) yesterday() time.Time { return h.Clock.Now().Add(-day) }

func (h household) server() media.Server {
	return stack.Having[media.Server](h.Core.Catalog.Stack())[0].Client
}

// stateOf asks about one title.
func (h household) stateOf(title string) bosuntest.Result {
	id := h.Call("plex_query", args{"view": "search", "query": title}).Str("items.0.id")
	return h.Call("plex_query", args{"view": "watch_state", "id": id})
}

// wantCauses plans to free all that can go. causes is why each title is kept, or blank for one that goes.
func (h household) wantCauses(causes map[string]string) bosuntest.Result {
	h.T.Helper()
	plan := h.Call("media_reclaim", args{"freeGB": 500})

	for title, want := range causes {
		isTitle := func(row bosuntest.Value) bool { return strings.HasPrefix(row.Str("title"), title+" (") }
		goes := slices.ContainsFunc(plan.List("items"), isTitle)
		if goes != (want == "") {
			h.T.Errorf("%s goes: %t, want the cause %q:\n%s", title, goes, want, plan.Text)
		}

		kept := plan.List("kept")
		if at := slices.IndexFunc(kept, isTitle); at >= 0 && kept[at].Str("cause") != want {
			h.T.Errorf("%s is kept as %s, want %q:\n%s", title, kept[at].Str("cause"), want, plan.Text)
		}
	}
	return plan
}

func wantWords(t *testing.T, result bosuntest.Result, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(result.Text, word) {
			t.Errorf("%q is missing from:\n%s", word, result.Text)
		}
	}
}

func TestEachSignOfWatchingKeepsAFilm(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(household)
		cause   string
	}{
		"the owner's date alone": {
			arrange: func(h household) { h.plex.PartWatch(shelf.Owner, film, 0, h.yesterday()) },
			cause:   "recently_watched",
		},
		"a friend's date alone": {
			arrange: func(h household) { h.plex.PartWatch(shelf.Guest, film, 0, h.yesterday()) },
			cause:   "recently_watched",
		},
		"a friend is half-way": {
			arrange: func(h household) { h.plex.PartWatch(shelf.Guest, film, 50, h.yesterday()) },
			cause:   "part_watched",
		},
		"a friend is half-way, with no date": {
			arrange: func(h household) { h.plex.PartWatch(shelf.Guest, film, 50, time.Time{}) },
			cause:   "part_watched",
		},
		"a Home member without a share's token is half-way": {
			arrange: func(h household) {
				h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, NoToken: true})
				h.plex.PartWatch(shelf.Kids, film, 50, h.yesterday())
			},
			cause: "part_watched",
		},
		"a Home member with a PIN and a share is half-way": {
			arrange: func(h household) {
				h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, PIN: true})
				h.plex.PartWatch(shelf.Kids, film, 50, h.yesterday())
			},
			cause: "part_watched",
		},
		"someone who joined since the last plan is half-way": {
			arrange: func(h household) {
				h.wantCauses(map[string]string{film: ""})
				h.plex.PartWatch("lodger", film, 50, h.yesterday())
			},
			cause: "part_watched",
		},
		"a friend whose token has changed since the last plan is half-way": {
			arrange: func(h household) {
				h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, NoToken: true})
				h.wantCauses(map[string]string{film: ""})
				h.plex.RenewTokens()
				h.plex.PartWatch(shelf.Guest, film, 50, h.yesterday())
			},
			cause: "part_watched",
		},
		"watched, removed and added again": {
			arrange: func(h household) {
				h.plex.Watch(shelf.Guest, film, h.yesterday())
				h.plex.AddAgain(film)
			},
			cause: "recently_watched",
		},
		"half watched as another edition": {
			arrange: func(h household) {
				h.plex.AddEdition(film, "The long cut")
				h.plex.PartWatch(shelf.Guest, "The long cut", 50, h.yesterday())
			},
			cause: "part_watched",
		},
		"playing as another edition": {
			arrange: func(h household) {
				h.plex.AddEdition(film, "The long cut")
				h.plex.StartStream(shelf.Guest, "The long cut", shelf.Playback{Percent: 5})
			},
			cause: "streaming",
		},
		"half watched as a copy that is now in the trash": {
			arrange: func(h household) {
				h.plex.AddEdition(film, "The long cut")
				h.plex.PartWatch(shelf.Guest, "The long cut", 50, h.yesterday())
				h.plex.Trash("The long cut")
			},
			cause: "part_watched",
		},
		"hidden from someone by a restriction": {
			arrange: func(h household) {
				h.plex.PartWatch(shelf.Kids, film, 50, h.yesterday())
				h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, Restricted: []string{film}})
			},
			cause: "watch_unknown",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := start(t)
			c.arrange(h)
			h.wantCauses(map[string]string{film: c.cause, lookAlike: ""})
		})
	}
}

func TestALostPlayIsNotThatOfANamesakeFromAnotherYear(t *testing.T) {
	h := start(t)
	h.plex.AddEdition(film, "The original")
	h.plex.Watch(shelf.Guest, "The original", h.yesterday())
	h.plex.Locked(func(w *shelf.World) { w.Named("The original").Year = 1931 })
	h.plex.Mismatch("The original", film, 1)
	h.plex.Drop(film + " (1931)")

	h.wantCauses(map[string]string{film: ""})
}

func TestTheEpisodesOfASeriesThatWasAddedAgainStillCount(t *testing.T) {
	h := start(t, plexTVOff)
	h.plex.Watch(shelf.Guest, series+" S01E01", h.yesterday().Add(-day))
	h.plex.Watch(shelf.Guest, series+" S01E02", h.yesterday())
	h.plex.AddAgain(series)
	h.plex.Watch(shelf.Guest, series+" S01E01", h.yesterday().Add(-time.Hour))

	alone := h.stateOf(series)
	if alone.Str("viewers.0.finished") != "2" || alone.Str("lastPlayed") != "2026-06-09T12:00:00Z" {
		t.Error(alone.Text)
	}
	amongAll := h.Call("plex_query", args{"view": "watch_state", "state": "watched"}).Row("items", "title", series+" (2019)")
	if amongAll.Str("lastPlayed") != "2026-06-09T12:00:00Z" {
		t.Error(amongAll)
	}
}

func TestAFriendsUnfinishedEpisodeCountsForItsSeries(t *testing.T) {
	h := start(t)
	h.plex.PartWatch(shelf.Guest, series+" S01E02", 30, h.yesterday())

	if alone := h.stateOf(series); alone.Str("state") != "part_watched" || alone.Str("lastBy") != shelf.Guest {
		t.Error(alone.Text)
	}
	wantWords(t, h.Call("plex_query", args{"view": "watch_state", "state": "part_watched"}), series)
}

func TestAnOldDateIsFoundBehindPagesOfNewerOnes(t *testing.T) {
	options := bosuntest.Options{Apps: []string{"plex"}}
	options.Sim.Movies = 900
	b := bosuntest.Start(t, options)
	h := household{Bosun: b, plex: b.Sim.Plex}
	h.plex.PartWatch(shelf.Guest, film, 0, h.Clock.Now().Add(-300*day))

	log, err := h.server().WatchAll(t.Context())
	viewers := log.Viewers[h.stateOf(film).Str("id")]
	if err != nil || len(viewers) != 1 || viewers[0].UserID != "7000002" {
		t.Errorf("%+v, %v", viewers, err)
	}
}

func TestWhoeverCannotBeReadIsAStatedGap(t *testing.T) {
	failing := func(path string) func(http.ResponseWriter, *http.Request, http.Handler) {
		return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.Contains(r.URL.Path, path) {
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			next.ServeHTTP(w, r)
		}
	}

	for name, c := range map[string]struct {
		env     []string
		arrange func(household)
		words   string
	}{
		"plex.tv is off": {env: []string{plexTVOff}, arrange: func(household) {}, words: "Turn on plex.tv with `bosun setup plex`"},
		"not the owner's token": {
			env: []string{"PLEX_TOKEN=" + plex.GuestToken}, arrange: func(household) {}, words: "token of the server's owner",
		},
		"plex.tv is down": {arrange: func(h household) { h.plex.TV.Stop() }, words: "plex.tv could not be reached"},
		"plex.tv limits switching": {
			arrange: func(h household) {
				h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, NoToken: true})
				h.plex.TV.Intercept(failing("/switch"))
			},
			words: "plex.tv is limiting requests",
		},
		"plex.tv sends JSON for XML": {
			arrange: func(h household) {
				h.plex.TV.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
					if strings.HasPrefix(r.URL.Path, "/api/v2/") {
						next.ServeHTTP(w, r)
						return
					}
					_, _ = w.Write([]byte("{}"))
				})
			},
			words: "an answer that bosun cannot use",
		},
		"a PIN": {
			arrange: func(h household) { h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, PIN: true, NoToken: true}) },
			words:   "needs a PIN",
		},
		"a friend without a token": {
			arrange: func(h household) { h.plex.SetAccess(shelf.Guest, plex.Access{NoToken: true}) },
			words:   "gives no token",
		},
		"a token that the server refuses": {
			arrange: func(h household) { h.plex.SetAccess(shelf.Guest, plex.Access{Refused: true}) },
			words:   "refuses the token",
		},
		"a library that they used to have": {
			arrange: func(h household) { h.plex.Hide("Movies", shelf.Guest) },
			words:   "no longer shared",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := start(t, c.env...)
			h.plex.StopStreams("")
			c.arrange(h)

			alone := h.stateOf(film)
			if alone.Str("state") != "unknown" {
				t.Error(alone.Text)
			}
			wantWords(t, alone, c.words)

			plan := h.Call("media_reclaim", args{"freeGB": 500})
			if strings.Contains(plan.Str("items"), film) {
				t.Error(plan.Text)
			}
			wantWords(t, plan, c.words)
		})
	}
}

func TestWhoeverCannotWatchLeavesNoGap(t *testing.T) {
	for name, arrange := range map[string]func(household){
		"a share that was removed": func(h household) { h.plex.SetAccess(shelf.Guest, plex.Access{Unshared: true}) },
		"a share that was removed since the last plan": func(h household) {
			h.wantCauses(nil)
			h.plex.SetAccess(shelf.Guest, plex.Access{Unshared: true})
		},
		"a Home member without the server": func(h household) { h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, Unshared: true}) },
		"an invitation that is waiting": func(h household) {
			h.plex.Hide("Music", "lodger")
			h.plex.SetAccess("lodger", plex.Access{Pending: true})
		},
		"a library that was never theirs": func(h household) { h.plex.Hide("Movies", "lodger") },
		"another library":                 func(h household) { h.plex.Hide("TV Shows", shelf.Guest) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := start(t)
			arrange(h)

			h.wantCauses(map[string]string{film: ""})
			if alone := h.stateOf(film); alone.Str("state") != "unwatched" {
				t.Error(alone.Text)
			}
		})
	}
}

func TestAServerWithOnlyItsOwnerNeedsNoPlexTV(t *testing.T) {
	h := start(t, plexTVOff)
	h.plex.Locked(func(w *shelf.World) {
		w.Users = w.Users[:1]
		w.Streams = nil
		w.History = slices.DeleteFunc(w.History, func(play shelf.Play) bool { return play.User != w.Users[0] })
	})

	h.wantCauses(map[string]string{film: ""})
}
