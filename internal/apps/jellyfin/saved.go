package jellyfin

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/lists"
	"bosun/internal/media"
)

var _ media.ListKeeper = (*Client)(nil)

// userLists is one user's favourites, and the playlists that they can open.
type userLists struct {
	favourites []string
	playlists  []playlist
}

type playlist struct{ id, name string }

// Saved implements media.ListKeeper.
func (c *Client) Saved(ctx context.Context) (media.SavedTitles, error) {
	libraries, err := c.titleLibraries(ctx)
	if err != nil {
		return media.SavedTitles{}, err
	}
	users, err := c.users(ctx)
	if err != nil {
		return media.SavedTitles{}, err
	}

	own, unread := perUser(users, "The favourites and playlists of %s", func(u user, found *userLists) error {
		return c.readLists(ctx, u, libraries, found)
	})

	saved := media.SavedTitles{ByTitle: map[string][]media.Saved{}, Unread: unread}
	var playlists []playlist
	readers := map[playlist][]user{}
	for i, u := range users {
		for _, id := range own[i].favourites {
			saved.ByTitle[id] = lists.AppendNew(saved.ByTitle[id], media.Saved{User: u.Name})
		}
		for _, list := range own[i].playlists {
			playlists = lists.AppendNew(playlists, list)
			readers[list] = append(readers[list], u)
		}
	}

	for _, list := range playlists {
		if err := c.addPlaylist(ctx, list, readers[list], saved.ByTitle); err != nil {
			saved.Unread = append(saved.Unread, mediaserver.Unread("The playlist "+list.name, err))
			break // The answer is unknown by now, and more tries would only add time-outs.
		}
	}
	return saved, nil
}

func (c *Client) readLists(ctx context.Context, u user, libraries []media.ServerLibrary, found *userLists) error {
	for _, library := range libraries {
		q := query("Movie Series Season Episode", "parentId", library.ID, "userId", u.ID, "filters", "IsFavorite")
		_, err := c.eachShown(ctx, q, func(b *baseItem) { found.favourites = append(found.favourites, b.titleID()) })
		if err != nil {
			return err
		}
	}

	q := query("Playlist", "userId", u.ID)
	q.Del("excludeLocationTypes")
	_, err := c.eachShown(ctx, q, func(b *baseItem) {
		if b.Type == "Playlist" && c.isID(b.ID) {
			found.playlists = append(found.playlists, playlist{id: b.ID, name: cmp.Or(mediaserver.Name(b.Name), "untitled")})
		}
	})
	return err
}

// addPlaylist adds a playlist's members. Jellyfin shows them only as one of its readers sees them, and names no owner.
func (c *Client) addPlaylist(ctx context.Context, list playlist, readers []user, byTitle map[string][]media.Saved) error {
	mark := media.Saved{Playlist: list.name}
	if len(readers) == 1 {
		mark.User = readers[0].Name
	}
	if at := slices.IndexFunc(readers, user.unrestricted); at >= 0 {
		readers = readers[at : at+1]
	}

	for _, u := range readers {
		members, err := c.members(ctx, list, u)
		if err != nil {
			return err
		}

		for _, member := range members {
			title, err := c.titleOfVideo(ctx, member)
			if err != nil {
				return err
			}
			id := title.TitleID()
			byTitle[id] = lists.AppendNew(byTitle[id], mark)
		}
	}
	return nil
}

func (c *Client) members(ctx context.Context, list playlist, u user) ([]*media.Item, error) {
	q := url.Values{"userId": {u.ID}, "fields": {"ProviderIds", "Path"}, "enableImages": {"false"}, "enableUserData": {"false"}}

	var members []*media.Item
	err := mediaserver.Pages(c.instance.Name, func(start int) (int, int, error) {
		items, total, err := c.pageAt(ctx, "Playlists/"+list.id+"/Items", q, start, mediaserver.PageSize)
		for i := range items {
			if items[i].Type != "Audio" {
				members = append(members, items[i].item())
			}
		}
		return len(items), total, err
	})
	return members, err
}
