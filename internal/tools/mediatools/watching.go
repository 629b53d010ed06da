package mediatools

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// compareViewers puts the latest first, in an order that is the same for every reading.
func compareViewers(a, b media.Viewer) int {
	return cmp.Or(cmp.Compare(b.LastPlayed, a.LastPlayed), strings.Compare(a.User, b.User), b.Finished-a.Finished)
}

// watchedAs returns the items that hold a server's plays of a work. Those at its folders count too, because
// a server that took it for another title has them under that one. listed is set if any is surely it.
func watchedAs(index *media.ItemIndex, copies ...*media.Title) (items []*media.Item, listed bool) {
	items = index.Find(copies[0].Kind, copies[0].ProviderIDs())
	listed = items != nil
	for _, t := range copies {
		atFolder, exact := index.AtPath(t.Path)
		listed = listed || exact
		items = lists.AppendNew(items, atFolder...)
	}
	return items, listed
}

var errUnread = errors.New("unread")

// watchOf joins every server's record of a work. alone asks about just that one, which is quicker for a few.
func (f *surroundings) watchOf(w *work, alone bool) (watch media.Watch) {
	listed := false
	for _, m := range f.servers {
		index := f.indexes()[m.Name]
		if index == nil {
			watch.Unread = append(watch.Unread, errUnread)
			continue
		}
		titles := []*media.Title{w.Title}
		for _, held := range w.copies {
			titles = append(titles, held.Title)
		}
		items, sure := watchedAs(index, titles...)
		listed = listed || sure
		for _, item := range items {
			own := f.watchOfItem(m, item, alone)
			watch.Viewers, watch.Unread = append(watch.Viewers, own.Viewers...), append(watch.Unread, own.Unread...)
		}
	}
	if !listed {
		// It may be there under a wrong match, and have been watched as that.
		watch.Unread = append(watch.Unread, errUnread)
	}
	slices.SortFunc(watch.Viewers, compareViewers)
	return watch
}

func (f *surroundings) watchOfItem(m server, item *media.Item, alone bool) (watch media.Watch) {
	unread := media.Watch{Gaps: media.Gaps{Unread: []error{errUnread}}}
	if alone {
		var err error
		if watch, err = m.Client.Watch(f.ctx, item.ID); f.survey.missed(m.Name, "what has been watched", err) {
			return unread
		}
	} else if log, ok := f.watchLogs()[m.Name]; ok {
		watch = log.Of(item.ID)
	} else {
		return unread
	}
	for _, err := range watch.Unread {
		f.survey.missed(m.Name, "part of what has been watched", err)
	}
	return watch
}

// blindSpots says what the servers never tell about watching.
func (f *surroundings) blindSpots() (notes []string) {
	for _, m := range f.servers {
		if blind := f.watchLogs()[m.Name].Blind; blind != "" {
			notes = append(notes, m.Name+": "+blind)
		}
	}
	return notes
}
