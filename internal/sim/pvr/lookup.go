package pvr

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

const lookupLimit = 20

// Offer makes a title known to the metadata service, so that it can be looked up and added.
// externalID is a TVDB id for Sonarr and a TMDb id for Radarr. For a series, episodes gives the
// length of each season from the first; the default is one season of six.
func (a *App) Offer(externalID int, name string, year int, episodes ...int) {
	m := oldFilm(externalID, "", name, year, 90, "Drama")
	if len(episodes) == 0 {
		episodes = []int{6}
	}
	for i, count := range episodes {
		m.seasons = append(m.seasons, season{i + 1, count, time.Date(year+i, time.January, 10, 20, 0, 0, 0, time.UTC)})
	}
	a.Locked(func() { a.catalogue[externalID] = m })
}

// candidate is a title that is not in the library, with the defaults a search result shows.
func (a *App) candidate(m *metadata) *title {
	t := &title{metadata: m, monitored: a.tv, minimumAvailability: "tba", seriesType: "standard", monitorNewItems: "all"}
	if m.numbering == daily {
		t.seriesType = daily
	}
	if a.tv {
		t.seasonMonitored = map[int]bool{}
		for _, s := range m.seasons {
			t.seasonMonitored[s.number] = s.number > 0
		}
	}
	return t
}

func (a *App) routeLookup() {
	a.Route("GET "+a.noun+"/lookup", func(r *request) reply {
		if a.outages.metadataDown {
			panic(servarr.Exception(http.StatusServiceUnavailable, "Search for '%s' failed. Unable to communicate with %s.", r.String("term"), a.word("SkyHook", "RadarrAPI")))
		}
		return servarr.OK(servarr.Map(a.lookUp(r.String("term")), func(m *metadata) any {
			return a.renderTitle(cmp.Or(a.byExternal[m.externalID], a.candidate(m)), lookedUp)
		}))
	})
	if a.tv {
		return
	}
	// These two never say whether the movie is in the library.
	for _, source := range []string{"tmdb", "imdb"} {
		a.Route("GET movie/lookup/"+source, func(r *request) reply {
			id := r.String(source + "Id")
			found := a.lookUp(source + ":" + id)
			if len(found) == 0 {
				panic(servarr.Exception(http.StatusInternalServerError, "Movie with %sId %s was not found, it may have been removed from TMDb.", source, id))
			}
			return servarr.OK(a.renderMovie(a.candidate(found[0]), embedded))
		})
	}
}

func (a *App) lookUp(term string) []*metadata {
	term = strings.ToLower(strings.TrimSpace(term))
	prefix, value, _ := strings.Cut(term, ":")
	value = strings.TrimSpace(value)
	switch strings.TrimSuffix(prefix, "id") {
	case a.word("tvdb", "tmdb"):
		id, _ := strconv.Atoi(value)
		return servarr.Filter([]*metadata{a.catalogue[id]}, func(m *metadata) bool { return m != nil })
	case "imdb":
		return inOrder(a.catalogue, func(m *metadata) bool { return value != "" && m.imdbID == value })
	}
	wanted := words(term)
	if len(wanted) == 0 {
		return nil
	}
	found := inOrder(a.catalogue, func(m *metadata) bool {
		text := strings.ToLower(m.name + " " + strconv.Itoa(m.year) + " " + strings.Join(m.alternates, " "))
		text = strings.Join(words(text), " ")
		return !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) })
	})
	// The shortest name is the closest match.
	slices.SortStableFunc(found, func(x, y *metadata) int { return len(x.name) - len(y.name) })
	return found[:min(len(found), lookupLimit)]
}
