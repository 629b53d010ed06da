package scenario

import (
	"slices"
	"strconv"

	"bosun/internal/gate"
	"bosun/internal/testkit/scenario/standin"
)

func add(w *world) {
	w.backend.Offer(w.title)
	w.publish(1080, "GOOD", standin.Sound)

	w.equal("the plan's status", w.call("media_add", w.addition(false)).Status, gate.StatusPlanned)
	w.equal("records after the plan", len(w.records()), 0)
	w.same("causes before adding", w.causes(), "not_in_library")

	w.apply("media_add", w.addition(false))
	w.settle()

	record := w.record()
	profile := find(w.t, w.app.List(w.t, "qualityprofile"), "name", w.setup.Profile)
	w.equal("monitored", record.Str("monitored"), "true")
	w.equal("profile", record.Str("qualityProfileId"), profile.Str("id"))
	w.wantInRoot(w.roots()[0])
	w.same("causes after adding", w.causes(), "never_searched")

	w.call("media_add", applying(w.addition(false)))
	w.settle()

	w.equal("the record after a repeat", w.record().Str("id"), record.Str("id"))
	w.same("grabs", w.grabbed())
	w.wantFiles()
}

func addSearchAndImport(w *world) {
	w.publish(720, "SMALL", standin.Sound)
	best := w.publish(1080, "GOOD", standin.Sound)
	w.publish(2160, "UNWANTED", standin.Sound)

	w.addGrabbing(best)
	w.awaitImport(best)

	w.same("grabs", w.grabbed(), best.Name())
	w.wantFiles(best)
	w.equal("the torrent is kept for seeding", w.hasTorrent(best), true)

	w.same("causes", w.causes(), "none")
	w.same("bosun's history", column(w.activity("history"), "eventType"), "grabbed", "download_folder_imported")
	w.equal("media_find's status", w.call("media_find", merge(w.named(), args{"fresh": true})).Str("titles.0.status"), "on_disk")
}

func searchLater(w *world) {
	w.addUnsearched()
	release := w.publish(1080, "GOOD", standin.Sound)

	job := w.search()
	w.awaitImport(release)

	w.equal("the job's status", job.Str("status"), "completed")
	w.equal("what the job grabbed", job.Str("grabbed.releases.0"), release.Name())
	w.wantFiles(release)
}

func searchFindsNothing(w *world) {
	w.addUnsearched()
	diagnosis := merge(w.named(), args{"searchReleases": true})

	w.equal("the job's grabs", w.search().Str("grabbed.count"), "0")
	w.same("causes before asking the indexers", w.causes(), "not_grabbed")
	w.same("causes with no release", column(w.call("media_diagnose", diagnosis).List("findings"), "cause"), "no_releases")

	w.publish(2160, "UNWANTED", standin.Sound)

	w.same("causes with an unwanted release", column(w.call("media_diagnose", diagnosis).List("findings"), "cause"), "rejected_quality")
	w.same("grabs", w.grabbed())
}

func grabChosenRelease(w *world) {
	w.addUnsearched()
	chosen := w.publish(720, "SMALL", standin.Sound)
	better := w.publish(1080, "GOOD", standin.Sound)
	unwanted := w.publish(2160, "UNWANTED", standin.Sound)

	found := w.searchReleases()

	w.same("approved", column(where(data(found).List("releases"), "decision.approved", true), "title"), chosen.Name(), better.Name())
	w.same("rejected", column(where(data(found).List("releases"), "decision.approved", false), "title"), unwanted.Name())
	w.equal("the first release", data(found).Str("releases.0.title"), better.Name())
	w.same("grabs after searching", w.grabbed())

	w.apply("arr_release_grab", w.grabbing(found, chosen))
	w.awaitImport(chosen)

	w.same("grabs", w.grabbed(), chosen.Name())
	w.wantFiles(chosen)
}

func grabThroughProwlarr(w *world) {
	release := w.publish(1080, "GOOD", standin.Sound)
	prowlarr := w.setup.Apps[Prowlarr]
	grabs := func() int {
		statistics := data(w.call("arr_activity_query", args{"view": "indexer_statistics"}))
		count, _ := strconv.Atoi(statistics.Row("items", "indexer.name", w.setup.Indexer).Str("grabs")) // An unused indexer has no row.
		return count
	}
	before := grabs()

	found := w.call("arr_release_search", args{"target": "prowlarr_aggregate", "term": w.title.Name})

	w.same("releases", data(found).Column("releases", "title"), release.Name())
	w.equal("the indexer", data(found).Str("releases.0.indexer.name"), w.setup.Indexer)
	w.equal("the size", data(found).Str("releases.0.sizeBytes"), strconv.FormatInt(release.Size(), 10))
	w.equal("complete", data(found).Str("completeness.complete"), "true")

	w.apply("arr_release_grab", w.grabbing(found, release))
	w.backend.Step()
	waitFor(w.t, "the torrent", func() bool { return w.hasTorrent(release) })

	w.equal("grabs in Prowlarr's history", len(where(prowlarr.List(w.t, "history?pageSize=100"), "data.grabTitle", release.Name())), 1)
	w.equal("grabs in the statistics", grabs(), before+1)
	w.equal("records in the library", len(w.records()), 0)

	history := data(w.call("arr_activity_query", args{"view": "history", "instance": Prowlarr}))
	w.equal("bosun's history has the grab", slices.Contains(history.Column("items", "eventType"), "release_grabbed"), true)
}

func oneSeason(w *world) {
	w.title.Seasons = []int{3, 2}
	w.backend.Offer(w.title)
	firstSeason := w.publish(1080, "PACK", standin.Sound)

	var episodes []standin.Release
	for number := range 2 {
		episodes = append(episodes, standin.Release{Title: w.title, Season: 2, Episode: number + 1, Height: 720, Group: "SINGLE"})
		w.backend.Publish(episodes[number])
	}

	w.apply("media_add", merge(w.addition(true), args{"seasons": []int{2}}))
	w.until("both episodes", func() bool { return len(w.fileRecords()) == 2 })
	w.settle()

	w.same("grabs", w.grabbed(), episodes[0].Name(), episodes[1].Name())
	w.same("monitored seasons", column(where(w.app.List(w.t, "episode?"+w.selector()), "monitored", true), "seasonNumber"), "2")
	w.wantFiles(episodes...)

	w.apply("media_add", merge(w.named(), args{"seasons": []int{1}}))
	w.awaitImport(firstSeason)

	w.wantFiles(append(episodes, firstSeason)...)
}
