package scenario

import (
	"time"

	"bosun/internal/testkit/scenario/standin"
)

// addStalled leaves the title with a download that will never move.
func (w *world) addStalled() standin.Release {
	w.t.Helper()
	dead := w.publish(1080, "DEAD", standin.Dead)
	w.addGrabbing(dead)
	w.awaitQueue("status", "warning")
	return dead
}

// addBlocked leaves the title with a finished download that the app will not import unasked.
func (w *world) addBlocked() standin.Release {
	w.t.Helper()
	mislabelled := w.publish(1080, "ODD", standin.Mislabelled)
	w.addGrabbing(mislabelled)
	w.awaitQueue("trackedDownloadState", "importBlocked")
	return mislabelled
}

func stall(w *world) {
	dead := w.addStalled()
	living := w.publish(720, "LIVE", standin.Sound)

	w.same("causes", w.causes(), "download_stalled")
	stalled := w.call("downloads_query", args{"view": "list", "state": "stalled", "search": "DEAD"})
	w.same("stalled in the client", stalled.Column("downloads", "name"), dead.Name())

	early := w.call("media_triage", applying(args{}))

	w.same("actions on a short stall", early.Column("groups", "action"), "wait")
	w.equal("the torrent is kept", w.hasTorrent(dead), true)

	// The client knows how long the torrent has really run. Without it, the time since the grab decides.
	w.later(25 * time.Hour)
	w.same("actions by the client's count", w.call("media_triage", args{}).Column("groups", "action"), "wait")

	w.forgetClient()
	late := w.apply("media_triage", args{})
	w.awaitImport(living)

	w.same("actions after a day", late.Column("groups", "action"), "replace")
	w.same("the blocklist", w.blocklisted(), dead.Name())
	w.equal("a torrent that bosun cannot see is kept", w.hasTorrent(dead), true)
	w.wantFiles(living)

	w.startBosun(w.setup.Env)
	stalled = w.call("downloads_query", args{"view": "list", "state": "stalled", "search": "DEAD"})
	w.apply("downloads_change", args{"intent": "remove", "downloads": stalled.Column("downloads", "reference"), "deleteData": true})

	w.equal("the dead torrent is kept", w.hasTorrent(dead), false)
	w.equal("the other torrent is kept", w.hasTorrent(living), true)
	w.wantFiles(living)
}

func program(w *world) {
	fake := w.publish(1080, "FAKE", standin.Program)
	w.addGrabbing(fake)
	w.awaitQueue("trackedDownloadStatus", "warning")
	genuine := w.publish(720, "GENUINE", standin.Sound)
	downloaded := w.torrent(fake).Str("content_path")

	w.same("causes", w.causes(), "dangerous_file")
	w.equal("the program is on disk", len(w.onDisk(downloaded)) > 0, true)

	w.apply("media_triage", args{})
	w.awaitImport(genuine)

	w.same("the blocklist", w.blocklisted(), fake.Name())
	w.equal("the torrent is kept", w.hasTorrent(fake), false)
	w.equal("files left of the download", len(w.onDisk(downloaded)), 0)
	w.wantFiles(genuine)
}

func manualImport(w *world) {
	release := w.addBlocked()
	downloaded := w.torrent(release).Str("content_path")

	w.same("causes", w.causes(), "import_unmatched")
	w.wantFiles()

	rows := w.activity("queue")
	w.equal("rows in bosun's queue", len(rows), 1)
	candidates := w.query("arr_import_inspect", args{"source": "queue_item", "queue": rows[0].Str("reference")}).List("candidates")
	w.same("importable", column(candidates, "decision.importable"), "true")

	w.apply("arr_import_execute", args{"candidates": column(candidates, "reference"), "importMode": "auto"})
	w.awaitImport(release)

	w.wantFiles(release)
	w.equal("files left for seeding", len(w.onDisk(downloaded)), len(candidates))
}
