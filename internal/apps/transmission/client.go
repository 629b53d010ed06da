// Package transmission is the adapter for Transmission 3 and 4, in the RPC dialect that both speak.
package transmission

import (
	"context"
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const sessionHeader = "X-Transmission-Session-Id"

// Client talks to one instance.
type Client struct {
	upstream.Link
	instance  config.Instance
	api       *upstream.Client
	signIn    *upstream.Session
	sessionID atomic.Pointer[string]
	lag       download.Lag
}

var _ media.TorrentClient = (*Client)(nil)

type object = map[string]any

// New returns a client. It opens no connection.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	dialect := upstream.Dialect{Marked: marked, Refusal: c.refusal}
	if instance.Password.IsSet() {
		dialect.Authorize = func(r *http.Request) { r.SetBasicAuth(instance.Username, instance.Password.Reveal()) }
	}
	c.api = upstream.New(instance, dialect)
	// There is no login, but wrong passwords add up to a lock-out, so one call proves it for all.
	c.signIn = upstream.NewSession(func(ctx context.Context) (string, error) {
		return "", c.send(ctx, "session-get", object{"fields": []string{"version"}}, nil)
	})
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		s, err := c.settings(ctx)
		version, _, _ := strings.Cut(s.Version, " ")
		return redact.Label(version), err
	})
	return c
}

// Protocol implements media.DownloadClient.
func (*Client) Protocol() media.Protocol { return media.Torrent }

func (c *Client) refusal(_ upstream.Request, status int, _ []byte) *fault.Error {
	switch status {
	case http.StatusForbidden:
		return fault.New(fault.Rejection, "%s, or a proxy in front of it, does not let bosun's address in (403).", c.instance.Name).
			Fix("Add the address to Transmission's rpc-whitelist. After too many failed sign-ins, restart Transmission.")
	case http.StatusMisdirectedRequest:
		return fault.New(fault.Rejection, "%s does not answer to that host name (421).", c.instance.Name).
			Fix("Add the name in %s to Transmission's rpc-host-whitelist.", c.instance.Setting("URL"))
	}
	return nil
}

func (c *Client) call(ctx context.Context, method string, arguments object, out any) error {
	return c.signIn.Run(ctx, func(string) error { return c.send(ctx, method, arguments, out) })
}

func (c *Client) send(ctx context.Context, method string, arguments object, out any) (err error) {
	answer := struct {
		Result    string `json:"result"`
		Arguments any    `json:"arguments"`
	}{Arguments: out}
	r := upstream.Request{
		Method: http.MethodPost, Path: "rpc", Body: object{"method": method, "arguments": arguments}, Large: true,
		Harmless: strings.HasSuffix(method, "-get") || method == "session-stats" || method == "free-space",
		Seen: func(status int, header http.Header) {
			if status == http.StatusConflict {
				c.sessionID.Store(new(header.Get(sessionHeader)))
			}
		},
	}
	// A 409 hands out a new session id, and means that nothing was done.
	for range 2 {
		if id := c.sessionID.Load(); id != nil {
			r.Header = http.Header{sessionHeader: {*id}}
		}
		if err = c.api.Do(ctx, r, &answer); !fault.HasStatus(err, http.StatusConflict) {
			break
		}
	}
	switch {
	case err != nil || answer.Result == "success":
		return err
	case answer.Result == "":
		return download.Misshapen(c.instance.Name)
	}
	return download.Refused(c.instance.Name, answer.Result)
}

type settings struct {
	Version      string  `json:"version"`
	Folder       string  `json:"download-dir"`
	Down         float64 `json:"speed-limit-down"`
	DownLimited  bool    `json:"speed-limit-down-enabled"`
	Up           float64 `json:"speed-limit-up"`
	UpLimited    bool    `json:"speed-limit-up-enabled"`
	Alternative  bool    `json:"alt-speed-enabled"`
	AltDown      float64 `json:"alt-speed-down"`
	AltUp        float64 `json:"alt-speed-up"`
	RatioGoal    float64 `json:"seedRatioLimit"`
	RatioLimited bool    `json:"seedRatioLimited"`
}

func (c *Client) settings(ctx context.Context) (s settings, err error) {
	if err = c.call(ctx, "session-get", object{}, &s); err == nil && s.Version == "" {
		err = download.Misshapen(c.instance.Name)
	}
	return s, err
}

const kilobyte = 1000

// limit gives Transmission's limit of 0, which stops all traffic, as one byte a second.
func limit(kilobytes float64, enabled bool) int64 {
	if !enabled {
		return 0
	}
	return max(int64(kilobytes*kilobyte), 1)
}

// ClientStatus implements media.DownloadClient.
func (c *Client) ClientStatus(ctx context.Context) (media.ClientStatus, error) {
	s, err := c.settings(ctx)
	if err != nil {
		return media.ClientStatus{}, err
	}
	var speeds struct {
		Down int64 `json:"downloadSpeed"`
		Up   int64 `json:"uploadSpeed"`
	}
	if err := c.call(ctx, "session-stats", object{}, &speeds); err != nil {
		return media.ClientStatus{}, err
	}
	status := media.ClientStatus{
		Connection: media.ConnectionUnknown, DownSpeed: speeds.Down, UpSpeed: speeds.Up, SavePath: s.Folder, Alternative: s.Alternative,
		Limits: media.SpeedLimits{Down: limit(s.Down, s.DownLimited), Up: limit(s.Up, s.UpLimited)},
	}
	if s.Alternative {
		status.Limits = media.SpeedLimits{Down: limit(s.AltDown, true), Up: limit(s.AltUp, true)}
	}
	var space struct {
		Free *int64 `json:"size-bytes"`
	}
	// A folder that does not exist yet is a refusal.
	if err := c.call(ctx, "free-space", object{"path": s.Folder}, &space); err != nil && (!fault.Is(err, fault.Rejection) || fault.From(err).Status != 0) {
		return media.ClientStatus{}, err
	}
	if space.Free != nil && *space.Free >= 0 {
		status.Free = space.Free
	}
	return status, nil
}

// SetSpeedLimits implements media.DownloadClient.
func (c *Client) SetSpeedLimits(ctx context.Context, limits media.SpeedLimits) error {
	s, err := c.settings(ctx)
	if err != nil {
		return fault.Unsent(err)
	}
	changes := object{}
	for direction, bytes := range map[string]int64{"down": limits.Down, "up": limits.Up} {
		kilobytes := int64(math.Round(float64(bytes) / kilobyte))
		switch {
		case s.Alternative && bytes == 0:
			return fault.New(fault.Rejection, "%s is on its alternative limits, where 0 would stop all traffic.", c.instance.Name).
				Fix("Give a limit, or turn the alternative limits off in Transmission.")
		case s.Alternative:
			changes["alt-speed-"+direction] = kilobytes
		case bytes > 0:
			changes["speed-limit-"+direction], changes["speed-limit-"+direction+"-enabled"] = kilobytes, true
		default:
			changes["speed-limit-"+direction+"-enabled"] = false
		}
	}
	return c.call(ctx, "session-set", changes, nil)
}
