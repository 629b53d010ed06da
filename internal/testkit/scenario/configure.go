package scenario

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/scenario/standin"
)

const (
	// ownName names all that the suite makes in an app.
	ownName      = "Scenario"
	stockProfile = "HD - 720p/1080p"
	bluray1080   = 7
)

// Configure wires the empty apps to each other and to the stand-ins. When the test ends, each change is undone.
func (r *Real) Configure(t *testing.T) {
	r.standIns = standin.Start()
	t.Cleanup(r.standIns.Close)
	r.relays = startRelays(t, r.apps)

	t.Cleanup(func() { r.checkCleanedUp(t) })
	r.makeFolders(t)
	r.configureClient(t)

	for _, service := range []Service{Sonarr, Radarr, Prowlarr} {
		r.useStandIns(t, r.apps[service])
		r.addClient(t, r.apps[service])
	}
	for _, service := range []Service{Sonarr, Radarr} {
		r.configureLibrary(t, r.apps[service])
	}
	r.configureProwlarr(t)
}

func (r *Real) checkCleanedUp(t *testing.T) {
	r.apps[Prowlarr].run(t, "ClearHistory")
	if err := checkEmpty(r.apps, r.dir); err != nil {
		t.Errorf("After the clean-up, %v", err)
	}
}

func (r *Real) makeFolders(t *testing.T) {
	for _, name := range []string{"library", "archive", "downloads"} {
		t.Cleanup(func() {
			if err := os.RemoveAll(filepath.Join(r.dir, name)); err != nil {
				t.Error(err)
			}
		})
	}

	for _, folder := range slices.Concat(r.roots(Sonarr), r.roots(Radarr), []string{r.downloads()}) {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			t.Fatal(err)
		}
		// The apps may run as another user.
		if err := os.Chmod(folder, 0o777); err != nil {
			t.Fatal(err)
		}
	}
}

func (r *Real) configureClient(t *testing.T) {
	client := r.apps[QBittorrent]
	set := func(preferences object) {
		encoded, _ := json.Marshal(preferences) // They came from JSON.
		client.Send(t, http.MethodPost, "app/setPreferences", url.Values{"json": {string(encoded)}})
	}

	before := client.Get(t, "app/preferences")
	set(object{"save_path": r.downloads(), "queueing_enabled": false})

	t.Cleanup(func() {
		set(object{"save_path": before.Get("save_path").Raw, "queueing_enabled": before.Get("queueing_enabled").Raw})
		client.Send(t, http.MethodPost, "torrents/removeCategories", url.Values{"categories": {"sonarr\nradarr\nprowlarr"}})
	})
}

// useStandIns makes the stand-ins the app's proxy. The addresses of its metadata service are compiled in, so there is no other way to change them.
func (r *Real) useStandIns(t *testing.T, app *API) {
	host, port := hostAndPort(r.standIns.URL)
	changeSettings(t, app, "config/host", object{
		"proxyEnabled": true, "proxyType": "http", "proxyHostname": host, "proxyPort": port,
		"proxyBypassLocalAddresses": true, "certificateValidation": "disabled",
	})
}

func (r *Real) addClient(t *testing.T, app *API) {
	client := r.apps[QBittorrent]
	host, port := hostAndPort(r.relays[QBittorrent].url())

	addProvider(t, app, "downloadclient", "QBittorrent", object{"enable": true}, object{
		"host": host, "port": port, "username": client.Username, "password": client.Secret,
		"tvCategory": "sonarr", "movieCategory": "radarr", "category": "prowlarr",
	})
}

func (r *Real) configureLibrary(t *testing.T, app *API) {
	for _, root := range r.roots(app.Service) {
		create(t, app, "rootfolder", object{"path": root})
	}

	stock := find(t, app.List(t, "qualityprofile"), "name", stockProfile)
	create(t, app, "qualityprofile", with(stock, object{"id": 0, "name": ownName, "upgradeAllowed": true, "cutoff": bluray1080}))

	// The stand-in's videos are far smaller than real ones.
	before := app.Get(t, "qualitydefinition")
	var anySize []object
	for _, definition := range app.List(t, "qualitydefinition") {
		anySize = append(anySize, with(definition, object{"minSize": 0}))
	}
	app.Send(t, http.MethodPut, "qualitydefinition/update", anySize)
	t.Cleanup(func() { app.Send(t, http.MethodPut, "qualitydefinition/update", before.Raw) })
}

// configureProwlarr gives Prowlarr the indexer, and has it pass that on to Sonarr and Radarr.
func (r *Real) configureProwlarr(t *testing.T) {
	prowlarr := r.apps[Prowlarr]
	managers := map[string]*API{"Sonarr": r.apps[Sonarr], "Radarr": r.apps[Radarr]}

	addProvider(t, prowlarr, "indexer", "Torznab", object{"enable": true, "appProfileId": 1}, object{
		"baseUrl": r.standIns.URL, "apiPath": "/api", "apiKey": r.standIns.IndexerKey,
	})
	for name, app := range managers {
		t.Cleanup(func() { deleteAll(t, app, "indexer") })
		addProvider(t, prowlarr, "applications", name, object{"name": name, "syncLevel": "fullSync"}, object{
			"prowlarrUrl": r.relays[Prowlarr].url(), "baseUrl": r.relays[app.Service].url(), "apiKey": app.Secret,
		})
	}

	for name, app := range managers {
		waitFor(t, "Prowlarr to give "+name+" its indexer", func() bool { return len(app.List(t, "indexer")) > 0 })
		app.run(t, "CheckHealth")
	}
	prowlarr.run(t, "CheckHealth")
}

// addProvider adds an indexer, a download client or the like, starting from the app's own template.
func addProvider(t *testing.T, app *API, route, implementation string, settings, fields object) {
	template := find(t, app.List(t, route+"/schema"), "implementation", implementation)
	for _, field := range template.List("fields") {
		if value, given := fields[field.Str("name")]; given {
			field.Raw.(object)["value"] = value
		}
	}

	provider := with(template, object{"name": ownName, "presets": nil})
	maps.Copy(provider, settings)
	create(t, app, route, provider)
}

// create adds a record until the test ends.
func create(t *testing.T, app *API, route string, record object) {
	created := app.Send(t, http.MethodPost, route, record)
	t.Cleanup(func() { app.Send(t, http.MethodDelete, route+"/"+created.Str("id"), nil) })
}

// changeSettings changes a group of settings until the test ends.
func changeSettings(t *testing.T, app *API, route string, changes object) {
	before := app.Get(t, route)
	path := route + "/" + before.Str("id")

	app.Send(t, http.MethodPut, path, with(before, changes))
	t.Cleanup(func() { app.Send(t, http.MethodPut, path, before.Raw) })
}

func find(t *testing.T, records []bosuntest.Value, field, text string) bosuntest.Value {
	t.Helper()
	at := slices.IndexFunc(records, func(record bosuntest.Value) bool { return record.Str(field) == text })
	if at < 0 {
		t.Fatalf("no record has the %s %q: %.2000v", field, text, records)
	}
	return records[at]
}

// with returns a copy of a record with some properties changed.
func with(record bosuntest.Value, changes object) object {
	changed := maps.Clone(record.Raw.(object))
	maps.Copy(changed, changes)
	return changed
}

// hostAndPort splits the address of one of the suite's own servers.
func hostAndPort(address string) (string, int) {
	host, port, _ := net.SplitHostPort(strings.TrimPrefix(address, "http://"))
	number, _ := strconv.Atoi(port)
	return host, number
}
