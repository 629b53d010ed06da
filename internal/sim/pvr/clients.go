package pvr

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"bosun/internal/sim/servarr"
)

// Handover is a download that the app gave to one of its clients and has not taken back.
type Handover struct {
	ID, Name, Protocol, Category, Path string
	// Status is downloading, paused, queued, metadata, warning (stalled), error or completed.
	Status string
	// Failure is why the app's history calls it failed.
	Failure    string
	Size, Left int64
	Added      time.Time
	Private    bool
	// Tracked is set while it is in the app's queue, which then moves it on.
	Tracked bool
}

const (
	privateIndexer = 2 // Harbour Tracker
	publicIndexer  = 3 // Open Reel
)

// Handovers lists what the app's clients hold for it, oldest first.
func (a *App) Handovers() (all []Handover) {
	a.Locked(func() {
		failures := map[string]string{}
		for _, e := range a.history {
			if e.kind == "downloadFailed" {
				failures[e.downloadID] = e.data["message"]
			}
		}
		all = servarr.Map(a.handed, func(d *download) Handover {
			return Handover{
				ID: d.downloadID, Name: d.Title, Protocol: d.Protocol, Category: a.word("tv", "movies"), Path: d.outputPath(),
				Status: cmp.Or(d.detail, d.status), Failure: cmp.Or(failures[d.downloadID], d.failure()), Size: d.Size, Left: d.left, Added: d.added,
				Private: d.IndexerID == privateIndexer, Tracked: slices.Contains(a.downloads, d),
			}
		})
	})
	return all
}

// Steer tells the app the Status that its client now gives an unfinished download.
func (a *App) Steer(id, status string) {
	a.Locked(func() {
		if d := a.downloadByID(id); d != nil && d.status != "completed" {
			d.steer(status)
		}
	})
}

func (d *download) steer(status string) {
	d.status, d.detail, d.stepsLeft, d.errorMessage = status, "", 0, ""
	switch {
	case status == "downloading":
		d.stepsLeft = stepsToDownload
	case status == "warning":
		d.errorMessage = "The download is stalled with no connections"
	case status == "metadata":
		d.status, d.detail, d.errorMessage = "queued", status, "qBittorrent is downloading metadata"
	case status == "no-dht":
		// A magnet link has no size until its metadata arrives.
		d.status = "warning"
		d.detail = "metadata"
		d.errorMessage = "qBittorrent cannot resolve magnet link with DHT disabled"
		d.Size = 0
		d.left = 0
	case status == "error" && d.Protocol == "usenet":
		d.status, d.detail, d.errorMessage = "failed", status, "Aborted, cannot be completed"
	case status == "error":
		d.status, d.detail, d.errorMessage = "warning", status, "qBittorrent is reporting an error"
	}
}

// Withdraw tells the app that a download has left its client. It writes no history for that.
func (a *App) Withdraw(id string, withData bool) {
	a.Locked(func() {
		for _, d := range slices.Clone(a.handed) {
			if d.downloadID != id {
				continue
			}
			if withData {
				a.removeWithData(d)
			}
			a.untrack(d)
			a.takeBack(id)
		}
	})
}

// failure is the client's reason for an error.
func (d *download) failure() string {
	if d.detail == "error" {
		return d.errorMessage
	}
	return ""
}

func (a *App) handOver(d *download) {
	a.takeBack(d.downloadID)
	a.handed = append(a.handed, d)
}

func (a *App) takeBack(id string) {
	a.handed = slices.DeleteFunc(a.handed, func(d *download) bool { return d.downloadID == id })
}

// seedSeeding gives files that are in the library the torrent that they came from.
func (a *App) seedSeeding(items []*item, indexer int) {
	first := items[0].file
	r := a.newRelease(items, first.quality.Quality.ID, first.group, indexers()[indexer-1], 9*day, 14)
	r.Size = 0
	for _, i := range items {
		r.Size += i.file.size
	}
	age := a.Now().Sub(first.added)
	d := a.seedGrab(r, age+time.Hour)
	d.shelf = "seeding/"
	a.complete(d)
	a.untrack(d)
	for n, path := range a.payload(d) {
		f, data := items[n].file, d.clientData()
		data["fileId"], data["size"], data["droppedPath"], data["importedPath"] = fmt.Sprint(f.id), fmt.Sprint(f.size), path, f.path()
		a.ago(age, func() { a.record("downloadFolderImported", items[n:n+1], f.sceneName, f.traits, d.downloadID, data) })
	}
}
