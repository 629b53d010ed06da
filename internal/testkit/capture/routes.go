package capture

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Route is a read that may be recorded.
type Route struct {
	// Path is relative to the API root. A last element of {id} stands for a record's number.
	Path string
	// Parameters lists the query parameters that may be sent.
	Parameters []string
}

// Name is the fixture's file name without ".json".
func (r Route) Name() string {
	return strings.NewReplacer("{id}", "detail", "/", "-").Replace(r.Path)
}

const paging = "page pageSize sortKey sortDirection "

// Host settings, logs and backups are left out on purpose: they hold credentials.
var (
	commonRoutes = map[string]string{
		"system/status": "", "health": "", "command": "", "command/{id}": "",
		"indexer": "", "downloadclient": "", "notification": "", "tag": "",
	}
	managerRoutes = map[string]string{
		"diskspace": "", "config/mediamanagement": "", "config/downloadclient": "", "queue/status": "",
		"importlist": "", "metadata": "", "qualityprofile": "", "qualitydefinition": "", "language": "",
		"customformat": "", "delayprofile": "", "rootfolder": "", "remotepathmapping": "",
	}
	sonarrRoutes = map[string]string{
		"series": "tvdbId", "series/{id}": "", "series/lookup": "term",
		"episode": "seriesId seasonNumber", "episode/{id}": "",
		"episodefile": "seriesId", "episodefile/{id}": "",
		"calendar":                  "start end unmonitored includeSeries",
		"wanted/missing":            paging + "monitored includeSeries",
		"wanted/cutoff":             paging + "monitored includeSeries",
		"queue":                     paging + "includeSeries includeEpisode includeUnknownSeriesItems",
		"queue/details":             "seriesId includeSeries includeEpisode",
		"history":                   paging + "includeSeries includeEpisode",
		"history/since":             "date includeSeries includeEpisode",
		"history/series":            "seriesId seasonNumber includeSeries includeEpisode",
		"blocklist":                 paging + "seriesIds",
		"release":                   "episodeId seriesId seasonNumber",
		"rename":                    "seriesId seasonNumber",
		"manualimport":              "folder downloadId seriesId seasonNumber filterExistingFiles",
		"releaseprofile":            "",
		"importlistexclusion/paged": paging,
	}
	radarrRoutes = map[string]string{
		"movie": "tmdbId excludeLocalCovers", "movie/{id}": "", "movie/lookup": "term",
		"moviefile": "movieId", "moviefile/{id}": "",
		"collection": "", "collection/{id}": "",
		"calendar":         "start end unmonitored",
		"wanted/missing":   paging + "monitored",
		"wanted/cutoff":    paging + "monitored",
		"queue":            paging + "includeMovie includeUnknownMovieItems",
		"queue/details":    "movieId includeMovie",
		"history":          paging + "includeMovie",
		"history/since":    "date includeMovie",
		"history/movie":    "movieId includeMovie",
		"blocklist":        paging + "movieIds",
		"release":          "movieId",
		"rename":           "movieId",
		"manualimport":     "folder downloadId movieId filterExistingFiles",
		"exclusions/paged": paging,
	}
	prowlarrRoutes = map[string]string{
		"applications": "", "appprofile": "", "indexerproxy": "", "indexerstatus": "",
		"indexerstats":  "startDate endDate",
		"history":       paging,
		"history/since": "date",
		"search":        "query type indexerIds",
	}
)

// Routes returns the approved routes by app and then by fixture name.
func Routes() map[string]map[string]Route {
	return map[string]map[string]Route{
		"sonarr":   byName(commonRoutes, managerRoutes, sonarrRoutes),
		"radarr":   byName(commonRoutes, managerRoutes, radarrRoutes),
		"prowlarr": byName(commonRoutes, prowlarrRoutes),
	}
}

func byName(tables ...map[string]string) map[string]Route {
	routes := map[string]Route{}
	for _, table := range tables {
		for path, parameters := range table {
			route := Route{path, strings.Fields(parameters)}
			routes[route.Name()] = route
		}
	}
	return routes
}

var recordID = regexp.MustCompile(`/[1-9][0-9]*$`)

// approve finds the route for a request. Its errors quote none of the
// request, which may be a pasted address with a key in it.
func approve(app, path string, query url.Values) (Route, error) {
	routes, wanted := Routes()[app], Route{Path: recordID.ReplaceAllString(path, "/{id}")}
	route, known := routes[wanted.Name()]
	if !known || route.Path != wanted.Path || strings.Contains(path, "{") {
		var paths []string
		for _, name := range slices.Sorted(maps.Keys(routes)) {
			paths = append(paths, routes[name].Path)
		}
		return Route{}, fmt.Errorf("That route is not approved for %s. Approved: %s.", app, strings.Join(paths, ", "))
	}
	for name := range query {
		if !slices.Contains(route.Parameters, name) {
			return Route{}, fmt.Errorf("A query parameter is not approved for %s. Approved: %s.",
				route.Path, cmp.Or(strings.Join(route.Parameters, ", "), "none"))
		}
	}
	return route, nil
}
