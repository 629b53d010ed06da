package shelf

import (
	"path"
	"slices"
)

// AddAgain is the server removing a film or a series and finding its files anew.
// Everyone's state of it is gone, and its plays are left in the history as those of an item that is no more.
func (s *Shelf) AddAgain(title string) {
	s.Locked(func(w *World) {
		leaves := w.named(title).Leaves()
		for i, play := range w.History {
			if slices.Contains(leaves, play.Item) {
				w.History[i].Item = removed(play.Item)
			}
		}

		for _, leaf := range leaves {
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
