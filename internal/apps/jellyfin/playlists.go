package jellyfin

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/lists"
	"bosun/internal/media"
)

var _ media.PlaylistEditor = (*Client)(nil)

// PlaylistsNamed implements media.PlaylistEditor. Jellyfin tells an API key neither who owns a
// playlist nor whether it is public, so one is an account's own and private if no other is shown it.
func (c *Client) PlaylistsNamed(ctx context.Context, accountID, name string) ([]media.Playlist, error) {
	if err := c.checkIDs(accountID); err != nil {
		return nil, err
	}
	found, err := c.shownPlaylists(ctx, accountID, name)
	if err != nil || len(found) == 0 {
		return nil, err
	}

	shared, err := c.shownToOthers(ctx, accountID, name)
	if err != nil {
		return nil, err
	}

	var all []media.Playlist
	for _, list := range found {
		named := media.Playlist{ID: list.id, Name: list.name, Shared: slices.Contains(shared, list)}
		if !named.Shared {
			members, err := c.members(ctx, list, user{ID: accountID})
			if err != nil {
				return nil, err
			}
			named.Items = idsOf(members)
		}
		all = append(all, named)
	}
	return all, nil
}

func (c *Client) shownPlaylists(ctx context.Context, accountID, name string) ([]playlist, error) {
	q := query("Playlist", "userId", accountID)
	q.Del("excludeLocationTypes")

	var found []playlist
	_, err := c.eachShown(ctx, q, func(b *baseItem) {
		list := playlist{id: b.ID, name: mediaserver.Name(b.Name)}
		if b.Type == "Playlist" && c.isID(b.ID) && media.SameName(list.name, mediaserver.Name(name)) {
			found = append(found, list)
		}
	})
	return found, err
}

func (c *Client) shownToOthers(ctx context.Context, accountID, name string) ([]playlist, error) {
	users, err := c.users(ctx)
	if err != nil {
		return nil, err
	}

	var shown []playlist
	for _, other := range lists.Where(users, func(u user) bool { return u.ID != accountID }) {
		found, err := c.shownPlaylists(ctx, other.ID, name)
		if err != nil {
			return nil, err
		}
		shown = append(shown, found...)
	}
	return shown, nil
}

// CreatePlaylist implements media.PlaylistEditor.
func (c *Client) CreatePlaylist(ctx context.Context, accountID, name string, ids []string) error {
	if err := c.checkIDs(accountID, ids...); err != nil {
		return err
	}
	return c.dialect.createPlaylist(ctx, accountID, name, ids)
}

// createPlaylist would make a public one without IsPublic.
func (c *Client) createPlaylist(ctx context.Context, accountID, name string, ids []string) error {
	body := map[string]any{"Name": name, "Ids": ids, "UserId": accountID, "MediaType": "Video", "IsPublic": false}
	return c.do(ctx, upstream.Request{Method: http.MethodPost, Path: "Playlists", Body: body}, nil)
}

// AddToPlaylist implements media.PlaylistEditor.
func (c *Client) AddToPlaylist(ctx context.Context, accountID, playlistID string, ids []string) error {
	if err := c.checkIDs(accountID, append([]string{playlistID}, ids...)...); err != nil {
		return err
	}

	q := url.Values{"userId": {accountID}, "ids": {strings.Join(ids, ",")}}
	return c.do(ctx, upstream.Request{Method: http.MethodPost, Path: "Playlists/" + playlistID + "/Items", Query: q}, nil)
}
