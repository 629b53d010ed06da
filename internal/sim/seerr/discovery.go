package seerr

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

// overrides is what tests have made TMDB say.
type overrides struct {
	lists   map[string][]Title
	ratings map[Title]map[string][]string
}

func newOverrides() overrides {
	return overrides{lists: map[string][]Title{}, ratings: map[Title]map[string][]string{}}
}

// SetList decides what TMDB lists for a route, such as "discover/trending" or "movie/961/similar", whatever the filters.
func (a *App) SetList(route string, titles ...Title) {
	a.locked(func() { a.tmdb.lists[route] = titles })
}

// SetRatings gives a title its age ratings by country. A film has one for each release, which may be blank.
func (a *App) SetRatings(title Title, byCountry map[string][]string) {
	a.locked(func() { a.tmdb.ratings[title] = byCountry })
}

func (a *App) renderRatings(title Title, t pvr.DeskTitle) object {
	byCountry, isSet := a.tmdb.ratings[title]
	if !isSet && t.About.AgeRating != "" {
		// A film's premiere has no rating.
		byCountry = map[string][]string{"US": rest.If(title.TV, []string{t.About.AgeRating}, []string{"", t.About.AgeRating})}
	}

	return object{"results": rest.Render(slices.Sorted(maps.Keys(byCountry)), nil, func(country string) object {
		if title.TV {
			return object{"iso_3166_1": country, "rating": byCountry[country][0]}
		}
		releases := rest.Render(byCountry[country], nil, func(label string) object { return object{"certification": label} })
		return object{"iso_3166_1": country, "release_dates": releases}
	})}
}

const discoverParameters = "page language genre keywords excludeKeywords sortBy withRuntimeGte withRuntimeLte voteAverageGte voteAverageLte " +
	"voteCountGte voteCountLte watchRegion watchProviders certification certificationGte certificationLte certificationCountry certificationMode"

func (a *App) discoveryRoutes() []route {
	language := names("language")
	paged := names("page language")

	return []route{
		{"GET /genres/movie", func(*call) reply { return a.listGenres(false) }, language, false},
		{"GET /genres/tv", func(*call) reply { return a.listGenres(true) }, language, false},
		{"GET /person/{personId}/combined_credits", a.getCredits, language, false},
		{"GET /collection/{collectionId}", a.getCollection, language, false},
		{"GET /discover/trending", a.trending, paged, false},
		{"GET /discover/movies", a.popular(false), names(discoverParameters + " studio primaryReleaseDateGte primaryReleaseDateLte"), false},
		{"GET /discover/tv", a.popular(true), names(discoverParameters + " network status firstAirDateGte firstAirDateLte"), false},
		{"GET /movie/{movieId}/similar", a.related(false, "similar movies", sharedGenres), paged, false},
		{"GET /movie/{movieId}/recommendations", a.related(false, "movie recommendations", sharedPeople), paged, false},
		{"GET /tv/{tvId}/similar", a.related(true, "similar series", sharedGenres), paged, false},
		{"GET /tv/{tvId}/recommendations", a.related(true, "series recommendations", sharedPeople), paged, false},
	}
}

// renderListed is a title's row in any list. It has no runtime and no age rating.
func (a *App) renderListed(tv bool, t pvr.DeskTitle) object {
	row := summarize(tv, t)
	row["mediaType"] = rest.If(tv, "tv", "movie")
	row["genreIds"] = genreIDs(tv, t)

	if m := a.tracked(Title{tv, t.TMDB}); m != nil {
		info := a.renderRecord(m)
		info["watchlists"] = []object{}
		row["mediaInfo"] = info
	}
	return row
}

func (a *App) renderTitles(titles []Title) []object {
	return rest.Render(titles, nil, func(title Title) object {
		found, _ := a.lookUp(title)
		return a.renderListed(title.TV, found)
	})
}

// listed renders the titles of a route, unless a test has set others.
func (a *App) listed(c *call, titles []Title) []object {
	if set, isSet := a.tmdb.lists[strings.TrimPrefix(c.URL.Path, a.Base+"/api/v1/")]; isSet {
		titles = set
	}
	return a.renderTitles(titles)
}

// ranked returns the titles that score above zero, best first.
func (a *App) ranked(tv bool, score func(pvr.DeskTitle) float64) (titles []Title) {
	found := slices.DeleteFunc(a.library(tv).Notable(), func(t pvr.DeskTitle) bool { return score(t) <= 0 })
	slices.SortStableFunc(found, func(x, y pvr.DeskTitle) int { return cmp.Compare(score(y), score(x)) })

	for _, t := range found {
		titles = append(titles, Title{tv, t.TMDB})
	}
	return titles
}

func (a *App) trending(c *call) reply {
	if a.settings.MetadataDown {
		return refuse(500, "Unable to retrieve trending items.")
	}

	newest := func(t pvr.DeskTitle) float64 {
		return rest.If(t.Released.After(a.Now()), 0, float64(t.Released.Year()))
	}
	films := a.ranked(false, newest)
	shows := a.ranked(true, newest)

	var titles []Title
	for i := range max(len(films), len(shows)) {
		titles = slices.Concat(titles, rest.Window(films, i, 1), rest.Window(shows, i, 1))
	}

	// People trend too.
	rows := a.listed(c, titles)
	for _, other := range a.everyOther() {
		if !other.IsCollection && len(rows) > 2 {
			rows = slices.Insert(rows, 2, a.renderPerson(other))
			break
		}
	}
	return pageOf(c, rows)
}

func (a *App) popular(tv bool) func(*call) reply {
	return func(c *call) reply {
		date := rest.If(tv, "firstAirDate", "primaryReleaseDate")
		from, fromValid := readDate(c.query.Get(date + "Gte"))
		to, toValid := readDate(c.query.Get(date + "Lte"))
		if a.settings.MetadataDown || !fromValid || !toValid {
			return refuse(500, rest.If(tv, "Unable to retrieve popular series.", "Unable to retrieve popular movies."))
		}

		// Seerr ends a range that has only a start a year and a half from now.
		if to.IsZero() && !from.IsZero() {
			to = a.Now().Add(365 * 36 * time.Hour)
		}

		titles := a.ranked(tv, func(t pvr.DeskTitle) float64 {
			day := t.Released.Truncate(24 * time.Hour)
			inTime := !day.Before(from) && (to.IsZero() || !day.After(to))
			return rest.If(inTime && passesFilters(tv, t, c.query), t.About.Rating, 0)
		})
		return pageOf(c, a.listed(c, titles))
	}
}

// readDate takes a bare year for its first day.
func readDate(text string) (day time.Time, valid bool) {
	if len(text) == len("2006") {
		text += "-01-01"
	}
	day, err := time.Parse(time.DateOnly, text)
	return day, text == "" || err == nil
}

// passesFilters knows one genre by id, the lowest rating and the longest runtime.
func passesFilters(tv bool, t pvr.DeskTitle, query url.Values) bool {
	if query.Has("genre") && !slices.Contains(genreIDs(tv, t), rest.Int(query.Get("genre"), 0)) {
		return false
	}

	lowest, _ := strconv.ParseFloat(query.Get("voteAverageGte"), 64) // Without one, any will do.
	return t.About.Rating >= lowest && t.Runtime <= rest.Int(query.Get("withRuntimeLte"), t.Runtime)
}

func (a *App) related(tv bool, what string, likeness func(x, y pvr.Description) int) func(*call) reply {
	return func(c *call) reply {
		seed, known := a.lookUp(Title{tv, c.number(rest.If(tv, "tvId", "movieId"))})
		if !known {
			return refuse(500, "Unable to retrieve "+what+".")
		}

		titles := a.ranked(tv, func(t pvr.DeskTitle) float64 {
			return rest.If(t.TMDB == seed.TMDB, 0, float64(likeness(seed.About, t.About)))
		})
		return pageOf(c, a.listed(c, titles))
	}
}

func sharedGenres(x, y pvr.Description) int { return countShared(x.Genres, y.Genres) }

func sharedPeople(x, y pvr.Description) int {
	return countShared(slices.Concat(x.Directors, x.Cast), slices.Concat(y.Directors, y.Cast))
}

func countShared(x, y []string) (count int) {
	for _, text := range x {
		if slices.Contains(y, text) {
			count++
		}
	}
	return count
}
