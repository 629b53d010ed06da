package facts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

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

// WatchOf joins every server's record of who has watched a title.
func (r *Reader) WatchOf(title *Title, freshness Freshness, breadth Breadth) media.Watch {
	records := []*media.Title{title.Title}
	for _, held := range title.Copies {
		records = append(records, held.Title)
	}

	var watch media.Watch
	listed := false
	for _, server := range r.Servers() {
		index, err := r.Index(server, freshness)
		if err != nil {
			watch.Unread = append(watch.Unread, err)
			continue
		}

		items, listedHere := itemsOf(index, records...)
		listed = listed || listedHere
		for _, item := range items {
			own, err := r.watchOfItem(server, item, breadth)
			if err != nil {
				watch.Unread = append(watch.Unread, err)
				continue
			}
			watch.Viewers = append(watch.Viewers, own.Viewers...)
			watch.Unread = append(watch.Unread, own.Unread...)
		}
	}

	// It may be there under a wrong match, and have been watched as that.
	if !listed {
		watch.Unread = append(watch.Unread, errNotListed)
	}
	slices.SortFunc(watch.Viewers, compareViewers)
	return watch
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

// compareViewers puts the latest first, in an order that is the same for every reading.
func compareViewers(a, b media.Viewer) int {
	return cmp.Or(
		cmp.Compare(b.LastPlayed, a.LastPlayed),
		strings.Compare(a.User, b.User),
		cmp.Compare(b.Finished, a.Finished),
	)
}
