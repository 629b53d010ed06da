package servers

import (
	"cmp"
	"context"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type recentlyWatchedInput struct {
	User string `json:"user" arg:"len=120"`
	where
	catalog.Paging
}

type playRow struct {
	Instance string     `json:"instance"`
	At       media.Time `json:"at,omitzero"`
	User     string     `json:"user"`
	Title    string     `json:"title"`
	ID       string     `json:"id,omitzero"`
}

func recentlyWatched(ctx context.Context, c *catalog.Call, in *recentlyWatchedInput) (catalog.Result, error) {
	newest := func(a, b playRow) int { return cmp.Compare(b.At, a.At) }
	return list(c, in.where, in.Paging, newest, func(s server, n *notes) (rows []playRow, err error) {
		plays, err := s.Client.RecentlyWatched(ctx, in.User, recentDepth)
		n.add(plays.Note)
		n.addUnread(s, plays.Unread)
		n.addDepth(len(plays.Records))
		for _, play := range plays.Records {
			rows = append(rows, playRow{s.Name, play.At, play.User, play.Item.Label(), play.Item.ID})
		}
		return rows, err
	})
}

type watchStateInput struct {
	ID      string `json:"id" arg:"len=64"`
	State   string `json:"state" arg:"enum=watched,part_watched,unwatched"`
	Library string `json:"library" arg:"len=200"`
	where
	catalog.Paging
}

// watchRow words its title only when shown, since a cursor keeps a row for every title.
type watchRow struct {
	Instance   string           `json:"instance"`
	ID         string           `json:"id"`
	Kind       media.Kind       `json:"kind"`
	Title      label            `json:"title"`
	Added      media.Time       `json:"added,omitzero"`
	State      media.WatchState `json:"state"`
	Viewers    int              `json:"viewerCount,omitzero"`
	LastPlayed media.Time       `json:"lastPlayed,omitzero"`
	LastBy     string           `json:"lastBy,omitzero"`
}

type label struct{ item *media.Item }

func (l label) MarshalText() ([]byte, error) { return []byte(l.item.Label()), nil }

func watchRowOf(s server, item *media.Item, watch media.Watch) watchRow {
	last, _ := watch.Last()
	return watchRow{s.Name, item.ID, item.Kind, label{item}, item.Added, watch.State(), len(watch.Viewers), last.LastPlayed, last.User}
}

func watchState(ctx context.Context, c *catalog.Call, in *watchStateInput) (catalog.Result, error) {
	if in.ID != "" {
		return watchOne(ctx, c, in)
	}
	neglected := func(a, b watchRow) int {
		return cmp.Or(cmp.Compare(a.LastPlayed, b.LastPlayed), cmp.Compare(a.Added, b.Added))
	}
	return list(c, in.where, in.Paging, neglected, func(s server, n *notes) ([]watchRow, error) {
		library, err := titleLibrary(ctx, s, in.Library)
		if err != nil {
			return nil, err
		}
		index, err := n.index(ctx, c, s, false)
		if err != nil {
			return nil, err
		}
		log, err := c.Facts.WatchLog(s)
		if err != nil {
			return nil, err
		}
		n.addUnread(s, slices.Concat(log.Unread, c.Facts.UnreadHistories()))

		rows := make([]watchRow, 0, len(index.Items))
		unknown := 0
		var gaps []media.WatchGap
		for _, item := range index.Items {
			if library != "" && item.LibraryID != library {
				continue
			}
			watch, err := c.Facts.WatchOn(s, item, facts.WholeLists)
			if err != nil {
				return nil, err
			}
			gaps = lists.AppendNew(gaps, watch.Uncovered...)

			switch row := watchRowOf(s, item, watch); {
			case in.State == "" || string(row.State) == in.State:
				rows = append(rows, row)
			case row.State == media.WatchUnknown:
				unknown++
			}
		}

		n.addUncovered(gaps)
		if unknown > 0 {
			n.add("Left out because their state is unknown: " + media.Count(unknown, "title") + " of " + s.Name + ".")
		}
		return rows, nil
	})
}

type oneWatch struct {
	Row     watchRow              `json:",embed"`
	Notes   notes                 `json:",embed"`
	Page    *catalog.Continuation `json:"page"`
	Viewers []media.Viewer        `json:"viewers"`
}

func watchOne(ctx context.Context, c *catalog.Call, in *watchStateInput) (catalog.Result, error) {
	if in.State != "" || in.Library != "" {
		return nil, fault.New(fault.InvalidInput, "state and library filter the list of all titles.").Fix("Leave them out, or leave out id.")
	}
	s, err := in.one(c)
	if err != nil {
		return nil, err
	}
	pager, err := c.Pager(s.Name, in.Paging)
	if err != nil {
		return nil, err
	}
	page, next, err := catalog.PageOf(pager, func() (all catalog.Listing[media.Viewer, oneWatch], err error) {
		item, err := s.Client.Item(ctx, in.ID)
		if err != nil {
			return all, err
		}
		watch, err := c.Facts.WatchOn(s, item, facts.OneTitle)
		all.Records, all.Note.Row = watch.Viewers, watchRowOf(s, item, watch)
		all.Note.Notes.addUnread(s, watch.Unread)
		all.Note.Notes.addUncovered(watch.Uncovered)
		return all, err
	})
	page.Note.Page, page.Note.Viewers = next, page.Records
	return catalog.Answer(page.Note), err
}

// Grade implements catalog.Graded.
func (w oneWatch) Grade() gate.Status { return catalog.PartialIf(len(w.Notes.Unchecked) > 0) }
