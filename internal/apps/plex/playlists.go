package plex

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// playlists is the names of one user's playlists, by the id of each film or series in them.
type playlists map[string][]string

// Saved implements media.ListKeeper. Plex has no favourites.
func (c *Client) Saved(ctx context.Context) (media.SavedTitles, error) {
	saved := media.SavedTitles{ByTitle: map[string][]media.Saved{}}
	add := func(user string, lists playlists) {
		for id, names := range lists {
			for _, name := range names {
				saved.ByTitle[id] = append(saved.ByTitle[id], media.Saved{User: user, Playlist: name})
			}
		}
	}

	own, err := c.playlists(ctx)
	if err != nil {
		return saved, err
	}
	known, err := c.accounts(ctx)
	add(known[ownerID], own)
	if err != nil {
		saved.Unread = append(saved.Unread, mediaserver.Unread("Other users' playlists", err))
		return saved, nil
	}

	readings, err := readUsers(ctx, c, known, func(as *Client, _ user) (playlists, error) { return as.playlists(ctx) })
	if err != nil {
		saved.Unread = append(saved.Unread, mediaserver.Unread("Other users' playlists", err))
		return saved, nil
	}

	var closed []string
	for _, r := range readings {
		add(r.user.name, r.value)
		if r.user.err != nil {
			saved.Unread = append(saved.Unread, mediaserver.Unread("The playlists of "+r.user.name, r.user.err))
		} else if !r.read {
			closed = append(closed, r.user.name)
		}
	}

	switch {
	case closed == nil:
	case c.directory == nil:
		saved.Note = "Without plex.tv, Plex shows only its owner's playlists. `bosun setup " + c.instance.Name + "` turns that on."
	default:
		saved.Note = "Plex does not show the playlists of " + media.Quoted(redact.Names(closed)) + "."
	}
	return saved, nil
}

// playlists reads those of the token's user. A smart one counts for what it selects now.
func (c *Client) playlists(ctx context.Context) (playlists, error) {
	type playlist struct{ id, name string }
	var all []playlist
	err := c.each(ctx, "playlists", url.Values{"playlistType": {"video"}}, func(m *metadata) {
		all = append(all, playlist{id: string(m.RatingKey), name: mediaserver.Name(m.Title)})
	})
	if err != nil {
		return nil, err
	}

	members := playlists{}
	for _, list := range all {
		if !isID(list.id) {
			return members, c.notPlex()
		}
		// A blank name would stand for a favourite.
		name := cmp.Or(list.name, "untitled")

		err := c.each(ctx, "playlists/"+list.id+"/items", url.Values{}, func(m *metadata) {
			id := m.item().TitleID()
			if !slices.Contains(members[id], name) {
				members[id] = append(members[id], name)
			}
		})
		if err != nil {
			return members, err
		}
	}
	return members, nil
}
