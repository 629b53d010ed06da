package media

import (
	"slices"
	"strings"
)

// WatchState sums up what is known of who has watched something.
type WatchState string

// The states.
const (
	Watched     WatchState = "watched"
	PartWatched WatchState = "part_watched"
	Unwatched   WatchState = "unwatched"
	// WatchUnknown is no play found, with some of the record unread.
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
	// LastPlayed is zero when the server kept no date.
	LastPlayed Time `json:"lastPlayed,omitzero"`
}

// Gaps is what a reading of watch state leaves out.
type Gaps struct {
	// Unread has a failure for each part that could not be read this time.
	Unread   []error
	Coverage Coverage
}

// Notes words each gap in the coverage, and how to close it.
func (g Gaps) Notes() []string {
	var notes []string
	for _, account := range g.Coverage {
		note := strings.TrimSpace(account.Gap + " " + account.Fix)
		if note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// Watch is who has watched one thing, the latest viewer first.
type Watch struct {
	Viewers []Viewer
	Gaps
}

// State is part_watched while anyone is in the middle, whoever else has finished.
func (w Watch) State() WatchState {
	for _, viewer := range w.Viewers {
		if viewer.PartWatched {
			return PartWatched
		}
	}
	switch {
	case len(w.Viewers) > 0:
		return Watched
	case len(w.Unread) > 0:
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
	Gaps
}

// Of returns one title's share of the log.
func (l WatchLog) Of(id string) Watch { return Watch{l.Viewers[id], l.Gaps} }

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
