package maintainerr

import (
	"context"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

var _ media.DeletionScheduler = (*Client)(nil)

// DueDeletions implements media.DeletionScheduler. Few titles are in a collection, so the rules and exclusions are read last.
func (c *Client) DueDeletions(ctx context.Context, kind media.Kind, ids media.ProviderIDs, listed []*media.Item) ([]media.DueDeletion, error) {
	var unmatched []string
	members, err := c.membersDeleted(ctx, kind, func(r *row) bool {
		// A season's and an episode's row has the ids of its series.
		sharesID := r.TMDB != 0 && r.TMDB == ids.TMDB || kind == media.KindSeries && r.TVDB != 0 && r.TVDB == ids.TVDB
		if r.TMDB != 0 || r.TVDB != 0 {
			return sharesID
		}

		isListed := slices.ContainsFunc(listed, func(item *media.Item) bool { return item.ID == r.MediaID })
		if isListed {
			unmatched = lists.AppendNew(unmatched, r.MediaID)
		}
		return isListed
	})
	if err != nil {
		return nil, err
	}

	members, err = c.withoutOtherTitles(ctx, members, unmatched, listed)
	if err != nil || len(members) == 0 {
		return nil, err
	}

	items, err := c.withParents(ctx, members)
	if err != nil {
		return nil, err
	}
	schedule, err := c.Schedule(ctx, kind)
	if err != nil {
		return nil, err
	}

	var deletions []media.DueDeletion
	for _, countdown := range schedule.Countdowns(items...) {
		if !countdown.Collection.Deletes() {
			continue
		}

		deletion := media.DueDeletion{Collection: countdown.Collection.Title, Due: countdown.Due}
		if countdown.Item.Kind != kind {
			deletion.Part = countdown.Item.Title
		}
		deletions = append(deletions, deletion)
	}
	return deletions, nil
}

// withoutOtherTitles drops the members that have only their id in common with a listed item. Two servers can give one id to different titles.
func (c *Client) withoutOtherTitles(ctx context.Context, members []Item, unmatched []string, listed []*media.Item) ([]Item, error) {
	for _, id := range unmatched {
		own, found, err := c.findItem(ctx, id)
		if err != nil {
			return nil, err
		}

		isIt := func(item *media.Item) bool {
			return item.ID == id && media.NameKey(item.Label()) == media.NameKey(own.Title)
		}
		if found && !slices.ContainsFunc(listed, isIt) {
			members = slices.DeleteFunc(members, func(member Item) bool { return member.ID == id })
		}
	}
	return members, nil
}

// membersDeleted returns the wanted members of the collections that delete, with only their ids and kinds.
func (c *Client) membersDeleted(ctx context.Context, kind media.Kind, wanted func(*row) bool) ([]Item, error) {
	collections, err := c.Collections(ctx)
	if err != nil {
		return nil, err
	}

	var members []Item
	for _, collection := range collections {
		if !collection.Acts() || !collection.Deletes() || !collection.Affects(kind) {
			continue
		}

		err := c.eachMember(ctx, collection.ID, func(r *row) {
			if wanted(r) {
				members = lists.AppendNew(members, Item{ID: cleanID(r.MediaID), Kind: collection.Kind})
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return members, nil
}

// withParents completes seasons and episodes, which an exclusion of their season or series spares too. It drops those that are gone.
func (c *Client) withParents(ctx context.Context, members []Item) ([]Item, error) {
	known := map[string]Item{}
	var items []Item
	for _, member := range members {
		if !Contains(media.KindSeries, member.Kind) {
			items = append(items, member)
			continue
		}

		if _, isKnown := known[member.ID]; !isKnown {
			relatives, err := c.wholeSeriesOf(ctx, member.ID)
			if err != nil {
				return nil, err
			}
			for _, relative := range relatives {
				known[relative.ID] = relative
			}
		}
		if item, isKnown := known[member.ID]; isKnown {
			items = append(items, item)
		}
	}
	return items, nil
}

// wholeSeriesOf lists a season or an episode, and all the others of its series. That costs less than asking for each.
func (c *Client) wholeSeriesOf(ctx context.Context, mediaID string) ([]Item, error) {
	item, found, err := c.findItem(ctx, mediaID)
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, c.CheckMediaServer(ctx)
	case item.SeriesID == "":
		return []Item{item}, nil
	}

	all, err := c.descendants(ctx, Item{ID: item.SeriesID, Kind: media.KindSeries})
	return append(all, item), err
}
