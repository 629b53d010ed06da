// Package plex is the adapter for Plex Media Server. It talks to the server alone, never to plex.tv.
package plex

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client is one Plex server. It implements media.Server.
type Client struct {
	upstream.Link
	*mediaserver.Indexer
	instance config.Instance
	api      *upstream.Client
}

var _ media.Server = (*Client)(nil)

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Authorize: func(r *http.Request) {
		r.Header.Set("X-Plex-Token", instance.APIKey.Reveal())
		r.Header.Set("X-Plex-Client-Identifier", "bosun")
		r.Header.Set("X-Plex-Product", "bosun")
	}})
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		about, err := c.About(ctx)
		return about.Version, err
	})
	c.Indexer = mediaserver.NewIndexer(now, c.Libraries, c.titles)
	return c
}

// get reads an answer's MediaContainer. An empty list is left out of it, so without this check any JSON would pass for one.
func get[T any](ctx context.Context, c *Client, r upstream.Request) (container T, err error) {
	var answer struct{ MediaContainer *T }
	if err := c.api.Do(ctx, r, &answer); err != nil {
		return container, err
	}
	if answer.MediaContainer == nil {
		return container, c.notPlex()
	}
	return *answer.MediaContainer, nil
}

func (c *Client) notPlex() error {
	return fault.New(fault.Unexpected, "%s did not answer as Plex does.", c.instance.Name).Fix("Check that %s is Plex's own address.", c.instance.Setting("URL"))
}

// About reads the root, because /identity answers without a token and so proves nothing.
func (c *Client) About(ctx context.Context) (media.ServerInfo, error) {
	root, err := get[struct {
		Name     string `json:"friendlyName"`
		Version  string `json:"version"`
		Platform string `json:"platform"`
	}](ctx, c, upstream.Request{})
	if err == nil && root.Version == "" {
		err = c.notPlex()
	}
	return media.ServerInfo{Name: redact.Label(root.Name), Version: redact.Plain(root.Version, 40), Platform: redact.Plain(root.Platform, 40)}, err
}

// Libraries implements media.Server.
func (c *Client) Libraries(ctx context.Context) (libraries []media.ServerLibrary, err error) {
	sections, err := get[struct {
		Directory []struct {
			Key        upstream.Text `json:"key"`
			Type       string        `json:"type"`
			Title      string        `json:"title"`
			Refreshing flag          `json:"refreshing"`
			ScannedAt  upstream.Text `json:"scannedAt"`
			Location   []location
		}
	}](ctx, c, upstream.Request{Path: "library/sections"})
	for _, s := range sections.Directory {
		libraries = append(libraries, media.ServerLibrary{
			ID: string(s.Key), Name: mediaserver.Name(s.Title), Holds: kindOf(s.Type), Folders: folders(s.Location),
			Scanning: s.Refreshing.on(), Scanned: media.Time(s.ScannedAt.Int()),
		})
	}
	return libraries, err
}

// Hidden implements media.Server. Only plex.tv knows whom a library is shared with.
func (c *Client) Hidden(context.Context) (map[string][]string, bool, error) { return nil, false, nil }

// Scan uses the GET that every version takes; the document's POST is recent.
func (c *Client) Scan(ctx context.Context, libraryID, folder string) error {
	if !isID(libraryID) {
		return mediaserver.NotAnID(c.instance.Name)
	}
	defer c.Drop()
	r := upstream.Request{Path: "library/sections/" + libraryID + "/refresh", Changes: true}
	if folder != "" {
		r.Query = url.Values{"path": {folder}}
	}
	return c.orGone(libraryID, c.api.Do(ctx, r, nil))
}

// Refresh implements media.Server.
func (c *Client) Refresh(ctx context.Context, id string) error {
	if !isID(id) {
		return mediaserver.NotAnID(c.instance.Name)
	}
	defer c.Drop()
	return c.orGone(id, c.api.Do(ctx, upstream.Request{Method: http.MethodPut, Path: "library/metadata/" + id + "/refresh"}, nil))
}

// isID refuses "all" and "1,2", both of which Plex would act on.
func isID(id string) bool {
	n, err := strconv.ParseInt(id, 10, 64)
	return err == nil && n > 0 && strings.Trim(id, "0123456789") == ""
}

func (c *Client) orGone(id string, err error) error {
	if fault.HasStatus(err, http.StatusNotFound) {
		return mediaserver.Gone(c.instance.Name, id)
	}
	return err
}
