package media

import (
	"slices"
)

// WatchState sums up what is known of who has watched something.
type WatchState string

// The states.
const (
	Watched     WatchState = "watched"
	PartWatched WatchState = "part_watched"
	Unwatched   WatchState = "unwatched"
	// WatchUnknown is no play found, with some of the record unread, or someone whom no source covers.
	WatchUnknown WatchState = "unknown"
)

// Viewer is one user's record of a film, a series or an episode.
type Viewer struct {
	User string `json:"user"`
	// UserID is the account's id as its server gives it. On Plex that is 1 for the owner, whatever their id on plex.tv.
	UserID string `json:"-"`
	// Server is the instance that has the account. Adapters leave it blank, for whoever joins servers.
	Server string `json:"-"`
	// Finished counts what they have seen to the end: episodes of a series, else 1 or 0.
	Finished int `json:"finished"`
	// PartWatched is set when they stopped in the middle of it, or of one of its episodes.
	PartWatched bool `json:"partWatched,omitzero"`
	// Uncertain is set for plays that only a name ties to the title. They protect it, and prove nothing.
	Uncertain bool `json:"uncertain,omitzero"`
	// LastPlayed is zero when the server kept no date.
	LastPlayed Time `json:"lastPlayed,omitzero"`
}

// Gaps is what a reading of watch state leaves out.
type Gaps struct {
	// Unread has a failure for each part that could not be read this time.
	Unread   []error
	Coverage Coverage
}

// Watch is who has watched one thing, the latest viewer first.
type Watch struct {
	Viewers []Viewer
	Gaps
	// Uncovered is whose plays of it nothing can tell. Adapters leave it empty, for whoever joins sources.
	Uncovered []WatchGap
	// Relisted is whose unfinished plays a server has lost if it made its item anew. See WatchGap.Hides.
	Relisted []WatchGap
}

// State is part_watched while anyone is in the middle, whoever else has finished, and for what was only ever begun.
func (w Watch) State() WatchState {
	inTheMiddle := func(v Viewer) bool { return v.PartWatched }
	finishedSome := func(v Viewer) bool { return v.Finished > 0 }

	switch {
	case slices.ContainsFunc(w.Viewers, inTheMiddle):
		return PartWatched
	case slices.ContainsFunc(w.Viewers, finishedSome):
		return Watched
	case len(w.Viewers) > 0:
		return PartWatched
	case len(w.Unread) > 0 || len(w.Uncovered) > 0:
		return WatchUnknown
	}
	return Unwatched
}

// Last returns the latest viewer. With anything Unread there may be a later one.
func (w Watch) Last() (Viewer, bool) {
	if len(w.Viewers) == 0 {
		return Viewer{}, false
	}
	return w.Viewers[0], true
}

// WatchLog is who has watched each film and series of a server.
type WatchLog struct {
	// Viewers is by item id.
	Viewers map[string][]Viewer
	// Unplaced are the plays whose item the server has lost. They are matched to titles by provider ids or by name.
	Unplaced []PastPlay
	// Logged are the finished plays in the server's own history, if it keeps one. Marks made by hand are not among them.
	Logged []PastPlay
	Gaps
}

// Of returns one title's share of the log.
func (l WatchLog) Of(id string) Watch { return Watch{Viewers: l.Viewers[id], Gaps: l.Gaps} }

// Play is one user's finished play of a film or an episode.
type Play struct {
	User string
	// Item has no ID once the server has lost it.
	Item *Item
	At   Time
}

// Plays is a list of plays, newest first.
type Plays struct {
	Records []Play
	// Unread has a failure for each part that could not be read this time.
	Unread []error
	// Note is a sentence on what the list leaves out, or blank.
	Note string
}
