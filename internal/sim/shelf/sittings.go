package shelf

import (
	"cmp"
	"slices"
	"time"
)

// Sitting is a play as an app that watches the server records it.
type Sitting struct {
	User *User
	// Item may have left the shelf since.
	Item    *Item
	Stopped time.Time
	// Percent is how far an unfinished play got, and 0 for a finished one.
	Percent int
}

// Sittings lists the finished plays and those left unfinished, oldest first. A mark made by hand is neither.
func (w *World) Sittings() []Sitting {
	sittings := slices.Clone(w.forgotten)
	for _, play := range w.History {
		sittings = append(sittings, Sitting{User: play.User, Item: play.Item, Stopped: play.At})
	}

	for key, mark := range w.marks {
		item := w.byID[key.item]
		at := slices.IndexFunc(w.Users, func(user *User) bool { return user.ID == key.user })
		if mark.Percent > 0 && item != nil && at >= 0 {
			sittings = append(sittings, Sitting{User: w.Users[at], Item: item, Stopped: mark.At, Percent: mark.Percent})
		}
	}

	slices.SortStableFunc(sittings, func(a, b Sitting) int {
		return cmp.Or(a.Stopped.Compare(b.Stopped), cmp.Compare(a.User.ID, b.User.ID), cmp.Compare(a.Item.ID, b.Item.ID))
	})
	return sittings
}
