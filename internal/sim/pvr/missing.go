package pvr

import (
	"fmt"
	"time"
)

// These controls give a title a reason to be missing. An item id is an episode's or a movie's.

// Delist has the metadata service delete a title, which the app then keeps with the status "deleted".
func (a *App) Delist(titleID int) {
	a.Locked(func() {
		a.titles[titleID].delisted = true
		a.titles[titleID].changed()
	})
}

// OfferOnly leaves the indexers with one release of a title for each list of rejections.
// An empty list is an approved release.
func (a *App) OfferOnly(titleID int, rejections ...[]string) {
	a.Locked(func() { a.titles[titleID].offers = append([][]string{}, rejections...) })
}

func (a *App) offered(items []*item) (found []*release) {
	for n, rejections := range items[0].title.offers {
		r := a.newRelease(items, web1080, fmt.Sprint("GROUP", n), indexers()[n%3], time.Duration(n+1)*time.Hour, 20)
		r.rejections = rejections
		found = append(found, r)
	}
	return found
}

// NoteSearch records a search that grabbed nothing.
func (a *App) NoteSearch(itemID int) { a.Locked(func() { a.noteSearch([]*item{a.items[itemID]}) }) }

// Probe changes what the app found inside an item's file.
func (a *App) Probe(itemID int, change func(*MediaInfo)) {
	a.Locked(func() {
		a.items[itemID].file.probed = change
		a.items[itemID].title.changed()
	})
}

// EraseFile takes an item's file off the disk. The app records the reason, Manual or
// MissingFromDisk; with a blank one it has yet to notice.
func (a *App) EraseFile(itemID int, reason string) {
	a.Locked(func() {
		f := a.items[itemID].file
		if a.Disk().Remove(f.path()); reason != "" {
			a.detach(f, reason)
		}
	})
}

// SetMonitored sets a title's flag.
func (a *App) SetMonitored(titleID int, monitored bool) {
	a.Locked(func() {
		a.titles[titleID].monitored = monitored
		a.titles[titleID].changed()
	})
}

// SetEpisodesMonitored sets episodes' flags.
func (a *App) SetEpisodesMonitored(monitored bool, itemIDs ...int) {
	a.Locked(func() {
		for _, id := range itemIDs {
			a.items[id].monitor(monitored)
		}
	})
}
