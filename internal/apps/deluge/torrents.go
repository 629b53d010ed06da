package deluge

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

const keys = "name state message label download_location queue total_wanted total_remaining download_payload_rate upload_payload_rate eta " +
	"time_added active_time completed_time time_since_transfer private ratio seeding_time stop_at_ratio stop_ratio is_auto_managed num_seeds num_peers tracker_status trackers"

type torrent struct {
	Name          string  `json:"name"`
	State         string  `json:"state"`
	Message       string  `json:"message"`
	Label         string  `json:"label"`
	Folder        string  `json:"download_location"`
	Position      int     `json:"queue"`
	Size          int64   `json:"total_wanted"`
	Left          int64   `json:"total_remaining"` // total_done would count unwanted files too.
	DownSpeed     float64 `json:"download_payload_rate"`
	UpSpeed       float64 `json:"upload_payload_rate"`
	ETA           float64 `json:"eta"`
	Added         float64 `json:"time_added"`
	Completed     float64 `json:"completed_time"`
	Idle          float64 `json:"time_since_transfer"`
	Active        *int64  `json:"active_time"`
	Private       bool    `json:"private"`
	Ratio         float64 `json:"ratio"`
	SeedSeconds   float64 `json:"seeding_time"`
	StopsAtRatio  bool    `json:"stop_at_ratio"`
	RatioGoal     float64 `json:"stop_ratio"`
	Managed       *bool   `json:"is_auto_managed"`
	Seeds         int     `json:"num_seeds"`
	Peers         int     `json:"num_peers"`
	TrackerStatus string  `json:"tracker_status"`
	Trackers      []struct {
		URL string `json:"url"`
	} `json:"trackers"`
}

func (t *torrent) state(complete bool) media.TransferState {
	switch t.State {
	case "Downloading":
		if t.Size == 0 {
			return media.TransferMetadata
		} else if t.DownSpeed == 0 {
			return media.TransferStalled
		}
		return media.TransferDownloading
	case "Paused":
		if complete {
			return media.TransferFinished
		}
		return media.TransferPaused
	case "Queued":
		if complete {
			return media.TransferSeeding
		}
		return media.TransferQueued
	case "Seeding":
		return media.TransferSeeding
	case "Checking", "Allocating":
		return media.TransferChecking
	case "Moving":
		return media.TransferProcessing
	case "Error":
		return media.TransferFailed
	}
	return media.TransferUnknown
}

func (t *torrent) transfer(hash string, now media.Time) media.Transfer {
	out := media.Transfer{
		ID: hash, DownloadID: strings.ToUpper(hash), SavePath: t.Folder, Name: t.Name, Category: t.Label, Protocol: media.Torrent,
		Position: t.Position + 1, Size: t.Size, Remaining: t.Left, DownSpeed: int64(t.DownSpeed), UpSpeed: int64(t.UpSpeed),
		Added: media.Time(t.Added), Completed: media.Time(t.Completed), Private: download.Privacy(t.Private, t.Size > 0),
		Ratio: max(t.Ratio, 0), SeedSeconds: int64(t.SeedSeconds), Seeds: t.Seeds, Peers: t.Peers, ActiveSeconds: t.Active,
	}
	// Deluge's own progress is 100 for a torrent in error, and that of the move for one being moved.
	out.Progress = download.Fraction(out.Size, out.Remaining)
	if out.State = t.state(out.Complete()); out.State == media.TransferFailed {
		out.Message = t.Message
	}
	if t.Size > 0 {
		out.ContentPath = media.JoinPath(t.Folder, t.Name)
	}
	if !out.Complete() {
		out.SecondsLeft = int64(max(t.ETA, 0))
	}
	if t.Idle >= 0 {
		out.LastActivity = now - media.Time(t.Idle)
	}
	if t.StopsAtRatio {
		out.RatioGoal = t.RatioGoal
	}
	// Taking a torrent out of the queue's hands is Deluge's forced start. Only its own ratio still stops it.
	out.Unlimited = t.Managed != nil && !*t.Managed && !t.StopsAtRatio
	if reason, failing := strings.CutPrefix(t.TrackerStatus, "Error: "); failing {
		out.TrackerFailing, out.TrackerMessage = true, reason
	}
	addresses := make([]string, len(t.Trackers))
	for i, tracker := range t.Trackers {
		addresses[i] = tracker.URL
	}
	return download.Clean(out, addresses...)
}

// list reads every torrent if hashes is nil.
func (c *Client) list(ctx context.Context, hashes []string) (all []media.Transfer, _ error) {
	filter, now := object{}, media.At(c.now())
	if hashes != nil {
		filter["id"] = hashes
	}
	each := upstream.Each[torrent](func(hash string, t *torrent) {
		if t.State != "" { // An unknown hash comes back with no fields.
			all = append(all, t.transfer(hash, now))
		}
	})
	err := c.call(ctx, "core.get_torrents_status", &each, filter, strings.Fields(keys))
	return all, err
}

// Transfers implements media.DownloadClient.
func (c *Client) Transfers(ctx context.Context) ([]media.Transfer, error) {
	return c.lag.All(ctx, c.list)
}

// FindTransfers implements media.DownloadClient.
func (c *Client) FindTransfers(ctx context.Context, ids []string) ([]media.Transfer, error) {
	return c.lag.Find(ctx, c.list, ids)
}

var actionNames = map[media.TransferAction]string{
	media.PauseTransfer: "pause_torrents", media.ResumeTransfer: "resume_torrents", media.RecheckTransfer: "force_recheck",
	media.ReannounceTransfer: "force_reannounce", media.MoveToTop: "queue_top", media.MoveToBottom: "queue_bottom",
}

// ActOnTransfer implements media.DownloadClient.
func (c *Client) ActOnTransfer(ctx context.Context, t media.Transfer, action media.TransferAction) error {
	return c.lag.Act(c.instance.Name, t.ID, action, actionNames, func(method string) error {
		return c.call(ctx, "core."+method, nil, []string{t.ID})
	})
}

// RemovalErases implements media.DownloadClient.
func (*Client) RemovalErases(_ media.Transfer, withData bool) bool { return withData }

// RemoveTransfer implements media.DownloadClient.
func (c *Client) RemoveTransfer(ctx context.Context, t media.Transfer, withData bool) error {
	if !download.IsHash(t.ID) {
		return download.BadID()
	}
	var removed bool
	err := c.call(ctx, "core.remove_torrent", &removed, t.ID, withData)
	if err == nil && !removed {
		return download.Refused(c.instance.Name, "")
	}
	return err
}

// AddMagnet implements media.TorrentClient. A category is a label, which is in lower case.
func (c *Client) AddMagnet(ctx context.Context, link, category string) error {
	magnet, err := download.ParseMagnet(link)
	if err != nil {
		return err
	}
	label := strings.ToLower(category)
	if label != "" {
		if err := c.ensureLabel(ctx, label); err != nil {
			return fault.Unsent(err)
		}
	}
	if err := c.call(ctx, "core.add_torrent_magnet", nil, link, object{}); err != nil || label == "" {
		return err
	}
	if err := c.call(ctx, "label.set_torrent", nil, magnet.Hash, label); err != nil {
		return fault.New(fault.PartialFailure, "The torrent was added, but not its label. %s", fault.From(err).Message)
	}
	return nil
}

func (c *Client) ensureLabel(ctx context.Context, label string) error {
	var plugins, labels []string
	if err := c.call(ctx, "core.get_enabled_plugins", &plugins); err != nil {
		return err
	}
	if !slices.Contains(plugins, "Label") {
		return fault.New(fault.Unsupported, "%s has no categories without its Label plugin, so nothing was added.", c.instance.Name).
			Fix("Leave category out, or enable the plugin in Deluge's preferences.")
	}
	if err := c.call(ctx, "label.get_labels", &labels); err != nil || slices.Contains(labels, label) {
		return err
	}
	return c.call(ctx, "label.add", nil, label)
}
