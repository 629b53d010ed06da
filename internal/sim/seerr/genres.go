package seerr

import (
	"slices"
	"strings"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

type genre struct {
	id   int
	name string
}

func (g genre) render() object { return object{"id": g.id, "name": g.name} }

// These are TMDB's own.
var (
	movieGenres = []genre{
		{28, "Action"}, {12, "Adventure"}, {16, "Animation"}, {35, "Comedy"}, {80, "Crime"}, {99, "Documentary"}, {18, "Drama"},
		{10751, "Family"}, {14, "Fantasy"}, {36, "History"}, {27, "Horror"}, {10402, "Music"}, {9648, "Mystery"}, {10749, "Romance"},
		{878, "Science Fiction"}, {10770, "TV Movie"}, {53, "Thriller"}, {10752, "War"}, {37, "Western"},
	}
	showGenres = []genre{
		{10759, "Action & Adventure"}, {16, "Animation"}, {35, "Comedy"}, {80, "Crime"}, {99, "Documentary"}, {18, "Drama"},
		{10751, "Family"}, {10762, "Kids"}, {9648, "Mystery"}, {10763, "News"}, {10764, "Reality"}, {10765, "Sci-Fi & Fantasy"},
		{10766, "Soap"}, {10767, "Talk"}, {10768, "War & Politics"}, {37, "Western"},
	}
)

// genresOf files a title under TMDB's genres, some of which are pairs.
func genresOf(tv bool, t pvr.DeskTitle) (found []genre) {
	for _, own := range t.About.Genres {
		for _, g := range rest.If(tv, showGenres, movieGenres) {
			halves := strings.Split(strings.Replace(g.name, "Sci-Fi", "Science Fiction", 1), " & ")
			if (own == g.name || slices.Contains(halves, own)) && !slices.Contains(found, g) {
				found = append(found, g)
			}
		}
	}
	return found
}

func genreIDs(tv bool, t pvr.DeskTitle) []int {
	ids := []int{}
	for _, g := range genresOf(tv, t) {
		ids = append(ids, g.id)
	}
	return ids
}

func (a *App) listGenres(tv bool) reply {
	if a.settings.MetadataDown {
		return refuse(500, rest.If(tv, "Unable to retrieve series genres.", "Unable to retrieve movie genres."))
	}
	return ok(rest.Render(rest.If(tv, showGenres, movieGenres), nil, genre.render))
}
