package transmission

import (
	"cmp"
	"context"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

const fields = "hashString name status labels downloadDir queuePosition percentDone metadataPercentComplete sizeWhenDone leftUntilDone " +
	"rateDownload rateUpload eta addedDate doneDate activityDate isPrivate uploadRatio secondsSeeding seedRatioMode seedRatioLimit " +
	"peersSendingToUs peersGettingFromUs error errorString trackerStats secondsDownloading"

type torrent struct {
	Hash         string   `json:"hashString"`
	Name         string   `json:"name"`
	Status       int      `json:"status"`
	Labels       []string `json:"labels"`
	Folder       string   `json:"downloadDir"`
	Position     int      `json:"queuePosition"`
	Progress     float64  `json:"percentDone"`
	Metadata     float64  `json:"metadataPercentComplete"`
	Size         int64    `json:"sizeWhenDone"`
	Left         int64    `json:"leftUntilDone"`
	DownSpeed    int64    `json:"rateDownload"`
	UpSpeed      int64    `json:"rateUpload"`
	ETA          int64    `json:"eta"`
	Added        int64    `json:"addedDate"`
	Completed    int64    `json:"doneDate"`
	LastActivity int64    `json:"activityDate"`
	Active       *int64   `json:"secondsDownloading"`
	Private      bool     `json:"isPrivate"`
	Ratio        float64  `json:"uploadRatio"`
	SeedSeconds  int64    `json:"secondsSeeding"`
	RatioMode    int      `json:"seedRatioMode"`
	RatioGoal    float64  `json:"seedRatioLimit"`
	Seeds        int      `json:"peersSendingToUs"`
	Peers        int      `json:"peersGettingFromUs"`
	Error        int      `json:"error"`
	ErrorText    string   `json:"errorString"`
	Trackers     []struct {
		URL       string `json:"announce"`
		Announced bool   `json:"hasAnnounced"`
		Succeeded bool   `json:"lastAnnounceSucceeded"`
		Result    string `json:"lastAnnounceResult"`
	} `json:"trackerStats"`
}

// Transmission's numbers.
const (
	stopped, checkQueued, checking, downloadQueued, downloading, seedQueued, seeding = 0, 1, 2, 3, 4, 5, 6

	localError                     = 3
	globalRatio, ownRatio, noRatio = 0, 1, 2
	infiniteRatio                  = -2
)

func (t *torrent) state() media.TransferState {
	switch {
	case t.Error == localError:
		return media.TransferFailed
	case t.Status == stopped && t.Progress >= 1:
		return media.TransferFinished
	case t.Status == stopped:
		return media.TransferPaused
	case t.Status == checkQueued || t.Status == checking:
		return media.TransferChecking
	case t.Status == downloadQueued:
		return media.TransferQueued
	case t.Status == seedQueued || t.Status == seeding:
		return media.TransferSeeding
	case t.Status != downloading:
		return media.TransferUnknown
	case t.Metadata < 1:
		return media.TransferMetadata
	case t.DownSpeed == 0:
		return media.TransferStalled
	}
	return media.TransferDownloading
}

func (t *torrent) transfer(s settings) media.Transfer {
	described := t.Metadata >= 1
	if !described {
		t.Progress = 0 // Nothing of nothing counts as all of it in some versions.
	}
	out := media.Transfer{
		ID: t.Hash, DownloadID: strings.ToUpper(t.Hash), SavePath: t.Folder, Name: t.Name, Category: cmp.Or(t.Labels...), Tags: t.Labels,
		Protocol: media.Torrent, State: t.state(), Size: t.Size, Remaining: t.Left, Progress: t.Progress, DownSpeed: t.DownSpeed, UpSpeed: t.UpSpeed,
		Added: media.Time(t.Added), Completed: media.Time(t.Completed), LastActivity: media.Time(t.LastActivity), ActiveSeconds: t.Active,
		Private: download.Privacy(t.Private, described), Ratio: max(t.Ratio, 0), SeedSeconds: t.SeedSeconds, Seeds: t.Seeds, Peers: t.Peers,
	}
	if described {
		out.ContentPath = media.JoinPath(t.Folder, t.Name)
	}
	if !out.Complete() {
		out.Position, out.SecondsLeft = t.Position+1, max(t.ETA, 0)
	}
	if t.Error == localError {
		out.Message = t.ErrorText
	}
	if t.Ratio == infiniteRatio {
		out.Ratio = download.EndlessRatio
	}
	out.Unlimited = t.RatioMode == noRatio
	if t.RatioMode == ownRatio {
		out.RatioGoal = t.RatioGoal
	} else if t.RatioMode == globalRatio && s.RatioLimited {
		out.RatioGoal = s.RatioGoal
	}
	var addresses []string
	failing, works, reason := false, false, ""
	for _, tracker := range t.Trackers {
		addresses, works = append(addresses, tracker.URL), works || tracker.Succeeded
		if tracker.Announced && !tracker.Succeeded {
			failing, reason = true, cmp.Or(reason, tracker.Result)
		}
	}
	if failing && !works {
		out.TrackerFailing, out.TrackerMessage = true, reason
	}
	return download.Clean(out, addresses...)
}

// list reads every torrent if hashes is nil.
func (c *Client) list(ctx context.Context, hashes []string) (all []media.Transfer, _ error) {
	s, err := c.settings(ctx)
	if err != nil {
		return nil, err
	}
	arguments := object{"fields": strings.Fields(fields)}
	if hashes != nil {
		arguments["ids"] = hashes
	}
	answer := struct {
		Torrents upstream.Each[torrent] `json:"torrents"`
	}{func(_ string, t *torrent) { all = append(all, t.transfer(s)) }}
	err = c.call(ctx, "torrent-get", arguments, &answer)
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
	media.PauseTransfer: "torrent-stop", media.ResumeTransfer: "torrent-start", media.RecheckTransfer: "torrent-verify",
	media.ReannounceTransfer: "torrent-reannounce", media.MoveToTop: "queue-move-top", media.MoveToBottom: "queue-move-bottom",
}

// ActOnTransfer implements media.DownloadClient.
func (c *Client) ActOnTransfer(ctx context.Context, t media.Transfer, action media.TransferAction) error {
	return c.lag.Act(c.instance.Name, t.ID, action, actionNames, func(method string) error {
		return c.call(ctx, method, object{"ids": []string{t.ID}}, nil)
	})
}

// RemovalErases implements media.DownloadClient.
func (*Client) RemovalErases(_ media.Transfer, withData bool) bool { return withData }

// RemoveTransfer implements media.DownloadClient.
func (c *Client) RemoveTransfer(ctx context.Context, t media.Transfer, withData bool) error {
	if !download.IsHash(t.ID) {
		return download.BadID()
	}
	err := c.call(ctx, "torrent-remove", object{"ids": []string{t.ID}, "delete-local-data": withData}, nil)
	if download.MayHaveActed(err) {
		c.lag.Listed(t.ID, false)
	}
	return err
}

// AddMagnet implements media.TorrentClient.
func (c *Client) AddMagnet(ctx context.Context, link, category string) error {
	magnet, err := download.ParseMagnet(link)
	if err != nil {
		return err
	}
	var answer struct {
		Duplicate *struct{} `json:"torrent-duplicate"`
	}
	if err := c.call(ctx, "torrent-add", object{"filename": link}, &answer); err != nil {
		return err
	}
	if answer.Duplicate != nil {
		return download.Refused(c.instance.Name, "duplicate torrent")
	}
	if category == "" {
		return nil
	}
	// Version 3 takes no labels with an addition.
	if err := c.call(ctx, "torrent-set", object{"ids": []string{magnet.Hash}, "labels": []string{category}}, nil); err != nil {
		return fault.New(fault.PartialFailure, "The torrent was added, but not its label. %s", fault.From(err).Message)
	}
	return nil
}
