package scenario

import (
	"slices"

	"bosun/internal/gate"
	"bosun/internal/testkit/scenario/standin"
)

// household is the titles of one app, each in another state.
type household struct {
	upgradable, stalled, blocked, missing *world
}

// livedIn fills both libraries with trouble, and reads all of it at once.
func livedIn(w *world) {
	households := []household{newHousehold(w, Sonarr), newHousehold(w, Radarr)}
	for _, h := range households {
		h.checkViews()
	}

	triage := w.call("media_triage", args{})
	w.same("causes in triage", column(triage.List("groups"), "cause"), "download_stalled", "import_unmatched")

	health := w.call("health_check", args{"all": true})
	w.same("apps that health cannot use", column(where(health.List("checked"), "usable", false), "instance"))

	applications := data(w.call("arr_config_observe", args{"domain": "applications"}))
	w.same("Prowlarr's applications", applications.Column("records", "implementation"), "Sonarr", "Radarr")

	if *captureInto != "" {
		captureFixtures(w, households)
	}
}

func newHousehold(w *world, app Service) household {
	h := household{upgradable: w.withNewTitle(app), stalled: w.withNewTitle(app), blocked: w.withNewTitle(app), missing: w.withNewTitle(app)}
	h.upgradable.addWithFiles(720)
	h.upgradable.publish(1080, "BETTER", standin.Sound)
	h.upgradable.publish(2160, "UNWANTED", standin.Sound)
	h.stalled.addStalled()
	h.blocked.addBlocked()

	h.missing.addStalled()
	row := h.missing.activity("queue")[0].Str("reference")
	w.apply("arr_queue_resolve", args{"intent": "blocklist_and_remove", "items": []string{row}, "replacementSearch": "suppress"})

	excluded := w.withNewTitle(app)
	excluded.addUnsearched()
	w.apply("arr_library_change", merge(excluded.deletion(true), args{"addImportListExclusion": true}))
	excluded.settle()

	return h
}

func (h household) checkViews() {
	w := h.upgradable

	queue := w.query("arr_activity_query", args{"view": "queue"})
	w.same("the queue's statuses", queue.Column("items", "evidence.status"), "warning", "completed")
	w.same("the blocklist", column(h.missing.activity("blocklist"), "title"), h.missing.grabbed()...)

	wanted := func(view string, title standin.Title) bool {
		rows := w.query("arr_library_query", args{"view": view + w.pick("_movies", "_episodes"), "pageSize": 100})
		return slices.Contains(rows.Column("items", w.pick("media.title", "media.sonarr.seriesTitle")), title.Name)
	}
	w.equal("the title without a file is missing", wanted("missing", h.missing.title), true)
	w.equal("the title with a file is missing", wanted("missing", w.title), false)
	w.equal("the title in 720p is below its cutoff", wanted("cutoff_unmet", w.title), true)

	for _, view := range []string{"queue_status", "history", "health", "commands", "disk_space", "digest"} {
		w.equal("the status of "+view, w.call("arr_activity_query", args{"view": view, "instance": w.app.Service}).Status, gate.StatusSuccess)
	}
}
