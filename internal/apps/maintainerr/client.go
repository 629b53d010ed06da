// Package maintainerr is the adapter for Maintainerr 3. Its media ids are the
// media server's. Its exported types are shown to callers as they are.
package maintainerr

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/redact"
)

// lockWait is how long Maintainerr holds a change while a run has its lock.
const lockWait = 30 * time.Second

// Client is one Maintainerr, which takes no credential.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Bare: bare, Explain: explain, Refusal: c.refusal})
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		about, err := c.About(ctx)
		return about.Version, err
	})
	return c
}

func explain(body []byte) string {
	var refusal struct {
		Message string `json:"message"`
	}
	_ = json.Unmarshal(body, &refusal) // Any other body has no reason to quote.
	return redact.Message(refusal.Message)
}

func (c *Client) refusal(request upstream.Request, status int, body []byte) *fault.Error {
	switch {
	case status == http.StatusConflict:
		return fault.New(fault.Conflict, "%s refused (409). It said: %s", c.instance.Name, explain(body)).Fix("Read status, and try again when nothing is running.")
	case status == http.StatusForbidden && strings.HasPrefix(request.Path, "media-server") && explain(body) != "":
		return fault.New(fault.Conflict, "%s has no media server set up (403).", c.instance.Name).Fix("Connect one in Maintainerr's settings.")
	case status == http.StatusServiceUnavailable && strings.HasPrefix(request.Path, "media-server") && explain(body) != "":
		return c.noMediaServer()
	}
	return nil
}

// About is Maintainerr's version.
type About struct {
	Version         string `json:"version"`
	UpdateAvailable bool   `json:"updateAvailable"`
}

// FirstSparingVersion is the first that leaves an excluded item alone while it is still in a collection.
const FirstSparingVersion = "3.22.1"

// SparesExcluded is false for an older version, and for a build without a version number.
func (a About) SparesExcluded() bool {
	version := make([]int, 3)
	if _, err := fmt.Sscanf(a.Version, "%d.%d.%d", &version[0], &version[1], &version[2]); err != nil {
		return false
	}
	return slices.Compare(version, []int{3, 22, 1}) >= 0
}

// About reads JSON that is labelled as HTML.
func (c *Client) About(ctx context.Context) (about About, err error) {
	var body []byte
	if err := c.api.Get(ctx, "app/status", nil, &body); err != nil {
		return about, err
	}
	if json.Unmarshal(body, &about) != nil || about.Version == "" {
		return About{}, c.notMaintainerr()
	}
	about.Version = redact.Plain(about.Version, 40)
	return about, nil
}

func (c *Client) notMaintainerr() error {
	return fault.New(fault.Unexpected, "%s did not answer as Maintainerr 3 does.", c.instance.Name).
		Fix("Check that %s is Maintainerr's own address, and its version.", c.instance.Setting("URL"))
}

// act sends a change whose failure is a success with code 0.
func (c *Client) act(ctx context.Context, method, path string, body any) error {
	var result struct {
		Code    *int   `json:"code"`
		Message string `json:"message"`
	}
	switch err := c.api.Do(ctx, upstream.Request{Method: method, Path: path, Body: body, Patience: lockWait}, &result); {
	case err != nil:
		return err
	case result.Code == nil:
		return c.notMaintainerr()
	case *result.Code != 1:
		return fault.New(fault.Rejection, "%s refused. It said: %s", c.instance.Name, redact.Message(result.Message)).Fix("See Maintainerr's own log for the cause.")
	}
	return nil
}
