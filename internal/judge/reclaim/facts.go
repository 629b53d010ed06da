// Package reclaim decides which titles may be deleted to free space. It does
// no I/O: facts go in and a plan comes out. A fact that could not be read
// protects a title as surely as the worst answer would.
package reclaim

import (
	"slices"
	"time"

	"bosun/internal/media"
)

// Title is one instance's record of a film or a series, with what the whole stack knows of it.
type Title struct {
	*media.Title
	Instance string
	Tags     []string
	Disposal media.Disposal

	// Viewers is everyone's plays on every server. Listed is set when a server has the title.
	Viewers []media.Viewer
	Listed  bool
	// Uncovered is whose plays of it no source can tell.
	Uncovered []media.WatchGap
	// Relisted is whose unfinished plays a server has lost if it made its item anew.
	Relisted []media.WatchGap
	// Saved is the favourites and playlists that it is in.
	Saved []media.Saved
	// Streams words each stream of it that is playing or paused.
	Streams []string
	// Watchers are the users of those streams.
	Watchers []string
	Requests []media.Request
	// ExcludedIn names the clean-up apps in which it is excluded, and Watchlisted the users who mean to watch it.
	ExcludedIn  []string
	Watchlisted []string
	// Place is nil if its disk is unknown.
	Place *Place
	// SharedWith names what else lives in its folder, or holds it.
	SharedWith  string
	Downloading bool
	// UnseenDownload is set for a grab that has not ended, while its app cannot reach a download client.
	UnseenDownload bool
	Moving         bool
	// Offline is set when its root folder is empty or cannot be reached.
	Offline  bool
	ReadOnly bool

	Unread Unread
	// Detail costs requests for each title, so it is nil until a Selection asks for it.
	Detail *Detail
}

// SetStreams fills in Streams and Watchers.
func (t *Title) SetStreams(streams []media.Playback) {
	var labels, users []string
	for _, stream := range streams {
		labels = append(labels, stream.Label())
		users = append(users, stream.User)
	}

	slices.Sort(labels)
	slices.Sort(users)
	t.Streams = slices.Compact(labels)
	t.Watchers = slices.Compact(users)
}

// Unread marks the facts that could not be read.
type Unread struct {
	// Record is anything that Sonarr or Radarr was asked: tags, queue, moves, folders, files or history.
	Record bool
	// Tags is set, along with Record, for a title that has tags whose names are unknown.
	Tags     bool
	Streams  bool
	Watch    bool
	Saved    bool
	Requests bool
	Seeding  bool

	Exclusions bool
	Watchlists bool
}

// Detail is a title's files and their torrents.
type Detail struct {
	Files    []media.File
	Torrents []Torrent
	// Untracked is what else of worth its folder holds.
	Untracked []media.DiskFile
	// Unseen is how many bytes came from torrents in a client that bosun is not connected to.
	Unseen int64
	// Absent is set when the app has files on record, and sees nothing in the title's folder.
	Absent bool
}

// Torrent is one that a title's files came from, or that shares data with it.
type Torrent struct {
	media.Transfer
	Client   string
	ReadOnly bool
	// Imported is how many of the title's bytes came from it.
	Imported int64
	// Rule is its indexer's.
	Rule media.SeedRule
	// InPlace is set when its data is in the title's folder.
	InPlace bool
	// Unplaced is set when it may be there under another mount, going by the names in its path.
	Unplaced bool
	// CrossSeeded is how many of the title's bytes it seems to hold, though they did not come from it.
	CrossSeeded int64
	// Shared is set when another torrent or title may use its data.
	Shared bool
}

// Rules are the caller's terms.
type Rules struct {
	Now           time.Time
	UnwatchedDays int
	// KeepTags protect a title, besides the tags that always do.
	KeepTags []string
	// RemoveTorrents lets a title's torrents go with it, if they owe nothing.
	RemoveTorrents bool
}

const (
	// DefaultUnwatchedDays is how long a title must have lain unplayed.
	DefaultUnwatchedDays = 90
	// graceDays protects new titles and requests however short UnwatchedDays is.
	graceDays = 30
)

// since is the start of the UTC day so many days ago. It is the same all day, so a plan does not go stale by the clock.
func (r Rules) since(days int) media.Time {
	return media.At(r.Now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -days))
}

// newSince is when a title or a request must have come to count as new.
func (r Rules) newSince() media.Time {
	return r.since(max(r.UnwatchedDays, graceDays))
}

// Cause is a reason to keep a title.
type Cause string

// The firm causes, which nothing overrides.
const (
	ReadOnly      Cause = "read_only"
	Streaming     Cause = "streaming"
	KeepTag       Cause = "keep_tag"
	Downloading   Cause = "downloading"
	Moving        Cause = "moving"
	Offline       Cause = "folder_offline"
	SharedFolder  Cause = "shared_folder"
	SeedsInPlace  Cause = "seeds_in_place"
	RecordUnknown Cause = "record_unknown"
	StreamUnknown Cause = "streams_unknown"
)

// The causes that naming a title overrides.
const (
	WatchUnknown      Cause = "watch_unknown"
	PartWatched       Cause = "part_watched"
	RecentlyWatched   Cause = "recently_watched"
	Favourite         Cause = "favourite"
	InPlaylist        Cause = "in_playlist"
	FavouritesUnknown Cause = "favourites_unknown"
	RequestsUnknown   Cause = "requests_unknown"
	RecentlyRequested Cause = "recently_requested"
	RecentlyAdded     Cause = "recently_added"
	StillAiring       Cause = "still_airing"
	SeedingUnknown    Cause = "seeding_unknown"
	SeedingDuty       Cause = "seeding_duty"
	LinkedToTorrent   Cause = "linked_to_torrent"
	Excluded          Cause = "excluded"
	ExclusionsUnknown Cause = "exclusions_unknown"
	UntrackedFiles    Cause = "untracked_files"
	OnWatchlist       Cause = "on_watchlist"
	WatchlistsUnknown Cause = "watchlists_unknown"
)

// Firm reports whether the cause holds even for a title that the user named.
func (c Cause) Firm() bool {
	switch c {
	case Favourite, InPlaylist, FavouritesUnknown:
		return false
	case WatchUnknown, PartWatched, RecentlyWatched, RequestsUnknown, RecentlyRequested,
		RecentlyAdded, StillAiring, SeedingUnknown, SeedingDuty, LinkedToTorrent:
		return false
	case Excluded, ExclusionsUnknown, OnWatchlist, WatchlistsUnknown, UntrackedFiles:
		return false
	}
	return true
}

// Concern is a cause, worded for one title.
type Concern struct {
	Cause Cause
	Text  string
}

// Space is what deleting gives back, in bytes.
type Space struct {
	// Least and Most are freed at once. No app tells a file's link count, so they can differ.
	Least, Most int64
	// Binned goes to a recycle bin. Eventual is the least that is free once the bin has been emptied.
	Binned, Eventual int64
}

// Plus adds two amounts.
func (s Space) Plus(o Space) Space {
	return Space{
		Least:    s.Least + o.Least,
		Most:     s.Most + o.Most,
		Binned:   s.Binned + o.Binned,
		Eventual: s.Eventual + o.Eventual,
	}
}
