package mediatools_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

const children = "people: {kids: {max_age: 7}}"

func wantFound(b *bosuntest.Bosun, args bosuntest.Args, want string) bosuntest.Result {
	b.T.Helper()

	got := b.Call("media_find", args)
	if names := strings.Join(got.Column("titles", "title"), ", "); names != want {
		b.T.Errorf("%v: got %q, want %q, with notes %s", args, names, want, got.Str("notes"))
	}
	return got
}

func TestFindSelectsByDescription(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Jellyfin.Tag("Sintel", "Rainy Day")
	b.Sim.Plex.EditDescription("Charade", func(about *shelf.Description) { about.Tags = []string{"rainy day"} })

	wantFound(b, bosuntest.Args{"maxRuntimeMinutes": 12, "type": "movie", "yearFrom": 2000}, "Big Buck Bunny, Tears of Steel")
	wantFound(b, bosuntest.Args{"tag": "Kids", "type": "movie"}, "Alice in Wonderland, Big Buck Bunny, The Kid, Mała Latarnia")
	wantFound(b, bosuntest.Args{"tag": "rainy day"}, "Charade, Sintel")
	wantFound(b, bosuntest.Args{"genre": "sci-fi", "yearTo": 1930}, "Metropolis")

	ended := b.Call("media_find", bosuntest.Args{"ended": true}).Column("titles", "title")
	going := b.Call("media_find", bosuntest.Args{"ended": false}).Column("titles", "title")
	if len(ended)+len(going) != 8 || !slices.Contains(ended, "Copper & Tide") || !slices.Contains(going, "The Lighthouse Ledger") {
		t.Errorf("ended: %q; going on: %q", ended, going)
	}

	says(t, b.Call("media_find", bosuntest.Args{"forAge": 0, "ended": false}).Text, "forAge 0 keeps only", "ended false keeps only")

	b.Fails("media_find", bosuntest.Args{"tag": "sunny"}, "Use one of", "kids", "silent")
	b.Fails("media_find", bosuntest.Args{"yearFrom": 2000, "yearTo": 1990}, "later one as yearTo")
	says(t, wantFound(b, bosuntest.Args{"genre": "opera"}, "").Text, "not among these", "Comedy")
}

func TestForAgeGoesByCountryAndLeavesOutWhatIsUnrated(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr"}})
	twenties := func(age int) bosuntest.Args { return bosuntest.Args{"forAge": age, "yearFrom": 1925, "yearTo": 1927} }

	says(t, wantFound(b, twenties(0), "The General").Text, "Left out, with no age rating: 2 titles.")
	wantFound(b, twenties(9), "The General")
	wantFound(b, twenties(10), "The General, Metropolis")
	if got := b.Call("media_find", twenties(18)); got.Str("total") != "4" || got.Get("notes").Raw != nil {
		t.Error(got.Text)
	}
	says(t, wantFound(b, bosuntest.Args{"title": "Nosferatu", "forAge": 7}, "").Text, "Nosferatu (1922) is left out by forAge, being rated PG-13")

	for country, want := range map[string]string{"gb": "The General, Metropolis", "au": "The General"} {
		abroad := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr"}})
		abroad.Sim.Films().SetRatingCountry(country)
		wantFound(abroad, twenties(9), want)
	}
}

func TestTheStrictestRatingCountsAndAnUnreadOneMayBeIt(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{File: children})
	b.Sim.Jellyfin.Rate("The General", "R")
	wantFound(b, bosuntest.Args{"forAge": 7, "year": 1926}, "")
	wantFields(t, wantFound(b, bosuntest.Args{"forAge": 17, "year": 1926}, "The General").Get("titles.0"), map[string]string{"ageRating": "R"})

	down := bosuntest.Start(t, bosuntest.Options{File: children})
	down.Sim.Jellyfin.Stop()
	for _, args := range []bosuntest.Args{{"forAge": 7}, {"viewer": "kids"}} {
		got := wantFound(down, args, "")
		says(t, got.Text, "may rate them higher could not be read")
		if !slices.Contains(got.Column("unchecked", "instance"), "jellyfin") {
			t.Error(got.Text)
		}
	}
}

func TestPersonIsFoundThroughWhicheverAppsExist(t *testing.T) {
	t.Parallel()
	for _, apps := range [][]string{{"radarr"}, {"radarr", "plex"}, {"radarr", "jellyfin"}, {"radarr", "seerr"}, nil} {
		b := bosuntest.Start(t, bosuntest.Options{Apps: apps})

		// His Girl Friday has no file, so no server knows it.
		wantFound(b, bosuntest.Args{"person": "cary grant"}, "Charade, His Girl Friday")
		wantFound(b, bosuntest.Args{"person": "Edgar G. Ulmer"}, "Detour")
		wantFound(b, bosuntest.Args{"person": "Greta Schröder"}, "Nosferatu")
		says(t, wantFound(b, bosuntest.Args{"person": "murnau"}, "Nosferatu").Text, "was taken for F. W. Murnau")

		b.Fails("media_find", bosuntest.Args{"person": "Keaton"}, "Buster Keaton", "Joe Keaton")
		b.Fails("media_find", bosuntest.Args{"person": "Zanzibar"}, "Check the spelling")
		b.Fails("media_find", bosuntest.Args{"person": "Buster Keeton"}, "Use one of: Buster Keaton.")
	}
}

func TestPersonSaysWhatCouldNotBeLookedAt(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr"}})
	says(t, wantFound(b, bosuntest.Args{"person": "Fritz Lang"}, "Metropolis").Text, "no word of who made them: 8 titles")

	refuse(b.Sim.Radarr, "", "/credit")
	b.Fails("media_find", bosuntest.Args{"person": "Fritz Lang"}, "radarr", "not known who")

	b = bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr"}})
	b.Fails("media_find", bosuntest.Args{"person": "Fritz Lang"}, "Leave person out")

	b = bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr", "plex"}})
	says(t, wantFound(b, bosuntest.Args{"person": "Fritz Lang"}, "").Text, "A media server also has", "Metropolis (1927)")

	b = bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Plex.Stop()
	b.Sim.Seerr.Stop()
	says(t, wantFound(b, bosuntest.Args{"person": "cary grant"}, "Charade, His Girl Friday").Str("unchecked"), "plex", "seerr")
}

func TestWatchedIsTheViewersOwn(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "jellyfin"}})
	b.Sim.Jellyfin.Watch(shelf.Guest, "Sintel", b.Clock.Now())
	b.Sim.Jellyfin.Mismatch("Charade", "Another Film", 77)
	row := func(viewer, title string) bosuntest.Value {
		return b.Call("media_find", bosuntest.Args{"title": title, "viewer": viewer}).Get("titles.0")
	}

	wantFields(t, row("guest", "Sintel"), map[string]string{"watched": "watched", "lastWatched": "2026-06-10"})
	wantFields(t, row("owner", "Sintel"), map[string]string{"watched": "unwatched", "lastWatched": ""})
	wantFields(t, row("owner", "The Lighthouse Ledger"), map[string]string{"watched": "part_watched", "lastWatched": "2026-06-08 (6 of 8 episodes)"})
	wantFields(t, row("owner", "Charade"), map[string]string{"watched": "unknown"})

	wantFound(b, bosuntest.Args{"viewer": "guest", "watched": "unwatched", "year": 2010}, "")
	wantFound(b, bosuntest.Args{"viewer": "owner", "watched": "unwatched", "year": 2010}, "Sintel")
	b.Fails("media_find", bosuntest.Args{"viewer": "stranger"}, "Use one of", "guest", "owner")
}

func TestAServerThatIsDownLeavesNothingUnwatched(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{File: "people: {owner: {max_age: 18}}"})
	b.Sim.Jellyfin.Stop()

	got := wantFound(b, bosuntest.Args{"viewer": "owner", "watched": "unwatched"}, "")
	says(t, got.Text, "watch state unknown", "jellyfin")
}

func TestAViewerIsShownOnlyWhatTheyMayWatch(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{File: children, Apps: []string{"radarr", "jellyfin"}})
	b.Sim.Jellyfin.Block(shelf.Guest, "Charade")
	b.Sim.Films().EditDescription("The Gold Rush", func(about *pvr.Description) { about.AgeRating = "R" })

	if ratings := b.Call("media_find", bosuntest.Args{"viewer": "kids"}).Column("titles", "ageRating"); !slices.Equal(slices.Compact(ratings), []string{"G"}) {
		t.Errorf("ratings = %q", ratings)
	}
	for viewer, title := range map[string]string{"kids": "Nosferatu", "guest": "Charade"} {
		got := wantFound(b, bosuntest.Args{"viewer": viewer, "title": title}, "")
		says(t, got.Text, viewer+" may not watch it")
		if got.Get("outside").Raw != nil {
			t.Error(got.Text)
		}
	}

	for title, want := range map[string]string{"The Gold Rush": "", "Sherlock Jr.": "Sherlock Jr."} {
		if got := b.Call("media_find", bosuntest.Args{"viewer": "kids", "title": title}); got.Str("outside.0.title") != want {
			t.Error(got.Text)
		}
	}
}
