package reclaim

import (
	"slices"
	"sync"

	"bosun/internal/media"
)

// Swarm is every torrent in the clients that could be read.
type Swarm struct {
	Torrents []Torrent
	// Apps is the kinds of torrent client that bosun is connected to.
	Apps []string

	indexed sync.Once
	sharing media.Sharing
}

// sharers builds the index on first use, since most titles have no torrent left.
func (s *Swarm) sharers(torrent *Torrent) []media.Holder {
	s.indexed.Do(func() {
		for i := range s.Torrents {
			s.sharing.Add(s.Torrents[i].Client, &s.Torrents[i].Transfer)
		}
	})
	return s.sharing.Sharers(torrent.Client, &torrent.Transfer)
}

// Detail joins a title's files to their torrents, by the download ids in its history, and adds the cross-seeds of those.
func (s *Swarm) Detail(t *Title, files []media.File, imports []media.TorrentImport, rules map[string]media.SeedRule, folders *Folders) *Detail {
	d := &Detail{Files: files}
	imported, origins := map[string]int64{}, map[string]media.TorrentImport{}
	for _, file := range files {
		counted := map[string]bool{} // A file of several episodes has a row for each.
		for _, origin := range imports {
			if (origin.FileID == file.ID || origin.FileID == 0) && !counted[origin.Hash] {
				counted[origin.Hash], origins[origin.Hash] = true, origin
				imported[origin.Hash] += file.Size
			}
		}
	}
	found := map[int]*Torrent{}
	note := func(i int) *Torrent {
		if found[i] == nil {
			found[i] = new(s.Torrents[i])
		}
		return found[i]
	}
	present, shared := map[string]bool{}, map[*media.Transfer]bool{}
	for i := range s.Torrents {
		torrent := &s.Torrents[i]
		if media.Within(torrent.ContentPath, t.Path) || media.Within(t.Path, torrent.ContentPath) {
			note(i).InPlace = true
		}
		origin, isSource := origins[torrent.ID]
		if !isSource {
			continue
		}
		source := note(i)
		source.Imported, source.Rule, present[torrent.ID] = imported[torrent.ID], rules[origin.Indexer], true
		source.Shared = source.Shared || folders.Occupant(torrent.ContentPath, t) != ""
		for _, other := range s.sharers(torrent) {
			source.Shared, shared[other.Transfer] = true, true
		}
	}
	for i := range s.Torrents {
		if shared[&s.Torrents[i].Transfer] {
			note(i).Shared = true
		}
		if torrent := found[i]; torrent != nil {
			d.Torrents = append(d.Torrents, *torrent)
		}
	}
	for hash, origin := range origins {
		if watched := slices.Contains(s.Apps, origin.ClientApp) || origin.ClientApp == "" && len(s.Apps) > 0; !present[hash] && !watched {
			d.Unseen += imported[hash]
		}
	}
	return d
}
