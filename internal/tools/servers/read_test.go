package servers_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func TestStatusAndLibraries(t *testing.T) {
	suite(t, bosuntest.Options{Sim: sim.Options{URLBase: "/media"}}, func(t *testing.T, s subject) {
		status := s.do("status", nil).Get("items.0")
		equal(t, "counts", fields(status, "libraries streams transcodes"), "3 2 1")
		equal(t, "has a version", strings.Count(status.Str("version"), ".") >= 2, true)

		s.shelf.Hide("Movies", shelf.Kids)
		libraries := s.do("libraries", nil)
		equal(t, "kinds", column(libraries, "holds"), "movie; series; music")
		equal(t, "folders", libraries.Str("items.1.folders"), `["/media/tv","/archive/tv"]`)
		equal(t, "hidden", column(libraries, "hiddenFrom"), `["kids"]; ; `)
		if s.app != "plex" {
			equal(t, "last scan", fields(status, "lastFullScan.ended lastFullScan.outcome"), "2026-06-10T11:00:00Z completed")
		}
	})
}

func TestSearchAndRecentlyAdded(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		equal(t, "best first", s.do("search", args{"query": "light"}).Str("items.0.kind"), "episode")
		equal(t, "text stays text", column(s.do("search", args{"query": "Salt & Cinder"}), "tmdbId"), "900019")
		equal(t, "in a collection", column(s.do("search", args{"query": "sintel"}), "title"), "Sintel (2010)")
		equal(t, "nothing", column(s.do("search", args{"query": "x&limit=1#"}), "id"), "")
		s.refuses("search", args{"query": "  "}, "query")

		equal(t, "newest films", column(s.do("recently_added", args{"library": "movies", "pageSize": 2}), "title"), "Nosferatu (1922); Alice in Wonderland (1903)")
		all := s.do("recently_added", args{"pageSize": 2})
		if got := column(all, "title"); !strings.Contains(got, "Nosferatu") || !strings.Contains(got, "Ledger S01E01") {
			t.Errorf("newest of all = %s", got)
		}
		s.refuses("recently_added", args{"library": "Films"}, `"Movies", "TV Shows"`)
		s.refuses("recently_added", args{"library": "Music"}, "films or series")
	})
}

func TestFind(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		for want, arguments := range map[string]args{
			"Nosferatu (1922)":      {"tmdbId": 653},
			"Sintel (2010)":         {"imdbId": "TT1727587"},
			"Copper & Tide (2017)":  {"tvdbId": 810002, "kind": "series"},
			"The General (1926)":    {"path": "/media/movies/General, The (1926)/"},
			"Big Buck Bunny (2008)": {"path": `D:\Films\big buck bunny (2008)`},
			"":                      {"tmdbId": 653, "kind": "series"},
		} {
			equal(t, "found", column(s.do("find", arguments), "title"), want)
		}
		for _, path := range s.Sim.Sonarr.DiskFiles() {
			if strings.HasPrefix(path, "/archive/tv/Bia") {
				equal(t, path, fields(s.do("find", args{"path": path}).Value, "items.0.tvdbId items.0.library notes"), "810008 TV Shows ")
			}
		}
		says(t, s.do("find", args{"tmdbId": 10331}), "Not in "+s.app)
		s.refuses("find", nil, "tmdbId")
		s.refuses("find", args{"imdbId": "13442"}, "tt0013442")

		s.shelf.Mismatch("Charade", "The Truth About Charlie", 9550)
		equal(t, "a mismatched film, by id", s.has(args{"tmdbId": 4808, "fresh": true}), false)
		equal(t, "and by path", column(s.do("find", args{"path": "/media/movies/Charade (1963)"}), "tmdbId"), "9550")
	})
}

func TestEpisodes(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		ledger := s.id("The Lighthouse Ledger")
		equal(t, "episodes with a file", s.do("episodes", args{"id": ledger}).Str("page.total"), "8")
		second := s.do("episodes", args{"id": ledger, "season": 2})
		equal(t, "season 2", second.Str("page.total"), "2")
		equal(t, "named file", strings.Contains(second.Str("items.1.file"), "S02E02"), true)
		s.refuses("episodes", args{"id": s.id("Sintel")}, "movie", "series")

		episodes, err := s.capability().Episodes(t.Context(), s.id("Copper & Tide"))
		paths := map[int]string{}
		for _, episode := range episodes {
			for number := 1; number <= 6; number++ {
				if episode.Covers(1, number) {
					paths[number] = episode.Paths[0]
				}
			}
		}
		if err != nil || len(paths) != 5 || paths[1] != paths[2] || paths[2] == paths[3] {
			t.Errorf("a file of two episodes: %v, %v", paths, err)
		}
	})
}

func TestPlaying(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		s.shelf.StartStream(shelf.ByEmail, "Sintel", shelf.Playback{Remux: true})
		playing := s.do("playing", nil)
		equal(t, "deliveries", column(playing, "delivery"), "transcode; direct_play; direct_stream")
		equal(t, "the transcode", fields(playing.Get("items.0"), "user tvdbId percent transcoding.video transcoding.audio transcoding.speed transcoding.hardware"),
			"guest 810001 35 hevc to h264 copy 1.7 ")
		equal(t, "the paused film", fields(playing.Get("items.1"), "user tmdbId state"), "kids 10378 paused")
		equal(t, "shows an e-mail address", strings.Contains(playing.Text, "example.org"), false)

		s.shelf.Drop("The Lighthouse Ledger")
		streams, err := s.capability().Playing(t.Context())
		if err != nil || streams[0].Title.Name != "The Lighthouse Ledger" || streams[1].Label() != `"kids" has paused "Big Buck Bunny (2008)"` {
			t.Errorf("a stream outlasts its title: %+v, %v", streams, err)
		}
		s.shelf.StopStreams("")
		equal(t, "streams", s.do("playing", nil).Str("page.total"), "0")
	})
}

func TestBadIDsNeverArrive(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		known := s.id("Sintel")
		before := len(s.server.Requests())
		for _, id := range []string{"all", "*", "0", "-1", "+1", "../sections/all", known + "," + known, known + "/refresh", known + "?force=1", strings.Repeat("0", 32)} {
			s.refuses("episodes", args{"id": id}, "invalid_input")
			s.refuses("watch_state", args{"id": id}, "invalid_input")
			s.refuses("refresh", args{"id": id, "mode": "apply"}, "invalid_input")
		}
		s.refuses("refresh", args{"id": "", "mode": "apply"}, "id")
		equal(t, "requests", len(s.server.Requests()), before)

		s.shelf.Drop("Sintel")
		s.refuses("refresh", args{"id": known, "mode": "apply"}, "stale_reference")
		equal(t, "changes", s.changes(), 0)
	})
}

func TestIndexIsSharedAndAges(t *testing.T) {
	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		s.has(args{"tmdbId": 653, "fresh": true})
		once := len(s.server.Requests())
		s.Clock.Advance(time.Minute)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() { s.has(args{"tmdbId": 653}) })
		}
		group.Wait()
		s.shelf.Drop("Nosferatu")
		s.Clock.Advance(59 * time.Second)
		equal(t, "kept", fields(s.do("find", args{"tmdbId": 653}).Value, "indexAgeSeconds page.total"), "59 1")
		equal(t, "requests of two readings", len(s.server.Requests()), 2*once)
		equal(t, "fresh", s.has(args{"tmdbId": 653, "fresh": true}), false)
	})
}

func TestLargeLibrariesArePaged(t *testing.T) {
	suite(t, bosuntest.Options{Sim: sim.Options{Movies: 1300, Series: 200, Observe: quiet}}, func(t *testing.T, s subject) {
		equal(t, "the last film", s.has(args{"tmdbId": 2_001_299}), true)
		equal(t, "the last series has its folder", len(s.do("find", args{"tvdbId": 2_000_199}).List("items.0.paths")), 1)
		first := s.do("watch_state", nil)
		equal(t, "titles", first.Str("page.total"), "1391")
		equal(t, "under 10 KB", len(first.String()) < 10_000, true)
		second := s.do("watch_state", args{"cursor": first.Str("page.cursor")})
		equal(t, "the second page moves on", strings.Contains(column(first, "id"), second.Str("items.0.id")), false)

		// A title that goes between two pages would take another, unseen, with it.
		var once sync.Once
		s.server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Header.Get("X-Plex-Container-Start") == "1000" || strings.Contains(strings.ToLower(r.URL.RawQuery), "startindex=1000") {
				once.Do(func() { s.shelf.Drop("Nosferatu") })
			}
			next.ServeHTTP(w, r)
		})
		s.refuses("find", args{"tmdbId": 653, "fresh": true}, "shrank")
	})
}

func TestAFailureIsNeverAnEmptyLibrary(t *testing.T) {
	suite(t, bosuntest.Options{Sim: sim.Options{Observe: quiet}}, func(t *testing.T, s subject) {
		for _, body := range []string{"{}", "null", "", "<html>" + host.SecretHost, `{"MediaContainer":{"totalSize":5},"TotalRecordCount":5}`} {
			s.server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if strings.HasSuffix(r.URL.Path, "/all") || strings.HasSuffix(r.URL.Path, "/Items") {
					_, _ = w.Write([]byte(body))
					return
				}
				next.ServeHTTP(w, r)
			})
			s.refuses("find", args{"tmdbId": 653}, "unexpected_response")
		}
		s.server.Stop()
		s.refuses("playing", nil, "unavailable_application")
	})
}

func TestAWrongCredentialIsTriedOnce(t *testing.T) {
	suite(t, bosuntest.Options{Env: []string{"PLEX_TOKEN=wrong-token", "JELLYFIN_API_KEY=wrong-key", "EMBY_API_KEY=wrong-key"}}, func(t *testing.T, s subject) {
		s.refuses("status", nil, "upstream_authentication", strings.ToUpper(s.app)+"_")
		equal(t, "requests", len(s.server.Requests()), 1)
	})
}

func TestSeveralInstances(t *testing.T) {
	other := bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Emby: true}}).Sim
	var env []string
	for _, line := range slices.Concat(other.Plex.Env(), other.Jellyfin.Env(), other.Emby.Env()) {
		env = append(env, strings.Replace(line, "_", "_CABIN_", 1))
	}
	suite(t, bosuntest.Options{Env: env}, func(t *testing.T, s subject) {
		cabin := s.app + "-cabin"
		equal(t, "both", column(s.do("find", args{"tmdbId": 653}), "instance"), s.app+"; "+cabin)
		equal(t, "one", column(s.do("find", args{"tmdbId": 653, "instance": cabin}), "instance"), cabin)
		s.server.Stop()
		playing := s.do("playing", nil)
		equal(t, "the live one's streams, and the dead one", fields(playing.Value, "page.total unchecked.0.instance"), "2 "+s.app)
	})
}

func TestJellyfinBehindAProxyLogin(t *testing.T) {
	s := start(t, "jellyfin", bosuntest.Options{File: "instances:\n  jellyfin:\n    headers:\n      Authorization: Bearer of-the-proxy\n"})
	equal(t, "found", s.has(args{"tmdbId": 653}), true)
	equal(t, "the proxy's header", s.server.Requests()[0].Header.Get("Authorization"), "Bearer of-the-proxy")
}
