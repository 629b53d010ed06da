package plex

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

const (
	historyPath = "status/sessions/history/all"
	ownerID     = "1"
	blindSpot   = "For accounts other than its owner's, Plex tells only finished plays: not what they are part-way through or have marked by hand."
)

// accounts is names by account id.
type accounts map[upstream.Text]string

func (a accounts) name(id upstream.Text) string {
	return cmp.Or(a[id], "account "+string(id))
}

// accounts is refused to anyone but the owner. Their history would be their own alone, with no sign of that.
func (c *Client) accounts(ctx context.Context) (accounts, error) {
	found, err := get[struct {
		Account []struct {
			ID   upstream.Text `json:"id"`
			Name string        `json:"name"`
		}
	}](ctx, c, upstream.Request{Path: "accounts"})
	names := accounts{}
	for _, account := range found.Account {
		if account.Name != "" {
			names[account.ID] = mediaserver.UserName(account.Name)
		}
	}
	if fault.Is(err, fault.Authentication) {
		err = fault.From(err).Fix("Set %s to the token of the server's owner: no other sees everyone's plays.", c.instance.Setting("TOKEN"))
	}
	return names, err
}

// share is the token's owner's state of a film, an episode or a series.
func (m *metadata) share(user string) media.Viewer {
	finished := min(m.ViewCount.Int(), 1)
	if m.Type == "show" {
		finished = m.ViewedLeafCount.Int()
	}
	return media.Viewer{User: user, Finished: int(finished), PartWatched: m.ViewOffset.Int() > 0, LastPlayed: media.Time(m.LastViewedAt.Int())}
}

// viewing is one account's plays of one film or episode.
type viewing struct{ account, item upstream.Text }

// viewings has the time of each one's last play.
type viewings map[viewing]media.Time

// tally counts each viewing for the id that under gives its item.
func (v viewings) tally(users accounts, under func(item string) string) *mediaserver.Tally {
	tally := new(mediaserver.Tally)
	for key, at := range v {
		tally.Add(under(string(key.item)), media.Viewer{User: users.name(key.account), Finished: 1, LastPlayed: at})
	}
	return tally
}

// history reads the plays that a filter selects. seriesOf has every episode among them, with its series if the row said.
func (c *Client) history(ctx context.Context, filter, value string) (plays viewings, seriesOf map[string]string, err error) {
	plays, seriesOf = viewings{}, map[string]string{}
	// Oldest first, so that a play that ends meanwhile shifts no page.
	err = c.each(ctx, historyPath, url.Values{filter: {value}, "sort": {"viewedAt:asc"}}, func(row *metadata) {
		if row.RatingKey == "" { // The file has since been removed.
			return
		}
		key := viewing{row.AccountID, row.RatingKey}
		plays[key] = max(plays[key], media.Time(row.ViewedAt.Int()))
		if row.Type == "episode" {
			seriesOf[string(row.RatingKey)] = row.seriesID()
		}
	})
	return plays, seriesOf, err
}

// Watch implements media.Server.
func (c *Client) Watch(ctx context.Context, id string) (media.Watch, error) {
	record, err := c.record(ctx, id)
	if err == nil {
		err = mediaserver.Expect(record.item(), media.KindMovie, media.KindSeries, media.KindEpisode)
	}
	if err != nil {
		return media.Watch{}, err
	}
	var tally mediaserver.Tally
	users, err := c.accounts(ctx)
	tally.Missed("The list of accounts", err)
	if owner := users.name(ownerID); record.Type == "show" {
		tally.Missed("The owner's progress", c.each(ctx, leaves(id), slim(), func(m *metadata) { tally.Add(id, m.share(owner)) }))
	} else {
		tally.Add(id, record.share(owner))
	}
	plays, _, err := c.history(ctx, "metadataItemID", id)
	tally.Missed("The play history", err)
	tally.Merge(plays.tally(users, func(string) string { return id }))
	return tally.Log(media.Coverage{{Sees: media.FinishedPlays, Gap: blindSpot}}).Of(id), nil
}

// WatchAll implements media.Server.
func (c *Client) WatchAll(ctx context.Context) (media.WatchLog, error) {
	libraries, err := c.videoLibraries(ctx)
	if err != nil {
		return media.WatchLog{}, err
	}
	var tally mediaserver.Tally
	users, err := c.accounts(ctx)
	tally.Missed("The list of accounts", err)
	for _, library := range libraries {
		tally.Missed("The owner's progress in "+library.Name, c.ownProgress(ctx, library, users.name(ownerID), &tally))
		plays, seriesOf, err := c.history(ctx, "librarySectionID", library.ID)
		if err == nil {
			err = c.findSeries(ctx, seriesOf)
		}
		tally.Missed("The play history of "+library.Name, err)
		tally.Merge(plays.tally(users, func(id string) string { return cmp.Or(seriesOf[id], id) }))
	}
	return tally.Log(media.Coverage{{Sees: media.FinishedPlays, Gap: blindSpot}}), nil
}

// findSeries looks up the episodes whose history rows did not say.
func (c *Client) findSeries(ctx context.Context, seriesOf map[string]string) error {
	var unplaced []string
	for episode, series := range seriesOf {
		if series == "" {
			unplaced = append(unplaced, episode)
		}
	}
	return c.records(ctx, unplaced, func(m *metadata) { seriesOf[string(m.RatingKey)] = m.seriesID() })
}

// ownProgress reads what the history lacks: marks made by hand, and plays left unfinished.
func (c *Client) ownProgress(ctx context.Context, library media.ServerLibrary, owner string, tally *mediaserver.Tally) error {
	count := func(m *metadata) { tally.Add(string(m.RatingKey), m.share(owner)) }
	if library.Holds == media.KindMovie {
		return c.each(ctx, contents(library), slim("type", typeMovie), count)
	}
	if err := c.each(ctx, contents(library), slim("type", typeShow), count); err != nil {
		return err
	}
	return c.each(ctx, contents(library), slim("type", typeEpisode, "inProgress", "1"), func(m *metadata) {
		share := m.share(owner)
		share.Finished = 0 // The series has counted it.
		tally.Add(m.seriesID(), share)
	})
}

// RecentlyWatched implements media.Server.
func (c *Client) RecentlyWatched(ctx context.Context, user string, limit int) (plays media.Plays, err error) {
	libraries, err := c.videoLibraries(ctx)
	if err != nil {
		return plays, err
	}
	users, err := c.accounts(ctx)
	if err != nil && user != "" {
		return plays, err
	} else if err != nil {
		plays.Unread = append(plays.Unread, mediaserver.Unread("The list of accounts", err))
	}
	query := url.Values{"sort": {"viewedAt:desc"}}
	for id, name := range users {
		if strings.EqualFold(name, user) {
			query.Set("accountID", string(id))
		}
	}
	if user != "" && !query.Has("accountID") {
		return plays, mediaserver.NoSuchUser(c.instance.Name, slices.Collect(maps.Values(users)))
	}
	// By library, or an evening of music would fill the page.
	for _, library := range libraries {
		query.Set("librarySectionID", library.ID)
		page, err := c.page(ctx, historyPath, query, 0, limit)
		if err != nil {
			return plays, err
		}
		for i := range page.Metadata {
			row := &page.Metadata[i]
			plays.Records = append(plays.Records, media.Play{User: users.name(row.AccountID), Item: row.item(), At: media.Time(row.ViewedAt.Int())})
		}
	}
	plays.Records = mediaserver.Newest(plays.Records, limit, func(p media.Play) media.Time { return p.At })
	return plays, nil
}
