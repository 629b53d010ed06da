package maintainerr

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// maxParallel bounds the requests about single items, each of which Maintainerr passes to its media server.
const maxParallel = 4

// AllExclusions lists, without titles, the global exclusions and those of every rule.
func (c *Client) AllExclusions(ctx context.Context, rules []Rule) ([]Exclusion, error) {
	// The global ones come only with a rule's own, and that rule need not exist.
	if len(rules) == 0 {
		return c.ExclusionsFrom(ctx, 1)
	}

	var all []Exclusion
	for i, rule := range rules {
		exclusions, err := c.ExclusionsFrom(ctx, rule.ID)
		if err != nil {
			return nil, err
		}

		for _, exclusion := range exclusions {
			if i == 0 || !exclusion.Global {
				all = append(all, exclusion)
			}
		}
	}
	return all, nil
}

// ExcludedTitles implements media.ExclusionKeeper.
func (c *Client) ExcludedTitles(ctx context.Context) ([]media.ExcludedTitle, error) {
	rules, err := c.Rules(ctx)
	if err != nil {
		return nil, err
	}
	exclusions, err := c.AllExclusions(ctx, rules)
	if err != nil {
		return nil, err
	}

	// A series has a row for each episode, and all of them name the item that was asked for.
	byOrigin := map[string][]string{}
	for _, exclusion := range exclusions {
		origin := cmp.Or(exclusion.Origin, exclusion.MediaID)
		byOrigin[origin] = lists.AppendNew(byOrigin[origin], exclusion.MediaID)
	}

	origins := slices.Sorted(maps.Keys(byOrigin))
	found, err := c.titlesOf(ctx, origins)
	if err != nil {
		return nil, err
	}

	var titles []media.ExcludedTitle
	places := map[string]int{}
	for i, title := range found {
		at, seen := places[title.ID]
		if !seen {
			at = len(titles)
			places[title.ID] = at
			titles = append(titles, media.ExcludedTitle{ID: title.ID, Kind: title.Kind, Name: title.Title, IDs: title.IDs})
		}
		titles[at].ItemIDs = lists.AppendNew(titles[at].ItemIDs, byOrigin[origins[i]]...)
	}
	return titles, nil
}

// titlesOf reads the film or the series that each item is, or belongs to. One that is gone has only its id.
func (c *Client) titlesOf(ctx context.Context, ids []string) ([]Item, error) {
	titles := make([]Item, len(ids))

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(maxParallel)
	for i, id := range ids {
		group.Go(func() error {
			title, err := c.titleOf(groupCtx, id)
			titles[i] = title
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	if slices.ContainsFunc(titles, func(title Item) bool { return title.Kind == "" }) {
		return titles, c.CheckMediaServer(ctx)
	}
	return titles, nil
}

func (c *Client) titleOf(ctx context.Context, id string) (Item, error) {
	item, _, err := c.findItem(ctx, id)
	if err == nil && item.SeriesID != "" {
		id = item.SeriesID
		item, _, err = c.findItem(ctx, id)
	}

	item.ID = id
	return item, err
}
