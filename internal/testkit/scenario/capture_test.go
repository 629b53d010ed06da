package scenario

import (
	"bytes"
	"flag"
	"strings"

	"bosun/internal/testkit/capture"
)

var captureInto = flag.String("capture", "", "a `FOLDER` into which the scenario \"lived in\" captures every approved route of the real apps")

// unusedAddress is for settings that are never switched on.
const unusedAddress = "http://127.0.0.1:1"

// captureFixtures runs cmd/capture on every approved route, with at least one record behind each.
func captureFixtures(w *world, households []household) {
	prowlarr := w.setup.Apps[Prowlarr]
	furnishProwlarr(w, prowlarr)

	// These have something to say only in an outage, and the searches only before it.
	late := map[string]bool{"health": true, "indexerstatus": true}
	captureAll := func(isLate bool) {
		for _, h := range households {
			app := h.upgradable.app
			for _, route := range capture.Routes()[string(app.Service)] {
				if late[route.Path] == isLate {
					captureRoute(w, app, h.request(route))
				}
			}
		}
		for _, route := range capture.Routes()[string(Prowlarr)] {
			if late[route.Path] == isLate {
				captureRoute(w, prowlarr, prowlarrRequest(households[0].upgradable, route))
			}
		}
	}

	for _, h := range households {
		furnish(h.upgradable)
	}
	captureAll(false)

	w.during(Indexer, func() {
		for _, h := range households {
			h.missing.search()
			w.awaitHealth(h.missing.app, "IndexerStatusCheck")
		}
		w.awaitHealth(prowlarr, "IndexerStatusCheck")
		captureAll(true)
	})
}

func captureRoute(w *world, app *API, request []string) {
	version := app.Get(w.t, "system/status").Str("version")
	arguments := append([]string{"-into", *captureInto, string(app.Service), version}, request...)
	environ := append(app.env(app.URL), "BOSUN_HOME="+w.t.TempDir())

	var said bytes.Buffer
	if capture.Main(w.t.Context(), arguments, environ, &said, &said) != 0 {
		w.t.Errorf("%s %v: %s", app.Service, request, &said)
	}
}

// request is the route and its parameters, as cmd/capture takes them.
func (h household) request(route capture.Route) []string {
	w := h.upgradable
	included := w.pick("includeMovie=true", "includeSeries=true")

	switch route.Path {
	case "movie/{id}", "series/{id}":
		return detail(route, w.record())
	case "moviefile/{id}", "episodefile/{id}":
		return detail(route, w.fileRecords()[0])
	case "episode/{id}":
		return detail(route, w.app.List(w.t, "episode?"+w.selector())[0])
	case "command/{id}", "collection/{id}":
		return firstDetail(w, w.app, route)
	case "movie/lookup", "series/lookup":
		return []string{route.Path, "term=" + w.title.Name}
	case "episode", "episodefile", "moviefile", "rename", "history/movie", "history/series":
		return []string{route.Path, w.selector()}
	case "release":
		if w.title.IsSeries() {
			return []string{route.Path, w.selector(), "seasonNumber=1"}
		}
		return []string{route.Path, w.selector()}
	case "manualimport":
		return []string{route.Path, "downloadId=" + h.blocked.queue()[0].Str("downloadId")}
	case "calendar":
		return []string{route.Path, "start=2015-01-01", "end=2016-01-01"}
	case "history/since":
		return []string{route.Path, "date=2015-01-01"}
	case "queue", "queue/details":
		return []string{route.Path, included}
	default:
		return []string{route.Path}
	}
}

func prowlarrRequest(w *world, route capture.Route) []string {
	switch route.Path {
	case "command/{id}":
		return firstDetail(w, w.setup.Apps[Prowlarr], route)
	case "search":
		return []string{route.Path, "query=" + w.title.Name, "type=search"}
	case "history/since":
		return []string{route.Path, "date=2015-01-01"}
	default:
		return []string{route.Path}
	}
}

func detail(route capture.Route, record value) []string {
	return []string{strings.Replace(route.Path, "{id}", record.Str("id"), 1)}
}

func firstDetail(w *world, app *API, route capture.Route) []string {
	return detail(route, app.List(w.t, strings.TrimSuffix(route.Path, "/{id}"))[0])
}

// furnish gives Sonarr or Radarr one of each setting that no scenario needs.
func furnish(w *world) {
	t := w.t
	create(t, w.app, "tag", object{"label": "scenario"})
	create(t, w.app, "remotepathmapping", object{"host": "seedbox", "remotePath": "/remote/downloads/", "localPath": w.roots()[1]})
	create(t, w.app, "customformat", object{"name": ownName, "specifications": []object{{
		"name": "Group", "implementation": "ReleaseGroupSpecification", "fields": []object{{"name": "value", "value": "^BETTER$"}},
	}}})
	addProvider(t, w.app, "notification", "Webhook", nil, object{"url": unusedAddress})

	list := object{"rootFolderPath": w.roots()[0], "qualityProfileId": 1}
	addProvider(t, w.app, "importlist", w.pick("RadarrListImport", "CustomImport"), list, object{"url": unusedAddress, "baseUrl": unusedAddress})

	// With renaming on, the imported files have the wrong names.
	changeSettings(t, w.app, "config/naming", object{w.pick("renameMovies", "renameEpisodes"): true})

	if w.title.IsSeries() {
		create(t, w.app, "releaseprofile", object{"name": ownName, "enabled": true, "ignored": []string{"hardsub"}})
	}
}

func furnishProwlarr(w *world, prowlarr *API) {
	host, port := hostAndPort(unusedAddress)

	create(w.t, prowlarr, "tag", object{"label": "scenario"})
	addProvider(w.t, prowlarr, "notification", "Webhook", nil, object{"url": unusedAddress})
	addProvider(w.t, prowlarr, "indexerproxy", "Http", nil, object{"host": host, "port": port})
}
