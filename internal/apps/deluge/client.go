// Package deluge is the adapter for Deluge 2, through the JSON-RPC of its web interface.
package deluge

import (
	"context"
	"net/http"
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
	now      func() time.Time
	api      *upstream.Client
	session  *upstream.Session
	lag      download.Lag
}

var _ media.TorrentClient = (*Client)(nil)

type object = map[string]any

// New returns a client. It opens no connection.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance, now: now, api: upstream.New(instance, upstream.Dialect{Marked: marked})}
	c.session = upstream.NewSession(c.login)
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (version string, err error) {
		if err = c.call(ctx, "daemon.get_version", &version); err == nil && version == "" {
			err = download.Misshapen(instance.Name)
		}
		return redact.Label(version), err
	})
	return c
}

// Protocol implements media.DownloadClient.
func (*Client) Protocol() media.Protocol { return media.Torrent }

func (c *Client) login(ctx context.Context) (cookie string, _ error) {
	var accepted, connected bool
	if err := c.send(ctx, &cookie, "auth.login", &accepted, c.instance.Password.Reveal()); err != nil {
		return "", err
	}
	if !accepted {
		return "", c.api.Rejected(http.StatusOK)
	}
	if err := c.send(ctx, &cookie, "web.connected", &connected); err != nil || connected {
		return cookie, err
	}
	var hosts [][]upstream.Text
	if err := c.send(ctx, &cookie, "web.get_hosts", &hosts); err != nil {
		return "", err
	}
	// With several daemons, choosing one would choose whose torrents are changed.
	if len(hosts) == 1 && len(hosts[0]) > 0 && c.send(ctx, &cookie, "web.connect", nil, hosts[0][0]) == nil {
		if err := c.send(ctx, &cookie, "web.connected", &connected); err != nil || connected {
			return cookie, err
		}
	}
	return "", fault.New(fault.Unavailable, "%s's web interface is not connected to a daemon.", c.instance.Name).
		Fix("Start deluged, and connect to it in the web interface's Connection Manager.")
}

func (c *Client) call(ctx context.Context, method string, out any, params ...any) error {
	return c.session.Run(ctx, func(cookie string) error { return c.send(ctx, &cookie, method, out, params...) })
}

// result is every answer, a failure too.
type result struct {
	Result any `json:"result"`
	Error  *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
	ID *int `json:"id"`
}

func (c *Client) send(ctx context.Context, cookie *string, method string, out any, params ...any) error {
	scope, name, _ := strings.Cut(method, ".")
	r := upstream.Request{
		Method: http.MethodPost, Path: "json", Body: object{"method": method, "params": params, "id": 1}, Large: true,
		Harmless: scope == "auth" || scope == "web" || strings.HasPrefix(name, "get_"),
		Seen: func(_ int, header http.Header) {
			for _, set := range (&http.Response{Header: header}).Cookies() {
				if set.Name == "_session_id" {
					*cookie = set.Name + "=" + set.Value
				}
			}
		},
	}
	if *cookie != "" {
		r.Header = http.Header{"Cookie": {*cookie}}
	}
	answer := result{Result: out}
	if err := c.api.Do(ctx, r, &answer); err != nil {
		return err
	}
	const signedOut, unknownMethod = 1, 2
	switch {
	case answer.Error == nil && (answer.ID == nil || out != nil && answer.Result == nil):
		return download.Misshapen(c.instance.Name)
	case answer.Error == nil:
		return nil
	case answer.Error.Code == signedOut || answer.Error.Code == unknownMethod && scope != "auth" && scope != "web":
		// A daemon's methods are unknown once it is detached. Signing in again attaches it.
		return fault.New(fault.Authentication, "%s has dropped bosun's session or its daemon, or has no %s.", c.instance.Name, method).
			Fix("Check that deluged is version 2 and running, and that a proxy passes cookies on.")
	}
	return download.Refused(c.instance.Name, exception(answer.Error.Message))
}

// exception picks the sentence out of a Python failure, which may hold a whole traceback.
func exception(text string) string {
	lines := strings.Split(strings.TrimRight(text, "]\n "), "\n")
	last := lines[len(lines)-1]
	if at := strings.LastIndex(last, "Error"); at >= 0 {
		_, last, _ = strings.Cut(last[at:], ": ")
		return last
	}
	return ""
}

// ClientStatus implements media.DownloadClient.
func (c *Client) ClientStatus(ctx context.Context) (media.ClientStatus, error) {
	var settings struct {
		Down   float64 `json:"max_download_speed"`
		Up     float64 `json:"max_upload_speed"`
		Folder string  `json:"download_location"`
	}
	if err := c.call(ctx, "core.get_config_values", &settings, []string{"max_download_speed", "max_upload_speed", "download_location"}); err != nil {
		return media.ClientStatus{}, err
	}
	var session struct {
		Down     float64 `json:"payload_download_rate"`
		Up       float64 `json:"payload_upload_rate"`
		Incoming float64 `json:"net.has_incoming_connections"`
	}
	if err := c.call(ctx, "core.get_session_status", &session, []string{"payload_download_rate", "payload_upload_rate", "net.has_incoming_connections"}); err != nil {
		return media.ClientStatus{}, err
	}
	var free int64
	if err := c.call(ctx, "core.get_free_space", &free); err != nil {
		return media.ClientStatus{}, err
	}
	status := media.ClientStatus{
		Connection: media.Firewalled, DownSpeed: int64(session.Down), UpSpeed: int64(session.Up), SavePath: settings.Folder,
		Limits: media.SpeedLimits{Down: int64(max(settings.Down, 0) * 1024), Up: int64(max(settings.Up, 0) * 1024)},
	}
	if session.Incoming > 0 {
		status.Connection = media.Connected
	}
	if free >= 0 {
		status.Free = &free
	}
	return status, nil
}

// SetSpeedLimits implements media.DownloadClient.
func (c *Client) SetSpeedLimits(ctx context.Context, limits media.SpeedLimits) error {
	limit := func(bytes int64) int64 {
		if bytes == 0 {
			return -1
		}
		return download.KiB(bytes)
	}
	return c.call(ctx, "core.set_config", nil, object{"max_download_speed": limit(limits.Down), "max_upload_speed": limit(limits.Up)})
}
