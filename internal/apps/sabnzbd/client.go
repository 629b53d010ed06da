// Package sabnzbd is the adapter for SABnzbd 3 to 5.
package sabnzbd

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client talks to one instance.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
}

var _ media.UsenetClient = (*Client)(nil)

// New returns a client. It opens no connection.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Refusal: c.refusal})
	// The version call takes any key, so it would prove nothing.
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		q, err := c.queue(ctx, 1)
		if err != nil {
			return "", err
		}
		return redact.Label(q.Version), nil
	})
	return c
}

// Protocol implements media.DownloadClient.
func (*Client) Protocol() media.Protocol { return media.Usenet }

func (c *Client) refusal(_ upstream.Request, status int, body []byte) *fault.Error {
	if status != http.StatusForbidden || bytes.Contains(body, []byte("API Key")) {
		return nil
	}
	return fault.New(fault.Authentication, "%s, or a proxy in front of it, denied access (403).", c.instance.Name).
		Fix("Check %s. Add the host name in %s to SABnzbd's host_whitelist (Config > Special), and bosun's network to local_ranges.",
			c.instance.Setting("API_KEY"), c.instance.Setting("URL"))
}

// answer has one of its parts, by mode. A failure has status 200 too.
type answer struct {
	Status  *bool    `json:"status"`
	Error   string   `json:"error"`
	Queue   *queue   `json:"queue"`
	History *history `json:"history"`
	Config  struct {
		Misc struct {
			Folder string `json:"complete_dir"`
		} `json:"misc"`
	} `json:"config"`
	Moved struct {
		Position int `json:"position"`
	} `json:"result"`
}

// call sends names and values in a form, which keeps the key out of proxies' logs.
func (c *Client) call(ctx context.Context, harmless bool, mode string, pairs ...string) (*answer, error) {
	form := url.Values{"mode": {mode}, "output": {"json"}, "apikey": {c.instance.APIKey.Reveal()}}
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	a := &answer{}
	if err := c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "api", Form: form, Harmless: harmless}, a); err != nil {
		return nil, err
	}
	switch {
	case strings.HasPrefix(a.Error, "API Key"):
		return nil, c.api.Rejected(http.StatusOK)
	case a.Status != nil && !*a.Status:
		return nil, download.Refused(c.instance.Name, a.Error)
	}
	return a, nil
}

func (c *Client) read(ctx context.Context, mode string, pairs ...string) (*answer, error) {
	return c.call(ctx, true, mode, pairs...)
}

func (c *Client) write(ctx context.Context, mode string, pairs ...string) error {
	a, err := c.call(ctx, false, mode, pairs...)
	if err == nil && a.Status == nil {
		return download.Misshapen(c.instance.Name)
	}
	return err
}

// ClientStatus implements media.DownloadClient.
func (c *Client) ClientStatus(ctx context.Context) (media.ClientStatus, error) {
	q, err := c.queue(ctx, 1)
	if err == nil && q.Paused {
		// Only the jobs tell who paused it.
		q, err = c.queue(ctx, 0)
	}
	if err != nil {
		return media.ClientStatus{}, err
	}
	unpacking, err := c.pausedToUnpack(ctx, q)
	if err != nil {
		return media.ClientStatus{}, err
	}
	settings, err := c.read(ctx, "get_config", "section", "misc", "keyword", "complete_dir")
	if err != nil {
		return media.ClientStatus{}, err
	}
	status := media.ClientStatus{
		Connection: media.ConnectionUnknown, Paused: q.Paused, DownSpeed: q.speed(), Limits: media.SpeedLimits{Down: q.Limit.Int()},
	}
	if unpacking {
		status.Hold = media.HoldUnpacking
		// With no job waiting, a person may have paused it too.
		status.Paused = !q.hasWaiting("Downloading")
	}

	// A folder may be given from SABnzbd's own, which it does not reveal.
	if folder := settings.Config.Misc.Folder; strings.IndexAny(folder, `/\`) == 0 || strings.Contains(folder, `:\`) {
		status.SavePath = folder
	}
	if q.FreeIncomplete != "" && q.FreeComplete != "" {
		status.Free = new(int64(min(q.FreeIncomplete.Float(), q.FreeComplete.Float()) * (1 << 30)))
	}
	return status, nil
}

// SetSpeedLimits implements media.DownloadClient.
func (c *Client) SetSpeedLimits(ctx context.Context, limits media.SpeedLimits) error {
	value := "0"
	if limits.Down > 0 {
		value = strconv.FormatInt(download.KiB(limits.Down), 10) + "K" // A bare number up to 100 is a percentage.
	}
	return c.write(ctx, "config", "name", "speedlimit", "value", value)
}

// HoldQueue implements media.UsenetClient.
func (c *Client) HoldQueue(ctx context.Context, paused bool) error {
	if paused {
		return c.write(ctx, "pause")
	}
	return c.write(ctx, "resume")
}

// isID turns away lists and the words that stand for many jobs.
func isID(id string) bool {
	_, err := upstream.Segment("id", id)
	return err == nil && !slices.Contains([]string{"all", "failed", "completed"}, strings.ToLower(id))
}

// ActOnTransfer implements media.DownloadClient.
func (c *Client) ActOnTransfer(ctx context.Context, t media.Transfer, action media.TransferAction) error {
	if !isID(t.ID) {
		return download.BadID()
	}
	switch action {
	case media.PauseTransfer, media.ResumeTransfer:
		return c.write(ctx, "queue", "name", string(action), "value", t.ID)
	case media.MoveToTop, media.MoveToBottom:
		return c.move(ctx, t.ID, action == media.MoveToTop)
	}
	return download.NoSuchAction(c.instance.Name, action)
}

func (c *Client) move(ctx context.Context, id string, toTop bool) error {
	q, err := c.queue(ctx, 0)
	if err != nil {
		return fault.Unsent(err)
	}
	place := len(q.Slots) - 1
	if toTop {
		place = 0
	}
	if len(q.Slots) > 0 && q.Slots[place].ID == id {
		return nil // SABnzbd would call this a failure.
	}
	a, err := c.call(ctx, false, "switch", "value", id, "value2", strconv.Itoa(place))
	if err == nil && a.Moved.Position < 0 {
		return download.Refused(c.instance.Name, "")
	}
	return err
}

// RemovalErases implements media.DownloadClient. SABnzbd never erases what it has finished.
func (*Client) RemovalErases(t media.Transfer, withData bool) bool {
	return withData && t.State != media.TransferFinished
}

// RemoveTransfer implements media.DownloadClient.
func (c *Client) RemoveTransfer(ctx context.Context, t media.Transfer, withData bool) error {
	if !isID(t.ID) {
		return download.BadID()
	}
	mode, erase := "queue", "0"
	if t.InHistory {
		mode = "history"
	}
	if c.RemovalErases(t, withData) {
		erase = "1"
	}
	return c.write(ctx, mode, "name", "delete", "value", t.ID, "del_files", erase)
}
