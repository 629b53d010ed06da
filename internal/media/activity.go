package media

import "slices"

// Download is one download that an app tracks, or one release that it holds
// back. A season pack is one Download, whatever number of rows the app shows.
type Download struct {
	// RowIDs are the app's queue rows, lowest first. Any of them stands for the whole.
	RowIDs []int
	// Key is the same for as long as the download is in the queue. It is private.
	Key     string
	Name    string
	Pending bool
	// Stalled is set when the app says that a torrent has no peers, or has yet to learn its files.
	Stalled bool
	// Unclear is set when the app warns of a torrent in words that bosun does not know.
	Unclear bool
	// NoImportCategory is set when the download's client has no category for imported items.
	NoImportCategory bool

	TitleID         int
	TitleName       string
	TitleExternalID int
	Episodes        []Episode
	Quality         Quality
	Languages       []Named

	Evidence Evidence
	Progress Progress
	Origin   Origin
	// Unmonitored and Unavailable are set where the app says so of its title, and TitlePath is the title's private folder.
	Unmonitored, Unavailable bool
	TitlePath                string
	// HomeRelease is its movie's.
	HomeRelease HomeRelease
	// HasFile is set when its movie has one already. In the queue, this and its episodes' date from when it finished.
	HasFile bool
	// ClientID and OutputPath are private: they go back to the app and nowhere else.
	ClientID, OutputPath string
}

// Unreleased reports whether any of what it was grabbed for is not out yet.
func (d *Download) Unreleased(now Time) bool {
	return d.HomeRelease.After(now) || slices.ContainsFunc(d.Episodes, func(e Episode) bool { return !e.Aired(now) })
}

// AllOnDisk reports whether its film, or every one of its episodes, has a file in the library.
func (d *Download) AllOnDisk() bool {
	if len(d.Episodes) == 0 {
		return d.HasFile
	}
	return !slices.ContainsFunc(d.Episodes, func(e Episode) bool { return !e.HasFile })
}

// Evidence is what the download client and the app say about a download.
type Evidence struct {
	Status        string          `json:"status"`
	TrackedStatus string          `json:"trackedStatus,omitzero"`
	TrackedState  string          `json:"trackedState,omitzero"`
	Messages      []StatusMessage `json:"statusMessages,omitempty"`
	ErrorMessage  string          `json:"errorMessage,omitzero"`
}

// StatusMessage is the app's remarks on a download or on one file of it.
type StatusMessage struct {
	Title    string   `json:"title,omitzero"`
	Messages []string `json:"messages"`
}

// Progress is how far a download has come.
type Progress struct {
	Size      int64  `json:"sizeBytes"`
	Remaining int64  `json:"remainingBytes"`
	TimeLeft  string `json:"timeLeft,omitzero"`
	Estimated Time   `json:"estimatedCompletionTime,omitzero"`
	Added     Time   `json:"added,omitzero"`
}

// Origin is where a download came from and where it runs.
type Origin struct {
	Protocol string `json:"protocol,omitzero"`
	Indexer  string `json:"indexer,omitzero"`
	Client   string `json:"downloadClient,omitzero"`
	// Identity matches one download across queue and history without showing its id.
	Identity string `json:"downloadIdentity,omitzero"`
}

// QueueStatus counts the queue's rows.
type QueueStatus struct {
	TotalCount      int  `json:"totalCount"`
	Count           int  `json:"count"`
	UnknownCount    int  `json:"unknownCount"`
	Errors          bool `json:"errors"`
	Warnings        bool `json:"warnings"`
	UnknownErrors   bool `json:"unknownErrors"`
	UnknownWarnings bool `json:"unknownWarnings"`
}

// Event is one row of history.
type Event struct {
	ID              int
	Type            string
	Date            Time
	Name            string
	TitleID         int
	TitleName       string
	TitleExternalID int
	Episode         Episode
	Quality         Quality
	Identity        string
	IndexerID       int
	Successful      *bool
	// Interactive is set on a grab that a person chose, and nil when history does not say.
	Interactive *bool
	// OutsideSearch is set on a grab that no automatic search made: it came from RSS, a push or a person's choice.
	OutsideSearch bool
	Details       EventDetails
	// ClientID is private: it is the download's id in its client.
	ClientID string
}

// EventDetails is the part of a history row that is safe to show.
type EventDetails struct {
	Reason       string `json:"reason,omitzero"`
	Indexer      string `json:"indexer,omitzero"`
	ReleaseGroup string `json:"releaseGroup,omitzero"`
	Size         *int64 `json:"sizeBytes,omitzero"`
	Published    Time   `json:"publishedDate,omitzero"`
	Protocol     string `json:"protocol,omitzero"`
	Client       string `json:"downloadClient,omitzero"`
	Message      string `json:"message,omitzero"`
	QueryType    string `json:"queryType,omitzero"`
	QueryResults *int64 `json:"queryResults,omitzero"`
	ElapsedMs    *int64 `json:"elapsedTimeMs,omitzero"`
}

// Blocked is a release on the blocklist.
type Blocked struct {
	ID              int
	Name            string
	Date            Time
	TitleID         int
	TitleName       string
	TitleExternalID int
	EpisodeIDs      []int
	Quality         Quality
	Protocol        string
	Indexer         string
	Message         string
}

// Redownload says whether an app searches again after a failed download.
type Redownload struct{ Automatic, AfterInteractive bool }

// Removal is how a download leaves the queue.
type Removal struct{ FromClient, Blocklist, SearchAgain, ChangeCategory bool }

// Health is one of an app's own warnings.
type Health struct {
	Severity string `json:"severity"`
	Source   string `json:"source,omitzero"`
	Message  string `json:"message,omitzero"`
	// BackedOff is set when it is about indexers that are left alone after failures, and not about ones that are switched off.
	BackedOff bool `json:"-"`
}

// Command is background work in an app.
type Command struct {
	ID      int    `json:"id,string"`
	Name    string `json:"name"`
	Status  string `json:"status"`
	Queued  Time   `json:"queued,omitzero"`
	Started Time   `json:"started,omitzero"`
	Ended   Time   `json:"ended,omitzero"`
	Trigger string `json:"trigger,omitzero"`
	Message string `json:"message,omitzero"`
	// Result is successful, unsuccessful, unknown or, from Prowlarr, blank.
	Result string `json:"-"`
}

// Disk is one mount.
type Disk struct {
	Path  string `json:"-"`
	Label string `json:"label"`
	Free  *int64 `json:"freeBytes,omitzero"`
	Total *int64 `json:"totalBytes,omitzero"`
}

// Indexer is one of Prowlarr's indexers.
type Indexer struct {
	Named
	// SyncedName is its name in the apps that it is synced to.
	SyncedName string
	Enabled    bool
	// QueryLimit is how many queries it may be sent in LimitHours. Both are 0 if it has no limit.
	QueryLimit int
	LimitHours int
}

// Backoff is Prowlarr leaving a failing indexer alone for a while.
type Backoff struct {
	IndexerID   int  `json:"-"`
	Until       Time `json:"disabledUntil,omitzero"`
	FirstFailed Time `json:"initialFailure,omitzero"`
	LastFailed  Time `json:"mostRecentFailure,omitzero"`
}

// IndexerUse counts what was asked of an indexer.
type IndexerUse struct {
	Indexer           Named `json:"-"`
	Queries           int   `json:"queries"`
	Grabs             int   `json:"grabs"`
	RSSQueries        int   `json:"rssQueries"`
	AuthQueries       int   `json:"authQueries"`
	FailedQueries     int   `json:"failedQueries"`
	FailedGrabs       int   `json:"failedGrabs"`
	FailedRSSQueries  int   `json:"failedRssQueries"`
	FailedAuthQueries int   `json:"failedAuthQueries"`
	ResponseMs        int   `json:"averageResponseTimeMs"`
}
