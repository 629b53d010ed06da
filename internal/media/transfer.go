package media

import (
	"context"
	"strings"
)

// Protocol is how a download client fetches, in the words that the *arrs use.
type Protocol string

// The protocols.
const (
	Torrent Protocol = "torrent"
	Usenet  Protocol = "usenet"
)

// TransferState is what a download client is doing with a transfer.
type TransferState string

// The states.
const (
	TransferDownloading TransferState = "downloading"
	// TransferMetadata is a magnet link whose file list has yet to arrive.
	TransferMetadata TransferState = "metadata"
	// TransferStalled wants data and gets none.
	TransferStalled TransferState = "stalled"
	TransferQueued  TransferState = "queued"
	// TransferPaused is stopped before the end.
	TransferPaused   TransferState = "paused"
	TransferChecking TransferState = "checking"
	// TransferProcessing is being repaired, unpacked or moved.
	TransferProcessing TransferState = "processing"
	// TransferSeeding is complete and shared, or waiting for its turn to be.
	TransferSeeding TransferState = "seeding"
	// TransferFinished is complete and stopped.
	TransferFinished TransferState = "finished"
	TransferFailed   TransferState = "failed"
	// TransferUnknown is a state that bosun has no word for.
	TransferUnknown TransferState = "unknown"
)

// Hold is why a Usenet client has stopped a job, or its queue, by itself.
type Hold string

// The holds.
const (
	HoldEncrypted Hold = "encrypted"
	// HoldHasPassword is an encrypted job with a password. It keeps its label when it is resumed, so a person may have paused it.
	HoldHasPassword Hold = "has_password"
	// HoldFlagged is a job with any other label, which may be a translation.
	HoldFlagged Hold = "flagged"
	// HoldUnpacking ends when another job has been repaired or unpacked.
	HoldUnpacking Hold = "unpacking"
	HoldQuota     Hold = "quota"
	// HoldProcessingPaused is a job that has arrived while repairing and unpacking are paused.
	HoldProcessingPaused Hold = "processing_paused"
)

// Privacy says whether a torrent belongs to a private tracker, which may punish those who stop seeding early.
type Privacy string

// The answers. The zero value is for Usenet.
const (
	PrivateTorrent Privacy = "yes"
	PublicTorrent  Privacy = "no"
	// PrivacyUnknown never counts as public.
	PrivacyUnknown Privacy = "unknown"
)

// Transfer is one torrent or Usenet job as its download client sees it. Its
// texts are already cleaned. Its ids and paths are private.
type Transfer struct {
	// ID is the client's own name for it: a hash in lower case, or a job's id.
	ID string
	// DownloadID is what Sonarr and Radarr call it. Compare with Is.
	DownloadID string
	// ContentPath is its file or top folder, and SavePath the folder that holds that. Either may be unknown.
	ContentPath, SavePath string

	Name, Category string
	// Tags are qBittorrent's tags or Transmission's labels. Deluge's one label is the Category.
	Tags     []string
	Protocol Protocol
	State    TransferState
	Hold     Hold
	// Message is the client's reason for a failure.
	Message string
	// InHistory is set on a Usenet job that has left the queue.
	InHistory bool
	// Position is its place in the queue from 1, or 0 if it has none.
	Position int

	// Size and Remaining count the wanted bytes. Progress runs from 0 to 1.
	Size, Remaining int64
	Progress        float64
	// The speeds are in bytes a second.
	DownSpeed, UpSpeed int64
	// SecondsLeft is 0 when nobody can tell.
	SecondsLeft                    int64
	Added, Completed, LastActivity Time
	// ActiveSeconds is how long a torrent has run, leaving out pauses and waits for a slot, or nil if unknown.
	ActiveSeconds *int64

	Private     Privacy
	Ratio       float64
	SeedSeconds int64
	// RatioGoal and SeedSecondsGoal are where the client will stop seeding it, or 0 if that is not known.
	RatioGoal       float64
	SeedSecondsGoal int64
	// NeedsBothGoals is set when reaching one of the two is not enough.
	NeedsBothGoals bool
	// Unlimited is set when it has been told to seed past any goal, as by a forced start.
	Unlimited bool
	// Seeds and Peers are the connected ones.
	Seeds, Peers int
	// TrackerFailing is set when it has trackers and none of them works. TrackerMessage is their reason.
	TrackerFailing bool
	TrackerMessage string
}

// Is reports whether id, the client's or an *arr's, names the transfer.
func (t *Transfer) Is(id string) bool {
	if t.Protocol == Torrent {
		return id != "" && strings.EqualFold(id, t.ID)
	}
	return id != "" && (id == t.ID || id == t.DownloadID)
}

// Complete reports whether all of its data has arrived.
func (t *Transfer) Complete() bool { return t.Progress >= 1 }

// Stopped reports whether it waits for someone to resume it.
func (t *Transfer) Stopped() bool {
	return !t.InHistory && (t.State == TransferPaused || t.State == TransferFinished)
}

// Goal is where its client will stop seeding it.
func (t *Transfer) Goal() SeedRule {
	return SeedRule{Ratio: t.RatioGoal, Seconds: t.SeedSecondsGoal, Both: t.NeedsBothGoals}
}

// SeedsOn reports whether it is seeding, and set to go on whatever it has reached.
func (t *Transfer) SeedsOn() bool { return t.Unlimited && t.Complete() && !t.Stopped() }

// ShortOf reports whether a rule asks for more seeding than it has done.
func (t *Transfer) ShortOf(rule SeedRule) bool {
	if rule.Both {
		return t.Ratio < rule.Ratio || t.SeedSeconds < rule.Seconds
	}

	reached := rule.Ratio > 0 && t.Ratio >= rule.Ratio || rule.Seconds > 0 && t.SeedSeconds >= rule.Seconds
	return rule.asksForSeeding() && !reached
}

func (r SeedRule) asksForSeeding() bool { return r.Ratio > 0 || r.Seconds > 0 }

// GoalUnmet reports whether it is short of its client's goal.
func (t *Transfer) GoalUnmet() bool { return t.SeedsOn() || t.ShortOf(t.Goal()) }

// OwesSeeding reports whether stopping a torrent could be a hit-and-run. Unless it is known
// to be public it needs a goal, and must have met both its client's and its indexer's.
func (t *Transfer) OwesSeeding(rule SeedRule) bool {
	noGoal := !t.Goal().asksForSeeding() && !rule.asksForSeeding()
	return t.Private != PublicTorrent && (noGoal || t.GoalUnmet() || t.ShortOf(rule))
}

// Connection is a download client's own view of its link to the outside.
type Connection string

// The connections.
const (
	Connected Connection = "connected"
	// Firewalled has had no incoming connection.
	Firewalled   Connection = "firewalled"
	Disconnected Connection = "disconnected"
	// ConnectionUnknown is from a client that does not say.
	ConnectionUnknown Connection = "unknown"
)

// SpeedLimits are in bytes a second. Zero is no limit.
type SpeedLimits struct{ Down, Up int64 }

// ClientStatus is a download client as a whole.
type ClientStatus struct {
	Connection Connection
	// Paused is set while the whole queue is held.
	Paused bool
	// Hold is set while the client keeps its queue waiting by itself.
	Hold               Hold
	DownSpeed, UpSpeed int64
	// Limits are the ones in force. Alternative is set when they are the client's second set.
	Limits      SpeedLimits
	Alternative bool
	// Free is the space left where downloads go, or nil if the client cannot say.
	Free *int64
	// SavePath is where finished downloads go by default. It is private.
	SavePath string
}

// TransferAction is a change to a transfer that loses nothing.
type TransferAction string

// The actions. Recheck and reannounce are for torrents.
const (
	PauseTransfer      TransferAction = "pause"
	ResumeTransfer     TransferAction = "resume"
	RecheckTransfer    TransferAction = "recheck"
	ReannounceTransfer TransferAction = "reannounce"
	MoveToTop          TransferAction = "top"
	MoveToBottom       TransferAction = "bottom"
)

// DownloadClient is what every download client can do. An id that is empty
// or malformed, or that an app would read as "all", never reaches the app.
type DownloadClient interface {
	Protocol() Protocol
	ClientStatus(ctx context.Context) (ClientStatus, error)
	// Transfers lists every torrent, or a Usenet client's queue with the jobs that it is still processing.
	// Where Private or TrackerMessage would cost a request each, only FindTransfers has them.
	Transfers(ctx context.Context) ([]Transfer, error)
	// FindTransfers reads in full those that the ids name, in a Usenet client's history too.
	// The ids may be an *arr's, and those that the client does not have are left out.
	FindTransfers(ctx context.Context, ids []string) ([]Transfer, error)

	ActOnTransfer(ctx context.Context, t Transfer, action TransferAction) error
	// RemovalErases reports whether RemoveTransfer would erase files, which is not always as asked.
	RemovalErases(t Transfer, withData bool) bool
	RemoveTransfer(ctx context.Context, t Transfer, withData bool) error
	// SetSpeedLimits replaces the limits in force. Usenet clients have no Up.
	SetSpeedLimits(ctx context.Context, limits SpeedLimits) error
}

// TorrentClient is a download client for torrents.
type TorrentClient interface {
	DownloadClient
	// AddMagnet starts a magnet link. The category may be blank.
	AddMagnet(ctx context.Context, link, category string) error
}

// UsenetClient is a download client for Usenet.
type UsenetClient interface {
	DownloadClient
	// TransferHistory returns one page, from 1, of the jobs that have left the queue, newest first.
	TransferHistory(ctx context.Context, number, size int) (Page[Transfer], error)
	// HoldQueue pauses or resumes the whole queue.
	HoldQueue(ctx context.Context, paused bool) error
}
