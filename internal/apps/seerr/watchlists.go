package seerr

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	watchlistView = 1 << 27
	// maxWatchlistPages, of 20 titles each, ends the reading of a list that never does.
	maxWatchlistPages = 500
	// parallelWatchlists is low because Seerr passes each request for a Plex user on to Plex.
	parallelWatchlists = 4
)

// Watchlists returns what is on every user's watchlist: Seerr's own list for them or, if that is
// empty, their Plex watchlist. Seerr shows a Plex watchlist that it failed to read as an empty one.
func (c *Client) Watchlists(ctx context.Context) ([]media.WatchlistEntry, error) {
	me, err := c.me(ctx)
	if err != nil {
		return nil, err
	}
	if !me.can(manageRequests | watchlistView) {
		return nil, fault.New(fault.NotPermitted, "This connection's Seerr user sees only their own watchlist.").
			Fix("Give that user View Watchlists in Seerr.")
	}

	owners, err := c.Users(ctx)
	if err != nil {
		return nil, err
	}

	byOwner := make([][]media.WatchlistEntry, len(owners))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelWatchlists)
	for i, owner := range owners {
		group.Go(func() error {
			return fault.Guard(func() (err error) {
				byOwner[i], err = c.watchlistOf(ctx, owner)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(byOwner...), nil
}

// Users lists every user.
func (c *Client) Users(ctx context.Context) ([]media.Requester, error) {
	var owners []media.Requester
	for len(owners) < maxWalked {
		var page struct {
			Info struct {
				Total int `json:"results"`
			} `json:"pageInfo"`
			Users []user `json:"results"`
		}
		query := url.Values{"take": {strconv.Itoa(walkPageSize)}, "skip": {strconv.Itoa(len(owners))}}
		if err := c.do(ctx, upstream.Request{Path: "user", Query: query}, &page); err != nil {
			return nil, err
		}

		// There is always the user who asks.
		if len(page.Users) == 0 {
			break
		}
		for i := range page.Users {
			owners = append(owners, page.Users[i].requester())
		}
		if len(owners) >= page.Info.Total {
			return owners, nil
		}
	}
	return nil, c.misshapen("user")
}

type watchlistRow struct {
	Type  media.RequestType `json:"mediaType"`
	TMDB  int               `json:"tmdbId"`
	Title string            `json:"title"`
	// Media is missing from the rows that come from Plex.
	Media struct {
		TVDB int `json:"tvdbId"`
	} `json:"media"`
}

func (row *watchlistRow) entry(owner media.Requester) media.WatchlistEntry {
	entry := media.WatchlistEntry{
		Kind:  media.KindMovie,
		IDs:   media.ProviderIDs{TMDB: row.TMDB, TVDB: row.Media.TVDB},
		Name:  redact.Title(row.Title),
		Owner: owner.DisplayName,
	}
	if row.Type == media.RequestTV {
		entry.Kind = media.KindSeries
	}
	return entry
}

func (c *Client) watchlistOf(ctx context.Context, owner media.Requester) ([]media.WatchlistEntry, error) {
	var entries []media.WatchlistEntry
	for number := 1; number <= maxWatchlistPages; number++ {
		var page struct {
			Pages *int           `json:"totalPages"`
			Rows  []watchlistRow `json:"results"`
		}
		request := upstream.Request{Path: fmt.Sprintf("user/%d/watchlist", owner.ID), Query: url.Values{"page": {strconv.Itoa(number)}}}
		if err := c.do(ctx, request, &page); err != nil {
			return nil, err
		}

		// A list that had more pages a moment ago and now has none is one that Plex failed to send.
		if page.Pages == nil || number > 1 && *page.Pages == 0 {
			break
		}
		for i := range page.Rows {
			entries = append(entries, page.Rows[i].entry(owner))
		}
		if number >= *page.Pages {
			return entries, nil
		}
	}
	return nil, fault.New(fault.Unexpected, "A watchlist in %s could not be read to its end.", c.instance.Name).Fix("Try again.")
}
