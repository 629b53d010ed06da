// Package nzbget is the adapter for NZBGet's JSON-RPC.
package nzbget

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client talks to one instance.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
	signIn   *upstream.Session
}

var _ media.UsenetClient = (*Client)(nil)

// New returns a client. It opens no connection.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance, api: upstream.New(instance, upstream.Dialect{
		Marked:    marked,
		Authorize: func(r *http.Request) { r.SetBasicAuth(instance.Username, instance.Password.Reveal()) },
	})}
	// There is no login, but NZBGet logs each wrong password for tools that ban, so one call proves it for all.
	c.signIn = upstream.NewSession(func(ctx context.Context) (string, error) { return "", c.send(ctx, "version", new(string)) })
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (version string, err error) {
		err = c.call(ctx, "version", &version)
		return redact.Label(version), err
	})
	return c
}

// Protocol implements media.DownloadClient.
func (*Client) Protocol() media.Protocol { return media.Usenet }

func (c *Client) call(ctx context.Context, method string, out any, params ...any) error {
	return c.signIn.Run(ctx, func(string) error { return c.send(ctx, method, out, params...) })
}

// request keeps its order, because NZBGet reads whatever follows "params" as more of them.
type request struct {
	ID     int    `json:"id"`
	Method string `json:"method"`
	Params []any  `json:"params"`
}

func (c *Client) send(ctx context.Context, method string, out any, params ...any) error {
	answer := struct {
		Version string `json:"version"`
		Result  any    `json:"result"`
		Error   *struct {
			Message string `json:"message"`
		} `json:"error"`
	}{Result: out}
	err := c.api.Do(ctx, upstream.Request{
		Method: http.MethodPost, Path: "jsonrpc", Body: request{1, method, params}, Large: true,
		Harmless: slices.Contains([]string{"version", "status", "listgroups", "history"}, method),
	}, &answer)
	switch {
	case err != nil:
		return err
	case answer.Error != nil:
		return download.Refused(c.instance.Name, answer.Error.Message)
	case answer.Version == "" || answer.Result == nil:
		return download.Misshapen(c.instance.Name)
	}
	return nil
}

func (c *Client) write(ctx context.Context, method string, params ...any) error {
	var done bool
	err := c.call(ctx, method, &done, params...)
	if err == nil && !done {
		return download.Refused(c.instance.Name, "")
	}
	return err
}

// whole joins the halves in which NZBGet sends a size.
func whole(high, low int64) int64 { return high<<32 | low }

type serverStatus struct {
	DownloadRate, DownloadLimit              int64
	DownloadPaused, PostPaused, QuotaReached bool
	FreeDiskSpaceHi, FreeDiskSpaceLo         int64
}

// ClientStatus implements media.DownloadClient.
func (c *Client) ClientStatus(ctx context.Context) (media.ClientStatus, error) {
	var s serverStatus
	if err := c.call(ctx, "status", &s); err != nil {
		return media.ClientStatus{}, err
	}

	status := media.ClientStatus{
		Connection: media.ConnectionUnknown, Paused: s.DownloadPaused, DownSpeed: s.DownloadRate, Limits: media.SpeedLimits{Down: s.DownloadLimit},
	}
	if s.QuotaReached {
		status.Hold = media.HoldQuota
	}
	if free := whole(s.FreeDiskSpaceHi, s.FreeDiskSpaceLo); free >= 0 {
		status.Free = &free
	}
	return status, nil
}

// SetSpeedLimits implements media.DownloadClient.
func (c *Client) SetSpeedLimits(ctx context.Context, limits media.SpeedLimits) error {
	return c.write(ctx, "rate", download.KiB(limits.Down))
}

// HoldQueue implements media.UsenetClient.
func (c *Client) HoldQueue(ctx context.Context, paused bool) error {
	if paused {
		return c.write(ctx, "pausedownload")
	}
	return c.write(ctx, "resumedownload")
}

func (c *Client) edit(ctx context.Context, command, id string) error {
	number, err := strconv.ParseInt(id, 10, 32)
	if err != nil || number <= 0 {
		return download.BadID()
	}
	return c.write(ctx, "editqueue", command, "", []int64{number})
}

// ActOnTransfer implements media.DownloadClient.
func (c *Client) ActOnTransfer(ctx context.Context, t media.Transfer, action media.TransferAction) error {
	command, ok := map[media.TransferAction]string{
		media.PauseTransfer: "GroupPause", media.ResumeTransfer: "GroupResume", media.MoveToTop: "GroupMoveTop", media.MoveToBottom: "GroupMoveBottom",
	}[action]
	if !ok {
		return download.NoSuchAction(c.instance.Name, action)
	}
	return c.edit(ctx, command, t.ID)
}

// RemovalErases implements media.DownloadClient. In the history NZBGet decides:
// a failed or deleted job's folder goes with it, and a finished one's stays.
func (*Client) RemovalErases(t media.Transfer, withData bool) bool {
	if t.InHistory {
		return t.State == media.TransferFailed
	}
	return withData
}

// RemoveTransfer implements media.DownloadClient. A job leaves the queue for the history.
func (c *Client) RemoveTransfer(ctx context.Context, t media.Transfer, withData bool) error {
	switch {
	case t.InHistory:
		return c.edit(ctx, "HistoryDelete", t.ID)
	case withData:
		return c.edit(ctx, "GroupDelete", t.ID)
	}
	return c.edit(ctx, "GroupParkDelete", t.ID)
}
