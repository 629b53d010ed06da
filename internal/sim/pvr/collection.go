package pvr

import (
	"cmp"

	"bosun/internal/sim/servarr"
)

type collection struct {
	id, tmdbID int
	name       string
	members    []*metadata
	collectionSettings
}

// collectionSettings are replaced whole by a PUT.
type collectionSettings struct {
	Monitored, SearchOnAdd              bool
	QualityProfileID                    int
	RootFolderPath, MinimumAvailability string
	Tags                                []int
}

// addCollectionOf lists a new film's collection, if it is the first of its members, with that film's settings.
func (a *App) addCollectionOf(t *title) {
	c := t.collection
	if c == nil || c.id != 0 {
		return
	}

	c.id = len(a.collections) + 1
	c.collectionSettings = collectionSettings{QualityProfileID: t.profileID, RootFolderPath: a.rootOf(t.path), MinimumAvailability: t.minimumAvailability}
	a.collections[c.id] = c
}

func (a *App) routeCollections() {
	a.Route("GET collection", func(r *request) reply {
		wanted := r.Ints("tmdbId")
		return servarr.OK(servarr.Map(inOrder(a.collections, func(c *collection) bool { return servarr.Allows(wanted, c.tmdbID) }), a.renderCollection))
	})
	a.Route("GET collection/{id}", func(r *request) reply { return servarr.OK(a.renderCollection(servarr.Found(a.collections[r.ID]))) })
	a.Route("PUT collection/{id}", func(r *request) reply {
		var in struct {
			ID int
			collectionSettings
		}
		r.Decode(&in)
		in.MinimumAvailability = availability(in.MinimumAvailability, "tba")
		c := servarr.Row(a.collections, "MovieCollection", cmp.Or(in.ID, r.ID))
		c.collectionSettings = in.collectionSettings
		return servarr.Accepted(a.renderCollection(c))
	})
}

func (a *App) renderCollection(c *collection) object {
	missing := 0
	movies := servarr.Map(c.members, func(m *metadata) object {
		movie, existing := a.renderMovie(a.candidate(m), lookedUp), a.byExternal[m.externalID] != nil
		if !existing && !movie.IsExcluded {
			missing++
		}
		return object{
			"tmdbId": m.externalID, "imdbId": m.imdbID, "title": m.name, "cleanTitle": movie.CleanTitle, "sortTitle": movie.SortTitle,
			"status": movie.Status, "overview": movie.Overview, "runtime": m.runtime, "images": movie.Images, "year": m.year,
			"ratings": movie.Ratings, "genres": m.genres, "folder": movie.Folder, "isExisting": existing, "isExcluded": movie.IsExcluded,
		}
	})
	return object{
		"id": c.id, "title": c.name, "sortTitle": sortTitle(c.name), "tmdbId": c.tmdbID, "images": []image{},
		"overview": "Short films made in the open with free software.", "monitored": c.Monitored, "rootFolderPath": c.RootFolderPath,
		"qualityProfileId": c.QualityProfileID, "searchOnAdd": c.SearchOnAdd, "minimumAvailability": c.MinimumAvailability,
		"movies": movies, "missingMovies": missing, "tags": tagSet(c.Tags),
	}
}
