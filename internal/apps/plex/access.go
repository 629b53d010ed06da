package plex

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// longSeries is the number of episodes from which counting them costs less than reading them.
const longSeries = 30

// Access implements media.AccessChecker. It reads the items with each user's own token, so without plex.tv only the owner's is known.
func (c *Client) Access(ctx context.Context, accountIDs []string, items []*media.Item) (media.AccessTable, error) {
	known, err := c.accounts(ctx)
	if err != nil {
		return nil, err
	}

	table := media.AccessTable{}
	others := lists.Where(accountIDs, func(id string) bool { return id != ownerID })
	if len(others) < len(accountIDs) {
		table[ownerID] = media.SameAccess(items, media.Access{Allowed: true})
	}
	if len(others) == 0 {
		return table, nil
	}

	readings, err := readUsers(ctx, c, known, func(as *Client, u user) (map[string]media.Access, error) {
		if !slices.Contains(others, u.id) {
			return nil, nil
		}
		return c.accessOf(ctx, as, items)
	})
	if err != nil {
		return nil, err
	}

	for _, id := range others {
		r, listed := lists.Find(readings, func(r reading[map[string]media.Access]) bool { return r.user.id == id })
		_, hasUsedServer := known[id]

		switch {
		case r.read:
			table[id] = r.value
		case r.user.err != nil:
			return nil, r.user.err
		case listed:
			table[id] = media.SameAccess(items, c.unknownAccess(r.user))
		case hasUsedServer:
			table[id] = media.SameAccess(items, media.Access{Barrier: media.AccountDisabled, Detail: "the server is no longer shared with them"})
		}
	}
	return table, nil
}

func (c *Client) unknownAccess(u user) media.Access {
	switch {
	case c.directory == nil:
		return media.Access{
			Detail: "only plex.tv can tell, and it is turned off",
			Fix:    "Turn on plex.tv with `bosun setup " + c.instance.Name + "` or under Apps in the dashboard.",
		}
	case u.gap == gapPIN:
		return media.Access{Detail: "their profile needs a PIN", Fix: "Look under Manage Library Access in Plex."}
	}
	return media.Access{Detail: "plex.tv gives no token for them that the server takes", Fix: "Look under Manage Library Access in Plex."}
}

// accessOf compares what a user is shown with what the owner is.
func (c *Client) accessOf(ctx context.Context, as *Client, items []*media.Item) (map[string]media.Access, error) {
	shared, err := as.Libraries(ctx)
	if err != nil {
		return nil, err
	}

	whole, err := c.seriesShownWhole(ctx, as, items)
	if err != nil {
		return nil, err
	}

	answer := map[string]media.Access{}
	var ids []string
	for _, item := range items {
		isShared := slices.ContainsFunc(shared, func(l media.ServerLibrary) bool { return l.ID == item.LibraryID })

		switch {
		case isShared && whole[item.SeriesID]:
			answer[item.ID] = media.Access{Allowed: true}
		case isShared:
			ids = append(ids, item.ID)
		case item.LibraryID != "":
			answer[item.ID] = media.Access{Barrier: media.LibraryNotShared, Detail: "its library is not shared with them"}
		}
	}

	shown, err := as.shown(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range shown {
		answer[id] = media.Access{Allowed: true}
	}

	// What the owner lacks as well has left the server.
	err = c.records(ctx, lists.Where(ids, func(id string) bool { return !answer[id].Allowed }), func(m *metadata) {
		answer[string(m.RatingKey)] = media.Access{Barrier: media.Restricted, Detail: "a rating or label restriction on their share hides it"}
	})
	return answer, err
}

// seriesShownWhole finds the long series of which a user is shown as many episodes as the owner, which spares reading each.
func (c *Client) seriesShownWhole(ctx context.Context, as *Client, items []*media.Item) (map[string]bool, error) {
	asked := map[string]int{}
	for _, item := range items {
		asked[item.SeriesID]++
	}

	whole := map[string]bool{}
	for id, count := range asked {
		if count < longSeries || !isID(id) {
			continue
		}

		theirs, err := as.page(ctx, leaves(id), stateQuery(), 0, 1)
		if fault.HasStatus(err, http.StatusNotFound) || fault.HasStatus(err, http.StatusForbidden) {
			continue
		}
		if err != nil {
			return nil, err
		}
		all, err := c.page(ctx, leaves(id), stateQuery(), 0, 1)
		if err != nil {
			return nil, err
		}
		whole[id] = all.TotalSize != "" && theirs.TotalSize == all.TotalSize
	}
	return whole, nil
}

// shown returns those of the ids that the client's user may open. A refusal does not say which of several it is for.
func (c *Client) shown(ctx context.Context, ids []string) ([]string, error) {
	var shown []string
	err := c.records(ctx, slices.Clone(ids), func(m *metadata) { shown = append(shown, string(m.RatingKey)) })
	if !fault.HasStatus(err, http.StatusForbidden) {
		return shown, err
	}
	if len(ids) == 1 {
		return nil, nil
	}

	first, err := c.shown(ctx, ids[:len(ids)/2])
	if err != nil {
		return nil, err
	}
	second, err := c.shown(ctx, ids[len(ids)/2:])
	return append(first, second...), err
}

// Hidden implements media.Server. It is told only if every user can be read.
func (c *Client) Hidden(ctx context.Context) (map[string][]string, bool, error) {
	if c.directory == nil {
		return nil, false, nil
	}
	known, err := c.accounts(ctx)
	if err != nil {
		return nil, false, err
	}
	libraries, err := c.Libraries(ctx)
	if err != nil {
		return nil, false, err
	}

	readings, err := readUsers(ctx, c, known, func(as *Client, _ user) ([]media.ServerLibrary, error) { return as.Libraries(ctx) })
	hidden := map[string][]string{}
	told := true
	for _, r := range readings {
		told = told && r.read
		err = cmp.Or(err, r.user.err)

		for _, library := range libraries {
			if r.read && !slices.ContainsFunc(r.value, func(l media.ServerLibrary) bool { return l.ID == library.ID }) {
				hidden[library.ID] = append(hidden[library.ID], r.user.name)
			}
		}
	}
	return hidden, told && err == nil, err
}
