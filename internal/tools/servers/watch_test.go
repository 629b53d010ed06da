package servers_test

import (
	"reflect"
	"testing"
	"time"

	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func TestWatchStateOfOneTitle(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		state := func(title string) bosuntest.Value { return s.do("watch_state", args{"id": s.id(title)}).Value }
		equal(t, "two viewers", fields(state("Nosferatu"), "state viewerCount lastBy lastPlayed"), "watched 2 guest 2026-05-31T12:00:00Z")
		equal(t, "played twice", fields(state("Big Buck Bunny"), "viewers.0.finished lastPlayed"), "1 2026-06-09T12:00:00Z")
		equal(t, "marked by hand", fields(state("The General"), "state lastBy"), "watched owner")
		equal(t, "nobody", state("Sintel").Str("state"), "unwatched")
		equal(t, "a series", fields(state("The Lighthouse Ledger"), "state viewers.0.user viewers.0.finished viewers.1.user viewers.1.finished"),
			"part_watched owner 6 guest 2")

		s.shelf.Watch(shelf.Guest, "Copper & Tide", s.Clock.Now())
		equal(t, "a file of two episodes counts twice", state("Copper & Tide").Str("viewers.0.finished"), "5")

		equal(t, "another user's progress", fields(state("Metropolis"), "state lastBy"), "part_watched guest")
	})
}

func TestWatchStateOfAllTitles(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		equal(t, "longest unplayed first", column(s.do("watch_state", args{"state": "watched"}), "title"),
			"The General (1926); Signal/Noise (2020); Charade (1963); Nosferatu (1922); Big Buck Bunny (2008)")
		equal(t, "in one library", column(s.do("watch_state", args{"state": "part_watched", "library": "TV Shows"}), "title"), "The Lighthouse Ledger (2021)")
		s.refuses("watch_state", args{"id": s.id("Sintel"), "state": "watched"}, "leave out id")

		// Plex's row for an even episode names no series, and Jellyfin hides a library's plays along with it.
		now := s.Clock.Now()
		s.shelf.Watch(shelf.Kids, "Fjørd Patrol S01E02", now)
		s.shelf.Hide("TV Shows", shelf.Kids)
		s.shelf.PartWatch(shelf.Owner, "Signal/Noise S01E03", 50, now.Add(-time.Hour))
		equal(t, "the latest play", fields(s.do("watch_state", nil).Row("items", "title", "Fjørd Patrol (2019)"), "state lastBy"), "watched kids")

		server := s.capability()
		log, err := server.WatchAll(t.Context())
		index, _ := server.Index(t.Context(), false)
		if err != nil || len(index.Items) != 21 {
			t.Fatal(len(index.Items), err)
		}
		for _, item := range index.Items {
			if one, err := server.Watch(t.Context(), item.ID); err != nil || !reflect.DeepEqual(one.Viewers, log.Of(item.ID).Viewers) {
				t.Errorf("%s alone is %+v (%v), and among all %+v", item.Name, one, err, log.Of(item.ID))
			}
		}
	})
}

func TestUnreadableIsNotUnwatched(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		s.shelf.BreakHistory(true)
		one := s.do("watch_state", args{"id": s.id("Sintel")})
		equal(t, "state", one.Str("state"), "unknown")
		says(t, one, "could not be read")
		all := s.do("watch_state", args{"state": "unwatched"})
		equal(t, "unwatched titles", all.Str("page.total"), "0")
		says(t, all, "state is unknown")
		s.refuses("recently_watched", nil, "500")
	})
}

func TestAGuestsPlexTokenProvesNothingUnwatched(t *testing.T) {
	s := start(t, "plex", bosuntest.Options{Apps: []string{"plex"}, Env: []string{"PLEX_TOKEN=" + plex.GuestToken}})
	bunny := s.do("watch_state", args{"id": s.id("Big Buck Bunny")})
	equal(t, "state", bunny.Str("state"), "unknown")
	says(t, bunny, "token of the server's owner")
	equal(t, "status without streams", fields(s.do("status", nil).Value, "items.0.streams unchecked.0.code"), " upstream_authentication")
}

func TestRecentlyWatched(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		equal(t, "everyone", column(s.do("recently_watched", args{"pageSize": 5}), "user"), "kids; guest; guest; guest; owner")
		guest := s.do("recently_watched", args{"user": "Guest"})
		equal(t, "one user", fields(guest.Value, "page.total items.2.at items.2.id"), "3 2026-05-31T12:00:00Z "+s.id("Nosferatu"))
		s.refuses("recently_watched", args{"user": "nobody"}, `"guest", "kids", "owner", "user-`)
	})
}
