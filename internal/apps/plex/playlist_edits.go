package plex

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

var _ media.PlaylistEditor = (*Client)(nil)

// PlaylistsNamed implements media.PlaylistEditor. A token is shown only its user's own.
func (c *Client) PlaylistsNamed(ctx context.Context, accountID, name string) ([]media.Playlist, error) {
	return readOwn(ctx, c, accountID, func(as *Client) ([]media.Playlist, error) { return as.playlistsNamed(ctx, name) })
}

func (c *Client) playlistsNamed(ctx context.Context, name string) ([]media.Playlist, error) {
	var found []media.Playlist
	err := c.each(ctx, "playlists", url.Values{"playlistType": {"video"}}, func(m *metadata) {
		list := media.Playlist{ID: string(m.RatingKey), Name: mediaserver.Name(m.Title), Smart: m.Smart.on()}
		if media.SameName(list.Name, mediaserver.Name(name)) {
			found = append(found, list)
		}
	})
	if err != nil {
		return nil, err
	}

	for i := range found {
		list := &found[i]
		if !isID(list.ID) {
			return nil, c.notPlex()
		}
		if list.Smart {
			continue
		}

		err := c.each(ctx, "playlists/"+list.ID+"/items", url.Values{}, func(m *metadata) { list.Items = append(list.Items, string(m.RatingKey)) })
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// CreatePlaylist implements media.PlaylistEditor.
func (c *Client) CreatePlaylist(ctx context.Context, accountID, name string, ids []string) error {
	query := url.Values{"type": {"video"}, "title": {name}, "smart": {"0"}}
	return c.writePlaylist(ctx, accountID, ids, upstream.Request{Method: http.MethodPost, Path: "playlists", Query: query})
}

// AddToPlaylist implements media.PlaylistEditor. On a smart playlist it would replace the rules.
func (c *Client) AddToPlaylist(ctx context.Context, accountID, playlistID string, ids []string) error {
	if !isID(playlistID) {
		return mediaserver.NotAnID(c.instance.Name)
	}
	return c.writePlaylist(ctx, accountID, ids, upstream.Request{Method: http.MethodPut, Path: "playlists/" + playlistID + "/items", Query: url.Values{}})
}

func (c *Client) writePlaylist(ctx context.Context, accountID string, ids []string, request upstream.Request) error {
	if len(ids) == 0 || len(lists.Where(ids, isID)) < len(ids) {
		return mediaserver.NotAnID(c.instance.Name)
	}
	server, err := c.machineID(ctx)
	if err != nil {
		return fault.Unsent(err)
	}

	request.Query.Set("uri", "server://"+server+"/"+libraryProvider+"/library/metadata/"+strings.Join(ids, ","))
	return c.writeAs(ctx, accountID, request)
}
