// Package plex simulates Plex Media Server on a [shelf.Shelf], which has the
// seeded data and the controls. It keeps Plex's traps: XML unless JSON is asked
// for, no key for an empty list, guid beside Guid, older agents' ids on films
// from before 1925, no folders in a listing of series, watch fields and playlists
// that are the token's user's alone, history rows that may not name their series
// or have no key, and a scan by GET. [TV] stands in for plex.tv.
package plex

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// The tokens. A guest's is refused the accounts and the streams, and is shown only its own history.
const (
	Token      = host.SecretPassword + "-plex"
	GuestToken = host.SecretPassword + "-plex-guest"
)

const version = "1.43.3.10828-00f62d37d"

type (
	object = shelf.Object
	world  = shelf.World
)

// App is a simulated Plex.
type App struct {
	*host.Server
	*shelf.Shelf
	TV *TV

	// These are guarded by the shelf. access is by the user's name, and trash by the item's id.
	access    map[string]Access
	renewals  int
	playlists []playlist
	trash     map[int]bool
}

// New returns an app that is not listening yet.
func New(config host.Config, s *shelf.Shelf) *App {
	header := http.Header{"X-Plex-Protocol": {"1.0"}}
	a := &App{Shelf: s, access: map[string]Access{shelf.Kids: {Home: true}}, trash: map[int]bool{}}
	a.Server = s.Serve("plex", config, header, a.guard, a.routes)

	// A proxy, a URL base and an observer are for the apps at home.
	a.TV = newTV(host.Config{Now: config.Now}, a)
	return a
}

// Env returns the settings that point bosun at it, with plex.tv turned on and its stand-in in its place.
func (a *App) Env() []string {
	return []string{"PLEX_URL=" + a.URL, "PLEX_TOKEN=" + Token, "PLEX_USE_PLEX_TV=true", "PLEX_TV_ADDRESS=" + a.TV.URL}
}

// Trash marks a film or a series as one whose files have gone. Plex lists it until the trash is emptied.
func (a *App) Trash(title string) {
	a.Locked(func(w *world) { a.trash[w.Named(title).ID] = true })
}

// Scans lists the scans that were asked for, which Writes misses because they are GETs.
func (a *App) Scans() []host.Exchange {
	return slices.DeleteFunc(a.Requests(), func(x host.Exchange) bool {
		return !strings.HasPrefix(x.Path, "/library/sections/") || !strings.HasSuffix(x.Path, "/refresh")
	})
}

func (a *App) routes() map[string]shelf.Handler {
	return map[string]shelf.Handler{
		"GET /identity": func(*world, *http.Request) (int, any) {
			return container(object{"machineIdentifier": host.PlexServerID, "version": version})
		},
		"GET /{$}": func(*world, *http.Request) (int, any) {
			return container(object{
				"friendlyName": "Living room", "version": version, "platform": "Linux",
				"machineIdentifier": host.PlexServerID, "myPlexUsername": shelf.ByEmail,
			})
		},
		"GET /accounts":                         a.ownerOnly(a.accounts),
		"GET /status/sessions":                  a.ownerOnly(sessions),
		"GET /status/sessions/history/all":      a.history,
		"GET /library/sections":                 a.sections,
		"GET /library/sections/{id}/all":        a.contents,
		"GET /library/sections/{id}/refresh":    a.ownerOnly(scan),
		"POST /library/sections/{id}/refresh":   a.ownerOnly(scan),
		"GET /library/metadata/{ids}":           a.records,
		"GET /library/metadata/{ids}/allLeaves": a.leaves,
		"PUT /library/metadata/{ids}/refresh":   a.ownerOnly(a.refresh),
		"GET /playlists":                        a.listPlaylists,
		"GET /playlists/{id}/items":             a.playlistItems,
		"POST /playlists":                       a.createPlaylist,
		"PUT /playlists/{id}/items":             a.addToPlaylist,
		"PUT /:/scrobble":                       a.marking(scrobble),
		"PUT /:/unscrobble":                     a.marking(unscrobble),
		"GET /:/progress":                       a.marking(progress),
		"GET /library/sections/{id}/director":   people("director"),
		"GET /library/sections/{id}/actor":      people("actor"),
		"GET /library/metadata/{ids}/similar":   a.similar,
		"GET /hubs/continueWatching":            a.continueWatching,
		"GET /photo/:/transcode":                photo,
		"GET /hubs/search":                      a.search,
	}
}

// setting reads an X-Plex value, which may be a header or a parameter.
func setting(r *http.Request, name string) string {
	return cmp.Or(r.Header.Get(name), r.URL.Query().Get(name))
}

func (a *App) guard(w *world, r *http.Request) (int, any) {
	if a.viewer(w, r) == nil && r.URL.Path != "/identity" {
		return refusal(http.StatusUnauthorized)
	}
	if !strings.Contains(r.Header.Get("Accept"), "application/json") {
		return http.StatusOK, shelf.Raw{ContentType: "text/xml", Text: `<?xml version="1.0" encoding="UTF-8"?><MediaContainer size="0"/>`}
	}
	return 0, nil
}

func (a *App) ownerOnly(handler shelf.Handler) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		if a.viewer(w, r) != w.Users[0] {
			return refusal(http.StatusForbidden)
		}
		return handler(w, r)
	}
}

func refusal(status int) (int, any) {
	text := http.StatusText(status)
	return status, shelf.Raw{ContentType: "text/html", Text: "<html><head><title>" + text + "</title></head><body><h1>" + text + "</h1></body></html>"}
}

func container(fields object) (int, any) { return http.StatusOK, object{"MediaContainer": fields} }

func list(name string, records []object) object {
	fields := object{"size": len(records)}
	if len(records) > 0 {
		fields[name] = records
	}
	return fields
}

// paged pages only when given both the start and the size.
func paged[T any](r *http.Request, records []T, render func(T) object) (int, any) {
	start, size := rest.Int(setting(r, "X-Plex-Container-Start"), -1), rest.Int(setting(r, "X-Plex-Container-Size"), -1)
	if start < 0 || size < 0 {
		return container(list("Metadata", rest.Render(records, nil, render)))
	}
	fields := list("Metadata", rest.Page(records, start, size, render))
	fields["offset"], fields["totalSize"] = start, len(records)
	return container(fields)
}

func (a *App) sections(w *world, r *http.Request) (int, any) {
	hidden := a.viewer(w, r).Hidden
	shared := slices.DeleteFunc(slices.Clone(w.Libraries), func(l *shelf.Library) bool { return slices.Contains(hidden, l) })
	return container(list("Directory", rest.Render(shared, nil, func(l *shelf.Library) object {
		var locations []object
		for i, folder := range l.Folders {
			locations = append(locations, object{"id": l.ID*10 + i, "path": folder})
		}
		return object{
			"key": strconv.Itoa(l.ID), "type": typeName(l.Holds), "title": l.Name, "language": "en-US", "uuid": host.SecretGUID,
			"refreshing": l.Scanning, "scannedAt": max(l.Scanned.Unix(), 0), "Location": locations,
		}
	})))
}

// libraries reads a section's id. "all" is every one.
func libraries(w *world, r *http.Request) []*shelf.Library {
	id := r.PathValue("id")
	return slices.DeleteFunc(slices.Clone(w.Libraries), func(l *shelf.Library) bool { return id != "all" && id != strconv.Itoa(l.ID) })
}

func scan(w *world, r *http.Request) (int, any) {
	found := libraries(w, r)
	if len(found) == 0 {
		return refusal(http.StatusNotFound)
	}
	for _, library := range found {
		// A path outside the library is accepted, and nothing is scanned.
		if path := r.URL.Query().Get("path"); path == "" || library.Has(path) {
			library.Scan(path)
			library.Scanning = true
		}
	}
	return http.StatusOK, nil
}

func (a *App) refresh(w *world, r *http.Request) (int, any) {
	found := a.items(w, r)
	if len(found) == 0 {
		return refusal(http.StatusNotFound)
	}
	for _, item := range found {
		w.Refresh(item)
	}
	return http.StatusOK, nil
}
