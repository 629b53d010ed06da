package pvr

import (
	"cmp"
	"slices"

	"bosun/internal/sim/servarr"
)

// Published is a WEB-DL on the private tracker.
type Published struct {
	Name, Group string
	// Season is set for a series. With Episode 0 the release is the whole season.
	Season, Episode int
	// Height is 720, 1080 or 2160.
	Height int
	Size   int64
	// Plight is what becomes of it once it is grabbed: Stalled, or one from Executable on. By default it is imported.
	Plight Plight
}

// Publish adds to the releases of the title with a TVDB or TMDb id, which from then on has no invented ones.
func (a *App) Publish(externalID int, releases ...Published) {
	a.Locked(func() {
		if a.published == nil {
			a.published = map[int][]Published{}
		}
		a.published[externalID] = append(a.published[externalID], releases...)
	})
}

// findPublished judges the releases of exactly these items, best quality first.
func (a *App) findPublished(items []*item) (found []*release) {
	t := items[0].title
	queued := servarr.Filter(a.downloads, func(d *download) bool { return !d.failed && overlap(d.items, items) })

	for _, p := range a.published[t.externalID] {
		holds := func(i *item) bool { return !a.tv || i.season == p.Season && (p.Episode == 0 || i.number == p.Episode) }
		if !slices.Equal(servarr.Filter(t.items, holds), items) {
			continue
		}

		indexer := indexers()[privateIndexer-1]
		r := a.newRelease(items, webQuality(p.Height), p.Group, indexer, 0, 0)
		r.Listing = indexer.List(p.Name, p.Size, a.Now(), 3*day, 25)
		r.plight = p.Plight
		a.judge(r, items, queued)
		found = append(found, r)
	}

	slices.SortStableFunc(found, func(x, y *release) int {
		return cmp.Compare(a.weight(y.quality.Quality.ID), a.weight(x.quality.Quality.ID))
	})
	return found
}

func webQuality(height int) int {
	switch height {
	case 720:
		return web720
	case 2160:
		return web2160
	default:
		return web1080
	}
}

// OnSearch has f called whenever the app asks its indexers, while it holds its lock.
func (a *App) OnSearch(f func()) { a.Locked(func() { a.onSearch = f }) }

// EndBackoffs has the app trust its indexers again, as a passed test of each does.
func (a *App) EndBackoffs() { a.Locked(func() { clear(a.outages.indexerFailures) }) }
