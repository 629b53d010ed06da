// Package plex simulates Plex Media Server on a [shelf.Shelf], which has the
// seeded data and the controls. It keeps Plex's traps: XML unless JSON is asked
// for, no key for an empty list, guid beside Guid, older agents' ids on films
// from before 1925, no folders in a listing of series, watch fields that are the
// owner's alone, history rows that may not name their series, and a scan by GET.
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
}

// New returns an app that is not listening yet.
func New(config host.Config, s *shelf.Shelf) *App {
	header := http.Header{"X-Plex-Protocol": {"1.0"}}
	return &App{Server: s.Serve("plex", config, header, guard, routes), Shelf: s}
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"PLEX_URL=" + a.URL, "PLEX_TOKEN=" + Token} }

// Scans lists the scans that were asked for, which Writes misses because they are GETs.
func (a *App) Scans() []host.Exchange {
	return slices.DeleteFunc(a.Requests(), func(x host.Exchange) bool {
		return !strings.HasPrefix(x.Path, "/library/sections/") || !strings.HasSuffix(x.Path, "/refresh")
	})
}

func routes() map[string]shelf.Handler {
	return map[string]shelf.Handler{
		"GET /identity": func(*world, *http.Request) (int, any) {
			return container(object{"machineIdentifier": host.SecretGUID, "version": version})
		},
		"GET /{$}": func(*world, *http.Request) (int, any) {
			return container(object{
				"friendlyName": "Living room", "version": version, "platform": "Linux",
				"machineIdentifier": host.SecretGUID, "myPlexUsername": shelf.ByEmail,
			})
		},
		"GET /accounts":                         ownerOnly(accounts),
		"GET /status/sessions":                  ownerOnly(sessions),
		"GET /status/sessions/history/all":      history,
		"GET /library/sections":                 sections,
		"GET /library/sections/{id}/all":        contents,
		"GET /library/sections/{id}/refresh":    ownerOnly(scan),
		"POST /library/sections/{id}/refresh":   ownerOnly(scan),
		"GET /library/metadata/{ids}":           records,
		"GET /library/metadata/{ids}/allLeaves": leaves,
		"PUT /library/metadata/{ids}/refresh":   ownerOnly(refresh),
		"GET /hubs/search":                      search,
	}
}

// setting reads an X-Plex value, which may be a header or a parameter.
func setting(r *http.Request, name string) string {
	return cmp.Or(r.Header.Get(name), r.URL.Query().Get(name))
}

func guard(_ *world, r *http.Request) (int, any) {
	if token := setting(r, "X-Plex-Token"); token != Token && token != GuestToken && r.URL.Path != "/identity" {
		return refusal(http.StatusUnauthorized)
	}
	if !strings.Contains(r.Header.Get("Accept"), "application/json") {
		return http.StatusOK, shelf.Raw{ContentType: "text/xml", Text: `<?xml version="1.0" encoding="UTF-8"?><MediaContainer size="0"/>`}
	}
	return 0, nil
}

func viewer(w *world, r *http.Request) *shelf.User {
	if setting(r, "X-Plex-Token") == GuestToken {
		return w.Users[1]
	}
	return w.Users[0]
}

func ownerOnly(handler shelf.Handler) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		if viewer(w, r) != w.Users[0] {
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

func sections(w *world, _ *http.Request) (int, any) {
	return container(list("Directory", rest.Render(w.Libraries, nil, func(l *shelf.Library) object {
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

func refresh(w *world, r *http.Request) (int, any) {
	found := items(w, r)
	if len(found) == 0 {
		return refusal(http.StatusNotFound)
	}
	for _, item := range found {
		w.Refresh(item)
	}
	return http.StatusOK, nil
}
