// Package immich simulates Immich 3.0 or, after SetMajor(2), 2.5.
//
// It holds 33 assets: 30 photos named IMG_0001.jpg and on, a day apart, the
// first ten from Lisbon with "Owner" in them; the favourite "dog.jpg", which
// shows a dog on a beach, and a smaller copy; and the video "surf.mp4". The
// albums are the private "Lisbon", "Family", which the guest can see, and the
// guest's own "Guest's picks". A scan of the library "Archive" finds one more photo.
package immich

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Key is the API key.
const Key = host.SecretPassword + "-immich"

// The coordinates of every asset, as JSON writes them.
const (
	Latitude  = 38.713911
	Longitude = -9.133472
)

type object = rest.Object

// App is a simulated Immich.
type App struct {
	*rest.App
	major    int
	notAdmin bool
	withheld []string
	assets   []*asset
	albums   []*album
	scanned  time.Time
	scanning bool
}

// ID is the UUID of the nth record of a kind: 1 assets, 2 albums, 3 people, 4 users, 5 anything else.
func ID(kind, n int) string { return fmt.Sprintf("%08x-0000-4000-8000-%012x", kind, n) }

// New returns the seeded app.
func New(config host.Config) *App {
	a := &App{App: rest.New("immich", config), major: 3}
	a.scanned = a.Now().Add(-20 * time.Hour)
	a.seed()
	a.Route("GET /api/server/version", func(*http.Request) (int, any) {
		if a.major == 2 {
			return http.StatusOK, object{"major": 2, "minor": 5, "patch": 6}
		}
		return http.StatusOK, object{"major": 3, "minor": 0, "patch": 3, "prerelease": nil}
	})
	a.guard("GET /api/api-keys/me", "", func(*http.Request) (int, any) {
		return http.StatusOK, object{"id": ID(5, 1), "name": "bosun", "permissions": []string{"all"}, "createdAt": a.scanned, "updatedAt": a.scanned}
	})
	a.guard("GET /api/server/storage", "server.storage", func(*http.Request) (int, any) {
		return http.StatusOK, object{
			"diskAvailable": "1.4 TiB", "diskAvailableRaw": int64(1_500_000_000_000), "diskSize": "3.6 TiB", "diskSizeRaw": int64(4_000_000_000_000),
			"diskUse": "2.3 TiB", "diskUseRaw": int64(2_500_000_000_000), "diskUsagePercentage": 62.5,
		}
	})
	a.guard("GET /api/assets/statistics", "asset.statistics", func(*http.Request) (int, any) {
		return http.StatusOK, object{"images": len(a.assets) - 1, "videos": 1, "total": len(a.assets)}
	})
	a.guard("GET /api/server/statistics", "server.statistics", a.admin(a.statistics))
	a.guard("GET /api/queues", "queue.read", a.admin(a.queues))
	a.guard("GET /api/libraries", "library.read", a.admin(a.libraries))
	a.guard("POST /api/libraries/{id}/scan", "library.update", a.admin(a.scan))
	a.guard("GET /api/assets/{id}", "asset.read", a.asset)
	a.guard("POST /api/search/metadata", "asset.read", a.search)
	a.guard("POST /api/search/smart", "asset.read", a.search)
	a.guard("GET /api/duplicates", "duplicate.read", a.duplicates)
	a.guard("GET /api/people", "person.read", a.people)
	a.guard("GET /api/albums", "album.read", a.listAlbums)
	a.guard("POST /api/albums", "album.create", a.createAlbum)
	a.guard("PUT /api/albums/{id}/assets", "albumAsset.create", a.addToAlbum)
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"IMMICH_URL=" + a.URL, "IMMICH_API_KEY=" + Key} }

// SetMajor chooses version 2 or 3.
func (a *App) SetMajor(major int) { a.Locked(func() { a.major = major }) }

// Restrict makes the key an ordinary user's, without the given permissions.
func (a *App) Restrict(permissions ...string) {
	a.Locked(func() { a.notAdmin, a.withheld = true, permissions })
}

// Step finishes a scan.
func (a *App) Step() (moved bool) {
	a.Locked(func() {
		if moved = a.scanning; moved {
			a.scanning, a.scanned = false, a.Now()
			a.add(asset{name: fmt.Sprintf("scan_%d.jpg", len(a.assets)), taken: time.Date(1999, 7, 1, 9, 0, 0, 0, time.UTC), size: 900_000})
		}
	})
	return moved
}

func refuse(status int, message string) (int, any) {
	return status, object{"message": message, "error": http.StatusText(status), "statusCode": status}
}

func (a *App) guard(pattern, permission string, handle rest.Handler) {
	a.Route(pattern, func(r *http.Request) (int, any) {
		switch {
		case r.Header.Get("X-Api-Key") != Key:
			return refuse(http.StatusUnauthorized, "Invalid API key")
		case slices.Contains(a.withheld, permission):
			return refuse(http.StatusForbidden, "Missing required permission: "+permission)
		}
		return handle(r)
	})
}

func (a *App) admin(handle rest.Handler) rest.Handler {
	return func(r *http.Request) (int, any) {
		if a.notAdmin {
			return refuse(http.StatusForbidden, "Forbidden")
		}
		return handle(r)
	}
}

func (a *App) statistics(*http.Request) (int, any) {
	var usage int64
	for _, s := range a.assets {
		usage += s.size
	}
	return http.StatusOK, object{"photos": len(a.assets) - 1, "videos": 1, "usage": usage, "usagePhotos": usage - videoSize, "usageVideos": videoSize, "usageByUser": []object{}}
}

func (a *App) queues(*http.Request) (int, any) {
	queue := func(name string, active, failed int) object {
		return object{"name": name, "isPaused": false, "statistics": rest.Fill(object{"active": active, "failed": failed}, 0, "completed delayed paused waiting")}
	}
	return http.StatusOK, []object{queue("thumbnailGeneration", 0, 2), queue("smartSearch", 0, 0), queue("library", map[bool]int{true: 1}[a.scanning], 0)}
}

func (a *App) libraries(*http.Request) (int, any) {
	return http.StatusOK, []object{rest.Fill(object{
		"id": ID(5, 2), "name": "Archive", "ownerId": ID(4, 1), "assetCount": 0,
		"importPaths": []string{"/mnt/" + host.SecretFolder}, "exclusionPatterns": []string{"**/@eaDir/**"},
	}, a.scanned, "createdAt updatedAt refreshedAt")}
}

func (a *App) scan(r *http.Request) (int, any) {
	if r.PathValue("id") != ID(5, 2) {
		return refuse(http.StatusBadRequest, "Library not found")
	}
	a.scanning = true
	return http.StatusNoContent, nil
}

func (a *App) user(n int) object {
	return object{
		"id": ID(4, n), "name": []string{1: "owner", 2: "guest"}[n], "email": host.SecretUsername + "@example.com",
		"avatarColor": "blue", "profileImagePath": "/data/" + host.SecretFolder + "/profile.jpg", "profileChangedAt": a.scanned,
	}
}
