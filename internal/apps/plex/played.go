package plex

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

var _ media.Marker = (*Client)(nil)

// libraryProvider is the part of the server that holds its libraries.
const libraryProvider = "com.plexapp.plugins.library"

// readOwn reads with an account's own token, and fails for an account that has none.
func readOwn[T any](ctx context.Context, c *Client, accountID string, read func(*Client) (T, error)) (T, error) {
	theirs, err := readAccount(ctx, c, accountID, read)
	if err != nil || theirs.read {
		return theirs.value, err
	}

	refusal := fault.New(fault.Unconfigured, "%s takes someone's marks and playlists only with their own token, and bosun has none for this account.", c.instance.Name)
	switch {
	case c.directory == nil:
		refusal = refusal.Fix("Turn on plex.tv with `bosun setup %s` or under Apps in the dashboard, or do it in Plex.", c.instance.Name)
	case theirs.user.gap == gapPIN:
		refusal = refusal.Fix("Share the libraries with them under Manage Library Access in Plex, remove the profile's PIN, or do it in Plex.")
	default:
		refusal = refusal.Fix("Share the libraries with them again in Plex, or do it in Plex.")
	}
	return theirs.value, refusal
}

// writeAs sends a write with an account's own token. A read tries the token first, since a write is never sent again.
func (c *Client) writeAs(ctx context.Context, accountID string, request upstream.Request) error {
	as, err := readOwn(ctx, c, accountID, func(as *Client) (*Client, error) {
		_, err := as.Libraries(ctx)
		return as, err
	})
	if err != nil {
		return fault.Unsent(err)
	}

	if as.token.IsSet() {
		request.Header = http.Header{tokenHeader: {as.token.Reveal()}}
	}
	return c.api.Do(ctx, request, nil)
}

// Marks implements media.Marker.
func (c *Client) Marks(ctx context.Context, accountID string, ids []string) ([]media.ItemMark, error) {
	return readOwn(ctx, c, accountID, func(as *Client) (marks []media.ItemMark, err error) {
		err = as.recordsWith(ctx, append([]string{}, ids...), stateQuery(), func(m *metadata) {
			marks = append(marks, media.ItemMark{ID: string(m.RatingKey), Mark: m.mark()})
		})
		return marks, err
	})
}

func (m *metadata) mark() media.Mark {
	mark := media.Mark{Watched: m.ViewCount.Int() > 0, Plays: int(m.ViewCount.Int()), Position: m.ViewOffset.Int()}

	// A date without a count or a position stands for no play.
	if !mark.Blank() {
		mark.LastPlayed = media.Time(m.LastViewedAt.Int())
	}
	return mark
}

// SetWatched implements media.Marker.
func (c *Client) SetWatched(ctx context.Context, accountID, id string, watched bool) error {
	request := upstream.Request{Method: http.MethodPut, Path: ":/unscrobble", Query: url.Values{}}
	if watched {
		request.Path = ":/scrobble"
	}
	return c.writeRecord(ctx, accountID, id, request)
}

// RestoreMark implements media.Marker.
func (c *Client) RestoreMark(ctx context.Context, accountID, id string, mark media.Mark) error {
	query := url.Values{"time": {strconv.FormatInt(mark.Position, 10)}, "state": {"stopped"}}
	return c.writeRecord(ctx, accountID, id, upstream.Request{Path: ":/progress", Query: query, Changes: true})
}

// RestoresPlays implements media.Marker. No route of Plex's sets a count or a date.
func (c *Client) RestoresPlays() bool { return false }

func (c *Client) writeRecord(ctx context.Context, accountID, id string, request upstream.Request) error {
	if !isID(id) {
		return mediaserver.NotAnID(c.instance.Name)
	}

	request.Query.Set("key", id)
	request.Query.Set("identifier", libraryProvider)
	return c.orGone(id, c.writeAs(ctx, accountID, request))
}
