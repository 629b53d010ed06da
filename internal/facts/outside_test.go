package facts_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim/host"
	"bosun/internal/sim/seerr"
)

var (
	seerrOnly      = []string{"seerr"}
	seerrAndRadarr = []string{"seerr", "radarr"}
)

// titlesOf fails the test for a list that could not be read.
func (h home) titlesOf(list facts.OutsideList, err error) []string {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
	return lists.Map(list.Titles, func(title media.OutsideTitle) string { return title.Name })
}

func standings(list facts.OutsideList) map[string]media.Standing {
	byName := map[string]media.Standing{}
	for _, title := range list.Titles {
		byName[title.Name] = title.Standing
	}
	return byName
}

func (h home) seerrReads(route string) int {
	return len(lists.Where(h.Sim.Seerr.Requests(), func(r host.Exchange) bool { return strings.Contains(r.Path, route) }))
}

func TestOutsideListsAreFiltered(t *testing.T) {
	h := startHome(t, seerrOnly)
	filter := facts.OutsideFilter{Kind: media.KindMovie, Genre: "comedy", FromYear: 1921, ToYear: 1924, MaxRuntime: 70, ForAge: new(7)}

	for name, read := range map[string]func(facts.OutsideFilter) (facts.OutsideList, error){"popular": h.reader().Popular, "trending": h.reader().Trending} {
		got := h.titlesOf(read(filter))
		if slices.Sort(got); !slices.Equal(got, []string{"Sherlock Jr.", "The Kid", "The Navigator"}) {
			t.Errorf("%s = %q", name, got)
		}
	}

	if got := h.titlesOf(h.reader().Upcoming(facts.OutsideFilter{Kind: media.KindMovie})); !slices.Equal(got, []string{"The Glass Orchard"}) {
		t.Errorf("upcoming = %q", got)
	}

	mixed, err := h.reader().Popular(facts.OutsideFilter{Limit: 2})
	if err != nil || len(mixed.Titles) != 2 || mixed.Titles[0].Kind == mixed.Titles[1].Kind || !mixed.More {
		t.Errorf("popular of both kinds = %+v, %v", mixed, err)
	}

	ended, err := h.reader().Popular(facts.OutsideFilter{Airing: media.Ended})
	if err != nil || len(ended.Titles) == 0 || slices.ContainsFunc(ended.Titles, func(show media.OutsideTitle) bool { return show.Airing != media.Ended || show.IDs.TVDB == 0 }) {
		t.Errorf("ended = %+v, %v", ended, err)
	}
}

func TestOutsideRowsSayWhereTheyStand(t *testing.T) {
	h := startHome(t, seerrOnly)
	list, err := h.reader().Popular(facts.OutsideFilter{Limit: 100})
	if err != nil {
		t.Fatal(err)
	}

	got := standings(list)
	for name, want := range map[string]media.Standing{
		"Nosferatu": media.StandingAvailable, "The Lighthouse Ledger": media.StandingPartial, "The Gold Rush": media.StandingRequested,
		"Night of the Living Dead": media.StandingWanted, "Reefer Madness": media.StandingBlocklisted, "Faust": media.StandingAbsent,
	} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
	if reads := h.seerrReads("/movie/"); reads != 0 {
		t.Errorf("%d details were read for no filter", reads)
	}
}

func TestAgeRatingsAreThoseOfSeerrsRegion(t *testing.T) {
	h := startHome(t, seerrOnly)
	h.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Region = "GB" })
	h.Sim.Seerr.SetRatings(seerr.Movie(961), map[string][]string{"GB": {"", "U", "12A"}, "US": {"G"}, "DE": {"16"}})
	h.Sim.Seerr.SetRatings(seerr.Movie(19), map[string][]string{"GB": {""}, "US": {"PG"}})
	h.Sim.Seerr.SetRatings(seerr.Movie(653), map[string][]string{"DE": {"0"}, "US": {"NR"}})

	want := map[int][]media.AgeRating{961: {{Label: "U", Country: "GB"}, {Label: "12A", Country: "GB"}}, 19: {{Label: "PG", Country: "US"}}, 653: nil}
	for range 2 {
		for id, ratings := range want {
			if got, err := h.reader().OutsideAgeRatings(media.KindMovie, id); err != nil || !slices.Equal(got, ratings) {
				t.Errorf("%d: %v, %v", id, got, err)
			}
		}
	}
	if reads := h.seerrReads("/movie/"); reads != len(want) {
		t.Errorf("%d reads of %d titles", reads, len(want))
	}

	h.Clock.Advance(2 * time.Hour)
	h.Sim.Seerr.Configure(func(s *seerr.Settings) { s.MetadataDown = true })
	if got, err := h.reader().OutsideAgeRatings(media.KindMovie, 961); err == nil {
		t.Errorf("an outage gave %v", got)
	}
}

func TestABoundChildIsListedOnlyWhatSuitsThem(t *testing.T) {
	h := startHome(t, seerrOnly)
	h.Sim.Seerr.Blocklist(seerr.Movie(701))
	h.Sim.Seerr.SetList("discover/trending", seerr.Movie(10728), seerr.Movie(29267), seerr.Movie(701), seerr.Movie(992), seerr.Show(910104), seerr.Show(910103))
	child := h.reader().BoundTo(t.Context(), h.person("kids"))

	if got := h.titlesOf(child.Trending(facts.OutsideFilter{})); !slices.Equal(got, []string{"Sherlock Jr.", "Moss Valley Vets"}) {
		t.Errorf("trending = %q", got)
	}
}

func TestRatingsThatCannotBeReadAreNoEmptyList(t *testing.T) {
	h := startHome(t, seerrOnly)
	h.Sim.Seerr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, "/v1/movie/") {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		next.ServeHTTP(w, r)
	})

	if list, err := h.reader().Popular(facts.OutsideFilter{Kind: media.KindMovie, ForAge: new(7)}); err == nil {
		t.Errorf("popular = %+v", list)
	}
}

func TestAPersonsWorkIsListedByRole(t *testing.T) {
	h := startHome(t, seerrOnly)
	reader := h.reader()

	murnau, err := reader.OutsidePerson("murnau")
	if err != nil {
		t.Fatal(err)
	}
	if got := h.titlesOf(reader.WorkOf(murnau, []media.Role{media.RoleDirector}, facts.OutsideFilter{})); !slices.Equal(got, []string{"Sunrise", "Faust", "Nosferatu"}) {
		t.Errorf("directed = %q", got)
	}
	if got := h.titlesOf(reader.WorkOf(murnau, []media.Role{media.RoleActor}, facts.OutsideFilter{})); len(got) != 0 {
		t.Errorf("acted in = %q", got)
	}

	_, err = reader.OutsidePerson("Keaton")
	if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), "Buster Keaton") || !strings.Contains(err.Error(), "Joe Keaton") {
		t.Errorf("an ambiguous name: %v", err)
	}

	h.Sim.Seerr.Know(seerr.Other{ID: 7, Name: "Fritz Lang", Popularity: 0.5})
	if lang, err := reader.OutsidePerson("Fritz Lang"); err != nil || lang.TMDB == 7 {
		t.Errorf("a well-known name = %+v, %v", lang, err)
	}
	if namesake, err := reader.OutsidePerson("tmdb:7"); err != nil || namesake.TMDB != 7 {
		t.Errorf("by id = %+v, %v", namesake, err)
	}
}

func TestRecommendationsComeBeforeSimilarTitles(t *testing.T) {
	h := startHome(t, seerrOnly)
	h.Sim.Seerr.SetList("movie/961/recommendations", seerr.Movie(992), seerr.Movie(701))
	h.Sim.Seerr.SetList("movie/961/similar", seerr.Movie(962), seerr.Movie(992))

	got := h.titlesOf(h.reader().SimilarOutside(media.KindMovie, 961, facts.OutsideFilter{}))
	if !slices.Equal(got, []string{"Sherlock Jr.", "Our Hospitality", "The Gold Rush"}) {
		t.Errorf("similar = %q", got)
	}
}

func TestACollectionComesFromEitherApp(t *testing.T) {
	for _, app := range []string{"seerr", "radarr"} {
		t.Run(app, func(t *testing.T) {
			h := startHome(t, []string{app})
			reader := h.reader()

			open, err := reader.CollectionOf(45745)
			if named, _ := reader.CollectionsNamed("open movie"); err != nil || open.ID != 900100 || !slices.Equal(named, []media.Named{open}) {
				t.Fatalf("Sintel is in %+v (%v), and the name means %+v", open, err, named)
			}

			list, err := reader.CollectionFilms(open.ID, facts.OutsideFilter{ForAge: new(10)})
			if got := h.titlesOf(list, err); !slices.Equal(got, []string{"Elephants Dream", "Big Buck Bunny", "Sintel"}) {
				t.Errorf("films = %q", got)
			}
			if got := standings(list); got["Elephants Dream"] != media.StandingAbsent || got["Sintel"] != media.StandingAvailable {
				t.Errorf("standings = %v", got)
			}
		})
	}
}

func TestRadarrStandsInForSeerr(t *testing.T) {
	h := startHome(t, seerrAndRadarr)
	h.Sim.Seerr.Configure(func(s *seerr.Settings) { s.MetadataDown = true })
	reader := h.reader()

	list, err := reader.Popular(facts.OutsideFilter{})
	got := standings(list)
	if err != nil || list.Source != "radarr" || got["Metropolis"] != media.StandingAvailable || got["Reefer Madness"] != media.StandingBlocklisted || got["Sunrise"] != media.StandingAbsent {
		t.Errorf("popular from %s = %v, %v", list.Source, got, err)
	}
	if unchecked := reader.Unchecked(); len(unchecked) == 0 || unchecked[0].Instance != "seerr" {
		t.Errorf("unchecked = %+v", unchecked)
	}
	if _, err := reader.Popular(facts.OutsideFilter{Kind: media.KindSeries}); err == nil || !strings.Contains(err.Error(), "TMDB") {
		t.Errorf("series: %v", err)
	}

	h.Sim.Films().SetMetadataDown(true)
	if got := h.titlesOf(h.reader().Recommended(facts.OutsideFilter{ForAge: new(7)})); !slices.Equal(got, []string{"Our Hospitality", "Sherlock Jr."}) {
		t.Errorf("recommended, as read a moment ago = %q", got)
	}
	h.Clock.Advance(time.Hour)
	if _, err := h.reader().Popular(facts.OutsideFilter{}); err == nil || !strings.Contains(err.Error(), "seerr") || !strings.Contains(err.Error(), "radarr") {
		t.Errorf("with both down: %v", err)
	}
}

func TestAMissingSourceIsNamed(t *testing.T) {
	h := startHome(t, []string{"radarr"})
	reader := h.reader()

	if _, err := reader.SimilarOutside(media.KindMovie, 961, facts.OutsideFilter{}); !fault.Is(err, fault.Unconfigured) || !strings.Contains(err.Error(), "Seerr") {
		t.Errorf("similar: %v", err)
	}

	h.titlesOf(reader.Trending(facts.OutsideFilter{}))
	if unchecked := reader.Unchecked(); len(unchecked) != 1 || !strings.Contains(unchecked[0].Message(), "series") {
		t.Errorf("unchecked = %+v", unchecked)
	}

	credits, err := reader.FilmCredits(reader.TitlesFor().Find(media.KindMovie, generalIDs).Copies[0])
	if err != nil || !slices.Equal(credits.Directors, []string{"Buster Keaton", "Clyde Bruckman"}) || credits.Cast[1] != "Marion Mack" {
		t.Errorf("credits = %+v, %v", credits, err)
	}
}
