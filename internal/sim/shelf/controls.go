package shelf

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Watch has a user play a film, an episode or every episode of a series to the end.
func (s *Shelf) Watch(user, item string, at time.Time) {
	s.Locked(func(w *World) { w.finish(w.user(user), w.named(item), at, true) })
}

// PartWatch has a user stop part-way through a film, an episode or a series' first episode.
func (s *Shelf) PartWatch(user, item string, percent int, at time.Time) {
	s.Locked(func(w *World) { w.leave(w.user(user), w.named(item).Leaves()[0], percent, at) })
}

// StartStream plays a film, an episode or a series' first episode.
func (s *Shelf) StartStream(user, item string, how Playback) {
	s.Locked(func(w *World) { w.start(w.user(user), w.named(item).Leaves()[0], how) })
}

// StopStreams ends a user's streams, or with "" everyone's.
func (s *Shelf) StopStreams(user string) {
	s.Locked(func(w *World) {
		w.Streams = slices.DeleteFunc(w.Streams, func(stream *Stream) bool { return user == "" || stream.User.Name == user })
	})
}

// Streaming lists the streams as "guest: Sintel".
func (s *Shelf) Streaming() (streams []string) {
	s.Locked(func(w *World) {
		for _, stream := range w.Streams {
			streams = append(streams, stream.User.Name+": "+stream.Item.Label())
		}
	})
	return streams
}

// Drop takes an item off the shelf, as if no scan had found it yet. The next one does.
func (s *Shelf) Drop(item string) {
	s.Locked(func(w *World) {
		dropped := w.named(item)
		w.forget(dropped)
		list := &dropped.Library.Titles
		if dropped.Kind == Episode {
			list = &dropped.Series.Episodes
		}
		*list = slices.DeleteFunc(*list, func(i *Item) bool { return i == dropped })
	})
}

// Mismatch makes the server take a film or a series for another, with that TMDB
// or TVDB id; 0 leaves it unmatched. Its files stay, and no scan puts it right.
func (s *Shelf) Mismatch(title, name string, externalID int) {
	s.Locked(func(w *World) {
		item := w.named(title)
		w.matches[item.ID] = func(i *Item) {
			if i.Name, i.IMDB = name, ""; i.Kind == Movie {
				i.TMDB = externalID
			} else {
				i.TVDB = externalID
			}
		}
		w.matches[item.ID](item)
	})
}

// Hide keeps a user out of "Movies", "TV Shows" or "Music". Plex shows that only to their own token.
func (s *Shelf) Hide(library, user string) {
	s.Locked(func(w *World) {
		u := w.user(user)
		u.Hidden = append(u.Hidden, w.library(library))
	})
}

// SetFolders changes a library's folders. Its next scan finds only what is inside them.
func (s *Shelf) SetFolders(library string, folders ...string) {
	s.Locked(func(w *World) { w.library(library).Folders = folders })
}

// BreakHistory makes Plex's history, or Jellyfin's listings for a user, answer 500.
func (s *Shelf) BreakHistory(broken bool) { s.Locked(func(w *World) { w.HistoryBroken = broken }) }

// Rescan scans every library at once, behind the back of any client.
func (s *Shelf) Rescan() {
	s.Locked(func(w *World) {
		for _, library := range w.Libraries {
			w.scan(library, "")
		}
	})
}

// Has reports whether an item is on the shelf.
func (s *Shelf) Has(item string) (has bool) {
	s.Locked(func(w *World) { has = w.Named(item) != nil })
	return has
}

// Refreshed lists the items whose metadata was fetched again, in order.
func (s *Shelf) Refreshed() (items []string) {
	s.Locked(func(w *World) { items = slices.Clone(w.refreshed) })
	return items
}

func (w *World) finish(user *User, item *Item, at time.Time, played bool) {
	for _, leaf := range item.Leaves() {
		w.marks[markKey{user.ID, leaf.ID}] = Mark{Plays: w.Mark(user, leaf).Plays + 1, At: at}
		if played {
			w.History = append(w.History, Play{user, leaf, at})
		}
	}
}

func (w *World) leave(user *User, item *Item, percent int, at time.Time) {
	w.marks[markKey{user.ID, item.ID}] = Mark{w.Mark(user, item).Plays, percent, at}
}

func (w *World) start(user *User, item *Item, how Playback) {
	w.lastStream++
	w.Streams = append(w.Streams, &Stream{w.lastStream, user, item, w.now(), how})
}

// user adds one that is not there yet.
func (w *World) user(name string) *User {
	at := slices.IndexFunc(w.Users, func(u *User) bool { return u.Name == name })
	if at < 0 {
		at, w.Users = len(w.Users), append(w.Users, &User{ID: len(w.Users) + 1, Name: name})
	}
	return w.Users[at]
}

func (w *World) library(name string) *Library {
	at := slices.IndexFunc(w.Libraries, func(l *Library) bool { return l.Name == name })
	if at < 0 {
		panic("shelf: no library is named " + name)
	}
	return w.Libraries[at]
}

// Named returns the item that a control's name stands for, or nil.
func (w *World) Named(name string) *Item {
	for _, library := range w.Libraries {
		for _, title := range library.Titles {
			rest, ok := strings.CutPrefix(name, title.Name)
			if !ok {
				continue
			}
			if rest == "" || rest == fmt.Sprintf(" (%d)", title.Year) {
				return title
			}
			if at := slices.IndexFunc(title.Episodes, func(e *Item) bool { return e.Label() == name }); at >= 0 {
				return title.Episodes[at]
			}
		}
	}
	return nil
}

func (w *World) named(name string) *Item {
	item := w.Named(name)
	if item == nil {
		panic("shelf: no item is named " + name)
	}
	return item
}
