package shelf

import "time"

// Now is the time on the server.
func (w *World) Now() time.Time { return w.now() }

// SetMark replaces a user's state of a film or an episode. It adds nothing to the history.
func (w *World) SetMark(user *User, item *Item, mark Mark) {
	w.marks[markKey{user: user.ID, item: item.ID}] = mark
}

// MarkOf returns a user's state of a film or an episode.
func (s *Shelf) MarkOf(user, item string) (mark Mark) {
	s.Locked(func(w *World) { mark = w.Mark(w.user(user), w.named(item)) })
	return mark
}

// PercentAt is how far through an item a position is, to the nearest whole percent.
func (i *Item) PercentAt(position time.Duration) int {
	if i.Runtime == 0 {
		return 0
	}
	return int((position*100 + i.Runtime/2) / i.Runtime)
}

// Playlist is a playlist as the controls report it.
type Playlist struct {
	Name string
	// Items are named as for the controls.
	Items  []string
	Public bool
}
