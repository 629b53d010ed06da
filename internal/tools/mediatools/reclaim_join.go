package mediatools

import (
	"context"
	"slices"

	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// record returns the inventory's title for a holding, or nil.
func (stock *inventory) record(held holding) *reclaim.Title {
	if shelf := stock.shelves[held.arr.Name]; shelf != nil {
		if at := slices.IndexFunc(shelf.titles, func(t *reclaim.Title) bool { return t.ID == held.ID && keyOf(t.Title) == keyOf(held.Title) }); at >= 0 {
			return shelf.titles[at]
		}
	}
	return nil
}

// surround gives titles what the other apps know of them.
func (stock *inventory) surround(titles []*reclaim.Title) {
	for _, t := range titles {
		ownRecord := t.Unread.Record
		t.Unread, t.SharedWith = stock.unread, stock.folders.SharedWith(t)
		t.Unread.Record = ownRecord
		var items []*media.Item
		for _, a := range stock.audiences {
			if a != nil {
				items = append(items, a.tell(t)...)
			}
		}
		slices.SortFunc(t.Viewers, compareViewers)
		for _, stream := range stock.streams {
			if plays(stream, t.Title, items) {
				t.Streams = append(t.Streams, stream.Label())
			}
		}
		t.Streams = slices.Compact(slices.Sorted(slices.Values(t.Streams)))
		for _, key := range requestKeys(requestType(t.Kind), t.TMDB, t.TVDB) {
			for _, request := range stock.requests[key] {
				if !slices.ContainsFunc(t.Requests, func(known media.Request) bool { return known.ID == request.ID && known.Created == request.Created }) {
					t.Requests = append(t.Requests, request)
				}
			}
		}
	}
}

// tell adds the server's viewers to a title, and returns its items.
func (a *audience) tell(t *reclaim.Title) []*media.Item {
	items, listed := watchedAs(a.index, t.Title)
	t.Listed = t.Listed || listed
	for _, item := range items {
		t.Viewers = append(t.Viewers, a.log.Viewers[item.ID]...)
	}
	return items
}

// plays reports whether a stream is of a title. Two servers can use one item id, which at worst keeps a title.
func plays(stream media.Playback, t *media.Title, items []*media.Item) bool {
	same := func(a, b int) bool { return a != 0 && a == b }
	on := stream.Title
	return on.Kind == t.Kind && (same(on.TMDB, t.TMDB) || same(on.TVDB, t.TVDB) || on.IMDB != "" && on.IMDB == t.IMDB) ||
		slices.ContainsFunc(items, func(item *media.Item) bool { return item.ID == stream.Item.TitleID() })
}

// inspect reads each title's files and history, a few at a time.
func (r *reclaiming) inspect(ctx context.Context, stock *inventory, titles []*reclaim.Title) {
	const atOnce = 4
	for batch := range slices.Chunk(titles, atOnce) {
		// Once an instance has failed, asking it about every other title would only add time-outs.
		batch = slices.DeleteFunc(slices.Clone(batch), func(t *reclaim.Title) bool { return stock.shelves[t.Instance].unread })
		for _, part := range stack.Gather(batch, func(t *reclaim.Title) (*reclaim.Detail, error) { return stock.detail(ctx, t) }) {
			if part.Err != nil {
				stock.shelves[part.From.Instance].unread = r.missed(part.From.Instance, "a title's files and history", part.Err)
				continue
			}
			part.From.Detail = part.Value
			r.learnPrivacy(ctx, stock, part.From)
			if part.Value.Absent {
				r.checkMount(ctx, stock.shelves[part.From.Instance], media.ParentPath(part.From.Path))
			}
		}
	}
}

func (stock *inventory) detail(ctx context.Context, t *reclaim.Title) (*reclaim.Detail, error) {
	shelf := stock.shelves[t.Instance]
	files, err := shelf.arr.Files(ctx, t.ID)
	if err != nil {
		return nil, err
	}
	imports, err := shelf.arr.TorrentImports(ctx, t.ID)
	if err != nil {
		return nil, err
	}
	detail := stock.swarm.Detail(t, files, imports, shelf.seedRules, stock.folders)
	if len(files) > 0 {
		// The apps go on listing the files of a disk that has gone, so they are asked to look.
		names, err := shelf.arr.Entries(ctx, media.JoinPath(t.Path, ""))
		if err != nil {
			return nil, err
		}
		detail.Absent = len(names) == 0
	}
	return detail, nil
}

// checkMount marks every title under a folder as offline if it is empty, as a failed mount leaves it.
// Otherwise those titles would use up the inspections that the other disks' titles need.
func (r *reclaiming) checkMount(ctx context.Context, shelf *arrShelf, folder string) {
	if slices.Contains(shelf.listed, folder) {
		return
	}
	shelf.listed = append(shelf.listed, folder)
	names, err := shelf.arr.Entries(ctx, folder)
	if r.missed(shelf.arr.Name, "whether a root folder is empty", err) || len(names) > 0 {
		return
	}
	for _, t := range shelf.titles {
		t.Offline = t.Offline || t.FileCount > 0 && media.Within(t.Path, folder)
	}
}

// learnPrivacy asks about the torrents whose privacy a client's list leaves out. One that stays unknown counts as private.
func (r *reclaiming) learnPrivacy(ctx context.Context, stock *inventory, t *reclaim.Title) {
	unknown := map[string][]string{}
	for _, torrent := range t.Detail.Torrents {
		if torrent.Private == media.PrivacyUnknown {
			unknown[torrent.Client] = append(unknown[torrent.Client], torrent.ID)
		}
	}
	for client, ids := range unknown {
		found, err := stock.clients[client].Client.FindTransfers(ctx, ids)
		r.missed(client, "which torrents are private", err)
		for _, transfer := range found {
			if at := slices.IndexFunc(t.Detail.Torrents, func(known reclaim.Torrent) bool { return known.Client == client && known.ID == transfer.ID }); at >= 0 {
				t.Detail.Torrents[at].Private = transfer.Private
			}
		}
	}
}
