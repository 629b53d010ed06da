// Package tracearr is the adapter for Tracearr's public API. It uses version 1,
// which every release has, for all but a title's watchers and the whole history. Its exported types
// are shown to callers as they are.
package tracearr

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const v1 = "v1/public/"

// Client is one Tracearr.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
	now      func() time.Time

	// archiveLock is a channel, so that a call can stop waiting for it.
	archiveLock chan struct{}
	archive     archive
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance, now: now, archiveLock: make(chan struct{}, 1)}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Authorize: func(r *http.Request) {
		r.Header.Set("Authorization", "Bearer "+instance.APIKey.Reveal())
	}})
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		health, err := c.readHealth(ctx)
		return health.Version, err
	})
	return c
}

func (c *Client) notTracearr() error {
	return fault.New(fault.Unexpected, "%s did not answer as Tracearr does.", c.instance.Name).Fix("Check that %s is Tracearr's own address.", c.instance.Setting("URL"))
}

// Status is Tracearr's state and its totals.
type Status struct {
	Version    string   `json:"version"`
	Users      int      `json:"users"`
	Plays      int      `json:"playsIn30Days"`
	Violations int      `json:"violationsIn7Days"`
	Servers    []Server `json:"servers"`
}

// Server is a media server that Tracearr watches.
type Server struct {
	ID      string `json:"-"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	Online  bool   `json:"online"`
	Streams int    `json:"activeStreams"`
}

func (c *Client) readHealth(ctx context.Context) (Status, error) {
	var health struct {
		Status  string `json:"status"`
		Version string `json:"version"`
		Servers []struct {
			ID      string `json:"id"`
			Name    string `json:"name"`
			Type    string `json:"type"`
			Online  bool   `json:"online"`
			Streams int    `json:"activeStreams"`
		} `json:"servers"`
	}
	if err := c.api.Get(ctx, v1+"health", nil, &health); err != nil {
		return Status{}, err
	}
	if health.Status == "" {
		return Status{}, c.notTracearr()
	}

	status := Status{Version: word(health.Version)}
	for _, s := range health.Servers {
		status.Servers = append(status.Servers, Server{ID: s.ID, Name: redact.Label(s.Name), Type: word(s.Type), Online: s.Online, Streams: s.Streams})
	}
	return status, nil
}

// Status reads the state and the totals.
func (c *Client) Status(ctx context.Context) (Status, error) {
	status, err := c.readHealth(ctx)
	if err != nil {
		return status, err
	}
	var stats struct {
		Users      upstream.Text `json:"totalUsers"`
		Sessions   upstream.Text `json:"totalSessions"`
		Violations upstream.Text `json:"recentViolations"`
	}
	err = c.api.Get(ctx, v1+"stats", nil, &stats)
	status.Users, status.Plays, status.Violations = number(stats.Users), number(stats.Sessions), number(stats.Violations)
	return status, err
}

func word(text string) string { return redact.Plain(text, 40) }

// number reads a count, which arrives as a string when the database has summed it.
func number(text upstream.Text) int { return int(text.Int()) }

// list reads a list's records, and its total if it is paged.
func list[Wire, T any](ctx context.Context, c *Client, route string, query url.Values, convert func(*Wire) T) (page media.Page[T], err error) {
	var answer struct {
		Data *[]Wire `json:"data"`
		Meta struct {
			Total upstream.Text `json:"total"`
		} `json:"meta"`
	}
	if err := c.api.Get(ctx, v1+route, query, &answer); err != nil {
		return page, err
	}
	if answer.Data == nil {
		return page, c.notTracearr()
	}
	for i := range *answer.Data {
		page.Records = append(page.Records, convert(&(*answer.Data)[i]))
	}
	page.Total = number(answer.Meta.Total)
	return page, nil
}

// paging asks for one page. Of the filters, in pairs of name and value, it leaves out the blank.
func paging(page, size int, filters ...string) url.Values {
	query := url.Values{"page": {strconv.Itoa(page)}, "pageSize": {strconv.Itoa(size)}}
	for i := 0; i < len(filters); i += 2 {
		if filters[i+1] != "" {
			query.Set(filters[i], filters[i+1])
		}
	}
	return query
}
