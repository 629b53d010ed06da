package facts

import (
	"cmp"
	"context"
	"errors"

	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Breadth says whether the apps are asked about one title, or for their whole lists.
type Breadth int

const (
	// OneTitle is quicker for a few titles.
	OneTitle Breadth = iota
	// WholeLists is quicker for many.
	WholeLists
)

var errNotListed = errors.New("no server surely lists the title")

// WatchOf joins every server's record of who has watched a title, and the kept histories.
func (r *Reader) WatchOf(title *Title, freshness Freshness, breadth Breadth) media.Watch {
	records := []*media.Title{title.Title}
	for _, held := range title.Copies {
		records = append(records, held.Title)
	}

	watched := watchedRecord(title.Title)
	for _, record := range records {
		if record.Added != 0 {
			watched.added = min(cmp.Or(watched.added, record.Added), record.Added)
		}
	}

	var listings []listing
	var unplaced []playIndex
	var unread []error
	listed := false
	for _, server := range r.Servers() {
		index, err := r.Index(server, freshness)
		if err != nil {
			unread = append(unread, err)
			continue
		}

		items, listedHere := itemsOf(index, records...)
		listed = listed || listedHere
		for _, item := range items {
			own, err := r.watchOfItem(server, item, breadth)
			if err != nil {
				unread = append(unread, err)
				continue
			}
			listings = append(listings, listing{server: server, item: item, watch: own})
		}

		if breadth == WholeLists {
			log, _ := r.WatchLog(server) // A failure counts above, for the titles that the server lists.
			unplaced = append(unplaced, r.unplacedPlays(server, log))
		}
	}

	// It may be there under a wrong match, and have been watched as that.
	if !listed {
		unread = append(unread, errNotListed)
	}

	watch := r.joinHistories(watched, listings, unplaced, breadth)
	watch.Unread = append(watch.Unread, unread...)
	watch.Uncovered = lists.AppendNew(watch.Uncovered, r.recentlyRelisted(title.Title, watch.Relisted)...)
	return watch
}

// recentlyRelisted returns the gaps that may hide a recent play of a film. A series' record does not date its files.
func (r *Reader) recentlyRelisted(title *media.Title, relisted []media.WatchGap) []media.WatchGap {
	if title.Movie == nil || title.Movie.FileAdded == 0 {
		return nil
	}

	since := media.At(r.Now().AddDate(0, 0, -reclaim.DefaultUnwatchedDays))
	var gaps []media.WatchGap
	for _, gap := range relisted {
		if gap.Hides(title.Movie.FileAdded, since) {
			gap.Until = 0 // So that many titles' gaps are listed as one.
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// WatchOn returns who has watched one of a server's items, by its own record and by the kept histories.
func (r *Reader) WatchOn(server Server, item *media.Item, breadth Breadth) (media.Watch, error) {
	own, err := r.watchOfItem(server, item, breadth)
	if err != nil {
		return media.Watch{}, err
	}

	var unplaced []playIndex
	if breadth == WholeLists {
		log, _ := r.WatchLog(server) // It has just been read.
		unplaced = append(unplaced, r.unplacedPlays(server, log))
	}

	// Histories are joined title by title, so an episode has only its server's word.
	listings := []listing{{server: server, item: item, watch: own}}
	if item.Kind == media.KindEpisode {
		return joinWatch(watchedItem(item), listings, nil, &histories{}), nil
	}

	watch := r.joinHistories(watchedItem(item), listings, unplaced, breadth)
	watch.Viewers = lists.Where(watch.Viewers, func(viewer media.Viewer) bool { return viewer.Server == server.Name })
	return watch, nil
}

// joinHistories spares a question about one title the reading of whole histories,
// if the servers cover everyone and know of a viewer. A history may hold a play that they have lost.
func (r *Reader) joinHistories(title watchedTitle, listings []listing, unplaced []playIndex, breadth Breadth) media.Watch {
	if breadth == OneTitle {
		watch := joinWatch(title, listings, unplaced, &histories{})
		if len(watch.Viewers) > 0 && len(watch.Uncovered) == 0 {
			return watch
		}
	}
	return joinWatch(title, listings, unplaced, r.histories())
}

func (r *Reader) watchOfItem(server Server, item *media.Item, breadth Breadth) (media.Watch, error) {
	if breadth == WholeLists {
		log, err := r.WatchLog(server)
		return log.Of(item.ID), err
	}

	watch, err := readOnce(r, key{fact: "watch " + item.ID, instance: server.Name}, whatWatched, func(ctx context.Context) (media.Watch, error) {
		return server.Client.Watch(ctx, item.ID)
	})
	for _, unread := range watch.Unread {
		r.Note(server.Name, whatPartlyWatched, unread)
	}
	return watch, err
}
