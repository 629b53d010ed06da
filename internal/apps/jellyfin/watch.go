package jellyfin

import (
	"context"
	"slices"
	"strings"
	"sync"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// usersAtOnce spares a small server.
const usersAtOnce = 4

type user struct {
	ID     string `json:"Id"`
	Name   string
	Policy struct {
		IsDisabled, EnableAllFolders        bool
		EnabledFolders, BlockedMediaFolders []string
	}
}

// sees follows Jellyfin's own rule, in which a list of blocked libraries overrides the rest.
func (u *user) sees(libraryID string) bool {
	listed := func(ids []string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.ReplaceAll(id, "-", "") == libraryID })
	}
	if len(u.Policy.BlockedMediaFolders) > 0 {
		return !listed(u.Policy.BlockedMediaFolders)
	}
	return u.Policy.EnableAllFolders || listed(u.Policy.EnabledFolders)
}

func (c *Client) users(ctx context.Context) (users []user, err error) {
	if err := c.api.Get(ctx, "Users", nil, &users); err != nil {
		return nil, err
	}
	if len(users) == 0 { // There is always an administrator.
		return nil, c.notJellyfin()
	}
	for i := range users {
		users[i].Name = mediaserver.UserName(users[i].Name)
	}
	return users, nil
}

// Hidden implements media.Server. Disabled users are left out.
func (c *Client) Hidden(ctx context.Context) (hidden map[string][]string, told bool, err error) {
	libraries, err := c.Libraries(ctx)
	if err != nil {
		return nil, false, err
	}
	users, err := c.users(ctx)
	hidden = map[string][]string{}
	for _, library := range libraries {
		for _, u := range users {
			if !u.Policy.IsDisabled && !u.sees(library.ID) {
				hidden[library.ID] = append(hidden[library.ID], u.Name)
			}
		}
	}
	return hidden, err == nil, err
}

// perUser reads for each user, since Jellyfin keeps no record across them, and returns the failures in the users' order.
func perUser[T any](users []user, read func(user, *T) error) (values []T, unread []error) {
	values, unread = make([]T, len(users)), make([]error, len(users))
	var group sync.WaitGroup
	turns := make(chan struct{}, usersAtOnce)
	for i, u := range users {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			if err := fault.Guard(func() error { return read(u, &values[i]) }); err != nil {
				unread[i] = mediaserver.Unread("What "+u.Name+" has watched", err)
			}
		})
	}
	group.Wait()
	return values, slices.DeleteFunc(unread, func(err error) bool { return err == nil })
}

func (c *Client) watchLog(ctx context.Context, read func(user, *mediaserver.Tally) error) media.WatchLog {
	var all mediaserver.Tally
	users, err := c.users(ctx)
	all.Missed("The list of users", err)
	tallies, unread := perUser(users, read)
	for i := range tallies {
		all.Merge(&tallies[i])
	}
	log := all.Log(nil)
	log.Unread = append(log.Unread, unread...)
	return log
}

// share is a user's state of a film or an episode. A series' own record has no dependable date.
func (b *baseItem) share(u user) media.Viewer {
	share := media.Viewer{User: u.Name, UserID: u.ID, PartWatched: b.UserData.PlaybackPositionTicks > 0, LastPlayed: b.UserData.LastPlayedDate}
	if b.UserData.Played {
		share.Finished = 1 + max(b.IndexNumberEnd-b.IndexNumber, 0)
	}
	return share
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
	return c.watchLog(ctx, func(u user, tally *mediaserver.Tally) error {
		return c.each(ctx, query("Movie Episode", selector, id, "userId", u.ID), func(b *baseItem) { tally.Add(id, b.share(u)) })
	}).Of(id), nil
}

// WatchAll asks library by library. Asked as a whole, Jellyfin leaves out the libraries that a user may no longer see.
func (c *Client) WatchAll(ctx context.Context) (media.WatchLog, error) {
	libraries, err := c.Libraries(ctx)
	if err != nil {
		return media.WatchLog{}, err
	}
	libraries = slices.DeleteFunc(libraries, func(l media.ServerLibrary) bool { return !l.HasTitles() })
	return c.watchLog(ctx, func(u user, tally *mediaserver.Tally) error {
		// An item that is being watched again is in both lists, and two libraries can share a folder.
		counted := map[string]bool{}
		count := func(b *baseItem) {
			if !counted[b.ID] {
				counted[b.ID] = true
				tally.Add(b.item().TitleID(), b.share(u))
			}
		}
		for _, library := range libraries {
			for _, filter := range []string{"IsPlayed", "IsResumable"} {
				if err := c.each(ctx, query("Movie Episode", "parentId", library.ID, "userId", u.ID, "filters", filter), count); err != nil {
					return err
				}
			}
		}
		return nil
	}), nil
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
		return name != "" && !strings.EqualFold(u.Name, name)
	})
	if len(users) == 0 {
		return media.Plays{}, mediaserver.NoSuchUser(c.instance.Name, names)
	}
	lists, unread := perUser(users, func(u user, plays *[]media.Play) error {
		q := query("Movie Episode", "userId", u.ID, "filters", "IsPlayed", "sortBy", "DatePlayed", "sortOrder", "Descending")
		items, _, err := c.page(ctx, q, 0, limit)
		for i := range items {
			*plays = append(*plays, media.Play{User: u.Name, Item: items[i].item(), At: items[i].UserData.LastPlayedDate})
		}
		return err
	})
	if len(unread) == len(users) {
		return media.Plays{}, unread[0]
	}
	return media.Plays{
		Records: mediaserver.Newest(slices.Concat(lists...), limit, func(p media.Play) media.Time { return p.At }),
		Unread:  unread,
		Note:    "Jellyfin keeps only each user's last play of an item.",
	}, nil
}
