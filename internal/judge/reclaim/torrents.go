package reclaim

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"bosun/internal/media"
)

// TorrentIndex is every torrent in the clients that could be read.
type TorrentIndex struct {
	Torrents []Torrent
	// Apps is the kinds of torrent client that bosun is connected to.
	Apps  []string
	Paths media.PathMap

	located   sync.Once
	locations []location

	indexed sync.Once
	sharing media.Sharing
}

// location is what a torrent is compared by, worked out once for all titles.
type location struct {
	// keys are the media.PathKey of each of its places.
	keys []string
	// folders are the names along its client's path, and name is its release's.
	folders []string
	name    string
}

func (x *TorrentIndex) locate() {
	x.locations = make([]location, len(x.Torrents))
	for i := range x.Torrents {
		torrent := &x.Torrents[i]
		places := x.Paths.Places(&torrent.Transfer)

		x.locations[i] = location{name: releaseName(torrent.Name)}
		for _, place := range places {
			x.locations[i].keys = append(x.locations[i].keys, media.PathKey(place))
		}
		if len(places) > 0 {
			x.locations[i].folders = media.FolderNames(places[0])
		}
	}
}

func (l location) overlaps(folderKey string) bool {
	return slices.ContainsFunc(l.keys, func(key string) bool {
		return strings.HasPrefix(key, folderKey) || strings.HasPrefix(folderKey, key)
	})
}

// sharers builds its index on first use, since most titles have no torrent left.
func (x *TorrentIndex) sharers(torrent *Torrent) []media.Holder {
	x.indexed.Do(func() {
		x.sharing.Paths = x.Paths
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
			if !origin.MayBe(file) || counted[origin.Hash] {
				continue
			}
			counted[origin.Hash] = true
			sources[origin.Hash] = source{origin: origin, bytes: sources[origin.Hash].bytes + file.Size}
		}
	}
	return sources
}

// sharedBy finds the sources whose data something else may use, and the torrents that use it.
func (x *TorrentIndex) sharedBy(t *Title, sources map[string]source, folders *Folders) map[*media.Transfer]bool {
	shared := map[*media.Transfer]bool{}
	for i := range x.Torrents {
		torrent := &x.Torrents[i]
		if _, isSource := sources[torrent.ID]; !isSource {
			continue
		}

		sharers := x.sharers(torrent)
		if len(sharers) > 0 || folders.mayHold(x.Paths.Places(&torrent.Transfer), t) {
			shared[&torrent.Transfer] = true
		}
		for _, other := range sharers {
			shared[other.Transfer] = true
		}
	}
	return shared
}

// Detail joins a title's files to their torrents: by the download ids in its history, by where they lie, and by likeness.
func (x *TorrentIndex) Detail(t *Title, files []media.File, imports []media.TorrentImport, rules map[string]media.SeedRule, folders *Folders) *Detail {
	x.located.Do(x.locate)

	sources := sourcesOf(files, imports)
	shared := x.sharedBy(t, sources, folders)
	alike := likenessOf(files, imports)
	folderKey := media.PathKey(t.Path)
	folderName := media.FoldName(media.BaseName(t.Path))

	// absent is the sources that no client has.
	absent := maps.Clone(sources)
	detail := &Detail{Files: files}
	for i := range x.Torrents {
		torrent := &x.Torrents[i]
		at := x.locations[i]
		from, isSource := sources[torrent.ID]
		isShared := shared[&torrent.Transfer]
		inPlace := t.Path != "" && at.overlaps(folderKey)
		unplaced := !inPlace && slices.Contains(at.folders, folderName)

		var crossSeeded int64
		if !isSource && !isShared && torrent.Progress > 0 {
			crossSeeded = max(alike.bySize[torrent.Size], alike.byName[at.name])
		}
		if !isSource && !isShared && !inPlace && !unplaced && crossSeeded == 0 {
			continue
		}

		joined := *torrent
		joined.InPlace = inPlace
		joined.Unplaced = unplaced
		joined.Shared = isShared
		joined.CrossSeeded = crossSeeded
		if isSource {
			delete(absent, torrent.ID)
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
