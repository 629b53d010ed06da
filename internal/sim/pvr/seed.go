package pvr

import (
	"time"

	"bosun/internal/sim/host"
)

// shelve puts a title in the library as if it had been added and refreshed long ago.
func (a *App) shelve(t *title, root string) {
	t.path, t.minimumAvailability, t.seasonFolder = root+"/"+a.folderName(t.metadata), "released", true
	a.insert(t)
	if a.tv {
		a.createEpisodes(t)
	}
}

func (a *App) seedTitle(m *metadata, root, profileID int, tags ...int) *title {
	t := a.candidate(m)
	t.monitored, t.profileID, t.tags = true, profileID, tags
	t.added = a.Now().Add(-time.Duration(400-13*a.last.title) * day)
	a.shelve(t, a.roots[root])
	return t
}

func (a *App) seedFile(items []*item, qualityID int) *file {
	t := items[0].title
	tr := traits{quality: a.quality(qualityID), languages: []language{a.originalLanguage(t.metadata)}, group: pick("HARBOUR,LANTERN,REEL", t.id)}
	f := a.attach(items, &file{
		relativePath: a.properPath(items, tr.quality), sceneName: a.releaseName(items, tr), traits: tr,
		size: a.typicalSize(t, qualityID) * int64(len(items)), added: t.added.Add(day),
	})
	a.Disk().Write(f.path(), f.size)
	items[0].lastSearch = t.added
	return f
}

// misname gives a file back the name it was downloaded under, so a rename would change it.
func (a *App) misname(f *file) {
	from := f.path()
	f.relativePath = f.sceneName + ".mkv"
	if a.tv {
		f.relativePath = seasonFolder(f.items()[0]) + f.relativePath
	}
	a.Disk().Move(from, f.path())
}

// ago dates the history and blocklist rows that act writes.
func (a *App) ago(age time.Duration, act func()) {
	events, blocks := a.last.event, a.last.blocked
	act()
	for id := events + 1; id <= a.last.event; id++ {
		a.history[id].date = a.Now().Add(-age)
	}
	for id := blocks + 1; id <= a.last.blocked; id++ {
		a.blocklist[id].date = a.Now().Add(-age)
	}
}

const (
	viaUsenet = iota
	viaTorrent
)

// seedRelease has a group that searches never return, so it cannot be confused with a result.
func (a *App) seedRelease(items []*item, qualityID, via int) *release {
	return a.newRelease(items, qualityID, "TIDE", indexers()[via], 9*day, 14)
}

func (a *App) seedGrab(r *release, age time.Duration) (d *download) {
	a.ago(age, func() { d = a.grab(r, "Rss") })
	d.added = a.Now().Add(-age)
	return d
}

// queueSeed says which items are in which plight.
type queueSeed struct {
	downloading, stalled, paused, blocked, notAnUpgrade, delayed, clientDown []*item
}

func (a *App) seedQueue(s queueSeed) {
	a.seedProgress(a.seedRelease(s.downloading, web1080, viaUsenet))

	stalled := a.seedGrab(a.seedRelease(s.stalled, bluray1080, viaTorrent), 3*day)
	stalled.left = stalled.Size * 88 / 100
	stalled.steer("warning")

	paused := a.seedGrab(a.seedRelease(s.paused, web1080, viaTorrent), 2*day)
	paused.left, paused.stepsLeft, paused.status = paused.Size/2, 0, "paused"
	paused.errorMessage = "Tracker https://tracker.example/" + host.SecretPasskey + "/announce did not answer for " + paused.downloadID

	blocked := a.seedGrab(a.seedRelease(s.blocked, web1080, viaTorrent), 20*time.Hour)
	a.complete(blocked)
	a.Disk().Write(blocked.outputPath()+"/release.nfo", 2048)
	a.hinder(blocked, MatchedByID)

	worse := a.seedGrab(a.seedRelease(s.notAnUpgrade, web720, viaUsenet), 9*time.Hour)
	a.complete(worse)
	a.importDownload(worse)
	worse.messages = append([]statusMessage{{"One or more files were not imported from " + worse.outputPath(), []string{}}}, worse.messages...)

	stray := &release{Listing: indexers()[viaTorrent].List(a.word("Backyard.Astronomy.S01E01", "Backyard.Astronomy.2019")+".1080p.WEB-DL.x264-HOME", 2*gib, a.Now(), day, 5)}
	stray.traits = a.parseTraits(stray.Title, nil)
	a.complete(a.track(stray))

	a.hold(a.seedRelease(s.delayed, web1080, viaTorrent), "delay", 25*time.Minute)
	a.hold(a.seedRelease(s.clientDown, web1080, viaTorrent), "downloadClientUnavailable", 25*time.Minute)
}

// seedProgress starts a download slow enough to be watched.
func (a *App) seedProgress(r *release) {
	d := a.seedGrab(r, 12*time.Minute)
	d.left, d.stepsLeft = d.Size*6/10, 60
}

// seedHistory gives upgraded, which has a poor file, a better one and a rename; failed a failed
// torrent and a failed usenet download; and ignored an ignored one.
func (a *App) seedHistory(upgraded, failed, ignored []*item) {
	d := a.seedGrab(a.seedRelease(upgraded, bluray1080, viaUsenet), 8*day)
	a.ago(8*day-time.Hour, func() {
		a.complete(d)
		a.importDownload(d)
	})
	f := upgraded[0].file
	f.added = a.Now().Add(-8*day + time.Hour)
	a.ago(7*day, func() { a.recordRename(f, f.sceneName+".mkv") })

	for via, message := range []string{
		"Aborted, cannot be completed - https://news.example/not-complete?apikey=" + host.SecretIndexerKey,
		"Manually marked as failed",
	} {
		age := time.Duration(6-via) * day
		d := a.seedGrab(a.newRelease(failed, webRip1080, pick("LANTERN,HARBOUR", via), indexers()[via], 9*day, 14), age)
		a.ago(age-time.Hour, func() { a.markFailed(a.grabsOf(d.downloadID)[0], message, true) })
		a.untrack(d)
		if via == viaTorrent {
			a.takeBack(d.downloadID)
		}
	}

	d = a.seedGrab(a.seedRelease(ignored, hdtv1080, viaTorrent), 4*day)
	a.ago(4*day-time.Hour, func() { a.ignore(d) })
	d.status = "paused"
}
