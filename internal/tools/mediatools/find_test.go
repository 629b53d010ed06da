package mediatools_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func foundTitles(b *bosuntest.Bosun, a bosuntest.Args) string {
	b.T.Helper()
	return strings.Join(b.Call("media_find", a).Column("titles", "title"), ", ")
}

func TestFindSaysWhereATitleStands(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Plex.Drop("Sintel")
	b.Sim.Jellyfin.Drop("Sintel")
	for title, want := range map[string]map[string]string{
		"Nosferatu":                {"status": "playable", "playableOn": `["plex","jellyfin"]`, "watched": "watched", "lastWatched": "2026-05-31 by guest", "quality": "Bluray-1080p"},
		"Sintel":                   {"status": "on_disk", "playableOn": "", "watched": "unknown"},
		"Metropolis":               {"watched": "part_watched"},
		"Salt and Cinder":          {"watched": "unwatched"},
		"Tears of Steel":           {"status": "downloading", "downloading": "40% downloading", "watched": ""},
		"Night of the Living Dead": {"status": "missing"},
		"The Glass Orchard":        {"status": "not_released"},
		"Alice in Wonderland 1915": {"status": "unmonitored"},
		"The Lighthouse Ledger":    {"status": "partly_playable", "episodes": "8/10", "requested": "by guest, approved", "lastWatched": "2026-06-08 by owner (6 episodes)", "managedBy": `["sonarr"]`},
	} {
		row := b.Call("media_find", bosuntest.Args{"title": title}).Get("titles.0")
		for field, value := range want {
			if row.Str(field) != value {
				t.Errorf("%s: %s is %q, want %q", title, field, row.Str(field), value)
			}
		}
	}
}

func TestFindSelectsByIdsAndFilters(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	for _, c := range []struct {
		args bosuntest.Args
		want string
	}{
		{bosuntest.Args{"tmdbId": 653}, "Nosferatu"},
		{bosuntest.Args{"imdbId": "TT0013442"}, "Nosferatu"},
		{bosuntest.Args{"tvdbId": 810002}, "Copper & Tide"},
		{bosuntest.Args{"title": "lighthouse", "type": "movie"}, "Mała Latarnia"},
		{bosuntest.Args{"year": 1925, "yearTo": 1927, "sort": "year"}, "Metropolis, London After Midnight, The General, Броненосец Потёмкин"},
		{bosuntest.Args{"quality": "720p"}, "Fjørd Patrol, Metropolis"},
		{bosuntest.Args{"minSizeGB": 13, "type": "series", "sort": "size"}, "The Lighthouse Ledger, Copper & Tide"},
		{bosuntest.Args{"watched": "part_watched"}, "The Lighthouse Ledger, Metropolis"},
		{bosuntest.Args{"airing": "tomorrow"}, "The Lighthouse Ledger"},
		{bosuntest.Args{"airing": "tonight"}, ""},
		{bosuntest.Args{"status": "missing", "year": 1968}, "Night of the Living Dead"},
		{bosuntest.Args{"status": "on_disk", "year": 1968}, ""},
		{bosuntest.Args{"status": "downloading", "year": 2012}, "Tears of Steel"},
		{bosuntest.Args{"minRating": 9.9}, ""},
		{bosuntest.Args{"addedWithinDays": 1}, ""},
		{bosuntest.Args{"genre": "comedy", "year": 1926, "status": "any", "watched": "any", "minRating": 0, "airing": "any"}, "The General"},
	} {
		if got := foundTitles(b, c.args); got != c.want {
			t.Errorf("%v: got %q, want %q", c.args, got, c.want)
		}
	}
}

func TestTonightIsTheUsersNight(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Env: []string{"TZ=Europe/Berlin"}})
	b.Clock.Advance(24 * time.Hour)
	for range 2 { // In the afternoon, and again after midnight.
		if got := b.Call("media_find", bosuntest.Args{"airing": "tonight"}).Str("titles.0.airs.0"); got != "S02E05 Fri 12 Jun 01:30" {
			t.Errorf("got %q", got)
		}
		b.Clock.Advance(11 * time.Hour)
	}
}

func TestFindOffersOutsideMatchesOnlyWithoutItsOwn(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	if got := b.Call("media_find", bosuntest.Args{"title": "sherlock"}); got.Str("outside.0.tmdbId") != "992" || got.Str("outside.0.status") != "not_in_library" {
		t.Errorf("got\n%s", got.Text)
	}
	if got := b.Call("media_find", bosuntest.Args{"title": "The Lighthouse Ledger"}); got.Get("outside").Raw != nil {
		t.Errorf("got\n%s", got.Text)
	}
}

func TestFindClaimsNothingAcrossAHole(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Jellyfin.Stop()
	b.Sim.Sonarr.Stop()
	got := b.Call("media_find", bosuntest.Args{"title": "Salt & Cinder"})
	if holes := got.Column("unchecked", "instance"); got.Str("titles.0.watched") != "unknown" || !slices.Contains(holes, "jellyfin") || !slices.Contains(holes, "sonarr") {
		t.Errorf("got\n%s", got.Text)
	}
	if got := b.Call("media_find", bosuntest.Args{"watched": "unwatched"}); got.Str("total") != "0" || !strings.Contains(got.Text, "watch state unknown") {
		t.Errorf("got\n%s", got.Text)
	}
	b.Fails("media_find", bosuntest.Args{"type": "series"}, "unavailable_application")
}

func TestFindWorksWithRadarrAlone(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr"}})
	if got := b.Call("media_find", bosuntest.Args{"title": "Nosferatu"}); got.Str("titles.0.status") != "on_disk" || got.Get("unchecked").Raw != nil {
		t.Errorf("got\n%s", got.Text)
	}
	b.Fails("media_find", bosuntest.Args{"watched": "unwatched"}, "Plex, Jellyfin or Emby")
	b.Fails("media_find", bosuntest.Args{"imdbId": "0013442"}, "tt and digits")
}

func TestFindPagesReachEveryTitleInSmallAnswers(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Movies: 100}})
	seen, a := map[string]bool{}, bosuntest.Args{}
	for more := true; more; more = a["cursor"] != "" {
		page := b.Call("media_find", a)
		for _, row := range page.List("titles") {
			seen[row.Str("tmdbId")+" "+row.Str("tvdbId")] = true
		}
		if a["cursor"] = page.Str("cursor"); len(page.String()) > 10_000 {
			t.Errorf("a page of %d bytes", len(page.String()))
		}
	}
	if len(seen) != 133 {
		t.Errorf("saw %d titles, want 133", len(seen))
	}
}

func TestFindDoesNotCallMissingWhatAnUnreadLibraryOrQueueMayHave(t *testing.T) {
	b, second := withSecond(t, bosuntest.Options{})
	refuse(b.Sim.Radarr, "", "/movie")
	for title, row := range map[string]string{"Sherlock Jr.": "outside.0", "The Gold Rush": "outside.0", "London After Midnight": "titles.0"} {
		if got := b.Call("media_find", bosuntest.Args{"title": title, "type": "movie"}); got.Str(row+".status") != "unknown" {
			t.Error(got.Text)
		}
	}
	refuse(second.Radarr, "", "/queue")
	if got := b.Call("media_find", bosuntest.Args{"title": "Tears of Steel", "instance": "radarr-4k"}); got.Str("titles.0.status") != "unknown" {
		t.Error(got.Text)
	}
}

func TestFindCountsPlaysUnderAWrongMatch(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Jellyfin.Watch("kids", "Sintel", b.Clock.Now())
	b.Sim.Jellyfin.Mismatch("Sintel", "Another Film", 77)
	if got := b.Call("media_find", bosuntest.Args{"title": "Sintel"}); got.Str("titles.0.watched") != "watched" || got.Str("titles.0.playableOn") != `["plex"]` {
		t.Error(got.Text)
	}
}
