package servers_test

import (
	"net/http"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

func TestScanFindsWhatWasImported(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		tears := args{"tmdbId": 133701}
		s.Sim.Settle()
		equal(t, "imported but not scanned", s.has(tears), false)
		equal(t, "the default", s.do("scan", args{"library": "movies"}).Str("status"), "planned")
		equal(t, "changes by a plan", s.changes(), 0)

		equal(t, "applied", s.do("scan", args{"library": "movies", "mode": "apply"}).Str("status"), "applied")
		equal(t, "status", s.do("status", nil).Str("items.0.scanning"), `["Movies"]`)
		says(t, s.do("find", tears), "is scanning")
		s.Sim.Settle()
		equal(t, "found once the scan ends", s.has(tears), true)
		equal(t, "the other library was scanned", s.shelf.Has("Copper & Tide S02E01"), false)
		equal(t, "changes", s.changes(), 1)

		equal(t, "every library", len(s.do("scan", args{"mode": "apply"}).List("effects")), 3)
		s.Sim.Settle()
		equal(t, "the other library", s.shelf.Has("Copper & Tide S02E01"), true)
	})
}

func TestScanOfOneFolder(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		for _, folder := range []string{"/movies/Sintel (2010)", "/media/movies/../../etc", "/media/movies2", "/"} {
			s.refuses("scan", args{"folder": folder, "mode": "apply"}, "/media/movies, /archive/movies")
		}
		s.refuses("scan", args{"library": "all", "mode": "apply"}, `"Movies", "TV Shows", "Music"`)
		equal(t, "changes", s.changes(), 0)

		s.shelf.Drop("Salt & Cinder")
		s.shelf.Drop("Charade")
		s.do("scan", args{"folder": "/archive/movies/Salt & Cinder (2021)", "mode": "apply"})
		s.Sim.Settle()
		equal(t, "the folder's film", s.shelf.Has("Salt & Cinder"), true)
		equal(t, "another film", s.shelf.Has("Charade"), false)
	})
}

func TestNoScanOfStorageThatIsOffline(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		s.Sim.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if !strings.HasSuffix(r.URL.Path, "/rootfolder") {
				next.ServeHTTP(w, r)
				return
			}
			_, _ = w.Write([]byte(`[{"id":2,"path":"/archive/movies","accessible":false}]`))
		})
		s.refuses("scan", args{"library": "Movies", "mode": "apply"}, "/archive/movies is not mounted")
		equal(t, "changes", s.changes(), 0)
		says(t, s.do("scan", args{"folder": "/media/movies/Charade (1963)", "mode": "apply"}), "radarr cannot reach /archive/movies")
		s.Sim.Sonarr.Stop()
		says(t, s.do("scan", args{"library": "TV Shows"}), "sonarr could not be asked")
	})
}

func TestRefresh(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		id := s.id("Charade")
		says(t, s.do("refresh", args{"id": id}), "Charade (1963)")
		for range 2 {
			s.do("refresh", args{"id": id, "mode": "apply"})
		}
		equal(t, "refreshed", strings.Join(s.shelf.Refreshed(), ", "), "Charade")
	})
}

func TestChangesNeedAuthority(t *testing.T) {
	for _, options := range []bosuntest.Options{
		{Profile: gate.Observe},
		{File: "instances:\n  plex:\n    read_only: true\n  jellyfin:\n    read_only: true\n  emby:\n    read_only: true\n"},
	} {
		suite(t, options, func(t *testing.T, s subject) {
			s.refuses("scan", args{"mode": "apply"})
			s.refuses("refresh", args{"id": s.id("Sintel"), "mode": "apply"})
			equal(t, "changes", s.changes(), 0)
		})
	}
}

func TestEachServerKeepsToItsGroup(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Groups: []gate.Group{"plex"}})
	b.Fails("plex_query", args{"view": "status", "instance": "jellyfin"}, "Use one of: plex.")
	without := bosuntest.Start(t, bosuntest.Options{Apps: []string{"jellyfin"}})
	equal(t, "plex_query is withheld", without.Try("plex_query", args{"view": "status"}).NotOffered, true)
}
