package scenario

import (
	"maps"

	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/scenario/standin"
)

// refuse makes a call to which the person says no.
func (w *world) refuse(tool string, arguments args) {
	w.t.Helper()
	w.bosun.Person = bosuntest.No
	w.equal("the status after a no", w.try(tool, applying(arguments)).Status, gate.StatusDenied)
	w.bosun.Person = bosuntest.Yes
	w.settle()
}

func replaceWithBetterRelease(w *world) {
	old := w.addWithFiles(720)
	better := w.publish(1080, "BETTER", standin.Sound)

	found := w.searchReleases()

	w.same("approved", column(where(data(found).List("releases"), "decision.approved", true), "title"), better.Name())
	w.wantFiles(old)

	w.apply("arr_release_grab", w.grabbing(found, better))
	w.awaitImport(better)

	w.wantFiles(better)
	w.same("why files were deleted", column(w.history(w.pick("movieFileDeleted", "episodeFileDeleted")), "data.reason"), "Upgrade")
	w.equal("the old torrent still seeds", len(w.onDisk(w.torrent(old).Str("content_path"))) > 0, true)
}

// replaceBadFile gets another release although that is no upgrade.
func replaceBadFile(w *world) {
	bad := w.addWithFiles(1080)
	other := w.publish(720, "SECOND", standin.Sound)

	grab := find(w.t, w.activity("history"), "eventType", "grabbed")
	w.apply("arr_activity_change", args{"intent": "mark_history_failed", "records": []string{grab.Str("reference")}})
	w.settle()

	w.same("the blocklist", w.blocklisted(), bad.Name())
	w.wantFiles(bad)

	files := w.query("arr_library_query", args{"view": w.pick("movie_files", "episode_files"), w.pick("movie", "series"): w.reference()})
	w.apply("arr_library_change", args{"intent": "delete_file", "files": files.Column("items", "reference")})

	w.wantFiles()

	w.search()
	w.awaitImport(other)

	w.wantFiles(other)
}

func move(w *world) {
	release := w.addWithFiles(1080)
	from := w.record().Str("path")
	archive := w.roots()[1]

	folders := w.query("arr_config_observe", args{"domain": "root_folders"})
	change := args{"intent": "move_media", "media": w.reference(), "rootFolder": folders.Str("records.1.reference")}
	w.refuse("arr_library_change", change)

	w.equal("the path after a no", w.record().Str("path"), from)
	w.wantFiles(release)

	w.call("arr_library_change", applying(change))
	w.settle()

	w.wantInRoot(archive)
	w.wantFiles(release)
	w.equal("files left behind", len(w.onDisk(from)), 0)
	w.same("causes", w.causes(), "none")
}

func (w *world) deletion(files bool) args {
	return args{"intent": "delete_media", "items": []string{w.reference()}, "deleteFiles": files, "addImportListExclusion": false}
}

func deleteWithFiles(w *world) {
	neighbour := w.withNewTitle(w.app.Service)
	kept := neighbour.addWithFiles(720)
	release := w.addWithFiles(1080)
	folder := w.record().Str("path")

	w.refuse("arr_library_change", w.deletion(true))
	w.wantFiles(release)

	// No waiting follows: when bosun says that it is done, it is.
	w.apply("arr_library_change", w.deletion(true))

	w.equal("files", len(w.onDisk(folder)), 0)
	w.equal("records", len(w.records()), 0)
	w.equal("the torrent is kept", w.hasTorrent(release), true)
	neighbour.wantFiles(kept)
}

func deleteAndKeepFiles(w *world) {
	w.addWithFiles(1080)
	folder := w.record().Str("path")
	before := w.onDisk(folder)

	w.apply("arr_library_change", w.deletion(false))
	w.settle()

	w.equal("records", len(w.records()), 0)
	w.equal("the files are as they were", len(before) > 0 && maps.Equal(w.onDisk(folder), before), true)
}

// reclaim deletes a title by name, and spares a private torrent that has not seeded enough.
func reclaim(w *world) {
	release := w.addWithFiles(1080)
	folder := w.record().Str("path")
	downloaded := w.torrent(release).Str("content_path")

	got := w.call("media_reclaim", applying(merge(w.named(), args{"removeTorrents": true})))

	w.equal("the receipt's state", got.Str("receipt.state"), "succeeded")
	w.equal("files", len(w.onDisk(folder)), 0)
	w.equal("records", len(w.records()), 0)
	w.equal("the torrent is kept", w.hasTorrent(release), true)
	w.equal("the torrent's files are kept", len(w.onDisk(downloaded)) > 0, true)
}
