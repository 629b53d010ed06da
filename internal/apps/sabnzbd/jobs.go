package sabnzbd

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
)

type queue struct {
	Version        string        `json:"version"`
	Paused         bool          `json:"paused"`
	KiBPerSecond   upstream.Text `json:"kbpersec"`
	Limit          upstream.Text `json:"speedlimit_abs"`
	FreeIncomplete upstream.Text `json:"diskspace1"`
	FreeComplete   upstream.Text `json:"diskspace2"`
	Slots          []slot        `json:"slots"`
}

func (q *queue) speed() int64 { return int64(q.KiBPerSecond.Float() * 1024) }

type slot struct {
	ID       string        `json:"nzo_id"`
	Name     string        `json:"filename"`
	Status   string        `json:"status"`
	Category string        `json:"cat"`
	Priority upstream.Text `json:"priority"`
	MiB      upstream.Text `json:"mb"`
	MiBLeft  upstream.Text `json:"mbleft"`
	TimeLeft string        `json:"timeleft"`
	Added    upstream.Text `json:"time_added"`
	// Labels say why SABnzbd paused a job by itself, such as ENCRYPTED.
	Labels []string `json:"labels"`
	// Password is that of its archives. It is a secret, of which only the presence is used.
	Password string `json:"password"`
}

// forced reports whether it runs even while a person has paused the queue.
func (s *slot) forced() bool { return s.Priority == "Force" }

// hold reads the labels of a paused job. They are translated, but those that only count down a wait have a number.
func (s *slot) hold() media.Hold {
	switch {
	case slices.Contains(s.Labels, "ENCRYPTED") && s.Password != "":
		return media.HoldHasPassword
	case slices.Contains(s.Labels, "ENCRYPTED"):
		return media.HoldEncrypted
	case slices.ContainsFunc(s.Labels, func(label string) bool { return !strings.ContainsAny(label, "0123456789") }):
		return media.HoldFlagged
	}
	return ""
}

// hasWaiting reports whether a job that is not forced has a status. While a person has paused
// the queue those are Queued, and while SABnzbd has paused it to unpack they are Downloading.
func (q *queue) hasWaiting(status string) bool {
	return slices.ContainsFunc(q.Slots, func(s slot) bool { return s.Status == status && !s.forced() })
}

// pausedToUnpack takes the whole queue.
func (c *Client) pausedToUnpack(ctx context.Context, q *queue) (bool, error) {
	if !q.Paused || q.hasWaiting("Queued") {
		return false, nil
	}

	// Jobs that are being repaired or unpacked lead the history.
	page, err := c.TransferHistory(ctx, 1, 1)
	return len(page.Records) > 0 && page.Records[0].State == media.TransferProcessing, err
}

type history struct {
	Total int `json:"noofslots"`
	Slots []struct {
		ID        string        `json:"nzo_id"`
		Name      string        `json:"name"`
		Status    string        `json:"status"`
		Category  string        `json:"category"`
		Failure   string        `json:"fail_message"`
		Storage   string        `json:"storage"`
		Bytes     upstream.Text `json:"bytes"`
		Added     upstream.Text `json:"time_added"`
		Completed upstream.Text `json:"completed"`
	} `json:"slots"`
}

// queue reads every job if limit is 0.
func (c *Client) queue(ctx context.Context, limit int) (*queue, error) {
	a, err := c.read(ctx, "queue", "limit", strconv.Itoa(limit))
	if err != nil {
		return nil, err
	}
	if a.Queue == nil {
		return nil, download.Misshapen(c.instance.Name)
	}
	return a.Queue, nil
}

func category(name string) string {
	if name == "*" || name == "None" {
		return ""
	}
	return name
}

// seconds reads h:mm:ss, which grows a count of days in front.
func seconds(clock string) (total int64) {
	parts := strings.Split(clock, ":")
	slices.Reverse(parts)
	for i, unit := range []int64{1, 60, 3600, 86400}[:min(len(parts), 4)] {
		total += unit * upstream.Text(parts[i]).Int()
	}
	return total
}

func (c *Client) queued(ctx context.Context) ([]media.Transfer, error) {
	q, err := c.queue(ctx, 0)
	if err != nil {
		return nil, err
	}
	unpacking, err := c.pausedToUnpack(ctx, q)
	if err != nil {
		return nil, err
	}

	var all []media.Transfer
	first := true
	for i, s := range q.Slots {
		t := media.Transfer{
			ID: s.ID, DownloadID: s.ID, Name: s.Name, Category: category(s.Category), Protocol: media.Usenet, State: media.TransferQueued,
			Message: strings.Join(s.Labels, ", "), Position: i + 1, Added: media.Time(s.Added.Int()), SecondsLeft: seconds(s.TimeLeft),
			Size: int64(s.MiB.Float() * (1 << 20)), Remaining: int64(s.MiBLeft.Float() * (1 << 20)),
		}
		t.Progress = download.Fraction(t.Size, t.Remaining)
		// Every job that is not paused says Downloading, whether or not its turn has come.
		switch running := s.Status == "Downloading" || s.Status == "Fetching"; {
		case s.Status == "Paused":
			t.State = media.TransferPaused
			t.Hold = s.hold()
		case s.Status == "Checking":
			t.State = media.TransferChecking
		case unpacking && (!s.forced() || q.speed() == 0):
			t.Hold = media.HoldUnpacking
			t.Message = download.UnpackingMessage
		case running && q.Paused && !s.forced():
			t.Message = download.HeldMessage
		case running && first && q.speed() == 0:
			t.State, first = media.TransferStalled, false
		case running && first:
			t.State, t.DownSpeed, first = media.TransferDownloading, q.speed(), false
		case running && t.Progress > 0 && q.speed() > 0:
			t.State = media.TransferDownloading
		case q.Paused:
			t.Message = download.HeldMessage
		}
		all = append(all, download.Clean(t))
	}
	return all, nil
}

func (c *Client) history(ctx context.Context, pairs ...string) (media.Page[media.Transfer], error) {
	var page media.Page[media.Transfer]
	a, err := c.read(ctx, "history", pairs...)
	if err != nil {
		return page, err
	}
	if a.History == nil {
		return page, download.Misshapen(c.instance.Name)
	}
	page.Total = a.History.Total
	for _, s := range a.History.Slots {
		ended := media.Time(s.Completed.Int())
		t := media.Transfer{
			ID: s.ID, DownloadID: s.ID, ContentPath: s.Storage, Name: s.Name, Category: category(s.Category), Protocol: media.Usenet,
			State: media.TransferProcessing, Message: s.Failure, InHistory: true, Size: s.Bytes.Int(), Progress: 1,
			Added: media.Time(s.Added.Int()), LastActivity: ended,
		}
		switch s.Status {
		case "Completed":
			t.State, t.Completed = media.TransferFinished, ended
		case "Failed":
			t.State, t.Progress = media.TransferFailed, 0
		}
		page.Records = append(page.Records, download.Clean(t))
	}
	return page, nil
}

// TransferHistory implements media.UsenetClient.
func (c *Client) TransferHistory(ctx context.Context, number, size int) (media.Page[media.Transfer], error) {
	return c.history(ctx, "start", strconv.Itoa((number-1)*size), "limit", strconv.Itoa(size))
}

// Transfers implements media.DownloadClient.
func (c *Client) Transfers(ctx context.Context) ([]media.Transfer, error) {
	all, err := c.queued(ctx)
	if err != nil {
		return nil, err
	}
	// Jobs that are being repaired or unpacked lead the history.
	const pageSize, maxBusy = 25, 10_000
	for number := 1; number*pageSize <= maxBusy; number++ {
		page, err := c.TransferHistory(ctx, number, pageSize)
		if err != nil {
			return nil, err
		}
		busy := slices.DeleteFunc(page.Records, func(t media.Transfer) bool { return t.State != media.TransferProcessing })
		if all = append(all, busy...); len(busy) < pageSize || number*pageSize >= page.Total {
			return all, nil
		}
	}
	return nil, c.api.TooManyRecords("jobs that are being unpacked", maxBusy)
}

// FindTransfers implements media.DownloadClient.
func (c *Client) FindTransfers(ctx context.Context, ids []string) ([]media.Transfer, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !isID(id) || download.IsHash(id) })
	if len(ids) == 0 {
		return nil, nil
	}
	named := download.Named(ids)
	other := func(t media.Transfer) bool { return !named(&t) }
	found, err := c.queued(ctx)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, other)
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool {
		return slices.ContainsFunc(found, func(t media.Transfer) bool { return t.ID == id })
	})
	for some := range slices.Chunk(ids, 200) {
		// Version 3 puts every job that it is processing first, whatever was asked for.
		page, err := c.history(ctx, "nzo_ids", strings.Join(some, ","), "limit", "1000")
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(page.Records, func(t media.Transfer) bool { return !slices.Contains(some, t.ID) })...)
	}
	return found, nil
}
