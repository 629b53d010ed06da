package nzbget

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
)

// job is a row of the queue or of the history.
type job struct {
	NZBID                                 int
	NZBName, Name, Status, Category       string
	DestDir, FinalDir                     string
	ParStatus, UnpackStatus, DeleteStatus string
	FileSizeHi, FileSizeLo                int64
	RemainingSizeHi, RemainingSizeLo      int64
	PausedSizeHi, PausedSizeLo            int64
	HistoryTime                           int64
	Parameters                            []struct {
		Name  string
		Value upstream.Text
	}
}

// ids returns NZBGet's id and the one that an *arr gave the job.
func (j *job) ids() media.Transfer {
	t := media.Transfer{ID: strconv.Itoa(j.NZBID), Protocol: media.Usenet}
	t.DownloadID = t.ID
	for _, parameter := range j.Parameters {
		if parameter.Name == "drone" {
			t.DownloadID = string(parameter.Value)
		}
	}
	return t
}

func (j *job) transfer() media.Transfer {
	t := j.ids()
	t.Name, t.Category, t.ContentPath = cmp.Or(j.Name, j.NZBName), j.Category, cmp.Or(j.FinalDir, j.DestDir)
	t.Size = whole(j.FileSizeHi, j.FileSizeLo)
	return t
}

func (j *job) queued(status *serverStatus) media.Transfer {
	t := j.transfer()
	t.Remaining = whole(j.RemainingSizeHi, j.RemainingSizeLo)

	// Repair files stay paused unless they are needed. In a paused job they cannot be told from the rest.
	if j.Status != "PAUSED" {
		unwanted := min(whole(j.PausedSizeHi, j.PausedSizeLo), t.Remaining)
		t.Size -= unwanted
		t.Remaining -= unwanted
	}

	t.Progress = download.Fraction(t.Size, t.Remaining)
	switch j.Status {
	case "PAUSED":
		t.State = media.TransferPaused
	case "QUEUED", "FETCHING":
		t.State = media.TransferQueued
		if status.DownloadPaused {
			t.Message = download.HeldMessage
		} else if status.QuotaReached {
			t.Hold = media.HoldQuota
			t.Message = "The download quota has been reached."
		}
	case "DOWNLOADING":
		t.State = media.TransferStalled
		if status.DownloadRate > 0 {
			t.State = media.TransferDownloading
			t.DownSpeed = status.DownloadRate
			t.SecondsLeft = t.Remaining / status.DownloadRate
		}
	default:
		t.State = media.TransferProcessing
		if status.PostPaused {
			t.Hold = media.HoldProcessingPaused
			t.Message = "Post-processing is paused."
		}
	}
	return download.Clean(t)
}

// holdForUnpacking marks the jobs that get no data while another is processed.
// NZBGet can be set to pause for that, and its status does not say when it has.
func holdForUnpacking(all []media.Transfer, status *serverStatus) {
	busy := slices.ContainsFunc(all, func(t media.Transfer) bool { return t.State == media.TransferProcessing && t.Hold == "" })
	if !busy || status.DownloadPaused || status.QuotaReached {
		return
	}

	downloading := slices.ContainsFunc(all, func(t media.Transfer) bool { return t.State == media.TransferDownloading })
	for i := range all {
		t := &all[i]
		if !downloading && (t.State == media.TransferStalled || t.State == media.TransferQueued) {
			t.State = media.TransferQueued
			t.Hold = media.HoldUnpacking
			t.Message = download.UnpackingMessage
		}
	}
}

func (j *job) ended() media.Transfer {
	t := j.transfer()
	t.InHistory, t.LastActivity = true, media.Time(j.HistoryTime)
	// These are the cases in which deleting the row erases its folder, even if it was since marked as good.
	spoilt := j.ParStatus == "FAILURE" || j.UnpackStatus == "FAILURE" || j.UnpackStatus == "PASSWORD" || j.DeleteStatus != "" && j.DeleteStatus != "NONE"
	if !spoilt && (strings.HasPrefix(j.Status, "SUCCESS/") || j.Status == "WARNING/SCRIPT") {
		t.State, t.Progress, t.Completed = media.TransferFinished, 1, t.LastActivity
	} else {
		t.State, t.Message = media.TransferFailed, strings.ReplaceAll(strings.ToLower(j.Status), "/", ": ")
	}
	return download.Clean(t)
}

// Transfers implements media.DownloadClient.
func (c *Client) Transfers(ctx context.Context) (all []media.Transfer, _ error) {
	var status serverStatus
	if err := c.call(ctx, "status", &status); err != nil {
		return nil, err
	}

	each := upstream.Each[job](func(_ string, j *job) {
		t := j.queued(&status)
		t.Position = len(all) + 1
		all = append(all, t)
	})
	err := c.call(ctx, "listgroups", &each, 0)
	holdForUnpacking(all, &status)
	return all, err
}

// eachEnded goes through the history, which NZBGet can only send whole.
func (c *Client) eachEnded(ctx context.Context, visit func(*job)) error {
	each := upstream.Each[job](func(_ string, j *job) { visit(j) })
	return c.call(ctx, "history", &each, false)
}

// TransferHistory implements media.UsenetClient.
func (c *Client) TransferHistory(ctx context.Context, number, size int) (page media.Page[media.Transfer], err error) {
	err = c.eachEnded(ctx, func(j *job) {
		if page.Total >= (number-1)*size && len(page.Records) < size {
			page.Records = append(page.Records, j.ended())
		}
		page.Total++
	})
	return page, err
}

// FindTransfers implements media.DownloadClient.
func (c *Client) FindTransfers(ctx context.Context, ids []string) ([]media.Transfer, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := c.Transfers(ctx)
	if err != nil {
		return nil, err
	}
	named := download.Named(ids)
	if found = slices.DeleteFunc(found, func(t media.Transfer) bool { return !named(&t) }); len(found) == len(ids) {
		return found, nil
	}
	err = c.eachEnded(ctx, func(j *job) {
		if named(new(j.ids())) {
			found = append(found, j.ended())
		}
	})
	return found, err
}
