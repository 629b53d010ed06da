package reclaim

import (
	"maps"
	"slices"
	"sync"

	"bosun/internal/media"
)

// TorrentIndex is every torrent in the clients that could be read.
type TorrentIndex struct {
	Torrents []Torrent
	// Apps is the kinds of torrent client that bosun is connected to.
	Apps []string

	indexed sync.Once
	sharing media.Sharing
}

// sharers builds its index on first use, since most titles have no torrent left.
func (x *TorrentIndex) sharers(torrent *Torrent) []media.Holder {
	x.indexed.Do(func() {
		for i := range x.Torrents {
			x.sharing.Add(x.Torrents[i].Client, &x.Torrents[i].Transfer)
		}
	})
	return x.sharing.Sharers(torrent.Client, &torrent.Transfer)
}

// source is a torrent that some of a title's files were imported from.
type source struct {
	origin media.TorrentImport
	bytes  int64
}

// sourcesOf joins files to the imports in their title's history. The result is by torrent hash.
func sourcesOf(files []media.File, imports []media.TorrentImport) map[string]source {
	sources := map[string]source{}
	for _, file := range files {
		// A file of several episodes has an import for each.
		counted := map[string]bool{}

		for _, origin := range imports {
			mayBeThisFile := origin.FileID == file.ID || origin.FileID == 0
			if !mayBeThisFile || counted[origin.Hash] {
				continue
			}
			counted[origin.Hash] = true
			sources[origin.Hash] = source{origin: origin, bytes: sources[origin.Hash].bytes + file.Size}
		}
	}
	return sources
}

// Detail joins a title's files to their torrents, by the download ids in its history, and adds the cross-seeds of those.
func (x *TorrentIndex) Detail(t *Title, files []media.File, imports []media.TorrentImport, rules map[string]media.SeedRule, folders *Folders) *Detail {
	sources := sourcesOf(files, imports)

	// absent is the sources that no client has.
	absent := maps.Clone(sources)
	shared := map[*media.Transfer]bool{}
	for i := range x.Torrents {
		torrent := &x.Torrents[i]
		if _, isSource := sources[torrent.ID]; !isSource {
			continue
		}
		delete(absent, torrent.ID)

		sharers := x.sharers(torrent)
		if len(sharers) > 0 || folders.Occupant(torrent.ContentPath, t) != "" {
			shared[&torrent.Transfer] = true
		}
		for _, other := range sharers {
			shared[other.Transfer] = true
		}
	}

	detail := &Detail{Files: files}
	for i := range x.Torrents {
		torrent := &x.Torrents[i]
		from, isSource := sources[torrent.ID]
		inPlace := media.Within(torrent.ContentPath, t.Path) || media.Within(t.Path, torrent.ContentPath)
		if !isSource && !inPlace && !shared[&torrent.Transfer] {
			continue
		}

		joined := *torrent
		joined.InPlace = inPlace
		joined.Shared = shared[&torrent.Transfer]
		if isSource {
			joined.Imported = from.bytes
			joined.Rule = rules[from.origin.Indexer]
		}
		detail.Torrents = append(detail.Torrents, joined)
	}

	for _, from := range absent {
		if !x.covers(from.origin.ClientApp) {
			detail.Unseen += from.bytes
		}
	}
	return detail
}

// covers reports whether bosun is connected to a kind of client. Any client stands for a kind that is not known.
func (x *TorrentIndex) covers(app string) bool {
	if app == "" {
		return len(x.Apps) > 0
	}
	return slices.Contains(x.Apps, app)
}
