package servarr

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	// suggestionsAge spares Radarr's metadata service, which it asks anew each time.
	suggestionsAge    = 15 * time.Minute
	describedAge      = time.Hour
	describedLimit    = 500
	listedOverviewCap = 300
	mainCast          = 5
)

// outsideJSON is a film that Radarr suggests, or a member of a collection.
type outsideJSON struct {
	titleJSON
	IsExisting       bool `json:"isExisting"`
	IsExcluded       bool `json:"isExcluded"`
	IsTrending       bool `json:"isTrending"`
	IsPopular        bool `json:"isPopular"`
	IsRecommendation bool `json:"isRecommendation"`
}

func (row *outsideJSON) outside() media.OutsideTitle {
	title := media.OutsideTitle{
		Kind:      media.KindMovie,
		IDs:       media.ProviderIDs{TMDB: row.TMDB, IMDB: row.IMDB},
		Name:      redact.Plain(row.Title, nameCap),
		Year:      row.Year,
		Overview:  redact.Plain(row.Overview, listedOverviewCap),
		Genres:    lists.Map(row.Genres, redact.Label),
		Released:  cmp.Or(row.InCinemas, row.DigitalRelease, row.PhysicalRelease),
		Rating:    cmp.Or(row.Ratings.IMDB.Value, row.Ratings.TMDB.Value),
		Standing:  media.StandingAbsent,
		Described: true,
	}
	title.Runtime = row.Runtime
	title.Collection = media.Named{ID: row.Collection.TMDB, Name: redact.Plain(row.Collection.Title, nameCap)}
	if row.Certification != "" {
		title.AgeRatings = []media.AgeRating{{Label: redact.Label(row.Certification)}}
	}

	switch {
	case row.IsExisting:
		title.Standing = media.StandingWanted
	case row.IsExcluded:
		title.Standing = media.StandingBlocklisted
	}
	return title
}

// Suggestions returns Radarr's trending, popular and recommended films, as read in the last quarter of an hour.
// They are shared, so they must not be changed. A film that is added stands as wanted, with or without
// its file, and the age ratings name no country.
func (c *Client) Suggestions(ctx context.Context) ([]media.FilmSuggestion, error) {
	return c.suggestions.Get(ctx, suggestionsAge)
}

func (c *Client) readSuggestions(ctx context.Context) ([]media.FilmSuggestion, error) {
	query := url.Values{"includeRecommendations": {"true"}, "includeTrending": {"true"}, "includePopular": {"true"}}
	all, err := list(ctx, c, get("importlist/movie", query), func(row *outsideJSON) media.FilmSuggestion {
		return media.FilmSuggestion{OutsideTitle: row.outside(), Trending: row.IsTrending, Popular: row.IsPopular, Recommended: row.IsRecommendation}
	})
	if fault.HasStatus(err, http.StatusInternalServerError) {
		// Radarr's own words for this are its JSON library's.
		return nil, fault.New(fault.Unexpected, "%s could not get its lists of films from its metadata service.", c.instance.Name).
			Fix("Try again later. If it lasts, see Radarr's own log.")
	}

	// The films of the owner's import lists are always mixed in.
	return lists.Where(all, func(film media.FilmSuggestion) bool { return film.Trending || film.Popular || film.Recommended }), err
}

// CollectionFilms returns the collection with a TMDB id, or with 0 all that Radarr has met. Their films have no age rating.
func (c *Client) CollectionFilms(ctx context.Context, tmdbID int) ([]media.OutsideCollection, error) {
	type collectionJSON struct {
		TMDB   int           `json:"tmdbId"`
		Title  string        `json:"title"`
		Movies []outsideJSON `json:"movies"`
	}

	var query url.Values
	if tmdbID != 0 {
		query = numbers("tmdbId", tmdbID)
	}
	return list(ctx, c, get("collection", query), func(row *collectionJSON) media.OutsideCollection {
		collection := media.OutsideCollection{TMDB: row.TMDB, Name: redact.Plain(row.Title, nameCap)}
		for i := range row.Movies {
			film := row.Movies[i].outside()
			film.Described = false
			film.Collection = media.Named{ID: collection.TMDB, Name: collection.Name}
			collection.Titles = append(collection.Titles, film)
		}
		return collection
	})
}

// Credits returns the directors and the main actors of a film in the library.
func (c *Client) Credits(ctx context.Context, movieID int) (directors, cast []string, err error) {
	type creditJSON struct {
		Name  string `json:"personName"`
		Type  string `json:"type"`
		Job   string `json:"job"`
		Order int    `json:"order"`
	}

	// Without an id Radarr sends the credits of every film.
	if movieID <= 0 {
		return nil, nil, c.Gone("movie")
	}
	rows, err := list(ctx, c, get("credit", numbers("movieId", movieID)), func(row *creditJSON) creditJSON { return *row })
	slices.SortStableFunc(rows, func(a, b creditJSON) int { return a.Order - b.Order })

	for _, row := range rows {
		switch {
		case row.Type == "cast" && len(cast) < mainCast:
			cast = lists.AppendNew(cast, redact.Label(row.Name))
		case row.Job == "Director":
			directors = lists.AppendNew(directors, redact.Label(row.Name))
		}
	}
	return directors, cast, err
}

// Description looks a film up, or returns what was read in the last hour. It has no Standing, and its age rating names no country.
func (c *Client) Description(ctx context.Context, tmdbID int) (media.OutsideTitle, error) {
	term := c.lookupBy + strconv.Itoa(tmdbID)
	if film, known := c.described.Get(term); known {
		return film, nil
	}

	found, err := list(ctx, c, c.lookup(term), (*outsideJSON).outside)
	if err != nil {
		return media.OutsideTitle{}, err
	}
	film, known := lists.Find(found, func(film media.OutsideTitle) bool { return film.IDs.TMDB == tmdbID })
	if !known {
		return media.OutsideTitle{}, fault.New(fault.InvalidInput, "%s finds no film with that TMDB id.", c.instance.Name).Fix("Search for it by name.")
	}

	film.Standing = ""
	c.described.Put(term, film)
	return film, nil
}
