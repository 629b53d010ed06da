// Package qbittorrent is the adapter for the Web API of qBittorrent 4 and 5.
package qbittorrent

import (
	"context"
	"net/http"
	"net/url"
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
	session  *upstream.Session
	lag      download.Lag
}

var _ media.TorrentClient = (*Client)(nil)

const loginPath = "auth/login"

// New returns a client. It opens no connection.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	dialect := upstream.Dialect{Marked: marked, Bare: bare, Refusal: c.refusal}
	if instance.APIKey.IsSet() {
		dialect.Authorize = func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+instance.APIKey.Reveal()) }
	}
	c.api, c.session = upstream.New(instance, dialect), upstream.NewSession(c.login)
	c.Link = upstream.NewLink(c.api, now, c.readVersion)
	return c
}

// Protocol implements media.DownloadClient.
func (*Client) Protocol() media.Protocol { return media.Torrent }

func (c *Client) readVersion(ctx context.Context) (string, error) {
	var text []byte
	if err := c.do(ctx, upstream.Request{Path: "app/version"}, &text); err != nil {
		return "", err
	}
	version, ok := strings.CutPrefix(string(text), "v")
	if !ok || major(version) == 0 {
		return "", download.Misshapen(c.instance.Name)
	}
	return redact.Label(version), nil
}

func major(version string) int {
	first, _, _ := strings.Cut(version, ".")
	number, _ := strconv.Atoi(first)
	return number
}

// login returns the session's cookies, whose name depends on the version and the port.
func (c *Client) login(ctx context.Context) (string, error) {
	if c.instance.APIKey.IsSet() {
		return "", nil
	}
	if !c.instance.Password.IsSet() {
		return "", c.tryProxySignIn(ctx)
	}

	var cookies []string
	var answer []byte
	err := c.api.Do(ctx, upstream.Request{
		Method: http.MethodPost, Path: loginPath, Harmless: true,
		// Costly, because a second try would count towards a ban.
		Costly: true,
		Form:   url.Values{"username": {c.instance.Username}, "password": {c.instance.Password.Reveal()}},
		Seen: func(_ int, header http.Header) {
			for _, cookie := range (&http.Response{Header: header}).Cookies() {
				cookies = append(cookies, cookie.Name+"="+cookie.Value)
			}
		},
	}, &answer)
	if err == nil && string(answer) == "Fails." { // Before 5.2, with status 200.
		return "", c.api.Rejected(http.StatusOK)
	}
	return strings.Join(cookies, "; "), err
}

// tryProxySignIn asks once, so that the session remembers a refusal. From 5.2, each
// request that carries a proxy's Basic header counts as a failed sign-in towards a ban.
func (c *Client) tryProxySignIn(ctx context.Context) error {
	if c.instance.ProxyScheme() != "basic" {
		return nil
	}

	err := c.api.Do(ctx, upstream.Request{Path: "app/version", Costly: true}, new([]byte))
	if fault.HasStatus(err, http.StatusUnauthorized) {
		return err
	}
	return nil
}

// tookProxyHeader reports whether qBittorrent itself refused a request that carried a proxy's Authorization header.
// From 5.2 it reads a Basic one as its own sign-in, and a Bearer one as its API key.
func (c *Client) tookProxyHeader(status int, body []byte) bool {
	if c.instance.APIKey.IsSet() || string(body) != http.StatusText(status) {
		return false
	}

	scheme := c.instance.ProxyScheme()
	return scheme == "basic" && status == http.StatusUnauthorized || scheme == "bearer" && status == http.StatusForbidden
}

func (c *Client) refusal(r upstream.Request, status int, body []byte) *fault.Error {
	name := c.instance.Name
	switch {
	case c.tookProxyHeader(status, body):
		return fault.New(fault.Authentication, "%s rejected the sign-in (%d). From 5.2, qBittorrent takes the Authorization header that is meant for the proxy as its own sign-in.", name, status).
			Fix("Have the proxy remove that header before it passes a request on (nginx: proxy_set_header Authorization \"\"). If it does already, check the sign-in and the port. %s",
				c.api.Rejected(status).Remedy)
	case status == http.StatusForbidden && r.Path == loginPath:
		return fault.New(fault.RateLimit, "%s has banned bosun's address after too many failed sign-ins, or a proxy refuses it (403).", name).
			Fix("Check %s, then restart qBittorrent or wait for the ban to end, an hour by default.", c.instance.Setting("PASSWORD"))
	case status == http.StatusUnauthorized:
		rejected := c.api.Rejected(status)
		return rejected.Fix("%s qBittorrent also answers so when the port in %s is not the one it listens on: "+
			"use the same port inside and outside its container, or turn off its Host header validation.", rejected.Remedy, c.instance.Setting("URL"))
	case status == http.StatusForbidden && c.instance.APIKey.IsSet():
		rejected := c.api.Rejected(status)
		return rejected.Fix("%s Before 5.2 there are no keys: set %s and %s instead.", rejected.Remedy, c.instance.Setting("USERNAME"), c.instance.Setting("PASSWORD"))
	case status == http.StatusConflict && strings.HasSuffix(r.Path, "Prio"):
		return fault.New(fault.Rejection, "%s has no order to change, because its queueing is off.", name).Fix("Turn on Torrent Queueing in Options > BitTorrent.")
	case status == http.StatusConflict && r.Path == addPath:
		return c.notAdded()
	}
	return nil
}

func (c *Client) signedIn(ctx context.Context, r upstream.Request, send func(upstream.Request) error) error {
	return c.session.Run(ctx, func(cookies string) error {
		if cookies != "" {
			r.Header = http.Header{"Cookie": {cookies}}
		}
		return send(r)
	})
}

func (c *Client) do(ctx context.Context, r upstream.Request, out any) error {
	return c.signedIn(ctx, r, func(r upstream.Request) error { return c.api.Do(ctx, r, out) })
}

// post returns the answer's text, which is empty for most writes.
func (c *Client) post(ctx context.Context, path string, form url.Values) (string, error) {
	var answer []byte
	err := c.do(ctx, upstream.Request{Method: http.MethodPost, Path: path, Form: form}, &answer)
	return string(answer), err
}

type serverState struct {
	Connection  string `json:"connection_status"`
	DownSpeed   int64  `json:"dl_info_speed"`
	UpSpeed     int64  `json:"up_info_speed"`
	DownLimit   int64  `json:"dl_rate_limit"`
	UpLimit     int64  `json:"up_rate_limit"`
	Alternative bool   `json:"use_alt_speed_limits"`
	Free        *int64 `json:"free_space_on_disk"`
}

func (c *Client) serverState(ctx context.Context) (*serverState, error) {
	var answer struct {
		State *serverState `json:"server_state"`
	}
	// Only this route has the free space. The torrents that come with it are passed over unread.
	err := c.do(ctx, upstream.Request{Path: "sync/maindata", Large: true}, &answer)
	if err == nil && answer.State == nil {
		err = download.Misshapen(c.instance.Name)
	}
	return answer.State, err
}

// ClientStatus implements media.DownloadClient.
func (c *Client) ClientStatus(ctx context.Context) (media.ClientStatus, error) {
	state, err := c.serverState(ctx)
	if err == nil && state.Free != nil && *state.Free <= 0 {
		// A new session says 0 until a background thread has measured the disk.
		time.Sleep(100 * time.Millisecond)
		state, err = c.serverState(ctx)
	}
	if err != nil {
		return media.ClientStatus{}, err
	}
	var savePath []byte
	if err := c.do(ctx, upstream.Request{Path: "app/defaultSavePath"}, &savePath); err != nil {
		return media.ClientStatus{}, err
	}
	status := media.ClientStatus{
		Connection: media.ConnectionUnknown, DownSpeed: state.DownSpeed, UpSpeed: state.UpSpeed, SavePath: string(savePath),
		Limits: media.SpeedLimits{Down: max(state.DownLimit, 0), Up: max(state.UpLimit, 0)}, Alternative: state.Alternative,
	}
	switch said := media.Connection(state.Connection); said {
	case media.Connected, media.Firewalled, media.Disconnected:
		status.Connection = said
	}
	if state.Free != nil && *state.Free >= 0 {
		status.Free = state.Free
	}
	return status, nil
}

// SetSpeedLimits implements media.DownloadClient.
func (c *Client) SetSpeedLimits(ctx context.Context, limits media.SpeedLimits) error {
	set := func(path string, limit int64) error {
		_, err := c.post(ctx, path, url.Values{"limit": {strconv.FormatInt(download.KiB(limit)*1024, 10)}})
		return err
	}
	if err := set("transfer/setDownloadLimit", limits.Down); err != nil {
		return err
	}
	if err := set("transfer/setUploadLimit", limits.Up); err != nil {
		return fault.New(fault.PartialFailure, "The download limit was set, but not the upload limit. %s", fault.From(err).Message)
	}
	return nil
}
