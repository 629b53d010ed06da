package jellyfin

import (
	"context"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
)

const partWatching = "What %s has watched"

// selection is a library, a series or one item. selector is the query parameter that takes id.
type selection struct{ selector, id string }

// watchLog reads every user's records in the selections. under gives the id that a title's viewers go under.
func (c *Client) watchLog(ctx context.Context, selections []selection, under func(titleID string) string) (media.WatchLog, error) {
	var scopes []*scope
	for _, selected := range selections {
		videos, err := c.readScope(ctx, selected.selector, selected.id)
		if err != nil {
			return media.WatchLog{}, err
		}
		scopes = append(scopes, videos)
	}

	var tally mediaserver.Tally
	users, err := c.users(ctx)
	tally.Missed("The list of users", err)

	all, unread := perUser(users, partWatching, func(u user, p *progress) error { return c.readProgress(ctx, u, scopes, p) })

	var coverage media.Coverage
	for i, u := range users {
		all[i].addTo(&tally, u, under)
		coverage = append(coverage, all[i].coverage(u))
	}

	log := tally.Log(coverage)
	log.Unread = append(log.Unread, unread...)
	return log, nil
}

// Watch implements media.Server.
func (c *Client) Watch(ctx context.Context, id string) (media.Watch, error) {
	item, err := c.Item(ctx, id)
	if err == nil {
		err = mediaserver.Expect(item, media.KindMovie, media.KindSeries, media.KindEpisode)
	}
	if err != nil {
		return media.Watch{}, err
	}

	selector := "ids"
	if item.Kind == media.KindSeries {
		selector = "parentId"
	}
	log, err := c.dialect.watchLog(ctx, []selection{{selector: selector, id: id}}, func(string) string { return id })
	return log.Of(id), err
}

// WatchAll asks library by library. Asked as a whole, Jellyfin leaves out the libraries that a user may no longer see.
func (c *Client) WatchAll(ctx context.Context) (media.WatchLog, error) {
	libraries, err := c.titleLibraries(ctx)
	if err != nil {
		return media.WatchLog{}, err
	}

	var selections []selection
	for _, library := range libraries {
		selections = append(selections, selection{selector: "parentId", id: library.ID})
	}
	return c.dialect.watchLog(ctx, selections, func(titleID string) string { return titleID })
}

// RecentlyWatched implements media.Server.
func (c *Client) RecentlyWatched(ctx context.Context, name string, limit int) (media.Plays, error) {
	users, err := c.users(ctx)
	if err != nil {
		return media.Plays{}, err
	}
	var names []string
	users = slices.DeleteFunc(users, func(u user) bool {
		names = append(names, u.Name)
		return name != "" && !media.SameName(u.Name, name)
	})
	if len(users) == 0 {
		return media.Plays{}, mediaserver.NoSuchUser(c.instance.Name, names)
	}
	lists, unread := perUser(users, partWatching, func(u user, plays *[]media.Play) error {
		q := query("Movie Episode", "userId", u.ID, "filters", "IsPlayed", "sortBy", "DatePlayed", "sortOrder", "Descending")
		items, _, err := c.page(ctx, q, 0, limit)
		visitFiles(items, func(b *baseItem) {
			*plays = append(*plays, media.Play{User: u.Name, Item: b.item(), At: b.UserData.LastPlayedDate})
		})
		return err
	})
	if len(unread) == len(users) {
		return media.Plays{}, unread[0]
	}
	return media.Plays{
		Records: mediaserver.Newest(slices.Concat(lists...), limit, func(p media.Play) media.Time { return p.At }),
		Unread:  unread,
		Note:    string(c.dialect.product) + " keeps only each user's last play of an item.",
	}, nil
}
