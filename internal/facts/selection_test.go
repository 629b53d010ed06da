package facts_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim"
	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

var (
	bothServers = []string{"radarr", "sonarr", "plex", "jellyfin"}
	generalIDs  = media.ProviderIDs{TMDB: 961}
	outsideIDs  = media.ProviderIDs{TMDB: 123456}
	ratedG      = media.AgeRating{Label: "G", Country: "US"}
)

// home is a bosun with a child of seven, a guest and the owner.
type home struct {
	*bosuntest.Bosun
	t *testing.T
}

func startHome(t *testing.T, apps []string, env ...string) home {
	t.Parallel()
	file := "people: {kids: {max_age: 7}, guest: {max_age: 18}, owner: {max_age: 18}}"
	return home{Bosun: bosuntest.Start(t, bosuntest.Options{File: file, Apps: apps, Env: env}), t: t}
}

func (h home) reader() *facts.Reader {
	return facts.New(h.t.Context(), h.Core.Catalog.Stack(), facts.Options{Now: h.Clock.Now})
}

func (h home) person(name string) *facts.Person {
	person, err := h.reader().Person(name)
	if err != nil {
		h.t.Fatal(err)
	}
	return person
}

func (h home) titlesFor(names ...string) *facts.Selection {
	return h.reader().TitlesFor(lists.Map(names, h.person)...)
}

func entryNamed(s *facts.Selection, name string) *facts.Entry {
	entry, _ := lists.Find(s.Titles, func(e *facts.Entry) bool { return e.Name == name })
	return entry
}

// wantStands compares each title's state and servers. "" is left out, and "?" marks a server that is unconfirmed.
func (h home) wantStands(s *facts.Selection, want map[string]string) {
	h.t.Helper()
	for name, wanted := range want {
		got := ""
		if entry := entryNamed(s, name); entry != nil {
			got = string(entry.State())
			for _, place := range entry.Playable {
				got += " " + place.Server.Name
				if place.Unconfirmed {
					got += "?"
				}
			}
		}
		if got != wanted {
			h.t.Errorf("%s stands as %q, want %q", name, got, wanted)
		}
	}
}

func TestTitlesAreJoinedAcrossApps(t *testing.T) {
	h := startHome(t, bothServers)
	h.Sim.Jellyfin.Watch(shelf.Guest, "Sintel", h.Clock.Now())
	h.Sim.Plex.Watch(shelf.Guest, "Metropolis", h.Clock.Now())
	h.Sim.Jellyfin.Block(shelf.Guest, "Charade")

	all := h.titlesFor()
	series := entryNamed(all, "Copper & Tide")
	if len(all.Titles) != 33 || series.Airing != media.Ended || series.Runtime != 50 || len(series.Copies) != 1 {
		t.Errorf("%d titles, among them %+v", len(all.Titles), series)
	}

	h.wantStands(all, map[string]string{"Nosferatu": "unknown plex jellyfin", "Detour": "unknown"})
	h.wantStands(h.titlesFor("guest"), map[string]string{
		"Sintel":                "watched plex jellyfin",
		"Metropolis":            "watched plex jellyfin",
		"Charade":               "unwatched plex",
		"The Lighthouse Ledger": "part_watched plex jellyfin",
		"Detour":                "unwatched",
	})
	h.wantStands(h.titlesFor("guest", "owner"), map[string]string{
		"Nosferatu":   "watched plex jellyfin",
		"The General": "part_watched plex jellyfin",
		"Ebb/Flow":    "unwatched plex jellyfin",
	})
}

func TestMaxAgeGoesByTheStrictestRatingAndItsCountry(t *testing.T) {
	h := startHome(t, bothServers)
	h.Sim.Films().SetRatingCountry("de")
	h.Sim.Films().EditDescription("The General", func(about *pvr.Description) { about.AgeRating = "12" })

	for _, s := range []*facts.Selection{h.titlesFor("kids"), h.titlesFor("owner", "kids")} {
		h.wantStands(s, map[string]string{"The General": "", "Charade": "", "Die Straße": "", "Ebb/Flow": "unwatched plex jellyfin"})

		if s.Find(media.KindMovie, generalIDs) != nil || s.Allows(media.KindMovie, generalIDs, ratedG) {
			t.Error("a title above the limit is given by its id")
		}
		if !s.Allows(media.KindMovie, outsideIDs, ratedG) || s.Allows(media.KindMovie, outsideIDs) {
			t.Error("a title from elsewhere does not go by its rating")
		}
	}

	ages := h.reader().AgeRatingsOf(media.KindMovie, generalIDs)
	if want := []media.AgeRating{{Label: "12", Country: "DE"}, ratedG}; !slices.Equal(ages.Ratings, want) || ages.Strictest() != want[0] {
		t.Errorf("ratings = %+v, want %+v", ages, want)
	}
}

func TestAnAppThatIsDownIsNeitherUnseenNorSuitable(t *testing.T) {
	h := startHome(t, bothServers)
	h.Sim.Radarr.Stop()
	h.wantStands(h.titlesFor("kids"), map[string]string{"Ebb/Flow": "", "Café Meridian": "unwatched plex jellyfin"})

	guest := h.person("guest")
	h.Sim.Plex.Stop()
	reader := h.reader()
	s := reader.TitlesFor(guest)
	if state := entryNamed(s, "Sintel").State(); state != media.WatchUnknown || entryNamed(s, "Nosferatu").State() != media.Watched {
		t.Errorf("with Plex down, a film without plays is %s", state)
	}

	down := lists.Map(reader.Unchecked(), func(u facts.Unchecked) string { return u.Instance })
	if down = slices.Compact(down); !slices.Equal(down, []string{"plex", "radarr"}) {
		t.Errorf("unchecked = %v", down)
	}
}

func TestTheOwnersViewNeverPassesForAUsersWithoutAToken(t *testing.T) {
	h := startHome(t, []string{"radarr", "plex"}, "PLEX_USE_PLEX_TV=")
	h.wantStands(h.titlesFor("guest"), map[string]string{"Nosferatu": "watched plex?", "The General": "unknown plex?"})

	bound := h.reader().BoundTo(t.Context(), h.person("guest"))
	s := bound.TitlesFor(h.person("owner"))
	if slices.ContainsFunc(s.Titles, func(e *facts.Entry) bool { return len(e.Playable) > 0 }) || s.Allows(media.KindMovie, generalIDs) {
		t.Error("a bound caller whose restrictions are unknown is shown what the server has")
	}
	if !s.Allows(media.KindMovie, media.ProviderIDs{TMDB: 992}) {
		t.Error("they are not shown a film that the server does not have, and so cannot hide")
	}
	if rows := bound.Unchecked(); len(rows) != 1 || !strings.Contains(rows[0].Message(), "Without plex.tv") {
		t.Errorf("unchecked = %+v", rows)
	}
}

func TestLostPlaysCountAsSeen(t *testing.T) {
	h := startHome(t, []string{"plex", "tautulli"})
	h.Sim.Plex.AddAgain("Nosferatu")
	h.Sim.Plex.AddAgain("Metropolis")
	h.Sim.Plex.AddAgain("Signal/Noise")

	h.wantStands(h.titlesFor("guest"), map[string]string{"Nosferatu": "watched plex", "Metropolis": "part_watched plex", "Signal/Noise": "unwatched plex"})
	h.wantStands(h.titlesFor("owner"), map[string]string{"Signal/Noise": "watched plex", "Metropolis": "unwatched plex"})

	h.Sim.Tautulli.Stop()
	h.Clock.Advance(time.Hour)
	h.wantStands(h.titlesFor("guest"), map[string]string{"Nosferatu": "watched plex", "Metropolis": "unknown plex"})
}

func TestEveryWayToATitleKeepsToTheLimits(t *testing.T) {
	h := startHome(t, []string{"jellyfin"})
	server := h.Sim.Jellyfin
	h.Sim.AddComedies()
	server.SetPolicy(shelf.Kids, jellyfin.Policy{MaxRating: "R"})
	server.Block(shelf.Kids, "Sherlock Jr.")
	server.Rate("Café Meridian S01E02", "TV-14")
	server.Watch(shelf.Kids, "Café Meridian S01E01", h.Clock.Now())
	server.PartWatch(shelf.Kids, "Charade", 50, h.Clock.Now())
	server.PartWatch(shelf.Kids, "The General", 50, h.Clock.Now())

	kids := h.person("kids")
	s := h.reader().BoundTo(t.Context(), kids).TitlesFor()
	want := func(what string, entries []*facts.Entry, err error, names ...string) {
		got := lists.Map(entries, func(e *facts.Entry) string { return e.Name })
		if slices.Sort(got); err != nil || !slices.Equal(got, names) {
			t.Errorf("%s = %v (%v), want %v", what, got, err, names)
		}
	}

	similar, err := s.Similar(entryNamed(s, "The General"))
	want("similar", similar, err, "Big Buck Bunny", "Steamboat Bill, Jr.", "The Gold Rush")

	people, err := s.Filmographies("Buster Keaton")
	want("directed", people[0].Directed, err, "Steamboat Bill, Jr.", "The General")
	if people, _ := s.Filmographies("Murnau"); len(people) > 0 {
		t.Errorf("the director of a forbidden film is named: %+v", people)
	}

	resumes, err := s.Continuing(kids)
	want("continuing", lists.Map(resumes, func(r facts.Resume) *facts.Entry { return r.Entry }), err, "The General")

	if episodes, err := s.Episodes(entryNamed(s, "Café Meridian"), kids.Accounts[0]); err != nil || len(episodes) != 1 {
		t.Errorf("%d episodes suit the child (%v), want 1", len(episodes), err)
	}
	if _, err := s.Continuing(h.person("guest")); err == nil {
		t.Error("a bound caller read someone else's progress")
	}
}

func BenchmarkTitlesFor(b *testing.B) {
	bosun := bosuntest.Start(b, bosuntest.Options{
		File: "people: {guest: {max_age: 18}}",
		Apps: bothServers,
		Sim:  sim.Options{Movies: 20_000, Observe: func(sim.Exchange) {}},
	})
	reader := facts.New(b.Context(), bosun.Core.Catalog.Stack(), facts.Options{Now: bosun.Clock.Now})
	guest, err := reader.Person("guest")
	if err != nil {
		b.Fatal(err)
	}
	reader.TitlesFor(guest)

	b.ReportAllocs()
	for b.Loop() {
		reader.TitlesFor(guest)
	}
}
