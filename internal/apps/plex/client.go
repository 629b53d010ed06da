// Package plex is the adapter for Plex Media Server. It contacts plex.tv only where the owner has turned that on.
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
	"bosun/internal/cache"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	product     = "bosun"
	tokenHeader = "X-Plex-Token"
)

// Client is one Plex server.
type Client struct {
	upstream.Link
	*mediaserver.Indexer
	instance config.Instance
	api      *upstream.Client
	now      func() time.Time

	// token decides whose watch state and playlists the server shows.
	token config.Secret
	// directory is nil while plex.tv is off.
	directory *directory
	lostPlays *cache.Value[[]historyRow]
	listings  *mediaserver.Listings
	tags      tagMemory
}

var (
	_ media.Server       = (*Client)(nil)
	_ media.ListKeeper   = (*Client)(nil)
	_ config.AccountUser = (*Client)(nil)
)

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance, now: now, token: instance.APIKey}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Authorize: func(r *http.Request) {
		if instance.APIKey.IsSet() {
			r.Header.Set(tokenHeader, instance.APIKey.Reveal())
		}
		r.Header.Set("X-Plex-Client-Identifier", product)
		r.Header.Set("X-Plex-Product", product)
	}})
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		about, err := c.About(ctx)
		return about.Version, err
	})
	c.Indexer = mediaserver.NewIndexer(now, c.Libraries, c.titles)
	c.lostPlays = cache.NewValue(now, c.readLostPlays)
	c.listings = mediaserver.NewListings(now, c.readListings)

	if instance.UseAccounts {
		c.directory = newDirectory(c)
	}
	return c
}

// Close drops idle connections.
func (c *Client) Close() {
	c.Link.Close()
	if c.directory != nil {
		c.directory.tv.api.Close()
	}
}

// as returns a client whose reads are another user's. Plex has no other way to ask for their state.
func (c *Client) as(token config.Secret) *Client {
	return &Client{instance: c.instance, api: c.api, now: c.now, token: token}
}

// machineID is the id that plex.tv knows the server by. It takes no token.
func (c *Client) machineID(ctx context.Context) (string, error) {
	identity, err := get[struct {
		ID string `json:"machineIdentifier"`
	}](ctx, c, upstream.Request{Path: "identity"})
	if err != nil {
		return "", err
	}

	id, err := upstream.Segment("The server's id", identity.ID)
	if err != nil {
		return "", c.notPlex()
	}
	return id, nil
}

// get reads an answer's MediaContainer. An empty list is left out of it, so without this check any JSON would pass for one.
func get[T any](ctx context.Context, c *Client, r upstream.Request) (container T, err error) {
	if r.Header == nil {
		r.Header = http.Header{}
	}
	if c.token.IsSet() {
		r.Header.Set(tokenHeader, c.token.Reveal())
	}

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
		ID       string `json:"machineIdentifier"`
		Name     string `json:"friendlyName"`
		Version  string `json:"version"`
		Platform string `json:"platform"`
	}](ctx, c, upstream.Request{})
	if err == nil && root.Version == "" {
		err = c.notPlex()
	}
	return media.ServerInfo{ID: root.ID, Name: redact.Label(root.Name), Version: redact.Plain(root.Version, 40), Platform: redact.Plain(root.Platform, 40)}, err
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
