package ops_test

import (
	"testing"

	"bosun/internal/gate"
	"bosun/internal/lists"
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
			w.afterDeletions(1, func() { happen(w) })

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
	w.afterDeletions(1, func() { owner.Call("connections_manage", args{"intent": "revoke", "name": "phone", "mode": "apply"}) })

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
