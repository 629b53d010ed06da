package ops_test

import (
	"net/http"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/testkit/bosuntest"
)

func TestATitleThatComesToBeWantedDuringAReclaimIsSkipped(t *testing.T) {
	changes := map[string]func(world){
		"is watching":           func(w world) { w.Sim.StreamTitle(w.Sim.Films(), strasse.id) },
		"tagged keep":           func(w world) { w.Sim.Films().Tag(strasse.id, "keep") },
		"download in the queue": func(w world) { w.Sim.Films().Enqueue(strasse.id) },
	}
	for words, happen := range changes {
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			w.afterFirstDeletion(func() { happen(w) })

			result := w.apply(w.reclaiming(sintel, strasse, cinder))
			w.ended(result, gate.StatusPartial, words)
			w.same("on disk", lists.Map([]film{sintel, strasse, cinder}, w.onDisk), "[false true false]")
			w.same("states", result.Column("items", "state"), "[ skipped ]")

			entry := w.logged()
			w.same("logged", entry.Str("status"), "partial")
			w.says(entry.Str("outcome"), "Done: Sintel (2010); Salt & Cinder (2021).", "Not known to be done: Die Straße (1923).")
		})
	}
}

func TestAConnectionThatIsRevokedDuringAChangeSendsNoMore(t *testing.T) {
	owner := startAs(t, gate.Unrestricted)
	owner.Call("connections_manage", args{"intent": "create", "name": "phone", "profile": "manage", "mode": "apply"})
	all, err := owner.Core.Connections.List(t.Context())
	if err != nil || len(all) != 1 {
		t.Fatal(all, err)
	}

	w := world{owner.As(all[0].Caller())}
	w.afterFirstDeletion(func() { owner.Call("connections_manage", args{"intent": "revoke", "name": "phone", "mode": "apply"}) })

	w.ended(w.apply(w.reclaiming(sintel, strasse, cinder)), gate.StatusPartial, "not_permitted")
	w.same("on disk", lists.Map([]film{sintel, strasse, cinder}, w.onDisk), "[false true true]")
}

func TestAReferenceDoesNotFollowItsIDToAnotherTitle(t *testing.T) {
	for _, route := range titleRoutes[1:4] {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			w := startAs(t, gate.Unrestricted)
			change := route.call(w, cinder)
			w.Sim.Films().Renumber()

			w.ended(w.apply(change), gate.StatusError, "stale_reference")
			w.same("destructions", w.destructions(), 0)
		})
	}
}

func TestRenumberingAfterTheYesDeletesNothing(t *testing.T) {
	for _, route := range titleRoutes[:4] {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			change := route.call(w, cinder)
			w.Meanwhile(w.Sim.Radarr.Server, w.Sim.Films().Renumber)

			w.ended(w.apply(change), gate.StatusError, "its id has become another title's")
			w.same("destructions", w.destructions(), 0)
		})
	}
}

func TestFilesThatGoOutOfReachAfterTheYesKeepTheirRecord(t *testing.T) {
	for _, route := range titleRoutes[:3] {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			change := route.call(w, cinder)
			w.Meanwhile(w.Sim.Radarr.Server, func() { w.Sim.Films().Unmount("/archive/movies/Salt & Cinder (2021)") })

			w.ended(w.apply(change), gate.StatusError, "cannot be reached")
			w.same("destructions", w.destructions(), 0)
		})
	}
}

func TestNoRouteErasesATorrentThatHasGotAnotherGoal(t *testing.T) {
	for _, route := range downloadRoutes {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			download := w.snagMalware()
			change := route.call(w, download.Name)
			w.Meanwhile(w.Sim.QBittorrent.Server, func() {
				w.Sim.QBittorrent.Update(download.ID, func(item *downloader.Item) { item.RatioGoal = 5 })
			})

			w.ended(w.apply(change), gate.StatusError, "another seeding goal")
			w.same("destructions", w.destructions(), 0)
		})
	}
}

func TestATorrentStaysIfOneThatSharesItsFilesDoesNotGoAfterAll(t *testing.T) {
	w := start(t)
	download := w.snagMalware()
	w.crossSeed(download)
	change := w.removingTransfer(download.Name)
	change.args["downloads"] = []any{change.args["downloads"], w.removingTransfer("Cross.Seed").args["downloads"]}
	w.Meanwhile(w.Sim.QBittorrent.Server, func() {
		w.Sim.QBittorrent.Update("Cross.Seed", func(item *downloader.Item) { item.RatioGoal = 5 })
	})

	w.ended(w.apply(change), gate.StatusError, "Not every step was done")
	w.same("destructions", w.destructions(), 0)
}

func TestAServerThatHangsHidesNoStreamOnAnother(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Env: []string{"ARR_UPSTREAM_TIMEOUT_MS=3000"}, Sim: sim.Options{Observe: bosuntest.CheckLater(t)}})
	b.Person = bosuntest.Yes
	w := world{b}
	w.Sim.Plex.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case !strings.HasSuffix(r.URL.Path, "/status/sessions"):
			next.ServeHTTP(out, r)
		case w.ChangeInFlight():
			<-r.Context().Done()
		default:
			http.Error(out, "no", http.StatusBadRequest)
		}
	})
	w.afterFirstDeletion(func() { w.Sim.StreamTitle(w.Sim.Films(), cinder.id) })

	w.ended(w.apply(w.deleting(sintel, cinder)), gate.StatusPartial, "is watching")
	w.same("on disk", w.onDisk(cinder), true)
}
