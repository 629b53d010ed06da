package shelf

import (
	"path"
	"slices"
	"time"
)

// AddAgain is the server removing a film or a series and finding its files anew, as of now.
// Everyone's state of it is gone, and its plays are left in the history as those of an item that is no more.
func (s *Shelf) AddAgain(title string) {
	var now time.Time
	s.Locked(func(w *World) { now = w.now() })
	s.AddAgainAt(title, now)
}

// AddAgainAt is AddAgain at another time.
func (s *Shelf) AddAgainAt(title string, at time.Time) {
	s.Locked(func(w *World) {
		item := w.named(title)
		leaves := item.Leaves()
		for _, sitting := range w.Sittings() {
			if sitting.Percent > 0 && slices.Contains(leaves, sitting.Item) {
				sitting.Item = removed(sitting.Item)
				w.forgotten = append(w.forgotten, sitting)
			}
		}
		for i, play := range w.History {
			if slices.Contains(leaves, play.Item) {
				w.History[i].Item = removed(play.Item)
			}
		}

		item.Added = at
		for _, leaf := range leaves {
			leaf.Added = at
			for _, user := range w.Users {
				delete(w.marks, markKey{user.ID, leaf.ID})
			}
		}
	})
}

// removed is an item under an id that the shelf does not have.
func removed(item *Item) *Item {
	gone := *item
	gone.ID = -item.ID
	if item.Series != nil {
		gone.Series = removed(item.Series)
	}
	return &gone
}

// AddEdition puts up another cut of a film as an item of its own, with the same provider ids and a file in another folder.
func (s *Shelf) AddEdition(film, name string) {
	s.Locked(func(w *World) {
		edition := *w.named(film)
		edition.ID += 500_000
		edition.Name = name
		edition.Path = path.Join(edition.Library.Folders[0], name, name+".mkv")

		edition.Library.Titles = append(edition.Library.Titles, &edition)
		w.byID[edition.ID] = &edition
	})
}
