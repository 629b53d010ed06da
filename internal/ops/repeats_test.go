package ops_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/lists"
)

// loseNextDeletion answers Radarr's next deletion as a proxy would, without letting Radarr see it.
func (w world) loseNextDeletion() {
	var lost atomic.Bool
	w.Sim.Radarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodDelete && !lost.Swap(true) {
			out.WriteHeader(http.StatusBadGateway)
			return
		}
		next.ServeHTTP(out, r)
	})
}

func TestAYesDoesNotCoverAStepThatAReceiptKeptOutOfTheQuestion(t *testing.T) {
	w := start(t)
	w.loseNextDeletion()
	w.ended(w.apply(w.deleting(sintel)), gate.StatusUnknown)
	w.ended(w.apply(w.deleting(sintel)), gate.StatusUnknown, "This was tried a moment ago")

	w.Person = func(question string) bool {
		w.Clock.Advance(gate.RepeatWindow + time.Second)
		return !strings.Contains(question, sintel.name)
	}
	w.apply(w.deleting(sintel, cinder))
	w.same("on disk", w.onDisk(sintel), true)
}

func TestARepeatOnAReadOnlyLibraryLosesNoFurtherRecord(t *testing.T) {
	w := startAs(t, gate.Unrestricted)
	w.Sim.Films().SetReadOnly(true)
	change := w.reclaiming(sintel, cinder)
	for range 2 {
		w.ended(w.apply(change), gate.StatusError)
	}
	w.same("destructions", w.destructions(), 1)

	// What the failure advises leads to a deletion that works.
	w.Sim.Films().SetReadOnly(false)
	w.Call("stack_undo", apply)
	w.Sim.Settle()
	w.ended(w.apply(change), gate.StatusSuccess)
	w.same("on disk", w.onDisk(sintel) || w.onDisk(cinder), false)
}

func TestARepeatLooksAgainAtWhatWasAlreadySo(t *testing.T) {
	w := start(t)
	setting := func(monitored bool, films ...film) call {
		return call{"arr_library_change", args{"intent": "set_monitoring", "items": lists.Map(films, w.reference), "monitored": monitored}}
	}

	w.apply(setting(false, sintel))
	w.apply(setting(false, sintel, cinder))
	w.apply(setting(true, sintel))
	w.ended(w.apply(setting(false, sintel, cinder)), gate.StatusSuccess)
	w.same("monitored", w.title("movies", sintel.name).Str("monitoring.monitored"), false)
	w.same("edits", w.sent(http.MethodPut, "/editor"), 4)
}

func TestAReleaseCanBeGrabbedAgainOnceItsDownloadIsRemoved(t *testing.T) {
	w := start(t)
	found := w.Call("arr_release_search", args{"target": "radarr_movie", "movie": w.title("movies", "Living Dead").Str("reference"), "pageSize": 100})
	release := found.Row("applications.0.data.releases", "protocol", "torrent")
	grab := call{"arr_release_grab", args{"releases": release.Str("reference")}}

	w.apply(grab)
	w.ended(w.apply(w.removingTransfer(release.Str("title"))), gate.StatusSuccess)
	w.apply(grab)
	w.same("grabs", w.sent(http.MethodPost, "/release"), 2)
}

func TestUndoAfterARedoTakesTheRedoneChange(t *testing.T) {
	w := start(t)
	w.unmonitor(w.reference(sintel))
	w.unmonitor(w.reference(cinder))
	w.Call("stack_undo", apply)
	w.Call("stack_undo", args{"mode": "apply", "id": w.lastChange()})

	w.Call("stack_undo", apply)
	w.same("the redone change", w.title("movies", cinder.name).Str("monitoring.monitored"), true)
	w.same("the one before", w.title("movies", sintel.name).Str("monitoring.monitored"), false)
}
