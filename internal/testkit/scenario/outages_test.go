package scenario

import (
	"slices"
	"time"

	"bosun/internal/gate"
	"bosun/internal/testkit/scenario/standin"
)

// during runs f while a service is down.
func (w *world) during(service Service, f func()) {
	w.backend.SetDown(service, true)
	defer w.backend.SetDown(service, false)
	f()
}

// awaitHealth waits until an app's own health check has noticed something.
func (w *world) awaitHealth(app *API, source string) {
	w.t.Helper()
	w.until(source, func() bool { return len(where(app.List(w.t, "health"), "source", source)) > 0 })
}

// wantUnanswered checks that an empty search owns up to the state of its indexers.
func (w *world) wantUnanswered(found result, state string) {
	w.t.Helper()
	w.equal("releases", len(data(found).List("releases")), 0)
	w.equal("complete", data(found).Str("completeness.complete"), "false")
	w.same("the indexers' states", column(data(found).List("completeness.indexers"), "state"), state)
}

func indexerDown(w *world) {
	w.addUnsearched()
	release := w.publish(1080, "GOOD", standin.Sound)

	w.during(Indexer, func() {
		w.wantUnanswered(w.searchReleases(), "failed")

		w.awaitHealth(w.app, "IndexerStatusCheck")
		w.same("causes", w.causes(), "indexers_failing")

		backedOff := data(w.call("arr_activity_query", args{"view": "indexer_status"}))
		w.same("backed off in Prowlarr", backedOff.Column("items", "indexer.name"), w.setup.Indexer)

		aggregate := w.try("arr_release_search", args{"target": "prowlarr_aggregate", "term": w.title.Name})
		w.wantUnanswered(aggregate, "blocked")
		w.equal("health names Prowlarr", slices.Contains(w.healthProblems("indexers"), string(Prowlarr)), true)
		w.same("grabs", w.grabbed())
	})

	w.search()
	w.awaitImport(release)
	w.wantFiles(release)
}

// indexerFailsUnderProwlarr is its first failure, to which Prowlarr answers with an empty list.
func indexerFailsUnderProwlarr(w *world) {
	release := w.publish(1080, "GOOD", standin.Sound)
	search := args{"target": "prowlarr_aggregate", "term": w.title.Name}

	w.during(Indexer, func() {
		w.wantUnanswered(w.call("arr_release_search", search), "failed")
	})

	w.same("releases afterwards", data(w.call("arr_release_search", search)).Column("releases", "title"), release.Name())
}

func clientDown(w *world) {
	stalled := w.withNewTitle(w.app.Service)
	dead := stalled.addStalled()
	w.addUnsearched()
	release := w.publish(1080, "GOOD", standin.Sound)
	found := w.searchReleases()

	w.during(QBittorrent, func() {
		grab := w.try("arr_release_grab", applying(w.grabbing(found, release)))
		w.equal("the grab passes for a success", grab.Status == gate.StatusSuccess, false)

		w.search()
		w.awaitHealth(w.app, "DownloadClientCheck")

		w.same("grabs", w.grabbed())
		w.same("causes", w.causes(), "client_unavailable")
		w.equal("downloads_query fails", w.try("downloads_query", args{"view": "list"}).Failed, true)
		w.equal("health names the client", slices.Contains(w.healthProblems("access"), string(QBittorrent)), true)

		// However long the stall, an outage is no reason to remove anything.
		w.later(48 * time.Hour)
		w.try("media_triage", applying(args{}))
		w.later(-48 * time.Hour)

		w.equal("the stalled torrent is kept", w.hasTorrent(dead), true)
		w.same("the blocklist", stalled.blocklisted())
	})

	w.planAndApply("arr_release_grab", w.grabbing(w.searchReleases(), release))
	w.awaitImport(release)
	w.wantFiles(release)
}

func metadataDown(w *world) {
	owned := w.withNewTitle(w.app.Service)
	owned.addUnsearched()
	w.backend.Offer(w.title)

	w.during(Metadata, func() {
		added := w.try("media_add", applying(w.addition(false)))
		w.equal("adding fails", added.Failed, true)
		w.equal("records", len(w.records()), 0)

		lookup := w.try("arr_library_query", args{"view": "lookup", "term": w.title.Name, "instance": w.app.Service})
		w.equal("the lookup fails", lookup.Failed, true)

		diagnosis := w.try("media_diagnose", w.named())
		w.equal("the diagnosis passes for a success", diagnosis.Status == gate.StatusSuccess, false)
		w.same("causes for a title in the library", owned.causes(), "never_searched")
	})

	w.apply("media_add", w.addition(false))
	w.equal("records afterwards", len(w.records()), 1)
}

func appDown(w *world) {
	release := w.addWithFiles(1080)
	deletion := w.deletion(true)

	w.during(w.app.Service, func() {
		w.equal("the deletion's status", w.try("arr_library_change", applying(deletion)).Status, gate.StatusError)

		diagnosis := w.try("media_diagnose", w.named())
		w.same("causes", diagnosis.Column("findings", "cause"))
		w.equal("the diagnosis passes for a success", diagnosis.Status == gate.StatusSuccess, false)
		w.same("health", w.healthProblems("access"), string(w.app.Service))

		other := w.pick("series", "movies")
		w.equal("the other library's status", w.call("arr_library_query", args{"view": other}).Status, gate.StatusSuccess)
	})

	w.wantFiles(release)
	w.same("causes afterwards", w.causes(), "none")
}

func prowlarrDown(w *world) {
	w.addUnsearched()
	release := w.publish(1080, "GOOD", standin.Sound)

	w.during(Prowlarr, func() {
		aggregate := w.try("arr_release_search", args{"target": "prowlarr_aggregate", "term": w.title.Name})
		w.equal("Prowlarr's search fails", aggregate.Failed, true)

		// The app has no indexer but through Prowlarr.
		w.search()
		w.awaitHealth(w.app, "IndexerStatusCheck")

		w.same("grabs", w.grabbed())
		w.same("causes", w.causes(), "indexers_failing")
		w.same("health", w.healthProblems("access"), string(Prowlarr))
	})

	w.search()
	w.awaitImport(release)
	w.wantFiles(release)
}
