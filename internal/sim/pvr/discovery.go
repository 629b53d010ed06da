package pvr

import (
	"fmt"
	"net/http"
	"slices"

	"bosun/internal/sim/servarr"
)

// firstGeneratedID is where the ids of generated titles begin.
const firstGeneratedID = 2_000_000

// Suggestions are the films that Radarr's metadata service suggests, by TMDb id. Unless a test sets them:
//
//	trending     Winter Signal, Salt & Cinder, Faust, The Navigator
//	popular      Metropolis, The Gold Rush, Sherlock Jr., Sunrise, Reefer Madness
//	recommended  Our Hospitality, Faust, Destiny, Sherlock Jr.
type Suggestions struct{ Trending, Popular, Recommended []int }

var seededSuggestions = Suggestions{
	Trending:    []int{900024, 900019, 10728, 32318},
	Popular:     []int{19, 962, 992, 631, 37833},
	Recommended: []int{701, 10728, 29267, 992},
}

// Suggest replaces the films that are suggested.
func (a *App) Suggest(suggestions Suggestions) {
	a.Locked(func() { a.suggestions = &suggestions })
}

func (a *App) notable() []*metadata {
	return inOrder(a.catalogue, func(m *metadata) bool { return m.externalID < firstGeneratedID })
}

func (a *App) routeDiscovery() {
	a.Route("GET importlist/movie", a.listSuggestions)
	a.Route("GET credit", a.listCredits)
}

func (a *App) listSuggestions(r *request) reply {
	if a.outages.metadataDown {
		panic(servarr.Exception(http.StatusInternalServerError, "Unable to communicate with RadarrAPI."))
	}

	known := seededSuggestions
	if a.suggestions != nil {
		known = *a.suggestions
	}

	var asked Suggestions
	if r.Bool("includeRecommendations", false) {
		asked.Recommended = servarr.Filter(known.Recommended, func(id int) bool { return a.byExternal[id] == nil && !a.excluded(a.catalogue[id]) })
	}
	if r.Bool("includeTrending", false) {
		asked.Trending = known.Trending
	}
	if r.Bool("includePopular", false) {
		asked.Popular = known.Popular
	}

	rows := []object{}
	ids := slices.Concat(asked.Recommended, asked.Trending, asked.Popular)
	for i, id := range ids {
		if slices.Index(ids, id) < i {
			continue
		}

		row := a.renderSuggestion(a.catalogue[id])
		row["isRecommendation"] = slices.Contains(asked.Recommended, id)
		row["isTrending"] = slices.Contains(asked.Trending, id)
		row["isPopular"] = slices.Contains(asked.Popular, id)
		rows = append(rows, row)
	}
	return servarr.OK(rows)
}

func (a *App) renderSuggestion(m *metadata) object {
	movie := a.renderMovie(a.candidate(m), lookedUp)

	// A film that is in no collection has an empty one.
	collection := object{
		"id": 0, "tmdbId": 0, "monitored": false, "qualityProfileId": 0, "searchOnAdd": false,
		"minimumAvailability": "tba", "images": []image{}, "added": "0001-01-01T00:00:00Z", "tags": []int{},
	}
	if m.collection != nil {
		collection["title"] = m.collection.name
		collection["tmdbId"] = m.collection.tmdbID
	}

	row := object{
		"tmdbId": m.externalID, "imdbId": m.imdbID, "title": m.name, "sortTitle": movie.SortTitle, "originalLanguage": movie.OriginalLanguage,
		"status": movie.Status, "overview": movie.Overview, "inCinemas": m.inCinemas, "images": movie.Images, "year": m.year,
		"studio": movie.Studio, "runtime": m.runtime, "folder": movie.Folder, "popularity": movie.Popularity, "genres": m.genres,
		"ratings": movie.Ratings, "collection": collection, "lists": []int{},
		"isExcluded": movie.IsExcluded, "isExisting": a.byExternal[m.externalID] != nil,
	}
	if movie.Certification != "" {
		row["certification"] = movie.Certification
	}
	if !m.digital.IsZero() {
		row["digitalRelease"] = m.digital
	}
	if !m.physical.IsZero() {
		row["physicalRelease"] = m.physical
	}
	return row
}

// listCredits sends those of every film, unless it is given one.
func (a *App) listCredits(r *request) reply {
	if r.Has("movieId") {
		return servarr.OK(a.renderCredits(servarr.Row(a.titles, "Movie", r.Int("movieId", 0))))
	}

	rows := []object{}
	for _, t := range inOrder(a.titles, func(*title) bool { return true }) {
		rows = append(rows, a.renderCredits(t)...)
	}
	return servarr.OK(rows)
}

func (a *App) renderCredits(t *title) []object {
	about := a.description(t.metadata)

	rows := []object{}
	add := func(name string, row object) {
		row["id"] = (t.id-1)*100 + len(rows) + 1
		row["personName"] = name
		row["creditTmdbId"] = fmt.Sprint("c", row["id"])
		row["movieMetadataId"] = t.id
		row["images"] = []image{}
		rows = append(rows, row)
	}
	for order, name := range about.Cast {
		add(name, object{"type": "cast", "order": order})
	}
	for _, name := range about.Directors {
		add(name, object{"type": "crew", "order": 0, "department": "Directing", "job": "Director"})
	}
	return rows
}
