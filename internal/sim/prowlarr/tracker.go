package prowlarr

import (
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

const (
	trackerID    = 2
	firstBackoff = time.Minute
)

// Tracker is Prowlarr's only indexer, Harbour Tracker, when that lists just what it is given.
type Tracker struct {
	app     *App
	failing bool
	// grabs have yet to reach the download client.
	grabs []servarr.Listing
}

// KeepOnlyTracker removes the other indexers, the history and the seeded warnings.
func (a *App) KeepOnlyTracker() *Tracker {
	tracker := &Tracker{app: a}
	a.Locked(func() {
		a.indexers = slices.DeleteFunc(a.indexers, func(ix indexer) bool { return ix.ID != trackerID })
		a.history = nil
		a.warnings = nil
		a.stock = []release{}
		a.tracker = tracker
	})
	return tracker
}

func (t *Tracker) indexer() *indexer { return &t.app.indexers[0] }

// Name is the indexer's name.
func (t *Tracker) Name() (name string) {
	t.app.Locked(func() { name = t.indexer().Name })
	return name
}

// Publish lists a torrent.
func (t *Tracker) Publish(name string, size int64) {
	t.app.Locked(func() {
		t.app.stock = append(t.app.stock, release{
			Listing:   t.indexer().List(name, size, t.app.Now(), 72*time.Hour, 25),
			SortTitle: strings.ToLower(strings.ReplaceAll(name, ".", " ")), FileName: name + ".torrent",
			IndexerFlags: []string{}, Categories: []object{category(2040, "Movies/HD")},
		})
	})
}

// SetFailing makes each query fail, after which Prowlarr backs off. Ending that also ends the back-off.
func (t *Tracker) SetFailing(failing bool) {
	t.app.Locked(func() {
		t.failing = failing
		t.indexer().disabledTill = time.Time{}
	})
}

// Query is a search that Sonarr or Radarr makes through Prowlarr.
func (t *Tracker) Query() { t.app.Locked(func() { t.ask() }) }

// TakeGrabs returns what was grabbed in Prowlarr since the last call.
func (t *Tracker) TakeGrabs() (grabs []servarr.Listing) {
	t.app.Locked(func() {
		grabs = t.grabs
		t.grabs = nil
	})
	return grabs
}

// ask reports whether the indexer answers. If it does not, Prowlarr backs off.
func (t *Tracker) ask() bool {
	if t.failing {
		t.indexer().disabledTill = t.app.Now().Add(firstBackoff)
	}
	return !t.failing
}
