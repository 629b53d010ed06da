package shelf

import (
	"cmp"
	"hash/crc32"
	"slices"

	"bosun/internal/sim/pvr"
)

// Description is what a server says of a film or a series. An episode has none, unless a test gives it one.
type Description struct {
	pvr.Description
	// Tags are Jellyfin's tags, or Plex's labels.
	Tags     []string
	NoPoster bool
	// Edits counts the changes to it.
	Edits int
}

// EditDescription changes what the server says of a film, a series or an episode. No scan changes it back.
func (s *Shelf) EditDescription(item string, change func(*Description)) {
	s.Locked(func(w *World) {
		described := w.named(item)
		described.About.Genres = slices.Clone(described.About.Genres)
		change(&described.About)
		described.About.Edits++

		if w.edited == nil {
			w.edited = map[int]Description{}
		}
		w.edited[described.ID] = described.About
	})
}

// describe gives an item that has just been found its description.
func (w *World) describe(item *Item, found pvr.Description) {
	item.About.Description = found
	if edited, isEdited := w.edited[item.ID]; isEdited {
		item.About = edited
	}
}

// Titles lists every film and series.
func (w *World) Titles() (titles []*Item) {
	for _, library := range w.Libraries {
		titles = append(titles, library.Titles...)
	}
	return titles
}

// People lists the directors and actors of some titles, sorted.
func People(titles []*Item) (names []string) {
	for _, title := range titles {
		names = append(names, title.About.Directors...)
		names = append(names, title.About.Cast...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// PersonID is the same for a name in every run.
func PersonID(name string) int {
	return int(crc32.ChecksumIEEE([]byte(name))>>2) + 1
}

// Similar lists the other titles of an item's kind that share a genre with it, those that share most first.
func (w *World) Similar(item *Item) []*Item {
	shared := map[*Item]int{}
	var similar []*Item
	for _, other := range w.Titles() {
		for _, genre := range other.About.Genres {
			if slices.Contains(item.About.Genres, genre) {
				shared[other]++
			}
		}
		if other != item && other.Kind == item.Kind && shared[other] > 0 {
			similar = append(similar, other)
		}
	}

	slices.SortStableFunc(similar, func(a, b *Item) int { return cmp.Compare(shared[b], shared[a]) })
	return similar
}

// NextUp returns the episode after the last that a user has finished, or nil if they have finished none or that was the last.
func NextUp(series *Item, finished func(*Item) bool) *Item {
	var next *Item
	following := false
	for _, episode := range series.Episodes {
		switch {
		case episode.Season == 0:
		case finished(episode):
			next = nil
			following = true
		case following && next == nil:
			next = episode
		}
	}
	return next
}
