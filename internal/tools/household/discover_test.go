package household_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/seerr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

type ask = bosuntest.Args

// chooser is a bosun with a child of seven, a guest and the owner.
type chooser struct {
	*bosuntest.Bosun
	t *testing.T
}

const threePeople = "people: {kids: {max_age: 7}, guest: {max_age: 18}, owner: {max_age: 18}}"

// startChooser takes no apps for all of them.
func startChooser(t *testing.T, apps ...string) chooser {
	t.Parallel()
	return chooser{Bosun: bosuntest.Start(t, bosuntest.Options{File: threePeople, Apps: apps}), t: t}
}

func (c chooser) boundTo(viewer string) chooser {
	c.Bosun = c.As(gate.Caller{Name: "tablet", Profile: gate.Manage, Viewer: viewer})
	return c
}

func (c chooser) discover(arguments ask) bosuntest.Result {
	c.t.Helper()
	return c.Call("media_discover", arguments)
}

func (c chooser) wantOrder(found bosuntest.Result, want ...string) {
	c.t.Helper()
	if got := found.Column("titles", "title"); !slices.Equal(got, want) {
		c.t.Errorf("listed %q, want %q, in:\n%s", got, want, found.Text)
	}
}

// wantRows compares one field of each named title. "" is for a title that is not listed.
func (c chooser) wantRows(found bosuntest.Result, field string, want map[string]string) {
	c.t.Helper()
	for title, wanted := range want {
		got := ""
		if at := slices.Index(found.Column("titles", "title"), title); at >= 0 {
			got = found.List("titles")[at].Str(field)
		}
		if got != wanted {
			c.t.Errorf("%s has the %s %q, want %q, in:\n%s", title, field, got, wanted, found.Text)
		}
	}
}

func (c chooser) wantWords(found bosuntest.Result, words ...string) {
	c.t.Helper()
	for _, word := range words {
		if !strings.Contains(found.Text, word) {
			c.t.Errorf("%q is not in:\n%s", word, found.Text)
		}
	}
}

func TestForYouFollowsEachViewersOwnPlays(t *testing.T) {
	c := startChooser(t)
	c.Sim.AddComedies()
	c.Sim.Jellyfin.Watch(shelf.Guest, "Sherlock Jr.", c.Clock.Now())
	c.Sim.Jellyfin.Watch(shelf.Guest, "The General", c.Clock.Now())

	found := c.discover(ask{"viewer": "guest", "pageSize": 50})
	if got, want := found.Str("titles.0.why"), "Directed by Buster Keaton, like The General (1926) and 1 more that guest watched."; got != want {
		t.Errorf("the first reason is %q, want %q", got, want)
	}
	c.wantRows(found, "watched", map[string]string{
		"Steamboat Bill, Jr.": "unwatched", "Big Buck Bunny": "unwatched",
		"Nosferatu": "", "Sherlock Jr.": "", "Metropolis": "", "Tears of Steel": "",
	})

	if first := c.discover(ask{"viewer": "kids"}).Str("titles.0.why"); !strings.Contains(first, "Big Buck Bunny (2008), which kids watched") {
		t.Errorf("the child's first reason is %q", first)
	}
}

func TestWithNoViewerItSaysWhomItChoseFor(t *testing.T) {
	for _, server := range []string{"plex", "jellyfin"} {
		t.Run(server, func(t *testing.T) {
			c := startChooser(t, server)

			found := c.discover(ask{"pageSize": 50})
			c.wantWords(found, "viewers=[owner]", "who runs "+server)
			c.wantRows(found, "watched", map[string]string{"Nosferatu": "", "Metropolis": "unwatched"})

			// The owner has seen The General, and a visiting child has not.
			found = c.discover(ask{"forAge": 7, "genre": "comedy", "type": "movie", "maxRuntimeMinutes": 80})
			c.wantOrder(found, "The General", "Big Buck Bunny")
			c.wantWords(found, "No viewer was named", "public's rating")
		})
	}
}

func TestSomeoneWithNoPlaysGetsTheBestRated(t *testing.T) {
	c := startChooser(t, "jellyfin")
	c.Sim.Jellyfin.PartWatch("newcomer", "Metropolis", 10, c.Clock.Now())

	found := c.discover(ask{"viewer": "newcomer", "type": "movie", "pageSize": 2})
	c.wantOrder(found, "Salt & Cinder", "Charade")
	c.wantWords(found, "No finished play", "rates it 8.8")
}

func TestAnEveningTogetherIsUnseenByAllAndAllowedForAll(t *testing.T) {
	c := startChooser(t, "radarr", "jellyfin")
	c.Sim.Jellyfin.Block(shelf.Guest, "Ebb/Flow")

	c.wantRows(c.discover(ask{"viewer": []string{"owner", "guest"}, "pageSize": 50}), "watched", map[string]string{
		"Charade": "unwatched", "Salt & Cinder": "unwatched", "The General": "", "Metropolis": "", "Ebb/Flow": "",
	})

	found := c.discover(ask{"viewer": []string{"owner", "kids"}, "pageSize": 50})
	c.wantRows(found, "ageRating", map[string]string{"Ebb/Flow": "G", "Charade": "", "Die Straße": "", "Big Buck Bunny": "", "The General": ""})
	c.wantWords(found, "age of 7")
}

func TestForYouOutsideTheLibrary(t *testing.T) {
	c := startChooser(t)
	c.Sim.Seerr.Blocklist(seerr.Movie(631))

	found := c.discover(ask{"viewer": "guest", "scope": "outside", "pageSize": 50})
	c.wantRows(found, "why", map[string]string{
		"Faust": "Directed by F. W. Murnau, like Nosferatu (1922), which guest watched.", "Sunrise": "", "Charade": "",
	})
}

func TestContinueSaysWhereEachViewerStopped(t *testing.T) {
	c := startChooser(t, "jellyfin")

	found := c.discover(ask{"source": "continue", "viewer": "guest"})
	c.wantOrder(found, "Metropolis", "The Lighthouse Ledger")
	c.wantRows(found, "progress", map[string]string{"Metropolis": "40%", "The Lighthouse Ledger": "2 of 8 episodes"})
	c.wantWords(found, "Left by guest at 40% on jellyfin, 2026-06-07.", "Next for guest on jellyfin: S01E03")

	c.wantOrder(c.discover(ask{"source": "continue", "viewer": []string{"guest", "owner"}}), "The Lighthouse Ledger", "Metropolis")
	c.wantOrder(c.discover(ask{"source": "continue", "viewer": "guest", "type": "series"}), "The Lighthouse Ledger")
	c.wantWords(c.discover(ask{"source": "continue", "viewer": "kids"}), "Nothing is begun")
}

func TestWithoutPlexTVNothingPassesForUnseen(t *testing.T) {
	t.Parallel()
	c := chooser{Bosun: bosuntest.Start(t, bosuntest.Options{Apps: []string{"plex"}, Env: []string{"PLEX_USE_PLEX_TV="}}), t: t}

	found := c.discover(ask{"viewer": "guest", "pageSize": 50})
	c.wantRows(found, "watched", map[string]string{"Charade": "unknown", "Nosferatu": ""})
	c.wantWords(found, "may have been seen", "plex.tv")

	c.wantOrder(c.discover(ask{"source": "continue", "viewer": "guest"}), "The Lighthouse Ledger")
	c.boundTo("guest").Fails("media_discover", nil, "plex.tv")
}

func TestSimilarShowsTheLibraryAndWhatIsBeyondIt(t *testing.T) {
	c := startChooser(t)
	c.Sim.AddComedies()
	c.Sim.Seerr.SetList("movie/961/recommendations", seerr.Movie(32318), seerr.Movie(10728), seerr.Movie(701))
	c.Sim.Seerr.SetList("movie/961/similar")

	found := c.discover(ask{"title": "the general"})
	if why := found.Str("titles.0.why"); why != "Directed by Buster Keaton, like The General (1926)." {
		t.Errorf("the first reason is %q", why)
	}
	c.wantRows(found, "status", map[string]string{"Sherlock Jr.": "playable", "The Navigator": "not_in_library", "The General": "", "Ebb/Flow": ""})

	found = c.discover(ask{"title": "the general", "scope": "outside"})
	c.wantOrder(found, "The Navigator", "Faust", "Our Hospitality")
	c.wantRows(found, "why", map[string]string{"Faust": "TMDB relates it to The General (1926)."})

	c.wantOrder(c.discover(ask{"title": "the general", "scope": "outside", "forAge": 7, "maxRuntimeMinutes": 60}), "The Navigator")
	c.wantOrder(c.discover(ask{"title": "the general", "type": "series"}), "Café Meridian")
}

func TestSimilarStartsFromATitleThatTheLibraryLacks(t *testing.T) {
	for _, app := range []string{"seerr", "radarr"} {
		t.Run(app, func(t *testing.T) {
			c := startChooser(t, "jellyfin", app)

			for _, named := range []ask{{"title": "Faust"}, {"tmdbId": 10728}} {
				named["scope"] = "library"
				if first := c.discover(named).Str("titles.0.title"); first != "Nosferatu" {
					t.Errorf("%v gives %s first", named, first)
				}
			}
		})
	}
}

func TestATitleIsNeverLikeItself(t *testing.T) {
	c := startChooser(t, "jellyfin")

	c.wantRows(c.discover(ask{"title": "Fjørd Patrol", "viewer": "guest"}), "type", map[string]string{"Fjørd Patrol": "", "Biały Młyn": "series"})
}

func TestASeriesKnownByOneIDIsListedOnce(t *testing.T) {
	c := startChooser(t, "jellyfin", "seerr")

	c.wantRows(c.discover(ask{"source": "popular", "type": "series"}), "playableOn", map[string]string{"Café Meridian": `["jellyfin"]`})
}

func TestAPersonsWorkHasTheLibraryAndTheRest(t *testing.T) {
	c := startChooser(t)

	found := c.discover(ask{"source": "person", "person": "murnau", "viewer": "guest"})
	c.wantOrder(found, "Sunrise", "Faust", "Nosferatu")
	c.wantRows(found, "status", map[string]string{"Faust": "not_in_library", "Nosferatu": "playable"})
	c.wantRows(found, "watched", map[string]string{"Faust": "", "Nosferatu": "watched"})

	c.wantOrder(c.discover(ask{"source": "person", "person": "murnau", "scope": "library"}), "Nosferatu")
	c.wantOrder(c.discover(ask{"source": "person", "person": "murnau", "role": "actor"}))
	c.wantRows(c.discover(ask{"source": "person", "person": "Buster Keaton"}), "why", map[string]string{
		"The Navigator": "Buster Keaton directed and acts in it.",
	})
	c.wantOrder(c.discover(ask{"source": "person", "person": "Chaplin"}), "The Gold Rush", "The Kid")

	c.wantOrder(c.discover(ask{"person": "Cary Grant"}), "Charade")
	c.wantOrder(c.discover(ask{"source": "popular", "person": "Murnau", "scope": "outside"}), "Faust", "Sunrise")
}

func TestACollectionComesInOrderFromEitherApp(t *testing.T) {
	for _, app := range []string{"seerr", "radarr"} {
		t.Run(app, func(t *testing.T) {
			c := startChooser(t, "jellyfin", app)

			for _, title := range []string{"Sintel", "Elephants Dream", "open movie collection", "open mov"} {
				c.wantOrder(c.discover(ask{"source": "collection", "title": title}), "Elephants Dream", "Big Buck Bunny", "Sintel", "Tears of Steel")
			}
			c.wantOrder(c.discover(ask{"source": "collection", "title": "Sintel", "scope": "outside"}), "Elephants Dream", "Tears of Steel")
			c.wantOrder(c.discover(ask{"source": "collection", "title": "Sintel", "viewer": "kids"}), "Big Buck Bunny")
			c.Fails("media_discover", ask{"source": "collection", "title": "Charade"}, "Charade (1963) is in no collection")
		})
	}
}

func TestRowsSayWhereEachTitleStandsAndNothingIsChanged(t *testing.T) {
	c := startChooser(t)

	c.wantRows(c.discover(ask{"source": "popular", "pageSize": 100}), "status", map[string]string{
		"Nosferatu": "playable", "The Lighthouse Ledger": "partly_playable", "Tears of Steel": "downloading", "Rødby Ferry": "missing",
		"Winter Signal": "not_released", "The Gold Rush": "requested", "Reefer Madness": "blocklisted", "Faust": "not_in_library",
	})

	found := c.discover(ask{"source": "upcoming", "scope": "library"})
	c.wantOrder(found, "The Lighthouse Ledger", "Winter Signal", "Café Meridian", "The Glass Orchard")
	c.wantWords(found, "S02E05 Thu 11 Jun 23:30", "digital Sat 13 Jun")

	for _, app := range c.Sim.Apps() {
		if slices.ContainsFunc(app.Requests(), func(r host.Exchange) bool { return r.Method != http.MethodGet }) {
			t.Errorf("%s was sent a change", app.Name())
		}
	}
}

func TestAGenreOfSeerrsIsNoMisspelling(t *testing.T) {
	c := startChooser(t)

	found := c.discover(ask{"source": "popular", "type": "series", "genre": "sci-fi"})
	if c.wantRows(found, "status", map[string]string{"Orbit Kitchen": "not_in_library"}); strings.Contains(found.Text, "not among") {
		t.Error(found.Text)
	}
	c.wantOrder(c.discover(ask{"type": "movie", "genre": "sci-fi"}), "Metropolis")
	c.wantWords(c.discover(ask{"source": "popular", "genre": "westren"}), "not among", "Western")
}

func TestPagesHoldEachTitleOnceAndStaySmall(t *testing.T) {
	t.Parallel()
	options := bosuntest.Options{File: threePeople, Apps: []string{"radarr", "plex"}, Sim: sim.Options{Movies: 150, Observe: func(sim.Exchange) {}}}
	c := chooser{Bosun: bosuntest.Start(t, options), t: t}

	var ids []string
	arguments := ask{"viewer": []string{"guest", "owner"}, "type": "movie"}
	for {
		found := c.discover(arguments)
		ids = append(ids, found.Column("titles", "tmdbId")...)
		if size := max(len(found.Text), len(found.String())); size >= 10_000 {
			t.Errorf("a page has %d bytes", size)
		}

		if arguments["cursor"] = found.Str("cursor"); arguments["cursor"] == "" {
			slices.Sort(ids)
			if len(ids) < 50 || len(slices.Compact(slices.Clone(ids))) != len(ids) || found.Get("total").Raw != float64(len(ids)) {
				t.Errorf("%s titles came as %v", found.Str("total"), ids)
			}
			return
		}
	}
}

func TestUnclearArgumentsGetTheChoices(t *testing.T) {
	c := startChooser(t)

	c.Fails("media_discover", ask{"viewer": []string{"guest", "nobody"}}, "Nobody is called", `"kids"`)
	c.Fails("media_discover", ask{"source": "person", "person": "Keaton"}, "Buster Keaton", "Joe Keaton")
	c.Fails("media_discover", ask{"source": "person", "person": "Zzyzx"}, "nobody called")
	c.Fails("media_discover", ask{"title": "Alice in Wonderland"}, "(1903)", "(1915)", "tmdbId 900022")
	c.Fails("media_discover", ask{"title": "Charade", "tmdbId": 961}, "No title is surely", "The General")
	c.Fails("media_discover", ask{"title": "Zzyzx"}, "No title was found")
	c.Fails("media_discover", ask{"source": "similar"}, "needs a title")
	c.Fails("media_discover", ask{"source": "person", "title": "Murnau"}, "as person")
	c.Fails("media_discover", ask{"source": "continue", "scope": "outside"}, "Leave scope out")
}

func TestAMissingAppIsNamed(t *testing.T) {
	t.Run("only a server", func(t *testing.T) {
		c := startChooser(t, "jellyfin")

		c.Fails("media_discover", ask{"source": "trending"}, "Radarr or Seerr")
		c.Fails("media_discover", ask{"source": "collection", "title": "Sintel"}, "Radarr or Seerr")
		c.Fails("media_discover", ask{"source": "upcoming"}, "Sonarr or Radarr", "Seerr")
		c.Fails("media_discover", ask{"title": "Charade", "scope": "outside"}, "Seerr")
		c.wantWords(c.discover(ask{"source": "person", "person": "Murnau"}), "Nosferatu", "Seerr, which is not set up")
	})
	t.Run("only Seerr", func(t *testing.T) {
		c := startChooser(t, "seerr")

		c.Fails("media_discover", ask{"source": "continue"}, "Plex, Jellyfin or Emby")
		c.wantWords(c.discover(nil), "Popular on TMDB", "a media server, which is not set up")
		c.wantOrder(c.discover(ask{"source": "person", "person": "Murnau", "scope": "library"}), "Nosferatu")
	})
	t.Run("only Radarr", func(t *testing.T) {
		c := startChooser(t, "radarr")

		c.wantWords(c.discover(ask{"source": "person", "person": "Murnau"}), "Nosferatu", "F. W. Murnau directed it.", "Seerr, which is not set up")
		c.wantOrder(c.discover(ask{"source": "person", "person": "Cary Grant"}), "Charade", "His Girl Friday")
		c.wantRows(c.discover(nil), "status", map[string]string{"Metropolis": "on_disk", "Detour": ""})
		c.wantRows(c.discover(ask{"scope": "outside"}), "why", map[string]string{"Faust": "radarr recommends it for the library as a whole."})
	})
}

func TestAnAppThatIsDownIsNamedAndMakesNothingUnseenOrSuitable(t *testing.T) {
	c := startChooser(t, "radarr", "plex", "jellyfin", "seerr")
	c.Sim.Films().EditDescription("Ebb/Flow", func(about *pvr.Description) { about.AgeRating = "R" })
	c.Sim.Radarr.Stop()
	c.Fails("media_discover", ask{"viewer": "kids", "type": "movie"}, "radarr")

	c.Sim.Plex.Stop()
	c.Clock.Advance(time.Hour)
	found := c.discover(ask{"viewer": "guest", "pageSize": 50})
	c.wantRows(found, "watched", map[string]string{"Charade": "unknown", "Nosferatu": ""})
	if found.Status != gate.StatusPartial || !slices.Contains(found.Column("unchecked", "instance"), "plex") {
		t.Errorf("%s:\n%s", found.Status, found.Text)
	}

	c.Sim.Jellyfin.Stop()
	c.Sim.Seerr.Stop()
	c.Clock.Advance(time.Hour)
	for _, arguments := range []ask{nil, {"source": "continue"}, {"source": "continue", "viewer": "guest"}, {"title": "Charade"}} {
		c.Fails("media_discover", arguments, "jellyfin")
	}
	c.Fails("media_discover", ask{"source": "trending"}, "seerr")
}

func TestABoundChildGetsOnlyWhatSuitsThemAndNothingOfOthers(t *testing.T) {
	c := startChooser(t, "radarr", "sonarr", "jellyfin", "seerr")
	c.Sim.AddComedies()
	c.Sim.Jellyfin.SetPolicy(shelf.Kids, jellyfin.Policy{MaxRating: "R"})
	c.Sim.Jellyfin.Block(shelf.Kids, "Sherlock Jr.")
	child := c.boundTo("kids")

	asks := []ask{
		{}, {"scope": "any"}, {"title": "The General"}, {"source": "person", "person": "Buster Keaton"},
		{"source": "collection", "title": "Big Buck Bunny"}, {"source": "trending"}, {"source": "popular"}, {"source": "upcoming"},
	}
	for _, arguments := range asks {
		arguments["pageSize"] = 100
		found := child.discover(arguments)

		text := found.Text
		for _, row := range found.List("titles") {
			text = strings.Replace(text, row.Str("overview"), "", 1)
			if !slices.Contains([]string{"G", "TV-G", "TV-Y7"}, row.Str("ageRating")) {
				t.Errorf("%v lists %s", arguments, row)
			}
		}
		for _, word := range []string{"owner", "guest", "Sherlock Jr.", "Nosferatu", "downloading", "wanted"} {
			if strings.Contains(text, word) || len(found.List("titles")) == 0 {
				t.Errorf("%v has %q or no title:\n%s", arguments, word, found.Text)
			}
		}
	}

	for _, named := range []ask{{"title": "Nosferatu"}, {"tmdbId": 653}, {"tmdbId": 992}, {"source": "collection", "tmdbId": 45745}} {
		child.Fails("media_discover", named, "No title was found")
	}
	child.Fails("media_discover", ask{"viewer": []string{"kids", "owner"}}, "only for")
	child.Fails("media_discover", ask{"tag": "kids"}, "cannot choose by tag")
}

func TestABoundViewersAnswersDoNotChangeWithWhatOthersDo(t *testing.T) {
	c := startChooser(t, "radarr", "sonarr", "plex", "seerr")
	guest := c.boundTo("guest")

	answers := func() []string {
		var texts []string
		for _, arguments := range []ask{{}, {"scope": "any"}, {"source": "continue"}, {"title": "The General"}, {"source": "person", "person": "Murnau"}, {"source": "popular"}} {
			arguments["pageSize"] = 100
			texts = append(texts, guest.discover(arguments).Text)
		}
		return texts
	}
	before := answers()

	c.Sim.Plex.Watch(shelf.Owner, "Charade", c.Clock.Now())
	c.Sim.Plex.PartWatch(shelf.Kids, "Sintel", 30, c.Clock.Now())
	c.Sim.Seerr.Approve(c.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(10728)}))
	c.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(701)})
	c.Clock.Advance(2 * time.Minute)

	for i, after := range answers() {
		if after != before[i] {
			t.Errorf("before:\n%s\nafter:\n%s", before[i], after)
		}
	}

	guest.Person = bosuntest.Yes
	guest.Call("seerr_request_media", ask{"mediaType": "movie", "tmdbId": 631, "mode": "request"})
	c.wantRows(guest.discover(ask{"source": "person", "person": "Murnau"}), "status", map[string]string{"Sunrise": "requested", "Faust": "not_available"})
}
