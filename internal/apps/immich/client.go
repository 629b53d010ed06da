// Package immich is the adapter for Immich 2 and 3. Coordinates, paths, e-mail
// addresses and birth dates are in its answers, and are never decoded.
package immich

import (
	"context"
	"fmt"
	"net/http"
	"strings"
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
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{
		Marked: marked, Bare: bare,
		Authorize: func(r *http.Request) { r.Header.Set("X-Api-Key", instance.APIKey.Reveal()) },
		Explain:   explain, Refusal: c.refusal,
	})
	c.Link = upstream.NewLink(c.api, now, c.readVersion)
	return c
}

func (c *Client) readVersion(ctx context.Context) (string, error) {
	var version struct {
		Major int `json:"major"`
		Minor int `json:"minor"`
		Patch int `json:"patch"`
	}
	if err := c.api.Get(ctx, "server/version", nil, &version); err != nil {
		return "", err
	}
	if version.Major == 0 {
		return "", c.api.Lacks("a version")
	}
	// The version is told to anyone. This route takes any key, however narrow.
	if err := c.api.Get(ctx, "api-keys/me", nil, nil); err != nil {
		return "", err
	}
	return fmt.Sprintf("%d.%d.%d", version.Major, version.Minor, version.Patch), nil
}

func explain(body []byte) string {
	var refusal struct {
		Message any `json:"message"` // A text, or a list of them.
	}
	if json.Unmarshal(body, &refusal) != nil || refusal.Message == nil {
		return ""
	}
	return redact.Message(fmt.Sprint(refusal.Message))
}

// refusal tells a key that is too narrow from one that is wrong. Immich answers 400 for a record that is not there.
func (c *Client) refusal(_ upstream.Request, status int, body []byte) *fault.Error {
	said, name := explain(body), c.instance.Name
	permission, narrow := strings.CutPrefix(said, "Missing required permission: ")
	switch {
	case status == http.StatusForbidden && narrow:
		return fault.New(fault.NotPermitted, "%s's API key lacks the permission %s.", name, permission).Fix("Add it to the key in Immich's %s.", c.instance.App.KeyPlace)
	case status == http.StatusForbidden && said == "Forbidden":
		return fault.New(fault.NotPermitted, "%s keeps that for administrators.", name).Fix("Set %s to an administrator's key.", c.instance.Setting("API_KEY"))
	case status == http.StatusBadRequest && strings.HasPrefix(said, "Not found or no "):
		return fault.New(fault.InvalidInput, "%s has no such record, or the key's user may not use it.", name).Fix("Read it again for a current id.")
	}
	return nil
}

// route puts an id into a path. Only a UUID will do: "statistics", for one, is a route beside the assets.
func route(format, id string) (string, error) {
	if !upstream.IsUUID(id) {
		return "", fault.New(fault.InvalidInput, "%q is not an Immich id.", redact.Plain(id, 40)).Fix("Give it exactly as an earlier result showed it.")
	}
	return fmt.Sprintf(format, id), nil
}

// Storage returns the disk that uploads go to.
func (c *Client) Storage(ctx context.Context) (media.Disk, error) {
	var disk struct {
		Free  *int64 `json:"diskAvailableRaw"`
		Total *int64 `json:"diskSizeRaw"`
	}
	err := c.api.Get(ctx, "server/storage", nil, &disk)
	return media.Disk{Label: "uploads", Free: disk.Free, Total: disk.Total}, err
}

// Counts counts the assets of the key's user or, for an administrator, everyone's.
func (c *Client) Counts(ctx context.Context, everyone bool) (media.PhotoCounts, error) {
	var counts struct {
		Images int   `json:"images"`
		Photos int   `json:"photos"`
		Videos *int  `json:"videos"`
		Usage  int64 `json:"usage"`
	}
	path := "assets/statistics"
	if everyone {
		path = "server/statistics"
	}
	if err := c.api.Get(ctx, path, nil, &counts); err != nil {
		return media.PhotoCounts{}, err
	}
	if counts.Videos == nil {
		return media.PhotoCounts{}, c.api.Lacks("counts")
	}
	return media.PhotoCounts{Photos: counts.Images + counts.Photos, Videos: *counts.Videos, Size: counts.Usage}, nil
}

// Queues lists the kinds of background work.
func (c *Client) Queues(ctx context.Context) ([]media.PhotoQueue, error) {
	type queueJSON struct {
		Name   string `json:"name"`
		Paused bool   `json:"isPaused"`
		Jobs   struct {
			Active  int `json:"active"`
			Waiting int `json:"waiting"`
			Delayed int `json:"delayed"`
			Paused  int `json:"paused"`
			Failed  int `json:"failed"`
		} `json:"statistics"`
	}
	return upstream.List(ctx, c.api, upstream.Request{Path: "queues"}, func(row *queueJSON) media.PhotoQueue {
		jobs := row.Jobs
		return media.PhotoQueue{Name: redact.Name(row.Name), Paused: row.Paused, Active: jobs.Active, Waiting: jobs.Waiting + jobs.Delayed + jobs.Paused, Failed: jobs.Failed}
	})
}

// Libraries lists the external libraries.
func (c *Client) Libraries(ctx context.Context) ([]media.PhotoLibrary, error) {
	type libraryJSON struct {
		ID        string     `json:"id"`
		Name      string     `json:"name"`
		Refreshed media.Time `json:"refreshedAt"`
	}
	return upstream.List(ctx, c.api, upstream.Request{Path: "libraries"}, func(row *libraryJSON) media.PhotoLibrary {
		return media.PhotoLibrary{ID: row.ID, Name: redact.Name(row.Name), Scanned: row.Refreshed}
	})
}

// Scan queues a scan of an external library.
func (c *Client) Scan(ctx context.Context, libraryID string) error {
	path, err := route("libraries/%s/scan", libraryID)
	if err != nil {
		return err
	}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: path}, nil)
}
