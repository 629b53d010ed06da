package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// longestPlay allows for a server that dates a play by its start, where a history dates it by its end.
const longestPlay = media.Time(6 * 60 * 60)

// watchedTitle is a film or a series whose viewers are wanted.
type watchedTitle struct {
	kind media.Kind
	ids  media.ProviderIDs
	name string
	year int
	// added is the earliest that it may have been there to watch. Zero is unknown.
	added media.Time
}

func watchedRecord(title *media.Title) watchedTitle {
	return watchedTitle{kind: title.Kind, ids: title.ProviderIDs(), name: title.Name, year: title.Year, added: title.Added}
}

func watchedItem(item *media.Item) watchedTitle {
	return watchedTitle{kind: item.Kind, ids: item.ProviderIDs, name: item.Name, year: item.Year, added: item.Added}
}

// listing is one item under which a server has a title, with the server's own record of it.
type listing struct {
	server Server
	item   *media.Item
	watch  media.Watch
}

// joinWatch makes one record of the servers' own, the plays that they have lost and the kept histories.
func joinWatch(title watchedTitle, listings []listing, unplaced []playIndex, kept *histories) media.Watch {
	var watch media.Watch
	watch.Unread = slices.Clone(kept.unread)

	for _, listed := range listings {
		name := listed.server.Name
		for _, viewer := range listed.watch.Viewers {
			viewer.Server = name
			watch.Viewers = append(watch.Viewers, viewer)
		}
		watch.Unread = append(watch.Unread, listed.watch.Unread...)

		// A server dates an item anew when it is upgraded or added again, so the earlier date counts.
		from := min(title.added, listed.item.Added)
		watch.Uncovered = lists.AppendNew(watch.Uncovered, listed.watch.Coverage.Gaps(name, listed.item, from, kept.coverage[name])...)
		watch.Relisted = append(watch.Relisted, listed.watch.Coverage.GapsBefore(name, listed.item, from, kept.coverage[name])...)
	}

	plays := kept.plays.of(title, listings)
	for _, index := range unplaced {
		plays = append(plays, index.of(title, listings)...)
	}
	for _, past := range viewersOf(plays) {
		watch.Viewers = addPastViewer(watch.Viewers, past, listings)
	}

	slices.SortFunc(watch.Viewers, compareViewers)
	return watch
}

// viewersOf sums up plays by account, and keeps the uncertain ones apart.
// Someone is part-way through if their last play of the film, or of any episode, is unfinished.
func viewersOf(plays []matchedPlay) []media.Viewer {
	if len(plays) == 0 {
		return nil
	}

	type video struct {
		viewer          media.Viewer
		season, episode int
	}
	type lastPlays struct {
		finished, unfinished         bool
		finishedAt, leftUnfinishedAt media.Time
	}

	videos := map[video]lastPlays{}
	for _, play := range plays {
		viewer := media.Viewer{User: play.User, UserID: play.UserID, Server: play.server, Uncertain: play.uncertain}
		k := video{viewer: viewer, season: play.Season, episode: play.Episode}

		last := videos[k]
		if play.Finished {
			last.finished = true
			last.finishedAt = max(last.finishedAt, play.At)
		} else {
			last.unfinished = true
			last.leftUnfinishedAt = max(last.leftUnfinishedAt, play.At)
		}
		videos[k] = last
	}

	sums := map[media.Viewer]media.Viewer{}
	for k, last := range videos {
		sum := cmp.Or(sums[k.viewer], k.viewer)
		if last.finished {
			sum.Finished++
		}
		if last.unfinished && (!last.finished || last.leftUnfinishedAt > last.finishedAt) {
			sum.PartWatched = true
		}
		sum.LastPlayed = max(sum.LastPlayed, last.finishedAt, last.leftUnfinishedAt)
		sums[k.viewer] = sum
	}
	return slices.SortedFunc(maps.Values(sums), compareViewers)
}

// addPastViewer adds what histories say of an account to what its server says.
func addPastViewer(viewers []media.Viewer, past media.Viewer, listings []listing) []media.Viewer {
	at := slices.IndexFunc(viewers, func(v media.Viewer) bool {
		return v.UserID != "" && v.UserID == past.UserID && v.Server == past.Server && v.Uncertain == past.Uncertain
	})
	if at < 0 {
		return append(viewers, past)
	}

	// A server that sees unfinished plays, and knows of this one, also knows if it was marked as watched since.
	known := &viewers[at]
	settled := known.Finished > 0 && known.LastPlayed >= past.LastPlayed-longestPlay && seesUnfinished(listings, past)
	if past.PartWatched && !settled {
		known.PartWatched = true
	}

	known.Finished = max(known.Finished, past.Finished)
	known.LastPlayed = max(known.LastPlayed, past.LastPlayed)
	return viewers
}

func seesUnfinished(listings []listing, viewer media.Viewer) bool {
	for _, listed := range listings {
		for _, account := range listed.watch.Coverage {
			if listed.server.Name == viewer.Server && account.UserID == viewer.UserID {
				return account.Covers(listed.item, 0)
			}
		}
	}
	return false
}

// compareViewers puts the latest first, in an order that is the same for every reading.
func compareViewers(a, b media.Viewer) int {
	return cmp.Or(
		cmp.Compare(b.LastPlayed, a.LastPlayed),
		strings.Compare(a.User, b.User),
		cmp.Compare(b.Finished, a.Finished),
		strings.Compare(a.Server, b.Server),
		strings.Compare(a.UserID, b.UserID),
	)
}
