// Package diagnose decides why something cannot be watched. Facts go in and findings come out; it reads nothing.
package diagnose

import "slices"

// Cause is one reason why something cannot be watched. The ids are public interface.
type Cause string

// The causes, in pipeline order.
const (
	NotRequested     Cause = "not_requested"
	RequestRefused   Cause = "request_refused"
	RequestPending   Cause = "request_pending"
	RequestDeclined  Cause = "request_declined"
	RequestFailed    Cause = "request_failed"
	RequestNotRouted Cause = "request_not_routed"
	NoTVDBMatch      Cause = "no_tvdb_match"

	NotInLibrary    Cause = "not_in_library"
	MetadataRemoved Cause = "metadata_removed"

	TitleUnmonitored   Cause = "title_unmonitored"
	EpisodeUnmonitored Cause = "episode_unmonitored"

	NotAired    Cause = "not_aired"
	NotReleased Cause = "not_released"

	NoUsableIndexer Cause = "no_usable_indexer"
	IndexersFailing Cause = "indexers_failing"
	NeverSearched   Cause = "never_searched"
	NotGrabbed      Cause = "not_grabbed"
	NoReleases      Cause = "no_releases"

	RejectedQuality     Cause = "rejected_quality"
	RejectedFormatScore Cause = "rejected_format_score"
	RejectedLanguage    Cause = "rejected_language"
	RejectedSize        Cause = "rejected_size"
	RejectedRule        Cause = "rejected_rule"
	RejectedSeeders     Cause = "rejected_seeders"
	RejectedBlocklisted Cause = "rejected_blocklisted"
	RejectedMismatch    Cause = "rejected_mismatch"
	RejectedUnknown     Cause = "rejected_unknown"

	DelayProfile Cause = "delay_profile"

	ClientUnavailable Cause = "client_unavailable"
	ClientOffline     Cause = "client_offline"
	DownloadPaused    Cause = "download_paused"
	Downloading       Cause = "downloading"
	DownloadStalled   Cause = "download_stalled"
	DownloadFailed    Cause = "download_failed"
	DownloadUnclear   Cause = "download_unclear"
	DownloadLost      Cause = "download_lost"

	DangerousFile     Cause = "dangerous_file"
	ImportPath        Cause = "import_path"
	ImportWriteFailed Cause = "import_write_failed"
	DiskFull          Cause = "disk_full"
	ImportArchive     Cause = "import_archive"
	ImportUnmatched   Cause = "import_unmatched"
	ImportTitleTBA    Cause = "import_title_tba"
	ImportRejected    Cause = "import_rejected"
	ImportDisabled    Cause = "import_disabled"

	StorageOffline Cause = "storage_offline"
	FileDeleted    Cause = "file_deleted"
	FileUnplayable Cause = "file_unplayable"

	ServerNotScanned Cause = "server_not_scanned"
	ServerMismatched Cause = "server_mismatched"
	ServerNoAccess   Cause = "server_no_access"

	RequestStatusStale Cause = "request_status_stale"

	// None is the answer when nothing is in the way.
	None Cause = "none"
)

var pipeline = [...]Cause{
	NotRequested, RequestRefused, RequestPending, RequestDeclined, RequestFailed, RequestNotRouted, NoTVDBMatch,
	NotInLibrary, MetadataRemoved, TitleUnmonitored, EpisodeUnmonitored, NotAired, NotReleased, NoUsableIndexer,
	IndexersFailing, NeverSearched, NotGrabbed, NoReleases, RejectedQuality, RejectedFormatScore, RejectedLanguage, RejectedSize,
	RejectedRule, RejectedSeeders, RejectedBlocklisted, RejectedMismatch, RejectedUnknown, DelayProfile, ClientUnavailable, ClientOffline,
	DownloadPaused, Downloading, DownloadStalled, DownloadFailed, DownloadUnclear, DownloadLost, DangerousFile, ImportPath,
	ImportWriteFailed, DiskFull, ImportArchive, ImportUnmatched, ImportTitleTBA, ImportRejected, ImportDisabled,
	StorageOffline, FileDeleted, FileUnplayable, ServerNotScanned, ServerMismatched, ServerNoAccess, RequestStatusStale,
	None,
}

// Causes lists every cause in pipeline order, None last.
func Causes() []Cause { return slices.Clone(pipeline[:]) }

// Order is the cause's place in the pipeline, or -1 for an id that is none of them.
func (c Cause) Order() int { return slices.Index(pipeline[:], c) }
