package media

import "context"

// Marker is a media server on which one account's films and episodes can be marked watched.
// Where it cannot act as that very account, its methods fail with unconfigured.
type Marker interface {
	// Marks reads an account's records of those of the ids that it is shown. It is never cached.
	// They are followed by the records that the server keeps apart for other versions of them, if not blank.
	Marks(ctx context.Context, accountID string, ids []string) ([]ItemMark, error)
	// SetWatched marks or unmarks one film or episode. Both clear the position, and unmarking erases the count and the date.
	SetWatched(ctx context.Context, accountID, id string, watched bool) error
	// RestoreMark writes an earlier record back, as far as RestoresPlays says. It erases no date.
	RestoreMark(ctx context.Context, accountID, id string, mark Mark) error
	// RestoresPlays is false for a server on which RestoreMark can write only the position.
	RestoresPlays() bool
}

// Mark is one account's record of one film or episode. The activity log stores it, so its JSON is a stored format.
type Mark struct {
	Watched    bool `json:"watched,omitzero"`
	Plays      int  `json:"plays,omitzero"`
	LastPlayed Time `json:"lastPlayed,omitzero"`
	// Position is where they stopped, in milliseconds.
	Position int64 `json:"positionMs,omitzero"`
}

// Blank reports whether there is no trace of a play.
func (m Mark) Blank() bool { return m == Mark{} }

// Finished reports whether it is watched, and not begun again.
func (m Mark) Finished() bool { return m.Watched && m.Position == 0 }

// ItemMark is a Mark and what it is of.
type ItemMark struct {
	ID string
	// VersionOf is set on the record of another version, to the id of its film or episode.
	VersionOf string
	Mark      Mark
}

// PlaylistBatch is the most ids that one write of a PlaylistEditor takes.
const PlaylistBatch = 40

// PlaylistEditor is a media server on which an account's own playlists can be made and added to.
// Where it cannot act as that very account, its methods fail with unconfigured.
type PlaylistEditor interface {
	// PlaylistsNamed returns the playlists of a name that an account can open. It is never cached.
	PlaylistsNamed(ctx context.Context, accountID, name string) ([]Playlist, error)
	// CreatePlaylist makes a private playlist of films and episodes, even if one has that name.
	CreatePlaylist(ctx context.Context, accountID, name string, ids []string) error
	AddToPlaylist(ctx context.Context, accountID, playlistID string, ids []string) error
}

// Playlist is a list of videos as one account sees it.
type Playlist struct {
	ID, Name string
	// Shared is set when another account can open it too, so that it may be theirs.
	Shared bool
	// Smart is set when rules choose its members.
	Smart bool
	// Items has the ids of its members, unless it is shared or smart.
	Items []string
}

// UndoByMarking puts an account's record of a film or an episode back.
const UndoByMarking UndoAction = "mark"

// MarkUndo is what an UndoByMarking needs.
type MarkUndo struct {
	// Person is the name of the one whose account it is.
	Person  string `json:"person"`
	Account string `json:"account"`
	Item    string `json:"item"`
	// From is what the step left, which must still hold, and To is what it replaced. From has no date, since the server picks that.
	From Mark `json:"from,omitzero"`
	To   Mark `json:"to,omitzero"`
}
