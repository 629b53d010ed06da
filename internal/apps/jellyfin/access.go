package jellyfin

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Accounts implements media.AccessChecker.
func (c *Client) Accounts(ctx context.Context) ([]media.Account, error) {
	users, err := c.users(ctx)
	if err != nil {
		return nil, err
	}

	accounts := lists.Map(users, func(u user) media.Account {
		return media.Account{ID: u.ID, Name: u.Name, Disabled: u.Policy.IsDisabled, Admin: u.Policy.IsAdministrator, MaxAge: u.Policy.MaxParentalRating}
	})
	if err := c.dialect.limitsToAges(ctx, accounts); err != nil {
		return nil, err
	}
	return accounts, nil
}

// Access implements media.AccessChecker. Jellyfin decides what a user is shown, and their policy only names the reason.
func (c *Client) Access(ctx context.Context, accountIDs []string, items []*media.Item) (media.AccessTable, error) {
	users, err := c.users(ctx)
	if err != nil {
		return nil, err
	}
	libraries, err := c.titleLibraries(ctx)
	if err != nil {
		return nil, err
	}

	users = lists.Where(users, func(u user) bool { return slices.Contains(accountIDs, u.ID) })
	items = lists.Where(items, func(item *media.Item) bool { return c.isID(item.ID) })
	answers, unread := perUser(users, "What %s may watch", func(u user, answer *map[string]media.Access) (err error) {
		*answer, err = c.accessOf(ctx, u, libraries, items)
		return err
	})
	if len(unread) > 0 {
		return nil, unread[0]
	}

	table := media.AccessTable{}
	for i, u := range users {
		table[u.ID] = answers[i]
	}
	return table, nil
}

func (c *Client) accessOf(ctx context.Context, u user, libraries []media.ServerLibrary, items []*media.Item) (map[string]media.Access, error) {
	// Jellyfin answers an API key for such a user as for any other.
	switch {
	case u.Policy.IsDisabled:
		return media.SameAccess(items, media.Access{Barrier: media.AccountDisabled, Detail: "their account is disabled"}), nil
	case !u.Policy.EnableMediaPlayback:
		return media.SameAccess(items, media.Access{Barrier: media.PlaybackOff, Detail: "their account may not play media"}), nil
	}

	answer := media.SameAccess(items, media.Access{Allowed: true, Hours: u.hours()})
	if u.unrestricted() && !slices.ContainsFunc(libraries, u.isShutOutOf) {
		return answer, nil
	}

	opens, err := c.dialect.readOpens(ctx, u, items)
	if err != nil {
		return nil, err
	}

	hidden := lists.Where(items, func(item *media.Item) bool { return !opens[item.ID] })
	labels, err := c.readLabels(ctx, hidden)
	if err != nil {
		return nil, err
	}

	for _, item := range hidden {
		own := labels[item.ID]
		switch {
		case own == nil:
			answer[item.ID] = media.Access{Detail: "it has just left the server", Fix: "Try again."}
		case opens[item.SeriesID]:
			answer[item.ID] = u.barrier(item, libraries, own, labels[own.SeasonID], labels[own.SeriesID], labels[item.LibraryID])
		default:
			// A series that does not open hides its milder episodes too.
			answer[item.ID] = u.barrier(item, libraries, labels[item.TitleID()], labels[item.LibraryID])
		}
	}
	return answer, nil
}

// readOpens reads, by id, which of the items and of their series Jellyfin lets a user open.
func (c *Client) readOpens(ctx context.Context, u user, items []*media.Item) (map[string]bool, error) {
	opens := map[string]bool{}
	for _, item := range items {
		if _, asked := opens[item.TitleID()]; asked {
			continue
		}

		open, err := c.mayOpen(ctx, u, item.TitleID())
		if err != nil {
			return nil, err
		}
		opens[item.TitleID()] = open
	}

	// A list ignores who may use a library, so it is believed only inside a series that opens.
	episodes := lists.Where(items, func(item *media.Item) bool { return item.SeriesID != "" && opens[item.SeriesID] })
	q := url.Values{"userId": {u.ID}, "enableUserData": {"false"}}
	err := c.eachByID(ctx, idsOf(episodes), q, func(b *baseItem) { opens[b.ID] = true })
	if err != nil {
		return nil, err
	}

	// A list also folds merged versions into one row.
	for _, episode := range episodes {
		if opens[episode.ID] {
			continue
		}

		opens[episode.ID], err = c.mayOpen(ctx, u, episode.ID)
		if err != nil {
			return nil, err
		}
	}
	return opens, nil
}

// mayOpen asks for the user's record of an item, which Jellyfin guards as it does the item itself.
func (c *Client) mayOpen(ctx context.Context, u user, id string) (bool, error) {
	var record struct{ Played *bool }
	err := c.get(ctx, "UserItems/"+id+"/UserData", url.Values{"userId": {u.ID}}, &record)

	switch {
	case fault.HasStatus(err, http.StatusNotFound):
		return false, nil
	case err != nil:
		return false, err
	case record.Played == nil:
		return false, c.misshapen()
	}
	return true, nil
}

// readLabels reads, by id, the ratings and tags of the items and of all that they inherit from.
func (c *Client) readLabels(ctx context.Context, items []*media.Item) (map[string]*baseItem, error) {
	labels := map[string]*baseItem{}
	read := func(ids []string) error {
		q := url.Values{"fields": {"Tags", "CustomRating"}}
		return c.eachByID(ctx, lists.Where(ids, c.isID), q, func(b *baseItem) { labels[b.ID] = b })
	}
	if err := read(idsOf(items)); err != nil {
		return nil, err
	}

	var above []string
	for _, item := range items {
		if own := labels[item.ID]; own != nil {
			above = lists.AppendNew(above, own.SeasonID, own.SeriesID, item.LibraryID)
		}
	}
	return labels, read(above)
}

func idsOf(items []*media.Item) []string {
	return lists.Map(items, func(item *media.Item) string { return item.ID })
}
