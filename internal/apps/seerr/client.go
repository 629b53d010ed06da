// Package seerr is the adapter for Seerr, Jellyseerr and Overseerr. Its JSON
// shapes are the allow-list: a field that they do not name is never decoded,
// and no text of a refusal is ever quoted.
package seerr

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/cache"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Owner is the user that the API key itself stands for, who sees every request.
const Owner = 1

const settingsAge = 300 * time.Second

// Client talks to one instance as one user.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
	// confined is set on a client for one person, and noUser too if they have no user here.
	confined bool
	noUser   *fault.Error
	// user is 0 for the key's own.
	user      int
	settings  *cache.Value[settings]
	genres    *cache.Map[[]media.Named]
	described *cache.Map[media.OutsideTitle]
}

// New returns a client that acts as the instance's user. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance, user: instance.UserID}
	c.api = upstream.New(instance, upstream.Dialect{
		Marked:    Marked,
		Authorize: func(r *http.Request) { r.Header.Set("X-Api-Key", instance.APIKey.Reveal()) },
		Refusal:   c.refusal,
	})
	c.settings = cache.NewValue(now, func(ctx context.Context) (s settings, err error) {
		err = c.get(ctx, "settings/public", &s)
		return s, err
	})
	c.genres = cache.NewMap[[]media.Named](2, genresAge, now)
	c.described = cache.NewMap[media.OutsideTitle](describedLimit, describedAge, now)
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		// The status route takes any key.
		if _, err := c.me(ctx); err != nil {
			return "", err
		}
		return c.Version(ctx)
	})
	return c
}

// As returns a client that acts as that user, or this one for 0. A confined client stays who it is.
func (c *Client) As(user int) *Client {
	if c.confined {
		return c
	}

	other := *c
	other.user = cmp.Or(user, c.user)
	return &other
}

// User is the id of the user that the client acts as, or 0 if it has none.
func (c *Client) User() int {
	if c.noUser != nil {
		return 0
	}
	return cmp.Or(c.user, Owner)
}

// IsOwner reports whether the client acts as the owner, who has every permission.
func (c *Client) IsOwner() bool { return c.User() == Owner }

func actingAs(user int, r upstream.Request) upstream.Request {
	if user != 0 {
		r.Header = http.Header{"X-Api-User": {strconv.Itoa(user)}}
	}
	return r
}

func (c *Client) do(ctx context.Context, r upstream.Request, out any) error {
	if err := c.permit(r); err != nil {
		return err
	}

	err := c.api.Do(ctx, actingAs(c.user, r), out)
	if failure := fault.From(err); failure != nil && failure.Reason == bareRefusal {
		return c.explain(ctx, r, failure.Status)
	}
	return err
}

func (c *Client) get(ctx context.Context, path string, out any) error {
	return c.do(ctx, upstream.Request{Path: path}, out)
}

// Version reads the server's version. It proves nothing about the key.
func (c *Client) Version(ctx context.Context) (string, error) {
	var status struct {
		Version string `json:"version"`
	}
	if err := c.get(ctx, "status", &status); err != nil {
		return "", err
	}
	if status.Version == "" {
		return "", c.misshapen("status")
	}
	return redact.Plain(status.Version, redact.LabelCap), nil
}

type settings struct {
	// MediaServerType is missing on Overseerr, and nothing else tells it apart: version numbers overlap.
	MediaServerType *int `json:"mediaServerType"`
	Movie4K         bool `json:"movie4kEnabled"`
	Series4K        bool `json:"series4kEnabled"`
	PartialRequests bool `json:"partialRequestsEnabled"`
	Specials        bool `json:"enableSpecialEpisodes"`
	// Region is Overseerr's name for DiscoverRegion.
	DiscoverRegion string `json:"discoverRegion"`
	Region         string `json:"region"`
}

// Settings returns what the server allows, as read in the last five minutes.
func (c *Client) Settings(ctx context.Context) (media.RequestSettings, error) {
	s, err := c.settings.Get(ctx, settingsAge)
	if err != nil {
		return media.RequestSettings{MediaServer: "unrecognized"}, err
	}
	server := "plex"
	if s.MediaServerType != nil {
		server = nth(*s.MediaServerType, "unrecognized", "plex", "jellyfin", "emby")
	}
	return media.RequestSettings{
		MediaServer: server, Movie4K: s.Movie4K, Series4K: s.Series4K, PartialRequests: s.PartialRequests, Specials: s.Specials,
	}, nil
}

// nth names a code that counts from 1.
func nth[T any](code int, otherwise T, names ...T) T {
	if code < 1 || code > len(names) {
		return otherwise
	}
	return names[code-1]
}
