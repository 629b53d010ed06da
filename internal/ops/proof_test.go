package ops_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
)

func TestADeletionOnAReadOnlyLibraryHasFailed(t *testing.T) {
	for _, route := range titleRoutes[:3] {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			w.Sim.Films().SetReadOnly(true)

			w.ended(w.apply(route.call(w, cinder)), gate.StatusError, "still", "may write to")
			w.same("on disk", w.onDisk(cinder), true)
			w.same("logged", w.logged().Str("status"), "error")
		})
	}
}

func TestAReclaimStopsAtTheFirstFolderThatStaysAndItsRecordCanComeBack(t *testing.T) {
	w := start(t)
	w.Sim.Films().SetReadOnly(true)

	result := w.apply(w.reclaiming(sintel, cinder))
	w.ended(result, gate.StatusError, "no space was freed")
	w.same("freed", result.Str("freedGB.max"), "0")
	w.same("states", result.Column("items", "state"), "[failed skipped]")
	w.same("the second record", w.title("movies", cinder.name).Str("id"), cinder.id)

	w.Call("stack_undo", apply)
	w.says(w.title("movies", sintel.name).String(), "Sintel")
}

func TestASlowDeletionIsWaitedFor(t *testing.T) {
	w := start(t)
	w.Sim.Films().DelayDeletions(5)

	w.ended(w.apply(w.deleting(cinder)), gate.StatusSuccess)
	w.same("on disk", w.onDisk(cinder), false)
}

func TestADeletionOnALostMountIsNotCalledDone(t *testing.T) {
	w := start(t)
	w.afterFirstDeletion(func() { w.Sim.Films().Unmount("/archive/movies") })

	w.ended(w.apply(w.deleting(cinder)), gate.StatusUnknown, "may still exist")
}

// reclaimingWithTorrent makes the public torrent of a film the only one with its data.
func (w world) reclaimingWithTorrent() call {
	for _, item := range w.Sim.QBittorrent.Items() {
		if item.Category == "cross-seed" {
			w.Sim.QBittorrent.Update(item.ID, func(other *downloader.Item) {
				other.Name = "Other"
				other.Size++
				other.ContentPath += ".other"
				other.Size++
			})
		}
	}

	change := w.reclaiming(potemkin)
	change.args["removeTorrents"] = true
	return change
}

func TestAProxysAnswersProveNothingAndTheTorrentStays(t *testing.T) {
	w := start(t)
	change := w.reclaimingWithTorrent()
	var down atomic.Bool
	w.Sim.Radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case r.Method == http.MethodDelete:
			down.Store(true)
			out.WriteHeader(http.StatusBadGateway)
		case down.Load():
			out.WriteHeader(http.StatusNotFound)
		default:
			next.ServeHTTP(out, r)
		}
	})

	result := w.apply(change)
	w.ended(result, gate.StatusUnknown)
	w.same("states", result.Column("effects", "state"), "[outcome_unknown skipped]")
	w.same("freed", result.Str("freedGB.max"), "0")
	w.same("erased", w.Sim.QBittorrent.State().Erased, "[]")
}

func TestARemovalOfSeveralThatIsDoneInPartSaysSo(t *testing.T) {
	w := start(t)
	w.snagMalware()
	w.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable, Private: true}, 17)
	w.Sim.Radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodDelete {
			var body map[string][]int
			_ = json.NewDecoder(r.Body).Decode(&body)
			r.Body = io.NopCloser(strings.NewReader(fmt.Sprintf(`{"ids":[%d]}`, body["ids"][0])))
		}
		next.ServeHTTP(out, r)
	})

	w.says(w.apply(call{"media_triage", args{}}).Text, "removed 1 of the 2", "Not every step was done")
	w.same("erased", len(w.Sim.QBittorrent.State().Erased), 1)
}
