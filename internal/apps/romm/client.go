// Package romm is the adapter for RomM 5. Its answers hold paths, users' notes
// and artwork addresses with scrapers' logins in them, which are never decoded.
package romm

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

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
	// session is for a password, which goes with every request: it is tried alone first, and never again once rejected.
	session *upstream.Session
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Authorize: c.authorize, Explain: explain, Refusal: c.refusal})
	c.Link = upstream.NewLink(c.api, now, c.readVersion)
	c.session = upstream.NewSession(func(ctx context.Context) (string, error) { return "", c.identify(ctx) })
	return c
}

func (c *Client) authorize(r *http.Request) {
	if c.instance.APIKey.IsSet() {
		r.Header.Set("Authorization", "Bearer "+c.instance.APIKey.Reveal())
	} else {
		r.SetBasicAuth(c.instance.Username, c.instance.Password.Reveal())
	}
}

// identify proves the credential. Only a valid token can be too narrow.
func (c *Client) identify(ctx context.Context) error {
	if err := c.api.Get(ctx, "users/me", nil, nil); !fault.Is(err, fault.NotPermitted) {
		return err
	}
	return nil
}

func (c *Client) signedIn(ctx context.Context, call func() error) error {
	if c.instance.APIKey.IsSet() {
		return call()
	}
	return c.session.Run(ctx, func(string) error { return call() })
}

func (c *Client) do(ctx context.Context, r upstream.Request, out any) error {
	return c.signedIn(ctx, func() error { return c.api.Do(ctx, r, out) })
}

func list[Row, T any](ctx context.Context, c *Client, path string, query url.Values, convert func(*Row) T) (all []T, err error) {
	err = c.signedIn(ctx, func() (err error) {
		all, err = upstream.List(ctx, c.api, upstream.Request{Path: path, Query: query}, convert)
		return err
	})
	return all, err
}

func explain(body []byte) string {
	var refusal struct {
		Detail string `json:"detail"`
	}
	_ = json.Unmarshal(body, &refusal) // A list in its place repeats the input, and is left out.
	return redact.Message(refusal.Detail)
}

func (c *Client) refusal(_ upstream.Request, status int, body []byte) *fault.Error {
	switch said := explain(body); {
	case status == http.StatusForbidden && said != "":
		return fault.New(fault.NotPermitted, "%s does not let this account or token do that. It said: %s", c.instance.Name, said).
			Fix("Give the token the scope for it in RomM. A collection can only be changed by its owner.")
	case status == http.StatusNotFound:
		return fault.New(fault.InvalidInput, "%s said: %s", c.instance.Name, said).Fix("Read it again for a current id.")
	}
	return nil
}

func (c *Client) readVersion(ctx context.Context) (string, error) {
	// The heartbeat answers anyone.
	if err := c.signedIn(ctx, func() error { return c.identify(ctx) }); err != nil {
		return "", err
	}
	var heartbeat struct {
		System struct {
			Version string `json:"VERSION"`
		} `json:"SYSTEM"`
	}
	err := c.api.Get(ctx, "heartbeat", nil, &heartbeat)
	if err == nil && heartbeat.System.Version == "" {
		err = c.api.Lacks("a version")
	}
	return redact.Label(heartbeat.System.Version), err
}

// Counts sizes the library.
func (c *Client) Counts(ctx context.Context) (media.GameCounts, error) {
	var stats struct {
		Platforms int   `json:"PLATFORMS"`
		Games     int   `json:"ROMS"`
		Saves     int   `json:"SAVES"`
		Size      int64 `json:"TOTAL_FILESIZE_BYTES"`
	}
	err := c.do(ctx, upstream.Request{Path: "stats"}, &stats)
	return media.GameCounts(stats), err
}

// Tasks lists the work that is waiting, running or lately ended.
func (c *Client) Tasks(ctx context.Context) ([]media.GameTask, error) {
	type taskJSON struct {
		Name    string     `json:"task_name"`
		Status  string     `json:"status"`
		Started media.Time `json:"started_at"`
		Ended   media.Time `json:"ended_at"`
	}
	return list(ctx, c, "tasks/status", nil, func(row *taskJSON) media.GameTask {
		return media.GameTask{Name: redact.Name(row.Name), Status: redact.Label(row.Status), Started: row.Started, Ended: row.Ended}
	})
}
