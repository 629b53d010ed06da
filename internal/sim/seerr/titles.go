package seerr

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

const searchPageSize = 20

func date(t time.Time) string { return rest.If(t.IsZero(), "", t.Format(time.DateOnly)) }

func (a *App) search(c *call) reply {
	if !c.query.Has("query") {
		return invalid(400, ".query.query", "request.query should have required property 'query'")
	}
	var rows []object
	for _, tv := range []bool{false, true} {
		for _, t := range a.find(tv, c.query.Get("query")) {
			rows = append(rows, a.renderListed(tv, t))
		}
	}

	// TMDB ranks people and collections among the titles.
	rows = slices.Insert(rows, min(1, len(rows)), a.findOthers(c.query.Get("query"))...)

	return pageOf(c, rows)
}

func pageOf(c *call, rows []object) reply {
	page := c.count("page", 1)
	return ok(object{
		"page": page, "totalPages": max(1, (len(rows)+searchPageSize-1)/searchPageSize), "totalResults": len(rows),
		"results": rest.Window(rows, (page-1)*searchPageSize, searchPageSize),
	})
}

func (a *App) find(tv bool, query string) []pvr.DeskTitle {
	if a.settings.MetadataDown {
		return nil
	}
	if text, byID := strings.CutPrefix(query, "tmdb:"); byID {
		id, _ := strconv.Atoi(text)
		found, known := a.library(tv).Title(id)
		return rest.If(known, []pvr.DeskTitle{found}, nil)
	}
	words, year, _ := strings.Cut(query, "year:")
	return slices.DeleteFunc(a.library(tv).Search(words), func(t pvr.DeskTitle) bool { return !strings.HasPrefix(date(t.Released), year) })
}

func summarize(tv bool, t pvr.DeskTitle) object {
	out := object{
		"id": t.TMDB, "overview": t.Overview, "originalLanguage": "en", "popularity": 12.5, "voteAverage": t.About.Rating, "voteCount": 100 + t.TMDB%900,
		"backdropPath": nil, "posterPath": fmt.Sprintf("/%d.jpg", t.TMDB),
	}
	maps.Copy(out, rest.If(tv,
		object{"name": t.Name, "originalName": t.Name, "firstAirDate": date(t.Released), "originCountry": []string{"US"}},
		object{"title": t.Name, "originalTitle": t.Name, "releaseDate": date(t.Released), "adult": false, "video": false}))
	return out
}

// detail has what both detail routes send, and empty lists under the given names.
func (a *App) detail(title Title, t pvr.DeskTitle, lists string) object {
	out := summarize(title.TV, t)
	maps.Copy(out, object{
		"genres": rest.Render(genresOf(title.TV, t), nil, genre.render), "homepage": "", "tagline": "", "onUserWatchlist": false,
		"credits": renderCredits(t),
	})
	rest.Fill(out, []object{}, "relatedVideos productionCompanies productionCountries spokenLanguages keywords watchProviders "+lists)
	if m := a.tracked(title); m != nil {
		info := a.renderRecord(m)
		info["requests"] = rest.Render(a.requestsFor(title), nil, func(r *Request) object { return a.renderRequest(r, false) })
		info["issues"] = rest.Render(m.issues, nil, func(i Issue) object { return a.renderIssue(i, m) })
		info["seasons"] = a.renderSeasons(m)
		out["mediaInfo"] = info
	}
	return out
}

func (a *App) getMovie(c *call) reply {
	title := Movie(c.number("movieId"))
	t, found := a.lookUp(title)
	if !found {
		return refuse(500, "Unable to retrieve movie.")
	}

	status := "Released"
	if t.Released.IsZero() {
		status = "Planned"
	} else if t.Released.After(a.Now()) {
		status = "Post Production"
	}

	out := a.detail(title, t, "")
	maps.Copy(out, object{
		"runtime": t.Runtime, "status": status, "budget": 0, "revenue": 0,
		"imdbId": rest.OrNull(t.IMDb), "externalIds": object{"imdbId": rest.OrNull(t.IMDb)}, "releases": a.renderRatings(title, t),
	})
	if t.CollectionTMDB != 0 {
		out["collection"] = object{"id": t.CollectionTMDB, "name": t.CollectionName, "posterPath": nil, "backdropPath": nil}
	}
	return ok(out)
}

func renderSeason(tmdbID int, s pvr.DeskSeason) object {
	return object{
		"id": tmdbID*100 + s.Number, "seasonNumber": s.Number, "name": rest.If(s.Number == 0, "Specials", fmt.Sprint("Season ", s.Number)),
		"airDate": rest.OrNull(date(s.Premiere)), "overview": "", "posterPath": nil, "episodeCount": s.Episodes,
	}
}

func (a *App) getShow(c *call) reply {
	title := Show(c.number("tvId"))
	t, found := a.lookUp(title)
	if !found {
		return refuse(500, "Unable to retrieve series.")
	}
	var seasons, episodes int
	for _, s := range t.Seasons {
		if s.Number > 0 {
			seasons, episodes = seasons+1, episodes+s.Episodes
		}
	}
	out := a.detail(title, t, "createdBy networks")
	maps.Copy(out, object{
		"seasons": rest.Render(t.Seasons, nil, func(s pvr.DeskSeason) object { return renderSeason(t.TMDB, s) }), "numberOfSeasons": seasons, "numberOfEpisodes": episodes,
		"status": rest.If(t.Ended, "Ended", "Returning Series"), "inProduction": !t.Ended, "type": "Scripted", "episodeRunTime": []int{t.Runtime},
		"lastAirDate": date(t.Released), "languages": []string{"en"}, "contentRatings": a.renderRatings(title, t), "externalIds": object{"tvdbId": rest.OrNull(t.TVDB), "imdbId": rest.OrNull(t.IMDb)},
	})
	return ok(out)
}

func (a *App) getSeason(c *call) reply {
	t, found := a.lookUp(Show(c.number("tvId")))
	number := c.number("seasonNumber")
	at := slices.IndexFunc(t.Seasons, func(s pvr.DeskSeason) bool { return s.Number == number })
	if !found || at < 0 {
		return refuse(500, "Unable to retrieve season.")
	}
	episodes := []object{}
	for i, e := range a.shows.Episodes(t.TMDB, number) {
		episodes = append(episodes, object{
			"id": t.TMDB*1000 + number*100 + i, "episodeNumber": i + 1, "seasonNumber": number, "showId": t.TMDB, "name": e.Name, "airDate": rest.OrNull(date(e.Airs)),
			"overview": "", "productionCode": "", "voteAverage": 7, "voteCount": 3, "stillPath": nil,
		})
	}
	out := renderSeason(t.TMDB, t.Seasons[at])
	delete(out, "episodeCount")
	out["episodes"], out["externalIds"] = episodes, object{}
	return ok(out)
}
