package media

import "context"

// ListKeeper is a media server on which people keep favourites or playlists.
type ListKeeper interface {
	// Saved reads every favourite and every playlist's members. It is never cached.
	Saved(ctx context.Context) (SavedTitles, error)
}

// SavedTitles is what people have set aside on a server.
type SavedTitles struct {
	// ByTitle is by the id of the film or series. A season or an episode counts for its series.
	ByTitle map[string][]Saved
	// Unread has a failure for each part that could not be read this time.
	Unread []error
	// Note is a sentence on the lists that this server never shows, or blank.
	Note string
}

// Saved is one user's sign that they want a title.
type Saved struct {
	// User is blank when the server does not say whose playlist it is.
	User string
	// Playlist is the playlist's name, or blank for a favourite.
	Playlist string
}
